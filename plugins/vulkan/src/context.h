// The instance, the device, its queues and its allocator.
#pragma once

#include "loader.h"

#include <xg/base/function.h>
#include <xg/render/adapter_choice.h>
#include <xg/render/backend.h>

#define VMA_DYNAMIC_VULKAN_FUNCTIONS 0
#define VMA_STATS_STRING_ENABLED 0
#define VMA_VULKAN_VERSION 1003000
#include <vk_mem_alloc.h>

#include <atomic>
#include <vector>

namespace xg::gpu::vulkan {

Result<> Expect(VkResult result, const char* call);

/// Calls a Vulkan function, and returns its failure.
#define VK_TRY(function, ...) XG_TRY(::xg::gpu::vulkan::Expect(function(__VA_ARGS__), #function))

/// The items that function(arguments..., &count, items) lists.
template <class T, class Function, class... Arguments>
std::vector<T> Enumerate(Function function, Arguments... arguments) {
    uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<T> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

struct Queue {
    uint32_t family = 0;
    VkQueue handle = VK_NULL_HANDLE;
};

class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Makes a device on each adapter in turn, until `prove` succeeds with one.
    Result<> Start(const DeviceDesc& desc, FunctionRef<Result<>()> prove);
    AdapterFacts DescribeAdapter() const;
    DeviceAbilities DescribeAbilities() const;
    void DescribeMemory(DeviceMemory& memory) const;
    /// For validation messages and debuggers.
    void Name(VkObjectType type, void* object, StringView name) const;
    /// Lets both queues use a buffer or an image.
    template <class CreateInfo>
    void Share(CreateInfo& info) const {
        if (graphics.family == transfer.family) return;
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = 2;
        info.pQueueFamilyIndices = families;
    }

    VkInstance instance = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkPhysicalDevice adapter = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceFeatures features{}; ///< those enabled
    VkDevice device = VK_NULL_HANDLE;
    Queue graphics;
    Queue transfer; ///< the graphics queue again, where there is none for transfers alone
    VmaAllocator allocator = nullptr;
    std::atomic<uint64_t> validationErrors = 0;

private:
    Result<> CreateInstance(const DeviceDesc& desc);
    std::vector<VkPhysicalDevice> ListAdapters(Driver driver) const;
    Result<> OpenAdapter(VkPhysicalDevice candidate, WindowId window);
    void CloseAdapter();
    bool ChooseQueues(VkPhysicalDevice candidate);
    Result<> CreateDevice();

    uint32_t families[2] = {};
    bool knowsBudget = false;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    PFN_vkSetDebugUtilsObjectNameEXT setName = nullptr;
};

} // namespace xg::gpu::vulkan
