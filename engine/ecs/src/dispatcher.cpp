#include "access.h"

#include <ecs/internal/steps.h>
#include <ecs/internal/system_zones.h>
#include <xg/base/log.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace xg::ecs::internal {
namespace {

using xg::internal::Steps;

struct NamedType {
    uint64_t key;
    String name;
};

struct System {
    explicit System(const SystemDesc& source)
        : desc(source), type{source.type->key, source.type->name},
          access(source.reach, source.components, source.resources) {
        for (const TypeInfo* dependency : source.dependencies)
            dependencies.push_back({dependency->key, dependency->name});
    }
    ~System() { desc.destroy(desc.self); }
    System(const System&) = delete;

    Code Update() const {
        const auto update = [this] { return desc.update(desc.self); };
        const auto inZone = runInZone.load(std::memory_order_relaxed);
        return inZone ? inZone(type.name, update) : update();
    }
    bool MustFollow(const System& other) const {
        return access.ConflictsWith(other.access) || std::ranges::count(dependencies, other.type.key, &NamedType::key);
    }
    bool MayWrite(StringView typeName) const {
        const auto isIt = [&](const Access::Claim& claim) { return claim.writes && claim.key == HashName(typeName); };
        return std::ranges::any_of(access.components, isIt) || std::ranges::any_of(access.resources, isIt);
    }
    Code Explain(Code code, const char* what = "") const {
        return code == Code::Ok ? code : Fail(code, "{}{}: {}", what, type.name, xg_error_message());
    }

    SystemDesc desc; ///< its lists are gone; see the members below
    NamedType type;
    Access access;
    std::vector<NamedType> dependencies;
};

class Schedule {
public:
    ~Schedule() {
        TearDown();
        while (!systems.empty()) systems.pop_back();
    }

    Code Add(std::unique_ptr<System> system) {
        if (worldId != WorldId())
            return Fail(Code::InvalidState, "cannot add {} to a Dispatcher that has started", system->type.name);
        if (Find(system->type.key)) return Fail(Code::AlreadyExists, "{} was added twice", system->type.name);
        systems.push_back(std::move(system));
        return Code::Ok;
    }

    System* Find(uint64_t key) const {
        const auto found = std::ranges::find(systems, key, [](const auto& system) { return system->type.key; });
        return found == systems.end() ? nullptr : found->get();
    }

    Code Start(World& world, bool checked) {
        if (worldId != WorldId()) return Fail(Code::InvalidState, "the Dispatcher has already started");
        worldId = world.id;
        std::vector<const System*> path;
        for (const auto& system : systems) XG_TRY(Order(*system, path));
        deltaTime = &ecs::World(worldId).Get<DeltaTime>();
        quit = &ecs::World(worldId).Get<Quit>();
        if (const Result<> result = Check(SetUp()); !result) {
            TearDown();
            return result.GetError();
        }
        SplitIntoStages();
        checksAccess = checked;
        isReady = true;
        return Code::Ok;
    }

    Code Update(float seconds) {
        if (!isReady) return Fail(Code::InvalidState, "the Dispatcher has not started, or is already updating");
        return Worlds::With(worldId, [&](World& world) {
            // Inside a job the world is shared with other threads, and the outer schedule checks and notifies.
            const bool isOutermost = !JobScope::Current(world);
            const bool checks = checksAccess && isOutermost;
            isReady = false;
            deltaTime->seconds = seconds;
            if (checks) ++world.accessCheckers;
            Code code = Code::Ok;
            for (size_t stage = 0; stage < stages.size() && code == Code::Ok; ++stage) {
                code = RunStage(world, stages[stage]);
                if (code == Code::Ok && isOutermost) code = EndStage(stages[stage]);
            }
            if (checks) --world.accessCheckers;
            isReady = true;
            return code;
        });
    }

    Code Loop(const LoopOptions& options) {
        using Clock = std::chrono::steady_clock;
        if (!(options.tickRate >= 0.001f)) return Fail(Code::InvalidArgument, "the tick rate must be positive");
        const auto step =
            std::chrono::duration_cast<Clock::duration>(std::chrono::duration<float>(1 / options.tickRate));
        auto due = Clock::now();
        for (uint64_t tick = 0; options.ticks == 0 || tick < options.ticks; ++tick) {
            XG_TRY(Update(1 / options.tickRate));
            if (std::exchange(quit->requested, false)) break;
            if (!options.realTime) continue;
            due = std::max(due + step, Clock::now()); // a late tick slows the game rather than piling up
            std::this_thread::sleep_until(due);
        }
        return Code::Ok;
    }

    void Describe(String& text) const {
        for (const Stage& stage : stages)
            for (System* const& system : stage)
                (text += system->type.name) += &system + 1 == stage.end() ? "\n" : " | ";
    }

private:
    using Stage = Span<System*>;

    /// Appends the system's dependencies, then the system. `path` is the chain that led here.
    Code Order(System& system, std::vector<const System*>& path) {
        if (std::ranges::count(order, &system)) return Code::Ok;
        if (auto at = std::ranges::find(path, &system); at != path.end()) {
            String cycle;
            for (; at != path.end(); ++at) (cycle += (*at)->type.name) += " -> ";
            return Fail(Code::Cycle, "systems depend on each other: {}{}", cycle, system.type.name);
        }
        path.push_back(&system);
        for (const NamedType& wanted : system.dependencies) {
            System* dependency = Find(wanted.key);
            if (!dependency)
                return Fail(Code::NotFound, "{} depends on {}, which was not added", system.type.name, wanted.name);
            XG_TRY(Order(*dependency, path));
        }
        path.pop_back();
        order.push_back(&system);
        return Code::Ok;
    }

    Code SetUp() {
        for (; started < order.size(); ++started) {
            const System& system = *order[started];
            std::vector<void*> dependencies;
            for (const NamedType& wanted : system.dependencies) dependencies.push_back(Find(wanted.key)->desc.system);
            if (system.desc.setup)
                XG_TRY(system.Explain(system.desc.setup(system.desc.self, worldId, dependencies.data()),
                                      "could not set up "));
        }
        return Code::Ok;
    }

    void TearDown() {
        for (; started > 0 && Worlds::Find(worldId); --started) {
            const System& system = *order[started - 1];
            if (system.desc.teardown && system.desc.teardown(system.desc.self, worldId) != Code::Ok)
                LogError("could not tear down {}: {}", system.type.name, xg_error_message());
        }
    }

    void SplitIntoStages() {
        for (System*& system : order) {
            const auto mustPrecede = [&](const System* earlier) { return system->MustFollow(*earlier); };
            if (stages.empty() || std::ranges::any_of(stages.back(), mustPrecede)) {
                stages.emplace_back(&system, 1);
            } else {
                stages.back() = {stages.back().data(), stages.back().size() + 1};
            }
        }
    }

    Code EndStage(Stage stage) const {
        Steps::End([&](StringView record) {
            return Steps::Suspects(
                stage, [](const System* system) { return Format("the ECS system {}", system->type.name); },
                [&](const System* system) { return system->MayWrite(record); });
        });
        const Code code = xg_ecs_notify(worldId);
        Steps::End("an observer");
        return code;
    }

    static Code RunStage(World& world, Stage stage) {
        if (const System& only = *stage[0]; only.access.reach == Reach::Everything) return only.Explain(only.Update());
        return world.RunJobs(static_cast<uint32_t>(stage.size()), [&](uint32_t index) {
            const System& system = *stage[index];
            JobScope& job = *JobScope::Current(world);
            job.access = &system.access;
            const Code code = system.Update();
            return system.Explain(code != Code::Ok ? code : Code(job.commands.failure));
        });
    }

    std::vector<std::unique_ptr<System>> systems; ///< as added
    std::vector<System*> order;
    std::vector<Stage> stages;
    size_t started = 0;
    WorldId worldId{};
    DeltaTime* deltaTime = nullptr;
    Quit* quit = nullptr;
    bool checksAccess = false;
    bool isReady = false;
};

using Schedules = xg::internal::Handles<DispatcherId, Schedule>;

} // namespace
} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;
using xg::ecs::DispatcherId;

DispatcherId xg_ecs_dispatcher_create() { return Schedules::Adopt(std::make_unique<Schedule>()); }

void xg_ecs_dispatcher_destroy(DispatcherId id) { Schedules::Take(id); }

Code xg_ecs_dispatcher_add(DispatcherId id, const ecs::SystemDesc* desc) {
    if (desc->size < sizeof(ecs::SystemDesc) || !desc->type || !desc->update || !desc->destroy)
        return Fail(Code::InvalidArgument, "a SystemDesc needs its size, a type, update and destroy");
    auto system = std::make_unique<System>(*desc);
    return Schedules::With(id, [&](Schedule& schedule) { return schedule.Add(std::move(system)); });
}

Code xg_ecs_dispatcher_start(DispatcherId id, ecs::WorldId worldId, bool checkAccess) {
    return Schedules::With(id, [&](Schedule& schedule) {
        return Worlds::With(worldId, [&](World& world) { return schedule.Start(world, checkAccess); });
    });
}

Code xg_ecs_dispatcher_update(DispatcherId id, float seconds) {
    return Schedules::With(id, [&](Schedule& schedule) { return schedule.Update(seconds); });
}

Code xg_ecs_dispatcher_loop(DispatcherId id, Sized<const ecs::LoopOptions> options) {
    return Schedules::With(id, [&](Schedule& schedule) { return schedule.Loop(options.Read()); });
}

void* xg_ecs_dispatcher_find(DispatcherId id, const TypeInfo* type) {
    const Schedule* schedule = Schedules::Find(id);
    const System* system = schedule ? schedule->Find(type->key) : nullptr;
    return system ? system->desc.system : nullptr;
}

void xg_ecs_dispatcher_describe(DispatcherId id, String* text) {
    if (const Schedule* schedule = Schedules::Find(id)) schedule->Describe(*text);
}
