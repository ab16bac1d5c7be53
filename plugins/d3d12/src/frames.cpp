// Frames in flight: their command allocators, and submission.
#include "d3d12_backend.h"

#include <xg/platform/module.h>

namespace xg::gpu::d3d12 {

Result<> Backend::Start(const DeviceDesc& desc) {
    constexpr D3D12_COMMAND_LIST_TYPE kDirect = D3D12_COMMAND_LIST_TYPE_DIRECT;
    XG_TRY(context.Start(desc, [&] { return swapchain.Attach(desc); }));
    XG_TRY(samplers.Create(Device(), D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, kMaxSamplers));
    XG_TRY(colorViews.Create(Device(), D3D12_DESCRIPTOR_HEAP_TYPE_RTV, kMaxColorTargets));
    XG_TRY(depthView.Create(Device(), D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1));
    for (Frame& frame : frames) {
        D3D_TRY(Device()->CreateCommandAllocator, kDirect, IID_PPV_ARGS(&frame.drawing));
        D3D_TRY(Device()->CreateCommandAllocator, kDirect, IID_PPV_ARGS(&frame.uploading));
    }
    D3D_TRY(Device()->CreateCommandList, 0, kDirect, CurrentFrame().drawing.Get(), nullptr, IID_PPV_ARGS(&commands));
    D3D_TRY(Device()->CreateCommandList, 0, kDirect, CurrentFrame().uploading.Get(), nullptr, IID_PPV_ARGS(&uploads));
    return {};
}

Result<> Backend::Advance(bool presenting, bool finish) {
    // Two calls, because only between calls do the uploaded buffers decay to COMMON.
    for (ID3D12GraphicsCommandList* list : {uploads.Get(), commands.Get()}) {
        D3D_TRY(list->Close);
        ID3D12CommandList* const closed = list;
        context.queue->ExecuteCommandLists(1, &closed);
    }
    if (presenting) XG_TRY(swapchain.Present());
    XG_TRY_ASSIGN(const uint64_t finished, context.Signal());
    CurrentFrame().finished = finished;

    ++submitted;
    Frame& frame = CurrentFrame();
    XG_TRY(context.WaitFor(finish ? finished : frame.finished));
    D3D_TRY(frame.drawing->Reset);
    D3D_TRY(frame.uploading->Reset);
    D3D_TRY(commands->Reset, frame.drawing.Get(), nullptr);
    D3D_TRY(uploads->Reset, frame.uploading.Get(), nullptr);
    frame.views.Reset();
    heapsBound = false;
    context.CollectErrors();
    return {};
}

Result<> Backend::Submit(Texture* shown, TextureState state, bool finish) {
    if (broken.code == Code::Ok) {
        const Result<bool> copied = shown ? swapchain.RecordCopy(commands.Get(), *shown, state) : false;
        const Result<> advanced = Advance(copied && *copied, finish);
        if (advanced) return copied ? std::exchange(recordingError, {}) : copied.GetError();
        broken = {Code::DeviceLost, advanced.Message()};
    }
    (void)context.WaitUntilIdle();
    return broken;
}

} // namespace xg::gpu::d3d12

XG_MODULE(d3d12, xg::gpu::backend::Adapter<xg::gpu::d3d12::Backend>::kFactory)
