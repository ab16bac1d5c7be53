#include "../src/config_check.h"
#include "project.h"

#include <xg/base/log.h>
#include <xg/net/network.h>
#include <xg/platform/system.h>
#include <xg/runtime/plugin_files.h>

#include <optional>

namespace xg::navigation {
namespace {

float GravityOf(const ProjectConfig& project) {
    PhysicsConfig physics;
    for (const PluginSettings& settings : project.settings)
        if (settings.key == "physics") (void)ReadJson(settings.json, physics, {.warn = [](StringView) {}});
    return physics.gravity.y < 0 ? -physics.gravity.y : NavigationDesc().gravity;
}

class NavigationPlugin {
public:
    Result<> Declare(Declarations& declare) {
        project.folder = declare.Folder();
        XG_TRY(declare.Need("physics"));
        XG_TRY(declare.ReadSettings("navigation", project.config));
        if (const Result<> checked = CheckConfig(project.config); !checked) {
            declare.Complain(
                Fail(checked.GetCode(), "{}: {}", JoinPath(project.folder, "project.json"), checked.Message()));
        } else {
            XG_TRY(DeclareToTools(declare, project));
        }
        XG_TRY(declare.UseModule("navigation", project.config.enabled));
        XG_TRY(declare.AddSystems<Navigation>());
        return declare.AddTypes<NavAgent, NavObstacle, NavArea, NavLink>();
    }

    Result<> Create(PluginSetup& setup) {
        if (!project.config.enabled) return {};
        ecs::World& world = setup.Get<ecs::World>();
        XG_TRY_ASSIGN(Navigation opened, project.Open(world, setup.Get<WorkerPoolRef>().Id(),
                                                      GravityOf(setup.GetEngine().Config()), setup.Options().exported));
        project.running = &navigation.emplace(std::move(opened));
        XG_TRY(navigation->AddSectionTo(setup.Snapshots()));
        XG_TRY(setup.AddDebugKey(Key::F2, [this] { showsMeshes = !showsMeshes; }));
        XG_TRY(setup.AddReportField("navigation", [this] { return Report(); }));
        XG_TRY(setup.On(Moment::Started, [this] {
            if (const Result<> baked = navigation->Bake(); !baked) LogError("{}", baked.Message());
        }));
        XG_TRY(setup.AddStep({.name = "navigation", .phase = Phase::Physics, .before = "physics"},
                             [this, setup](const Step& step) { return Walk(setup, step); }));
        return setup.Share(*navigation);
    }

    Project project;

private:
    Result<> Walk(const PluginSetup& setup, const Step& step) {
        // A client leaves the server's entities to the server.
        const Network* network = setup.Find<Network>();
        const auto& entities = setup.Get<ecs::Entities>();
        const auto isServers = [&](Entity entity) { return entities.Has<Networked>(entity); };
        const bool isClient = network && !network->HasAuthority();
        XG_TRY(isClient ? navigation->Step(step.scaledSeconds, isServers) : navigation->Step(step.scaledSeconds));
        if (showsMeshes) (void)navigation->DrawDebug(setup.Get<DebugDraw>());
        return {};
    }

    String Report() const {
        const NavStatistics counts = navigation->Statistics();
        return Format(R"({{"tiles": {}, "polygons": {}, "tiles_built": {}}})", counts.tiles, counts.polygons,
                      counts.built);
    }

    std::optional<Navigation> navigation;
    bool showsMeshes = false;
};

} // namespace

Result<Navigation> Project::Open(ecs::World& world, WorkerPoolId pool, float gravity, bool isExported) const {
    const bool hasFolder = !folder.empty();
    const String cooked = hasFolder ? JoinPath(folder, kCookedFolder) : String();
    const String cache = hasFolder && !isExported ? JoinPath(GetFolder(KnownFolder::Cache), "navigation") : String();
    const String name = hasFolder ? AbsolutePath(folder) : String();
    return Navigation::Create(
        world, config,
        {.pool = pool, .gravity = gravity, .cookedFolder = cooked, .cacheFolder = cache, .cacheName = name});
}

const NavigationConfig& ConfigIn(const PluginCatalog& catalog) {
    return static_cast<const NavigationPlugin*>(xg_catalog_plugin_object(catalog.Id(), "navigation"))->project.config;
}

} // namespace xg::navigation

XG_PLUGIN(navigation, xg::navigation::NavigationPlugin)
