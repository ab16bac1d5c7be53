#include "swapchain.h"

#include "barriers.h"

#include <xg/platform/window.h>

#include <algorithm>

namespace xg::gpu::vulkan {
namespace {

/// A blit keeps bytes as they are when both sides are sRGB, or neither is.
Result<VkFormat> ChooseFormat(const Context& context, bool srgb) {
    const VkFormat bgra = srgb ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_B8G8R8A8_UNORM;
    const VkFormat rgba = srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    for (const auto [format, space] :
         Enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, context.adapter, context.surface))
        if (space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR && (format == bgra || format == rgba)) return format;
    return Fail(Code::Unsupported, "the window offers no format with 8 bits a channel");
}

VkPresentModeKHR ChooseMode(const Context& context, bool vsync) {
    const auto offered =
        Enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, context.adapter, context.surface);
    for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR})
        if (!vsync && std::ranges::count(offered, mode) > 0) return mode;
    return VK_PRESENT_MODE_FIFO_KHR;
}

VkOffset3D Corner(uint32_t width, uint32_t height) {
    return {static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
}

} // namespace

Result<> Swapchain::Attach(const DeviceDesc& desc) {
    window = desc.window;
    vsync = desc.vsync;
    if (window == WindowId()) return {};
    WindowState state;
    XG_TRY(xg_window_state(window, &state));
    windowSize = {state.width, state.height};
    Result<> made = CreateSemaphores();
    if (made) made = Rebuild();
    if (!made) Release();
    return made;
}

Result<> Swapchain::CreateSemaphores() {
    const VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (VkSemaphore& semaphore : acquired) VK_TRY(vkCreateSemaphore, context.device, &binary, nullptr, &semaphore);
    return {};
}

void Swapchain::Release() {
    if (std::exchange(holdsImage, false)) { // a semaphore must not go while its signal is still to come
        const VkSemaphoreSubmitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, Acquired(), 0,
                                         VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        const VkSubmitInfo2 info{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &wait};
        vkQueueSubmit2(context.graphics.handle, 1, &info, VK_NULL_HANDLE);
        vkQueueWaitIdle(context.graphics.handle);
    }
    ReleaseSemaphores();
    for (VkSemaphore& semaphore : acquired)
        if (semaphore) vkDestroySemaphore(context.device, std::exchange(semaphore, VK_NULL_HANDLE), nullptr);
    if (handle) vkDestroySwapchainKHR(context.device, std::exchange(handle, VK_NULL_HANDLE), nullptr);
    stale = true;
}

void Swapchain::ReleaseSemaphores() {
    for (VkSemaphore semaphore : copied) vkDestroySemaphore(context.device, semaphore, nullptr);
    copied.clear();
}

/// Leaves the swap chain stale if the surface has no area.
Result<> Swapchain::Rebuild() {
    VK_TRY(vkQueueWaitIdle, context.graphics.handle);
    XG_TRY_ASSIGN(const VkFormat format, ChooseFormat(context, isSrgb));
    const VkPresentModeKHR mode = ChooseMode(context, vsync);
    VkSurfaceCapabilitiesKHR limits;
    VK_TRY(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, context.adapter, context.surface, &limits);
    if (!(limits.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return Fail(Code::Unsupported, "the window's images cannot be copied to");
    extent = limits.currentExtent;
    if (extent.width == UINT32_MAX)
        extent = {std::clamp(windowSize.width, limits.minImageExtent.width, limits.maxImageExtent.width),
                  std::clamp(windowSize.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
    if (extent.width == 0 || extent.height == 0) return {};

    const VkCompositeAlphaFlagsKHR alphas = limits.supportedCompositeAlpha; // the lowest bit is "opaque"
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = context.surface,
        .minImageCount = std::clamp(3U, limits.minImageCount, limits.maxImageCount ? limits.maxImageCount : UINT32_MAX),
        .imageFormat = format,
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = limits.currentTransform,
        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),
        .presentMode = mode,
        .clipped = VK_TRUE,
        .oldSwapchain = std::exchange(handle, VK_NULL_HANDLE)};
    const VkResult made = vkCreateSwapchainKHR(context.device, &info, nullptr, &handle);
    if (made != VK_SUCCESS) handle = VK_NULL_HANDLE;
    vkDestroySwapchainKHR(context.device, info.oldSwapchain, nullptr);
    ReleaseSemaphores();
    if (made == VK_ERROR_OUT_OF_DATE_KHR) return {};
    XG_TRY(Expect(made, "vkCreateSwapchainKHR"));

    images = Enumerate<VkImage>(vkGetSwapchainImagesKHR, context.device, handle);
    const VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    while (copied.size() < images.size())
        VK_TRY(vkCreateSemaphore, context.device, &binary, nullptr, &copied.emplace_back());
    stale = false;
    return {};
}

Result<bool> Swapchain::Acquire(bool srgb) {
    if (holdsImage) return true;
    if (window == WindowId()) return false;
    WindowState state;
    XG_TRY(xg_window_state(window, &state));
    if (state.width == 0 || state.height == 0) return false;
    stale = stale || state.width != windowSize.width || state.height != windowSize.height || srgb != isSrgb;
    windowSize = {state.width, state.height};
    isSrgb = srgb;

    // A covered window may hand out no images at all, and the game must go on.
    constexpr uint64_t kPatienceNanoseconds = 100'000'000;
    for (int attempt = 0; attempt < 2; ++attempt) {
        // Another adapter or backend may do better, so this counts as a loss.
        if (const Result<> rebuilt = stale ? Rebuild() : Result<>(); !rebuilt)
            return Error{Code::DeviceLost, rebuilt.Message()};
        if (stale) break;
        const VkResult result =
            vkAcquireNextImageKHR(context.device, handle, kPatienceNanoseconds, Acquired(), VK_NULL_HANDLE, &current);
        stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
        if (result == VK_ERROR_OUT_OF_DATE_KHR) continue;
        if (const Result<> given = Expect(result, "vkAcquireNextImageKHR"); !given)
            return Error{Code::DeviceLost, given.Message()};
        holdsImage = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        return holdsImage;
    }
    return false;
}

void Swapchain::RecordCopy(VkCommandBuffer commands, Texture& source, TextureState state) const {
    constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;
    // These are the stages at which the submission waits for the image, and signals that it is copied.
    constexpr Use kAcquired{kTransferStages}, kPresented{kTransferStages, 0, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkImage target = images[current];
    const Use usual = UseOf(source, state);
    const VkImageBlit whole{{kColor, 0, 0, 1},
                            {{}, Corner(source.desc.width, source.desc.height)},
                            {kColor, 0, 0, 1},
                            {{}, Corner(extent.width, extent.height)}};
    Record(commands, {ImageBarrier(source, usual, kCopySource), ImageBarrier(target, kColor, kAcquired, kCopyTarget)});
    vkCmdBlitImage(commands, source.image, kCopySource.layout, target, kCopyTarget.layout, 1, &whole,
                   VK_FILTER_NEAREST);
    Record(commands, {ImageBarrier(source, kCopySource, usual), ImageBarrier(target, kColor, kCopyTarget, kPresented)});
}

Result<> Swapchain::Present() {
    holdsImage = false;
    ++presents;
    const VkPresentInfoKHR info{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &copied[current], 1, &handle, &current};
    const VkResult result = vkQueuePresentKHR(context.graphics.handle, &info);
    if (result != VK_ERROR_OUT_OF_DATE_KHR && result != VK_SUBOPTIMAL_KHR) return Expect(result, "vkQueuePresentKHR");
    stale = true;
    return {};
}

} // namespace xg::gpu::vulkan
