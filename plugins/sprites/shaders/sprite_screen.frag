#version 450
// A camera's picture is blended as sRGB, and the screen takes linear light.
#include <xg/srgb.glsl>

layout(location = 0) in vec2 uv;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 result;

void main() {
    vec4 color = textureLod(picture, uv, 0.0);
    float scale = max(color.a, max(color.r, max(color.g, color.b))); // additive light has no alpha
    result = vec4(ToLinear(color.rgb / max(scale, 1e-5)) * scale, color.a);
}
