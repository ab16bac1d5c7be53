#version 450
#include <xg/lighting.glsl>
layout(binding = 0) uniform sampler2D sceneDepth;
layout(binding = 1) uniform Water { mat4 clipToWorld; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    vec4 clip = view.viewProjection * vec4(position, 1);
    float depth = texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r;
    vec4 bed = clipToWorld * vec4(clip.xy / clip.w, depth, 1);
    float opacity = min(distance(bed.xyz / bed.w, position), 1.0); // clear where it is shallow

    Surface water = NewSurface(position, vec3(0, 1, 0), vec3(0, 0.3, 0.8));
    color = vec4(Illuminate(water), 1) * opacity;
}
