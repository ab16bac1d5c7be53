#pragma once

#include "checked_device.h"

#include <memory>

namespace xg::gpu {

Result<std::unique_ptr<CheckedDevice>> OpenDevice(const DeviceDesc& desc);
/// Null if it is not open.
CheckedDevice* FindDevice(DeviceId id);

} // namespace xg::gpu
