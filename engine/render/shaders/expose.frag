#version 450
#include "filter.glsl"

layout(binding = 1) uniform sampler2D logExposure;

void main() {
    vec4 color = Tap(vec2(0.0));
    outColor = vec4(min(color.rgb * exp2(dot(texelFetch(logExposure, ivec2(0), 0).xy, vec2(1.0))), 30000.0), color.a);
}
