// Turns a map's custom properties into the fields of components, as a scene file would give them.
#pragma once

#include "asset.h"

#include <xg/scene/scene_formats.h>

#include <map>
#include <optional>
#include <string>

namespace xg::tiles {

String JsonOf(StringView text);
String JsonOf(Vec2 value);
String JsonOf(Color color);
String JsonOf(Span<const Vec2> points);

/// A JSON object that is built key by key.
class JsonTree {
public:
    JsonTree& operator[](StringView name);
    /// Makes it a value, in place of an object.
    void Set(String value);
    void Write(String& out) const;

private:
    String key, json;
    std::vector<JsonTree> members;
};

/// A component that an entity of the scene will have.
struct KnownComponent {
    std::string part; ///< the id of a prefab's entity; empty for its root
    const TypeDesc* type = nullptr;
};

class FieldSetter {
public:
    struct Target {
        const MapObjectData* object;
        Vec2 layerOffset;
        bool isInScene;
    };

    /// The folders are the map's, from the project's and from that of its assets.
    FieldSetter(const SceneSource& scene, StringView inProject, StringView inAssets)
        : source(scene), projectFolder(inProject), assetFolder(inAssets) {}

    /// Adds to an entry of "entities". Returns whether the property names a field. A value that the field cannot hold
    /// is an error.
    Result<bool> Apply(const MapProperty& property, Span<const KnownComponent> components, JsonTree& entry);

    /// The objects that properties may refer to, by id.
    std::map<std::string_view, Target> objects;

private:
    const TypeDesc* FindComponent(StringView name, StringView part, Span<const KnownComponent> components);
    void ListRegistered();
    Result<> SetField(const MapProperty& property, const TypeDesc& owner, StringView path, JsonTree& into) const;
    Result<String> ValueOf(const MapProperty& property, const TypeDesc& type) const;
    std::optional<String> PlainValueOf(const MapProperty& property, const TypeDesc& type) const;
    const Target* TargetOf(const MapProperty& property) const;

    const SceneSource& source;
    const String projectFolder, assetFolder;
    std::multimap<std::string_view, const TypeDesc*> registered; ///< by full and by short name
};

} // namespace xg::tiles
