#version 450

layout(std140, binding = 3) uniform Emitter {
    mat4 viewProjection;
    vec4 right, up;        // the camera's
    vec4 axisX, axisY, axisZ;
    vec4 place, origin;    // now, and at age zero
    vec4 gravity;          // w: drag
    vec4 startColor, endColor;
    vec4 shape;            // speed, variety, cosine of the spread, radius
    vec4 sizes;            // start, end, lifetime, seconds between births
    vec4 ages;             // the emitter's, its newest particle's, its path's newest point's; the path's step
    uvec4 counts;          // burst, number of the newest particle, seed
    vec4 path[16];
} emitter;

layout(location = 0) out vec4 outColor;
layout(location = 1) out vec2 outCorner;
layout(location = 2) out vec3 outPosition;

float Next(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint bits = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return float(((bits >> 22u) ^ bits) >> 8u) / 16777216.0;
}

// Within the cone about Y whose half angle has this cosine.
vec3 Direction(inout uint state, float cosine) {
    float y = mix(1.0, cosine, Next(state));
    float turn = 6.2831853 * Next(state);
    float across = sqrt(max(1.0 - y * y, 0.0));
    return vec3(cos(turn) * across, y, sin(turn) * across);
}

vec3 Birthplace(float age) {
    if (age <= emitter.ages.z) return mix(emitter.place.xyz, emitter.path[0].xyz, age / max(emitter.ages.z, 1e-6));
    float at = min((age - emitter.ages.z) / emitter.ages.w, 14.999);
    return mix(emitter.path[int(at)].xyz, emitter.path[int(at) + 1].xyz, fract(at));
}

void main() {
    uint index = uint(gl_InstanceIndex);
    bool ofBurst = index < emitter.counts.x;
    uint older = index - emitter.counts.x;
    float age = ofBurst ? emitter.ages.x : emitter.ages.y + float(older) * emitter.sizes.w;
    uint state = (ofBurst ? ~index : emitter.counts.y - older) * 2654435761u + emitter.counts.z;

    float life = age / (emitter.sizes.z * (1.0 - emitter.shape.y * Next(state)) + 1e-6);
    float size = life < 1.0 ? mix(emitter.sizes.x, emitter.sizes.y, life) : 0.0;
    size *= 1.0 - emitter.shape.y * Next(state);
    vec3 aim = Direction(state, emitter.shape.z);
    vec3 velocity = (emitter.axisX.xyz * aim.x + emitter.axisY.xyz * aim.y + emitter.axisZ.xyz * aim.z) * emitter.shape.x;
    velocity *= 1.0 - emitter.shape.y * Next(state);
    vec3 scatter = Direction(state, -1.0);
    scatter *= emitter.shape.w * sqrt(Next(state));

    float drag = emitter.gravity.w;
    float coasted = drag > 0.01 ? (1.0 - exp(-drag * age)) / drag : age;
    float fallen = drag > 0.01 ? (age - coasted) / drag : age * age * 0.5;
    vec3 center = (ofBurst ? emitter.origin.xyz : Birthplace(age)) + scatter + velocity * coasted + emitter.gravity.xyz * fallen;

    outCorner = vec2(float(gl_VertexIndex & 1), float(gl_VertexIndex >> 1)) * 2.0 - 1.0;
    outColor = mix(emitter.startColor, emitter.endColor, min(life, 1.0));
    vec3 corner = center + (emitter.right.xyz * outCorner.x + emitter.up.xyz * outCorner.y) * size * 0.5;
    outPosition = corner;
    gl_Position = emitter.viewProjection * vec4(corner, 1.0);
}
