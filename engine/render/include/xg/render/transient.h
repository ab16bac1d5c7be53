// For a layer that makes so much data each frame that copying it would count.
#pragma once

#include <xg/render/device.h>

XG_API xg::Code xg_gpu_transient_reserve(xg::gpu::DeviceId device, uint32_t size, xg::gpu::BufferRange* range,
                                         void** memory);

namespace xg::gpu {

/// As DeviceRef::Transient, but you write the data, before the first draw that uses it. Never read that memory: it may
/// be very slow to.
inline Result<BufferRange> ReserveTransient(DeviceRef device, uint32_t size, void*& memory) {
    BufferRange range;
    XG_TRY(xg_gpu_transient_reserve(device.Id(), size, &range, &memory));
    return range;
}

} // namespace xg::gpu
