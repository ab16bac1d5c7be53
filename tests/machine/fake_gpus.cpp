#include "fake_gpus.h"

#include <xg/platform/module.h>

#include <cstdio>
#include <filesystem>

using test::FakeGpus;

namespace {

std::atomic<FakeGpus*> current = nullptr;

void* RealFunction(const char* name) {
    static auto* loader = new xg::SharedLibrary(UNWRAP(xg::SharedLibrary::Open("libvulkan.so.1")));
    return loader->Symbol(name);
}

FakeGpus::Gpu* Find(VkPhysicalDevice handle) {
    FakeGpus* gpus = current;
    if (!gpus) return nullptr;
    return gpus->integrated.handle == handle ? &gpus->integrated : &gpus->discrete;
}

/// The loader takes one library only once, so the second is a copy.
std::string TwoDrivers() {
    static const test::TempDir folder;
    const std::string toolchain = xg::GetEnvironment("XGE_TOOLCHAIN").c_str();
    std::filesystem::copy_file(toolchain + "/lib/libvulkan_lvp.so", folder / "twin.so",
                               std::filesystem::copy_options::skip_existing);
    folder.Write("twin.json", R"({"file_format_version": "1.0.0",
        "ICD": {"api_version": "1.3.0", "library_path": "./twin.so"}})");
    // The copy finds the libraries that it needs only if they are loaded already.
    UNWRAP(xg::SharedLibrary::Open(toolchain + "/lib/libvulkan_lvp.so")).Keep();
    return toolchain + "/share/vulkan/icd.d/lvp_icd.x86_64.json:" + folder / "twin.json";
}

} // namespace

FakeGpus::FakeGpus() : drivers("VK_DRIVER_FILES", TwoDrivers()) { current = this; }
FakeGpus::~FakeGpus() { current = nullptr; }

#define REAL(name) reinterpret_cast<PFN_##name>(RealFunction(#name))
#define STAND_IN extern "C" __attribute__((visibility("default")))

STAND_IN VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
    const VkResult result = REAL(vkEnumeratePhysicalDevices)(instance, count, devices);
    if (FakeGpus* gpus = current; gpus && devices && *count == 2) {
        gpus->integrated.handle = devices[0];
        gpus->discrete.handle = devices[1];
    }
    return result;
}

STAND_IN void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    REAL(vkGetPhysicalDeviceProperties)(device, properties);
    if (const FakeGpus::Gpu* gpu = Find(device)) {
        properties->deviceType = gpu->type;
        std::snprintf(properties->deviceName, sizeof properties->deviceName, "%s", gpu->name);
    }
}

STAND_IN void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
    REAL(vkGetPhysicalDeviceMemoryProperties)(device, memory);
    if (const FakeGpus::Gpu* gpu = Find(device)) memory->memoryHeaps[0].size = gpu->megabytes << 20;
}

STAND_IN VkResult vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                                 const VkAllocationCallbacks* allocator, VkDevice* device) {
    if (FakeGpus* gpus = current) gpus->opened = Find(adapter);
    return REAL(vkCreateDevice)(adapter, info, allocator, device);
}

STAND_IN VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                                       const VkAllocationCallbacks* allocator, VkSwapchainKHR* chain) {
    if (FakeGpus* gpus = current) {
        if (gpus->opened->refusesSwapChains) return VK_ERROR_INITIALIZATION_FAILED;
        gpus->presentMode = info->presentMode;
    }
    return REAL(vkCreateSwapchainKHR)(device, info, allocator, chain);
}

STAND_IN VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, uint64_t timeout, VkSemaphore semaphore,
                                        VkFence fence, uint32_t* image) {
    const VkResult result =
        REAL(vkAcquireNextImageKHR)(device, chain, current ? UINT64_MAX : timeout, semaphore, fence, image);
    if (FakeGpus* gpus = current; gpus && result >= VK_SUCCESS) ++gpus->acquires;
    return result;
}

STAND_IN VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
    FakeGpus* gpus = current;
    if (!gpus) return REAL(vkQueuePresentKHR)(queue, info);
    for (const double end = xg::NowSeconds() + 60; gpus->isCovered && xg::NowSeconds() < end; xg::SleepSeconds(0.001))
        gpus->isPresentBlocked = true;
    gpus->isPresentBlocked = false;
    gpus->isCovered = false;
    ++gpus->presents;
    const VkResult result = REAL(vkQueuePresentKHR)(queue, info);
    return gpus->opened->failsToPresent ? VK_ERROR_SURFACE_LOST_KHR : result;
}
