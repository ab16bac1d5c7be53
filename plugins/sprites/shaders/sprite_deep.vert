#version 450
#define HAS_DEPTHS
#include "quad.glsl"
