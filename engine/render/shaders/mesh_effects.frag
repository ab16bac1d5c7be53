#version 450
#define XG_NO_DISCARD // so that depth is tested before shading
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
