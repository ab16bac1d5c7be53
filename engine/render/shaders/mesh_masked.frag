#version 450
#define XG_PLAIN_SURFACE
#define XG_PLAIN_LIGHTING
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
