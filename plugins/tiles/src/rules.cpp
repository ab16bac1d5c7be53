#include "rules.h"

#include <algorithm>

namespace xg::tiles {
namespace {

/// A shape that is drawn by hand seldom ends just on its tile's edge, and the gap would be a step to trip on.
Vec2 SnapToEdges(Vec2 point, Vec2 size) {
    constexpr float kShareOfTile = 0.02f;
    const auto snap = [](float value, float whole) {
        if (Abs(Abs(value) - whole / 2) > whole * kShareOfTile) return value;
        return value < 0 ? -whole / 2 : whole / 2;
    };
    return {snap(point.x, size.x), snap(point.y, size.y)};
}

template <class Place>
void AddPieces(const MapObjectData& shape, const Role& role, const Place& place, std::vector<Piece>& pieces) {
    if (role.kind == Role::Passable) return;
    const auto [sine, cosine] = SinCos(shape.rotation);
    const Plane own{shape.position, {cosine, sine}, {-sine, cosine}};
    std::vector<Vec2> points;
    for (const Vec2 point : shape.points) points.push_back(place(own.Outward(point)));
    if (shape.shape != MapShapeKind::Line && points.size() >= 3) return pieces.push_back({role, std::move(points)});
    for (size_t at = 1; at < points.size(); ++at) pieces.push_back({role, {points[at - 1], points[at]}});
}

/// A point only marks a place.
bool HasShapes(const FoundTile& tile) {
    const auto hasOutline = [](const MapObjectData& shape) { return shape.points.size() >= 2; };
    return tile.details && std::ranges::any_of(tile.details->shapes, hasOutline);
}

bool IsOn(const MapProperty* property) {
    return property && (property->kind == MapPropertyKind::Text ? property->text == "true" : property->number != 0);
}

} // namespace

LayerRules::LayerRules(const TilesConfig& settings, const TileMapData& whole, const MapLayerData& one)
    : config(settings), map(whole), layer(one), role(RoleOf({layer.type.View(), layer.name.View()}, layer.properties)) {
    isOff = layer.parallax != Vec2{1, 1} || (role && role->kind == Role::Passable);
}

std::optional<Role> LayerRules::RoleOf(Span<const StringView> names, Span<const MapProperty> properties) const {
    const MapProperty *trigger = FindProperty(properties, "trigger"), *solid = FindProperty(properties, "solid");
    if (IsOn(trigger)) {
        const auto* named = std::ranges::find_if(names, [](StringView name) { return !name.empty(); });
        return Role{Role::Trigger, named == names.end() ? "trigger" : std::string(*named)};
    }
    if (trigger && trigger->kind == MapPropertyKind::Text && !trigger->text.empty() && trigger->text != "false")
        return Role{Role::Trigger, trigger->text.c_str()};
    if (IsOn(FindProperty(properties, "oneWay"))) return Role{Role::OneWay};
    if (solid) return Role{IsOn(solid) ? Role::Solid : Role::Passable};
    for (const StringView name : names) {
        const auto isIn = [&](const Array<String>& list) {
            return std::ranges::any_of(list, [&](const String& listed) { return IsSameName(listed, name); });
        };
        if (name.empty()) continue;
        if (isIn(config.passable)) return Role{};
        if (isIn(config.oneWay)) return Role{Role::OneWay};
        if (isIn(config.solid)) return Role{Role::Solid};
        if (isIn(config.triggers)) return Role{Role::Trigger, std::string(name)};
    }
    return std::nullopt;
}

std::optional<Role> LayerRules::RoleOf(const MapTile* tile) const {
    if (!tile) return role;
    std::vector<StringView> names = {tile->type};
    names.insert(names.end(), tile->tags.begin(), tile->tags.end());
    const std::optional<Role> own = RoleOf(names, tile->properties);
    return own ? own : role;
}

TileRules LayerRules::OfTile(uint32_t cell) const {
    TileRules rules;
    const FoundTile tile = FindTile(TilesetsOf(map, layer), cell);
    if (!tile || isOff) return rules;
    const std::optional<Role> whole = RoleOf(tile.details);
    if (tile.details) {
        const Plane place = PlaceInCell(tile, cell, layer.grid);
        const auto toCell = [&](Vec2 point) { return place.Outward(SnapToEdges(point, SizeOf(tile.region))); };
        for (const MapObjectData& shape : tile.details->shapes) {
            const Role own = RoleOf({shape.type.View()}, shape.properties).value_or(whole.value_or(Role{Role::Solid}));
            AddPieces(shape, own, toCell, rules.pieces);
        }
        if (const MapProperty* cost = FindProperty(tile.details->properties, "cost"); cost && cost->number > 1)
            rules.cost = static_cast<float>(Min(cost->number, 1e6));
    }
    const std::vector<Vec2> outline = CellOutline(layer.grid);
    if (!HasShapes(tile) && whole && whole->kind != Role::Passable) rules.pieces.push_back({*whole, outline});

    rules.blocks = std::ranges::any_of(rules.pieces, [](const Piece& piece) { return piece.role.kind == Role::Solid; });
    rules.fillsCell = layer.grid.orientation == MapOrientation::Orthogonal && rules.pieces.size() == 1 &&
                      std::ranges::is_permutation(rules.pieces[0].points, outline);
    return rules;
}

std::vector<Piece> LayerRules::OfObjects() const {
    std::vector<Piece> pieces;
    if (isOff) return pieces;
    for (const MapObjectData& object : layer.objects) {
        // An object of any other class is left to its prefab.
        if (!object.type.empty() && !RoleOf({object.type.View()}, {})) continue;
        const std::optional<Role> own = RoleOf({object.type.View(), object.name.View()}, object.properties);
        const FoundTile tile = FindTile(map.tilesets, object.tile);
        if (!HasShapes(tile)) {
            AddPieces(object, own.value_or(role.value_or(Role{})), [](Vec2 point) { return point; }, pieces);
            continue;
        }
        const auto [sine, cosine] = SinCos(object.rotation);
        const Plane turned{object.position, {cosine, sine}, {-sine, cosine}};
        const Plane picture = PlaceTile(tile, object.tile, object.size, false);
        const auto toLayer = [&](Vec2 point) {
            return turned.Outward(picture.Outward(SnapToEdges(point, SizeOf(tile.region))) - object.size / 2);
        };
        const Role whole = own.value_or(role.value_or(Role{Role::Solid}));
        for (const MapObjectData& shape : tile.details->shapes)
            AddPieces(shape, RoleOf({shape.type.View()}, shape.properties).value_or(whole), toLayer, pieces);
    }
    return pieces;
}

LayerRules::Needs LayerRules::FindNeeds() const {
    Needs needs;
    const auto note = [&](const Role& found) {
        if (found.kind == Role::Trigger) needs.triggers.insert(found.trigger);
        needs.collider |= found.kind == Role::Solid || found.kind == Role::OneWay;
    };
    for (const Piece& piece : OfObjects()) note(piece.role);
    if (layer.kind != MapLayerKind::Tiles || isOff) return needs;
    if (role) note(*role);
    for (const MapTileset& tileset : TilesetsOf(map, layer))
        for (const MapTile& tile : tileset.tiles)
            for (const Piece& piece : OfTile(tileset.firstTile + tile.id).pieces) note(piece.role);
    return needs;
}

} // namespace xg::tiles
