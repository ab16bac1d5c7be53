#include "probe.h"

#include <algorithm>
#include <map>
#include <stdexcept>

using namespace xg;
using namespace fixture;

TEST_CASE("modules start and update in tree order, and shut down in its reverse") {
    Journal log;
    {
        ScriptEngine engine;
        const ScriptId a = AddProbe(engine, "a", Logging(log));
        const ScriptId b = AddProbe(engine, "b", Logging(log));
        const ScriptId a1 = AddProbe(engine, "a1", Logging(log), {a});
        const ScriptId a2 = AddProbe(engine, "a2", Logging(log), {a});
        CHECK(Take(log) == "+a +b +a1 +a2");
        REQUIRE_OK(engine.Tick(1));
        CHECK(Take(log) == "a a1 a2 b");

        CHECK(engine.ParentOf(a2) == a);
        CHECK(engine.ChildrenOf(a).size() == 2);
        CHECK(engine.SiblingsOf(a1)[0] == a2);
        CHECK(engine.Info(a2).previousSibling == a1);
        CHECK(engine.Find("/a/a2") == a2);
        CHECK(engine.Find("../../b", a1) == b);
        CHECK(engine.Find("a/b") == ScriptId::None);
        CHECK(engine.Find("..") == ScriptId::None);
        CHECK(engine.PathOf(a1) == "/a/a1");
        CHECK(engine.Get<Probe>(b)->IsValid());
        CHECK(engine.Get<ScriptModule>(b) == nullptr);
    }
    CHECK(Take(log) == "-b -a2 -a1 -a");
}

TEST_CASE("adding, removing and moving are safe during an update") {
    Journal log;
    ScriptEngine engine;
    const ScriptId a = AddProbe(engine, "a", Logging(log));
    const ScriptId b = AddProbe(engine, "b", Logging(log));
    AddProbe(engine, "b1", Logging(log), {b});
    const ScriptId c = AddProbe(engine, "c", Logging(log));
    const ScriptId d = AddProbe(engine, "d", Logging(log));
    engine.Get<Probe>(a)->hooks.update = [&](Probe& self) {
        AddProbe(engine, "new", Logging(log), {d});
        REQUIRE_OK(engine.Remove(b));
        REQUIRE_OK(engine.Move(c, d));
        REQUIRE_OK(engine.Remove(&self));
        log.push_back(self.Name()); // still alive
    };
    log.clear();
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "+new a c d -b1 -b -a");
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "d new c");
    CHECK(engine.Info(b).state == ScriptState::Missing);
}

TEST_CASE("misuse of the tree has a named error") {
    const test::LogCapture quiet;
    ScriptEngine engine;
    const ScriptId a = AddProbe(engine, "a");
    const ScriptId below = AddProbe(engine, "below", {}, {a});
    CHECK_ERROR(engine.Move(a, below), Code::Cycle, "its own ancestor");
    CHECK_ERROR(engine.Move(a, a), Code::Cycle, "its own ancestor");
    CHECK_ERROR(engine.Remove(ScriptId::Root), Code::InvalidArgument, "root");
    CHECK_ERROR(engine.Add<Probe>(a, "x/y", Probe::Hooks{}), Code::InvalidArgument, "path");
    CHECK_ERROR(engine.Add({.typeName = "fixture::Probe"}), Code::Unsupported, "default constructor");
    CHECK_ERROR(engine.Add({.typeName = "fixture::Prob"}), Code::NotFound, "did you mean \"fixture::Probe\"");
    REQUIRE_OK(engine.Remove(a));
    CHECK_ERROR(engine.Remove(below), Code::InvalidHandle, "no module");
    CHECK_ERROR(engine.Add<Probe>(a, "late", Probe::Hooks{}), Code::InvalidHandle, "no module");

    AddProbe(engine, "nested", {.update = [&](Probe&) {
                 CHECK_ERROR(engine.Tick(1), Code::InvalidState, "cannot tick");
                 CHECK_ERROR(engine.Clear(), Code::InvalidState, "cannot clear");
             }});
    engine.Tick(1);
    CHECK_ERROR(ScriptEngine(ScriptEngineId{}).Tick(1), Code::InvalidHandle, "null or destroyed");
}

TEST_CASE("a module that fails or throws is disabled with its subtree, and the rest runs on") {
    const auto fail = [](auto&&...) { throw std::runtime_error("boom"); };
    for (const ThreadDomain domain : kDomains)
        for (const std::string stage : {"Init", "throwing Init", "Update", "the handler of fixture::Ping"}) {
            CAPTURE(stage);
            const test::LogCapture errors;
            Journal log;
            WorkerPool pool = UNWRAP(WorkerPool::Create(2));
            ScriptEngine engine({.pool = pool.Id()});
            Probe::Hooks hooks = OnPing(fail);
            if (stage == "Init") hooks.init = [](Probe&) -> Result<> { return Fail(Code::Failed, "boom"); };
            if (stage == "throwing Init")
                hooks.init = [&](Probe&) {
                    fail();
                    return Result<>();
                };
            if (stage == "Update") hooks.update = fail;
            hooks.shutdown = Logging(log).shutdown;

            const ScriptId bad = AddProbe(engine, "bad", hooks, {.domain = domain});
            const ScriptId child = AddProbe(engine, "child", Logging(log), {bad});
            AddProbe(engine, "good", Logging(log));
            if (stage.starts_with("the handler")) engine.Send(Ping{}, Route::Direct(bad));
            const Result<> first = engine.Tick(1);
            CHECK_ERROR(first, Code::Failed, "boom");
            CHECK(errors.Contains("module /bad (fixture::Probe) is disabled"));
            CHECK(errors.Contains(stage.ends_with("Init") ? "Init failed" : stage + " failed"));
            CHECK(!engine.Get<Probe>(bad)->IsValid());
            CHECK(engine.Info(child).state == ScriptState::Disabled);

            log.clear();
            REQUIRE_OK(engine.Tick(1));
            CHECK(Take(log) == "good");
            CHECK(engine.ErrorCount() == 1);
            REQUIRE_OK(engine.Remove(bad));
            CHECK(Take(log) == (stage.ends_with("Init") ? "" : "-child -bad"));
        }
}

namespace {

struct Expiring : ScriptModule {
    int ticksLeft = 2;
    void Update(float) override { --ticksLeft; }
    bool IsValid() const override { return ticksLeft > 0; }
};

struct Bottomless : ScriptModule {
    Result<> Init(ScriptEngine*) override { return Check(AddChild<Bottomless>().GetError()); }
};

} // namespace

TEST_CASE("a module that says it is not valid is disabled") {
    const test::LogCapture quiet;
    ScriptEngine engine;
    const ScriptId id = UNWRAP(engine.Add<Expiring>());
    CHECK(engine.Info(id).name == "Expiring");
    REQUIRE_OK(engine.Tick(1));
    CHECK_ERROR(engine.Tick(1), Code::InvalidState, "IsValid is false");
    CHECK(!engine.IsEnabled(id));
}

TEST_CASE("depth never overflows the stack") {
    const test::LogCapture errors;
    ScriptEngine engine;
    REQUIRE_OK(engine.Add<Bottomless>());
    CHECK(errors.Contains("256 Inits are running"));

    int updates = 0;
    ScriptId deepest = ScriptId::Root;
    for (int level = 0; level < 50'000; ++level)
        deepest = AddProbe(engine, "level", {.update = [&](Probe&) { ++updates; }}, {deepest});
    engine.Tick(1);
    CHECK(updates == 50'000);
}

TEST_CASE("a script host of one's own supplies modules") {
    struct Counter {
        float seconds = 0;
    };
    static constexpr ScriptType kType{.name = "calc.Counter",
                                      .fieldsType = TypeOf<Counter>(),
                                      .create =
                                          [](void*, void** instance) {
                                              *instance = new Counter;
                                              return Code::Ok;
                                          },
                                      .destroy = [](void* instance) { delete static_cast<Counter*>(instance); },
                                      .fields = [](void* instance) { return instance; },
                                      .init = [](void*, ScriptEngineId, ScriptId) { return Code::Ok; },
                                      .update =
                                          [](void* instance, float dt) {
                                              static_cast<Counter*>(instance)->seconds += dt;
                                              return Code::Ok;
                                          }};
    int destroyed = 0;
    const ScriptHost host{.name = "calc",
                          .self = &destroyed,
                          .destroy = [](void* self) { ++*static_cast<int*>(self); },
                          .forEachType = [](void*, FunctionRef<void(const ScriptType*)> visit) { visit(&kType); }};
    {
        ScriptEngine engine;
        REQUIRE_OK(engine.AddHost(host));
        CHECK_ERROR(engine.AddHost(host), Code::AlreadyExists, "calc");
        const ScriptId id = UNWRAP(engine.Add({.typeName = "calc.Counter"}));
        REQUIRE_OK(engine.Tick(0.5f));
        CHECK(engine.PathOf(id) == "/Counter");
        CHECK(engine.Get<Counter>(id)->seconds == 0.5f);
        CHECK(destroyed == 1);
    }
    CHECK(destroyed == 2);
}

TEST_CASE("random edits keep the tree equal to a simple model") {
    const test::LogCapture quiet;
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        Random random{seed};
        std::vector<ScriptId> updated, order;
        ScriptEngine engine;
        std::map<ScriptId, std::vector<ScriptId>> children;
        const std::function<void(ScriptId, std::vector<ScriptId>&)> list = [&](ScriptId top,
                                                                               std::vector<ScriptId>& out) {
            for (const ScriptId child : children[top]) {
                out.push_back(child);
                list(child, out);
            }
        };
        const auto detach = [&](ScriptId id) {
            for (auto& [parent, below] : children) std::erase(below, id);
        };
        const auto pick = [&] {
            const uint32_t index = random.Below(uint32_t(order.size()) + 1);
            return index < order.size() ? order[index] : ScriptId::Root;
        };
        for (int step = 0; step < 200; ++step) {
            const ScriptId one = pick(), other = pick();
            const uint32_t action = one == ScriptId::Root ? 0 : random.Below(8);
            if (action < 5) {
                children[one].push_back(
                    AddProbe(engine, "m", {.update = [&](Probe& self) { updated.push_back(self.Id()); }}, {one}));
            } else if (action == 5) {
                REQUIRE_OK(engine.Remove(one));
                detach(one);
            } else {
                std::vector<ScriptId> inside{one};
                list(one, inside);
                const bool allowed = std::find(inside.begin(), inside.end(), other) == inside.end();
                REQUIRE(static_cast<bool>(engine.Move(one, other)) == allowed);
                if (allowed) {
                    detach(one);
                    children[other].push_back(one);
                }
            }
            order.clear();
            updated.clear();
            list(ScriptId::Root, order);
            engine.Tick(1);
            REQUIRE(updated == order);
        }
    }
}
