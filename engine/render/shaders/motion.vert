#version 450
#include <xg/vertex.glsl>

void Move(inout Vertex vertex) {}
