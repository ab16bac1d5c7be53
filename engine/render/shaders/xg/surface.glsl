// Include this in a material's own fragment shader:
//
//   void main() {
//       Surface surface = ReadSurface();
//       surface.emissive += material.parameters[0].rgb * sin(view.eye.w);
//       outColor = Shade(surface);
//   }
#ifndef XG_SURFACE
#define XG_SURFACE
#include <xg/lighting.glsl>
#include <xg/material.glsl>

layout(location = 0) in vec4 inUv; // both sets
layout(location = 1) in vec4 inColor;
#ifdef XG_PLAIN_LIGHTING
layout(location = 2) in vec3 inPosition;
#else
// With MSAA, a pixel's centre may lie far off a triangle that is seen edge on, and so in the light of another room.
layout(location = 2) centroid in vec3 inPosition;
#endif
layout(location = 3) in vec3 inNormal;
layout(location = 4) in vec4 inTangent;
layout(location = 5) flat in vec3 inTint;
layout(location = 0) out vec4 outColor; // linear, with premultiplied alpha

layout(binding = 1) uniform sampler2D metallicRoughnessMap;
layout(binding = 2) uniform sampler2D normalMap;
layout(binding = 3) uniform sampler2D occlusionMap;
layout(binding = 4) uniform sampler2D emissiveMap;

vec3 SafeNormalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// The material's values and maps at this fragment.
Surface ReadSurface() {
    vec4 base = ReadBaseColor(inUv) * inColor;
    Surface s;
    s.position = inPosition;
    s.baseColor = base.rgb;
    s.alpha = base.a;
    s.metallic = material.metallic;
    s.roughness = material.roughness;
    s.occlusion = 1.0;
    s.emissive = material.emissive * inTint;
    s.geometricNormal = SafeNormalize(inNormal);
    s.normal = s.geometricNormal;

    if (HasMap(kMetallicRoughnessMap)) {
        vec4 texel = texture(metallicRoughnessMap, MapUv(kMetallicRoughnessMap, inUv));
        s.roughness *= texel.g;
        s.metallic *= texel.b;
    }
    if (HasMap(kNormalMap)) {
        vec3 bent = texture(normalMap, MapUv(kNormalMap, inUv)).xyz * 2.0 - 1.0;
        if (bent.z < -0.99) bent.z = sqrt(max(1.0 - dot(bent.xy, bent.xy), 0.0)); // BC5 has no blue
        vec3 tangent = SafeNormalize(inTangent.xyz - s.normal * dot(inTangent.xyz, s.normal));
        vec3 bitangent = cross(s.normal, tangent) * sign(inTangent.w);
        s.normal = SafeNormalize((tangent * bent.x + bitangent * bent.y) * material.normalScale + s.normal * bent.z);
    }
    if (HasMap(kOcclusionMap))
        s.occlusion = mix(1.0, texture(occlusionMap, MapUv(kOcclusionMap, inUv)).r, material.occlusionStrength);
    if (HasMap(kEmissiveMap)) s.emissive *= texture(emissiveMap, MapUv(kEmissiveMap, inUv)).rgb;
    if (!gl_FrontFacing) {
        s.normal = -s.normal;
        s.geometricNormal = -s.geometricNormal;
    }
    return s;
}

// Lights and fogs the surface, and applies the material's alpha mode. Define XG_NO_DISCARD if that is never Mask.
vec4 Shade(Surface s) {
#ifndef XG_NO_DISCARD
    if (s.alpha < material.alphaCutoff) discard;
#endif
    vec3 color = s.baseColor;
    if ((material.flags.x & kUnlit) == 0u) {
        if (dot(s.geometricNormal, s.geometricNormal) > 0.5) color = Illuminate(s);
        color += s.emissive;
    }
    if (view.fog.w > 0.0) color = mix(view.fog.rgb, color, exp(-view.fog.w * distance(s.position, view.eye.xyz)));
    float alpha = (material.flags.x & kBlended) != 0u ? clamp(s.alpha, 0.0, 1.0) : 1.0;
    return vec4(clamp(color, 0.0, 30000.0) * alpha, alpha); // half floats must not overflow
}

#endif
