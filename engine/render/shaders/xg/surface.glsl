// Include this in a material's own fragment shader:
//
//   void main() {
//       Surface surface = ReadSurface();
//       surface.emissive += material.parameters[0].rgb * sin(view.eye.w);
//       outColor = Shade(surface);
//   }
//
// To be quicker, XG_NO_LAYERS leaves out clear coat and transmission. XG_PLAIN_SURFACE also leaves out HeightFog, and the
// sharper mips that temporal upscaling needs.
#ifndef XG_SURFACE
#define XG_SURFACE
#if defined(XG_PLAIN_SURFACE) && !defined(XG_NO_LAYERS)
#define XG_NO_LAYERS
#endif
#if !defined(XG_PLAIN_SURFACE) && !defined(XG_READ_MAP)
#define XG_READ_MAP(map, uv) texture(map, uv, view.jitter.z)
#endif
#include <xg/fog.glsl>
#include <xg/lighting.glsl>
#include <xg/material.glsl>

// Starts a block whose members take the material's parameters of the same names.
#define XG_PARAMETERS layout(std140, binding = 4) uniform FragmentParameters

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

// The front's normal, turned by a texel of a normal map.
vec3 XgBentNormal(vec3 texel, float scale) {
    vec3 bent = XgUnpackNormal(texel), normal = SafeNormalize(inNormal);
    vec3 tangent = SafeNormalize(inTangent.xyz - normal * dot(inTangent.xyz, normal));
    vec3 bitangent = cross(normal, tangent) * sign(inTangent.w);
    return SafeNormalize((tangent * bent.x + bitangent * bent.y) * scale + normal * bent.z);
}

#ifndef XG_NO_LAYERS
#include <xg/layers.glsl>
#endif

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
        vec4 texel = XG_READ_MAP(metallicRoughnessMap, MapUv(kMetallicRoughnessMap, inUv));
        s.roughness *= texel.g;
        s.metallic *= texel.b;
    }
    if (HasMap(kNormalMap))
        s.normal = XgBentNormal(XG_READ_MAP(normalMap, MapUv(kNormalMap, inUv)).xyz, material.normalScale);
    if (HasMap(kOcclusionMap))
        s.occlusion = mix(1.0, XG_READ_MAP(occlusionMap, MapUv(kOcclusionMap, inUv)).r, material.occlusionStrength);
    if (HasMap(kEmissiveMap)) s.emissive *= XG_READ_MAP(emissiveMap, MapUv(kEmissiveMap, inUv)).rgb;
    if (!gl_FrontFacing) {
        s.normal = -s.normal;
        s.geometricNormal = -s.geometricNormal;
    }
    return s;
}

vec3 XgShadeOneLayer(Surface s) {
    vec3 color = s.baseColor;
    if ((material.flags.x & kUnlit) == 0u) {
        if (dot(s.geometricNormal, s.geometricNormal) > 0.5) color = Illuminate(s);
        color += s.emissive;
    }
#ifdef XG_PLAIN_SURFACE
    if (view.fog.w > 0.0) color = mix(view.fog.rgb, color, exp(-view.fog.w * distance(s.position, view.eye.xyz)));
    return color;
#else
    vec4 fog = XgFog(s.position);
    return color * fog.a + fog.rgb;
#endif
}

// Lights and fogs the surface, and applies the material's alpha mode. Define XG_NO_DISCARD if that is never Mask.
vec4 Shade(Surface s) {
#ifndef XG_NO_LAYERS
    XgLayers layers = XgReadLayers(s); // first, since a discard leaves the pixels beside it no way to choose a mip
#endif
#ifndef XG_NO_DISCARD
    if (s.alpha < material.alphaCutoff) discard;
#endif
#if defined(XG_NO_LAYERS)
    vec3 color = XgShadeOneLayer(s);
#elif defined(XG_ALWAYS_LAYERS)
    vec3 color = XgShadeLayers(s, layers);
#else
    vec3 color = xgLayers.coat.x + xgLayers.glass.x > 0.0 ? XgShadeLayers(s, layers) : XgShadeOneLayer(s);
#endif
    float alpha = (material.flags.x & kBlended) != 0u ? clamp(s.alpha, 0.0, 1.0) : 1.0;
    return vec4(clamp(color, 0.0, 30000.0) * alpha, alpha); // half floats must not overflow
}

#endif
