#include "ui_layout.h"

#include <xg/scene/components.h>

#include <algorithm>
#include <tuple>

namespace xg::gameplay {
namespace {

/// One along the stack, and zero across it.
Vec2 Along(Stack stack) { return {float(stack == Stack::Row), float(stack == Stack::Column)}; }

} // namespace

Span<UiLayout::Node> UiLayout::ChildrenOf(Entity parent) {
    const auto [first, last] = std::ranges::equal_range(
        nodes, BitCast<uint64_t>(parent), {}, [](const Node& node) { return BitCast<uint64_t>(node.parent); });
    return {nodes.data() + (first - nodes.begin()), static_cast<size_t>(last - first)};
}

void UiLayout::Measure(Node& node, uint32_t depth) {
    const UiElement& element = *node.element;
    const Vec2 along = Along(element.stack);
    Vec2 content;
    float length = -element.gap;
    for (Node& child : depth < kMaxUiDepth ? ChildrenOf(node.entity) : Span<Node>()) {
        Measure(child, depth + 1);
        length += Dot(child.size, along) + element.gap;
        content = Max(Max(content, child.size), along * length);
    }
    node.size = element.stack == Stack::None ? element.size : Max(element.size, content + Vec2{2, 2} * element.padding);
}

void UiLayout::PlaceChildren(Entity parent, const UiElement& element, const UiRect& rect, uint32_t depth) {
    const Vec2 along = Along(element.stack), across = Vec2{1, 1} - along;
    const Vec2 room = rect.size - Vec2{2, 2} * element.padding;
    Vec2 cursor = rect.position + Vec2{1, 1} * element.padding;
    for (const Node& child : depth <= kMaxUiDepth ? ChildrenOf(parent) : Span<Node>()) {
        const Vec2 size = child.size + room * child.element->stretch;
        const UiRect own{cursor + (room - size) * child.element->anchor * across + child.element->offset, size};
        placed.push_back({child.entity, own});
        PlaceChildren(child.entity, *child.element, own, depth + 1);
        cursor += along * (Dot(size, along) + element.gap);
    }
}

Span<const UiLayout::Placed> UiLayout::Arrange(const ecs::Entities& entities, Vec2 screen) {
    nodes.clear();
    placed.clear();
    entities.ForEach([&](Entity entity, const UiElement& element, const Parent* parent) {
        const bool isNested = parent && entities.Has<UiElement>(parent->entity);
        if (element.visible) nodes.push_back({isNested ? parent->entity : Entity(), entity, &element, {}});
    });
    std::ranges::sort(nodes, {}, [](const Node& node) {
        return std::tuple(BitCast<uint64_t>(node.parent), node.element->order, node.entity.index);
    });
    for (Node& root : ChildrenOf({})) Measure(root, 0);
    PlaceChildren({}, {}, {{}, screen.y > 0 ? screen / PixelsPerUnit(screen) : Vec2{kUiHeight * 16 / 9, kUiHeight}}, 0);
    return placed;
}

} // namespace xg::gameplay

xg::Code xg_ui_rect(xg::ecs::WorldId id, xg::Vec2 screen, xg::Entity entity, xg::UiRect* rect) {
    using xg::gameplay::UiLayout;
    return xg::gameplay::WithLayout(id, screen, [&](xg::ecs::World&, xg::Span<const UiLayout::Placed> all) -> xg::Code {
        const auto* found = std::ranges::find(all, entity, &UiLayout::Placed::entity);
        if (found == all.end()) return xg::Fail(xg::Code::NotFound, "entity {} is not a UI element that shows", entity);
        const float scale = UiLayout::PixelsPerUnit(screen);
        *rect = {found->rect.position * scale, found->rect.size * scale};
        return xg::Code::Ok;
    });
}
