// Shows finished pictures in a window, following its size.
#pragma once

#include "objects.h"

namespace xg::gpu::vulkan {

class Swapchain {
public:
    explicit Swapchain(const Context& owner) : context(owner) {}
    ~Swapchain();
    void Attach(const DeviceDesc& desc) {
        window = desc.window;
        vsync = desc.vsync;
    }

    /// Gets the next image, which is ready when `acquired` is signalled. False when there is none to draw into now.
    Result<bool> Acquire(VkSemaphore acquired, bool srgb);
    void RecordCopy(VkCommandBuffer commands, Texture& source, TextureState state) const;
    /// For the submission of that copy to signal.
    VkSemaphore Copied() const { return copied[current]; }
    Result<> Present();

private:
    Result<> Rebuild();
    void ReleaseSemaphores();

    const Context& context;
    WindowId window{};
    bool vsync = true, isSrgb = false, stale = true;
    VkExtent2D windowSize{}, extent{};
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    std::vector<VkImage> images;
    std::vector<VkSemaphore> copied; ///< by image, as only acquiring an image again shows that its last wait is over
    uint32_t current = 0;
};

} // namespace xg::gpu::vulkan
