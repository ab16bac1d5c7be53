#version 450
layout(binding = 0) uniform sampler2DMS image;
layout(location = 0) out vec4 result;
void main() { result = texelFetch(image, ivec2(0), 0); }
