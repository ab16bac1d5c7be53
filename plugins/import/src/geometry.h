// The steps between a primitive as a file gives it and a mesh that is ready to draw.
#pragma once

#include <xg/assets/mesh.h>

#include <vector>

namespace xg::importer {

/// One primitive, as a list whose indices are in range.
struct Geometry {
    Topology topology = Topology::Triangles;
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<VertexSkin> skin;                ///< one a vertex, or empty
    std::vector<std::vector<MorphDelta>> morphs; ///< by target, then by vertex
};

inline constexpr size_t kMostMorphTargets = 1024;

uint16_t ToUnorm16(float value);

Vec3 FaceNormal(Vec3 a, Vec3 b, Vec3 c);

struct Influence {
    float weight = 0;
    uint32_t joint = 0;
};

/// Keeps the strongest four, the very strongest first.
VertexSkin PackSkin(std::vector<Influence>& influences);

/// Drops the vertices that no index names, and puts the rest in order of first use.
void Compact(Geometry& geometry);

/// Gives each triangle vertices of its own.
void AddFlatNormals(Geometry& geometry);

/// Splits the vertices where mirrored parts of the texture meet.
void AddTangents(Geometry& geometry, uint32_t uvSet);

/// Gathers primitives into one mesh, and makes their levels of detail.
class MeshBuilder {
public:
    /// Blended triangles are drawn in the order that the artist gave them; others are sorted for the vertex cache.
    void Add(Geometry geometry, AssetRef<Material> material, bool keepOrder);

    /// Call once, after the last Add. The mesh points into the builder.
    Mesh Build(Span<const float> morphWeights);

private:
    /// The vertices of one primitive.
    struct Part {
        uint32_t firstVertex, vertexCount;
        bool keepOrder;
    };

    void AppendLod(uint32_t primitive, Span<const uint32_t> local, float error);
    void AppendSimplerLods();

    Geometry whole;
    std::vector<Primitive> primitives;
    std::vector<Part> parts; ///< by primitive
    std::vector<FurtherLod> furtherLods;
    std::vector<MorphDelta> morphDeltas;
};

} // namespace xg::importer
