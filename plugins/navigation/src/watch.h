// Hears of every change in a world that could change its level.
#pragma once

#include <xg/ecs/differences.h>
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
    static constexpr ecs::Events kGoes = ecs::Events::Removed | ecs::kOnlyDifferences;
    static constexpr ecs::Events kComesOrGoes = ecs::Events::Added | kGoes;
    static constexpr ecs::Events kAnything = ecs::Events::Changed | kComesOrGoes;
    template <class... Terms>
    using Written = ecs::Query<Entity, Terms..., ecs::OnlyDifferences>;

    /// A component that is written, moved or taken away.
    template <class T, class... Filters>
    struct Placed {
        explicit Placed(const ecs::World& home) : written(home), carried(home), lost(home, kGoes) {}

        template <class Note>
        void Poll(Note note) {
            written.ForEach(note);
            carried.ForEach(note);
            for (const Entity entity : lost.Poll().removed) note(entity);
        }

        Written<ecs::Changed<T>, ecs::Changed<Transform>, Filters...> written;
        Written<ecs::Changed<WorldTransform>, ecs::With<T>, ecs::With<Parent>, Filters...> carried;
        ecs::Observer<T> lost;
    };

    ecs::World world;
    Placed<Collider, ecs::Without<RigidBody>, ecs::Without<Character>> colliders{world};
    Placed<NavObstacle> obstacles{world};
    Placed<NavArea> areas{world};
    Placed<NavLink> links{world};
    Written<ecs::Changed<Collider>, ecs::With<NavObstacle>> reshapedObstacles{world};
    ecs::Observer<HeightField> heightFields{world, kAnything};
    ecs::Observer<RigidBody> bodies{world, kComesOrGoes};
    ecs::Observer<Character> characters{world, kComesOrGoes};
    ecs::Observer<NavAgent> agents{world, kComesOrGoes};
    ecs::Observer<NavObstacle> blockers{world, kComesOrGoes};
    ecs::Observer<Parent> parents{world, kAnything};
    ecs::Observer<Transform> transforms{world, kGoes};
    ecs::Listener entities{world, kGoes};
};

} // namespace xg::navigation
