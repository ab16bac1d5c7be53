// Clear coat and transmission, for surface.glsl. It mirrors LayerUniforms in shader_data.h.
#ifndef XG_LAYERS
#define XG_LAYERS

layout(std140, binding = 5) uniform Layers {
    vec4 coat;       // amount, roughness, scale of its normal map
    vec4 glass;      // transmission, thickness, refractive index
    vec4 absorption;
    ivec4 kinds[2];  // what each of the eight maps holds, as ExtraMap::Kind; -1 for none of those
    vec4 uvRows[6];  // of the last three maps
} xgLayers;

layout(binding = 12) uniform sampler2D xgBackdrop; // what is solid, and the sky; blurred more in each mip
layout(binding = 13) uniform sampler2D xgExtraMap0;
layout(binding = 14) uniform sampler2D xgExtraMap1;
layout(binding = 15) uniform sampler2D xgExtraMap2;

struct XgLayers {
    float coat, coatRoughness;
    vec3 coatNormal;
    float transmission, thickness;
};

void XgApplyMap(inout XgLayers layers, int kind, vec4 texel) {
    layers.coat *= kind == 0 ? texel.r : 1.0;
    layers.coatRoughness *= kind == 1 ? texel.g : 1.0;
    if (kind == 2) layers.coatNormal = XgBentNormal(texel.xyz, xgLayers.coat.z) * (gl_FrontFacing ? 1.0 : -1.0);
    layers.transmission *= kind == 3 ? texel.r : 1.0;
    layers.thickness *= kind == 4 ? texel.g : 1.0;
}

vec2 XgExtraUv(vec4 rowU, vec4 rowV) {
    vec3 uv = vec3(rowU.w > 0.5 ? inUv.zw : inUv.xy, 1.0);
    return vec2(dot(rowU.xyz, uv), dot(rowV.xyz, uv));
}

XgLayers XgReadLayers(Surface s) {
    XgLayers layers;
    layers.coat = xgLayers.coat.x;
    layers.coatRoughness = xgLayers.coat.y;
    layers.coatNormal = s.geometricNormal;
    layers.transmission = xgLayers.glass.x;
    layers.thickness = xgLayers.glass.y;
    ivec4 kinds = xgLayers.kinds[1];
    if (kinds.y >= 0)
        XgApplyMap(layers, kinds.y, XG_READ_MAP(xgExtraMap0, XgExtraUv(xgLayers.uvRows[0], xgLayers.uvRows[1])));
    if (kinds.z >= 0)
        XgApplyMap(layers, kinds.z, XG_READ_MAP(xgExtraMap1, XgExtraUv(xgLayers.uvRows[2], xgLayers.uvRows[3])));
    if (kinds.w >= 0)
        XgApplyMap(layers, kinds.w, XG_READ_MAP(xgExtraMap2, XgExtraUv(xgLayers.uvRows[4], xgLayers.uvRows[5])));
    // A fourth and a fifth borrow the places of maps that the material lacks.
    if (xgLayers.kinds[0].w >= 0)
        XgApplyMap(layers, xgLayers.kinds[0].w, XG_READ_MAP(occlusionMap, MapUv(kOcclusionMap, inUv)));
    if (kinds.x >= 0) XgApplyMap(layers, kinds.x, XG_READ_MAP(emissiveMap, MapUv(kEmissiveMap, inUv)));
    return layers;
}

// The share of light that a smooth surface reflects.
float XgFresnel(float refractiveIndex, float facing) {
    float root = (refractiveIndex - 1.0) / (refractiveIndex + 1.0), head = root * root;
    float away = 1.0 - clamp(facing, 0.0, 1.0), away2 = away * away;
    return mix(head, min(head * 50.0, 1.0), away2 * away2 * away);
}

// What is seen through the surface.
vec3 XgBehind(Surface s, vec3 toEye, float thickness) {
    float index = xgLayers.glass.z;
    vec4 clip = view.viewProjection * vec4(s.position + refract(-toEye, s.normal, 1.0 / index) * thickness, 1.0);
    vec2 uv = clip.xy / max(clip.w, 1e-6) * vec2(0.5, -0.5) + 0.5;
    float blur = s.roughness * clamp(index * 2.0 - 2.0, 0.0, 1.0);
    // In pixels. GGX spreads light by the square of its roughness.
    float radius = blur * blur * 0.25 / view.lens.w;
    return textureLod(xgBackdrop, uv, log2(1.0 + radius)).rgb;
}

// Lights and fogs a surface that has either.
vec3 XgShadeLayers(Surface s, XgLayers layers) {
    vec3 toEye = view.forward.w > 0.5 ? -view.forward.xyz : normalize(view.eye.xyz - s.position);
    float facing = dot(s.normal, toEye);
    float clear = layers.transmission * (1.0 - s.metallic);
    float reflected = XgFresnel(xgLayers.glass.z, facing);

    // What passes through is not scattered back, and what is left is mostly the reflection.
    Surface opaque = s;
    opaque.baseColor *= 1.0 - clear;
    vec3 color = Illuminate(opaque) * mix(1.0, reflected / XgFresnel(1.5, facing), clear) + s.emissive;

    float scale = length(inTangent.xyz), thickness = layers.thickness * (scale > 0.0 ? scale : 1.0);
    vec3 passed = s.baseColor * exp(-xgLayers.absorption.rgb * thickness) * (clear * (1.0 - reflected));
    vec3 behind = vec3(0.0);
    if (xgLayers.glass.x > 0.0) behind = XgBehind(s, toEye, thickness);

    if (xgLayers.coat.x > 0.0) {
        Surface coat = s;
        coat.normal = layers.coatNormal;
        coat.baseColor = vec3(0.0);
        coat.metallic = 0.0;
        coat.roughness = layers.coatRoughness;
        float under = 1.0 - layers.coat * XgFresnel(1.5, dot(coat.normal, toEye));
        color = color * under + Illuminate(coat) * layers.coat;
        passed *= under;
    }

    vec4 fog = XgFog(s.position); // what is behind has its fog already
    return color * fog.a + fog.rgb * (1.0 - passed) + behind * passed;
}

#endif
