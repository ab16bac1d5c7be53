#version 450
#define XG_PLAIN_SURFACE
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
