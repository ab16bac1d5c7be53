#pragma once

#include <xg/base/span.h>
#include <xg/math/shapes.h>

#include <vector>

namespace xg::render::baking {

/// Finds the boxes that a ray passes through. Each node tests four at once.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(Span<const Box> boxes);

    /// Calls visit(index of a box), roughly from near to far, until it returns true. It may lower `limit`.
    template <class Visit>
    bool Walk(const Ray& ray, const float& limit, Visit visit) const;

private:
    static constexpr uint32_t kLeaf = 1U << 31;

    struct Node {
        Float4 low[3], high[3];
        uint32_t children[4];
        uint32_t usedLanes;
    };

    uint32_t Build(Span<const Box> boxes, Span<uint32_t> items);

    std::vector<Node> nodes;
};

template <class Visit>
bool BoxTree::Walk(const Ray& ray, const float& limit, Visit visit) const {
    if (nodes.empty()) return false;
    Float4 origin[3], inverse[3];
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] = Splat4(ray.origin[axis]);
        inverse[axis] = Splat4(Abs(ray.direction[axis]) > 1e-20f ? 1 / ray.direction[axis] : 1e20f);
    }
    struct Pending {
        uint32_t child;
        float distance;
    };
    Pending stack[64]; // the tree is balanced, so this holds any count of boxes
    stack[0] = {0, 0};
    for (int count = 1; count > 0;) {
        const Pending next = stack[--count];
        if (next.distance > limit) continue;
        if (next.child & kLeaf) {
            if (visit(next.child & ~kLeaf)) return true;
            continue;
        }
        const Node& node = nodes[next.child];
        Float4 enters = Splat4(0), leaves = Splat4(limit);
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 one = (node.low[axis] - origin[axis]) * inverse[axis];
            const Float4 other = (node.high[axis] - origin[axis]) * inverse[axis];
            enters = Max(enters, Min(one, other));
            leaves = Min(leaves, Max(one, other));
        }
        const int first = count;
        for (uint32_t lanes = LessEqualMask(enters, leaves * Splat4(1.0001f)) & node.usedLanes; lanes != 0;
             lanes &= lanes - 1) {
            const int lane = LowestSetBit(lanes);
            int at = count++;
            for (; at > first && stack[at - 1].distance < enters[lane]; --at) stack[at] = stack[at - 1];
            stack[at] = {node.children[lane], enters[lane]};
        }
    }
    return false;
}

} // namespace xg::render::baking
