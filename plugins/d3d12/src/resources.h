// Buffers, textures and samplers, and views of them.
#pragma once

#include "descriptors.h"

namespace xg::gpu::d3d12 {

struct Buffer : backend::Buffer {
    Result<> Create(ID3D12Device* device, const backend::BufferInfo& info);

    ComPtr<ID3D12Resource> resource;
    D3D12_GPU_VIRTUAL_ADDRESS address = 0;
    // A buffer on the GPU's own heap decays to COMMON after each submission, so its state holds only within one.
    D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
    uint64_t stateSubmission = 0;
};

struct Texture : backend::Texture {
    Result<> Create(ID3D12Device* device, const TextureDesc& info);
    D3D12_RESOURCE_STATES Native(TextureState state) const;
    D3D12_TEXTURE_COPY_LOCATION Level(const TextureRegion& region) const;
    /// The number of a subresource. A Volume has one for each mip.
    UINT Part(uint32_t mip, uint32_t layer) const;
    /// Of each mip. A stencil has as many again as its depth.
    UINT PartsOfAMip() const;
    D3D12_SHADER_RESOURCE_VIEW_DESC ShaderView(MipRange mips) const;
    D3D12_UNORDERED_ACCESS_VIEW_DESC WrittenView(uint32_t mip) const;
    /// Where a copy's pixels lie in its buffer.
    D3D12_TEXTURE_COPY_LOCATION Footprint(const backend::PixelCopy& copy) const;
    D3D12_RENDER_TARGET_VIEW_DESC ColorView(uint32_t mip, uint32_t layer) const;
    D3D12_DEPTH_STENCIL_VIEW_DESC DepthView(uint32_t mip, uint32_t layer) const;

    ComPtr<ID3D12Resource> resource;
};

/// Each has a descriptor of its own in the one sampler heap, for as long as the device lasts.
struct Sampler : backend::Sampler {
    Result<> Create(ID3D12Device* device, DescriptorHeap& heap, const SamplerDesc& info);

    D3D12_GPU_DESCRIPTOR_HANDLE descriptor{};
};

/// As a target.
DXGI_FORMAT Native(Format format);

/// Compare is in Direct3D's order.
inline D3D12_COMPARISON_FUNC Native(Compare compare) {
    return static_cast<D3D12_COMPARISON_FUNC>(D3D12_COMPARISON_FUNC_NEVER + static_cast<int>(compare));
}

} // namespace xg::gpu::d3d12
