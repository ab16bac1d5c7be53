// Metallic-roughness shading: GGX with height-correlated visibility, and the energy of multiple scattering put back.
// XG_PLAIN_LIGHTING leaves out point lights' shadows, blended cascades, ambient occlusion and probes.
#ifndef XG_LIGHTING
#define XG_LIGHTING
#include <xg/shadows.glsl>

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 geometricNormal; // before the normal map; zero where the mesh has none
    vec3 baseColor;
    float alpha;
    float metallic, roughness, occlusion;
    vec3 emissive;
};

// A rough surface that is not metal. Start from this, since Surface may gain members.
Surface NewSurface(vec3 position, vec3 normal, vec3 baseColor) {
    Surface s;
    s.position = position;
    s.normal = normal;
    s.geometricNormal = normal;
    s.baseColor = baseColor;
    s.alpha = 1.0;
    s.metallic = 0.0;
    s.roughness = 1.0;
    s.occlusion = 1.0;
    s.emissive = vec3(0.0);
    return s;
}

struct LocalLight {
    vec4 position;  // w: one over the range squared
    vec4 color;     // w: which shadow map; or -1; or for a point light, -2 less its first layer
    vec4 direction; // w: the size of a shadow texel one metre away
    vec4 cone;      // scale and bias from the cosine off the axis to a strength; zw: a point shadow's depth curve
};

layout(std430, binding = 2) readonly buffer Lights { LocalLight lights[]; };
// Entry N is where cluster N's list of lights starts, further on in this buffer.
layout(std430, binding = 3) readonly buffer Clusters { uint clusters[]; };
layout(binding = 6) uniform samplerCube skyMap;
layout(binding = 7) uniform sampler2D reflectanceTable;

struct Reflector {
    vec3 normal, toEye;
    float facing, alphaSquared;
    vec3 diffuse, f0, f90;
};

// Define XG_SCATTERING for smoke and the like, which has no highlight and takes light from every side.
#ifdef XG_SCATTERING
vec3 Reflect(Reflector r, vec3 toLight) { return r.diffuse * ((0.7 + 0.3 * dot(r.normal, toLight)) / kPi); }
bool XgFaces(Reflector r, vec3 toLight) { return true; }
#else
bool XgFaces(Reflector r, vec3 toLight) { return dot(r.normal, toLight) > 0.0; }

vec3 Reflect(Reflector r, vec3 toLight) {
    vec3 halfway = normalize(toLight + r.toEye + r.normal * 1e-6);
    float nl = max(dot(r.normal, toLight), 0.0), nh = clamp(dot(r.normal, halfway), 0.0, 1.0);
    float a2 = r.alphaSquared, nv = r.facing;
    float spread = nh * nh * a2 + (1.0 - nh * nh);
    float visibility = 0.5 / (nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2));
    float away = 1.0 - clamp(dot(r.toEye, halfway), 0.0, 1.0), away2 = away * away;
    vec3 fresnel = mix(r.f0, r.f90, away2 * away2 * away);
    return (r.diffuse + fresnel * (a2 * visibility / (spread * spread))) * (nl / kPi);
}
#endif

vec3 LocalLighting(Surface s, Reflector r, float depth) {
    vec3 cell = vec3(gl_FragCoord.xy * view.cluster.xy, log2(max(depth, 1e-6)) * view.cluster.z + view.cluster.w);
    ivec3 at = clamp(ivec3(cell), ivec3(0), kClusters - 1);
    int cluster = (at.z * kClusters.y + at.y) * kClusters.x + at.x;
    vec3 sum = vec3(0.0);
    for (uint entry = clusters[cluster], end = clusters[cluster + 1]; entry < end; ++entry) {
        uint index = clusters[entry];
        vec4 position = lights[index].position;
        vec3 toLight = position.xyz - s.position;
        float distance2 = max(dot(toLight, toLight), 1e-4), reach = distance2 * position.w;
        if (reach >= 1.0) continue;
        toLight *= inversesqrt(distance2);
        vec4 color = lights[index].color, direction = lights[index].direction;
        vec2 cone = lights[index].cone.xy;
        float inside = clamp(dot(direction.xyz, -toLight) * cone.x + cone.y, 0.0, 1.0), window = 1.0 - reach * reach;
        float strength = inside * inside * window * window / distance2;
        if (color.w >= 0.0 && strength > 0.0)
            strength *= Shadow(int(color.w), s.position, s.geometricNormal, toLight, direction.w * sqrt(distance2));
#ifndef XG_PLAIN_LIGHTING
        if (color.w < -1.5 && XgFaces(r, toLight))
            strength *= PointShadow(-2.0 - color.w, s.position - position.xyz, s.geometricNormal, direction.w,
                                    lights[index].cone.zw);
#endif
        sum += Reflect(r, toLight) * color.rgb * strength;
    }
    return sum;
}

// Clouds and bounces, which a gradient lacks, keep a blue sky from dyeing everything under it.
vec3 Paled(vec3 light) { return mix(light, vec3(dot(light, vec3(0.2126, 0.7152, 0.0722))), 0.5 * view.sky.y); }

vec3 SkyDiffuse(vec3 normal) {
    vec3 n = ToSkySpace(normal);
    vec4 sum = view.skyDiffuse[0] + view.skyDiffuse[1] * n.y + view.skyDiffuse[2] * n.z + view.skyDiffuse[3] * n.x +
               view.skyDiffuse[4] * (n.x * n.y) + view.skyDiffuse[5] * (n.y * n.z) +
               view.skyDiffuse[6] * (3.0 * n.z * n.z - 1.0) + view.skyDiffuse[7] * (n.x * n.z) +
               view.skyDiffuse[8] * (n.x * n.x - n.y * n.y);
    return Paled(max(sum.rgb, 0.0));
}

// The last mip is filtered for a roughness of 1, and each larger one for half the GGX alpha of the next.
vec3 SkySpecular(Reflector r, float roughness) {
    vec3 direction = mix(reflect(-r.toEye, r.normal), r.normal, r.alphaSquared);
    float lod = max(view.skyBasis[2].w + 2.0 * log2(roughness), 0.0);
    return Paled(SkyColor(textureLod(skyMap, ToSkySpace(direction), lod).rgb));
}

#ifdef XG_PLAIN_LIGHTING
vec3 AmbientLighting(Surface s, Reflector r, vec3 specular, float roughness, float depth) {
    return (r.diffuse * SkyDiffuse(r.normal) + specular * SkySpecular(r, roughness)) * (s.occlusion * view.sky.x);
}
#else
#include <xg/probes.glsl>

// What a surface of this roughness mirrors: the sky, and the level where there are probes.
vec3 Surroundings(ProbeLight light, vec3 position, Reflector r, float roughness) {
    vec3 sky = SkySpecular(r, roughness) * view.sky.x;
    if (light.share == 0.0) return sky;
    vec3 direction = normalize(mix(reflect(-r.toEye, r.normal), r.normal, r.alphaSquared));
    vec4 seen = ReadCube(light.cubes.x, light, position, r.normal, direction, roughness);
    if (light.secondCubeShare > 0.0)
        seen = mix(seen, ReadCube(light.cubes.y, light, position, r.normal, direction, roughness), light.secondCubeShare);
    return mix(sky, seen.rgb + sky * seen.a, light.share);
}

vec3 AmbientLighting(Surface s, Reflector r, vec3 specular, float roughness, float depth) {
    ProbeLight light = ReadProbes(s.position, s.geometricNormal, r.normal);
    vec3 diffuse = mix(SkyDiffuse(r.normal) * view.sky.x, light.diffuse, light.share);
    // How much the depth changes from one pixel to the next.
    float pixel = effects.lens.x * mix(depth, 1.0, view.forward.w);
    float open = ScreenOcclusion(depth, pixel / max(abs(dot(s.geometricNormal, r.toEye)), 0.1));
    // A mirror shows what is beside it by itself, so shade would count that twice.
    vec3 mirrored = specular * Surroundings(light, s.position, r, roughness) * mix(1.0, open, roughness);
    return (r.diffuse * diffuse * open + mirrored) * s.occlusion;
}
#endif

// The light that the surface sends to the camera, without its emission.
vec3 Illuminate(Surface s) {
    vec3 fromEye = s.position - view.eye.xyz;
    float depth = dot(fromEye, view.forward.xyz);
    float roughness = clamp(s.roughness, 0.06, 1.0);

    Reflector r;
    r.normal = s.normal;
    r.toEye = view.forward.w > 0.5 ? -view.forward.xyz : normalize(-fromEye);
    r.facing = max(dot(r.normal, r.toEye), 1e-3);
    r.alphaSquared = roughness * roughness * roughness * roughness;
    vec2 table = textureLod(reflectanceTable, (vec2(r.facing, roughness) * 31.0 + 0.5) / 32.0, 0.0).xy;
    float boost = 1.0 / (table.x + table.y) - 1.0;
    // Paint and metal are compensated apart and then mixed, or a mixture of the two would lose light.
    float paintScale = 1.0 + 0.04 * boost;
    vec3 metalScale = 1.0 + s.baseColor * boost;
    r.f0 = mix(vec3(0.04 * paintScale), s.baseColor * metalScale, s.metallic);
    r.f90 = mix(vec3(paintScale), metalScale, s.metallic);
    vec3 specular = r.f0 * table.x + r.f90 * table.y;
    r.diffuse = s.baseColor * (1.0 - s.metallic) * (1.0 - (0.04 * table.x + table.y) * paintScale);

    vec3 sum = AmbientLighting(s, r, specular, roughness, depth);
    if (view.counts.x > 0) {
        vec3 sun = Reflect(r, view.sunDirections[0].xyz) * view.sunColors[0].rgb;
        if (view.counts.y > 0 && XgFaces(r, view.sunDirections[0].xyz))
            sun *= SunShadow(s.position, s.geometricNormal, depth);
        sum += sun;
    }
    if (view.counts.x > 1)
        for (int i = 1; i < view.counts.x; ++i) sum += Reflect(r, view.sunDirections[i].xyz) * view.sunColors[i].rgb;
    if (view.counts.z > 0) sum += LocalLighting(s, r, depth);
    return sum;
}

#endif
