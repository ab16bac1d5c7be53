#ifndef XG_SHADOWS
#define XG_SHADOWS
#include <xg/view.glsl>
#ifndef XG_PLAIN_LIGHTING
#include <xg/effects.glsl>
#endif

layout(binding = 5) uniform sampler2DArrayShadow shadowMaps;

// A shadow array has no textureLod. Zero gradients stand in for it inside loops and branches.
float ShadowTap(vec3 at, float map, vec2 offset) {
    return textureGrad(shadowMaps, vec4(at.xy + offset, map, at.z), vec2(0.0), vec2(0.0));
}

// Looks the point up from a little way out along its normal, so that a surface does not shade itself.
float Shadow(int map, vec3 position, vec3 normal, vec3 toLight, float texelSize) {
    float grazing = length(cross(normal, toLight));
    float reach = view.counts.w != 0 ? 1.6 : 1.0;
    vec4 clip = view.shadowMatrices[map] * vec4(position + (normal * grazing * reach + toLight) * texelSize, 1.0);
    vec3 at = clip.xyz / clip.w;
    at.xy = at.xy * vec2(0.5, -0.5) + 0.5;
    if (view.counts.w == 0) return ShadowTap(at, float(map), vec2(0.0));

    // A 3 by 3 tent from four bilinear taps.
    vec2 within = fract(at.xy / view.sky.z + 0.5);
    vec2 low = 3.0 - 2.0 * within, high = 1.0 + 2.0 * within;
    vec2 before = ((2.0 - within) / low - 1.0 - within) * view.sky.z;
    vec2 after = (within / high + 1.0 - within) * view.sky.z;
    return (low.x * low.y * ShadowTap(at, float(map), before) +
            high.x * low.y * ShadowTap(at, float(map), vec2(after.x, before.y)) +
            low.x * high.y * ShadowTap(at, float(map), vec2(before.x, after.y)) +
            high.x * high.y * ShadowTap(at, float(map), after)) / 16.0;
}

float SunShadow(vec3 position, vec3 normal, float depth) {
    vec4 passed = step(view.cascadeEnds, vec4(depth));
    int cascade = int(dot(passed, vec4(1.0)));
    if (cascade >= view.counts.y) return 1.0;
    float texelSize = dot(view.cascadeTexels, vec4(1.0, passed.xyz) - passed);
    float fade = clamp(depth / view.cascadeEnds.w * 10.0 - 9.0, 0.0, 1.0);
    float lit = Shadow(cascade, position, normal, view.sunDirections[0].xyz, texelSize);
#ifndef XG_PLAIN_LIGHTING
    vec4 which = vec4(1.0, passed.xyz) - passed;
    float start = dot(effects.cascadeBlendStarts, which);
    if (depth > start && cascade + 1 < view.counts.y) {
        float nextTexelSize = dot(view.cascadeTexels.yzw, which.xyz);
        float next = Shadow(cascade + 1, position, normal, view.sunDirections[0].xyz, nextTexelSize);
        lit = mix(lit, next, (depth - start) / (dot(view.cascadeEnds, which) - start));
    }
#endif
    return mix(lit, 1.0, fade);
}

#ifndef XG_PLAIN_LIGHTING
layout(binding = 9) uniform sampler2DArrayShadow pointShadowMaps;

float PointShadowTap(vec4 at, vec2 offset) {
    return textureGrad(pointShadowMaps, vec4(at.xy + offset, at.zw), vec2(0.0), vec2(0.0));
}

// The faces are those of PointShadows::Aim. `depthCurve` turns one over a distance into a depth.
float PointShadow(float firstLayer, vec3 fromLight, vec3 normal, float texelAtOneMetre, vec2 depthCurve) {
    vec3 size = abs(fromLight), toLight = -fromLight * inversesqrt(max(dot(fromLight, fromLight), 1e-12));
    float texelSize = texelAtOneMetre * max(size.x, max(size.y, size.z));
    float reach = view.counts.w != 0 ? 2.0 : 1.2;
    vec3 p = fromLight + (normal * (0.3 + length(cross(normal, toLight)) * reach) + toLight) * texelSize;
    size = abs(p);
    vec4 turned = size.x >= size.y && size.x >= size.z ? vec4(p.zyx, 0.0)
                  : size.y >= size.z                   ? vec4(p.xzy, 2.0)
                                                       : vec4(p.yxz, 4.0);
    float along = max(abs(turned.z), 1e-4);
    vec2 across = vec2(turned.z < 0.0 ? -turned.x : turned.x, -turned.y) * (effects.sizes.w / along);
    float depth = clamp(depthCurve.x / along + depthCurve.y - 2.0 / 65536.0, 0.0, 1.0);
    vec4 at = vec4(across * 0.5 + 0.5, firstLayer + turned.w + (turned.z < 0.0 ? 1.0 : 0.0), depth);
    if (view.counts.w == 0) return PointShadowTap(at, vec2(0.0));

    vec2 within = fract(at.xy / effects.sizes.z + 0.5);
    vec2 low = 3.0 - 2.0 * within, high = 1.0 + 2.0 * within;
    vec2 before = ((2.0 - within) / low - 1.0 - within) * effects.sizes.z;
    vec2 after = (within / high + 1.0 - within) * effects.sizes.z;
    return (low.x * low.y * PointShadowTap(at, before) + high.x * low.y * PointShadowTap(at, vec2(after.x, before.y)) +
            low.x * high.y * PointShadowTap(at, vec2(before.x, after.y)) + high.x * high.y * PointShadowTap(at, after)) /
           16.0;
}
#endif

#endif
