#include "probe.h"

#include <thread>

using namespace xg;
using namespace fixture;

namespace {

/// a (a1 (deep), a2 on a Worker, a3), b. Each logs its name when it gets a Ping, and the one named consumes it.
struct Family {
    Journal log;
    std::string consumer;
    ScriptEngine engine;
    ScriptId a = Add("a"), b = Add("b"), a1 = Add("a1", {a}), a2 = Add("a2", {a, ThreadDomain::Worker}),
             a3 = Add("a3", {a}), deep = Add("deep", {a1});

    ScriptId Add(StringView name, Placement at = {}) {
        const auto handle = [this](Probe& self, const Ping&, Delivery& delivery) {
            log.push_back(self.Name());
            if (self.Name() == consumer) delivery.Consume();
        };
        return AddProbe(engine, name, OnPing(handle), at);
    }
    Messenger From(ScriptId sender) const { return {engine.Id(), sender}; }
    std::string Reached(const Result<>& sent) {
        REQUIRE_OK(sent);
        CHECK(log.empty());
        REQUIRE_OK(engine.Tick(1));
        return Take(log);
    }
    std::string Reached(ScriptId sender, const Route& route) { return Reached(From(sender).Send(Ping{}, route)); }
};

} // namespace

TEST_CASE_FIXTURE(Family, "each route reaches its modules in tree order, those off the Main domain last") {
    CHECK(Reached(b, Route::Direct(deep)) == "deep");
    CHECK(Reached(b, Route::ChildrenOf(a)) == "a1 a3 a2");
    CHECK(Reached(b, Route::ParentOf(deep)) == "a1");
    CHECK(Reached(b, Route::SiblingsOf(a2)) == "a1 a3");
    CHECK(Reached(b, Route::Filtered([&](ScriptId id) { return engine.Info(id).name.size() != 2; })) == "a deep b");
    CHECK(Reached(deep, Route::ToParent()) == "a1 a");
    CHECK(Reached(a1, Route::ToChildren()) == "deep");
    CHECK(Reached(a, Route::ToSiblings()) == "b");
    CHECK(Reached(b, Route::ToDomain(ThreadDomain::Worker)) == "a2");
    CHECK(Reached(deep, Route::ToSpecificNode("../../a3")) == "a3");
    CHECK(Reached(deep, Route::ToSpecificNode("/b")) == "b");
    CHECK(Reached(From(a).Broadcast(Ping{})) == "a1 deep a3 a2");
    CHECK(Reached(From(a).SendToAll(Ping{})) == "a a1 deep a3 b a2");
    CHECK(Reached(deep, Route::ToChildren()).empty());
}

TEST_CASE_FIXTURE(Family, "a message bubbles past modules with no handler and through any domain, until consumed") {
    const ScriptId deaf = AddProbe(engine, "deaf", {}, {a2});
    const ScriptId sender = Add("sender", {Add("near", {deaf})});
    CHECK(Reached(sender, Route::ToParent()) == "near a2 a");
    consumer = "a2";
    CHECK(Reached(sender, Route::ToParent()) == "near a2");
    consumer = "near";
    CHECK(Reached(sender, Route::ToParent()) == "near");
}

TEST_CASE_FIXTURE(Family, "a module's last words arrive after it has gone") {
    engine.Get<Probe>(a3)->hooks.update = [&](Probe& self) {
        self.Send(Ping{}, Route::ToParent());
        self.Send(Ping{}, Route::ToSiblings());
        engine.Remove(&self);
    };
    CHECK(Reached({}) == "a a1 a2");
}

TEST_CASE_FIXTURE(Family, "an unknown target is an error, whether at sending or at delivery") {
    const test::LogCapture errors;
    for (const Route& route :
         {Route::Direct(ScriptId{99}), Route::Direct(ScriptId::None), Route::ChildrenOf(ScriptId::None),
          Route::SiblingsOf(ScriptId{99}), Route::ToSpecificNode("nobody")}) {
        CHECK_ERROR(From(b).Send(Ping{}, route), Code::NotFound, "fixture::Ping from /b cannot reach");
        CHECK_ERROR(engine.Tick(1), Code::NotFound, "there is no such module");
    }
    CHECK(engine.ErrorCount() == 5);
    CHECK(errors.lines.size() == 3); // two are repeats
    CHECK_ERROR(engine.Send(Ping{}, Route::ToParent()), Code::NotFound, "the root has no parent");
    engine.Tick(1);

    REQUIRE_OK(engine.Send(Letter{}, Route::Direct(b)));
    CHECK_ERROR(engine.Tick(1), Code::NotFound, "cannot reach /b: it has no handler");
    REQUIRE_OK(engine.Send(Ping{}, Route::Direct(b)));
    REQUIRE_OK(engine.Remove(b));
    CHECK_ERROR(engine.Tick(1), Code::NotFound, "disabled or removed");
    CHECK_ERROR(engine.Get<Probe>(a)->On<Ping>([](const Ping&) {}), Code::AlreadyExists, "already handles");
}

TEST_CASE("messages keep their order, know their sender, and arrive before the next group") {
    Journal log;
    ScriptEngine engine;
    const ScriptId listener =
        AddProbe(engine, "listener", OnPing([&](Probe& self, const Ping& ping, Delivery& delivery) {
                     log.push_back(std::string(engine.Info(delivery.sender).name) + std::to_string(ping.value));
                     if (ping.value == 1) self.Send(Ping{3}, Route::Direct(&self));
                 }));
    AddProbe(engine, "late", Logging(log), {.group = "Animation"});
    AddProbe(engine, "early",
             {.update =
                  [&](Probe& self) {
                      for (const int value : {1, 2}) self.Send(Ping{value}, Route::Direct(listener));
                      log.push_back("sent");
                  }},
             {.group = "Input"});
    log.clear();
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "sent early1 early2 listener3 late");
}

TEST_CASE("a full queue is an error, reported once, and what fitted still arrives") {
    for (const ThreadDomain domain : kDomains) {
        const test::LogCapture errors;
        ScriptEngine engine({.queueBytes = 4096});
        int accepted = 0, received = 0;
        Probe::Hooks hooks = OnPing([&](Probe&, const Ping&, Delivery&) { ++received; });
        hooks.update = [&](Probe& self) {
            for (int sent = 0; sent < 1000; ++sent) accepted += self.Send(Ping{}, Route::Direct(&self)) ? 1 : 0;
        };
        AddProbe(engine, "flood", hooks, {.domain = domain});
        for (size_t tick = 1; tick <= 2; ++tick) {
            CHECK_ERROR(engine.Tick(1), Code::LimitExceeded, "the message queue is full");
            CHECK(engine.ErrorCount() == tick);
            CHECK(errors.lines.size() == 1);
        }
        CHECK(accepted > 100);
        CHECK(received == accepted);
    }
}

TEST_CASE("an endless loop of messages is stopped and named") {
    for (const ThreadDomain domain : {ThreadDomain::Main, ThreadDomain::Worker})
        for (const int fanOut : {1, 2}) {
            const test::LogCapture errors;
            ScriptEngine engine({.queueBytes = 1 << 16});
            const Probe::Hooks echo = OnPing([&](Probe& self, const Ping& ping, Delivery&) {
                for (int copy = 0; copy < fanOut; ++copy) self.Send(ping, Route::ToSiblings());
            });
            const ScriptId first = AddProbe(engine, "ping", echo);
            AddProbe(engine, "pong", echo, {.domain = domain});
            engine.Send(Ping{}, Route::Direct(first));
            CHECK(!engine.Tick(1));
            CHECK(errors.Contains("an endless message loop was stopped"));
            CHECK(errors.Contains("a fixture::Ping from /p"));
            REQUIRE_OK(engine.Tick(1));
        }
}

TEST_CASE("any thread may send, look up and defer while the engine ticks and its tree changes") {
    constexpr int kThreads = 3, kEach = 500;
    ScriptEngine engine;
    int next[kThreads] = {}, received = 0, deferred = 0;
    REQUIRE_OK(engine.ShareSystem(ScriptId::Root, received));
    const ScriptId target = AddProbe(engine, "target", OnPing([&](Probe&, const Ping& ping, Delivery&) {
                                         CHECK(ping.value % kEach == next[ping.value / kEach]++);
                                         ++received;
                                     }));
    std::vector<std::thread> threads;
    for (int thread = 0; thread < kThreads; ++thread)
        threads.emplace_back([&, thread] {
            for (int index = 0; index < kEach; ++index) {
                engine.Send(Ping{thread * kEach + index}, Route::ToSpecificNode("/target"));
                if (engine.GetSystem<int>(target)) engine.Defer([&] { ++deferred; });
            }
        });
    while (received < kThreads * kEach || deferred < kThreads * kEach) {
        const ScriptId passing = AddProbe(engine, "passing", {}, {target});
        REQUIRE_OK(engine.Tick(1));
        REQUIRE_OK(engine.Remove(passing));
    }
    for (std::thread& thread : threads) thread.join();
}

TEST_CASE("a steady tick with messages on every domain allocates nothing") {
    WorkerPool pool = UNWRAP(WorkerPool::Create(2));
    ScriptEngine engine({.pool = pool.Id()});
    for (const ThreadDomain domain : kDomains) {
        Probe::Hooks hooks = OnPing([](Probe& self, const Ping& ping, Delivery&) {
            if (ping.value > 0) self.Send(Ping{ping.value - 1}, Route::ToSiblings());
        });
        hooks.update = [](Probe& self) {
            self.SendToAll(Ping{2});
            self.Send(Ping{}, Route::Direct(&self));
        };
        AddProbe(engine, "m", hooks, {.domain = domain});
    }
    for (int tick = 0; tick < 10; ++tick) REQUIRE_OK(engine.Tick(1));
    const uint64_t before = test::AllocationCount();
    for (int tick = 0; tick < 20; ++tick) engine.Tick(1);
    CHECK(test::AllocationCount() == before);
}
