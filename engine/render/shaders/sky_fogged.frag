#version 450
#define FOGGED
#include "sky.glsl"
