// A kind of agent, with all that follows from its settings.
#pragma once

#include "common.h"

#include <xg/navigation/components.h>

#include <array>
#include <vector>

namespace xg::navigation {

/// Areas as Recast numbers them. The project's are 1 and up.
inline constexpr uint8_t kBlockedArea = 0, kPlainArea = 63;
inline constexpr int kTileCells = 48;

struct Kind {
    Kind(const NavKind& settings, const NavigationConfig& config);

    float TileWidth() const { return cell * kTileCells; }
    /// The cells around a tile that affect it.
    int BorderCells() const { return radiusCells + 3; }
    /// The mesh stops short of walls, so a place this far beside it still counts as on it.
    float Margin() const { return cell * (1.5f * static_cast<float>(radiusCells) + 1.5f); }
    /// How far beside the mesh an agent, or the end of a link, still finds it.
    float Reach() const { return 3 * Margin(); }

    String name;
    float radius, height, stepHeight, maxSlope, cell;
    int radiusCells;
    bool jumps;
    std::array<float, DT_MAX_AREAS> costs;
    std::array<bool, DT_MAX_AREAS> blocks{};
    float leastCost = 1;
    /// Of what shapes its tiles.
    uint64_t hash;
};

/// At least one. The settings have been checked.
std::vector<Kind> KindsOf(const NavigationConfig& config);

} // namespace xg::navigation
