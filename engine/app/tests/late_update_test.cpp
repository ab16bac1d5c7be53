#include "probe.h"

#include <xg/assets/library.h>
#include <xg/gameplay/animation.h>
#include <xg/reflect/snapshot.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/engine.h>
#include <xg/scene/transforms.h>

using namespace xg;
using namespace fixture;

namespace {

constexpr Placement kLate{.group = "LateUpdate"};

Probe::Hooks OnUpdate(std::function<void(Probe&)> update) { return {.update = std::move(update)}; }

} // namespace

TEST_CASE("a ScriptEngine alone runs LateUpdate last, within the tick") {
    Journal log;
    ScriptEngine engine;
    const auto note = [&](Probe& self) { log.push_back(self.Name() + std::to_string(self.Scripts().TickCount())); };
    REQUIRE_OK(engine.AddGroup("Later", "LateUpdate"));
    REQUIRE_OK(engine.AddGroup("Last", "Async"));
    CHECK_ERROR(engine.AddGroup("LateUpdate", "Gameplay"), Code::AlreadyExists, "another place");
    AddProbe(engine, "later", OnUpdate(note), {.group = "Later"});
    AddProbe(engine, "late", OnUpdate(note), kLate);
    AddProbe(engine, "last", OnUpdate(note), {.group = "Last"});
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "last0 late0 later0");

    AddProbe(engine, "broken", OnUpdate([](Probe&) { throw Error{Code::Failed, "too late"}; }), kLate);
    const test::LogCapture quiet;
    CHECK_ERROR(engine.Tick(1), Code::Failed, "too late");
}

TEST_CASE("a game's own group named LateUpdate keeps its place") {
    Journal log;
    ScriptEngine engine;
    const auto note = [&](Probe& self) { log.push_back(self.Name()); };
    REQUIRE_OK(engine.AddGroup("LateUpdate", "Input"));
    AddProbe(engine, "usual", OnUpdate(note));
    AddProbe(engine, "own", OnUpdate(note), kLate);
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "own usual");
}

TEST_CASE("LateUpdate is in the state only once it is used") {
    ScriptEngine engine;
    Snapshotter snapshotter;
    REQUIRE_OK(engine.AddSectionsTo(snapshotter));
    const auto isListed = [&] { return engine.Describe().View().Contains("LateUpdate"); };
    Snapshot without, with;
    REQUIRE_OK(snapshotter.Capture(without));
    CHECK_FALSE(isListed());

    REQUIRE_OK(engine.AddGroup("Later", "LateUpdate"));
    REQUIRE_OK(snapshotter.Capture(with));
    const uint64_t hash = UNWRAP(snapshotter.Hash());
    REQUIRE_OK(snapshotter.Restore(without));
    CHECK_FALSE(isListed());
    REQUIRE_OK(snapshotter.Restore(with));
    CHECK(isListed());
    CHECK(UNWRAP(snapshotter.Hash()) == hash);
}

TEST_CASE("in an Engine, LateUpdate sees this tick's pose, and its writes and messages take effect in the same tick") {
    const test::TempDir folder;
    folder.Write("project.json", "{}");
    Engine engine =
        UNWRAP(Engine::Create({.folder = folder.Path(), .options = {.renderer = "none", .headless = true}}));
    ScriptEngine scripts = engine.Scripts();
    ecs::World& world = *scripts.GetSystem<ecs::World>(ScriptId::Root);
    auto& entities = world.Get<ecs::Entities>();

    // The clip holds the bone at x = 5.
    constexpr float kTimes[] = {0, 1}, kPlaces[] = {5, 0, 0, 5, 0, 0};
    const Channel channels[] = {{.node = 0, .times = kTimes, .values = kPlaces}};
    const ModelNode nodes[] = {{.name = "bone"}};
    const Clip clips[] = {{"hold", 1, channels}};
    REQUIRE_OK(world.Get<AssetLibrary>().Add("puppet", Model{.nodes = nodes, .clips = clips}));
    const Entity puppet = UNWRAP(SpawnModel(world, "puppet"));
    entities.Add(puppet, Animator{.now = {.clip = world.Get<Pools>().Intern("hold")}});
    const Entity bone = world.Get<Pools>().Read(entities.Get<ModelInstance>(puppet)->nodes)[0];

    int heard = 0;
    const auto count = [&](Probe&, const Ping&, Delivery&) { ++heard; };
    const ScriptId listener = AddProbe(scripts, "listener", OnPing(count));
    AddProbe(scripts, "early", OnUpdate([&](Probe&) { entities.Get<Transform>(bone)->position.x = 100; }));
    const auto correct = [&](Probe& self) {
        entities.Get<Transform>(bone)->position.x += 2;
        self.Send(Ping{}, Route::Direct(listener));
    };
    AddProbe(scripts, "late", OnUpdate(correct), kLate);

    for (int tick = 1; tick <= 3; ++tick) {
        REQUIRE_OK(engine.Tick());
        CHECK(entities.Get<WorldTransform>(bone)->matrix.Position().x == 7);
        CHECK(heard == tick);
        CHECK(scripts.TickCount() == uint64_t(tick));
    }
}
