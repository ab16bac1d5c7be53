// What the editor, `xge check` and `xge export` do with navigation.
#include "project.h"

#include <xg/runtime/scene_cooking.h>

#include <optional>

namespace xg::navigation {
namespace {

constexpr Color kObstacleColor{1, 0.25f, 0.15f, 0.9f}, kAreaColor{1, 0.5f, 0.05f, 0.9f}, kLinkColor{1, 1, 1, 0.9f};

/// A resource of a world that the editor shows. It follows edits as a game's own navigation does.
struct Preview {
    int64_t projectTime = -1;
    std::optional<WorkerPool> pool;
    std::optional<Navigation> navigation;
};

// The editor gives the engine's own plugins no settings, so these come from the project's file.
Result<> DrawPreview(StringView folder, ecs::World& world, DebugDraw& lines) {
    Preview& preview = world.Get<Preview>();
    const int64_t projectTime = GetFileInfo(JoinPath(folder, "project.json")).modified;
    if (std::exchange(preview.projectTime, projectTime) != projectTime) {
        preview.navigation.reset();
        XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(folder));
        XG_TRY_ASSIGN(preview.pool, WorkerPool::Create());
        XG_TRY_ASSIGN(Navigation opened, (Project{folder, ConfigIn(catalog)}.Open(world, preview.pool->Id())));
        preview.navigation.emplace(std::move(opened));
    }
    return preview.navigation ? preview.navigation->DrawDebug(lines) : Result<>();
}

Result<> DrawOverlay(const Project& project, const OverlayFrame& frame) {
    DebugDraw& lines = *frame.lines;
    frame.ForEach<NavObstacle>([&](const NavObstacle& obstacle, const Mat4& place) {
        if (obstacle.size != Vec3{})
            lines.Outline(Box::Around(obstacle.offset, obstacle.size / 2), kObstacleColor, place);
    });
    frame.ForEach<NavArea>([&](const NavArea& area, const Mat4& place) {
        lines.Outline(Box::Around(area.offset, area.size / 2), kAreaColor, place);
    });
    frame.ForEach<NavLink>([&](const NavLink& link, const Mat4& place) {
        lines.Line(TransformPoint(place, link.from), TransformPoint(place, link.to), kLinkColor);
    });
    if (!frame.isOn) return {};
    if (project.running) return project.running->DrawDebug(lines);
    ecs::World world(frame.world);
    return DrawPreview(project.folder, world, lines);
}

Result<> Inspect(const Engine& engine, Entity entity, Array<String>& lines) {
    const ScriptEngine scripts = engine.Scripts();
    auto* navigation = scripts.GetSystem<Navigation>(ScriptId::Root);
    if (!navigation || !scripts.GetSystem<ecs::Entities>(ScriptId::Root)->Has<NavAgent>(entity)) return {};
    const Result<NavPath> path = navigation->PathOf(entity);
    if (!path || path->status == NavPathStatus::None) return {};
    lines.Push(Format("Its path is {:.1} m long", path->length));
    if (path->status == NavPathStatus::Partial) lines.Push("  It ends short of the goal, which cannot be reached");
    return {};
}

void WarnOfAgents(ecs::World& world, FunctionRef<void(StringView)> warn) {
    if (world.Get<ecs::Entities>().Count<NavAgent>() > 0)
        warn("nothing will move a NavAgent, because project.json does not enable navigation");
}

Result<> CheckAndCook(const Project& project, ecs::World& world, FunctionRef<void(StringView)> warn) {
    XG_TRY_ASSIGN(const WorkerPool pool, WorkerPool::Create());
    XG_TRY_ASSIGN(Navigation navigation, project.Open(world, pool.Id()));
    XG_TRY(navigation.CheckLevel(warn));
    const SceneCooking* cooking = SceneCooking::Of(world);
    if (!cooking) return {};
    XG_TRY_ASSIGN(const Array<uint8_t> file, navigation.Cook());
    if (file.empty()) return {};
    return cooking->Write(Format("{}/{:x}.navmesh", kCookedFolder, HashName(cooking->scene)), file);
}

} // namespace

Result<> DeclareToTools(Declarations& declare, const Project& project) {
    XG_TRY(declare.AddOverlay({.name = "Navigation", .tooltip = "Where agents can walk, and their links and paths"},
                              [&project](const OverlayFrame& frame) { return DrawOverlay(project, frame); }));
    XG_TRY(declare.AddInspector(Inspect));
    if (!project.config.enabled) return declare.AddSceneCheck(WarnOfAgents);
    return declare.AddSceneCheck([&project](ecs::World& world, FunctionRef<void(StringView)> warn) {
        return CheckAndCook(project, world, warn);
    });
}

} // namespace xg::navigation
