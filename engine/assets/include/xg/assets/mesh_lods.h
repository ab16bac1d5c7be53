// The levels of detail that do not fit in a Primitive.
#pragma once

#include <xg/assets/mesh.h>

namespace xg {

/// With those in Mesh::furtherLods.
inline constexpr uint32_t kMaxLodsInAll = 16;

/// A level of detail that follows the kMaxLods of a primitive.
struct FurtherLod {
    uint32_t primitive = 0; ///< a position in Mesh::primitives
    MeshLod lod;
};

/// What a mesh's reserved bytes hold.
struct MeshTail {
    Span<const FurtherLod> furtherLods;
    Reserved<16> reserved{};
};

inline Span<const FurtherLod> FurtherLods(const Mesh& mesh) { return BitCast<MeshTail>(mesh.reserved).furtherLods; }
inline void SetFurtherLods(Mesh& mesh, Span<const FurtherLod> lods) {
    mesh.reserved = BitCast<Reserved<32>>(MeshTail{lods});
}

} // namespace xg
