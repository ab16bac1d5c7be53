// What ambient occlusion, point lights' shadows and probes share. It mirrors LightingUniforms in lighting_data.h.
#ifndef XG_EFFECTS
#define XG_EFFECTS

layout(std140, binding = 2) uniform Effects {
    vec4 cascadeBlendStarts;
    vec4 sizes;      // xy: of the occlusion map, or zero; z: a point shadow's texel; w: the share of a face that is used
    vec4 lens;       // x: the height of a pixel, one metre away
    vec4 gridOrigin; // w: cells a metre, or zero with no probes
    vec4 gridCounts; // w: their intensity
    vec4 cubes[64];  // four for each: its position, the corners of its room, and what its colours are multiplied by
} effects;

layout(binding = 8) uniform sampler2D ambientOcclusionMap;

// Of the four nearest texels, only those at this depth count. So glass, and edges, take no shade from what is behind.
float ScreenOcclusion(float depth, float slope) {
    if (effects.sizes.x == 0.0) return 1.0;
    vec2 at = gl_FragCoord.xy * 0.5 - 0.25, first = floor(at), within = at - first;
    float tolerance = abs(depth) * 0.01 + slope * 3.0 + 1e-4;
    float sum = 1e-4, total = 1e-4;
    for (int index = 0; index < 4; ++index) {
        vec2 corner = vec2(float(index & 1), float(index >> 1));
        vec2 texel = textureLod(ambientOcclusionMap, (first + corner + 0.5) / effects.sizes.xy, 0.0).xy;
        vec2 shares = mix(1.0 - within, within, corner) + 0.02;
        float weight = shares.x * shares.y * clamp(2.0 - abs(texel.y - depth) / tolerance, 0.0, 1.0);
        sum += texel.x * weight;
        total += weight;
    }
    return sum / total;
}

#endif
