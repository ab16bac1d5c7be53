#pragma once

#include <xg/gameplay/ui.h>

#include <vector>

namespace xg::gameplay {

/// Places the visible elements. It is a resource of the world only to reuse its memory, and is not saved or hashed.
class UiLayout {
public:
    struct Placed {
        Entity entity;
        UiRect rect; ///< in units
    };

    /// In drawing order. Valid until the next call.
    Span<const Placed> Arrange(const ecs::Entities& entities, Vec2 screen);

    static float PixelsPerUnit(Vec2 screen) { return screen.y > 0 ? screen.y / kUiHeight : 1; }

private:
    struct Node {
        Entity parent, entity;
        const UiElement* element;
        Vec2 size; ///< before stretching
    };

    Span<Node> ChildrenOf(Entity parent);
    void Measure(Node& node, uint32_t depth);
    void PlaceChildren(Entity parent, const UiElement& element, const UiRect& rect, uint32_t depth);

    std::vector<Node> nodes;
    std::vector<Placed> placed;
};

template <class Work>
Code WithLayout(ecs::WorldId id, Vec2 screen, Work work) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    ecs::World world(id);
    return Guard([&] { return work(world, world.Get<UiLayout>().Arrange(ecs::Entities(id), screen)); });
}

} // namespace xg::gameplay
