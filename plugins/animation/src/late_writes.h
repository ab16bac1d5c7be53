// A clip sets its bones afresh in each tick, so what LateUpdate adds to one does not pile up. This gives the same to
// the bones that no clip moves.
#pragma once

#include <xg/ecs/world.h>
#include <xg/scene/components.h>

#include <vector>

namespace xg::gameplay {

/// A resource of the world. What must outlast a tick is in LateBoneWrite components.
class LateWrites {
public:
    explicit LateWrites(ecs::World& world) : entities(world.Id()) {}

    /// Before posing.
    void Undo();
    /// While posing.
    void Watch(Span<const Entity> idleBones);
    void BeforeLateUpdate();
    void AfterLateUpdate();

private:
    ecs::Entities entities;
    std::vector<Entity> undone, bones;
    std::vector<Transform> poses; ///< by bone
};

} // namespace xg::gameplay
