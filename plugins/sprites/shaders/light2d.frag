#version 450

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec4 beam;
layout(location = 3) flat in int row;

// For each light and direction, how many radii the light gets before something stops it.
const int kDirections = 1024;
layout(std430, binding = 0) readonly buffer Shadows { float reaches[]; } shadows;

layout(location = 0) out vec4 result;

float Reaches(int direction, float away) {
    return step(away, shadows.reaches[row * kDirections + (direction & (kDirections - 1))]);
}

void main() {
    float away = length(offset);
    float fade = max(1.0 - away * away, 0.0);
    float light = fade * fade * smoothstep(beam.z, beam.w, dot(offset, beam.xy) / max(away, 1e-6));
    if (row >= 0 && light > 0.0 && away > 1e-6) {
        float direction = (atan(offset.y, offset.x) / 6.2831853 + 1.0) * float(kDirections);
        float clear = 0.0;
        for (int tap = -2; tap <= 2; ++tap) {
            float at = direction + float(tap) * color.w * 8.0;
            clear += mix(Reaches(int(at), away), Reaches(int(at) + 1, away), fract(at));
        }
        light *= clear / 5.0;
    }
    result = vec4(color.rgb * light, 0.0);
}
