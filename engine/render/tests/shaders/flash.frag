#version 450
#include <xg/canvas.glsl>

void main() { outColor = Premultiply(ReadPaint() * canvas.parameters[1] * texture(extraPicture, inUv)); }
