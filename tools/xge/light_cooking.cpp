#include "light_cooking.h"

#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/ecs.h>
#include <xg/platform/path.h>
#include <xg/render/light_baking.h>
#include <xg/scene/scenes.h>

namespace xg::tool {
namespace {

/// Checking a scene is what reports its faults.
bool LoadQuietly(Scenes& scenes, StringView path) {
    xg_log_set_sink([](void*, LogLevel, StringView) {}, nullptr);
    const Result<SceneId> loaded = scenes.Load(path);
    xg_log_set_sink(nullptr, nullptr);
    return static_cast<bool>(loaded);
}

} // namespace

Result<size_t> CookSceneLighting(StringView project, const PluginCatalog& catalog, Span<const String> scenes,
                                 StringView assetsOut) {
    size_t count = 0;
    for (const String& path : scenes) {
        ecs::World world;
        const AssetLibrary& library =
            world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = JoinPath(project, "assets")});
        XG_TRY(library.AddKindsOf(catalog.AssetKinds().Id()));
        Scenes loader(world, catalog.Types(), project);
        if (!LoadQuietly(loader, path)) {
            LogWarning("{} does not load, so its light is not baked; xge check says why", JoinPath(project, path));
            continue;
        }
        XG_TRY_ASSIGN(const bool isBaked, CookIndirectLight(world, assetsOut));
        if (isBaked) LogInfo("cooked the indirect light of {}", path);
        count += isBaked;
    }
    return count;
}

} // namespace xg::tool
