#include "scene_check.h"

#include <xg/base/log.h>
#include <xg/ecs.h>
#include <xg/platform/path.h>
#include <xg/platform/progress.h>
#include <xg/scene/held_assets.h>

namespace xg::tool {
namespace {

/// Takes the place of the log.
class Warnings {
public:
    Warnings() {
        const auto keep = [](void* self, LogLevel level, StringView text) {
            if (level >= LogLevel::Warning) static_cast<Warnings*>(self)->lines.Push(text);
        };
        xg_log_set_sink(keep, this);
    }
    ~Warnings() { xg_log_set_sink(nullptr, nullptr); }
    Warnings(const Warnings&) = delete;
    Warnings& operator=(const Warnings&) = delete;

    Array<String> lines;
};

Array<String> UnmetNeeds(ecs::World& world, Scenes& scenes, StringView path, const ProjectConfig& config) {
    Warnings warnings;
    const Result<SceneId> scene = scenes.Load(path);
    warnings.lines.Clear(); // Validate has listed these
    if (!scene) return {};

    auto& entities = world.Get<ecs::Entities>();
    if (!config.physics.enabled && entities.Count<RigidBody>() + entities.Count<Character>() > 0)
        LogWarning("nothing will move a RigidBody or a Character, because project.json does not enable physics");
    (void)world.Get<HeldAssets>().Update();
    world.Get<AssetLibrary>().WaitForAll();
    (void)scenes.Unload(*scene);
    return std::move(warnings.lines);
}

} // namespace

Array<SceneProblem> CheckProjectScenes(StringView folder, const ProjectConfig& config, TypeRegistryId types,
                                       Span<const String> paths) {
    ecs::World world;
    world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = JoinPath(folder, "assets")});
    Scenes scenes(world, types, folder);
    Array<SceneProblem> problems;
    Progress progress("checking", "scenes");
    for (const String& path : paths) {
        progress.Report(static_cast<uint64_t>(&path - paths.data()), paths.size());
        problems.Append(scenes.Validate(path));
        for (const String& need : UnmetNeeds(world, scenes, path, config))
            problems.Push({Code::Ok, Format("{}: {}", JoinPath(folder, path), need)});
    }
    return problems;
}

} // namespace xg::tool
