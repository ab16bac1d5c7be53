#version 450
// Adds this frame's jittered samples to the picture that earlier frames have built, which may be larger than the scene.
// It mirrors TemporalUniforms in temporal.cpp.
layout(std140, binding = 0) uniform Temporal {
    mat4 toEarlierClip;
    vec2 sceneSize, pictureSize;
    vec2 jitter;  // in the scene's pixels
    float frames; // that the history holds
    float exposure;
} temporal;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D sceneDepth;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D history;
layout(binding = 4) uniform sampler2D earlierSpeeds;
layout(location = 0) in vec2 inUv;
layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outSpeed;

float Brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

// What is brighter than white is squeezed below 2, or one bright sample would outweigh all the rest. Colours are mixed
// as luma and chroma, which clamp well.
vec4 Pack(vec4 color) {
    vec3 c = clamp(color.rgb, 0.0, 30000.0) * temporal.exposure;
    float peak = max(Brightest(c), 1.0);
    c *= (2.0 - 1.0 / peak) / peak;
    return vec4(0.25 * c.r + 0.5 * c.g + 0.25 * c.b, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), color.a);
}

vec4 Unpack(vec4 p) {
    vec3 c = max(vec3(p.x + p.y - p.z, p.x + p.z, p.x - p.y - p.z), 0.0);
    float peak = max(Brightest(c), 1.0);
    return vec4(min(c / (peak * max(2.0 - peak, 3e-5) * temporal.exposure), 30000.0), p.w);
}

// Catmull-Rom from five bilinear taps, since plain ones would blur what moves a little more in each frame.
vec4 ReadHistory(vec2 uv) {
    vec2 size = temporal.pictureSize, center = floor(uv * size - 0.5) + 0.5, f = uv * size - center;
    vec2 before = f * (f * (1.0 - 0.5 * f) - 0.5), after = f * f * (0.5 * f - 0.5), inner = 1.0 - before - after;
    vec2 low = (center - 1.0) / size, high = (center + 2.0) / size;
    vec2 middle = (center + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    vec4 arms = vec4(before.x * inner.y, after.x * inner.y, inner.x * before.y, inner.x * after.y);
    vec4 sum = textureLod(history, middle, 0.0) * (inner.x * inner.y) +
               textureLod(history, vec2(low.x, middle.y), 0.0) * arms.x +
               textureLod(history, vec2(high.x, middle.y), 0.0) * arms.y +
               textureLod(history, vec2(middle.x, low.y), 0.0) * arms.z +
               textureLod(history, vec2(middle.x, high.y), 0.0) * arms.w;
    return sum / (inner.x * inner.y + dot(arms, vec4(1.0)));
}

vec2 WayBack(ivec2 texel, float depth) {
    vec4 own = texelFetch(motion, texel, 0);
    vec2 ndc = inUv * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    vec4 earlier = temporal.toEarlierClip * vec4(ndc, depth, 1.0);
    vec2 way = (earlier.xy / max(earlier.w, 1e-12) - ndc) * vec2(0.5, -0.5);
    return own.z > 0.5 ? own.xy : clamp(way, -2.0, 2.0);
}

void main() {
    const float kNarrow = 6.0, kWide = 3.5; // how fast a sample's weight falls, in the picture's pixels and the scene's
    vec2 at = inUv * temporal.sceneSize + temporal.jitter, zoom = temporal.pictureSize / temporal.sceneSize;
    ivec2 last = ivec2(temporal.sceneSize) - 1, nearestTexel = ivec2(0);
    vec4 narrow = vec4(0.0), wide = vec4(0.0), low = vec4(1e4), high = vec4(-1e4), mean = vec4(0.0), squares = vec4(0.0);
    float narrowWeight = 0.0, wideWeight = 0.0, nearestDepth = -1.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec2 corner = floor(at) + vec2(x, y), offset = corner + 0.5 - at;
            ivec2 texel = clamp(ivec2(corner), ivec2(0), last);
            vec4 color = Pack(texelFetch(scene, texel, 0));
            vec2 weights = exp(vec2(-kNarrow * dot(offset * zoom, offset * zoom), -kWide * dot(offset, offset)));
            narrow += color * weights.x;
            narrowWeight += weights.x;
            wide += color * weights.y;
            wideWeight += weights.y;
            low = min(low, color);
            high = max(high, color);
            mean += color / 9.0;
            squares += color * color / 9.0;
            // An edge moves with what is in front.
            float depth = texelFetch(sceneDepth, texel, 0).r;
            nearestTexel = depth > nearestDepth ? texel : nearestTexel;
            nearestDepth = max(depth, nearestDepth);
        }
    }

    vec2 way = WayBack(nearestTexel, nearestDepth), earlierUv = inUv + way, speed = way * temporal.pictureSize;
    // What moved otherwise than this does was something else, and has just uncovered it.
    float change = distance(speed, textureLod(earlierSpeeds, earlierUv, 0.0).xy);
    float trust = 1.0 - clamp((change - 0.25 - 0.15 * length(speed)) * 2.0, 0.0, 1.0);
    if (temporal.frames == 0.0 || earlierUv != clamp(earlierUv, 0.0, 1.0)) trust = 0.0;

    // History that is unlike all that is near has changed. At rest it gets more room, so that fine detail settles.
    float moving = min(length(speed) * 2.0, 1.0);
    vec4 spread = sqrt(max(squares - mean * mean, 0.0)) * mix(3.0, 2.0, moving);
    vec4 earlier = clamp(Pack(ReadHistory(earlierUv)), max(low, mean - spread), min(high, mean + spread));
    earlier = mix(wide / wideWeight, earlier, trust);

    float frames = min(temporal.frames, mix(12.0 * zoom.y, 4.0 * zoom.y, moving)) * trust;
    float earlierWeight = frames * 3.1416 / (kNarrow * zoom.x * zoom.y) + 0.1;
    outColor = Unpack((earlier * earlierWeight + narrow) / (earlierWeight + narrowWeight));
    outSpeed = vec4(temporal.frames == 0.0 ? vec2(0.0) : speed, 0.0, 0.0);
}
