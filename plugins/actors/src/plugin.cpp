#include "actor_methods.h"
#include "inspector.h"

#include <xg/runtime/plugin.h>
#include <xg/runtime/scene_graphs.h>

namespace xg {
namespace {

struct ActorsPlugin {
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.AddInspector(InspectActor));
        XG_TRY((declare.AddTypes<Actor, Tags>()));
        return declare.AddSystems<ActorRegistryMethods, EcsGraphMethods, TransformGraphMethods, RenderGraphMethods,
                                  MetadataGraphMethods>();
    }

    Result<> Create(PluginSetup& setup) {
        ScriptEngine scripts = setup.Scripts();
        XG_TRY(scripts.RegisterSystem(ScriptId::Root, new ActorRegistry()));
        XG_TRY(scripts.RegisterSystem(ScriptId::Root, new SceneGraphFactory()));
        return CreateStandardGraphs(scripts, ScriptId::Root);
    }
};

} // namespace
} // namespace xg

XG_PLUGIN(actors, xg::ActorsPlugin)
