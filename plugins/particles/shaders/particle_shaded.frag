#version 450
#define SHADED
#include "particle.glsl"
