#include "swapchain.h"

#include <xg/platform/window.h>

namespace xg::gpu::d3d12 {

Result<> Swapchain::Attach(const DeviceDesc& desc) {
    NativeWindow native;
    if (desc.window != WindowId()) XG_TRY(xg_window_native(desc.window, &native));
    if (native.system == Desktop::Win32) handle = reinterpret_cast<HWND>(native.window);
    window = desc.window;
    vsync = desc.vsync;
    return {};
}

Result<> Swapchain::Fit(UINT newWidth, UINT newHeight) {
    // The flip model has no sRGB formats, but a copy from one keeps its bytes.
    constexpr DXGI_FORMAT kFormat = DXGI_FORMAT_R8G8B8A8_UNORM;
    if (newWidth == width && newHeight == height) return {};
    width = height = 0;
    if (chain) {
        // Resizing needs every reference to the buffers gone, the GPU's too.
        XG_TRY(context.WaitUntilIdle());
        for (auto& buffer : buffers) buffer.Reset();
        D3D_TRY(chain->ResizeBuffers, kBuffers, newWidth, newHeight, kFormat, 0);
    } else {
        const DXGI_SWAP_CHAIN_DESC1 desc{newWidth,
                                         newHeight,
                                         kFormat,
                                         FALSE,
                                         {1, 0},
                                         DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         kBuffers,
                                         DXGI_SCALING_STRETCH,
                                         DXGI_SWAP_EFFECT_FLIP_DISCARD};
        ComPtr<IDXGISwapChain1> made;
        D3D_TRY(context.factory->CreateSwapChainForHwnd, context.queue.Get(), handle, &desc, nullptr, nullptr, &made);
        D3D_TRY(made.As, &chain);
        context.factory->MakeWindowAssociation(handle, DXGI_MWA_NO_ALT_ENTER);
    }
    for (UINT index = 0; index < kBuffers; ++index) D3D_TRY(chain->GetBuffer, index, IID_PPV_ARGS(&buffers[index]));
    width = newWidth;
    height = newHeight;
    return {};
}

Result<bool> Swapchain::RecordCopy(ID3D12GraphicsCommandList* commands, const Texture& source, TextureState state) {
    WindowState shape;
    if (handle) XG_TRY(xg_window_state(window, &shape));
    if (shape.width == 0 || shape.height == 0) return false;
    XG_TRY(Fit(source.desc.width, source.desc.height));

    ID3D12Resource* target = buffers[chain->GetCurrentBackBufferIndex()].Get();
    const TemporaryState reading(commands, source.resource.Get(), source.Native(state),
                                 D3D12_RESOURCE_STATE_COPY_SOURCE);
    const TemporaryState writing(commands, target, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_DEST);
    commands->CopyResource(target, source.resource.Get());
    return true;
}

} // namespace xg::gpu::d3d12
