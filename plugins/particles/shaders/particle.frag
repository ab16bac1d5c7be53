#version 450
#include "particle.glsl"
