#include "hierarchy.h"

#include <xg/scene/octree.h>
#include <xg/tasks/profile.h>

namespace xg::scene {

/// Keeps WorldBounds in step with what it derives from, and the octree in step with WorldBounds.
class BoundsTracker {
public:
    explicit BoundsTracker(ecs::World& world)
        : entities(world.Id()), tree(world.Get<Octree>()), stale(world), fresh(world),
          gone(world, ecs::Events::Removed | ecs::kOnlyDifferences) {}

    Code Update() {
        XG_ZONE("Update bounds");
        if (ecs::internal::Worlds::Find(entities.Id())->IsDeferring())
            return Fail(Code::InvalidState, "bounds cannot be updated inside a query");
        using ecs::With, ecs::Without;
        entities.RemoveFromAll<WorldBounds, Without<Bounds>>();
        entities.RemoveFromAll<WorldBounds, Without<WorldTransform>>();
        entities.AddToAll<With<Bounds>, With<WorldTransform>, Without<WorldBounds>>(WorldBounds{});
        stale.ParallelForEach([](const Bounds& local, const WorldTransform& pose,
                                 WorldBounds& bounds) { bounds.box = TransformBox(pose.matrix, local.box); },
                              kBoxesPerJob);

        for (const Entity entity : gone.Poll().removed) tree.Remove(entity);
        return StoreFreshBoxes();
    }

private:
    static constexpr uint32_t kBoxesPerJob = 4096;

    Code StoreFreshBoxes() {
        owners.clear();
        boxes.clear();
        fresh.ForEachBlock([&](auto columns) {
            static_assert(sizeof(WorldBounds) == sizeof(Box));
            const Box* first = &columns.template Get<const WorldBounds>()->box;
            owners.insert(owners.end(), columns.Entities(), columns.Entities() + columns.size());
            boxes.insert(boxes.end(), first, first + columns.size());
        });
        const Result<> result = tree.SetMany(owners, boxes, ecs::World(entities.Id()).GetExecutor());
        if (result) return Code::Ok;
        // A restored world would not know the last good box, so the octree may not keep it either.
        for (size_t i = 0; i < boxes.size(); ++i)
            if (!IsFinite(boxes[i].min) || !IsFinite(boxes[i].max)) tree.Remove(owners[i]);
        return result.GetError();
    }

    ecs::Entities entities;
    Octree& tree;
    ecs::Query<const Bounds, const WorldTransform, WorldBounds, ecs::Changed<Bounds>, ecs::Changed<WorldTransform>,
               ecs::Changed<WorldBounds>, ecs::OnlyDifferences>
        stale;
    ecs::Query<const WorldBounds, ecs::Changed<WorldBounds>, ecs::OnlyDifferences> fresh;
    ecs::Observer<WorldBounds> gone;

    std::vector<Entity> owners;
    std::vector<Box> boxes;
};

} // namespace xg::scene

xg::Code xg_scene_update_bounds(xg::ecs::WorldId world) {
    using xg::scene::BoundsTracker;
    return xg::scene::WithResource<BoundsTracker>(world, [](BoundsTracker& tracker) { return tracker.Update(); });
}
