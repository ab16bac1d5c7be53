// Files of other programs that load as scenes and prefabs, such as tile maps. See docs/scenes.md.
#pragma once

#include <xg/base/function.h>
#include <xg/reflect/type_registry.h>

namespace xg {

/// Shows one component of a prefab. `part` is its entity's id, and is empty for the root.
using PrefabVisitor = FunctionRef<void(StringView part, const TypeDesc* type, const void* value)>;

/// A file to turn into a scene.
struct SceneSource {
    uint32_t size = sizeof(SceneSource);
    /// The project's folder, and the file's path from there.
    StringView folder, file;
    /// What follows a '#' in the scene's path, such as one level's name.
    StringView part;
    TypeRegistryId types{};
    /// Shows the components of a prefab, or fails if it has errors.
    FunctionRef<Code(StringView prefab, PrefabVisitor visit)> visitPrefab;
    FunctionRef<void(StringView message)> warn;
};

/// Any thread may call these.
struct SceneFormat {
    uint32_t size = sizeof(SceneFormat);
    void* self = nullptr;
    /// Whether there is a file of this format at that path.
    bool (*reads)(void* self, StringView path) = nullptr;
    /// Gives the text of a scene file. An error names the file. Equal sources must give equal texts and the same ids.
    Code (*convert)(void* self, const SceneSource* source, String* text) = nullptr;
    /// For `--watch`: whether something that it converted has changed since the last call. It may be null.
    bool (*hasChanged)(void* self) = nullptr;
};

} // namespace xg

/// Every Scenes that has this registry then reads the format. Remove it before `self` goes.
XG_API xg::Code xg_scene_formats_add(xg::TypeRegistryId types, const xg::SceneFormat* format);
XG_API void xg_scene_formats_remove(xg::TypeRegistryId types, const void* self);
XG_API bool xg_scene_formats_read(xg::TypeRegistryId types, xg::StringView path);
XG_API bool xg_scene_formats_have_changed(xg::TypeRegistryId types);

namespace xg {

/// A scene's path without any "#part".
constexpr StringView FileOfScene(StringView path) {
    for (size_t at = path.size(); at-- > 0 && path[at] != '.' && path[at] != '/';)
        if (path[at] == '#') return path.Slice(0, at);
    return path;
}

/// Whether one of the registry's formats reads the file at this path, which may name a part.
inline bool HasSceneFormat(TypeRegistryId types, StringView path) { return xg_scene_formats_read(types, path); }

} // namespace xg
