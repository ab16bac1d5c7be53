#version 450
// Looks along a few lines across the picture for the highest thing above the surface on each. The lines turn from
// texel to texel in a pattern of 4 by 4, which the next pass averages.
#include "occlusion.glsl"

const int kLines = 4, kSteps = 3;

float DepthAt(vec2 pixel) {
    float stored = textureLod(source, UvOf(pixel), 0.0).x;
    if (stored <= 0.0) return kNothing;
    if (lens.forward.w > 0.5) return mix(lens.zFar, lens.zNear, stored);
    return 1.0 / mix(1.0 / lens.zFar, 1.0 / lens.zNear, stored);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec2 pixel = vec2(texel) * 2.0;
    float depth = DepthAt(pixel);
    vec3 place = PlaceOf(pixel, depth), normal = NormalAt(pixel);
    float reach = min(lens.radius * lens.size.y / (2.0 * lens.halfView.y * mix(depth, 1.0, lens.forward.w)), lens.size.y * 0.3);
    outColor = vec4(1.0, min(depth, kNothing), 0.0, 0.0);
    if (depth >= kNothing || reach < 1.0 || dot(normal, normal) < 0.5) return;

    int turn = (((texel.x + texel.y) & 3) << 2) + (texel.x & 3);
    float hidden = 0.0;
    for (int spoke = 0; spoke < kLines; ++spoke) {
        float angle = (float(spoke) + (float(turn) + 0.5) / 16.0) * (6.2831853 / float(kLines));
        vec2 direction = vec2(cos(angle), sin(angle));
        float start = (float((texel.y + spoke) & 3) + 0.5) / 4.0, highest = 0.0;
        for (int index = 0; index < kSteps; ++index) {
            float share = (float(index) + start) / float(kSteps);
            vec2 other = clamp(floor(pixel + direction * (1.5 + share * sqrt(share) * reach) + 0.5), vec2(0.0), lens.size - 1.0);
            vec3 toOther = PlaceOf(other, DepthAt(other)) - place;
            float squared = max(dot(toOther, toOther), 1e-12);
            float sine = (dot(toOther, normal) - abs(depth) * 2e-4) * inversesqrt(squared);
            highest = max(highest, (sine - 0.15) / 0.85 * clamp(1.5 - squared / (lens.radius * lens.radius), 0.0, 1.0));
        }
        hidden += highest;
    }
    outColor.x = max(1.0 - hidden / float(kLines) * lens.strength * min(reach / 4.0, 1.0), 0.0);
}
