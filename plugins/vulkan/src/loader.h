// On Windows, vulkan-1.dll comes with the graphics driver and may be absent. So the module does not import it: each
// function is a pointer of the same name, filled when the first device is opened. On Linux the loader is linked.
#pragma once

#include <xg/base/result.h>

#if XG_WINDOWS
#define VK_NO_PROTOTYPES
#define VMA_STATIC_VULKAN_FUNCTIONS 1
#include <vulkan/vulkan_core.h>

#define XG_VULKAN_FUNCTION(name) inline PFN_##name name = nullptr;
#include <vulkan_functions.inc>
#undef XG_VULKAN_FUNCTION
#endif

namespace xg::gpu::vulkan {

/// Call it before any function of Vulkan.
Result<> OpenLoader();

} // namespace xg::gpu::vulkan
