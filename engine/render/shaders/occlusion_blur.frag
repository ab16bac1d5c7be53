#version 450
// Averages 4 by 4 texels, of those that lie in this one's plane.
#include "occlusion.glsl"

void main() {
    vec2 texel = floor(gl_FragCoord.xy), size = ceil(lens.size / 2.0);
    vec2 own = textureLod(source, (texel + 0.5) / size, 0.0).xy;
    outColor = vec4(own, 0.0, 0.0);
    if (own.y >= kNothing * 0.99) return;
    vec3 place = PlaceOf(texel * 2.0, own.y), normal = NormalAt(texel * 2.0);
    float tolerance = abs(own.y) * 0.004 + lens.radius * 0.05;
    float sum = 0.0, total = 0.0;
    for (int index = 0; index < 16; ++index) {
        vec2 other = clamp(texel + vec2(float(index & 3), float(index >> 2)) - 2.0, vec2(0.0), size - 1.0);
        vec2 seen = textureLod(source, (other + 0.5) / size, 0.0).xy;
        float weight = clamp(2.0 - abs(dot(PlaceOf(other * 2.0, seen.y) - place, normal)) / tolerance, 0.0, 1.0);
        sum += seen.x * weight;
        total += weight;
    }
    outColor.x = sum / total;
}
