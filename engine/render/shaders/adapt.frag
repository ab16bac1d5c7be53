#version 450
// Moves the log of the exposure towards what the meter asks for.
#include "filter.glsl"

layout(binding = 1) uniform sampler2D earlierExposure;

void main() {
    vec2 sum = vec2(0.0);
    for (int y = 0; y < 16; ++y)
        for (int x = 0; x < 16; ++x) sum += texelFetch(source, ivec2(x, y), 0).xy;
    float wanted = clamp(sum.x / max(sum.y, 1e-6), effect.values.x, effect.values.y);
    // In two halves, since one half float would lose a slow frame's step.
    float earlier = dot(texelFetch(earlierExposure, ivec2(0), 0).xy, vec2(1.0));
    float now = mix(earlier, wanted, wanted > earlier ? effect.values.z : effect.values.w);
    float coarse = floor(now * 32.0) / 32.0;
    outColor = vec4(coarse, now - coarse, 0.0, 0.0);
}
