// What one view can see, as a list of draws.
#pragma once

#include "scene/instances.h"

namespace xg::render {

struct CullSettings {
    Mat4 viewProjection;
    bool shadow = false; ///< only casters count, and those behind the near plane do too

    // Of the camera, in a shadow's view as well, so that a mesh and its shadow agree.
    Vec3 eye, forward;
    bool orthographic = false;
    /// The size of one metre, seen from one metre away, in units of the allowed error. Zero keeps full detail.
    float detail = 0;

    friend bool operator==(const CullSettings&, const CullSettings&) = default;
};

/// One draw: a primitive, for a run of the view's slots.
struct Batch {
    const Group* group = nullptr;
    uint32_t primitive = 0, lod = 0;
    uint32_t first = 0, count = 0;

    const MeshLod& Range() const {
        const Primitive& part = group->mesh->primitives[primitive];
        return part.lods[Min(lod, part.lodCount - 1)];
    }
};

class VisibleSet {
public:
    /// Does nothing when neither the view nor the scene has changed. Returns the bytes uploaded.
    uint64_t Update(gpu::DeviceRef device, const Instances& instances, const CullSettings& settings);

    Span<const Batch> Solid() const { return solid; }
    /// From far to near.
    Span<const Batch> Blended() const { return blended; }
    gpu::BufferId SlotBuffer() const { return buffer.Get(); }
    uint32_t InstanceCount() const { return instanceCount; }

private:
    struct Pane {
        float depth;
        uint32_t order, slot;
        Batch batch;
    };

    void AddGroup(const Instances& instances, const Group& group, Span<const Plane> planes);
    void AddBatches(const Instances& instances, const Group& group, uint32_t lod, uint32_t first);
    void SortPanes();
    uint32_t* Room(size_t count);

    CullSettings culledWith;
    uint64_t culledRevision = 0;
    uint32_t instanceCount = 0;
    std::vector<Batch> solid, blended;
    std::vector<Pane> panes;
    std::vector<uint32_t> slots, uploaded; ///< these only grow; the counts say how much is in use
    uint32_t slotCount = 0, uploadedCount = 0;
    std::vector<uint64_t> lodMasks;
    GrowingBuffer buffer{gpu::BufferUsage::Vertex, "visible instances"};
};

} // namespace xg::render
