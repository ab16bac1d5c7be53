#include "gate.h"

#include <test.h>
#include <xg/tasks.h>

#include <memory>
#include <stdexcept>

using namespace xg;

namespace {

/// Logs its letter on each tick, and the capital when it is destroyed.
auto Letter(std::string& log, char letter, int ticks = 1000) {
    const std::shared_ptr<void> farewell(nullptr, [&log, letter](void*) { log += static_cast<char>(letter - 32); });
    return [&log, letter, ticks, farewell]() mutable {
        log += letter;
        return --ticks > 0 ? TaskStatus::Running : TaskStatus::Done;
    };
}

} // namespace

TEST_CASE("tasks tick in order until each is done") {
    std::string log;
    Taskmaster taskmaster;
    taskmaster.Add(Letter(log, 'a', 3));
    taskmaster.Add(Letter(log, 'b', 1));
    taskmaster.Add(Letter(log, 'c', 2));
    REQUIRE_OK(taskmaster.Run());
    CHECK(log == "abBcacCaA");
}

TEST_CASE("a task may add and remove tasks, itself included") {
    std::string log;
    {
        Taskmaster taskmaster;
        TaskId self{}, later{};
        const TaskId earlier = taskmaster.Add(Letter(log, 'a'));
        self = taskmaster.Add([&, letter = Letter(log, 'b')]() mutable {
            taskmaster.Add(Letter(log, 'e'));
            for (const TaskId task : {earlier, self, later}) CHECK(taskmaster.Remove(task));
            CHECK_ERROR(taskmaster.Tick(), Code::InvalidState, "ticking already");
            return letter();
        });
        later = taskmaster.Add(Letter(log, 'c'));
        taskmaster.Add(Letter(log, 'd'));
        REQUIRE_OK(taskmaster.Tick());
        CHECK(log == "aACbBd");
        CHECK(!taskmaster.Remove(self));
        log.clear();
        REQUIRE_OK(taskmaster.Tick());
    }
    CHECK(log == "deED");
}

TEST_CASE("a failing task is removed and the rest run on") {
    const test::LogCapture errors;
    std::string log;
    Taskmaster taskmaster;
    taskmaster.Add([]() -> Result<TaskStatus> { return Fail(Code::Io, "disk full"); });
    taskmaster.Add([]() -> TaskStatus { throw std::runtime_error("thrown"); });
    taskmaster.Add(Letter(log, 'a', 2));
    CHECK_ERROR(taskmaster.Run(), Code::Io, "disk full");
    CHECK(errors.Contains("thrown"));
    REQUIRE_OK(taskmaster.Run());
    CHECK(log == "aaA");
}

TEST_CASE("Taskmasters run on their own threads while another thread changes them") {
    Taskmaster taskmasters[3];
    std::vector<std::thread> threads;
    for (Taskmaster& taskmaster : taskmasters) {
        taskmaster.Add([] {
            std::this_thread::yield();
            return TaskStatus::Running;
        });
        threads.emplace_back([&] { CHECK(taskmaster.Run()); });
    }
    for (int round = 0; round < 30; ++round) {
        Gate ticking;
        bool insideTick = false;
        const TaskId task = taskmasters[round % 3].Add([&] {
            insideTick = true;
            ticking.Open();
            std::this_thread::yield();
            insideTick = false;
            return TaskStatus::Running;
        });
        ticking.Pass();
        CHECK(taskmasters[round % 3].Remove(task));
        CHECK(!insideTick);
    }
    for (Taskmaster& taskmaster : taskmasters) taskmaster.Stop();
    for (std::thread& thread : threads) thread.join();
}

TEST_CASE("the fixed step keeps the remainder and bounds its catch-up") {
    FixedStepClock clock(50, 4);
    CHECK(clock.Advance(0.015) == 0);
    CHECK(clock.Fraction() == doctest::Approx(0.75));
    CHECK(clock.Advance(0.03) == 2);
    CHECK(clock.SecondsUntilNextTick() == doctest::Approx(0.015));
    CHECK(clock.Advance(10) == 4);
    CHECK(clock.DroppedTicks() == 496);
    CHECK(clock.Advance(-5) == 0);
    CHECK(clock.Fraction() == doctest::Approx(0.25));

    uint32_t ticks = 0;
    for (int frame = 0; frame < 144 * 60; ++frame) ticks += clock.Advance(1.0 / 144);
    CHECK(ticks == 3000);
}
