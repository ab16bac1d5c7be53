#include "swapchain.h"

#include <xg/platform/window.h>

namespace xg::gpu::d3d12 {
namespace {

/// Without tearing, a display of variable refresh rate is driven at a fixed one.
bool AllowsTearing(const ComPtr<IDXGIFactory4>& factory) {
    ComPtr<IDXGIFactory5> newer;
    BOOL allowed = FALSE;
    return SUCCEEDED(factory.As(&newer)) &&
           SUCCEEDED(newer->CheckFeatureSupport(DXGI_FEATURE_PRESENT_ALLOW_TEARING, &allowed, sizeof allowed)) &&
           allowed;
}

} // namespace

Result<> Swapchain::Attach(const DeviceDesc& desc) {
    NativeWindow native;
    if (desc.window != WindowId()) XG_TRY(xg_window_native(desc.window, &native));
    if (native.system == Desktop::Win32) handle = reinterpret_cast<HWND>(native.window);
    window = desc.window;
    vsync = desc.vsync;
    if (!handle) return {};

    flags = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT;
    if (AllowsTearing(context.factory)) flags |= DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING;
    WindowState shape;
    XG_TRY(xg_window_state(window, &shape));
    Result<> made = Fit(Max(shape.width, 1U), Max(shape.height, 1U));
    if (!made) Release();
    return made;
}

void Swapchain::Release() {
    if (room) CloseHandle(std::exchange(room, nullptr));
    for (auto& buffer : buffers) buffer.Reset();
    chain.Reset();
    width = height = 0;
}

void Swapchain::AwaitRoom() {
    constexpr DWORD kPatienceMilliseconds = 100; // a covered window may take no frames at all
    if (room && !hasRoom) hasRoom = WaitForSingleObject(room, kPatienceMilliseconds) == WAIT_OBJECT_0;
}

Result<> Swapchain::Present() {
    AwaitRoom();
    hasRoom = false;
    const bool tears = !vsync && flags & DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING;
    return Expect(chain->Present(vsync ? 1 : 0, tears ? DXGI_PRESENT_ALLOW_TEARING : 0), "Present");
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
        D3D_TRY(chain->ResizeBuffers, kBuffers, newWidth, newHeight, kFormat, flags);
    } else {
        const DXGI_SWAP_CHAIN_DESC1 desc{newWidth,
                                         newHeight,
                                         kFormat,
                                         FALSE,
                                         {1, 0},
                                         DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         kBuffers,
                                         DXGI_SCALING_STRETCH,
                                         DXGI_SWAP_EFFECT_FLIP_DISCARD,
                                         DXGI_ALPHA_MODE_UNSPECIFIED,
                                         flags};
        ComPtr<IDXGISwapChain1> made;
        D3D_TRY(context.factory->CreateSwapChainForHwnd, context.queue.Get(), handle, &desc, nullptr, nullptr, &made);
        D3D_TRY(made.As, &chain);
        context.factory->MakeWindowAssociation(handle, DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER);
        chain->SetMaximumFrameLatency(backend::kFramesInFlight);
        room = chain->GetFrameLatencyWaitableObject();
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
    // Another adapter or backend may do better, so this counts as a loss.
    if (const Result<> fitted = Fit(source.desc.width, source.desc.height); !fitted)
        return Error{Code::DeviceLost, fitted.Message()};

    ID3D12Resource* target = buffers[chain->GetCurrentBackBufferIndex()].Get();
    const TemporaryState reading(commands, source.resource.Get(), source.Native(state),
                                 D3D12_RESOURCE_STATE_COPY_SOURCE);
    const TemporaryState writing(commands, target, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_DEST);
    commands->CopyResource(target, source.resource.Get());
    return true;
}

} // namespace xg::gpu::d3d12
