// The edges of solid pieces that cast shadows.
#pragma once

#include "rules.h"

#include <xg/sprites/drawing.h>

#include <array>
#include <map>
#include <vector>

namespace xg::tiles {

/// Where two pieces meet, their edges run opposite ways and cancel, so that a seam casts no shadow inside a wall.
class SolidOutline {
public:
    void Add(const std::vector<Piece>& pieces);
    std::vector<ShadowEdge> Edges() const;

private:
    void AddEdge(Vec2 from, Vec2 to);

    /// By the line's place and then the place along it: how many more edges run forward from there on.
    using Lines = std::map<std::pair<float, float>, int>;

    Lines level, upright;
    std::map<std::array<float, 4>, int> slanted; ///< by their ends, left first: how many more run to the right
    std::vector<ShadowEdge> thin;
};

} // namespace xg::tiles
