#version 450
#include "tone_map.glsl"
