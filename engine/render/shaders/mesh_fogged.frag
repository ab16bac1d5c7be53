#version 450
#define XG_NO_DISCARD
#define XG_NO_LAYERS
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
