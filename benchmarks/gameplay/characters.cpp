// A crowd that runs, throws and looks about, against the same crowd only running.
#include "rows.h"

#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/animation_graph.h>
#include <xg/gameplay/rigging.h>
#include <xg/platform.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/transforms.h>

using namespace xg;

namespace {

constexpr int kCharacters = 500, kTicks = 3, kRounds = 50;

constexpr StringView kGraph = R"({
  "version": 1,
  "clipFiles": ["Rig_Medium_MovementBasic.glb", "Rig_Medium_General.glb"],
  "layers": [
    {"name": "body", "states": [{"name": "run", "clip": "Running_A"}]},
    {"name": "arms", "mask": ["chest"], "weight": 0.8, "states": [{"name": "throw", "clip": "Throw"}]}
  ]
})";

struct Crowd {
    Crowd(StringView folder, const PluginCatalog& plugins, bool hasLayers) {
        const AssetLibrary& library = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = folder});
        XG_ASSERT(library.AddKindsOf(plugins.AssetKinds().Id()), "the graphs' kind was refused");
        ecs::Entities entities(world.Id());
        Pools& pools = world.Get<Pools>();
        const Entity watched = entities.Create(Transform{{25, 3, 80}});
        for (int index = 0; index < kCharacters; ++index) {
            const int row = index / 25;
            const Vec3 place{float(index % 25) * 2, 0, float(row) * 2};
            const Entity knight = *SpawnModel(world, "Knight.glb", {.transform = {place}});
            if (hasLayers) {
                entities.Add(knight, GraphAnimator{.graph = "crowd.animation.json"});
                entities.Add(knight, LookIk{.bone = pools.Intern("head"), .target = watched});
                entities.Add(knight,
                             LimbIk{.bone = pools.Intern("foot.l"), .position = place + Vec3{0.2f, 0.25f, 0.1f}});
            } else {
                entities.Add(knight, ClipSources{pools.MakeList<AssetRef<Model>>({"Rig_Medium_MovementBasic.glb"})});
                entities.Add(knight, Animator{.now = {.clip = pools.Intern("Running_A")}});
            }
            if (index % 10 == 0) Tick(false); // so that they are out of step
        }
        Tick(true); // from now on, writes to transforms are tracked, as they are in any game
    }

    void Tick(bool withTransforms) {
        XG_ASSERT(UpdateAnimation(world, 1.0f / 60), "the update failed");
        if (withTransforms) XG_ASSERT(UpdateTransforms(world), "the update failed");
    }

    bench::Run Timed(bool withTransforms) {
        const auto ticks = [this, withTransforms] {
            for (int tick = 0; tick < kTicks; ++tick) Tick(withTransforms);
        };
        return [ticks] { return bench::Seconds(ticks) / kTicks; };
    }

    ecs::World world;
};

} // namespace

void CharacterRows() {
    const char* work = "500 Knights with two layers, a look and a two-bone limb";
    const std::string withTransforms = std::string(work) + ", and their world transforms";
    if (!bench::Selected(withTransforms)) return;
    const String files = GetEnvironment("XGE_TEST_MORE_FILES");
    if (files.empty()) return LogWarning("skipped, since XGE_TEST_MORE_FILES is not set: {}", work);

    const String folder = JoinPath(GetFolder(KnownFolder::Temporary), Format("xge-characters-{}", NowNanoseconds()));
    XG_ASSERT(CreateFolders(folder) && WriteTextFile(JoinPath(folder, "crowd.animation.json"), kGraph), "cannot write");
    for (const StringView name : {"Knight.glb", "Rig_Medium_MovementBasic.glb", "Rig_Medium_General.glb"}) {
        const Result<Array<uint8_t>> model = ReadFile(Format("{}/kaykit/adventurers/gltf/{}", files, name));
        XG_ASSERT(model && WriteFile(JoinPath(folder, name), *model), "cannot copy a model");
    }
    {
        const PluginCatalog plugins = *PluginCatalog::Open();
        Crowd layered(folder, plugins, true), plain(folder, plugins, false);
        bench::Compare(work, "one clip", bench::AtMost(2.5), layered.Timed(false), plain.Timed(false), kRounds);
        bench::Compare(withTransforms, "one clip", bench::AtMost(2.5), layered.Timed(true), plain.Timed(true), kRounds);
    }
    (void)RemovePath(folder);
}
