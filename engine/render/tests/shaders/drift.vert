#version 450
#include <xg/vertex.glsl>

XG_PARAMETERS {
    float speed;
    vec3 offset;
};

void Move(inout Vertex vertex) { vertex.position += offset + vec3(speed * vertex.seconds, 0.0, 0.0); }
