// Two copies of the software Vulkan driver, made to look and fail like a laptop's GPUs. The test program defines some
// of the loader's functions, so the Vulkan module calls these in their place.
#pragma once

#include "test.h"

#include <xg/render/software_driver.h>

#include <vulkan/vulkan_core.h>

#include <atomic>

namespace test {

struct FakeGpus {
    struct Gpu {
        const char* name;
        VkPhysicalDeviceType type;
        uint64_t megabytes;
        std::atomic<bool> refusesSwapChains = false, failsToPresent = false;
        VkPhysicalDevice handle = VK_NULL_HANDLE;
    };

    FakeGpus();
    ~FakeGpus();

    // The loader lists the weaker first.
    Gpu integrated{"Frugal 100", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 8192};
    Gpu discrete{"Mighty 9000", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 8192};
    Gpu* opened = nullptr;

    /// While it is set, a present does not return. It gives up after a minute.
    std::atomic<bool> isCovered = false;
    std::atomic<bool> isPresentBlocked = false;
    std::atomic<int> acquires = 0, presents = 0;
    std::atomic<VkPresentModeKHR> presentMode = VK_PRESENT_MODE_MAX_ENUM_KHR;

private:
    xg::gpu::backend::ScopedEnvironment drivers, unforced{"XGE_SOFTWARE_DRIVER", ""};
};

} // namespace test
