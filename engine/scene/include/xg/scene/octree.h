// A dynamic octree of boxes. It needs no world: an Entity is only the key of a box.
#pragma once

#include <xg/base/executor.h>
#include <xg/base/handle.h>
#include <xg/base/ids.h>
#include <xg/base/result.h>
#include <xg/math/shapes.h>

namespace xg {

enum class OctreeId : uint64_t {};

inline constexpr uint32_t kMaxOctreeDepth = 36;

enum class QueryOrder : uint32_t {
    ByEntity, ///< by rising index, so the same for the same boxes however the tree came to hold them
    Any,      ///< saves the sort; keep it out of a simulation
};

struct OctreeHit {
    Entity entity;
    float distance = 0;
};

struct OctreeNode {
    Box cell;
    uint32_t depth = 0;    ///< zero for the root
    uint32_t boxCount = 0; ///< of this node alone
};

} // namespace xg

XG_API xg::OctreeId xg_octree_create();
XG_API xg::Code xg_octree_destroy(xg::OctreeId octree);
XG_API xg::Code xg_octree_set(xg::OctreeId octree, xg::Span<const xg::Entity> entities, xg::Span<const xg::Box> boxes,
                              const xg::Executor* executor);
XG_API bool xg_octree_remove(xg::OctreeId octree, xg::Entity entity);
XG_API void xg_octree_clear(xg::OctreeId octree);
XG_API uint32_t xg_octree_count(xg::OctreeId octree);
XG_API bool xg_octree_find(xg::OctreeId octree, xg::Entity entity, xg::Box* box);
XG_API void xg_octree_query_box(xg::OctreeId octree, const xg::Box* box, xg::QueryOrder order,
                                xg::Array<xg::Entity>* found);
XG_API void xg_octree_query_sphere(xg::OctreeId octree, const xg::Sphere* sphere, xg::QueryOrder order,
                                   xg::Array<xg::Entity>* found);
XG_API void xg_octree_query_frustum(xg::OctreeId octree, const xg::Frustum* frustum, xg::QueryOrder order,
                                    xg::Array<xg::Entity>* found);
XG_API uint32_t xg_octree_raycast(xg::OctreeId octree, const xg::Ray* ray, float maxDistance,
                                  xg::Span<xg::OctreeHit> hits);
XG_API uint32_t xg_octree_nearest(xg::OctreeId octree, const xg::Vec3* point, float maxDistance,
                                  xg::Span<xg::OctreeHit> hits);
XG_API xg::Code xg_octree_visit_nodes(xg::OctreeId octree, xg::FunctionRef<bool(const xg::OctreeNode&)> visit);

namespace xg {

/// Any number of threads may query it while none changes it. As a resource, it holds the world's WorldBounds.
class Octree {
public:
    OctreeId Id() const { return id.Get(); }

    /// Adds the entity's box or moves it; an empty box removes it. A box that holds NaN or is infinite is refused,
    /// naming the entity, which keeps the box that it had.
    Result<> Set(Entity entity, const Box& box) { return SetMany({&entity, 1}, {&box, 1}); }
    /// Faster than one by one in a large tree. It sets every good box, and reports the first bad one.
    /// With threads to use, an entity may be listed only once.
    Result<> SetMany(Span<const Entity> entities, Span<const Box> boxes, const Executor& executor = {}) {
        return Check(xg_octree_set(Id(), entities, boxes, &executor));
    }
    bool Remove(Entity entity) { return xg_octree_remove(Id(), entity); }
    void Clear() { xg_octree_clear(Id()); }

    uint32_t Count() const { return xg_octree_count(Id()); }
    /// Empty when the entity has none.
    Box BoxOf(Entity entity) const {
        Box box;
        xg_octree_find(Id(), entity, &box);
        return box;
    }

    /// Replaces the contents of `found` with the entities whose boxes touch the shape.
    void Query(const Box& box, Array<Entity>& found, QueryOrder order = QueryOrder::ByEntity) const {
        xg_octree_query_box(Id(), &box, order, &found);
    }
    void Query(const Sphere& sphere, Array<Entity>& found, QueryOrder order = QueryOrder::ByEntity) const {
        xg_octree_query_sphere(Id(), &sphere, order, &found);
    }
    void Query(const Frustum& frustum, Array<Entity>& found, QueryOrder order = QueryOrder::ByEntity) const {
        xg_octree_query_frustum(Id(), &frustum, order, &found);
    }

    /// The first box that the ray enters. The entity is null for a miss.
    OctreeHit Raycast(const Ray& ray, float maxDistance = kInfinity) const {
        OctreeHit hit;
        Raycast(ray, {&hit, 1}, maxDistance);
        return hit;
    }
    /// These two fill as much of `hits` as they can and return that part: nearest first, then by entity index.
    Span<OctreeHit> Raycast(const Ray& ray, Span<OctreeHit> hits, float maxDistance = kInfinity) const {
        return hits.Slice(0, xg_octree_raycast(Id(), &ray, maxDistance, hits));
    }
    Span<OctreeHit> Nearest(Vec3 point, Span<OctreeHit> hits, float maxDistance = kInfinity) const {
        return hits.Slice(0, xg_octree_nearest(Id(), &point, maxDistance, hits));
    }

    /// Calls visit(const OctreeNode&) on each occupied node, parents first. It may return false to skip those below.
    template <class Visit>
    void VisitNodes(Visit&& visit) const {
        (void)xg_octree_visit_nodes(Id(), [&](const OctreeNode& node) {
            if constexpr (std::is_void_v<decltype(visit(node))>) {
                visit(node);
                return true;
            } else {
                return visit(node);
            }
        });
    }

private:
    Owned<OctreeId, xg_octree_destroy> id{xg_octree_create()};
};

} // namespace xg
