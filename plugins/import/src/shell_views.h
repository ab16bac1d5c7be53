// Where one shell lies just under another, a tiny change of shape can bring a wide patch of it to the surface.
#pragma once

#include <xg/assets/mesh.h>

#include <vector>

namespace xg::importer {

/// Small pictures, from six sides, of which connected shell of a primitive is in front.
class ShellViews {
public:
    /// `places` gives each vertex the first one that has its position.
    ShellViews(Span<const Vertex> allVertices, Span<const uint32_t> places, Span<const uint32_t> indices);

    /// The width of the widest patch in which these triangles show another shell than the original ones.
    float WidestChange(Span<const uint32_t> indices) const;

private:
    std::vector<uint32_t> Draw(Span<const uint32_t> indices) const;

    Span<const Vertex> vertices;
    std::vector<uint32_t> shells;   ///< by vertex
    std::vector<uint32_t> original; ///< empty if there is only one shell
    Vec3 corner;
    float pixel = 0;
};

} // namespace xg::importer
