#include "hierarchy.h"

#include <xg/ecs/pending.h>

#include <algorithm>

namespace xg::scene {
namespace {

Error CycleError(Entity child, Entity parent) {
    return Fail(Code::Cycle, "entity {} cannot be a child of {}: that would make a cycle", child, parent);
}

struct NewParent {
    Entity entity;
    Keep keep;
};

Code SetParentLate(ecs::WorldId world, Entity child, const NewParent& parent) {
    return xg_scene_set_parent(world, child, parent.entity, parent.keep);
}

Code DestroyLate(ecs::WorldId world, Entity root, Entity) { return xg_scene_destroy_recursive(world, root); }

} // namespace

using ecs::CallAfterQuery;
using ecs::IsPending;

Hierarchy::Hierarchy(ecs::World& owner)
    : world(*ecs::internal::Worlds::Find(owner.Id())), entities(owner.Id()),
      parents(owner, ecs::Events::All | ecs::kOnlyDifferences),
      deaths(owner, ecs::Events::Removed | ecs::kOnlyDifferences) {}

/// A restore can bring back an entity that an unchanged Parent names. That counts as a change of the Parent, for
/// everyone who follows those.
void Hierarchy::NoticeRevivedParents() {
    for (const auto& archetype : world.archetypes) {
        ecs::internal::Column* column = archetype->count > 0 ? archetype->Find(TypeOf<Parent>().key) : nullptr;
        if (!column) continue;
        const Parent* named = column->values.Data<Parent>();
        for (uint32_t row = 0; row < archetype->count; ++row)
            if (nodes[archetype->Entities()[row].index].parent == kNone && world.Find(named[row].entity))
                column->MarkWritten(row);
    }
}

void Hierarchy::Sync() {
    if (nodes.size() < world.recordCount) {
        nodes.resize(world.recordCount);
        links.resize(world.recordCount);
    }
    for (const Entity dead : deaths.Poll().removed) {
        if (dead.index >= nodes.size()) continue;
        while (nodes[dead.index].firstChild != kNone) Detach(nodes[dead.index].firstChild);
    }
    if (std::exchange(revivals, world.revivals) != world.revivals) NoticeRevivedParents();

    // All old links go before any new one comes, so that a parent and its child may trade places in one batch.
    const ecs::Changes changes = parents.Poll();
    for (const Entity child : changes.removed)
        if (child.index < nodes.size()) Detach(child.index);
    requests.clear();
    for (const Span<const Entity>& children : {Span<const Entity>(waiting), changes.added, changes.changed}) {
        for (const Entity child : children) {
            const Parent* wanted = entities.Get<const Parent>(child);
            const uint32_t former = wanted ? nodes[child.index].parent : kNone;
            if (!wanted || (former != kNone && EntityAt(former) == wanted->entity)) continue;
            requests.push_back({child, former});
            Detach(child.index);
        }
    }
    waiting.clear();
    for (const Request& request : requests) Resolve(request);
}

void Hierarchy::Resolve(const Request& request) {
    const Entity child = request.child, parent = entities.Get<const Parent>(child)->entity;
    if (nodes[child.index].parent != kNone) return; // it was listed twice
    if (!world.Find(parent)) {
        const bool isReserved = parent.index < world.recordCount && EntityAt(parent.index) == parent &&
                                world.Records()[parent.index].archetype == ecs::internal::Record::kReserved;
        if (isReserved && (waiting.empty() || waiting.back() != child)) waiting.push_back(child);
        return;
    }
    if (!IsInSubtree(parent.index, child.index)) return Attach(child.index, parent.index);

    LogError("{}", CycleError(child, parent).message);
    const bool canReturn = request.formerParent != kNone && !IsInSubtree(request.formerParent, child.index);
    entities.Get<Parent>(child)->entity = canReturn ? EntityAt(request.formerParent) : Entity();
    if (canReturn) Attach(child.index, request.formerParent);
}

void Hierarchy::Detach(uint32_t child) {
    const uint32_t parent = std::exchange(nodes[child].parent, kNone);
    if (parent == kNone) return;
    const uint32_t next = links[child].nextSibling, previous = links[child].previousSibling;
    (previous == kNone ? nodes[parent].firstChild : links[previous].nextSibling) = next;
    if (next != kNone) links[next].previousSibling = previous;
    NoteMoved(child);
}

void Hierarchy::Attach(uint32_t child, uint32_t parent) {
    const uint32_t next = std::exchange(nodes[parent].firstChild, child);
    if (next != kNone) links[next].previousSibling = child;
    links[child].nextSibling = next;
    links[child].previousSibling = kNone;
    nodes[child].parent = parent;
    NoteMoved(child);
}

void Hierarchy::NoteMoved(uint32_t index) {
    if (!std::exchange(links[index].moved, true)) moved.push_back(index);
}

/// A parents-first walk that needs no stack.
uint32_t Hierarchy::NextInSubtree(uint32_t index, uint32_t root) const {
    if (nodes[index].firstChild != kNone) return nodes[index].firstChild;
    for (; index != root; index = nodes[index].parent)
        if (links[index].nextSibling != kNone) return links[index].nextSibling;
    return kNone;
}

/// Climbs from `index` while walking the subtree of `root`, and stops when either ends. The cost is the smaller of the
/// two, so building a long chain is cheap from either end.
bool Hierarchy::IsInSubtree(uint32_t index, uint32_t root) const {
    for (uint32_t counter = root; index != kNone && counter != kNone; counter = NextInSubtree(counter, root)) {
        if (index == root) return true;
        index = nodes[index].parent;
    }
    return false;
}

Span<const uint32_t> Hierarchy::TakeMoved() {
    Sync();
    taken.clear();
    std::swap(taken, moved);
    RenewDepths();
    return taken;
}

/// Forgets the depths in the moved subtrees and then works them out, so that nested moves cost one visit each.
void Hierarchy::RenewDepths() {
    scratch.clear();
    const auto forget = [&](uint32_t index) {
        if (std::exchange(nodes[index].depth, kNone) != kNone) scratch.push_back(index);
    };
    for (const uint32_t index : taken) forget(index);
    for (size_t at = 0; at < scratch.size(); ++at) ForEachChild(scratch[at], forget);

    for (const uint32_t top : taken) {
        links[top].moved = false;
        const uint32_t above = nodes[top].parent;
        if (nodes[top].depth != kNone || (above != kNone && nodes[above].depth == kNone)) continue;
        for (uint32_t index = top; index != kNone; index = NextInSubtree(index, top))
            nodes[index].depth = nodes[index].parent == kNone ? 0 : nodes[nodes[index].parent].depth + 1;
    }
}

Code Hierarchy::SyncFor(Entity entity) {
    if (!world.Find(entity)) return xg_ecs_expect_alive(world.id, entity);
    Sync();
    return Code::Ok;
}

Code Hierarchy::SetParent(Entity child, Entity parent, Keep keep) {
    const bool isChildPending = IsPending(world.id, child), isParentPending = IsPending(world.id, parent);
    if (!isChildPending) XG_TRY(SyncFor(child));
    if (parent.generation >= ecs::internal::kProvisionalGeneration)
        return Fail(Code::InvalidState, "the parent was made inside a job, where an entity has no lasting name");
    if (parent && !isParentPending && !world.Find(parent))
        return Fail(Code::InvalidHandle, "the parent, entity {}, is not alive", parent);
    if (isChildPending || (isParentPending && keep == Keep::World))
        return CallAfterQuery<SetParentLate>(world.id, child, NewParent{parent, keep}).GetError();
    if (parent && IsInSubtree(parent.index, child.index)) return CycleError(child, parent);

    if (keep == Keep::World && entities.Has<Transform>(child)) {
        const Mat4 matrix = Inverse(WorldMatrixAt(parent ? parent.index : kNone)) * WorldMatrixAt(child.index);
        if (!IsFinite(Determinant3(matrix)))
            return Fail(Code::InvalidArgument, "entity {} cannot keep its world pose under {}, whose scale is zero",
                        child, parent);
        *entities.Get<Transform>(child) = Transform::FromMatrix(matrix);
    }
    if (Parent* link = entities.Get<Parent>(child)) {
        link->entity = parent;
    } else if (parent || world.IsDeferring()) { // an earlier SetParent may be waiting to add the component
        entities.Add(child, Parent{parent});
    }
    return Code::Ok;
}

Code Hierarchy::GetChildren(Entity parent, Array<Entity>& children) {
    children.Clear();
    XG_TRY(SyncFor(parent));
    ForEachChild(parent.index, [&](uint32_t child) { children.Push(EntityAt(child)); });
    std::sort(children.begin(), children.end(), [](Entity a, Entity b) { return a.index < b.index; });
    return Code::Ok;
}

Code Hierarchy::DestroyRecursive(Entity root) {
    if (world.IsDeferring()) {
        // The subtree may have entities that the query has made, which are in no list yet.
        XG_TRY(CallAfterQuery<DestroyLate>(world.id, root, Entity()));
        if (IsPending(world.id, root)) return Code::Ok;
    }
    XG_TRY(SyncFor(root));
    scratch.clear();
    for (uint32_t index = root.index; index != kNone; index = NextInSubtree(index, root.index))
        scratch.push_back(index);
    // The order decides which ids are given out next, so it must not depend on the order in which links were made.
    std::sort(scratch.begin(), scratch.end());
    for (const uint32_t index : scratch) entities.Destroy(EntityAt(index));
    return Code::Ok;
}

Mat4 Hierarchy::WorldMatrixAt(uint32_t index) const {
    Mat4 matrix;
    for (; index != kNone; index = nodes[index].parent) {
        const Transform* local = entities.Get<Transform>(EntityAt(index));
        if (!local) break;
        matrix = local->ToMatrix() * matrix;
    }
    return matrix;
}

Code Hierarchy::ComputeWorldMatrix(Entity entity, Mat4& matrix) {
    XG_TRY(SyncFor(entity));
    matrix = WorldMatrixAt(entity.index);
    return Code::Ok;
}

} // namespace xg::scene

using namespace xg;
using scene::Hierarchy;
using scene::WithResource;

Code xg_scene_set_parent(ecs::WorldId world, Entity child, Entity parent, Keep keep) {
    return WithResource<Hierarchy>(world, [&](Hierarchy& links) { return links.SetParent(child, parent, keep); });
}

Code xg_scene_get_children(ecs::WorldId world, Entity parent, Array<Entity>* children) {
    return WithResource<Hierarchy>(world, [&](Hierarchy& links) { return links.GetChildren(parent, *children); });
}

Code xg_scene_destroy_recursive(ecs::WorldId world, Entity root) {
    return WithResource<Hierarchy>(world, [&](Hierarchy& links) { return links.DestroyRecursive(root); });
}

Code xg_scene_compute_world_matrix(ecs::WorldId world, Entity entity, Mat4* matrix) {
    return WithResource<Hierarchy>(world, [&](Hierarchy& links) { return links.ComputeWorldMatrix(entity, *matrix); });
}
