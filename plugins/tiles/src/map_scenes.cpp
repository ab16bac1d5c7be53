#include "map_scenes.h"

#include "scene_writer.h"

#include <xg/assets/recognizer.h>

#include <optional>

namespace xg::tiles {

MapScenes::MapScenes(const PluginCatalog& project, const TilesConfig& settings)
    : types(project.Types()), kinds(project.AssetKinds()),
      hasProject(!StringView(xg_catalog_folder(project.Id())).empty()), config(settings) {}

Result<> MapScenes::Register() {
    SceneFormat format{.self = this};
    format.reads = [](void* self, StringView path) { return static_cast<MapScenes*>(self)->Reads(path); };
    format.convert = [](void* self, const SceneSource* source, String* text) -> Code {
        XG_TRY_ASSIGN(*text, static_cast<MapScenes*>(self)->Convert(*source));
        return Code::Ok;
    };
    format.hasChanged = [](void* self) { return static_cast<MapScenes*>(self)->HasChanged(); };
    return Check(xg_scene_formats_add(types, &format));
}

void MapScenes::UseLibrary(AssetLibraryRef library, StringView folder, bool watches) {
    gameLibrary = library;
    gameAssets = folder;
    isWatching = watches;
}

bool MapScenes::Reads(StringView path) const {
    if (IsFile(path)) return KindOfSource(kinds, AbsolutePath(path)) == kAssetKind<TileMapData>;
    // `xge cook` leaves no source.
    const bool mayBeMap =
        path.EndsWith(".tmx") || path.EndsWith(".tmj") || path.EndsWith(".ldtk") || path.EndsWith(".json");
    return mayBeMap && IsFile(Format("{}.cooked", path));
}

Result<String> MapScenes::Convert(const SceneSource& source) {
    const String file = AbsolutePath(JoinPath(source.folder, source.file));
    const bool hasGame = gameLibrary.Id() != AssetLibraryId();
    String root = PathRoot(file);
    if (hasGame || hasProject) root = AbsolutePath(hasGame ? gameAssets : JoinPath(source.folder, "assets"));
    if (!root.View().EndsWith("/")) root += "/";
    if (!file.View().StartsWith(root)) return Fail(Code::InvalidArgument, "{}: a map must be in {}", file, root);
    const AssetRef<TileMapData> name = file.View().Slice(root.size());

    std::optional<AssetLibrary> own;
    if (!hasGame) XG_TRY(own.emplace(AssetLibraryDesc{.root = root}).AddKindsOf(kinds.Id()));
    XG_TRY_ASSIGN(const Handle<const TileMapData> map, own ? own->Load(name) : gameLibrary.Load(name));
    if (isWatching) {
        const std::lock_guard lock(mutex);
        watched.try_emplace(name.id, Watched{map, map.Version()});
    }
    return WriteScene(*map, name.Name(), source, config);
}

bool MapScenes::HasChanged() {
    const std::lock_guard lock(mutex);
    bool hasChanged = false;
    for (auto& [name, known] : watched) {
        const uint32_t version = known.map.Version();
        hasChanged |= std::exchange(known.version, version) != version;
    }
    return hasChanged;
}

} // namespace xg::tiles
