// What a mesh is made from, in world space. None of it depends on the order in which a level was put together.
#pragma once

#include "common.h"

#include <compare>
#include <memory>
#include <vector>

namespace xg::navigation {

/// The surface of one static collider.
struct Piece {
    std::vector<Vec3> corners; ///< three a triangle
    bool isConvex = false;     ///< and so solid: nothing can stand inside it
    Box bounds;
    uint64_t hash = 0;
};

/// An obstacle or an area.
struct Volume {
    Vec3 center, halfSize;
    Quat rotation;
    uint32_t area = 0;

    Box Bounds() const { return TransformBox(Mat4::Compose(center, rotation), Box::Around({}, halfSize)); }
};

struct Link {
    Entity entity;
    Vec3 from, to;
    float height = 0, cost = 1;
    bool bothWays = false;

    friend bool operator==(const Link&, const Link&) = default;
};

/// The triangles of a piece that touch one tile.
struct Share {
    std::shared_ptr<const Piece> piece;
    std::vector<uint32_t> triangles;
};

struct TilePlace {
    int32_t z = 0, x = 0;

    friend auto operator<=>(const TilePlace&, const TilePlace&) = default;
};

} // namespace xg::navigation
