// The C functions behind Tiles.
#include "map_world.h"
#include "paths.h"

#include <xg/scene/components.h>
#include <xg/scene/membership.h>

#include <algorithm>
#include <charconv>

namespace xg::tiles {
namespace {

template <class Work>
Code WithMaps(ecs::WorldId id, const Work& work) {
    auto* maps = static_cast<MapWorld*>(xg_ecs_resource_find(id, &TypeOf<MapWorld>()));
    if (!maps) return Fail(Code::InvalidState, "only the world of an Engine has tile maps");
    return Guard([&] {
        maps->layers.CatchUp();
        return work(*maps);
    });
}

template <class Work>
Code WithLayer(ecs::WorldId id, Entity entity, const Work& work) {
    return WithMaps(id, [&](MapWorld& maps) -> Result<> {
        XG_TRY_ASSIGN(LiveLayer* const layer, maps.layers.Find(entity));
        if (layer->content->data.kind != MapLayerKind::Tiles)
            return Fail(Code::InvalidArgument, "the layer \"{}\" holds no tiles", layer->content->data.name);
        return Check(Guard([&] { return work(maps, *layer); }));
    });
}

Result<> ExpectFinite(Vec2 point) {
    if (IsFinite(point.x) && IsFinite(point.y)) return {};
    return Fail(Code::InvalidArgument, "the point is not finite");
}

Entity ParentOf(const ecs::Entities& entities, Entity entity) {
    const Parent* parent = entities.Get<const Parent>(entity);
    return parent ? parent->entity : Entity();
}

Result<> FindLayer(Layers& layers, StringView name, Entity map, const Vec2* point, Entity& found) {
    std::set<std::string_view> others;
    // The lowest index wins, and not the order of the query, which changes when a layer gains a component.
    layers.entities.ForEach([&](Entity entity, const TileLayer& layer, const Name& own) {
        if (map && layer.level != map && ParentOf(layers.entities, entity) != map) return;
        if (layers.Read(own.text) != name) {
            if (!point) others.insert(layers.Read(own.text));
            return;
        }
        if (found && found.index < entity.index) return;
        if (point) {
            const Result<LiveLayer*> live = layers.Find(entity);
            if (!live) return;
            const TileCell cell = CellUnder((*live)->content->data.grid, layers.PlaneOf(entity).Inward(*point));
            if (!(*live)->Allows(cell.x, cell.y)) return;
        }
        found = entity;
    });
    if (found || point) return {};
    if (others.empty()) return Fail(Code::NotFound, "there is no layer \"{}\", since no map is loaded there", name);
    String list;
    for (const std::string_view other : others) list += Format("{}\"{}\"", list.empty() ? "" : ", ", other);
    return Fail(Code::NotFound, "there is no layer \"{}\"; the layers are {}", name, list.View().Slice(0, 400));
}

const MapProperty* FollowName(Span<const MapProperty> properties, bool isList, StringView name) {
    const auto find = [&](StringView step) -> const MapProperty* {
        if (!isList) return FindProperty(properties, step);
        size_t index = SIZE_MAX;
        const bool isIndex = std::from_chars(step.begin(), step.end(), index).ptr == step.end();
        return isIndex && index < properties.size() ? &properties[index] : nullptr;
    };
    if (const MapProperty* whole = find(name)) return whole;
    const size_t dot = name.Find(".");
    const MapProperty* outer = dot == StringView::kNotFound ? nullptr : find(name.Slice(0, dot));
    return outer ? FollowName(outer->members, outer->kind == MapPropertyKind::List, name.Slice(dot + 1)) : nullptr;
}

/// Whose properties are asked for.
struct PropertyOwner {
    Handle<const TileMapData> handle;
    AssetRef<TileMapData> map;
    Entity root;
    Span<const MapProperty> properties;
};

Result<PropertyOwner> FindOwner(Layers& layers, Entity entity, const uint32_t* tile) {
    if (const TileMap* map = tile ? nullptr : layers.entities.Get<const TileMap>(entity)) {
        const Entity above = ParentOf(layers.entities, entity);
        PropertyOwner owner{.map = map->map, .root = layers.entities.Has<TileMap>(above) ? above : entity};
        XG_TRY_ASSIGN(owner.handle, layers.Load(map->map));
        for (const MapLevel& level : owner.handle->levels)
            if (level.id.View() == layers.Read(map->level)) owner.properties = level.properties;
        return owner;
    }
    const MapObject* object = tile ? nullptr : layers.entities.Get<const MapObject>(entity);
    if (!object && !layers.entities.Has<TileLayer>(entity))
        return Fail(Code::InvalidArgument, "entity {} is not a map, a layer or an object of one", entity);
    if (object && !object->layer) return PropertyOwner(); // a prefab that code spawned
    XG_TRY_ASSIGN(const LiveLayer* layer, layers.Find(object ? object->layer : entity));
    const LayerContent& content = *layer->content;
    PropertyOwner owner{.map = layers.entities.Get<const TileLayer>(layer->entity)->map,
                        .root = ParentOf(layers.entities, layer->entity)};
    if (object) {
        const auto found = content.objects.find(layers.Read(object->id));
        if (found != content.objects.end()) owner.properties = found->second->properties;
    } else if (!tile) {
        owner.properties = content.data.properties;
    } else if (const MapTile* details = FindTile(content.tilesets, *tile).details) {
        owner.properties = details->properties;
    }
    return owner;
}

MapValue ValueOf(MapWorld& maps, const PropertyOwner& owner, const MapProperty& property) {
    MapValue value{true, property.text, property.number, property.number != 0, property.color, property.point};
    value.count = static_cast<uint32_t>(property.members.size());
    if (property.kind == MapPropertyKind::Number) value.text = Format("{}", property.number);
    if (property.kind == MapPropertyKind::Flag) value.text = Format("{}", value.flag);
    if (property.kind == MapPropertyKind::File && !property.text.empty())
        value.text = NormalizePath(JoinPath(JoinPath(maps.assetFolder, ParentPath(owner.map.Name())), property.text));
    if (property.kind != MapPropertyKind::Object || property.text.empty()) return value;
    const ecs::Entities& entities = maps.layers.entities;
    const Text id = maps.layers.world.Get<Pools>().Intern(property.text);
    // LDtk's levels refer to each other, and may be loaded one by one.
    entities.ForEach([&](Entity entity, const MapObject& object) {
        const TileLayer* layer = object.id == id ? entities.Get<const TileLayer>(object.layer) : nullptr;
        if (layer && layer->map == owner.map && (!value.entity || ParentOf(entities, object.layer) == owner.root))
            value.entity = entity;
    });
    return value;
}

} // namespace
} // namespace xg::tiles

using namespace xg;
using namespace xg::tiles;

Code xg_tiles_find_layer(ecs::WorldId world, StringView name, Entity map, const Vec2* point, Entity* layer) {
    *layer = {};
    return WithMaps(world, [&](MapWorld& maps) { return FindLayer(maps.layers, name, map, point, *layer); });
}

Code xg_tiles_get(ecs::WorldId world, Entity entity, int32_t x, int32_t y, uint32_t* cell) {
    return WithLayer(world, entity, [&](MapWorld&, LiveLayer& layer) { *cell = layer.At(x, y); });
}

Code xg_tiles_set(ecs::WorldId world, Entity entity, int32_t x, int32_t y, uint32_t tile, TileFlips flips) {
    return WithLayer(world, entity, [&](MapWorld& maps, LiveLayer& layer) -> Result<> {
        const MapLayerData& data = layer.content->data;
        if (!layer.Allows(x, y))
            return Fail(Code::InvalidArgument, "cell {}, {} is outside the layer \"{}\", which is {} by {}", x, y,
                        data.name, data.area.width, data.area.height);
        if (tile != 0 && (tile > kTileNumberMask || !FindTile(layer.content->tilesets, tile)))
            return Fail(Code::InvalidArgument, "the layer \"{}\" has no tile with the number {}", data.name, tile);
        const uint32_t cell = tile == 0 ? 0 : tile | static_cast<uint32_t>(flips) << 28;
        if (!maps.hasAuthority() || !maps.layers.Set(layer, x, y, cell) || !maps.colliders) return {};
        return maps.colliders->FollowSet(layer, x, y);
    });
}

Code xg_tiles_describe(ecs::WorldId world, Entity entity, int32_t x, int32_t y, TileInfo* info) {
    return WithLayer(world, entity, [&](MapWorld&, LiveLayer& layer) {
        const uint32_t cell = layer.At(x, y);
        const FoundTile tile = FindTile(layer.content->tilesets, cell);
        *info = {};
        if (!tile) return;
        *info = {cell & kTileNumberMask, static_cast<TileFlips>(cell >> 28), tile.tileset->name};
        info->id = info->tile - tile.tileset->firstTile;
        if (tile.details) info->type = tile.details->type;
        for (const Piece& piece : layer.content->RulesOf(cell).pieces) {
            info->solid |= piece.role.kind == Role::Solid;
            info->oneWay |= piece.role.kind == Role::OneWay;
            if (piece.role.kind == Role::Trigger) info->trigger = StringView(piece.role.trigger);
        }
    });
}

Code xg_tiles_named(ecs::WorldId world, Entity entity, StringView name, uint32_t* number) {
    return WithLayer(world, entity, [&](MapWorld&, LiveLayer& layer) -> Result<> {
        for (const MapTileset& tileset : layer.content->tilesets) {
            for (const MapTile& tile : tileset.tiles) {
                *number = tileset.firstTile + tile.id;
                if (tile.type.View() == name || std::ranges::count(tile.tags, String(name)) > 0) return {};
            }
        }
        for (const MapTileset& tileset : layer.content->tilesets) {
            *number = tileset.firstTile;
            if (tileset.name.View() == name) return {};
        }
        return Fail(Code::NotFound, "the layer \"{}\" has no tile or tileset \"{}\"", layer.content->data.name, name);
    });
}

Code xg_tiles_area(ecs::WorldId world, Entity entity, MapArea* area) {
    return WithLayer(world, entity, [&](MapWorld&, LiveLayer& layer) { *area = layer.Extent(); });
}

Code xg_tiles_cell_at(ecs::WorldId world, Entity entity, Vec2 point, TileCell* cell) {
    XG_TRY(ExpectFinite(point));
    return WithLayer(world, entity, [&](MapWorld& maps, LiveLayer& layer) {
        *cell = CellUnder(layer.content->data.grid, maps.layers.PlaneOf(entity).Inward(point));
    });
}

Code xg_tiles_center_of(ecs::WorldId world, Entity entity, int32_t x, int32_t y, Vec2* point) {
    if (Min(x, y) < -8 * kMaxMapCell || Max(x, y) > 8 * kMaxMapCell)
        return Fail(Code::InvalidArgument, "cell {}, {} is outside any map", x, y);
    return WithLayer(world, entity, [&](MapWorld& maps, LiveLayer& layer) {
        *point = maps.layers.PlaneOf(entity).Outward(MiddleOf(layer.content->data.grid, x, y));
    });
}

Code xg_tiles_property(ecs::WorldId world, Entity entity, const uint32_t* tile, StringView name, MapValue* value) {
    return WithMaps(world, [&](MapWorld& maps) -> Result<> {
        XG_TRY_ASSIGN(const PropertyOwner owner, FindOwner(maps.layers, entity, tile));
        const MapProperty* property = FollowName(owner.properties, false, name);
        *value = property && property->kind != MapPropertyKind::Null ? ValueOf(maps, owner, *property) : MapValue();
        return {};
    });
}

Code xg_tiles_find_path(ecs::WorldId world, Entity entity, Vec2 from, Vec2 to, const TilePathOptions* options,
                        TilePath* path) {
    XG_TRY(ExpectFinite(from));
    XG_TRY(ExpectFinite(to));
    return WithLayer(world, entity, [&](MapWorld& maps, LiveLayer& layer) {
        *path = FindPath(maps.layers, layer, from, to, *options);
    });
}
