#version 450
#define GRADED
#include "tone_map.glsl"
