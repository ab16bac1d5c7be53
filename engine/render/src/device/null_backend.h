// The backend called "none". It draws nothing, and reads back zeros.
#pragma once

#include <xg/render/backend.h>

#include <memory>

namespace xg::gpu {

struct NullBackend {
    struct Buffer : backend::Buffer {
        std::unique_ptr<uint8_t[]> memory;
    };
    using Texture = backend::Texture;
    using Sampler = backend::Sampler;
    using Pipeline = backend::Pipeline;

    void Start(const DeviceDesc&) {}
    const char* AdapterName() const { return "none"; }
    uint64_t ValidationErrors() const { return 0; }
    /// Everything but timestamps, with the least limits of a real device.
    DeviceAbilities DescribeAbilities() const {
        return {.compute = true,
                .computeAtomics = true,
                .indirectDraws = true,
                .compressedTextures = true,
                .volumes = true,
                .cubeArrays = true,
                .mipStates = true,
                .stencil = true,
                .depthResolve = true,
                .maxVolumeSize = kMaxVolumeSize,
                .maxGroupThreads = 1024,
                .maxGroups = 65535,
                .maxSharedBytes = 32768};
    }

    void Create(const backend::BufferInfo& info, Buffer& buffer) {
        if (info.memory == backend::Memory::Upload)
            buffer.memory = std::make_unique_for_overwrite<uint8_t[]>(info.size);
        if (info.memory == backend::Memory::Readback) buffer.memory = std::make_unique<uint8_t[]>(info.size);
        buffer.mapped = buffer.memory.get();
    }
    void Create(const TextureDesc&, Texture&) {}
    void Create(const SamplerDesc&, Sampler&) {}
    void Create(const backend::PipelineInfo&, Pipeline&) {}

    void CopyBuffer(const backend::BufferCopy&) {}
    void WriteTexture(Texture&, Span<const backend::PixelCopy>, bool) {}
    void ReadTexture(Texture&, TextureState, const backend::PixelCopy&) {}
    void Transition(Span<const backend::Transition>) {}
    void BeginPass(const backend::PassInfo&) {}
    void SetArea(Rect, Rect) {}
    void Draw(const backend::Bindings&, const DrawDesc&, bool) {}
    void TransitionMips(const backend::Transition&, MipRange) {}
    void DrawIndirect(const backend::Bindings&, backend::Range, uint32_t, bool) {}
    void Dispatch(const backend::Bindings&, DispatchSize, backend::Range) {}
    void ReadBuffer(const backend::BufferCopy&) {}
    void EndPass(const backend::PassInfo&) {}
    void Submit(Texture*, TextureState, bool) {}
};

} // namespace xg::gpu
