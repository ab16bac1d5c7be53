#version 450
#include "values.glsl"
layout(binding = 0) uniform samplerCubeArray image;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 result;
void main() { result = textureLod(image, values.extra, 0); }
