#include "scene_writer.h"

#include "fields.h"
#include "rules.h"

#include <xg/physics/components2d.h>
#include <xg/scene/components.h>
#include <xg/sprites/components.h>

#include <algorithm>

namespace xg::tiles {
namespace {

constexpr StringView kRootId = "map", kPrefabEnding = ".scene.json";
/// Levels that lie over each other are this many sprite layers apart.
constexpr int32_t kOrdersInDepth = 100;

struct Prefab {
    String path;
    std::vector<KnownComponent> components;
    float z = 0;
    bool hasSprite = false, rootHasSprite = false, standsOnFeet = false, fitsCollider = false;
};

template <class T>
JsonTree& ComponentOf(JsonTree& entry) {
    return entry["components"][TypeName<T>()];
}

void SetPosition(JsonTree& entry, Vec2 position, float z = 0) {
    ComponentOf<Transform>(entry)["position"].Set(Format("[{}, {}, {}]", position.x + 0, position.y + 0, z));
}

void FitCollider(const MapObjectData& object, JsonTree& collider) {
    const bool isCircle = object.shape == MapShapeKind::Ellipse && object.size.x == object.size.y;
    if (object.shape == MapShapeKind::Box) {
        collider["shape"].Set("\"Box\"");
        collider["size"].Set(JsonOf(object.size));
    } else if (isCircle) {
        collider["shape"].Set("\"Circle\"");
        collider["radius"].Set(Format("{}", object.size.x / 2));
    } else if (object.shape != MapShapeKind::Line && object.points.size() >= 3) {
        collider["shape"].Set("\"Polygon\"");
        collider["points"].Set(JsonOf(Span<const Vec2>(object.points)));
    }
}

class SceneWriter {
public:
    SceneWriter(const TileMapData& whole, StringView name, const SceneSource& scene, const TilesConfig& settings)
        : map(whole), asset(name), source(scene), config(settings), file(JoinPath(scene.folder, scene.file)),
          fields(scene, ParentPath(scene.file), ParentPath(name)) {}

    Result<String> Write() {
        const Result<> written = WriteAll();
        if (!written) return Fail(written.GetCode(), "{}: {}", file, written.Message());
        return Format("{{\n  \"version\": 1,\n  \"entities\": [{}\n  ]\n}}\n", text);
    }

private:
    Result<> WriteAll() {
        XG_TRY_ASSIGN(const std::vector<uint32_t> levels, ChooseLevels(map, source.part));
        std::vector<std::vector<const MapLayerData*>> layersOf(map.levels.size());
        for (const MapLayerData& layer : map.layers) {
            layersOf[layer.level].push_back(&layer);
            const bool isInScene = std::ranges::binary_search(levels, layer.level);
            for (const MapObjectData& object : layer.objects)
                fields.objects[object.id.View()] = {&object, layer.offset, isInScene};
        }
        XG_TRY(ListPrefabs());
        isWorld = levels.size() != 1;
        if (isWorld) {
            JsonTree root = StartEntry(kRootId, FileStem(source.file), {});
            DescribeMap(root, PictureBounds(map, levels));
            Add(root);
        }
        for (const uint32_t level : levels) {
            const Result<> written = WriteLevel(map.levels[level], layersOf[level]);
            if (!written && map.editor == "LDtk")
                return Fail(written.GetCode(), "level \"{}\": {}", map.levels[level].name, written.Message());
            XG_TRY(written);
        }
        return {};
    }

    static JsonTree StartEntry(StringView id, StringView name, StringView parent) {
        JsonTree entry;
        entry["id"].Set(JsonOf(id));
        if (!name.empty()) entry["name"].Set(JsonOf(name));
        if (!parent.empty()) entry["parent"].Set(JsonOf(parent));
        // Clients have the whole of a map, however far they are from its corner.
        if (parent.empty()) entry["components"]["xg::Networked"]["everywhere"].Set("true");
        return entry;
    }

    void Add(const JsonTree& entry) {
        text += text.empty() ? "\n    " : ",\n    ";
        entry.Write(text);
    }

    JsonTree& DescribeMap(JsonTree& entry, const Rectangle& bounds) const {
        SetPosition(entry, {});
        JsonTree& component = ComponentOf<TileMap>(entry);
        component["map"].Set(JsonOf(asset));
        component["min"].Set(JsonOf(bounds.min));
        component["max"].Set(JsonOf(bounds.max));
        return component;
    }

    /// The layer that is drawn with the sprites of layer 0: the first whose objects have classes, or else the first
    /// that has objects with no picture. With neither, the map lies behind them all.
    static size_t FindPlayLayer(const std::vector<const MapLayerData*>& layers) {
        const auto firstWith = [&](const auto& isWanted) {
            const auto holds = [&](const MapLayerData* layer) { return std::ranges::any_of(layer->objects, isWanted); };
            return static_cast<size_t>(std::ranges::find_if(layers, holds) - layers.begin());
        };
        const size_t classed = firstWith([](const MapObjectData& object) { return !object.type.empty(); });
        return classed < layers.size() ? classed
                                       : firstWith([](const MapObjectData& object) { return object.tile == 0; });
    }

    Result<> WriteLevel(const MapLevel& level, const std::vector<const MapLayerData*>& layers) {
        const StringView id = isWorld ? level.id.View() : kRootId;
        int32_t order = (isWorld ? level.depth * kOrdersInDepth : 0) - static_cast<int32_t>(FindPlayLayer(layers)) - 1;
        JsonTree entry = StartEntry(id, level.name, isWorld ? kRootId : StringView());
        JsonTree& component = DescribeMap(entry, BoundsOfLevel(level));
        component["level"].Set(JsonOf(level.id.View()));
        component["background"].Set(JsonOf(level.background));
        component["order"].Set(Format("{}", order));
        XG_TRY(SetFields(level.properties, {}, entry));
        Add(entry);
        for (const MapLayerData* layer : layers) {
            const Result<> written = WriteLayer(*layer, id, ++order);
            if (!written) return Fail(written.GetCode(), "layer \"{}\": {}", layer->name, written.Message());
        }
        return {};
    }

    Result<> WriteLayer(const MapLayerData& layer, StringView level, int32_t order) {
        JsonTree entry = StartEntry(layer.id, layer.name, kRootId);
        SetPosition(entry, layer.offset);
        if (layer.scale != 1)
            ComponentOf<Transform>(entry)["scale"].Set(Format("[{}, {}, 1]", layer.scale, layer.scale));
        JsonTree& look = ComponentOf<TileLayer>(entry);
        look["map"].Set(JsonOf(asset));
        look["id"].Set(JsonOf(layer.id.View()));
        look["level"].Set(JsonOf(level));
        look["visible"].Set(Format("{}", layer.visible));
        look["tint"].Set(JsonOf(layer.tint));
        look["order"].Set(Format("{}", order));
        look["parallax"].Set(JsonOf(layer.parallax));
        look["parallaxOrigin"].Set(JsonOf(layer.parallaxOrigin - layer.offset));

        std::vector<KnownComponent> components = {{"", DescOf<TileLayer>()}};
        const LayerRules::Needs needs = LayerRules(config, map, layer).FindNeeds();
        if (needs.collider) {
            ComponentOf<Collider2D>(entry)["shape"].Set("\"Terrain\"");
            components.push_back({"", DescOf<Collider2D>()});
        }
        // Other fields of those two are the engine's, or mean something else as a layer's properties.
        for (const MapProperty& property : layer.properties) {
            constexpr StringView kOffered[] = {"order", "sortByHeight", "lit", "castsShadows", "friction", "bounce"};
            const auto isIt = [&](StringView name) { return IsSameName(name, property.name); };
            const bool isOffered = std::ranges::any_of(kOffered, isIt) || property.name.View().Contains(".");
            XG_TRY(SetFields(Span(&property, 1), isOffered ? components : std::vector<KnownComponent>(), entry));
        }
        Add(entry);

        for (const std::string& name : needs.triggers) {
            JsonTree trigger = StartEntry(Format("{}-trigger-{:x}", layer.id, HashName(name)), name, layer.id);
            SetPosition(trigger, {});
            ComponentOf<TileTrigger>(trigger)["name"].Set(JsonOf(StringView(name)));
            ComponentOf<Collider2D>(trigger)["shape"].Set("\"Terrain\"");
            ComponentOf<Collider2D>(trigger)["trigger"].Set("true");
            Add(trigger);
        }
        for (const MapObjectData& object : layer.objects) {
            const String label =
                Format("object {}{}", object.id, object.type.empty() ? String() : Format(" ({})", object.type));
            place = Format("layer \"{}\": {}", layer.name, label);
            const Result<> written = WriteObject(object, layer);
            if (!written) return Fail(written.GetCode(), "{}: {}", label, written.Message());
        }
        return {};
    }

    Result<> WriteObject(const MapObjectData& object, const MapLayerData& layer) {
        XG_TRY_ASSIGN(const Prefab* found, PrefabOf(object.type));
        const Prefab& prefab = *found;
        JsonTree entry = StartEntry(object.id, object.name, kRootId);
        if (!prefab.path.empty()) entry["prefab"].Set(JsonOf(prefab.path.View()));
        const Vec2 middle{0, prefab.standsOnFeet && object.rotation == 0 ? object.size.y / 2 : 0};
        SetPosition(entry, layer.offset + object.position * layer.scale - middle, prefab.z);
        if (object.rotation != 0) {
            const Quat turn = Quat::FromAxisAngle({0, 0, 1}, object.rotation);
            ComponentOf<Transform>(entry)["rotation"].Set(Format("[0, 0, {}, {}]", turn.z, turn.w));
        }
        Array<Vec2> points = object.points;
        for (Vec2& point : points) point += middle;
        JsonTree& own = ComponentOf<MapObject>(entry);
        own["layer"].Set(JsonOf(layer.id.View()));
        own["id"].Set(JsonOf(object.id.View()));
        own["type"].Set(JsonOf(object.type.View()));
        own["size"].Set(JsonOf(object.size));
        own["points"].Set(JsonOf(Span<const Vec2>(points)));
        if (object.tile != 0 && !prefab.hasSprite) {
            own["tile"].Set(Format("{}", object.tile));
            own["opacity"].Set(Format("{}", object.visible ? object.opacity : 0));
            own["order"].Set(Format("{}", &object - layer.objects.data()));
            own["middle"].Set(JsonOf(middle));
        }
        if (prefab.rootHasSprite && object.tile & kTileFlipX) ComponentOf<SpriteRenderer>(entry)["flipX"].Set("true");
        if (prefab.rootHasSprite && object.tile & kTileFlipY) ComponentOf<SpriteRenderer>(entry)["flipY"].Set("true");
        if (prefab.fitsCollider) FitCollider(object, ComponentOf<Collider2D>(entry));
        XG_TRY(SetFields(object.properties, prefab.components, entry));
        Add(entry);
        return {};
    }

    Result<> SetFields(Span<const MapProperty> properties, const std::vector<KnownComponent>& components,
                       JsonTree& entry) {
        for (const MapProperty& property : properties) {
            const Result<bool> isUsed = fields.Apply(property, components, entry);
            if (!isUsed) return Fail(isUsed.GetCode(), "property \"{}\": {}", property.name, isUsed.Message());
            if (*isUsed) continue;
            // Code can read any property, so only one that looks like a mistake is worth a word.
            std::vector<StringView> names;
            for (const KnownComponent& known : components)
                if (known.part.empty() && !known.type->name.StartsWith("xg::"))
                    for (const FieldDesc& field : known.type->fields) names.push_back(field.name);
            if (const size_t nearest = xg_name_nearest(property.name, names); nearest != SIZE_MAX)
                source.warn(Format("{}: {}: the property \"{}\" sets no field; did you mean \"{}\"?", file, place,
                                   property.name, names[nearest]));
        }
        return {};
    }

    Result<> ListPrefabs() {
        const String folder = JoinPath(source.folder, config.prefabs);
        if (!source.visitPrefab || !IsFolder(folder)) return {};
        XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(folder));
        for (const String& name : files)
            if (name.View().EndsWith(kPrefabEnding))
                prefabFiles.Push(name.View().Slice(0, name.size() - kPrefabEnding.size()));
        return {};
    }

    /// Its path is empty when the class has none.
    Result<const Prefab*> PrefabOf(const String& type) {
        const auto [known, isNew] = prefabs.try_emplace(type.c_str());
        Prefab& prefab = known->second;
        if (!isNew || type.empty()) return &prefab;
        std::vector<StringView> matches, names;
        for (const String& path : prefabFiles) {
            names.push_back(type.View().Contains("/") ? path.View() : FileName(path));
            if (IsSameName(names.back(), type)) matches.push_back(path);
        }
        if (matches.size() > 1)
            return Fail(Code::InvalidData, "its prefab could be {} or {}; write the folder in its class", matches[0],
                        matches[1]);
        if (matches.empty()) {
            if (const size_t nearest = xg_name_nearest(type, names); nearest != SIZE_MAX)
                source.warn(
                    Format("{}: {}: no prefab has that name; did you mean \"{}\"?", file, place, names[nearest]));
            return &prefab;
        }
        prefab.path = NormalizePath(JoinPath(config.prefabs, Format("{}{}", matches[0], kPrefabEnding)));
        XG_TRY(source.visitPrefab(prefab.path, [&](StringView part, const TypeDesc* component, const void* value) {
            prefab.components.push_back({std::string(part), component});
            prefab.hasSprite |= component->name == TypeName<SpriteRenderer>();
            if (!part.empty()) return;
            prefab.rootHasSprite |= component->name == TypeName<SpriteRenderer>();
            prefab.standsOnFeet |= component->name == TypeName<Character2D>();
            if (component->name == TypeName<Transform>()) prefab.z = static_cast<const Transform*>(value)->position.z;
            if (component->name == TypeName<MapObject>())
                prefab.fitsCollider = static_cast<const MapObject*>(value)->fitsCollider;
        }));
        return &prefab;
    }

    const TileMapData& map;
    const StringView asset;
    const SceneSource& source;
    const TilesConfig& config;
    const String file;
    FieldSetter fields;
    Array<String> prefabFiles; ///< with no ending
    std::map<std::string, Prefab> prefabs;
    bool isWorld = false;
    String place; ///< of the object that is being written, for warnings
    String text;
};

} // namespace

Result<String> WriteScene(const TileMapData& map, StringView asset, const SceneSource& source,
                          const TilesConfig& config) {
    return SceneWriter(map, asset, source, config).Write();
}

} // namespace xg::tiles
