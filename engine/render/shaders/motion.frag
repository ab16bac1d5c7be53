#version 450
// Where a moving mesh's pixel was in the frame before: xy is the way there, in fractions of the picture, and z is 1.
#include <xg/view.glsl>

layout(binding = 12) uniform sampler2D sceneDepth;
layout(location = 2) in vec3 inPosition;
layout(location = 6) in vec3 inEarlierPosition;
layout(location = 0) out vec4 outMotion;

void main() {
    // Comparing with the depth leaves out what is hidden, and also the holes that a material has cut.
    float depth = texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r;
    if (abs(gl_FragCoord.z - depth) > depth * (view.forward.w > 0.5 ? 2e-5 : 5e-4)) discard;
    vec4 now = view.viewProjection * vec4(inPosition, 1.0);
    vec4 earlier = view.earlierViewProjection * vec4(inEarlierPosition, 1.0);
    vec2 way = earlier.xy / max(earlier.w, 1e-6) - (now.xy / now.w - view.jitter.xy);
    outMotion = vec4(clamp(way * vec2(0.5, -0.5), -2.0, 2.0), 1.0, 0.0);
}
