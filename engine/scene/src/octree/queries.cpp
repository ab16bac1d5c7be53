// Each test below can only grow more lenient as a box grows, rounding included. So a node never hides a box that would
// pass, and results do not depend on the shape of the tree.
#include "tree.h"

#include <algorithm>
#include <cfloat>

namespace xg::octree {
namespace {

constexpr int kMin = Boxes::kMin, kMax = Boxes::kMax;
constexpr ptrdiff_t kCacheLine = 64;
constexpr uint32_t kStackSize = (kMaxOctreeDepth + 1) * kLanes;

/// Four of the eight boxes.
struct Half {
    const float* first;
    XG_INLINE Float4 operator[](int row) const { return Load4(first + static_cast<size_t>(row) * kLanes); }
};

struct Splat3 {
    explicit Splat3(Vec3 v = {}) : x(Splat4(v.x)), y(Splat4(v.y)), z(Splat4(v.z)) {}
    Float4 x, y, z;
};

/// The rows of the corner that lies furthest along a direction.
struct Corner {
    explicit Corner(Vec3 toward = {})
        : x(toward.x > 0 ? kMax : kMin), y(toward.y > 0 ? kMax + 1 : kMin + 1), z(toward.z > 0 ? kMax + 2 : kMin + 2) {}
    int x, y, z;
};

struct BoxTest {
    Splat3 min, max;

    XG_INLINE uint32_t operator()(Half box) const {
        return LessEqualMask(Max(box[kMin], min.x), Min(box[kMax], max.x)) &
               LessEqualMask(Max(box[kMin + 1], min.y), Min(box[kMax + 1], max.y)) &
               LessEqualMask(Max(box[kMin + 2], min.z), Min(box[kMax + 2], max.z));
    }
};

struct FrustumTest {
    struct Side {
        Splat3 normal;
        Float4 offset;
        Corner corner;
    };
    Side sides[6];

    explicit FrustumTest(const Frustum& frustum) {
        for (Side* side = sides; const Plane& plane : frustum.planes)
            *side++ = {Splat3(plane.normal), Splat4(plane.offset), Corner(plane.normal)};
    }
    XG_INLINE uint32_t operator()(Half box) const {
        uint32_t mask = 15;
        for (const auto& [normal, offset, corner] : sides)
            mask &= LessEqualMask(Splat4(0), normal.x * box[corner.x] + normal.y * box[corner.y] +
                                                 normal.z * box[corner.z] + offset);
        return mask;
    }
};

// A metric gives each box's distance, and a mask of those within the limit.

struct SquaredDistance {
    Splat3 point;

    XG_INLINE uint32_t operator()(Half box, Float4 limit, Float4& distance) const {
        const auto gap = [&](int axis, Float4 at) {
            return Max(Max(box[kMin + axis] - at, at - box[kMax + axis]), Splat4(0));
        };
        const Float4 x = gap(0, point.x), y = gap(1, point.y), z = gap(2, point.z);
        distance = x * x + y * y + z * z;
        return LessEqualMask(distance, limit);
    }
};

struct RayEntry {
    Splat3 origin, inverse;
    Corner entry, exit;

    explicit RayEntry(const Ray& ray) : origin(ray.origin) {
        const auto invert = [](float value) { return value == 0 ? kInfinity : 1 / value; };
        const Vec3 reciprocal{invert(ray.direction.x), invert(ray.direction.y), invert(ray.direction.z)};
        inverse = Splat3(reciprocal);
        entry = Corner(-reciprocal);
        exit = Corner(reciprocal);
    }
    /// A ray that runs along a face gives NaN for that axis, which Min and Max drop as their first argument.
    XG_INLINE uint32_t operator()(Half box, Float4 limit, Float4& distance) const {
        distance = Max((box[entry.x] - origin.x) * inverse.x, Splat4(0));
        distance = Max((box[entry.y] - origin.y) * inverse.y, distance);
        distance = Max((box[entry.z] - origin.z) * inverse.z, distance);
        limit = Min((box[exit.x] - origin.x) * inverse.x, limit);
        limit = Min((box[exit.y] - origin.y) * inverse.y, limit);
        limit = Min((box[exit.z] - origin.z) * inverse.z, limit);
        return LessEqualMask(distance, limit);
    }
};

/// Unused lanes are infinitely far away, so a limit must be finite to leave them out.
float FiniteLimit(float limit) { return limit > FLT_MAX ? FLT_MAX : limit; }

template <class Visit>
XG_INLINE void ForEachLane(uint32_t mask, Visit&& visit) {
    for (; mask != 0; mask &= mask - 1) visit(LowestSetBit(mask));
}

/// Fetches the branch below a cell, or else its first block.
XG_INLINE void PrefetchCell(const Tree& tree, uint32_t below, uint32_t firstBlock) {
    const Boxes* next = below != kNone ? &tree.branches[below].bounds : &tree.blocks[firstBlock].boxes;
    for (int line = 0; line < 4; ++line) Prefetch(reinterpret_cast<const char*>(next) + line * kCacheLine);
    Prefetch(&tree.nextBlock[firstBlock]);
}

template <class Test>
void Collect(OctreeId id, const Test& test, QueryOrder order, Array<Entity>& found) {
    const Tree* tree = Trees::Find(id);
    if (!tree) return;
    const auto passing = [&](const Boxes& boxes) { return test({boxes.rows[0]}) | test({boxes.rows[0] + 4}) << 4; };
    const Branch* const branches = tree->branches.data();
    const Block* const blocks = tree->blocks.data();

    // Blocks wait in a list, so that they arrive from memory together while the walk goes on.
    uint32_t stack[kStackSize], waiting[8 * kLanes], waitingCount = 0;
    stack[0] = kOutside.Index();
    for (uint32_t top = 1; top != 0;) {
        const Branch& branch = branches[stack[--top]];
        ForEachLane(passing(branch.bounds), [&](int cell) {
            const uint32_t below = stack[top] = branch.below[cell],
                           first = waiting[waitingCount] = branch.firstBlock[cell];
            top += below != kNone;
            waitingCount += first != kNone;
            PrefetchCell(*tree, below, first);
        });
        if (top != 0 && waitingCount + kLanes <= std::size(waiting)) continue;
        for (const uint32_t first : Span(waiting, std::exchange(waitingCount, 0)))
            for (uint32_t index = first; index != kNone; index = tree->nextBlock[index])
                ForEachLane(passing(blocks[index].boxes), [&](int lane) { found.Push(blocks[index].entities[lane]); });
    }
    if (order == QueryOrder::ByEntity)
        std::sort(found.begin(), found.end(), [](Entity a, Entity b) { return a.index < b.index; });
}

/// The best hits so far, in order.
class Ranking {
public:
    Ranking(Span<OctreeHit> storage, float maxDistance) : hits(storage), limit(FiniteLimit(maxDistance)) {}

    float Limit() const { return limit; }
    uint32_t Count() const { return count; }

    XG_INLINE void Offer(OctreeHit hit) {
        const auto beats = [&](const OctreeHit& other) {
            return hit.distance < other.distance ||
                   (hit.distance == other.distance && hit.entity.index < other.entity.index);
        };
        if (count < hits.size()) {
            ++count;
        } else if (!beats(hits[count - 1])) {
            return;
        }
        uint32_t at = count - 1;
        for (; at != 0 && beats(hits[at - 1]); --at) hits[at] = hits[at - 1];
        hits[at] = hit;
        if (count == hits.size()) limit = hits[count - 1].distance;
    }

private:
    Span<OctreeHit> hits;
    float limit;
    uint32_t count = 0;
};

/// Depth first, nearer cells before further ones, skipping those that can no longer improve the ranking.
template <class Metric>
uint32_t Closest(OctreeId id, const Metric& metric, float maxDistance, Span<OctreeHit> hits) {
    const Tree* tree = Trees::Find(id);
    if (!tree || hits.empty() || !(maxDistance >= 0)) return 0;
    Ranking ranking(hits, maxDistance);
    float distances[kLanes];
    const auto measure = [&](const Boxes& boxes) {
        const Float4 limit = Splat4(ranking.Limit());
        Float4 low, high;
        const uint32_t mask = metric({boxes.rows[0]}, limit, low) | metric({boxes.rows[0] + 4}, limit, high) << 4;
        Store4(distances, low);
        Store4(distances + 4, high);
        return mask;
    };

    struct Pending {
        float distance;
        uint32_t below, firstBlock;
    } stack[kStackSize];
    const Branch& outside = tree->branches[kOutside.Index()];
    stack[0] = {0, outside.below[0], outside.firstBlock[0]};
    for (uint32_t top = 1; top != 0;) {
        const Pending cell = stack[--top];
        if (cell.distance > ranking.Limit()) continue;
        for (uint32_t index = cell.firstBlock; index != kNone; index = tree->nextBlock[index]) {
            const Block& block = tree->blocks[index];
            ForEachLane(measure(block.boxes),
                        [&](int lane) { ranking.Offer({block.entities[lane], distances[lane]}); });
        }
        if (cell.below == kNone) continue;
        const Branch& branch = tree->branches[cell.below];
        ForEachLane(measure(branch.bounds), [&, bottom = top](int lane) {
            PrefetchCell(*tree, branch.below[lane], branch.firstBlock[lane]);
            uint32_t at = top++;
            for (; at != bottom && stack[at - 1].distance < distances[lane]; --at) stack[at] = stack[at - 1];
            stack[at] = {distances[lane], branch.below[lane], branch.firstBlock[lane]};
        });
    }
    return ranking.Count();
}

void VisitCells(const Tree& tree, const Branch& branch, uint32_t depth, FunctionRef<bool(const OctreeNode&)> visit) {
    const float half = branch.halfSize / 2;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
        if (!branch.IsOccupied(lane)) continue;
        const bool descend =
            visit({Box::Around(branch.CellCenter(lane), {half, half, half}), depth, branch.count[lane]});
        if (descend && branch.below[lane] != kNone)
            VisitCells(tree, tree.branches[branch.below[lane]], depth + 1, visit);
    }
}

void VisitNodes(const Tree& tree, FunctionRef<bool(const OctreeNode&)> visit) {
    const Branch& outside = tree.branches[kOutside.Index()];
    if (outside.below[0] != kNone) {
        const Branch& root = tree.branches[outside.below[0]];
        const Box cube = Box::Around(root.center, {root.halfSize, root.halfSize, root.halfSize});
        if (visit({cube, 0, outside.count[0]})) VisitCells(tree, root, 1, visit);
    } else if (tree.Count() != 0) {
        Box all;
        for (uint32_t index = outside.firstBlock[0]; index != kNone; index = tree.nextBlock[index])
            for (uint32_t lane = 0; lane < kLanes; ++lane) all = Merge(all, tree.blocks[index].boxes.Get(lane));
        visit({all, 0, tree.Count()});
    }
}

} // namespace
} // namespace xg::octree

using namespace xg;
using namespace xg::octree;

void xg_octree_query_box(OctreeId id, const Box* box, QueryOrder order, Array<Entity>* found) {
    found->Clear();
    Collect(id, BoxTest{Splat3(box->min), Splat3(box->max)}, order, *found);
}

void xg_octree_query_sphere(OctreeId id, const Sphere* sphere, QueryOrder order, Array<Entity>* found) {
    found->Clear();
    if (!IsFinite(sphere->center) || !(sphere->radius >= 0)) return;
    const SquaredDistance metric{Splat3(sphere->center)};
    const Float4 limit = Splat4(FiniteLimit(sphere->radius * sphere->radius));
    const auto test = [&](Half box) {
        Float4 distance;
        return metric(box, limit, distance);
    };
    Collect(id, test, order, *found);
}

void xg_octree_query_frustum(OctreeId id, const Frustum* frustum, QueryOrder order, Array<Entity>* found) {
    found->Clear();
    Collect(id, FrustumTest(*frustum), order, *found);
}

uint32_t xg_octree_raycast(OctreeId id, const Ray* ray, float maxDistance, Span<OctreeHit> hits) {
    if (!IsFinite(ray->origin) || !IsFinite(ray->direction)) return 0;
    return Closest(id, RayEntry(*ray), maxDistance, hits);
}

uint32_t xg_octree_nearest(OctreeId id, const Vec3* point, float maxDistance, Span<OctreeHit> hits) {
    if (!IsFinite(*point) || maxDistance < 0) return 0;
    const uint32_t count = Closest(id, SquaredDistance{Splat3(*point)}, maxDistance * maxDistance, hits);
    for (OctreeHit& hit : hits.Slice(0, count)) hit.distance = Sqrt(hit.distance);
    return count;
}

Code xg_octree_visit_nodes(OctreeId id, FunctionRef<bool(const OctreeNode&)> visit) {
    return Trees::With(id, [&](const Tree& tree) { VisitNodes(tree, visit); });
}
