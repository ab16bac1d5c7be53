#include "chatter.h"
#include "test.h"

#include <xg/reflect/snapshot.h>

#include <thread>

using namespace xg;
using namespace fixture;

namespace {

struct Traffic {
    Deliveries deliveries;
    WorkerPool pool;
    ScriptEngine engine;
    Snapshotter snapshotter;

    Traffic(uint64_t seed, uint32_t threads, int modules = 30)
        : pool(UNWRAP(WorkerPool::Create(threads))), engine({.pool = pool.Id(), .seed = seed}) {
        REQUIRE_OK(engine.ShareSystem(ScriptId::Root, deliveries));
        REQUIRE_OK(engine.AddSectionsTo(snapshotter));
        AddChatterTypes(engine);
        GrowChatterTree(engine, seed, modules);
    }

    /// The deliveries, with the state hash after each tick.
    std::vector<std::string> Play(int ticks) {
        deliveries.lines.clear();
        for (int tick = 0; tick < ticks; ++tick) {
            engine.Tick(1);
            deliveries.lines.push_back(std::to_string(UNWRAP(snapshotter.Hash())));
        }
        return deliveries.lines;
    }
};

} // namespace

TEST_CASE("random traffic through random trees is delivered identically on 1, 2 and 8 threads") {
    for (uint64_t seed = 1; seed <= 4; ++seed) {
        CAPTURE(seed);
        std::vector<std::string> expected, expectedErrors;
        for (const uint32_t threads : {1, 2, 8}) {
            CAPTURE(threads);
            const test::LogCapture errors;
            const std::vector<std::string> log = Traffic(seed, threads).Play(20);
            if (threads == 1) {
                expected = log;
                expectedErrors = errors.lines;
            }
            CHECK(log.size() > 500);
            CHECK(log == expected);
            CHECK(errors.lines == expectedErrors);
        }
    }
}

TEST_CASE("two engines in one process do not affect each other, and the seed matters") {
    const test::LogCapture quiet;
    const std::vector<std::string> alone = Traffic(5, 1).Play(10);
    Traffic first(5, 2), second(5, 2);
    std::vector<std::string> fromThread;
    std::thread other([&] { fromThread = second.Play(10); });
    CHECK(first.Play(10) == alone);
    other.join();
    CHECK(fromThread == alone);
    CHECK(Traffic(6, 1).Play(10) != alone);
}

TEST_CASE("play after a restore is the same, in the same engine or a new one") {
    const test::LogCapture quiet;
    for (uint64_t seed = 1; seed <= 6; ++seed) {
        CAPTURE(seed);
        Traffic traffic(seed, 1);
        traffic.Play(10);
        traffic.engine.SendToAll(Rumour{7, 2});
        const Snapshot snapshot = UNWRAP(traffic.snapshotter.Capture());
        const std::vector<std::string> expected = traffic.Play(15);

        Traffic empty(99, 1, 0), unrelated(98, 2);
        unrelated.Play(3);
        for (Traffic* restored : {&traffic, &empty, &unrelated}) {
            REQUIRE_OK(restored->snapshotter.Restore(UNWRAP(Snapshot::Decode(UNWRAP(snapshot.Encode())))));
            CHECK(UNWRAP(restored->snapshotter.Hash()) == snapshot.Hash());
            CHECK(restored->Play(15) == expected);
        }
    }
}
