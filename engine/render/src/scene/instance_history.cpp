#include "scene/instance_history.h"

#include <algorithm>
#include <bit>

namespace xg::render {

uint64_t UploadMarked(gpu::DeviceRef device, GrowingBuffer& buffer, Span<const InstanceData> instances,
                      Span<const uint64_t> marks) {
    uint64_t bytes = 0;
    const auto upload = [&](size_t first, size_t end) {
        if (first == end) return;
        const Bytes range = AsBytes(instances.Slice(first, end - first));
        device.Update(buffer.Get(), static_cast<uint32_t>(first * sizeof(InstanceData)), range);
        bytes += range.size();
    };
    if (buffer.Reserve(device, instances.size() * sizeof(InstanceData))) {
        upload(0, instances.size());
        return bytes;
    }

    constexpr size_t kBridgedGap = 8; // copying a few clean instances costs less than another command
    size_t first = 0, end = 0;
    for (size_t word = 0; word < marks.size(); ++word) {
        for (uint64_t bits = marks[word]; bits != 0; bits &= bits - 1) {
            const size_t slot = word * 64 + static_cast<size_t>(std::countr_zero(bits));
            if (first == end || slot > end + kBridgedGap) {
                upload(first, end);
                first = slot;
            }
            end = slot + 1;
        }
    }
    upload(first, end);
    return bytes;
}

void InstanceHistory::Forget(uint32_t slot) {
    if (slot >= earlier.size()) return;
    earlier[slot].tint.a = 0;
    stale[slot / 64] |= uint64_t{1} << slot % 64;
}

uint64_t InstanceHistory::Advance(gpu::DeviceRef device, Span<const InstanceData> drawn, Span<const uint64_t> changed,
                                  Span<const Vec4> poses) {
    const auto known = static_cast<uint32_t>(earlier.size());
    earlier.resize(drawn.size());
    stale.resize(changed.size());
    for (uint32_t slot = known; slot < drawn.size(); ++slot) Forget(slot);
    uint64_t bytes = UploadMarked(device, instanceBuffer, earlier, stale);

    std::copy(changed.begin(), changed.end(), stale.begin());
    for (uint32_t slot = known; slot < drawn.size(); ++slot) Forget(slot);
    for (size_t word = 0; word < stale.size(); ++word) {
        for (uint64_t bits = stale[word]; bits != 0; bits &= bits - 1) {
            const size_t slot = word * 64 + static_cast<size_t>(std::countr_zero(bits));
            earlier[slot] = drawn[slot];
            earlier[slot].tint.a = 1;
        }
    }

    if (arePosesStale) {
        poseBuffer.Assign(device, AsBytes(earlierPoses));
        bytes += AsBytes(earlierPoses).size();
    }
    arePosesStale = !std::equal(poses.begin(), poses.end(), earlierPoses.begin(), earlierPoses.end());
    if (arePosesStale) earlierPoses.assign(poses.begin(), poses.end());
    return bytes;
}

} // namespace xg::render
