// A flip-model swap chain. Its buffers take the size of the picture, and the system stretches them over the window.
#pragma once

#include "resources.h"

namespace xg::gpu::d3d12 {

class Swapchain {
public:
    explicit Swapchain(Context& owner) : context(owner) {}
    ~Swapchain() { Release(); }
    /// Makes the swap chain now, if there is a window. After a failure it holds nothing of the device.
    Result<> Attach(const DeviceDesc& desc);
    void SetVsync(bool wanted) { vsync = wanted; }
    /// Returns when the chain can take another frame.
    void AwaitRoom();

    /// False when there is no window to see it in now.
    Result<bool> RecordCopy(ID3D12GraphicsCommandList* commands, const Texture& source, TextureState state);
    Result<> Present();

private:
    static constexpr UINT kBuffers = 3;

    Result<> Fit(UINT newWidth, UINT newHeight);
    void Release();

    Context& context;
    WindowId window{};
    HWND handle = nullptr;
    bool vsync = true, hasRoom = false;
    UINT flags = 0;
    HANDLE room = nullptr; ///< signalled once for each frame that may be queued
    UINT width = 0, height = 0;
    ComPtr<IDXGISwapChain3> chain;
    ComPtr<ID3D12Resource> buffers[kBuffers];
};

} // namespace xg::gpu::d3d12
