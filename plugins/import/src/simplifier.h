// Makes the levels of detail of one primitive.
#pragma once

#include <xg/assets/mesh.h>

#include <vector>

namespace xg::importer {

struct SimplifierInput {
    Span<const Vertex> vertices;
    Span<const VertexSkin> skin;                ///< one a vertex, or empty
    std::vector<Span<const MorphDelta>> morphs; ///< by target, then by vertex
    std::vector<uint32_t> indices;              ///< of triangles
    std::vector<uint8_t> isFixed;               ///< by vertex: every level must keep it
};

struct SimplerLevel {
    std::vector<uint32_t> indices;
    float error = 0; ///< as in MeshLod
};

/// Each level has about half the triangles of the one before, and a larger error. They end where the shape is lost.
std::vector<SimplerLevel> MakeSimplerLevels(const SimplifierInput& input);

} // namespace xg::importer
