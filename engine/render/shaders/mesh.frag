#version 450
#define XG_PLAIN_LIGHTING
#define XG_NO_DISCARD // so that depth is tested before shading
#define XG_PLAIN_SURFACE
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
