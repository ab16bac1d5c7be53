#version 450
// Finds the solid surface at each pixel from the depth, and lights the decal there.
#include "decal.glsl"
#include <xg/fog.glsl>
#include <xg/lighting.glsl>
#include <xg/material.glsl>

layout(binding = 1) uniform sampler2D metallicRoughnessMap;
layout(binding = 2) uniform sampler2D normalMap;
layout(binding = 4) uniform sampler2D emissiveMap;
layout(binding = 12) uniform sampler2D sceneDepth;
layout(binding = 13) uniform sampler2D picture;
layout(location = 0) flat in uint inDecal;
layout(location = 0) out vec4 outColor;

float DepthAt(vec2 pixel) { return textureLod(sceneDepth, pixel * view.lens.zw, 0.0).r; }

// From the camera. Of the two neighbours, it takes the one that is on the same surface: there, depth runs straight.
vec3 StepAlong(vec2 axis, float depth, vec3 here) {
    vec2 pixel = gl_FragCoord.xy;
    float after = DepthAt(pixel + axis), before = DepthAt(pixel - axis);
    float bendAfter = abs(2.0 * after - DepthAt(pixel + 2.0 * axis) - depth);
    float bendBefore = abs(2.0 * before - DepthAt(pixel - 2.0 * axis) - depth);
    bool takesAfter = bendAfter < bendBefore;
    if (dot(pixel, axis) < 2.0) takesAfter = true;
    if (dot(1.0 / view.lens.zw - pixel, axis) < 2.0) takesAfter = false;
    float side = takesAfter ? 1.0 : -1.0;
    return (XgOffsetOfPixel(pixel + axis * side, takesAfter ? after : before) - here) * side;
}

vec3 InBox(vec4 point) {
    return vec3(dot(decals[inDecal].rows[0], point), -dot(decals[inDecal].rows[1], point), dot(decals[inDecal].rows[2], point));
}

vec2 uv, uvRight, uvDown;
#define READ(sampler, map) textureGrad(sampler, MapUv(map, uv.xyxy), \
    MapUv(map, (uv + uvRight).xyxy) - MapUv(map, uv.xyxy), MapUv(map, (uv + uvDown).xyxy) - MapUv(map, uv.xyxy))

void main() {
    float depth = DepthAt(gl_FragCoord.xy);
    vec3 offset = XgOffsetOfPixel(gl_FragCoord.xy, depth), position = view.eye.xyz + offset;
    vec3 inBox = InBox(vec4(position, 1.0));
    if (depth <= 0.0 || max(abs(inBox.x), max(abs(inBox.y), abs(inBox.z))) > 0.5) discard;

    vec3 right = StepAlong(vec2(1.0, 0.0), depth, offset), down = StepAlong(vec2(0.0, 1.0), depth, offset);
    vec3 normal = normalize(cross(normalize(down), normalize(right)));
    uv = inBox.xy + 0.5;
    uvRight = InBox(vec4(right, 0.0)).xy;
    uvDown = InBox(vec4(down, 0.0)).xy;

    vec4 tint = decals[inDecal].tint, back = decals[inDecal].back;
    vec4 base = material.baseColor * textureGrad(picture, uv, uvRight, uvDown);
    if (HasMap(kBaseColorMap)) base *= READ(baseColorMap, kBaseColorMap);
    if (material.alphaCutoff >= 0.0) base.a = step(material.alphaCutoff, base.a);
    base *= tint;
    float turned = clamp((dot(normal, back.xyz) - back.w) / clamp(0.5 - 0.5 * back.w, 1e-4, 0.15), 0.0, 1.0);
    float alpha = clamp(base.a, 0.0, 1.0) * turned * clamp((0.5 - abs(inBox.z)) * 10.0, 0.0, 1.0);
    if (alpha <= 0.0) discard;

    Surface s = NewSurface(position, normal, base.rgb);
    s.metallic = material.metallic;
    s.roughness = material.roughness;
    s.emissive = material.emissive * tint.rgb;
    if (HasMap(kMetallicRoughnessMap)) {
        vec4 texel = READ(metallicRoughnessMap, kMetallicRoughnessMap);
        s.roughness *= texel.g;
        s.metallic *= texel.b;
    }
    if (HasMap(kNormalMap)) {
        vec3 bent = XgUnpackNormal(READ(normalMap, kNormalMap).xyz);
        vec3 bitangent = normalize(cross(normal, decals[inDecal].right.xyz) + 1e-6), tangent = cross(bitangent, normal);
        s.normal = normalize((tangent * bent.x + bitangent * bent.y) * material.normalScale + normal * bent.z);
    }
    if (HasMap(kEmissiveMap)) s.emissive *= READ(emissiveMap, kEmissiveMap).rgb;

    vec3 color = s.baseColor;
    if ((material.flags.x & kUnlit) == 0u) color = Illuminate(s) + s.emissive;
    vec4 fog = XgFog(position);
    outColor = vec4(clamp(color * fog.a + fog.rgb, 0.0, 30000.0), 1.0) * alpha;
}
