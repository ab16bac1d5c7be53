#include "game.h"

#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/timeline.h>

#include <array>
#include <chrono>
#include <cmath>

using namespace xg;
using namespace play;

namespace {

using Pings = std::vector<int32_t>;

struct Worker : ScriptModule {
    XG_THREAD_DOMAIN(Worker)
    void Update(float) override { outcome = GetSystem<Timers>()->After(this, 1, Ping{}).GetError(); }
    Error outcome;
};

struct ForgedSection {
    StoredRun run;

    Result<> Capture(const SnapshotWriter& writer) const {
        XG_TRY(writer.Write("last id", uint64_t{1}));
        return writer.Write("running", run);
    }
    void Prepare(const SnapshotReader&) const {}
    void Commit(const SnapshotReader&) const {}
};

bool HasSection(const Game& game) {
    const Array<uint8_t> bytes = UNWRAP(UNWRAP(game.engine->Snapshots().Capture()).Encode());
    return AsText(bytes).Contains("timers");
}

} // namespace

TEST_CASE("a timer is on time at any tick rate, and a repeating one does not drift") {
    for (const int rate : {30, 50, 60, 144}) {
        Game game(static_cast<float>(rate));
        REQUIRE_OK(game.Timers().After(game.owner, 1, Ping{7}));
        REQUIRE_OK(game.Timers().Every(game.owner, 0.1f, "Count"));
        game.Tick(rate - 1);
        CHECK(game.Module().pings.empty());
        game.Tick();
        CHECK(game.Module().pings == Pings{7});
        game.Tick(19 * rate - 1);
        CHECK(game.Module().calls == 199);
        game.Tick();
        CHECK(game.Module().calls == 200);
        CHECK(game.Module().pings == Pings{7});
    }
}

TEST_CASE_FIXTURE(Game, "short periods catch up, within a limit, and no period at all is each tick") {
    for (const auto& [seconds, calls] : {std::pair(kTick / 4, 4), std::pair(0.0f, 1), std::pair(2e-6f, 1000)}) {
        Module().calls = 0;
        const TimerId timer = UNWRAP(Timers().Every(owner, seconds, "Count"));
        Tick(2);
        CHECK(Module().calls == 2 * calls);
        CHECK(UNWRAP(Timers().Cancel(timer)));
    }
}

TEST_CASE_FIXTURE(Game, "a name restarts a timer, and finds it") {
    const TimerId first = UNWRAP(Timers().After(owner, 2 * kTick, Ping{1}, {.name = "fuse"}));
    Tick();
    const TimerId second = UNWRAP(Timers().After(owner, 2 * kTick, Ping{2}, {.name = "fuse"}));
    CHECK(!UNWRAP(Timers().IsRunning(first)));
    SaveAndRestart();
    CHECK(UNWRAP(Timers().Find(owner, "fuse")) == second);
    Tick(2);
    CHECK(Module().pings == Pings{2});
    CHECK(UNWRAP(Timers().Find(owner, "fuse")) == TimerId());
    CHECK(!UNWRAP(Timers().Cancel(second)));
}

TEST_CASE_FIXTURE(Game, "a timer ends with its owner and its entity, and CancelAll spares other modules") {
    const ScriptId other = UNWRAP(engine->Scripts().Add<Owner>());
    const Entity bomb = Entities().Create(Dials());
    const TimerId bound = UNWRAP(Timers().Every(owner, 0, "Count", {.entity = bomb}));
    const TimerId own = UNWRAP(Timers().Every(owner, 1, "Count"));
    const TimerId others = UNWRAP(Timers().Every(other, 0, Ping{}));
    Tick();
    Entities().Destroy(bomb);
    CHECK(!UNWRAP(Timers().IsRunning(bound)));
    Tick();
    CHECK(Module().calls == 1);
    REQUIRE_OK(Timers().CancelAll(owner));
    CHECK((!UNWRAP(Timers().IsRunning(own)) && UNWRAP(Timers().IsRunning(others))));
    engine->Scripts().Remove(other);
    Tick();
    CHECK(!UNWRAP(Timers().IsRunning(others)));
    CHECK(Errors() == 0);
}

TEST_CASE_FIXTURE(Game, "a method may start and cancel timers, its own included") {
    const TimerId timer = UNWRAP(Steps().Call("Count").Send(Ping{1}).Start());
    Module().onCall = [&] {
        for (int more = 0; more < 100; ++more)
            CHECK(UNWRAP(Timers().Cancel(UNWRAP(Timers().After(owner, 0, Ping{2})))));
        REQUIRE_OK(Timers().After(owner, 0, Ping{3}));
        CHECK(UNWRAP(Timers().Cancel(timer)));
    };
    Tick();
    CHECK(Module().pings.empty());
    Tick();
    CHECK(Module().pings == Pings{3});
}

TEST_CASE_FIXTURE(Game, "a method that fails disables its module, whose timers then wait") {
    const test::LogCapture log;
    const TimerId timer = UNWRAP(Steps().Call("Break").Wait(1).Start());
    Tick(3);
    CHECK(log.Contains("/owner (play::Owner) is disabled: Break failed: it broke"));
    CHECK(UNWRAP(Timers().TimeLeft(timer)) == 1);
}

TEST_CASE_FIXTURE(Game, "tweens blend numbers, vectors, colours, rotations and structs, and end exactly") {
    const Entity thing = Entities().Create(Dials(), Transform());
    const Entity whole = Entities().Create(Transform());
    const Quat turned = Quat::FromAxisAngle(kUp, 2);
    Module().gains = {1, 1};
    const auto tween = [&](const FieldRef& field, const auto& to) {
        REQUIRE_OK(Timers().Tween(owner, field, to, 4 * kTick, {}, {.unscaled = true}));
    };
    tween(FieldOf<Dials>(thing, "level"), 10);
    tween(FieldOf<Dials>(thing, "exact"), 0.1);
    tween(FieldOf<Dials>(thing, "tint"), Color{0, 1, 5, 0});
    tween(FieldOf<Dials>(thing, "mode"), Mode::On);
    tween(FieldOf<Dials>(thing, "label"), "done");
    tween(FieldOf<Transform>(thing, "position"), Vec3{4, 8, 0});
    tween(FieldOf<Transform>(thing, "rotation"), turned);
    tween(FieldOf<Transform>(whole), Transform{.position = {4, 0, 0}, .scale = {5, 1, 1}});
    tween(FieldOf(owner, "gains[1]"), 5);
    tween(FieldOf<TimeScale>("value"), 0);
    Tick();
    SaveAndRestart();
    const auto dials = [&] { return *Entities().Get<Dials>(thing); };
    const auto place = [&](Entity of) { return *Entities().Get<Transform>(of); };
    CHECK((dials().level == 3 && dials().exact == 0.025 && dials().tint.b == 2 && dials().tint.a == 0.75f));
    CHECK((dials().mode == Mode::Off && dials().label.empty()));
    CHECK(place(thing).position == Vec3{1, 2, 0});
    CHECK(Dot(place(thing).rotation, Quat::FromAxisAngle(kUp, 0.5f)) == doctest::Approx(1).epsilon(1e-6));
    CHECK((place(whole).position.x == 1 && place(whole).scale.x == 2));
    CHECK((Module().gains[0] == 1 && Module().gains[1] == 2 && Scale() == 0.75f));
    Tick(3);
    CHECK((dials().level == 10 && dials().exact == 0.1 && dials().mode == Mode::On && Scale() == 0));
    CHECK(Get<Pools>().Read(dials().label) == "done");
    CHECK(BitCast<Vec4>(place(thing).rotation) == BitCast<Vec4>(turned));
    CHECK(Errors() == 0);
}

TEST_CASE_FIXTURE(Game, "an integer that overshoots stays in its range") {
    const Entity thing = Entities().Create(Dials());
    REQUIRE_OK(Timers().Tween(owner, FieldOf<Dials>(thing, "level"), 255, 10 * kTick, {.easing = Easing::InOutBack}));
    Tick(2);
    CHECK(Entities().Get<Dials>(thing)->level == 0);
    Tick(6);
    CHECK(Entities().Get<Dials>(thing)->level == 255);
}

TEST_CASE("the easings have their published values") {
    // Of In at 0.3, Out at 0.3 and InOut at 0.3, from the formulas as they are usually written.
    const double t = 0.3, pi = std::acos(-1.0), back = 1.70158, wide = back * 1.525;
    const auto power = [&](double n) {
        return std::array{std::pow(t, n), 1 - std::pow(1 - t, n), std::pow(2 * t, n) / 2};
    };
    const std::array<double, 3> expected[] = {
        {1 - std::cos(t * pi / 2), std::sin(t * pi / 2), (1 - std::cos(pi * t)) / 2},
        power(2),
        power(3),
        power(4),
        power(5),
        {std::exp2(10 * t - 10), 1 - std::exp2(-10 * t), std::exp2(20 * t - 10) / 2},
        {1 - std::sqrt(1 - t * t), std::sqrt(1 - (t - 1) * (t - 1)), (1 - std::sqrt(1 - 4 * t * t)) / 2},
        {(back + 1) * t * t * t - back * t * t, 1 + (back + 1) * std::pow(t - 1, 3) + back * std::pow(t - 1, 2),
         4 * t * t * ((wide + 1) * 2 * t - wide) / 2},
        {-std::exp2(10 * t - 10) * std::sin((10 * t - 10.75) * 2 * pi / 3),
         std::exp2(-10 * t) * std::sin((10 * t - 0.75) * 2 * pi / 3) + 1,
         -std::exp2(20 * t - 10) * std::sin((20 * t - 11.125) * 2 * pi / 4.5) / 2},
        {0.069375, 0.680625, 0.045}};
    for (uint32_t place = 0; place < 30; ++place) {
        const Easing easing{place + 1};
        INFO(DescOf<Easing>()->enumerators[place + 1].name);
        CHECK(xg_ease(easing, 0.3f) == doctest::Approx(expected[place / 3][place % 3]).epsilon(1e-5));
        CHECK((xg_ease(easing, 0) == 0 && xg_ease(easing, 1) == 1));
        if (place % 3 == 2) CHECK(xg_ease(easing, 0.7f) == doctest::Approx(1 - expected[place / 3][2]).epsilon(1e-5));
    }
}

TEST_CASE_FIXTURE(Game, "the later tween takes a field over, but not its neighbours") {
    const Entity thing = Entities().Create(Transform());
    const auto part = [&](StringView path) { return FieldOf<Transform>(thing, path); };
    const auto position = [&] { return Entities().Get<Transform>(thing)->position; };
    const TimerId x = UNWRAP(Timers().Tween(owner, part("position.x"), 8, 8 * kTick, {.loops = kForever}));
    const TimerId y = UNWRAP(Steps().Tween(part("position.y"), 8, 8 * kTick).Send(Ping{1}).Start());
    const TimerId scale = UNWRAP(Timers().Tween(owner, part("scale"), Vec3{9, 9, 9}, 8 * kTick));
    const TimerId later = UNWRAP(Timers().Tween(owner, part("position"), Vec3(), 4 * kTick, {.delay = 2 * kTick}));
    Tick();
    SaveAndRestart();
    Tick(3);
    CHECK(position() == Vec3{1, 1, 0});
    CHECK((!UNWRAP(Timers().IsRunning(x)) && UNWRAP(Timers().IsRunning(scale))));

    REQUIRE_OK(Steps().Set(part("position.z"), 3).Start());
    Tick(3);
    CHECK(position() == Vec3{0.5f, 0.5f, 3});
    CHECK(!UNWRAP(Timers().IsRunning(later)));
    CHECK(UNWRAP(Timers().TimeLeft(y)) == kTick); // a sequence keeps its pace
    Tick();
    CHECK(Module().pings == Pings{1});
}

TEST_CASE_FIXTURE(Game, "when an entity goes its tweens and loops end, and a cutscene goes on") {
    const Entity thing = Entities().Create(Dials(), Transform());
    const auto dial = [&](int at) { return FieldOf<Dials>(thing, Format("values[{}]", at)); };
    const TimerId stripped = UNWRAP(Timers().Tween(owner, FieldOf<Transform>(thing, "scale.x"), 2, 1));
    const TimerId alone = UNWRAP(Timers().Tween(owner, dial(0), 1, 1));
    const TimerId loop = UNWRAP(Steps().Tween(dial(1), 1, kTick).Tween(dial(1), 0, kTick).Repeat().Start());
    REQUIRE_OK(Steps().Tween(dial(2), 1, 4 * kTick).Set(dial(2), 0).Send(Ping{1}).Start());
    Tick();
    Entities().Remove<Transform>(thing);
    Tick();
    CHECK((!UNWRAP(Timers().IsRunning(stripped)) && UNWRAP(Timers().IsRunning(alone))));
    Entities().Destroy(thing);
    Tick();
    CHECK((!UNWRAP(Timers().IsRunning(alone)) && Module().pings.empty()));
    Tick();
    CHECK((!UNWRAP(Timers().IsRunning(loop)) && Module().pings == Pings{1}));
    CHECK(Errors() == 0);
}

TEST_CASE_FIXTURE(Game, "a wait hears the messages whose route includes its owner") {
    ScriptEngine scripts = engine->Scripts();
    const ScriptId child = UNWRAP(scripts.Add<Owner>(owner, "child"));
    const ScriptId other = UNWRAP(scripts.Add<Owner>(ScriptId::Root, "other"));
    REQUIRE_OK(Steps().WaitFor<Ping>().Call("Count").Repeat().Start());
    const auto hears = [&](ScriptId from, const Route& route) {
        const int32_t before = Module().calls;
        Messenger(scripts.Id(), from).Send(Ping{}, route);
        Tick(2);
        return Module().calls > before;
    };
    CHECK(hears(other, Route::Direct(owner)));
    CHECK(hears(other, Route::ToSiblings()));
    CHECK(hears(child, Route::ToParent()));
    CHECK(hears(child, {.kind = Route::Kind::All}));
    CHECK(hears(child, Route::ToDomain(ThreadDomain::Main)));
    CHECK(hears(child, Route::ChildrenOf(ScriptId::Root)));
    CHECK(!hears(other, Route::Direct(child)));
    CHECK(!hears(owner, Route::ToSiblings()));
    CHECK(!hears(owner, Route::ToChildren()));
    CHECK(!hears(owner, {.kind = Route::Kind::Descendants}));
    CHECK(!hears(owner, Route::ToDomain(ThreadDomain::Worker)));
    CHECK(Errors() == 0);
}

TEST_CASE_FIXTURE(Game, "an awaited message needs no handler, and a save keeps both the wait and its answer") {
    REQUIRE_OK(Steps().WaitFor<Go>().Send(Ping{1}).Start());
    REQUIRE_OK(Steps().Wait(2 * kTick).Send(Go{}).Send(Go{}, "/owner").Start());
    Tick();
    SaveAndRestart();
    Tick();
    CHECK(Errors() == 0);
    SaveAndRestart();
    Tick();
    CHECK(Module().pings == Pings{1});

    const test::LogCapture log;
    REQUIRE_OK(Timers().After(owner, 0, Go{}));
    Tick();
    CHECK(log.Contains("it has no handler for that"));
}

TEST_CASE_FIXTURE(Game, "a timer that Init starts is not doubled by a load, and a rewind repeats it exactly") {
    auto* module = new Owner;
    module->startsInInit = true;
    const ScriptId id = UNWRAP(engine->Scripts().Add({.type = &ScriptTypeOf<Owner>(), .instance = module}));
    REQUIRE_OK(Steps().Tween(FieldOf(owner, "volume"), 1, 0.3f, {.easing = Easing::OutElastic}).Send(Ping{}).Start());
    Tick(5);
    SaveAndRestart();
    std::vector<uint64_t> hashes;
    for (int tick = 0; tick < 20; ++tick) {
        Tick();
        hashes.push_back(Hash());
    }
    CHECK(engine->Scripts().Get<Owner>(id)->calls == 25);
    REQUIRE_OK(Get<Timeline>().Rewind(10 * kTick));
    for (size_t tick = 9; tick < 20; ++tick) {
        CHECK(Hash() == hashes[tick]);
        Tick();
    }
}

TEST_CASE_FIXTURE(Game, "a game has no timers in its state until it starts one, and a restore takes them out again") {
    CHECK(!Timers().After(owner, -1, "Count"));
    CHECK(!HasSection(*this));
    const Snapshot before = UNWRAP(engine->Snapshots().Capture());
    REQUIRE_OK(Timers().Every(owner, 0, "Count"));
    CHECK((HasSection(*this) && Hash() != before.Hash()));
    REQUIRE_OK(engine->Snapshots().Restore(before));
    CHECK(Hash() == before.Hash());
    Tick();
    CHECK(Module().calls == 0);
}

TEST_CASE_FIXTURE(Game, "a wrong name, value or number is refused at the start") {
    const Entity thing = Entities().Create(Dials());
    const auto tween = [&](StringView path, const auto& to, float seconds = 1, const TweenOptions& motion = {}) {
        return Timers().Tween(owner, FieldOf<Dials>(thing, path), to, seconds, motion);
    };
    CHECK_ERROR(tween("levle", 1), Code::NotFound, "play::Dials has no field \"levle\"; did you mean \"level\"?");
    CHECK_ERROR(tween("tint.x", 1), Code::NotFound, "play::Dials.tint has no field \"x\"");
    CHECK_ERROR(tween("tint.", 1), Code::NotFound, "has no field \"\"");
    CHECK_ERROR(tween("values[64]", 1), Code::NotFound, "has no item [64]");
    CHECK_ERROR(tween("values[1", 1), Code::InvalidArgument, "lacks a ]");
    CHECK_ERROR(tween("level[0]", 1), Code::InvalidArgument, "not an array");
    CHECK_ERROR(tween("list[0]", 1), Code::Unsupported, "can only be set whole");
    CHECK_ERROR(tween("tint", 1), Code::InvalidData, "cannot tween play::Dials.tint of entity");
    CHECK_ERROR(tween("level", 256), Code::InvalidData, "256");
    CHECK_ERROR(tween("", Ping{}), Code::InvalidData, "number");
    CHECK_ERROR(tween("exact", kInfinity), Code::InvalidArgument, "not finite");
    CHECK_ERROR(tween("exact", 1, kInfinity), Code::InvalidArgument, "must be finite");
    CHECK_ERROR(tween("exact", 1, 1, {.loops = 0}), Code::InvalidArgument, "loops must be at least 1");
    CHECK_ERROR(tween("exact", 1, 0, {.loops = kForever}), Code::InvalidArgument, "must take some time");
    CHECK_ERROR(Timers().Tween(owner, FieldOf<Go>("x"), 1, 1), Code::NotFound, "no reflected type");
    CHECK_ERROR(Timers().After(owner, 1, "Cuont"), Code::NotFound, "cannot call Cuont: the module /owner has no");
    CHECK_ERROR(Timers().After(ScriptId{99}, 1, Ping{}), Code::NotFound, "there is no module 99");

    const SequenceStep leaky[] = {
        {.kind = StepKind::Together, .inside = 1}, {.kind = StepKind::InOrder, .inside = 1}, {}};
    CHECK_ERROR(Timers().Start(owner, leaky), Code::InvalidArgument, "step 2 cannot have 1 steps inside it");
    Sequence deep = Steps().Wait(1);
    for (int depth = 0; depth < 64; ++depth) deep.Repeat(2);
    REQUIRE_OK(deep.Start());
    CHECK_ERROR(deep.Repeat(2).Start(), Code::LimitExceeded, "at most 64 deep");
    CHECK_ERROR(Timers().Start(owner, std::vector<SequenceStep>(100'001)), Code::LimitExceeded, "at most 100000 steps");

    const ScriptId worker = UNWRAP(engine->Scripts().Add<Worker>());
    Tick();
    CHECK(engine->Scripts().Get<Worker>(worker)->outcome.message.View().Contains("use Defer"));
    CHECK_ERROR(Timers().Tween(owner, FieldOf(worker, "x"), 1, 1), Code::Unsupported, "it is not reflected");
}

TEST_CASE_FIXTURE(Game, "what is missing when a step begins is logged and counted, and the sequence goes on") {
    const test::LogCapture log;
    const Entity bare = Entities().Create(Transform());
    REQUIRE_OK(Steps()
                   .Set(FieldOf<Dials>(bare, "level"), 1)
                   .Set(FieldOf<Dials>(Entity(), "level"), 1)
                   .Tween(FieldOf(owner, "gains[3]"), 1, kTick)
                   .Send(Ping{1})
                   .Start());
    Tick();
    CHECK(log.Contains(
        Format("/owner: the step \"set play::Dials.level of entity {}\" failed: it has no play::Dials", bare)));
    CHECK((log.Contains("the entity is null") && log.Contains("the array is too short")));
    CHECK((Errors() == 3 && Module().pings == Pings{1}));
}

TEST_CASE_FIXTURE(Game, "a damaged sequence in a save is refused, or plays harmlessly") {
    const test::LogCapture log;
    Random random{1};
    const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random.Next() % limit); };
    int refused = 0, accepted = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        StoredRun run{.owner = static_cast<uint64_t>(owner)};
        const uint32_t count = 1 + below(4);
        for (uint32_t at = 0; at < count; ++at) {
            run.steps.Push({.kind = StepKind{at == 0 ? below(2) : below(10)},
                            .inside = at == 0 ? count - 1 : below(5) / 4,
                            .loops = below(4) ? 1 : kForever,
                            .seconds = kTick * static_cast<float>(below(3)),
                            .name = below(2) ? "Count" : "play::Ping",
                            .value = below(2) ? "1" : "{}",
                            .field = FieldOf(owner, below(4) ? "volume" : "gains[")});
            run.progress.Push({below(4), below(20) ? 0.5 * below(2) : -1, below(count + 2), below(20) ? 0 : -5});
        }
        Snapshotter forger;
        REQUIRE_OK(forger.Add("timers", 1, ForgedSection{run}));
        const Result<> restored = engine->Snapshots().Restore(UNWRAP(forger.Capture()));
        if (!restored) CHECK_ERROR(restored, Code::InvalidData, "timer 1 is damaged");
        ++(restored ? accepted : refused);
        Tick(2);
        REQUIRE_OK(PluginCatalog(*engine).Inspect(*engine, Entity()));
    }
    CHECK((refused > 100 && accepted > 100));
}

TEST_CASE_FIXTURE(Game, "at most 250,000 run at once") {
    Result<TimerId> last = TimerId();
    for (int count = 0; last && count < 250'000; ++count) last = Steps().Start();
    REQUIRE_OK(last);
    CHECK_ERROR(Steps().Start(), Code::LimitExceeded, "at most 250000");
    REQUIRE_OK(Timers().Cancel(*last));
    REQUIRE_OK(Steps().Start());
}

TEST_CASE_FIXTURE(Game, "the editor lists what is running") {
    const Entity door = Entities().Create(Transform());
    const auto lines = [&] {
        std::string text;
        for (const String& line : UNWRAP(PluginCatalog(*engine).Inspect(*engine, door))) (text += line.c_str()) += "\n";
        return text;
    };
    CHECK(lines().empty());
    REQUIRE_OK(Timers().Tween(owner, FieldOf<Transform>(door, "position.y"), 3, 2, {}, {.name = "open"}));
    REQUIRE_OK(Timers().Pause(UNWRAP(Timers().Every(owner, 1, "Count"))));
    Tick(32);
    CHECK(lines() == Format("Timers of this entity: 1\n"
                            "  /owner \"open\": tween xg::Transform.position.y of entity {}; 1.50 s left\n"
                            "Other timers: 1\n"
                            "  /owner: wait 1 s, then call Count; 1.00 s left, paused\n",
                            door)
                         .c_str());
}

TEST_CASE("the cost is in proportion to the number running") {
    const auto secondsFor = [](int count) {
        Game game;
        const auto start = std::chrono::steady_clock::now();
        for (int each = 0; each < count; ++each) {
            const FieldRef field = FieldOf<Transform>(game.Entities().Create(Transform()), "position");
            REQUIRE_OK(game.Steps().Tween(field, Vec3{1, 2, 3}, 4 * kTick).Send(Go{}).WaitFor<Go>().Start());
        }
        game.Tick(6);
        CHECK(game.Errors() == 0);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    // Forty times as many would take 1,600 times as long if each had to look at the others.
    CHECK(secondsFor(20'000) < 400 * secondsFor(500));
}
