// Shows finished pictures in a window, following its size.
#pragma once

#include "objects.h"

namespace xg::gpu::vulkan {

class Swapchain {
public:
    explicit Swapchain(const Context& owner) : context(owner) {}
    ~Swapchain() { Release(); }
    /// Makes the swap chain now, if there is a window. After a failure it holds nothing of the device.
    Result<> Attach(const DeviceDesc& desc);
    void SetVsync(bool wanted) { stale |= std::exchange(vsync, wanted) != wanted; }

    /// Gets the next image, unless one is held already. False when there is none to draw into now.
    Result<bool> Acquire(bool srgb);
    /// The same, ahead of the frame that needs it. That frame meets any failure again.
    void AcquireEarly() { (void)Acquire(isSrgb); }
    /// Signalled when that image is ready.
    VkSemaphore Acquired() const { return acquired[presents % backend::kFramesInFlight]; }
    void RecordCopy(VkCommandBuffer commands, Texture& source, TextureState state) const;
    /// For the submission of that copy to signal.
    VkSemaphore Copied() const { return copied[current]; }
    Result<> Present();

private:
    Result<> Rebuild();
    Result<> CreateSemaphores();
    void ReleaseSemaphores();
    void Release();

    const Context& context;
    WindowId window{};
    bool vsync = true, isSrgb = true, stale = true, holdsImage = false;
    VkExtent2D windowSize{}, extent{};
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    std::vector<VkImage> images;
    std::vector<VkSemaphore> copied; ///< by image, as only acquiring an image again shows that its last wait is over
    uint32_t current = 0;
    VkSemaphore acquired[backend::kFramesInFlight] = {};
    uint64_t presents = 0;
};

} // namespace xg::gpu::vulkan
