#version 450
#include <xg/canvas.glsl>

void main() { outColor = Premultiply(ReadPaint()); }
