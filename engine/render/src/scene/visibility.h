// What one view can see, as a list of draws.
#pragma once

#include "scene/depth_order.h"
#include "scene/occluders.h"

#include <optional>

namespace xg::render {

class VisibleSet;

/// Where a sun's shadow map is read. A caster whose shadow cannot fall there is left out.
struct ShadowReceivers {
    VisibleSet* camera = nullptr; ///< updated already in this frame
    Mat4 viewProjection;          ///< the camera's
    float farthest = 0;           ///< the depth at which the camera stops reading this map
    Vec3 lightDirection;          ///< the way that the light travels
    float blur = 0;               ///< how far from a point its shadow may be looked up, in metres

    friend bool operator==(const ShadowReceivers&, const ShadowReceivers&) = default;
};

struct CullSettings {
    DepthView view;
    Viewer viewer;
    bool shadow = false;   ///< only casters count
    bool occlusion = true; ///< what lies behind solid meshes is left out
    std::optional<ShadowReceivers> receivers;

    friend bool operator==(const CullSettings&, const CullSettings&) = default;
};

/// One draw: a primitive, for a run of the view's slots.
struct Batch {
    const Group* group = nullptr;
    uint32_t primitive = 0, lod = 0;
    uint32_t first = 0, count = 0;
    uint32_t depthKey = 0; ///< of the nearest instance

    const MeshLod& Range() const { return group->mesh->RangeOf(primitive, lod); }
};

class VisibleSet {
public:
    /// Does nothing when neither the view nor the scene has changed. Returns the bytes uploaded.
    uint64_t Update(gpu::DeviceRef device, const Instances& instances, const CullSettings& settings);

    /// From near to far, except in a shadow's view.
    Span<const Batch> Solid() const { return solid; }
    /// From far to near.
    Span<const Batch> Blended() const { return blended; }
    gpu::BufferId SlotBuffer() const { return buffer.Get(); }
    uint32_t InstanceCount() const { return instanceCount; }
    uint64_t TriangleCount() const { return triangleCount; }

private:
    struct Pane {
        float depth;
        uint32_t order, slot;
        Batch batch;
    };

    // hidden_instances.cpp
    void DropHidden(const Instances& instances, bool viewLeapt);
    uint64_t DropHidden(const Squad& squad, float lowest);
    bool HidesManyCheap(float lowest);
    bool IsHidden(Vec3 center, Vec3 halfSize, float lowest);

    void GatherInView(const Instances& instances);
    uint32_t NearestKey(const Squad& squad) const;
    void ListSlots(const Squad& squad);
    void AddBatches(const Instances& instances, const Batch& whole);
    void SortPanes();
    uint32_t* Room(size_t count);

    CullSettings culledWith;
    uint64_t culledRevision = 0;
    InView inView;
    Occluders occluders;
    OcclusionBuffer occlusion;
    uint32_t thriftyUpdatesLeft = 0; ///< in which only a few occluders are drawn, since many hid too little
    bool wasThrifty = false;

    uint32_t instanceCount = 0;
    uint64_t triangleCount = 0;
    std::vector<uint32_t> nearestKeys; ///< by squad
    DepthOrder order;
    std::vector<Batch> solid, blended;
    std::vector<Pane> panes;
    std::vector<uint32_t> slots, uploaded; ///< these only grow; the counts say how much is in use
    uint32_t slotCount = 0, uploadedCount = 0;
    GrowingBuffer buffer{gpu::BufferUsage::Vertex, "visible instances"};
};

} // namespace xg::render
