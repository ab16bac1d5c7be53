// A material's values and maps. It mirrors MaterialUniforms in shader_data.h.
#ifndef XG_MATERIAL
#define XG_MATERIAL

const int kBaseColorMap = 0, kMetallicRoughnessMap = 1, kNormalMap = 2, kOcclusionMap = 3, kEmissiveMap = 4;
const uint kUnlit = 32u, kBlended = 64u;

layout(std140, binding = 1) uniform Material {
    vec4 baseColor;
    vec3 emissive;
    float alphaCutoff;
    float metallic, roughness, normalScale, occlusionStrength;
    uvec4 flags;    // x: a bit for each map that is there, kUnlit and kBlended; y: 1 if the base colour is premultiplied
    vec4 uvRows[10]; // two for each map; the first one's w picks the UV set
    vec4 parameters[8];
} material;

layout(binding = 0) uniform sampler2D baseColorMap;

#ifndef XG_READ_MAP
#define XG_READ_MAP(map, uv) texture(map, uv)
#endif

bool HasMap(int map) { return (material.flags.x & (1u << map)) != 0u; }

vec2 MapUv(int map, vec4 uvSets) {
    vec4 rowU = material.uvRows[2 * map], rowV = material.uvRows[2 * map + 1];
    vec3 uv = vec3(rowU.w > 0.5 ? uvSets.zw : uvSets.xy, 1.0);
    return vec2(dot(rowU.xyz, uv), dot(rowV.xyz, uv));
}

vec3 XgUnpackNormal(vec3 texel) {
    vec3 bent = texel * 2.0 - 1.0;
    if (bent.z < -0.99) bent.z = sqrt(max(1.0 - dot(bent.xy, bent.xy), 0.0)); // BC5 has no blue
    return bent;
}

vec4 ReadBaseColor(vec4 uvSets) {
    vec4 color = material.baseColor;
    if (HasMap(kBaseColorMap)) {
        vec4 texel = XG_READ_MAP(baseColorMap, MapUv(kBaseColorMap, uvSets));
        color *= vec4(texel.rgb * (1.0 / max(texel.a, material.flags.y != 0u ? 1e-4 : 1.0)), texel.a);
    }
    return color;
}

#endif
