// A flip-model swap chain. Its buffers take the size of the picture, and the system stretches them over the window.
#pragma once

#include "resources.h"

namespace xg::gpu::d3d12 {

class Swapchain {
public:
    explicit Swapchain(Context& owner) : context(owner) {}
    Result<> Attach(const DeviceDesc& desc);

    /// False when there is no window to see it in now.
    Result<bool> RecordCopy(ID3D12GraphicsCommandList* commands, const Texture& source, TextureState state);
    Result<> Present() { return Expect(chain->Present(vsync ? 1 : 0, 0), "Present"); }

private:
    static constexpr UINT kBuffers = 3;

    Result<> Fit(UINT newWidth, UINT newHeight);

    Context& context;
    WindowId window{};
    HWND handle = nullptr;
    bool vsync = true;
    UINT width = 0, height = 0;
    ComPtr<IDXGISwapChain3> chain;
    ComPtr<ID3D12Resource> buffers[kBuffers];
};

} // namespace xg::gpu::d3d12
