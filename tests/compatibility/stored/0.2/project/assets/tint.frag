#version 450
layout(binding = 0) uniform sampler2D below;
layout(location = 0) out vec4 color;

void main() { color = texture(below, vec2(0.5)); }
