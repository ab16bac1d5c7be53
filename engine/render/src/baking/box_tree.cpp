#include "baking/box_tree.h"

#include <algorithm>
#include <numeric>

namespace xg::render::baking {
namespace {

/// Puts the lower half, along the axis where the centres spread most, first. Returns its size.
size_t HalveBoxes(Span<const Box> boxes, Span<uint32_t> items) {
    Box centers;
    for (const uint32_t item : items) centers = Merge(centers, boxes[item].Center());
    const Vec3 size = centers.HalfSize();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + half, items.end(), [&](uint32_t a, uint32_t b) {
        return std::pair(boxes[a].Center()[axis], a) < std::pair(boxes[b].Center()[axis], b);
    });
    return half;
}

} // namespace

BoxTree::BoxTree(Span<const Box> boxes) {
    std::vector<uint32_t> items(boxes.size());
    std::iota(items.begin(), items.end(), 0U);
    std::erase_if(items, [&](uint32_t item) { return !IsFinite(boxes[item].Center()); });
    if (!items.empty()) Build(boxes, items);
}

uint32_t BoxTree::Build(Span<const Box> boxes, Span<uint32_t> items) {
    const auto index = static_cast<uint32_t>(nodes.size());
    nodes.emplace_back();
    const size_t middle = HalveBoxes(boxes, items);
    const size_t ends[] = {0, HalveBoxes(boxes, items.Slice(0, middle)), middle,
                           middle + HalveBoxes(boxes, items.Slice(middle)), items.size()};
    Node node{};
    float low[3][4] = {}, high[3][4] = {};
    for (uint32_t lane = 0; lane < 4; ++lane) {
        const Span<uint32_t> part = items.Slice(ends[lane], ends[lane + 1] - ends[lane]);
        if (part.empty()) continue;
        Box around;
        for (const uint32_t item : part) around = Merge(around, boxes[item]);
        for (int axis = 0; axis < 3; ++axis) {
            low[axis][lane] = around.min[axis];
            high[axis][lane] = around.max[axis];
        }
        node.children[lane] = part.size() == 1 ? part[0] | kLeaf : Build(boxes, part);
        node.usedLanes |= 1U << lane;
    }
    for (int axis = 0; axis < 3; ++axis) {
        node.low[axis] = Load4(low[axis]);
        node.high[axis] = Load4(high[axis]);
    }
    nodes[index] = node;
    return index;
}

} // namespace xg::render::baking
