// Hears of every change in a world that could change its level.
#pragma once

#include <xg/ecs/observer.h>
#include <xg/ecs/query.h>
#include <xg/ecs/world.h>
#include <xg/navigation/components.h>
#include <xg/physics/components.h>
#include <xg/scene/components.h>

#include <vector>

namespace xg::navigation {

struct Changes {
    /// Those whose collider may be another, or elsewhere.
    std::vector<Entity> colliders;
    /// Those that gained or lost something that decides whether they and their children are static.
    std::vector<Entity> regrouped;
    /// Of an obstacle, an area or a link.
    bool hasMarkers = false;
};

class Watch {
public:
    explicit Watch(const ecs::World& home) : world(home.Id()) {}

    /// Adds what has happened since the last call.
    void Poll(Changes& changes);

private:
    static constexpr ecs::Events kComesOrGoes = ecs::Events::Added | ecs::Events::Removed;

    /// A component that is written, moved or taken away.
    template <class T, class... Filters>
    struct Placed {
        explicit Placed(const ecs::World& home) : written(home), carried(home), lost(home, ecs::Events::Removed) {}

        template <class Note>
        void Poll(Note note) {
            written.ForEach(note);
            carried.ForEach(note);
            for (const Entity entity : lost.Poll().removed) note(entity);
        }

        ecs::Query<Entity, ecs::Changed<T>, ecs::Changed<Transform>, Filters...> written;
        ecs::Query<Entity, ecs::Changed<WorldTransform>, ecs::With<T>, ecs::With<Parent>, Filters...> carried;
        ecs::Observer<T> lost;
    };

    ecs::World world;
    Placed<Collider, ecs::Without<RigidBody>, ecs::Without<Character>> colliders{world};
    Placed<NavObstacle> obstacles{world};
    Placed<NavArea> areas{world};
    Placed<NavLink> links{world};
    ecs::Query<Entity, ecs::Changed<Collider>, ecs::With<NavObstacle>> reshapedObstacles{world};
    ecs::Observer<HeightField> heightFields{world};
    ecs::Observer<RigidBody> bodies{world, kComesOrGoes};
    ecs::Observer<Character> characters{world, kComesOrGoes};
    ecs::Observer<NavAgent> agents{world, kComesOrGoes};
    ecs::Observer<NavObstacle> blockers{world, kComesOrGoes};
    ecs::Observer<Parent> parents{world};
    ecs::Observer<Transform> transforms{world, ecs::Events::Removed};
    ecs::Listener entities{world, ecs::Events::Removed};
};

} // namespace xg::navigation
