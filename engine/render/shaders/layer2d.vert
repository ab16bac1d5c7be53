#version 450

layout(location = 0) in vec2 inPosition;
layout(location = 1) in vec2 inUv;
layout(location = 2) in vec4 inColor;
layout(location = 3) in float inSource;

// As in <xg/canvas.glsl>: OpenGL wants a block to be the same in both stages.
layout(std140, binding = 0) uniform Canvas {
    vec2 size;
    float isPremultiplied;
    vec4 parameters[8];
} canvas;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) out float source;

void main() {
    uv = inUv;
    color = inColor;
    source = inSource;
    gl_Position = vec4(inPosition / canvas.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
