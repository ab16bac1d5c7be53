#version 450
// For one of 16 by 16 parts of the scene: the weighted log of the exposure that it asks for, and the weight.
#include "filter.glsl"

void main() {
    vec2 sum = vec2(0.0);
    for (int y = 0; y < 6; ++y) {
        for (int x = 0; x < 6; ++x) {
            vec4 color = textureLod(source, inUv + (vec2(x, y) - 2.5) / 96.0, 0.0);
            float luminance = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722)) / max(color.a, 1e-3);
            // Held near the limits, so that neither a black sky nor the sun decides alone.
            float wanted = clamp(effect.values.x - log2(max(luminance, 1e-8)), effect.values.y - 2.0, effect.values.z + 1.0);
            sum += vec2(wanted, 1.0) * clamp(color.a, 0.0, 1.0);
        }
    }
    vec2 fromCenter = inUv - 0.5;
    outColor = vec4(sum * (exp(-4.0 * dot(fromCenter, fromCenter)) / 36.0), 0.0, 0.0);
}
