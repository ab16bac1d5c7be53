#version 450
#include <xg/view.glsl>
layout(location = 0) out vec3 position;

void main() { // a square of water, 2 m wide, at a height of 0
    position = vec3(gl_VertexIndex & 1, 0, gl_VertexIndex >> 1) * 2.0 - vec3(1, 0, 1);
    gl_Position = view.viewProjection * vec4(position, 1);
}
