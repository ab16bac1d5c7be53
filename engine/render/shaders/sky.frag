#version 450
#include "sky.glsl"
