// Buffers, textures, samplers and pipelines, and copies to and from them.
#include "checked_device.h"

#include <algorithm>
#include <cstring>

namespace xg::gpu {
namespace {

using backend::ObjectKind;

uint64_t PackedSize(const TextureDesc& desc) {
    uint64_t bytes = 0;
    for (uint32_t mip = 0; mip < desc.mips; ++mip)
        bytes += PackedBytes(desc.format, MipSize(desc.width, mip), MipSize(desc.height, mip)) * LayersOfMip(desc, mip);
    return bytes;
}

Error RefuseTexture(const TextureDesc& desc, Code code, StringView why) {
    return Fail(code, "texture '{}': {}", desc.name, why);
}

Result<> CheckShape(const TextureDesc& desc, const DeviceAbilities& abilities) {
    const auto refuse = [&](StringView why) { return RefuseTexture(desc, Code::InvalidArgument, why); };
    const bool isVolume = desc.kind == TextureKind::Volume, isCubeArray = desc.kind == TextureKind::CubeArray;
    if ((isVolume && !abilities.volumes) || (isCubeArray && !abilities.cubeArrays))
        return RefuseTexture(desc, Code::Unsupported, "this device lacks its kind");
    if (desc.width == 0 || desc.height == 0 || desc.layers == 0) return refuse("its size is zero");
    const uint32_t side = isVolume ? abilities.maxVolumeSize : abilities.maxTextureSize;
    const uint32_t layers = isVolume ? abilities.maxVolumeSize : abilities.maxTextureLayers;
    if (desc.width > side || desc.height > side || desc.layers > layers)
        return RefuseTexture(desc, Code::LimitExceeded,
                             xg::Format("{} by {} with {} layers is past the limit of {} a side and {} layers",
                                        desc.width, desc.height, desc.layers, side, layers));
    if (desc.kind == TextureKind::Flat && desc.layers != 1) return refuse("only an Array has layers");
    if ((desc.kind == TextureKind::Cube || isCubeArray) && desc.width != desc.height)
        return refuse("a Cube's faces are square");
    if (isCubeArray && desc.layers % 6 != 0) return refuse("a CubeArray has six layers for each cube");
    const uint32_t fullChain = FullMipCount(desc.width, std::max(desc.height, isVolume ? desc.layers : 1));
    if (desc.mips == 0 || desc.mips > fullChain)
        return refuse(xg::Format("it can have 1 to {} mips, not {}", fullChain, desc.mips));
    return {};
}

Result<> CheckUses(const TextureDesc& desc, const DeviceAbilities& abilities) {
    const auto refuse = [&](StringView why) { return RefuseTexture(desc, Code::InvalidArgument, why); };
    const bool isCompressed = IsCompressed(desc.format), isVolume = desc.kind == TextureKind::Volume;
    if ((isCompressed && !abilities.compressedTextures) || (HasStencil(desc.format) && !abilities.stencil))
        return RefuseTexture(desc, Code::Unsupported, "this device lacks its format");
    if (desc.writable && !abilities.compute)
        return RefuseTexture(desc, Code::Unsupported, "this device has no compute shaders to write it");
    if (isCompressed && (desc.width % 4 != 0 || desc.height % 4 != 0))
        return refuse("the sides of a compressed texture are multiples of 4");
    if (isCompressed && (desc.renderTarget || isVolume))
        return refuse("a compressed texture cannot be a render target or a Volume");
    if (isVolume && desc.renderTarget)
        return refuse("a Volume cannot be a render target; a compute shader can write it");
    if (desc.writable && (desc.format == Format::Rgba8Srgb || desc.format >= Format::Depth16 || desc.samples > 1))
        return refuse("a writable texture cannot be sRGB, depth, compressed or multisampled");
    return {};
}

Result<> CheckTexture(const TextureDesc& desc, const DeviceAbilities& abilities) {
    const auto refuse = [&](Code code, StringView why) { return RefuseTexture(desc, code, why); };
    constexpr Code kWrong = Code::InvalidArgument;
    if (BytesPerBlock(desc.format) == 0 || desc.kind > TextureKind::Volume)
        return refuse(kWrong, "it has no format or kind");
    XG_TRY(CheckShape(desc, abilities));
    XG_TRY(CheckUses(desc, abilities));
    if (PackedSize(desc) > kMaxBufferBytes)
        return refuse(Code::LimitExceeded, xg::Format("it would take more than {} bytes", kMaxBufferBytes));
    if (desc.samples != 1 && desc.samples != 4) return refuse(kWrong, "it can have 1 or 4 samples");
    if (desc.samples > 1 && (desc.kind != TextureKind::Flat || desc.mips > 1))
        return refuse(kWrong, "a multisampled texture is Flat, with one mip");
    if ((desc.samples > 1 || IsDepth(desc.format)) && (!desc.renderTarget || !desc.data.empty()))
        return refuse(kWrong, "a depth or multisampled texture is a render target, made without data");
    if (!desc.data.empty() && desc.data.size() != PackedSize(desc))
        return refuse(kWrong, xg::Format("it needs {} bytes of data, not {}", PackedSize(desc), desc.data.size()));
    return {};
}

/// Fills in a size of zero.
Result<> FitRegion(TextureRegion& region, const TextureDesc& desc, StringView name) {
    if (desc.samples > 1) return Fail(Code::InvalidArgument, "texture '{}' is multisampled; resolve it first", name);
    if (region.mip >= desc.mips || region.layer >= LayersOfMip(desc, region.mip))
        return Fail(Code::InvalidArgument, "texture '{}' has no mip {} of layer {}", name, region.mip, region.layer);
    const uint32_t width = MipSize(desc.width, region.mip), height = MipSize(desc.height, region.mip);
    if (region.x >= width || region.y >= height || region.width > width - region.x || region.height > height - region.y)
        return Fail(Code::InvalidArgument, "the region is outside texture '{}', which is {} by {}", name, width,
                    height);
    if (region.width == 0) region.width = width - region.x;
    if (region.height == 0) region.height = height - region.y;
    const auto isOnBlocks = [side = BlockSide(desc.format)](uint32_t start, uint32_t size, uint32_t edge) {
        return start % side == 0 && (size % side == 0 || start + size == edge);
    };
    if (!isOnBlocks(region.x, region.width, width) || !isOnBlocks(region.y, region.height, height))
        return Fail(Code::InvalidArgument, "the region of texture '{}' must cover whole blocks of 4 by 4", name);
    return {};
}

TextureRegion WholeLevel(const TextureDesc& desc, uint32_t mip, uint32_t layer) {
    return {0, 0, MipSize(desc.width, mip), MipSize(desc.height, mip), mip, layer};
}

Error NoSuch(StringView kind) { return Fail(Code::InvalidHandle, "the {} is null or destroyed", kind); }

} // namespace

Result<CheckedDevice::TextureRecord*> CheckedDevice::FindTexture(TextureId id) {
    if (TextureRecord* texture = textures.Find(id)) return texture;
    return NoSuch("texture");
}

Result<> CheckedDevice::CopyToBuffer(backend::Buffer* target, uint32_t offset, Bytes data, bool initial) {
    if (data.empty()) return {};
    const auto size = static_cast<uint32_t>(data.size());
    XG_TRY_ASSIGN(const Staged staged, Reserve(size, 16));
    std::memcpy(staged.Data(), data.data(), size);
    const backend::BufferCopy copy{{staged.chunk->native, staged.offset, size}, target, offset, initial};
    api.copyBuffer(api.self, &copy);
    counts.uploadedBytes += size;
    stagedBytes += size;
    return {};
}

Result<BufferId> CheckedDevice::CreateBuffer(const BufferDesc& desc) {
    const size_t size = desc.size != 0 ? desc.size : desc.data.size();
    if (size == 0 || desc.data.size() > size || desc.usage == BufferUsage())
        return Fail(Code::InvalidArgument, "buffer '{}' needs a usage, and a size that holds its data", desc.name);
    if (HasAny(desc.usage, BufferUsage::Indirect) && !abilities.indirectDraws && !abilities.compute)
        return Fail(Code::Unsupported, "buffer '{}': this device has no indirect draws", desc.name);
    if (size > kMaxBufferBytes)
        return Fail(Code::LimitExceeded, "buffer '{}' has {} bytes; the limit is {}", desc.name, size, kMaxBufferBytes);
    XG_TRY(LimitStaging());

    BufferRecord buffer{.usage = desc.usage, .size = static_cast<uint32_t>(size), .name = desc.name};
    const backend::BufferInfo info{backend::Memory::Device, desc.usage, AlignUp(buffer.size, kBindAlignment),
                                   desc.name};
    XG_TRY(api.createBuffer(api.self, &info, &buffer.native));
    if (const Result<> filled = CopyToBuffer(buffer.native, 0, desc.data, true); !filled) {
        Retire(ObjectKind::Buffer, buffer.native);
        return filled.GetError();
    }
    ++userBuffers;
    bufferBytes += size;
    return buffers.Add(std::move(buffer));
}

Result<> CheckedDevice::Update(BufferId id, uint32_t offset, Bytes data) {
    XG_TRY(RequirePass(false, "updating a buffer"));
    const BufferRecord* buffer = buffers.Find(id);
    if (!buffer || buffer->transient) return NoSuch("buffer");
    if (offset > buffer->size || data.size() > buffer->size - offset)
        return Fail(Code::InvalidArgument, "{} bytes at {} do not fit buffer '{}', which has {}", data.size(), offset,
                    buffer->name, buffer->size);
    return CopyToBuffer(buffer->native, offset, data, false);
}

/// Null pixels stand for zeros.
Result<backend::PixelCopy> CheckedDevice::StagePixels(gpu::Format format, const TextureRegion& region,
                                                      const uint8_t* pixels) {
    const size_t packed = PackedBytes(format, region.width, 1);
    const uint32_t rows = BlocksAcross(format, region.height);
    const uint32_t rowBytes = AlignUp(static_cast<uint32_t>(packed), backend::kRowAlignment);
    const uint32_t size = rowBytes * rows;
    XG_TRY_ASSIGN(const Staged staged, Reserve(size, backend::kImageAlignment));
    if (!pixels) std::memset(staged.Data(), 0, size);
    for (size_t row = 0; pixels && row < rows; ++row)
        std::memcpy(staged.Data() + row * rowBytes, pixels + row * packed, packed);
    if (pixels) counts.uploadedBytes += packed * rows;
    stagedBytes += size;
    return backend::PixelCopy{staged.chunk->native, staged.offset, rowBytes, region};
}

Result<> CheckedDevice::FillTexture(backend::Texture* texture, Bytes data) {
    const TextureDesc& desc = texture->desc;
    const uint8_t* pixels = data.empty() ? nullptr : data.data();
    std::vector<backend::PixelCopy> copies;
    const uint32_t filledMips = desc.unfilled && !pixels ? 0 : desc.mips;
    for (uint32_t mip = 0; mip < filledMips; ++mip) {
        for (uint32_t layer = 0; layer < LayersOfMip(desc, mip); ++layer) {
            const TextureRegion level = WholeLevel(desc, mip, layer);
            XG_TRY_ASSIGN(copies.emplace_back(), StagePixels(desc.format, level, pixels));
            if (pixels) pixels += PackedBytes(desc.format, level.width, level.height);
        }
    }
    api.writeTexture(api.self, texture, copies, true);
    return {};
}

Result<TextureId> CheckedDevice::CreateTexture(TextureDesc desc) {
    if (desc.kind == TextureKind::Cube) desc.layers = 6;
    XG_TRY(CheckTexture(desc, abilities));
    XG_TRY(LimitStaging());

    TextureRecord texture{.name = desc.name};
    XG_TRY(api.createTexture(api.self, &desc, &texture.native));
    const Bytes data = std::exchange(desc.data, {});
    desc.name = {};
    texture.native->desc = desc;
    if (!(desc.renderTarget || desc.writable) || !data.empty()) {
        if (const Result<> filled = FillTexture(texture.native, data); !filled) {
            Retire(ObjectKind::Texture, texture.native);
            return filled.GetError();
        }
        std::ranges::fill(texture.states, TextureState::ShaderRead);
    }
    textureBytes += PackedSize(desc) * desc.samples;
    return textures.Add(std::move(texture));
}

Result<TextureDesc> CheckedDevice::Describe(TextureId id) {
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    TextureDesc desc = texture->native->desc;
    desc.name = texture->name;
    return desc;
}

TextureState CheckedDevice::StateOf(TextureId id, uint32_t mip) const {
    const TextureRecord* texture = textures.Find(id);
    return texture && mip < texture->native->desc.mips ? texture->states[mip] : TextureState::Undefined;
}

Result<> CheckedDevice::Update(TextureId id, TextureRegion region, Bytes pixels) {
    XG_TRY(RequirePass(false, "updating a texture"));
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    const TextureDesc& desc = texture->native->desc;
    XG_TRY(FitRegion(region, desc, texture->name));
    if (IsDepth(desc.format)) return Fail(Code::InvalidArgument, "depth texture '{}' cannot be updated", texture->name);
    if (texture->states[region.mip] != TextureState::ShaderRead)
        return Fail(Code::InvalidState, "texture '{}' is updated while it is not ShaderRead", texture->name);
    const uint64_t size = PackedBytes(desc.format, region.width, region.height);
    if (pixels.size() != size)
        return Fail(Code::InvalidArgument, "the region of texture '{}' has {} bytes, not {}", texture->name, size,
                    pixels.size());
    XG_TRY_ASSIGN(const backend::PixelCopy copy, StagePixels(desc.format, region, pixels.data()));
    api.writeTexture(api.self, texture->native, {copy}, false);
    return {};
}

/// After a failure, the buffer is gone.
Result<> CheckedDevice::FinishReadback(backend::Buffer* readback) {
    Result<> finished = Check(api.submit(api.self, nullptr, {}, true));
    if (!finished) Retire(ObjectKind::Buffer, readback);
    return finished;
}

Result<Array<uint8_t>> CheckedDevice::Read(BufferRange range) {
    XG_TRY(RequirePass(false, "reading a buffer"));
    XG_TRY(Require(abilities.compute, "way to read a buffer"));
    const BufferRecord* buffer = buffers.Find(range.buffer);
    if (!buffer || buffer->transient) return NoSuch("buffer");
    backend::BufferCopy copy;
    XG_TRY_ASSIGN(copy.source, FindRange(range, buffer->usage, 1));
    const backend::BufferInfo info{
        backend::Memory::Readback, {}, AlignUp(copy.source.size, kBindAlignment), "readback"};
    XG_TRY(api.createBuffer(api.self, &info, &copy.target));
    api.readBuffer(api.self, &copy);
    XG_TRY(FinishReadback(copy.target));
    Array<uint8_t> data(Bytes(copy.target->mapped, copy.source.size));
    api.release(api.self, ObjectKind::Buffer, copy.target);
    return data;
}

Result<Array<uint8_t>> CheckedDevice::Read(TextureId id, TextureRegion region) {
    XG_TRY(RequirePass(false, "reading a texture"));
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    const TextureDesc& desc = texture->native->desc;
    XG_TRY(FitRegion(region, desc, texture->name));
    if (IsCompressed(desc.format) || HasStencil(desc.format))
        return Fail(Code::InvalidArgument, "texture '{}' is compressed or has a stencil, so only shaders can read it",
                    texture->name);
    if (texture->states[region.mip] == TextureState::Undefined)
        return Fail(Code::InvalidState, "texture '{}' is read while it is Undefined", texture->name);

    // Direct3D 12 copies depth only as a whole level, so every read is one, cropped here.
    const size_t pixelBytes = BytesPerPixel(desc.format);
    backend::PixelCopy copy{.region = WholeLevel(desc, region.mip, region.layer)};
    copy.rowBytes = AlignUp(copy.region.width * BytesPerPixel(desc.format), backend::kRowAlignment);
    const backend::BufferInfo info{backend::Memory::Readback, {}, copy.rowBytes * copy.region.height, "readback"};
    XG_TRY(api.createBuffer(api.self, &info, &copy.buffer));
    api.readTexture(api.self, texture->native, texture->states[region.mip], &copy);
    XG_TRY(FinishReadback(copy.buffer));

    Array<uint8_t> pixels;
    const size_t packed = region.width * pixelBytes;
    pixels.Resize(packed * region.height);
    for (size_t row = 0; row < region.height; ++row)
        std::memcpy(&pixels[row * packed],
                    copy.buffer->mapped + (region.y + row) * copy.rowBytes + region.x * pixelBytes, packed);
    api.release(api.self, ObjectKind::Buffer, copy.buffer);
    return pixels;
}

Result<SamplerId> CheckedDevice::GetSampler(const SamplerDesc& desc) {
    SamplerId found{};
    samplers.ForEach([&](SamplerId id, const SamplerRecord& sampler) {
        if (sampler.desc == desc) found = id;
    });
    if (found != SamplerId()) return found;

    if (desc.anisotropy < 1 || desc.anisotropy > 16 || !(desc.maxLod >= 0) || desc.compare > Compare::Always ||
        std::max(desc.wrapU, desc.wrapV) > Wrap::Clamp)
        return Fail(Code::InvalidArgument,
                    "a sampler needs an anisotropy of 1 to 16, a maxLod of 0 or more, and known modes");
    if (samplers.size() == kMaxSamplers)
        return Fail(Code::LimitExceeded, "a device has at most {} samplers", kMaxSamplers);
    SamplerDesc effective = desc;
    if (std::min({desc.minFilter, desc.magFilter, desc.mipFilter}) == Filter::Nearest) effective.anisotropy = 1;
    SamplerRecord sampler{.desc = desc};
    XG_TRY(api.createSampler(api.self, &effective, &sampler.native));
    return samplers.Add(sampler);
}

Result<PipelineId> CheckedDevice::CreatePipeline(const PipelineDesc& desc) {
    for (backend::Pipeline* surplus : library->TakeSurplus()) Retire(ObjectKind::Pipeline, surplus);
    XG_TRY_ASSIGN(PipelineLibrary::Entry * made, library->Acquire(desc));
    return pipelines.Add({made, desc.targets, desc.name});
}

Result<> CheckedDevice::PreparePipeline(const PipelineDesc& desc) {
    library->Prepare(desc);
    return {};
}

bool CheckedDevice::HurryPipeline(const PipelineDesc& desc) { return library->Hurry(desc); }

Result<> CheckedDevice::WaitForPipelines() {
    library->WaitForAll();
    return {};
}

Result<> CheckedDevice::Destroy(BufferId id) {
    const BufferRecord* buffer = buffers.Find(id);
    if (!buffer || buffer->transient) return NoSuch("buffer");
    Retire(ObjectKind::Buffer, buffer->native);
    bufferBytes -= buffer->size;
    buffers.Remove(id);
    --userBuffers;
    return {};
}

Result<> CheckedDevice::Destroy(TextureId id) {
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    Retire(ObjectKind::Texture, texture->native);
    textureBytes -= PackedSize(texture->native->desc) * texture->native->desc.samples;
    textures.Remove(id);
    return {};
}

Result<> CheckedDevice::Destroy(PipelineId id) {
    const PipelineRecord* pipeline = pipelines.Find(id);
    if (!pipeline) return NoSuch("pipeline");
    --pipeline->made->users;
    pipelines.Remove(id);
    return {};
}

} // namespace xg::gpu
