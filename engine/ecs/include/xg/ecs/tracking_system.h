// Apart from <xg/ecs.h>, since the ECS works without a Taskmaster.
#pragma once

#include <xg/ecs/observer.h>
#include <xg/ecs/world.h>
#include <xg/tasks/taskmaster.h>

namespace xg::ecs {

/// A task that follows the entities that match a query. Derived has a public Tick, and either hook if it wants it:
///
///   TaskStatus Tick();          or Result<TaskStatus>, or void to run until destroyed
///   void OnRemoved(Entity);     no longer matches, and may be dead
///   void OnAdded(Entity);       has begun to match
///
/// Each tick calls the hooks for what changed since the last, by rising index, and then Tick, in which
/// `for (auto [entity, a, b] : *this)` visits the matches. The Components are terms as Query takes them.
/// If another thread ticks the Taskmaster, construct the system before that starts, and call Unregister in the
/// destructor of Derived.
template <class Derived, class... Components>
class TrackingSystem : public Query<Entity, Components...> {
public:
    TrackingSystem(World& world, Taskmaster& taskmaster)
        : Query<Entity, Components...>(world), worldId(world.Id()), taskmasterId(taskmaster.Id()) {
        if constexpr (HasHooks()) {
            Listen({&TypeOf<Entity>(), Use::With});
            for (const Term& term : kTerms) Listen(term);
        }
        task = taskmaster.Add([this] { return Run(); });
    }
    ~TrackingSystem() { Unregister(); }
    TrackingSystem(const TrackingSystem&) = delete;
    TrackingSystem& operator=(const TrackingSystem&) = delete;

    /// Stops ticking and listening. The world and the Taskmaster may have gone already.
    void Unregister() {
        xg_taskmaster_remove(taskmasterId, task);
        observers.Clear();
    }

private:
    static constexpr Terms kTerms = detail::TermTable<Components...>::kTerms;

    static constexpr bool HasHooks() {
        return requires { &Derived::OnAdded; } || requires { &Derived::OnRemoved; };
    }
    static constexpr bool IsOptional(Use use) { return use == Use::OptionalRead || use == Use::OptionalWrite; }

    void Listen(Term term) {
        if (IsOptional(term.use)) return;
        ObserverId id{};
        detail::Expect(xg_ecs_observer_create(worldId, term.type, Events::Added | Events::Removed, nullptr, &id));
        observers.Push(Listening(id));
    }

    Result<TaskStatus> Run() {
        auto& self = static_cast<Derived&>(*this);
        if (!xg_ecs_world_executor(worldId)) return Stopping(TaskStatus::Done); // the world has gone
        if constexpr (HasHooks()) XG_TRY(CallHooks(self));
        if constexpr (std::is_void_v<decltype(self.Tick())>) {
            self.Tick();
            return TaskStatus::Running;
        } else {
            return Stopping(self.Tick());
        }
    }

    /// Events must not pile up for a task that has ended.
    Result<TaskStatus> Stopping(Result<TaskStatus> status) {
        if (!status || *status == TaskStatus::Done) observers.Clear();
        return status;
    }

    bool Matches(Entity entity) const {
        for (const Term& term : kTerms)
            if (!IsOptional(term.use) && xg_ecs_has(worldId, entity, term.type) == (term.use == Use::Without))
                return false;
        return xg_ecs_is_alive(worldId, entity);
    }

    Code CallHooks(Derived& self) {
        touched.Clear();
        for (const Listening& observer : observers) {
            Changes changes;
            XG_TRY(xg_ecs_observer_poll(observer.Get(), &changes));
            Touch(changes.removed);
            Touch(changes.added);
        }
        for (const Entity entity : touched) {
            if (entity.index >= members.size() || members[entity.index] != entity || Matches(entity)) continue;
            members[entity.index] = {};
            if constexpr (requires { &Derived::OnRemoved; }) self.OnRemoved(entity);
        }
        for (const Entity entity : touched) {
            if (entity.index >= members.size()) members.Resize(entity.index + 1);
            if (members[entity.index] == entity || !Matches(entity)) continue;
            members[entity.index] = entity;
            if constexpr (requires { &Derived::OnAdded; }) self.OnAdded(entity);
        }
        return Code::Ok;
    }

    /// Merges a list that is in index order into `touched`, which stays so.
    void Touch(Span<const Entity> more) {
        size_t kept = touched.size(), left = more.size();
        touched.Resize(kept + left);
        while (left != 0) {
            Entity& last = touched[kept + left - 1];
            last = kept != 0 && touched[kept - 1].index > more[left - 1].index ? touched[--kept] : more[--left];
        }
    }

    using Listening = Owned<ObserverId, xg_ecs_observer_destroy>;

    WorldId worldId;
    TaskmasterId taskmasterId;
    TaskId task{};
    Array<Listening> observers;
    Array<Entity> members; // by index
    Array<Entity> touched;
};

} // namespace xg::ecs
