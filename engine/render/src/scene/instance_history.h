// Where instances were in the frame before, from which temporal anti-aliasing finds their motion.
#pragma once

#include "resources/held.h"
#include "resources/shader_data.h"

#include <vector>

namespace xg::render {

/// Copies the instances whose bits are set into the buffer, or all of them if it had to grow. Returns the bytes.
uint64_t UploadMarked(gpu::DeviceRef device, GrowingBuffer& buffer, Span<const InstanceData> instances,
                      Span<const uint64_t> marks);

class InstanceHistory {
public:
    /// For a slot that has taken another instance, or another mesh.
    void Forget(uint32_t slot);
    /// Gives the device the frame before, and keeps this one. `changed` has a bit for each slot. Returns the bytes.
    uint64_t Advance(gpu::DeviceRef device, Span<const InstanceData> drawn, Span<const uint64_t> changed,
                     Span<const Vec4> poses);

    gpu::BufferId InstanceBuffer() const { return instanceBuffer.Get(); }
    gpu::BufferId PoseBuffer() const { return poseBuffer.Get(); }

private:
    std::vector<InstanceData> earlier; ///< the alpha of a tint says whether there was an instance
    std::vector<uint64_t> stale;       ///< where the device's copy of that differs
    std::vector<Vec4> earlierPoses;
    bool arePosesStale = false;
    GrowingBuffer instanceBuffer{gpu::BufferUsage::Storage, "earlier instances"},
        poseBuffer{gpu::BufferUsage::Storage, "earlier poses"};
};

} // namespace xg::render
