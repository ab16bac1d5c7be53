#version 450
#include "quad.glsl"
