// Places a mesh's vertices. DEFORMED adds morphing and skinning. DEPTH_ONLY leaves out what a shadow does not need, and
// with MASKED keeps what it takes to find the alpha.

#ifdef DEPTH_ONLY
layout(std140, binding = 0) uniform ShadowView {
    mat4 viewProjection;
    vec4 nearLimit; // x: the least depth; what is nearer a sun than that is flattened onto it
} view;
#else
#include <xg/view.glsl>
#endif

#ifdef DEFORMED
#define XG_DEFORMED
#endif
#include <xg/placement.glsl>

#if !defined(DEPTH_ONLY) || defined(MASKED)
layout(location = 2) in vec4 uv;
layout(location = 3) in vec4 color;
layout(location = 0) out vec4 outUv;
layout(location = 1) out vec4 outColor;
#endif

#ifndef DEPTH_ONLY
layout(location = 4) in vec3 normal;
layout(location = 5) in vec4 tangent;
layout(location = 2) out vec3 outPosition;
layout(location = 3) out vec3 outNormal;
layout(location = 4) out vec4 outTangent;
layout(location = 5) flat out vec3 outTint;
#endif

void main() {
    XgPlacement placement = XgPlace(false);
    vec3 world = XgWorldPosition(placement);
    vec4 clip = view.viewProjection * vec4(world, 1.0);

#if !defined(DEPTH_ONLY) || defined(MASKED)
    vec4 tint = xgInstances[inSlot].tint;
    outUv = uv;
    outColor = color * tint;
#endif

#ifdef DEPTH_ONLY
    clip.z = max(clip.z, view.nearLimit.x);
#else
    vec3 worldNormal = normal;
    vec4 worldTangent = tangent;
    XgTurn(placement, worldNormal, worldTangent);
    outNormal = worldNormal;
    outTangent = worldTangent;
    outPosition = world;
    outTint = tint.rgb;
    gl_PointSize = 1.0;
#endif
    gl_Position = clip;
}
