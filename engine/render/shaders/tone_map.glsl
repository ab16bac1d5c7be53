// GRADED adds colour grading and dithering.
#include "filter.glsl"
#ifdef GRADED
#include "grading.glsl"
#endif

layout(binding = 1) uniform sampler2D bloomMap;

// Khronos PBR Neutral.
vec3 Neutral(vec3 color) {
    const float kKnee = 0.76, kHeadroom = 1.0 - kKnee, kDesaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max(Brightest(color), kKnee);
    float rolled = 1.0 - kHeadroom * kHeadroom / (peak + kHeadroom - kKnee);
    return mix(vec3(rolled), color * (rolled / peak), 1.0 / (kDesaturation * (peak - rolled) + 1.0));
}

// Krzysztof Narkowicz's fit of the ACES curve.
vec3 Filmic(vec3 color) {
    color *= 0.6;
    return color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
}

void main() {
    vec4 scene = Tap(vec2(0.0));
    float alpha = clamp(scene.a, 0.0, 1.0);
    vec3 color = max(scene.rgb, 0.0) * (effect.exposure / max(alpha, 1e-3));
    if (effect.bloom > 0.0) color += textureLod(bloomMap, inUv, 0.0).rgb * effect.bloom;
#ifdef GRADED
    if (grading.highlights.w > 0.5) color = GradeLight(color);
#endif
    if (effect.mode == 0) color = Neutral(color);
    if (effect.mode == 1) color = Filmic(color);
    color = clamp(color, 0.0, 1.0);
#ifdef GRADED
    color = GradePicture(color);
#endif
    outColor = vec4(color * alpha, alpha);
}
