// A box belongs to the cell that holds its centre, at the deepest level where it is no larger than the cell. Queries
// never look at cells: they test, eight at a time, bounds fitted around what each cell has held.
#pragma once

#include <base/internal/handles.h>
#include <ecs/internal/storage.h>
#include <xg/scene/octree.h>

#include <vector>

namespace xg::octree {

inline constexpr uint32_t kLanes = 8;
/// Index zero is never a child branch, a block in use or an item's place.
inline constexpr uint32_t kNone = 0;

/// Eight boxes, one coordinate a row. An unused lane is an empty box, which no query touches.
struct Boxes {
    static constexpr int kMin = 0, kMax = 3;
    float rows[6][kLanes];

    Boxes() {
        for (uint32_t lane = 0; lane < kLanes; ++lane) Set(lane, {});
    }
    Box Get(uint32_t lane) const {
        return {{rows[0][lane], rows[1][lane], rows[2][lane]}, {rows[3][lane], rows[4][lane], rows[5][lane]}};
    }
    void Set(uint32_t lane, const Box& box) {
        rows[0][lane] = box.min.x;
        rows[1][lane] = box.min.y;
        rows[2][lane] = box.min.z;
        rows[3][lane] = box.max.x;
        rows[4][lane] = box.max.y;
        rows[5][lane] = box.max.z;
    }
};

/// A lane of a branch or of a block.
struct Place {
    uint32_t bits = 0;

    static constexpr Place At(uint32_t index, uint32_t lane) { return {index * kLanes + lane}; }
    constexpr uint32_t Index() const { return bits / kLanes; }
    constexpr uint32_t Lane() const { return bits % kLanes; }
    friend constexpr bool operator==(Place, Place) = default;
};

/// The cell above the root. It holds all of a small tree's boxes, and those too far out or too large for a root.
inline constexpr Place kOutside;

/// A cube cut into eight cells.
struct alignas(64) Branch {
    Boxes bounds;
    uint32_t below[kLanes] = {};      ///< the branch that subdivides each cell
    uint32_t firstBlock[kLanes] = {}; ///< of a cell's blocks, only the first may be partly full
    uint32_t count[kLanes] = {};
    Vec3 center;
    float halfSize = 0;
    Place parent;

    uint32_t LaneOf(Vec3 point) const {
        return (point.x >= center.x) + 2 * (point.y >= center.y) + 4 * (point.z >= center.z);
    }
    Vec3 CellCenter(uint32_t lane) const {
        const float step = halfSize / 2;
        return center + Vec3{lane & 1 ? step : -step, lane & 2 ? step : -step, lane & 4 ? step : -step};
    }
    bool IsOccupied(uint32_t lane) const { return count[lane] != 0 || below[lane] != kNone; }
    uint32_t OccupiedCells() const {
        uint32_t mask = 0;
        for (uint32_t lane = 0; lane < kLanes; ++lane) mask |= uint32_t{IsOccupied(lane)} << lane;
        return mask;
    }
};

struct alignas(64) Block {
    Boxes boxes;
    Entity entities[kLanes];
};

/// An array that is on huge pages once it is large, so that scattered moves and queries do not miss the TLB.
template <class T>
class PagedArray {
public:
    T* data() const { return buffer.Data<T>(); }
    T& operator[](size_t index) const { return data()[index]; }
    size_t size() const { return count; }

    void Clear() { count = 0; }
    void GrowTo(size_t size) {
        if (size * sizeof(T) > buffer.Capacity()) buffer.Reserve(Max(size, 2 * count) * sizeof(T));
        for (; count < size; ++count) new (data() + count) T();
    }

private:
    ecs::internal::Buffer buffer;
    size_t count = 0;
};

class Tree {
public:
    Tree() { Clear(); }

    void Clear();
    Code Set(Span<const Entity> entities, Span<const Box> boxes, const Executor& executor);
    bool Remove(Entity entity);
    bool Find(Entity entity, Box& box) const;
    uint32_t Count() const { return itemCount; }

    PagedArray<Branch> branches; ///< the first only carries kOutside
    PagedArray<Block> blocks;
    std::vector<uint32_t> nextBlock;

private:
    struct Item {
        uint32_t generation = 0; ///< zero when absent
        Place cell;
        Place place;
    };
    /// What decides a box's cell.
    struct Extent {
        explicit Extent(const Box& box);
        bool FitsIn(const Branch& branch) const;
        Vec3 center;
        float size;
    };

    uint32_t& Below(Place cell) { return branches[cell.Index()].below[cell.Lane()]; }
    uint32_t& CountIn(Place cell) { return branches[cell.Index()].count[cell.Lane()]; }
    bool Holds(Entity entity) const;
    void PrefetchAhead(Span<const Entity> entities, size_t at) const;

    Code SetInTurn(Span<const Entity> entities, Span<const Box> boxes);
    bool MoveInPlace(Entity entity, const Box& box);
    void SetOne(Entity entity, const Box& box);
    bool BelongsIn(Place cell, const Extent& extent);
    void Insert(Entity entity, const Box& box, Place start);
    void Enlarge(Place cell, const Box& box);
    void Append(Place cell, Entity entity, const Box& box);
    void Unlink(const Item& item);
    template <class Visit>
    void Drain(Place cell, Visit&& visit);

    uint32_t AddBranch(Place parent, Vec3 center, float halfSize);
    void GrowRootToward(const Extent& extent);
    bool Split(Place cell);
    bool Collapse(uint32_t branch);
    void Tidy(Place cell);
    void ShrinkRoot();

    PagedArray<Item> items; ///< by entity index
    std::vector<uint32_t> spareBranches;
    /// Scratch space for Set, kept to avoid allocating.
    std::vector<uint8_t> settled;
    std::vector<Entity> unsettledEntities;
    std::vector<Box> unsettledBoxes;
    uint32_t spareBlocks = kNone;
    uint32_t itemCount = 0;
};

using Trees = internal::Handles<OctreeId, Tree>;

} // namespace xg::octree
