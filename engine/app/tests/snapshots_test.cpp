#include "level.h"

#include <xg/reflect/snapshot.h>

using namespace xg;
using namespace fixture;

namespace {

struct Saved {
    ScriptEngine engine;
    Snapshotter snapshotter;

    Saved() { REQUIRE_OK(engine.AddSectionsTo(snapshotter)); }
    uint64_t Hash() const { return UNWRAP(snapshotter.Hash()); }
    Snapshot Capture() const { return UNWRAP(snapshotter.Capture()); }
};

struct Unreflected {
    int value;
};

} // namespace

TEST_CASE_FIXTURE(Saved, "each kind of state changes the hash, and a restore undoes it") {
    const ScriptId level = UNWRAP(engine.Add<Level>()), other = UNWRAP(engine.Add<Level>(ScriptId::Root, "other"));
    const ScriptId sentry = engine.Get<Level>(level)->lastSentry;
    const Snapshot start = Capture();
    const std::function<void()> changes[] = {
        [&] { engine.Get<Sentry>(sentry)->health = 1; },
        [&] { engine.GetSystem<Score>(level)->points = 1; },
        [&] { engine.GetSystem<Score>(level)->notes = "x"; },
        [&] { engine.Get<Level>(level)->GetRandom().Next(); },
        [&] { engine.Send(Ping{1}, Route::Direct(sentry)); },
        [&] { engine.Move(sentry, other); },
        [&] { engine.Move(level, ScriptId::Root); },
        [&] { engine.Remove(level); },
        [&] { REQUIRE_OK(engine.Add<Level>(sentry)); },
        [&] { REQUIRE_OK(engine.AddGroup("Late", "RenderPrep")); },
        [&] { engine.Tick(1); },
    };
    for (const auto& change : changes) {
        CAPTURE(&change - changes);
        change();
        CHECK(Hash() != start.Hash());
        REQUIRE_OK(snapshotter.Restore(start));
        CHECK(Hash() == start.Hash());
    }
}

TEST_CASE_FIXTURE(Saved, "a removed level comes back with its ids, fields, systems and waiting messages") {
    const ScriptId level = UNWRAP(engine.Add<Level>());
    const ScriptId sentry = engine.Get<Level>(level)->lastSentry;
    REQUIRE_OK(engine.Remove(engine.SiblingsOf(sentry)[0])); // its parent's Init will add one too many
    engine.Send(Ping{3}, Route::Direct(sentry));
    REQUIRE_OK(engine.Tick(1));
    engine.Send(Ping{4}, Route::Direct(sentry));
    engine.Send(Letter{"héllo"}, Route::ChildrenOf(level));
    const Snapshot snapshot = Capture();
    REQUIRE_OK(engine.Tick(1));
    const uint64_t expected = Hash();

    REQUIRE_OK(engine.Remove(level));
    REQUIRE_OK(snapshotter.Restore(snapshot));
    CHECK(Hash() == snapshot.Hash());
    REQUIRE_OK(engine.Tick(1));
    CHECK(engine.ChildrenOf(level).size() == 1);
    CHECK(engine.GetSystem<Score>(level)->points == 2);
    CHECK(engine.GetSystem<Score>(level)->notes == "héllo");
    CHECK(Hash() == expected);
}

TEST_CASE_FIXTURE(Saved, "a difference names the module and the field") {
    const ScriptId level = UNWRAP(engine.Add<Level>());
    const Snapshot before = Capture();
    engine.Get<Sentry>(engine.ChildrenOf(level)[0])->health = 4;
    const Array<Difference> differences = UNWRAP(before.Diff(Capture()));
    REQUIRE(differences.size() == 1);
    CHECK(differences[0].record == "sentry#3");
    CHECK(differences[0].field == "health");
}

TEST_CASE_FIXTURE(Saved, "a restore brings a failed module back, and disables one that was saved so") {
    const test::LogCapture quiet;
    const ScriptId id = AddProbe(engine, "fragile", {.update = [](Probe&) { throw 1; }});
    const Snapshot healthy = Capture();
    engine.Tick(1);
    const Snapshot broken = Capture();
    REQUIRE_OK(snapshotter.Restore(healthy));
    CHECK(engine.IsEnabled(id));
    REQUIRE_OK(snapshotter.Restore(broken));
    CHECK(!engine.IsEnabled(id));
}

TEST_CASE_FIXTURE(Saved, "what cannot be captured or restored is a named error, and changes nothing") {
    const ScriptId level = UNWRAP(engine.Add<Level>());
    const Snapshot snapshot = Capture();
    Saved stranger;
    CHECK_ERROR(stranger.snapshotter.Restore(snapshot), Code::NotFound,
                "no script host has a module type \"fixture::Level\"");

    REQUIRE_OK(engine.Remove(engine.Get<Level>(level)->lastSentry));
    const uint64_t before = Hash();
    CHECK_ERROR(snapshotter.Restore(snapshot), Code::Unsupported, "fixture::Sentry has no default constructor");
    CHECK(Hash() == before);

    AddProbe(engine, "eager",
             {.update = [&](Probe&) { CHECK_ERROR(snapshotter.Capture(), Code::InvalidState, "running modules"); }});
    REQUIRE_OK(engine.Tick(1));
    engine.SendToAll(Unreflected{1});
    CHECK_ERROR(snapshotter.Capture(), Code::Unsupported, "Unreflected is not reflected");
}

TEST_CASE_FIXTURE(Saved, "a waiting message comes back with a value that is outside its field's range") {
    const ScriptId sentry = engine.Get<Level>(UNWRAP(engine.Add<Level>()))->lastSentry;
    const auto before = engine.Get<Sentry>(sentry)->health;
    engine.Send(Ping{-5}, Route::Direct(sentry));
    REQUIRE_OK(snapshotter.Restore(Capture()));
    REQUIRE_OK(engine.Tick(1));
    CHECK(engine.Get<Sentry>(sentry)->health == before + 5);
}
