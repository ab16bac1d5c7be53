#version 450

layout(std140, binding = 1) uniform Look { vec4 flags; } look; // has a texture; hides what is behind
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 inColor;
layout(location = 1) in vec2 inCorner;
layout(location = 0) out vec4 outColor;

void main() {
    vec4 color = inColor * texture(picture, inCorner * vec2(0.5, -0.5) + 0.5);
    color.a *= max(look.flags.x, 1.0 - smoothstep(0.3, 1.0, length(inCorner)));
    outColor = vec4(color.rgb * color.a, color.a * look.flags.y);
}
