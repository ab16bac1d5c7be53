#include "components.h"

#include <atomic>
#include <thread>

using namespace ecs_test;

namespace {

/// New threads for each batch of jobs, taken last first so that a dependence on order shows.
Executor Threads(uint32_t count) {
    const auto run = [](void* threadCount, uint32_t jobs, Executor::Job job) {
        std::atomic<int> left = static_cast<int>(jobs);
        std::vector<std::jthread> threads;
        for (uintptr_t i = 0; i < reinterpret_cast<uintptr_t>(threadCount); ++i)
            threads.emplace_back([&] {
                for (int index; (index = --left) >= 0;) job(static_cast<uint32_t>(index));
            });
    };
    return {run, reinterpret_cast<void*>(uintptr_t{count}), count};
}

/// Every entity's name and values, in iteration order.
std::vector<uint32_t> Dump(World& world) {
    std::vector<uint32_t> words;
    world.Get<Entities>().ForEach([&](Entity entity, const Health* health, const Position* position) {
        words.insert(words.end(), {entity.index, entity.generation, health ? BitCast<uint32_t>(*health) : 0,
                                   position ? BitCast<uint32_t>(position->x) : 0});
    });
    return words;
}

void Populate(World& world) {
    world.Get<Entities>().CreateEach(600, [](int index, Health& health, Position&, Velocity& velocity) {
        health.value = index;
        velocity.x = static_cast<float>(index) / 7;
    });
}

void Age(Commands& commands, Entity entity, Health& health) {
    if (++health.value % 5 == 0) commands.Destroy(entity);
    if (health.value % 5 == 1) commands.Add(commands.Create(Health{health.value * 3}), Position{1});
    if (health.value % 5 == 2) commands.Add(entity, Frozen{});
}

} // namespace

namespace ecs_test {

struct Ageing {
    void Update(Query<Entity, Health>& living, Commands& commands) {
        const Entity marker = commands.Create();
        living.ParallelForEach([&](Entity entity, Health& health) {
            Age(commands, entity, health);
            if (health.value == 77) commands.Add(marker, Position{77});
        });
    }
};
struct Drift {
    void Update(Query<Position, const Velocity>& bodies, Commands& commands, const DeltaTime& dt) {
        for (auto [p, v] : bodies) p.x += v.x * dt();
        commands.RemoveFromAll<Frozen>();
    }
};
struct Census {
    void Update(const Entities& entities, Health& total) {
        entities.ForEach([&](const Health& health) { total.value ^= health.value; });
    }
};
struct Survey {
    void Update(Query<Changed<Position>, const Position>& moved, Position& total) {
        moved.ForEach([&](const Position& p) { total.x += p.x; });
    }
};

} // namespace ecs_test

namespace {

Dispatcher Simulation(uint32_t threads) {
    auto dispatcher = UNWRAP(DispatcherBuilder()
                                 .SetExecutor(Threads(threads))
                                 .AddSystem<Ageing>()
                                 .AddSystem<Drift>()
                                 .AddSystem<Census>()
                                 .AddSystem<Survey>()
                                 .Build());
    Populate(dispatcher.GetWorld());
    return dispatcher;
}

} // namespace

TEST_CASE("ParallelForEach equals ForEach, down to the names of new entities") {
    for (const uint32_t threads : {1, 2, 8}) {
        World serial, parallel;
        parallel.SetExecutor(Threads(threads));
        Populate(serial);
        Populate(parallel);
        auto &one = serial.Get<Entities>(), &many = parallel.Get<Entities>();
        for (uint32_t tick = 0; tick < 6; ++tick) {
            one.ForEach([&](Entity entity, Health& health) { Age(one, entity, health); });
            many.ParallelForEach([&](Entity entity, Health& health) { Age(many, entity, health); }, tick * 13);
            REQUIRE(Dump(serial) == Dump(parallel));
        }
    }
}

TEST_CASE("systems share a stage when their access allows, and no thread count changes the result") {
    Dispatcher reference = Simulation(1);
    CHECK(reference.Describe() == "ecs_test::Ageing | ecs_test::Drift\necs_test::Census | ecs_test::Survey\n");
    REQUIRE_OK(reference.Loop({.ticks = 6, .realTime = false}));
    for (const uint32_t threads : {2, 8}) {
        Dispatcher dispatcher = Simulation(threads);
        REQUIRE_OK(dispatcher.Loop({.ticks = 6, .realTime = false}));
        CHECK(Dump(dispatcher.GetWorld()) == Dump(reference.GetWorld()));
        CHECK(dispatcher.GetWorld().Get<Health>().value == reference.GetWorld().Get<Health>().value);
        CHECK(dispatcher.GetWorld().Get<Position>().x == reference.GetWorld().Get<Position>().x);
    }
}

TEST_CASE("an exception in a job reaches the caller of ParallelForEach") {
    World world;
    world.SetExecutor(Threads(2));
    Populate(world);
    const auto run = [&] {
        world.Get<Entities>().ParallelForEach([](Health health) {
            if (health.value % 200 == 199) throw Fail(Code::InvalidData, "row {}", health.value);
        });
    };
    CHECK_ERROR(Check(Guard(run)), Code::InvalidData, "row 199");
}

TEST_CASE("a steady tick allocates nothing") {
    struct Churn {
        void Update(Query<Entity, Health>& living, Commands& commands) {
            living.ParallelForEach([&](Entity entity, Health& health) {
                commands.Destroy(entity);
                commands.Add(commands.Create(health, Position{}, Velocity{}), Frozen{});
            });
        }
    };
    auto dispatcher = UNWRAP(DispatcherBuilder().AddSystem<Churn>().AddSystem<Drift>().AddSystem<Survey>().Build());
    Populate(dispatcher.GetWorld());
    const Observer<Position> observer(dispatcher.GetWorld(), Events::All, [](const Changes&) {});
    REQUIRE_OK(dispatcher.Loop({.ticks = 5, .realTime = false}));
    const uint64_t allocations = test::AllocationCount(), memory = dispatcher.GetWorld().MemoryUsed();
    REQUIRE_OK(dispatcher.Loop({.ticks = 20, .realTime = false}));
    CHECK(test::AllocationCount() == allocations);
    CHECK(dispatcher.GetWorld().MemoryUsed() == memory);
}
