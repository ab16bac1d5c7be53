#include "fuzz.h"

#include <xg/assets/library.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/animation_graph.h>
#include <xg/platform/path.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/plugin_catalog.h>

namespace fuzz {

void FuzzGraph(Bytes input) {
    static const PluginCatalog plugins = *PluginCatalog::Open();
    const String path = Scratch("fuzz.animation.json", input);
    ecs::World world;
    const AssetLibrary& library =
        world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = ParentPath(path), .useCache = false, .importModule = ""});
    constexpr float kTimes[] = {0, 1}, kTurns[] = {0, 0, 0, 1, 0, 1, 0, 0};
    const Channel channels[] = {{.node = 1, .target = ChannelTarget::Rotation, .times = kTimes, .values = kTurns}};
    const ModelNode nodes[] = {{.name = "spine"}, {.name = "arm", .parent = 0}};
    const Clip clips[] = {{"idle", 1, channels}, {"walk", 0, channels}, {"wave", 1, channels}, {"flinch", 1, channels}};
    XG_ASSERT(library.AddKindsOf(plugins.AssetKinds().Id()) &&
                  library.Add("made", Model{.nodes = nodes, .clips = clips}),
              "the model was refused");

    const Entity root = *SpawnModel(world, "made");
    ecs::Entities entities(world.Id());
    entities.Add(root, GraphAnimator{.graph = "fuzz.animation.json"});
    entities.Add(root, Animator{.rootMotion = RootMotion::Apply});
    for (const StringView parameter : {"ahead", "hurt", "greet", "side", "falling"}) {
        (void)SetAnimationNumber(world, root, parameter, 0.5f);
        XG_ASSERT(UpdateAnimation(world, 0.3f), "a graph stopped the game");
    }
    entities.ForEach([](const Transform& pose) {
        XG_ASSERT(IsFinite(pose.position) && IsFinite(pose.rotation.w), "a graph gave a pose that is not finite");
    });
}

} // namespace fuzz
