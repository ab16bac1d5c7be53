#include "resources.h"

namespace xg::gpu::d3d12 {
namespace {

using backend::Lookup;

static_assert(backend::kRowAlignment == D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
static_assert(backend::kImageAlignment == D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
static_assert(kBindAlignment == D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);

/// Depth is stored without a type, so that one view can test against it and another sample it.
DXGI_FORMAT Stored(Format format) {
    if (!IsDepth(format)) return Native(format);
    if (HasStencil(format)) return DXGI_FORMAT_R32G8X24_TYPELESS;
    return format == Format::Depth16 ? DXGI_FORMAT_R16_TYPELESS : DXGI_FORMAT_R32_TYPELESS;
}

DXGI_FORMAT Sampled(Format format) {
    if (!IsDepth(format)) return Native(format);
    if (HasStencil(format)) return DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS;
    return format == Format::Depth16 ? DXGI_FORMAT_R16_UNORM : DXGI_FORMAT_R32_FLOAT;
}

Result<> CreateResource(ID3D12Device* device, D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc,
                        D3D12_RESOURCE_STATES state, StringView name, ComPtr<ID3D12Resource>& resource) {
    const D3D12_HEAP_PROPERTIES properties{heap};
    D3D_TRY(device->CreateCommittedResource, &properties, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr,
            IID_PPV_ARGS(&resource));
    wchar_t wide[128] = {};
    name = name.Slice(0, std::size(wide) - 1);
    if (MultiByteToWideChar(CP_UTF8, 0, name.data(), static_cast<int>(name.size()), wide, std::size(wide)) > 0)
        resource->SetName(wide);
    return {};
}

} // namespace

DXGI_FORMAT Native(Format format) {
    constexpr DXGI_FORMAT kFormats[] = {DXGI_FORMAT_UNKNOWN,
                                        DXGI_FORMAT_R8_UNORM,
                                        DXGI_FORMAT_R8G8_UNORM,
                                        DXGI_FORMAT_R8G8B8A8_UNORM,
                                        DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                        DXGI_FORMAT_R16_FLOAT,
                                        DXGI_FORMAT_R16G16_FLOAT,
                                        DXGI_FORMAT_R16G16B16A16_FLOAT,
                                        DXGI_FORMAT_R11G11B10_FLOAT,
                                        DXGI_FORMAT_R32_FLOAT,
                                        DXGI_FORMAT_R32G32B32A32_FLOAT,
                                        DXGI_FORMAT_D16_UNORM,
                                        DXGI_FORMAT_D32_FLOAT,
                                        DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
                                        DXGI_FORMAT_BC1_UNORM,
                                        DXGI_FORMAT_BC1_UNORM_SRGB,
                                        DXGI_FORMAT_BC3_UNORM,
                                        DXGI_FORMAT_BC3_UNORM_SRGB,
                                        DXGI_FORMAT_BC4_UNORM,
                                        DXGI_FORMAT_BC5_UNORM,
                                        DXGI_FORMAT_BC6H_UF16,
                                        DXGI_FORMAT_BC7_UNORM,
                                        DXGI_FORMAT_BC7_UNORM_SRGB};
    return Lookup(kFormats, format);
}

Result<> Buffer::Create(ID3D12Device* device, const backend::BufferInfo& info) {
    // Upload and readback heaps each allow one state, for good.
    constexpr D3D12_HEAP_TYPE kHeaps[] = {D3D12_HEAP_TYPE_DEFAULT, D3D12_HEAP_TYPE_UPLOAD, D3D12_HEAP_TYPE_READBACK};
    const D3D12_RESOURCE_STATES states[] = {D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_GENERIC_READ,
                                            D3D12_RESOURCE_STATE_COPY_DEST};
    D3D12_RESOURCE_DESC desc{D3D12_RESOURCE_DIMENSION_BUFFER, 0, info.size, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
                             D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    if (info.memory == backend::Memory::Device && HasAny(info.usage, BufferUsage::Storage))
        desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
    XG_TRY(CreateResource(device, Lookup(kHeaps, info.memory), desc, Lookup(states, info.memory), info.name, resource));
    address = resource->GetGPUVirtualAddress();
    if (info.memory == backend::Memory::Device) return {};
    const D3D12_RANGE read{0, info.memory == backend::Memory::Readback ? info.size : 0};
    D3D_TRY(resource->Map, 0, &read, reinterpret_cast<void**>(&mapped));
    return {};
}

Result<> Texture::Create(ID3D12Device* device, const TextureDesc& info) {
    D3D12_RESOURCE_DESC shape{D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                              0,
                              info.width,
                              info.height,
                              static_cast<UINT16>(info.layers),
                              static_cast<UINT16>(info.mips),
                              Stored(info.format),
                              {info.samples, 0}};
    if (info.renderTarget)
        shape.Flags =
            IsDepth(info.format) ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
    if (info.writable) shape.Flags |= D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
    if (info.kind == TextureKind::Volume) shape.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
    return CreateResource(device, D3D12_HEAP_TYPE_DEFAULT, shape, D3D12_RESOURCE_STATE_COMMON, info.name, resource);
}

D3D12_SHADER_RESOURCE_VIEW_DESC Texture::ShaderView(MipRange mips) const {
    constexpr D3D12_SRV_DIMENSION kKinds[] = {D3D12_SRV_DIMENSION_TEXTURE2D, D3D12_SRV_DIMENSION_TEXTURE2DARRAY,
                                              D3D12_SRV_DIMENSION_TEXTURECUBE, D3D12_SRV_DIMENSION_TEXTURECUBEARRAY,
                                              D3D12_SRV_DIMENSION_TEXTURE3D};
    D3D12_SHADER_RESOURCE_VIEW_DESC view{Sampled(desc.format), Lookup(kKinds, desc.kind),
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    switch (desc.kind) {
    case TextureKind::Flat: view.Texture2D = {mips.first, mips.count}; break;
    case TextureKind::Array: view.Texture2DArray = {mips.first, mips.count, 0, desc.layers}; break;
    case TextureKind::Cube: view.TextureCube = {mips.first, mips.count}; break;
    case TextureKind::CubeArray: view.TextureCubeArray = {mips.first, mips.count, 0, desc.layers / 6}; break;
    case TextureKind::Volume: view.Texture3D = {mips.first, mips.count}; break;
    }
    if (desc.samples > 1) view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMS;
    return view;
}

D3D12_UNORDERED_ACCESS_VIEW_DESC Texture::WrittenView(uint32_t mip) const {
    D3D12_UNORDERED_ACCESS_VIEW_DESC view{d3d12::Native(desc.format)};
    if (desc.kind == TextureKind::Flat) {
        view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2D;
        view.Texture2D = {mip, 0};
    } else if (desc.kind == TextureKind::Volume) {
        view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE3D;
        view.Texture3D = {mip, 0, LayersOfMip(desc, mip)};
    } else {
        view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2DARRAY;
        view.Texture2DArray = {mip, 0, desc.layers, 0};
    }
    return view;
}

UINT Texture::Part(uint32_t mip, uint32_t layer) const {
    return desc.kind == TextureKind::Volume ? mip : layer * desc.mips + mip;
}

UINT Texture::PartsOfAMip() const {
    if (desc.kind == TextureKind::Volume) return 1;
    return HasStencil(desc.format) ? 2 * desc.layers : desc.layers;
}

D3D12_RESOURCE_STATES Texture::Native(TextureState state) const {
    if (state == TextureState::Undefined) return D3D12_RESOURCE_STATE_COMMON;
    if (state == TextureState::ShaderRead)
        return D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    if (state == TextureState::ShaderWrite) return D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    return IsDepth(desc.format) ? D3D12_RESOURCE_STATE_DEPTH_WRITE : D3D12_RESOURCE_STATE_RENDER_TARGET;
}

D3D12_TEXTURE_COPY_LOCATION Texture::Level(const TextureRegion& region) const {
    D3D12_TEXTURE_COPY_LOCATION location{resource.Get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    location.SubresourceIndex = Part(region.mip, region.layer);
    return location;
}

D3D12_TEXTURE_COPY_LOCATION Texture::Footprint(const backend::PixelCopy& copy) const {
    D3D12_TEXTURE_COPY_LOCATION location{static_cast<Buffer*>(copy.buffer)->resource.Get(),
                                         D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    const auto wholeBlocks = [&](uint32_t size) { return BlocksAcross(desc.format, size) * BlockSide(desc.format); };
    location.PlacedFootprint = {
        copy.offset,
        {Stored(desc.format), wholeBlocks(copy.region.width), wholeBlocks(copy.region.height), 1, copy.rowBytes}};
    return location;
}

D3D12_RENDER_TARGET_VIEW_DESC Texture::ColorView(uint32_t mip, uint32_t layer) const {
    D3D12_RENDER_TARGET_VIEW_DESC view{d3d12::Native(desc.format), desc.samples > 1
                                                                       ? D3D12_RTV_DIMENSION_TEXTURE2DMS
                                                                       : D3D12_RTV_DIMENSION_TEXTURE2DARRAY};
    view.Texture2DArray = {mip, layer, 1, 0};
    return view;
}

D3D12_DEPTH_STENCIL_VIEW_DESC Texture::DepthView(uint32_t mip, uint32_t layer) const {
    D3D12_DEPTH_STENCIL_VIEW_DESC view{d3d12::Native(desc.format), desc.samples > 1
                                                                       ? D3D12_DSV_DIMENSION_TEXTURE2DMS
                                                                       : D3D12_DSV_DIMENSION_TEXTURE2DARRAY};
    view.Texture2DArray = {mip, layer, 1};
    return view;
}

Result<> Sampler::Create(ID3D12Device* device, DescriptorHeap& heap, const SamplerDesc& info) {
    if (heap.used == heap.capacity) return Fail(Code::LimitExceeded, "the sampler heap is full");
    constexpr D3D12_TEXTURE_ADDRESS_MODE kWraps[] = {D3D12_TEXTURE_ADDRESS_MODE_WRAP, D3D12_TEXTURE_ADDRESS_MODE_MIRROR,
                                                     D3D12_TEXTURE_ADDRESS_MODE_CLAMP};
    int filter = static_cast<int>(info.minFilter) << D3D12_MIN_FILTER_SHIFT |
                 static_cast<int>(info.magFilter) << D3D12_MAG_FILTER_SHIFT |
                 static_cast<int>(info.mipFilter) << D3D12_MIP_FILTER_SHIFT;
    if (info.anisotropy > 1) filter = D3D12_FILTER_ANISOTROPIC;
    if (info.compare != Compare::Never) filter |= D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT;
    const D3D12_SAMPLER_DESC sampler{.Filter = static_cast<D3D12_FILTER>(filter),
                                     .AddressU = Lookup(kWraps, info.wrapU),
                                     .AddressV = Lookup(kWraps, info.wrapV),
                                     .AddressW = Lookup(kWraps, info.wrapV),
                                     .MaxAnisotropy = info.anisotropy,
                                     .ComparisonFunc = Native(info.compare),
                                     .MaxLOD = info.maxLod};
    device->CreateSampler(&sampler, heap.Cpu(heap.used));
    descriptor = heap.Gpu(heap.used++);
    return {};
}

} // namespace xg::gpu::d3d12
