#version 450
#include <xg/surface.glsl>

void main() { outColor = Shade(ReadSurface()); }
