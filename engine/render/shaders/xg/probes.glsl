// The light that an IndirectLight has baked.
#ifndef XG_PROBES
#define XG_PROBES
#include <xg/effects.glsl>

// First five entries for each probe, as Probe in bake.h, and then six for each, as SideLights.
layout(std430, binding = 5) readonly buffer Probes { vec4 probes[]; };
layout(binding = 10) uniform samplerCubeArray reflectionCubes;

struct ProbeLight {
    float share;    // 1 within the grid, and 0 well outside it
    vec3 diffuse;   // what a white surface reflects
    float openness; // how much sky is above
    vec2 cubes;     // the two that give reflections here; -1 for none
    float secondCubeShare;
};

// BlendAt in probe_layout.cpp has the same weights.
ProbeLight ReadProbes(vec3 position, vec3 geometricNormal, vec3 normal) {
    ProbeLight light;
    light.share = light.openness = light.secondCubeShare = 0.0;
    light.diffuse = vec3(0.0);
    light.cubes = vec2(-1.0);
    if (effects.gridOrigin.w == 0.0) return light;
    vec3 last = effects.gridCounts.xyz - 1.0, exact = (position - effects.gridOrigin.xyz) * effects.gridOrigin.w;
    vec3 at = clamp(exact, vec3(0.0), last);
    light.share = 1.0 - smoothstep(0.0, 3.0, distance(exact, at));
    if (light.share == 0.0) return light;

    vec3 lifted = clamp(at + geometricNormal * 0.3, vec3(0.0), last), first = min(floor(lifted), last - 1.0);
    ivec3 counts = ivec3(effects.gridCounts.xyz);
    ivec3 sides = ivec3(vec3(0.0, 2.0, 4.0) + 1.0 - step(0.0, normal)) + 5 * counts.x * counts.y * counts.z;
    vec3 squares = normal * normal;
    float total = 1e-20;
    vec2 heavier = vec2(-1.0, 0.0), lighter = vec2(-2.0, 0.0); // a cube, and its weight
    // A count that is not constant keeps compilers from writing the loop out eight times, which takes them seconds.
    for (int corner = 0, corners = min(8 * counts.x, 8); corner < corners; ++corner) {
        vec3 cell = first + vec3(float(corner & 1), float((corner >> 1) & 1), float(corner >> 2)), offset = at - cell;
        int index = (int(cell.z) * counts.y + int(cell.y)) * counts.x + int(cell.x);
        vec4 facts = probes[5 * index + 4];
        vec2 clearance = vec2(100.0);
        for (int wall = 0; wall < 4; ++wall) {
            vec4 plane = probes[5 * index + wall];
            clearance = min(clearance, dot(plane, vec4(offset, 1.0)) + vec2(0.02, 0.3) * dot(plane.xyz, geometricNormal));
        }
        vec3 shares = max(1.0 - abs(lifted - cell), 0.001);
        float facing = 0.5 - 0.5 * dot(offset, geometricNormal) / max(length(offset), 1e-4);
        // A groove may dip past the plane of a probe on the far side, but then it faces away from that probe.
        clearance.x -= 0.15 * smoothstep(0.0, 0.15, dot(offset, geometricNormal));
        // The second term counts only where the first is zero for every probe, as on ground that curves away.
        float weight = shares.x * shares.y * shares.z * facts.x * (facing * facing + 0.02) *
                       dot(smoothstep(0.0, 0.3, clearance), vec2(1.0, 1e-5));
        if (weight > 0.0) {
            ivec3 entries = sides + 6 * index;
            light.diffuse += (probes[entries.x].rgb * squares.x + probes[entries.y].rgb * squares.y +
                              probes[entries.z].rgb * squares.z) * weight;
            light.openness += facts.z * weight;
            total += weight;
            if (facts.y == heavier.x) {
                heavier.y += weight;
            } else if (facts.y == lighter.x) {
                lighter.y += weight;
            } else if (weight > lighter.y) {
                lighter = vec2(facts.y, weight);
            }
            vec4 ranked = lighter.y > heavier.y ? vec4(lighter, heavier) : vec4(heavier, lighter);
            heavier = ranked.xy;
            lighter = ranked.zw;
        }
    }
    light.diffuse *= effects.gridCounts.w / total;
    light.openness /= total;
    light.cubes = vec2(heavier.x, lighter.x);
    light.secondCubeShare = lighter.y / max(heavier.y + lighter.y, 1e-20);
    return light;
}

// What one cube shows of the level. Alpha is the share of sky, which the colour lacks.
vec4 ReadCube(float cube, ProbeLight light, vec3 position, vec3 normal, vec3 direction, float roughness) {
    if (cube < 0.0) return vec4(light.diffuse * (1.0 - light.openness), light.openness);
    int first = 4 * int(cube);
    vec3 low = effects.cubes[first + 1].xyz, high = effects.cubes[first + 2].xyz, scale = effects.cubes[first + 3].rgb;
    vec3 inside = clamp(position, low, high);
    vec3 toWalls = mix(inside - low, high - inside, step(0.0, direction)) / max(abs(direction), 1e-5);
    vec3 seen = inside + direction * min(toWalls.x, min(toWalls.y, toWalls.z)) - effects.cubes[first].xyz;
    // Far outside its room, the cube knows nothing of where things are.
    float astray = clamp(distance(inside, position) * effects.gridOrigin.w - 0.5, 0.0, 1.0);
    seen = mix(seen * inversesqrt(max(dot(seen, seen), 1e-12)), direction, max(astray, roughness * roughness));
    vec4 texel = textureLod(reflectionCubes, vec4(seen, cube), max(4.0 + 2.0 * log2(roughness), 0.0));

    // A place that is much darker than the cube's own does not see what the cube sees.
    vec4 around = textureLod(reflectionCubes, vec4(normal, cube), 4.0);
    float expected = dot(around.rgb * scale + around.a * SkyDiffuse(normal) * view.sky.x, vec3(1.0));
    return vec4(texel.rgb * scale, texel.a) * min(2.0 * dot(light.diffuse, vec3(1.0)) / max(expected, 1e-6), 1.0);
}

#endif
