// Where an instance puts a mesh's vertex. XG_DEFORMED adds morphing and skinning, and XG_HISTORY the frame before.
#ifndef XG_PLACEMENT
#define XG_PLACEMENT

struct XgInstance {
    vec4 rows[3];
    vec4 tint;         // in the frame before, its alpha is zero if the instance was not there
    uvec4 deformation; // where its joints start among the poses, how many there are, and the same for its morphs
};

layout(std430, binding = 0) readonly buffer Instances { XgInstance xgInstances[]; };
layout(location = 0) in uint inSlot;
layout(location = 1) in vec3 inPosition;

#ifdef XG_DEFORMED
layout(location = 6) in uvec4 inJoints;
layout(location = 7) in vec4 inWeights;
// A joint is three rows of a world matrix. A morph is its weight and its target.
layout(std430, binding = 1) readonly buffer Poses { vec4 xgPoses[]; };
// The first entry holds the number of vertices. Then comes a position and a normal for each target and vertex.
layout(std430, binding = 4) readonly buffer Morphs { vec4 xgMorphs[]; };
#endif

#ifdef XG_HISTORY
layout(std430, binding = 6) readonly buffer EarlierInstances { XgInstance xgEarlierInstances[]; };
layout(std430, binding = 7) readonly buffer EarlierPoses { vec4 xgEarlierPoses[]; };
#define XG_INSTANCE(member) (earlier ? xgEarlierInstances[inSlot].member : xgInstances[inSlot].member)
#define XG_POSE(at) (earlier ? xgEarlierPoses[at] : xgPoses[at])
#else
#define XG_INSTANCE(member) xgInstances[inSlot].member
#define XG_POSE(at) xgPoses[at]
#endif

struct XgPlacement {
    vec4 x, y, z; // the rows of the matrix to the world
    vec4 local;   // the morphed position
    vec3 bend;    // what morphing adds to the normal
};

#ifdef XG_DEFORMED
vec4 XgSkinnedRow(uvec4 at, bool earlier) {
    return XG_POSE(at.x) * inWeights.x + XG_POSE(at.y) * inWeights.y + XG_POSE(at.z) * inWeights.z +
           XG_POSE(at.w) * inWeights.w;
}
#endif

XgPlacement XgPlace(bool earlier) {
    XgPlacement p;
    p.x = XG_INSTANCE(rows[0]);
    p.y = XG_INSTANCE(rows[1]);
    p.z = XG_INSTANCE(rows[2]);
    p.local = vec4(inPosition, 1.0);
    p.bend = vec3(0.0);
#ifdef XG_DEFORMED
    uvec4 deformation = XG_INSTANCE(deformation);
    for (uint i = 0u; i < deformation.w; ++i) {
        vec2 morph = XG_POSE(deformation.z + i).xy;
        uint at = 1u + 2u * (uint(morph.y) * uint(xgMorphs[0].x) + uint(gl_VertexIndex));
        p.local.xyz += xgMorphs[at].xyz * morph.x;
        p.bend += xgMorphs[at + 1u].xyz * morph.x;
    }
    if (deformation.y > 0u) {
        uvec4 at = deformation.x + 3u * min(inJoints, uvec4(deformation.y - 1u));
        p.x = XgSkinnedRow(at, earlier);
        p.y = XgSkinnedRow(at + 1u, earlier);
        p.z = XgSkinnedRow(at + 2u, earlier);
    }
#endif
    return p;
}

vec3 XgWorldPosition(XgPlacement p) { return vec3(dot(p.x, p.local), dot(p.y, p.local), dot(p.z, p.local)); }

// The tangent keeps the instance's scale, which tells a fragment how thick the mesh is.
void XgTurn(XgPlacement p, inout vec3 normal, inout vec4 tangent) {
    // The cofactors turn normals as the inverse transpose would, but for the determinant's sign.
    vec3 cx = cross(p.y.xyz, p.z.xyz), cy = cross(p.z.xyz, p.x.xyz), cz = cross(p.x.xyz, p.y.xyz);
    float mirror = dot(p.x.xyz, cx) < 0.0 ? -1.0 : 1.0;
    vec3 n = normal + p.bend;
    n = vec3(dot(cx, n), dot(cy, n), dot(cz, n));
    normal = n * (mirror * inversesqrt(max(dot(n, n), 1e-36)));
    tangent = vec4(dot(p.x.xyz, tangent.xyz), dot(p.y.xyz, tangent.xyz), dot(p.z.xyz, tangent.xyz), tangent.w * mirror);
}

#endif
