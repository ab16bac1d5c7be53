#include "gate.h"

#include <test.h>
#include <xg/math/random.h>
#include <xg/tasks.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

using namespace xg;

namespace {
constexpr uint32_t kThreadCounts[] = {1, 2, 8};
}

TEST_CASE("nested parallel-fors run every index once") {
    for (const uint32_t threads : kThreadCounts) {
        const auto pool = UNWRAP(WorkerPool::Create(threads));
        const Executor executor = pool.GetExecutor();
        CHECK(executor.threadCount == threads);
        std::vector<int> visits(20 * 10 * 33);
        for (int round = 0; round < 20; ++round)
            REQUIRE_OK(pool.ParallelFor(20, [&](uint32_t outer) {
                executor.Run(10, [&](uint32_t middle) {
                    ParallelRanges(executor, 33, 8, [&](size_t begin, size_t end) {
                        for (size_t inner = begin; inner < end; ++inner) ++visits[(outer * 10 + middle) * 33 + inner];
                    });
                });
            }));
        CHECK(std::count(visits.begin(), visits.end(), 20) == visits.size());
    }
}

TEST_CASE("a parallel-for uses every thread") {
    const auto pool = UNWRAP(WorkerPool::Create(4));
    std::atomic<int> arrived = 0;
    REQUIRE_OK(pool.ParallelFor(4, [&](uint32_t) {
        for (++arrived; arrived < 4;) std::this_thread::yield();
    }));
}

TEST_CASE("idle threads steal jobs that a busy worker submitted") {
    const auto pool = UNWRAP(WorkerPool::Create(3));
    Gate stolen;
    const auto busy = [&] {
        (void)pool.Submit([&] { stolen.Open(); });
        stolen.Pass();
    };
    REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit(busy, {.pinnedTo = 0}))));
}

TEST_CASE("random graphs of jobs run in dependency order") {
    for (const uint32_t threads : kThreadCounts) {
        Random random{threads};
        const auto pool = UNWRAP(WorkerPool::Create(threads));
        std::vector<JobId> ids;
        std::vector<int> finished(1000);
        std::atomic<int> early = 0;
        for (uint32_t job = 0; job < finished.size(); ++job) {
            std::vector<uint32_t> inputs(job ? random.Below(4) : 0);
            std::vector<JobId> after;
            for (uint32_t& input : inputs) after.push_back(ids[input = job - 1 - random.Below(std::min(job, 20u))]);
            JobOptions options{after, random.Chance(0.2f) ? random.Below(10) : kAnyWorker};
            options.background = options.pinnedTo == kAnyWorker && random.Chance(0.2f);
            const auto work = [&, job, inputs] {
                for (const uint32_t input : inputs) early += !finished[input];
                ++finished[job];
            };
            ids.push_back(UNWRAP(pool.Submit(work, options)));
        }
        REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit([] {}, {.after = ids}))));
        CHECK(early == 0);
        CHECK(std::count(finished.begin(), finished.end(), 1) == finished.size());
        CHECK(std::all_of(ids.begin(), ids.end(), [&](JobId id) { return pool.IsDone(id); }));
    }
}

TEST_CASE("jobs may wait for the jobs that they submit") {
    struct Fibonacci {
        WorkerPoolRef pool;
        int operator()(int n) const {
            if (n < 2) return n;
            int a = 0, b = 0;
            const JobId first = *pool.Submit([&] { a = (*this)(n - 1); });
            (void)pool.Wait(*pool.Submit([&] { b = (*this)(n - 2); }, {.after = {first}}));
            return a + b;
        }
    };
    for (const uint32_t threads : kThreadCounts) {
        const auto pool = UNWRAP(WorkerPool::Create(threads));
        CHECK(Fibonacci{pool}(13) == 233);
    }
}

TEST_CASE("pinned jobs keep to one worker, in order") {
    for (const uint32_t threads : kThreadCounts) {
        std::vector<std::thread::id> seen;
        std::vector<int> order;
        {
            const auto pool = UNWRAP(WorkerPool::Create(threads));
            for (int job = 0; job < 100; ++job)
                REQUIRE_OK(pool.Submit(
                    [&, job] {
                        seen.push_back(std::this_thread::get_id());
                        order.push_back(job);
                    },
                    {.pinnedTo = 41}));
        } // destroying the pool finishes them
        CHECK(std::count(seen.begin(), seen.end(), seen.at(0)) == 100);
        CHECK(seen[0] != std::this_thread::get_id());
        CHECK(std::is_sorted(order.begin(), order.end()));
    }
}

TEST_CASE("blocked background jobs delay nothing else") {
    for (const uint32_t threads : kThreadCounts) {
        Gate gate, begun;
        const auto pool = UNWRAP(WorkerPool::Create(threads));
        JobId blocked{};
        const auto block = [&, ref = WorkerPoolRef(pool)] {
            (void)ref.ParallelFor(50, [&](uint32_t) {
                begun.Open();
                gate.Pass();
            });
        };
        for (int job = 0; job < 20; ++job) blocked = UNWRAP(pool.Submit(block, {.background = true}));
        begun.Pass();
        REQUIRE_OK(pool.ParallelFor(100, [](uint32_t) {}));
        REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit([] {}))));
        REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit([] {}, {.pinnedTo = 0}))));
        CHECK(!pool.IsDone(blocked));
        gate.Open();
    }
}

TEST_CASE("a background job may wait for another, even with one thread") {
    const auto pool = UNWRAP(WorkerPool::Create(1));
    bool ran = false;
    const auto outer = [&] { (void)pool.Wait(*pool.Submit([&] { ran = true; }, {.background = true})); };
    REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit(outer, {.background = true}))));
    CHECK(ran);
}

TEST_CASE("loops and borrowed jobs allocate nothing once warm") {
    const auto pool = UNWRAP(WorkerPool::Create(2));
    Gate gate;
    const auto work = [&] { gate.Pass(); };
    const auto tick = [&] {
        gate.open = false;
        const JobId first = *pool.SubmitBorrowed(work, {.pinnedTo = 0});
        const JobId second = *pool.SubmitBorrowed(work, {.after = {first}});
        gate.Open();
        (void)pool.ParallelFor(8, [&](uint32_t) { (void)pool.ParallelFor(8, [](uint32_t) {}); });
        (void)pool.Wait(second);
    };
    for (int warmUp = 0; warmUp < 4; ++warmUp) tick();
    const uint64_t before = test::AllocationCount();
    for (int round = 0; round < 50; ++round) tick();
    CHECK(test::AllocationCount() == before);
}

TEST_CASE("exceptions stay on their side") {
    const test::LogCapture log;
    const auto pool = UNWRAP(WorkerPool::Create(4));
    const auto body = [](uint32_t index) {
        if (index >= 17) throw std::runtime_error("index " + std::to_string(index));
    };
    CHECK_ERROR(pool.ParallelFor(99, body), Code::Failed, "index 17");
    REQUIRE_OK(pool.Wait(UNWRAP(pool.Submit([&] { body(20); }))));
    CHECK(log.Contains("index 20"));
}

TEST_CASE("misuse of a pool is named") {
    CHECK_ERROR(WorkerPool::Create(100'000), Code::LimitExceeded, "at most 256");
    const auto captured = std::make_shared<int>();
    WorkerPoolRef stale;
    {
        const auto pool = UNWRAP(WorkerPool::Create(2));
        stale = pool;
        CHECK_ERROR(pool.Submit([captured] {}, {.pinnedTo = 0, .background = true}), Code::InvalidArgument, "pinned");
        Gate known;
        JobId self{};
        self = UNWRAP(pool.Submit([&] {
            known.Pass();
            CHECK_ERROR(pool.Wait(self), Code::Cycle, "itself");
            CHECK_ERROR(Check(xg_pool_destroy(pool.Id())), Code::InvalidState, "one of its jobs");
        }));
        known.Open();
        REQUIRE_OK(pool.Wait(self));
    }
    CHECK_ERROR(stale.Submit([captured] {}), Code::InvalidHandle, "WorkerPoolId");
    CHECK(captured.use_count() == 1);
}
