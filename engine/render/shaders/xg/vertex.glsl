// Include this in a material's own vertex shader, and write Move. It then serves for shadows and skinned meshes too.
//
//   XG_PARAMETERS { float sway; };
//   void Move(inout Vertex vertex) { vertex.position.x += sin(vertex.seconds) * sway * vertex.local.y; }
#ifndef XG_VERTEX
#define XG_VERTEX
#define XG_DEFORMED
#define XG_HISTORY
#include <xg/material.glsl>
#include <xg/placement.glsl>
#include <xg/view.glsl>

// Starts a block whose members take the material's parameters of the same names.
#define XG_PARAMETERS layout(std140, binding = 3) uniform VertexParameters

struct Vertex {
    // These may be changed. The first three are in the world, after skinning.
    vec3 position, normal;
    vec4 tangent;
    vec4 uv; // both sets
    vec4 color;

    vec3 local;    // the position in the mesh
    vec3 origin;   // where the entity is
    float seconds; // use this for the time: Move also runs for the frame before, to find how the vertex moves
};

void Move(inout Vertex vertex);

layout(location = 2) in vec4 inUv;
layout(location = 3) in vec4 inColor;
layout(location = 4) in vec3 inNormal;
layout(location = 5) in vec4 inTangent;
layout(location = 0) out vec4 outUv;
layout(location = 1) out vec4 outColor;
layout(location = 2) out vec3 outPosition;
layout(location = 3) out vec3 outNormal;
layout(location = 4) out vec4 outTangent;
layout(location = 5) flat out vec3 outTint;
layout(location = 6) out vec3 outEarlierPosition;

Vertex XgReadVertex(bool earlier, float seconds) {
    XgPlacement placement = XgPlace(earlier);
    Vertex vertex;
    vertex.position = XgWorldPosition(placement);
    vertex.normal = inNormal;
    vertex.tangent = inTangent;
    XgTurn(placement, vertex.normal, vertex.tangent);
    vertex.uv = inUv;
    vertex.color = inColor;
    vertex.local = placement.local.xyz;
    vertex.origin = vec3(XG_INSTANCE(rows[0]).w, XG_INSTANCE(rows[1]).w, XG_INSTANCE(rows[2]).w);
    vertex.seconds = seconds;
    return vertex;
}

void main() {
    vec3 earlierPosition = vec3(0.0);
    bool hasHistory = false;
    if (view.history.y > 0.5) hasHistory = xgEarlierInstances[inSlot].tint.a > 0.5;
    if (hasHistory) {
        Vertex earlier = XgReadVertex(true, view.history.x);
        Move(earlier);
        earlierPosition = earlier.position;
    }

    Vertex vertex = XgReadVertex(false, view.eye.w);
    Move(vertex);
    vec4 tint = xgInstances[inSlot].tint;
    outUv = vertex.uv;
    outColor = vertex.color * tint;
    outPosition = vertex.position;
    outNormal = vertex.normal;
    outTangent = vertex.tangent;
    outTint = tint.rgb;
    outEarlierPosition = hasHistory ? earlierPosition : vertex.position;

    vec4 clip = view.viewProjection * vec4(vertex.position, 1.0);
    clip.z = max(clip.z, view.sky.w);
    gl_Position = clip;
    gl_PointSize = 1.0;
}

#endif
