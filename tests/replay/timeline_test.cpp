#include "drift.h"

#include <xg/platform/file.h>
#include <xg/platform/input.h>
#include <xg/platform/system.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/kept_ticks.h>
#include <xg/runtime/stepping.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/components.h>

using namespace xg;
using namespace test;

namespace {

constexpr const char* kCourier = R"({"type": "drift::Courier"})";

Result<Engine> Open(const std::string& folder, xg::RunOptions options, const std::string& library = Drift::Library()) {
    options.renderer = "none";
    return Engine::Create({.folder = folder, .gameLibrary = library, .options = options});
}

template <class T>
T& Part(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

/// The hash before the first tick, and after each.
std::vector<uint64_t> Play(Engine& engine, uint64_t ticks) {
    std::vector<uint64_t> hashes{UNWRAP(engine.StateHash())};
    while (ticks-- > 0) {
        REQUIRE_OK(engine.Tick());
        hashes.push_back(UNWRAP(engine.StateHash()));
    }
    return hashes;
}

/// Jumps about, and plays a little from each place.
void CheckSeeks(Engine& engine, const std::vector<uint64_t>& hashes, int rounds, bool mayPlay) {
    Timeline timeline(engine.Id());
    Random random{7};
    while (rounds-- > 0) {
        const TimelineState state = timeline.State();
        // A game that plays on forgets what lay ahead, so it goes back in short steps.
        const uint64_t reach =
            Min<uint64_t>(state.last - state.first, mayPlay && !state.isReplaying ? 340 : UINT32_MAX);
        uint64_t tick = state.last - random.Next() % (reach + 1);
        CAPTURE(tick);
        REQUIRE_OK(timeline.Seek(tick));
        REQUIRE(UNWRAP(engine.StateHash()) == hashes[tick]);
        for (const uint64_t hash :
             Play(engine, mayPlay ? Min<uint64_t>(random.Next() % 150, hashes.size() - 1 - tick) : 0))
            REQUIRE(hash == hashes[tick++]);
    }
}

} // namespace

TEST_CASE("a recording holds all that came from outside, and replays it without touching the player's files") {
    const Drift project(kCourier);
    const std::string file = project / "run.xrec";
    std::vector<uint64_t> hashes;
    {
        Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .width = 333, .record = file.c_str()}));
        Random random{3};
        for (int tick = 0; tick < 900; ++tick) {
            InputQueue& queue = Part<InputQueue>(engine);
            for (const Key key : {Key::Space, Key::J}) queue.Hold(key, random.Chance(0.5f));
            for (const auto& [key, at] : {std::pair(Key::F5, 50), {Key::F9, 230}, {Key::B, 310}, {Key::R, 420}})
                if (tick == at) queue.Tap(key);
            if (tick % 37 == 0) queue.Tap(Key::C);
            if (tick == 555) queue.Push({.kind = EventKind::Resized, .position = {640, 480}});
            if (tick == 899) queue.Tap(Key::Q);
            if (tick == 666) {
                Part<ecs::Entities>(engine).Create(Transform{});
                Part<Timeline>(engine).NoteChange("an edit");
            }
            if (tick % 8 == 0) SleepSeconds(0.001); // lets the courier in
            REQUIRE_OK(engine.Tick());
        }
        hashes.push_back(UNWRAP(engine.StateHash()));
    }
    REQUIRE_OK(RemovePath(project / "quick.save"));
    CHECK(UNWRAP(DescribeRecording(file)).damage == "");

    const LogCapture log;
    Engine engine = UNWRAP(Open(project.Path(), {.threads = 3, .replay = file.c_str(), .verify = true}));
    const std::vector<uint64_t> replayed = Play(engine, 900);
    CHECK(replayed.back() == hashes.back());
    CHECK_ERROR(engine.Tick(), Code::InvalidState, "the recording ends at tick 900");
    CheckSeeks(engine, replayed, 60, true);
    CHECK(!IsFile(project / "quick.save"));
    CHECK(log.lines.empty());
}

TEST_CASE("a running game can be scrubbed through its past, with what its Async modules sent") {
    const Drift project(kCourier);
    Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .autoplay = true}));
    Timeline timeline(engine.Id());
    for (int tick = 0; tick < 400; ++tick) {
        SleepSeconds(tick % 8 ? 0 : 0.001);
        REQUIRE_OK(engine.Tick());
    }
    REQUIRE_OK(timeline.Export(project / "recent.xrec"));

    Engine copy = UNWRAP(Open(project.Path(), {.replay = (project / "recent.xrec").c_str(), .verify = true}));
    const std::vector<uint64_t> hashes = Play(copy, 400);
    CHECK(hashes.back() == UNWRAP(engine.StateHash()));
    CheckSeeks(engine, hashes, 40, false);
}

TEST_CASE("rewinding to random ticks, and letting the bot play on, always meets the same hashes") {
    const Drift drift;
    const std::string arena = SourceDir() + "/samples/arena", games = BuildDir() + "/lib/xge/games/";
    for (const auto& [folder, library] : {std::pair(drift.Path(), games + "drift.so"), {arena, games + "arena.so"}}) {
        CAPTURE(folder);
        Engine engine = UNWRAP(Open(folder, {.headless = true, .autoplay = true}, library));
        const std::vector<uint64_t> hashes = Play(engine, 3000);
        CheckSeeks(engine, hashes, 30, false);
        CheckSeeks(engine, hashes, 30, true);
    }
}

TEST_CASE("arena goes back to any of many snapshots, in any order, and plays on the same") {
    Engine engine = UNWRAP(Open(SourceDir() + "/samples/arena", {.headless = true, .autoplay = true},
                                BuildDir() + "/lib/xge/games/arena.so"));
    std::vector<Snapshot> snapshots;
    std::vector<uint64_t> later;
    for (int index = 0; index < 60; ++index) {
        snapshots.push_back(UNWRAP(engine.Snapshots().Capture()));
        later.push_back(Play(engine, 40).back());
    }
    Random random{11};
    for (int round = 0; round < 600; ++round) {
        const size_t index = random.Next() % snapshots.size();
        REQUIRE_OK(engine.Snapshots().Restore(snapshots[index], {.types = Part<TypeRegistry>(engine).Id()}));
        if (round % 6 == 0 && round < 300) REQUIRE(Play(engine, 40).back() == later[index]);
    }
}

TEST_CASE("after a rewind, play branches") {
    const Drift project;
    Engine engine = UNWRAP(Open(project.Path(), {.headless = true}));
    Timeline timeline(engine.Id());
    CHECK_ERROR(timeline.Rewind(1), Code::InvalidState, "no tick has run yet");
    const std::vector<uint64_t> hashes = Play(engine, 250);
    CHECK_ERROR(timeline.Rewind(-1), Code::InvalidArgument, "-1 seconds");
    CHECK_ERROR(timeline.Seek(251), Code::InvalidArgument, "the rewind buffer has 0 to 250");

    Part<InputQueue>(engine).Tap(Key::R);
    CHECK(Play(engine, 1).back() == hashes[221]);
    CHECK(timeline.State().last == 251);
    Part<InputQueue>(engine).Hold(Key::Space);
    const uint64_t branch = Play(engine, 5).back();
    CHECK(branch != hashes[226]);
    CHECK(timeline.State().last == 226);

    REQUIRE_OK(timeline.Rewind(1e9f));
    CHECK(UNWRAP(engine.StateHash()) == hashes[0]);
    REQUIRE_OK(timeline.Seek(226));
    CHECK(UNWRAP(engine.StateHash()) == branch);
}

TEST_CASE("the buffer keeps its seconds, in fewer snapshots when they are large") {
    const auto snapshotsOf = [](const char* limits, bool moves) {
        const Drift project("", std::string(R"("rewind": )") + limits + ",");
        Engine engine = UNWRAP(Open(project.Path(), {.headless = true}));
        Part<ecs::Entities>(engine).CreateMany(2000, Transform{}, WorldTransform{});
        std::vector<uint64_t> hashes;
        for (int hundred = 0; hundred < 10; ++hundred) {
            // Just before a snapshot is due, so that it holds the change.
            if (moves) {
                Part<ecs::Entities>(engine).ForEach([](Transform& place) { place.position.x += 1; });
                REQUIRE_OK(Stepper(engine.Id()).UpdateDerivedData());
            }
            hashes.resize(static_cast<size_t>(hundred) * 100);
            for (const uint64_t hash : Play(engine, 100)) hashes.push_back(hash);
        }
        const TimelineState state = Part<Timeline>(engine).State();
        CHECK((state.first <= 400 && state.last == 1000));
        REQUIRE_OK(Part<Timeline>(engine).Export(project / "a.xrec"));
        const uint64_t reachable = moves ? 950 : state.first + 30; // a change between ticks is not simulated again
        REQUIRE_OK(Part<Timeline>(engine).Seek(reachable));
        CHECK(UNWRAP(engine.StateHash()) == hashes[reachable]);
        return UNWRAP(DescribeRecording(project / "a.xrec")).snapshots.size();
    };
    CHECK(snapshotsOf(R"({"seconds": 10})", true) == 7);
    CHECK(snapshotsOf(R"({"seconds": 10, "megabytes": 1})", true) <= 4);
    CHECK(snapshotsOf(R"({"seconds": 10, "megabytes": 1})", false) == 7); // what has not changed is held once

    const Drift none("", R"("rewind": {"seconds": 0},)");
    Engine engine = UNWRAP(Open(none.Path(), {.headless = true}));
    Play(engine, 5);
    CHECK_ERROR(Part<Timeline>(engine).Rewind(1), Code::InvalidState, "rewind.seconds is 0");
}

TEST_CASE("kept ticks restore, hash and encode as whole snapshots do") {
    const Drift project;
    Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .autoplay = true}));
    auto& entities = Part<ecs::Entities>(engine);
    entities.CreateMany(12'000, Transform{}, WorldTransform{}); // enough to be hashed on another thread
    const KeptTicks kept(engine.Id());
    const auto advance = [&](uint64_t tick) {
        if (tick % 3 == 0) entities.ForEach([](Transform& place) { place.position.x += 1; });
        REQUIRE_OK(engine.Tick());
        REQUIRE_OK(kept.Keep(tick));
        REQUIRE_OK(kept.BeginHash(tick));
    };
    Random random{5};
    std::vector<uint64_t> hashes;
    for (uint64_t tick = 0; tick < 80; ++tick) {
        CAPTURE(tick);
        advance(tick);
        hashes.push_back(UNWRAP(engine.Snapshots().Capture()).Hash());
        if (tick < 8) continue;
        REQUIRE_OK(kept.DropBefore(tick - 8));
        const uint64_t back = tick - random.Below(9);
        REQUIRE(UNWRAP(kept.Hash(back)) == hashes[back]);
        REQUIRE_OK(kept.Restore(back));
        REQUIRE(UNWRAP(engine.StateHash()) == hashes[back]);
        for (uint64_t again = back + 1; again <= tick; ++again) advance(again);
        REQUIRE(UNWRAP(kept.Hash(tick)) == hashes[tick]);
    }
    CHECK_ERROR(kept.Restore(70), Code::NotFound, "tick 70 is not kept");

    Engine joiner = UNWRAP(Open(project.Path(), {.headless = true, .autoplay = true}));
    const KeptTicks adopted(joiner.Id());
    const Array<uint8_t> bytes = UNWRAP(kept.Encode(75));
    REQUIRE_OK(adopted.Keep(1));
    CHECK_ERROR(adopted.Adopt(75, Bytes(bytes).Slice(0, 100)), Code::InvalidData, "cut short");
    CHECK(adopted.Has(1));
    REQUIRE_OK(adopted.Adopt(75, bytes));
    CHECK((!adopted.Has(1) && UNWRAP(adopted.Hash(75)) == hashes[75] && UNWRAP(joiner.StateHash()) == hashes[75]));
}

TEST_CASE("a state that cannot be captured stops a recording and a rewind, and not the game") {
    const Drift project(Drift::Fault("unreflected", 20));
    const LogCapture log;
    const std::string file = project / "run.xrec";
    Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .ticks = 150, .record = file.c_str()}));
    CHECK_ERROR(engine.Run(), Code::Unsupported, "stops at tick 21");
    CHECK(engine.Scripts().TickCount() == 150);
    CHECK(UNWRAP(DescribeRecording(file)).last == 21);
    CHECK_ERROR(Part<Timeline>(engine).Rewind(1), Code::Unsupported, "drift::Chime");
}

TEST_CASE("cut or damaged at any byte, a recording plays what came before and says so") {
    const Drift project;
    const std::string file = project / "run.xrec";
    {
        Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .autoplay = true, .record = file.c_str()}));
        Play(engine, 350);
    }
    const std::string whole = test::ReadFile(file);
    Random random{5};
    int played = 0;
    for (int round = 0; round < 200; ++round) {
        const size_t at = random.Next() % whole.size();
        CAPTURE(at);
        std::string broken = round % 2 ? whole.substr(0, at) : whole;
        if (round % 2 == 0) broken[at] = static_cast<char>(broken[at] ^ 1 << random.Next() % 8);
        project.Write("run.xrec", broken);
        const Result<RecordingInfo> info = DescribeRecording(file);
        if (!info) {
            CHECK((at < whole.size() / 3 && info.Message().Contains("run.xrec")));
            continue;
        }
        CHECK(info->damage != "");
        CHECK(info->last + 150 >= 350 * at / whole.size());
        if (round % 9 != 0) continue;
        const LogCapture log;
        Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .replay = file.c_str(), .verify = true}));
        REQUIRE_OK(engine.Run());
        CHECK(engine.Scripts().TickCount() == info->last);
        CHECK(log.Contains(Format("plays only up to tick {}", info->last)));
        ++played;
    }
    CHECK(played > 10);

    project.Write("run.xrec", "XGER\2" + whole.substr(5));
    CHECK_ERROR(DescribeRecording(file), Code::VersionMismatch, "format version 2");
    CHECK_ERROR(DescribeRecording(project / "project.json"), Code::InvalidData, "this is not a recording");
}

TEST_CASE("a recording of other code says what differs, and still seeks by its snapshots") {
    const Drift project;
    const std::string file = project / "run.xrec";
    std::vector<uint64_t> hashes;
    project.Write("assets/old.txt", "a");
    project.Write("assets/same.txt", "a");
    project.Write("scenes/a.scene.json", "{}");
    {
        Engine engine = UNWRAP(Open(project.Path(), {.headless = true, .record = file.c_str()}));
        hashes = Play(engine, 250);
    }
    REQUIRE_OK(RenamePath(project / "assets/old.txt", project / "assets/new.txt"));
    project.Configure(Drift::Fault("nothing"));
    const LogCapture log;
    CHECK_ERROR(Open(project.Path(), {.replay = file.c_str(), .verify = true}), Code::InvalidData,
                "diverges at tick 0");
    CHECK(
        log.Contains("other code or assets: assets/new.txt is new, assets/old.txt is gone, project.json has changed"));
    {
        Engine engine = UNWRAP(Open(project.Path(), {.replay = file.c_str()}));
        CheckSeeks(engine, hashes, 5, true);
    }

    // With none of its code, the engine's own components are still there.
    project.Write("project.json", "{}");
    Engine bare = UNWRAP(Open(project.Path(), {.replay = file.c_str()}, ""));
    REQUIRE_OK(Part<Timeline>(bare).Seek(200));
    CHECK(bare.Scripts().TickCount() == 200);
    CHECK(Part<ecs::Entities>(bare).Count<Transform>() > 0);
    CHECK(log.Contains("there is no type drift::Game"));
}
