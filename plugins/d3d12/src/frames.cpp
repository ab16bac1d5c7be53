// Frames in flight: their command allocators, and submission.
#include "d3d12_backend.h"

#include <xg/platform/module.h>

#include <cstring>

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
    if (!CreateTimestamps()) ticksASecond = 0;
    return CreateIndirectTools();
}

Result<> Backend::CreateIndirectTools() {
    const auto create = [&](D3D12_INDIRECT_ARGUMENT_TYPE type, UINT stride, ComPtr<ID3D12CommandSignature>& made) {
        const D3D12_INDIRECT_ARGUMENT_DESC argument{type};
        const D3D12_COMMAND_SIGNATURE_DESC desc{stride, 1, &argument};
        return Expect(Device()->CreateCommandSignature(&desc, nullptr, IID_PPV_ARGS(&made)), "CreateCommandSignature");
    };
    XG_TRY(create(D3D12_INDIRECT_ARGUMENT_TYPE_DRAW, sizeof(DrawArguments), indirectDraw));
    XG_TRY(create(D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED, sizeof(IndexedDrawArguments), indirectIndexedDraw));
    XG_TRY(create(D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH, sizeof(DispatchSize), indirectDispatch));
    XG_TRY(noArguments.Create(Device(), {backend::Memory::Upload, BufferUsage::Storage, kBindAlignment, "zeros"}));
    std::memset(noArguments.mapped, 0, kBindAlignment);
    return {};
}

Result<> Backend::CreateTimestamps() {
    const D3D12_QUERY_HEAP_DESC heap{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, backend::kTimestamps};
    D3D_TRY(Device()->CreateQueryHeap, &heap, IID_PPV_ARGS(&timestamps));
    D3D_TRY(context.queue->GetTimestampFrequency, &ticksASecond);
    return timestampValues.Create(Device(), {backend::Memory::Readback, {}, backend::kTimestamps * 8, "timestamps"});
}

void Backend::WriteTimestamp(uint32_t index) {
    commands->EndQuery(timestamps.Get(), D3D12_QUERY_TYPE_TIMESTAMP, index);
    commands->ResolveQueryData(timestamps.Get(), D3D12_QUERY_TYPE_TIMESTAMP, index, 1, timestampValues.resource.Get(),
                               index * sizeof(uint64_t));
}

void Backend::ReadTimestamps(uint32_t first, Span<uint64_t> nanoseconds) const {
    std::memcpy(nanoseconds.data(), timestampValues.mapped + first * sizeof(uint64_t),
                nanoseconds.size() * sizeof(uint64_t));
    // Counted from the first, since a double cannot hold a whole clock exactly.
    const uint64_t origin = nanoseconds[0];
    const double period = 1e9 / static_cast<double>(ticksASecond);
    for (uint64_t& time : nanoseconds)
        time = time > origin ? static_cast<uint64_t>(static_cast<double>(time - origin) * period) : 0;
}

DeviceAbilities Backend::DescribeAbilities() const {
    // Wine's compiler lacks all that this uses.
    constexpr const char* kAtomics = R"(RWByteAddressBuffer counts : register(u0);
    [numthreads(1, 1, 1)] void main() {
        uint before;
        counts.InterlockedAdd(0, counts.Load(4), before);
        GroupMemoryBarrierWithGroupSync();
    })";
    static const bool hasAtomics = static_cast<bool>(CompileHlsl(kAtomics, "cs_5_0"));
    // The limits are those of feature level 11_0.
    return {.compute = true,
            .computeAtomics = hasAtomics,
            .indirectDraws = true,
            .compressedTextures = true,
            .volumes = true,
            .cubeArrays = true,
            .mipStates = true,
            .stencil = true,
            .depthResolve = true,
            .timestamps = ticksASecond > 0,
            .maxVolumeSize = 2048,
            .maxStorageBytes = 4U << 27,
            .maxGroupThreads = 1024,
            .maxGroups = 65535,
            .maxSharedBytes = 32768};
}

void Backend::DescribeMemory(DeviceMemory& memory) const {
    DXGI_QUERY_VIDEO_MEMORY_INFO info{};
    if (!context.budgets || FAILED(context.budgets->QueryVideoMemoryInfo(0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, &info)))
        return;
    memory.budget = info.Budget;
    if (info.CurrentUsage > 0) memory.used = info.CurrentUsage;
}

/// Multisampled depth brings what resolves it, so that this is not made in the middle of a pass.
Result<> Backend::Create(const TextureDesc& info, Texture& texture) {
    if (info.samples > 1 && IsDepth(info.format) && !depthResolvers[info.format].state)
        XG_TRY(depthResolvers[info.format].Create(Device(), info.format));
    return texture.Create(Device(), info);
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
