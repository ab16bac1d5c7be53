#include "probe.h"

#include <xg/platform/system.h>

#include <atomic>
#include <set>
#include <thread>

using namespace xg;
using namespace fixture;

namespace placed {

struct Named : ScriptModule {
    void Update(float) override { GetSystem<Journal>()->emplace_back(Scripts().Info(this).name); }
};
struct Reader : Named {
    XG_DISPATCH_GROUP(Input)
};
struct Physics : Named {
    XG_DISPATCH_GROUP_AFTER(Physics, Gameplay)
    XG_THREAD_DOMAIN(Worker)
};
struct Cloth : Named {
    XG_DISPATCH_GROUP_AFTER(Cloth, Physics)
};
struct Audio : Named {
    XG_DISPATCH_GROUP(Audio)
};
struct Culling : Named {
    XG_DISPATCH_GROUP(RenderPrep)
};
struct Posing : Named {
    XG_DISPATCH_GROUP(Animation)
};
struct Streaming : ScriptModule {
    XG_DISPATCH_GROUP(Async)
};

struct Position {
    float x;
};
struct Drift {
    void Update(ecs::Entities& entities, const ecs::DeltaTime& dt) {
        entities.ForEach([&](Position& position) { position.x += dt(); });
    }
};

} // namespace placed

using namespace placed;

namespace {

/// Gives up after half a minute, so that a fault fails the test rather than hanging it.
bool WaitUntil(const std::function<bool()>& done) {
    for (const double start = NowSeconds(); !done(); SleepSeconds(0.0002))
        if (NowSeconds() - start > 30) return false;
    return true;
}

} // namespace

TEST_CASE("groups run in their order, whatever the tree's") {
    Journal log;
    ScriptEngine engine;
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, log));
    CHECK_ERROR(engine.Add<Audio>(), Code::NotFound, "no dispatch group \"Audio\"");
    CHECK_ERROR(engine.Add<Cloth>(), Code::NotFound, "no dispatch group \"Physics\" for Cloth to follow");
    REQUIRE_OK(engine.Add<Culling>());
    REQUIRE_OK(engine.Add<Posing>());
    REQUIRE_OK(engine.Add<Physics>());
    REQUIRE_OK(engine.AddGroup("Audio", "Gameplay"));
    CHECK_ERROR(engine.AddGroup("Audio", "Input"), Code::AlreadyExists, "another place");
    REQUIRE_OK(engine.Add<Audio>());
    REQUIRE_OK(engine.Add<Cloth>());
    REQUIRE_OK(engine.Add<Named>());
    REQUIRE_OK(engine.Add<Reader>());
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "Reader Named Physics Cloth Audio Posing Culling");
    CHECK(engine.Info(UNWRAP(engine.Add<Streaming>())).domain == ThreadDomain::Worker);

    const String text = engine.Describe();
    CHECK(text.View().Contains("Physics: placed::Physics [Physics, Worker]"));
    CHECK(text.View().Contains("  Physics\n    /Physics [Worker, wave 1]\n  Cloth\n"));
}

TEST_CASE("updates and handlers run on the module's own domain") {
    WorkerPool pool = UNWRAP(WorkerPool::Create(4));
    ScriptEngine engine({.pool = pool.Id()});
    constexpr ThreadDomain kPlaces[] = {ThreadDomain::Main, ThreadDomain::Pinned, ThreadDomain::Dedicated,
                                        ThreadDomain::Dedicated};
    std::set<std::thread::id> seen[4];
    for (size_t index = 0; index < 4; ++index) {
        const auto note = [&threads = seen[index]](auto&&...) { threads.insert(std::this_thread::get_id()); };
        Probe::Hooks hooks = OnPing(note);
        hooks.update = note;
        AddProbe(engine, "m", hooks, {.domain = kPlaces[index]});
    }
    for (int tick = 0; tick < 30; ++tick) {
        engine.SendToAll(Ping{});
        REQUIRE_OK(engine.Tick(1));
    }
    std::set<std::thread::id> all;
    for (const auto& threads : seen) {
        CHECK(threads.size() == 1);
        all.insert(threads.begin(), threads.end());
    }
    CHECK(seen[0].contains(std::this_thread::get_id()));
    CHECK(all.size() == 4);
}

TEST_CASE("modules off the Main domain run at the same time, and join before the next group") {
    WorkerPool pool = UNWRAP(WorkerPool::Create(4));
    ScriptEngine engine({.pool = pool.Id()});
    std::atomic<int> arrived = 0, met = 0;
    const auto meet = [&](Probe&) {
        ++arrived;
        if (WaitUntil([&] { return arrived == 4; })) ++met;
    };
    for (const ThreadDomain domain :
         {ThreadDomain::Worker, ThreadDomain::Worker, ThreadDomain::Pinned, ThreadDomain::Dedicated})
        AddProbe(engine, "m", {.update = meet}, {.domain = domain});
    int joined = 0;
    AddProbe(engine, "after", {.update = [&](Probe&) { joined = met; }}, {.group = "Animation"});
    REQUIRE_OK(engine.Tick(1));
    CHECK(joined == 4);
}

TEST_CASE("modules whose declared access collides take turns in tree order") {
    WorkerPool pool = UNWRAP(WorkerPool::Create(4));
    ScriptEngine engine({.pool = pool.Id()});
    int64_t shared = 1, read[6] = {};
    for (int index = 0; index < 6; ++index) {
        const bool writes = index % 3 == 0;
        const auto declare = [=](Probe& self) {
            writes ? self.Writes<Position>() : self.Reads<Position>();
            return Result<>();
        };
        const auto use = [&, index, writes](Probe&) { writes ? shared = shared * 10 + index : read[index] = shared; };
        AddProbe(engine, "m", {declare, use}, {.domain = kDomains[1 + index % 3]});
    }
    REQUIRE_OK(engine.Tick(1));
    CHECK((read[1] == 10 && read[2] == 10 && read[4] == 103 && read[5] == 103));
    CHECK(engine.Describe().View().Contains("[Dedicated, wave 4] reads placed::Position"));
}

TEST_CASE("what other domains defer, add and remove waits for the join, and happens in tree order") {
    WorkerPool pool = UNWRAP(WorkerPool::Create(4));
    Journal log;
    ScriptEngine engine({.pool = pool.Id()});
    std::atomic<int> finished = 0;
    for (int index = 0; index < 3; ++index) {
        const auto update = [&, index](Probe& self) {
            WaitUntil([&] { return finished == 2 - index; }); // the last in the tree goes first
            self.Defer([&, index] { log.push_back(std::to_string(index)); });
            CHECK(UNWRAP(engine.Add<Probe>(ScriptId::Root, Format("new{}", index), Logging(log))) == ScriptId::None);
            engine.Remove(&self);
            CHECK(engine.IsEnabled(&self));
            ++finished;
        };
        AddProbe(engine, "m", {.update = update}, {.domain = ThreadDomain::Dedicated});
    }
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "0 +new0 1 +new1 2 +new2");
    CHECK(engine.ChildrenOf(ScriptId::Root).size() == 3);
}

TEST_CASE("the engine's executor keeps what jobs send in the order of their indices") {
    for (const ThreadDomain domain : {ThreadDomain::Main, ThreadDomain::Worker}) {
        WorkerPool pool = UNWRAP(WorkerPool::Create(4));
        ScriptEngine engine({.pool = pool.Id()});
        int next = 0;
        Probe::Hooks hooks = OnPing([&](Probe&, const Ping& ping, Delivery&) { next += ping.value == next ? 1 : 0; });
        hooks.update = [&](Probe& self) {
            const Executor executor = engine.GetExecutor();
            executor.Run(20, [&](uint32_t outer) {
                executor.Run(10,
                             [&](uint32_t inner) { self.Send(Ping{int(outer * 10 + inner)}, Route::Direct(&self)); });
            });
        };
        AddProbe(engine, "m", hooks, {.domain = domain});
        REQUIRE_OK(engine.Tick(1));
        CHECK(next == 200);
    }
}

TEST_CASE("what jobs defer comes after all of them, however few threads there are") {
    for (const uint32_t threads : {1, 4}) {
        WorkerPool pool = UNWRAP(WorkerPool::Create(threads));
        ScriptEngine engine({.pool = pool.Id()});
        int total = 0, seen[8] = {};
        const auto job = [&](uint32_t index) {
            seen[index] = total;
            engine.Defer([&] { ++total; });
        };
        AddProbe(engine, "m", {.update = [&](Probe&) { engine.GetExecutor().Run(8, job); }});
        REQUIRE_OK(engine.Tick(1));
        CHECK((total == 8 && seen[7] == 0));
    }
}

TEST_CASE("an Async module runs free, and its messages and failures come at a later tick") {
    for (const ThreadDomain domain : {ThreadDomain::Worker, ThreadDomain::Dedicated}) {
        const test::LogCapture errors;
        WorkerPool pool = UNWRAP(WorkerPool::Create(1));
        ScriptEngine engine({.pool = pool.Id()});
        std::atomic<bool> released = false;
        int answer = 0;
        const ScriptId asker =
            AddProbe(engine, "asker", OnPing([&](Probe&, const Ping& ping, Delivery&) { answer = ping.value; }));
        const ScriptId slow = AddProbe(engine, "slow", OnPing([&](Probe& self, const Ping& ping, Delivery& delivery) {
                                           if (ping.value < 0) throw 1;
                                           WaitUntil([&] { return released.load(); });
                                           self.Send(Ping{ping.value * 2}, Route::Direct(delivery.sender));
                                       }),
                                       {.domain = domain, .group = "Async"});

        engine.Get<Probe>(asker)->Send(Ping{21}, Route::Direct(slow));
        for (int tick = 0; tick < 20; ++tick) REQUIRE_OK(engine.Tick(1));
        CHECK(answer == 0);
        released = true;
        CHECK(WaitUntil([&] {
            engine.Tick(1);
            return answer == 42;
        }));

        engine.Send(Ping{-1}, Route::Direct(slow));
        CHECK(WaitUntil([&] {
            engine.Tick(1);
            return !engine.IsEnabled(slow);
        }));
        CHECK(errors.Contains("module /slow"));
    }
}

TEST_CASE("a Dispatcher runs inside the group of the module that owns it, and ends with it") {
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    const Entity entity = entities.Create(Position{0});
    ScriptEngine engine;
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, world));
    float before = -1, after = -1;
    AddProbe(engine, "after", {.update = [&](Probe&) { after = entities.Get<Position>(entity)->x; }},
             {.group = "RenderPrep"});
    const ScriptId owner =
        AddProbe(engine, "owner", {[](Probe& self) { return self.AddSystems<Drift>(); }}, {.group = "Animation"});
    AddProbe(engine, "before", {.update = [&](Probe&) { before = entities.Get<Position>(entity)->x; }});
    REQUIRE_OK(engine.Tick(0.5f));
    CHECK((before == 0 && after == 0.5f));
    CHECK(engine.Describe().View().Contains("placed::Drift"));
    REQUIRE_OK(engine.Remove(owner));
    REQUIRE_OK(engine.Tick(0.5f));
    CHECK(after == 0.5f);
}
