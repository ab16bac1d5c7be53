// Which tiles and objects are solid, one-way or triggers, and what shapes they have.
#pragma once

#include "asset.h"

#include <optional>
#include <set>
#include <string>

namespace xg::tiles {

struct Role {
    enum Kind : uint8_t { Passable, Solid, OneWay, Trigger };
    Kind kind = Passable;
    std::string trigger; ///< its name

    friend bool operator==(const Role&, const Role&) = default;
};

struct Piece {
    Role role;
    std::vector<Vec2> points; ///< a polygon, or with two a line
};

struct TileRules {
    std::vector<Piece> pieces; ///< from the foot of its cell
    bool fillsCell = false;    ///< its one piece is the whole of an orthogonal cell
    bool blocks = false;
    float cost = 1;
};

/// The rules of one layer.
class LayerRules {
public:
    LayerRules(const TilesConfig& settings, const TileMapData& whole, const MapLayerData& one);

    TileRules OfTile(uint32_t cell) const;
    /// Of the layer's objects that have no prefab, from its corner.
    std::vector<Piece> OfObjects() const;

    /// What the layer has, or could have once tiles are set.
    struct Needs {
        bool collider = false;
        std::set<std::string> triggers;
    };
    Needs FindNeeds() const;

private:
    std::optional<Role> RoleOf(Span<const StringView> names, Span<const MapProperty> properties) const;
    std::optional<Role> RoleOf(const MapTile* tile) const;

    const TilesConfig& config;
    const TileMapData& map;
    const MapLayerData& layer;
    std::optional<Role> role;
    bool isOff = false;
};

} // namespace xg::tiles
