#include "tree.h"

#include <xg/tasks/worker_pool.h>

#include <bit>

namespace xg::octree {
namespace {

// The gap between these keeps a box that comes and goes from splitting and merging a cell each time.
constexpr uint32_t kSplitAbove = 32;
constexpr uint32_t kMergeAt = 16;

// Sizes are powers of two, so the two limits on a branch's half size bound the depth.
constexpr float kSmallestBranch = 0x1p-8f;
constexpr float kLargestBranch = 0x1p27f;
static_assert(kLargestBranch / kSmallestBranch == static_cast<float>(uint64_t{1} << (kMaxOctreeDepth - 1)));
/// The root does not grow to hold boxes beyond this distance, where floats are whole units apart.
constexpr float kReach = 0x1p24f;

constexpr uint32_t kIndexLimit = 1 << 27;

float Largest(Vec3 v) { return Max(Max(v.x, v.y), v.z); }

bool Encloses(const Box& outer, const Box& inner) {
    return (outer.min.x <= inner.min.x) & (outer.min.y <= inner.min.y) & (outer.min.z <= inner.min.z) &
           (outer.max.x >= inner.max.x) & (outer.max.y >= inner.max.y) & (outer.max.z >= inner.max.z);
}

/// Finite and not empty.
bool IsStorable(const Box& box) {
    const Vec3 size = box.max - box.min;
    if (size.x >= 0 && size.y >= 0 && size.z >= 0 && size.x + size.y + size.z < kInfinity) return true;
    return IsFinite(box.min) && IsFinite(box.max) && !box.IsEmpty();
}

bool HasNaN(Vec3 v) { return !(Abs(v.x) + Abs(v.y) + Abs(v.z) >= 0); }

Error Refusal(Entity entity, const Box& box) {
    if (!entity) return Fail(Code::InvalidArgument, "the null entity cannot have a box");
    if (entity.index >= kIndexLimit)
        return Fail(Code::LimitExceeded, "entity {}: an octree takes indices below {}", entity, kIndexLimit);
    return Fail(Code::InvalidArgument, "entity {}: its box from ({}, {}, {}) to ({}, {}, {}) {}", entity, box.min.x,
                box.min.y, box.min.z, box.max.x, box.max.y, box.max.z,
                HasNaN(box.min) || HasNaN(box.max) ? "holds NaN" : "is infinite");
}

} // namespace

Tree::Extent::Extent(const Box& box) : center(box.Center()), size(Largest(box.max - box.min)) {}

bool Tree::Extent::FitsIn(const Branch& branch) const {
    return Max(size, Largest(Abs(center - branch.center))) <= branch.halfSize;
}

void Tree::Clear() {
    branches.Clear();
    branches.GrowTo(1);
    blocks.Clear();
    blocks.GrowTo(1);
    nextBlock.assign(1, kNone);
    items.Clear();
    spareBranches.clear();
    spareBlocks = kNone;
    itemCount = 0;
}

bool Tree::Holds(Entity entity) const {
    return entity && entity.index < items.size() && items[entity.index].generation == entity.generation;
}

bool Tree::Find(Entity entity, Box& box) const {
    if (!Holds(entity)) return false;
    const Place place = items[entity.index].place;
    box = blocks[place.Index()].boxes.Get(place.Lane());
    return true;
}

Code Tree::Set(Span<const Entity> entities, Span<const Box> boxes, const Executor& executor) {
    if (entities.size() != boxes.size())
        return Fail(Code::InvalidArgument, "{} entities came with {} boxes", entities.size(), boxes.size());
    constexpr size_t kPerJob = 2048;
    if (executor.threadCount == 1 || entities.size() <= kPerJob) return SetInTurn(entities, boxes);

    // Most moves change nothing but the box itself, and threads can share those.
    settled.resize(entities.size());
    ParallelRanges(executor, entities.size(), kPerJob, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            PrefetchAhead(entities, i);
            settled[i] = MoveInPlace(entities[i], boxes[i]);
        }
    });
    unsettledEntities.clear();
    unsettledEntities.reserve(entities.size());
    unsettledBoxes.clear();
    unsettledBoxes.reserve(entities.size());
    for (size_t i = 0; i < entities.size(); ++i)
        if (!settled[i]) {
            unsettledEntities.push_back(entities[i]);
            unsettledBoxes.push_back(boxes[i]);
        }
    return SetInTurn(unsettledEntities, unsettledBoxes);
}

XG_INLINE bool Tree::MoveInPlace(Entity entity, const Box& box) {
    if (!Holds(entity) || box.IsEmpty()) return false;
    const Item& item = items[entity.index];
    const Box bounds = branches[item.cell.Index()].bounds.Get(item.cell.Lane());
    if (!Encloses(bounds, box) || !BelongsIn(item.cell, Extent(box))) return false;
    blocks[item.place.Index()].boxes.Set(item.place.Lane(), box);
    return true;
}

Code Tree::SetInTurn(Span<const Entity> entities, Span<const Box> boxes) {
    Error firstError;
    for (size_t i = 0; i < entities.size(); ++i) {
        PrefetchAhead(entities, i);
        if (MoveInPlace(entities[i], boxes[i])) continue;
        const Box& box = boxes[i];
        if (entities[i] && entities[i].index < kIndexLimit && IsStorable(box)) {
            SetOne(entities[i], box);
        } else if (box.IsEmpty() && !HasNaN(box.min) && !HasNaN(box.max)) {
            Remove(entities[i]);
        } else if (firstError.code == Code::Ok) {
            firstError = Refusal(entities[i], box);
        }
    }
    return firstError;
}

/// In two stages, for the two dependent cache misses of a move.
XG_INLINE void Tree::PrefetchAhead(Span<const Entity> entities, size_t at) const {
    constexpr size_t kAhead = 8;
    if (at + 2 * kAhead >= entities.size()) return;
    const uint32_t soon = entities[at + kAhead].index, later = entities[at + 2 * kAhead].index;
    if (later < items.size()) Prefetch(&items[later]);
    if (soon >= items.size()) return;
    const Item& item = items[soon];
    const Branch& branch = branches[item.cell.Index()];
    for (int row = 0; row < 6; row += 2) {
        Prefetch(blocks[item.place.Index()].boxes.rows[row]);
        Prefetch(branch.bounds.rows[row]);
    }
    Prefetch(blocks[item.place.Index()].entities);
    Prefetch(branch.below);
    Prefetch(&branch.center);
}

void Tree::SetOne(Entity entity, const Box& box) {
    items.GrowTo(entity.index + 1);
    const Item old = items[entity.index];
    if (old.generation == entity.generation && BelongsIn(old.cell, Extent(box))) {
        blocks[old.place.Index()].boxes.Set(old.place.Lane(), box);
        return Enlarge(old.cell, box);
    }
    items[entity.index].generation = entity.generation;
    if (old.generation == 0) {
        ++itemCount;
        return Insert(entity, box, kOutside);
    }
    Unlink(old);
    Insert(entity, box, old.cell);
    Tidy(old.cell);
}

bool Tree::Remove(Entity entity) {
    if (!Holds(entity)) return false;
    const Item old = std::exchange(items[entity.index], {});
    --itemCount;
    Unlink(old);
    Tidy(old.cell);
    return true;
}

XG_INLINE bool Tree::BelongsIn(Place cell, const Extent& extent) {
    if (cell == kOutside) return Below(cell) == kNone;
    const Branch& branch = branches[cell.Index()];
    return extent.FitsIn(branch) && branch.LaneOf(extent.center) == cell.Lane() &&
           (Below(cell) == kNone || extent.size > branch.halfSize / 2);
}

/// Climbs from `start` only as far as it must, so a short move costs the same in a tree of any size.
void Tree::Insert(Entity entity, const Box& box, Place start) {
    const Extent extent(box);
    Place cell = start;
    while (cell != kOutside && !extent.FitsIn(branches[cell.Index()])) cell = branches[cell.Index()].parent;
    if (cell != kOutside) {
        cell = Place::At(cell.Index(), branches[cell.Index()].LaneOf(extent.center));
    } else if (Below(kOutside) != kNone) {
        GrowRootToward(extent);
    }
    for (uint32_t below; (below = Below(cell)) != kNone;) {
        const Branch& branch = branches[below];
        if (cell == kOutside ? !extent.FitsIn(branch) : extent.size > branch.halfSize) break;
        cell = Place::At(below, branch.LaneOf(extent.center));
    }
    Append(cell, entity, box);
    Enlarge(cell, box);
    if (CountIn(cell) > kSplitAbove && Below(cell) == kNone) Split(cell);
}

XG_INLINE void Tree::Enlarge(Place cell, const Box& box) {
    for (;; cell = branches[cell.Index()].parent) { // kOutside is its own parent, and by then encloses the box
        Boxes& bounds = branches[cell.Index()].bounds;
        const Box before = bounds.Get(cell.Lane());
        if (Encloses(before, box)) return;
        bounds.Set(cell.Lane(), Merge(before, box));
    }
}

void Tree::Append(Place cell, Entity entity, const Box& box) {
    uint32_t& first = branches[cell.Index()].firstBlock[cell.Lane()];
    const uint32_t lane = CountIn(cell)++ % kLanes;
    if (lane == 0) {
        if (spareBlocks == kNone) {
            spareBlocks = static_cast<uint32_t>(blocks.size());
            blocks.GrowTo(blocks.size() + 1);
            nextBlock.push_back(kNone);
        }
        const uint32_t block = std::exchange(spareBlocks, nextBlock[spareBlocks]);
        nextBlock[block] = std::exchange(first, block);
    }
    blocks[first].boxes.Set(lane, box);
    blocks[first].entities[lane] = entity;
    items[entity.index].cell = cell;
    items[entity.index].place = Place::At(first, lane);
}

/// Fills the item's place with the last box of its cell.
void Tree::Unlink(const Item& item) {
    uint32_t& first = branches[item.cell.Index()].firstBlock[item.cell.Lane()];
    const uint32_t lane = --CountIn(item.cell) % kLanes;
    Block& last = blocks[first];
    if (item.place != Place::At(first, lane)) {
        Block& block = blocks[item.place.Index()];
        block.boxes.Set(item.place.Lane(), last.boxes.Get(lane));
        block.entities[item.place.Lane()] = last.entities[lane];
        items[last.entities[lane].index].place = item.place;
    }
    last.boxes.Set(lane, {});
    if (lane != 0) return;
    const uint32_t emptied = std::exchange(first, nextBlock[first]);
    nextBlock[emptied] = std::exchange(spareBlocks, emptied);
}

/// Empties the cell, then calls visit(entity, box) for what it held. The visitor may refill it.
template <class Visit>
void Tree::Drain(Place cell, Visit&& visit) {
    uint32_t left = std::exchange(CountIn(cell), 0);
    for (uint32_t index = std::exchange(branches[cell.Index()].firstBlock[cell.Lane()], kNone); index != kNone;) {
        const Block block = std::exchange(blocks[index], {});
        const uint32_t emptied = std::exchange(index, nextBlock[index]);
        nextBlock[emptied] = std::exchange(spareBlocks, emptied);
        do {
            --left;
            visit(block.entities[left % kLanes], block.boxes.Get(left % kLanes));
        } while (left % kLanes != 0);
    }
}

uint32_t Tree::AddBranch(Place parent, Vec3 center, float halfSize) {
    if (spareBranches.empty()) {
        spareBranches.push_back(static_cast<uint32_t>(branches.size()));
        branches.GrowTo(branches.size() + 1);
        spareBranches.reserve(std::bit_ceil(branches.size())); // so that merging never allocates
    }
    const uint32_t index = spareBranches.back();
    spareBranches.pop_back();
    branches[index] = {.center = center, .halfSize = halfSize, .parent = parent};
    return Below(parent) = index;
}

void Tree::GrowRootToward(const Extent& extent) {
    if (!(Max(extent.size, Largest(Abs(extent.center))) <= kReach)) return;
    for (uint32_t old = Below(kOutside); !extent.FitsIn(branches[old]); old = Below(kOutside)) {
        const Branch root = branches[old];
        if (root.halfSize == kLargestBranch) return;
        const uint32_t corner = root.LaneOf(extent.center);
        const bool keepOld = root.OccupiedCells() != 0;
        if (!keepOld) spareBranches.push_back(old);
        const uint32_t grown = AddBranch(kOutside, Lerp(root.center, root.CellCenter(corner), 2), 2 * root.halfSize);
        if (!keepOld) continue;
        const Place cell = Place::At(grown, corner ^ 7);
        Below(cell) = old;
        branches[old].parent = cell;
        for (uint32_t lane = 0; lane < kLanes; ++lane)
            if (root.IsOccupied(lane)) Enlarge(cell, root.bounds.Get(lane));
    }
}

bool Tree::Split(Place cell) {
    const Branch& branch = branches[cell.Index()];
    if (cell == kOutside) {
        // The first root starts at the origin. It then grows to hold the boxes, and shrinks to fit them.
        AddBranch(cell, {}, 1);
    } else {
        const float halfSize = branch.halfSize / 2;
        const float coarsestStep = Largest(Abs(branch.center)) * 0x1p-22f; // floats could not tell finer cells apart
        if (halfSize < Max(kSmallestBranch, coarsestStep)) return false;
        AddBranch(cell, branch.CellCenter(cell.Lane()), halfSize);
    }
    Drain(cell, [&](Entity entity, const Box& box) { Insert(entity, box, cell); });
    if (cell == kOutside) ShrinkRoot();
    return true;
}

/// Moves the boxes of a nearly empty branch up into its parent cell.
bool Tree::Collapse(uint32_t index) {
    const Place parent = branches[index].parent;
    uint32_t total = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane)
        total += branches[index].below[lane] == kNone ? branches[index].count[lane] : kMergeAt + 1;
    if (total > kMergeAt || total + CountIn(parent) > kMergeAt) return false;
    for (uint32_t lane = 0; lane < kLanes; ++lane)
        Drain(Place::At(index, lane), [&](Entity entity, const Box& box) { Append(parent, entity, box); });
    Below(parent) = kNone;
    spareBranches.push_back(index);
    return true;
}

/// Restores the tree's shape after a box has left the cell.
void Tree::Tidy(Place cell) {
    if (CountIn(cell) > kMergeAt) return;
    if (Below(cell) != kNone) Collapse(Below(cell));
    for (;; cell = branches[cell.Index()].parent) {
        Branch& branch = branches[cell.Index()];
        if (!branch.IsOccupied(cell.Lane())) branch.bounds.Set(cell.Lane(), {});
        if (cell == kOutside || !Collapse(cell.Index())) break;
    }
    if (cell.Index() == Below(kOutside)) ShrinkRoot();
}

/// Drops the root for as long as one of its cells holds everything.
void Tree::ShrinkRoot() {
    for (uint32_t root; (root = Below(kOutside)) != kNone;) {
        const uint32_t occupied = branches[root].OccupiedCells();
        if (!std::has_single_bit(occupied)) return;
        const Place only = Place::At(root, LowestSetBit(occupied));
        if ((Below(only) == kNone && !Split(only)) || CountIn(only) != 0) return;
        Below(kOutside) = Below(only);
        branches[Below(only)].parent = kOutside;
        spareBranches.push_back(root);
    }
}

} // namespace xg::octree

using namespace xg;
using octree::Tree;
using octree::Trees;

OctreeId xg_octree_create() { return Trees::Adopt(std::make_unique<Tree>()); }
Code xg_octree_destroy(OctreeId id) { return Trees::Take(id) ? Code::Ok : Trees::Invalid(); }

Code xg_octree_set(OctreeId id, Span<const Entity> entities, Span<const Box> boxes, const Executor* executor) {
    return Trees::With(id, [&](Tree& tree) { return tree.Set(entities, boxes, executor ? *executor : Executor()); });
}

bool xg_octree_remove(OctreeId id, Entity entity) {
    Tree* tree = Trees::Find(id);
    return tree && tree->Remove(entity);
}

void xg_octree_clear(OctreeId id) {
    if (Tree* tree = Trees::Find(id)) tree->Clear();
}

uint32_t xg_octree_count(OctreeId id) {
    const Tree* tree = Trees::Find(id);
    return tree ? tree->Count() : 0;
}

bool xg_octree_find(OctreeId id, Entity entity, Box* box) {
    const Tree* tree = Trees::Find(id);
    return tree && tree->Find(entity, *box);
}
