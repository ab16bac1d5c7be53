#pragma once

#include <xg/assets/material.h>
#include <xg/math/shapes.h>

namespace xg {

/// 64 bytes, uploaded as they are.
struct Vertex {
    Vec3 position;
    Vec3 normal;              ///< zero on points and lines that have none, which are drawn unlit
    Vec4 tangent{1, 0, 0, 1}; ///< the bitangent is Cross(normal, xyz) * w
    Vec2 uv[2];
    uint16_t color[4] = {65535, 65535, 65535, 65535}; ///< linear RGBA, normalised
};

struct VertexSkin {
    uint16_t joints[4] = {};  ///< positions in Skin::joints
    uint16_t weights[4] = {}; ///< normalised; they sum to 65535
};

/// Padded for a storage buffer: w is unused.
struct MorphDelta {
    Vec4 position, normal;
};

/// Strips, fans and loops are turned into lists on import. Front faces wind anticlockwise.
enum class Topology : uint32_t { Triangles, Lines, Points };

struct MeshLod {
    uint32_t firstIndex = 0, indexCount = 0;
    float error = 0; ///< how far the surface strays from full detail, in the mesh's units
};

inline constexpr uint32_t kMaxLods = 4;
/// With those in Mesh::furtherLods.
inline constexpr uint32_t kMaxLodsInAll = 16;

/// A level of detail that follows the kMaxLods of a primitive.
struct FurtherLod {
    uint32_t primitive = 0; ///< a position in Mesh::primitives
    MeshLod lod;
};

/// The part of a mesh that has one material.
struct Primitive {
    AssetRef<Material> material; ///< none means "builtin:default"
    Topology topology = Topology::Triangles;
    uint32_t lodCount = 1;
    MeshLod lods[kMaxLods]; ///< full detail first
};

struct Mesh {
    Span<const Vertex> vertices;
    Span<const uint32_t> indices; ///< into all of the vertices: there is no base vertex
    Span<const Primitive> primitives;
    Span<const VertexSkin> skin;        ///< one a vertex, or empty
    Span<const MorphDelta> morphDeltas; ///< at target * vertices.size() + vertex
    Span<const float> morphWeights;     ///< the default weight of each target
    Box bounds;                         ///< unskinned, for morph weights from 0 to 1
    Span<const FurtherLod> furtherLods; ///< in order of primitive, and then from finer to simpler
    Reserved<16> reserved{};
};

/// What Mesh::bounds should hold.
inline Box MeasureBounds(const Mesh& mesh) {
    Box bounds;
    for (size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        Box reach{mesh.vertices[vertex].position, mesh.vertices[vertex].position};
        for (size_t at = vertex; at < mesh.morphDeltas.size(); at += mesh.vertices.size()) {
            reach.min += Min(mesh.morphDeltas[at].position.Xyz(), Vec3{});
            reach.max += Max(mesh.morphDeltas[at].position.Xyz(), Vec3{});
        }
        bounds = Merge(bounds, reach);
    }
    return bounds;
}

} // namespace xg
