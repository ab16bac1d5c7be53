// A device's life, its frames, and the host memory that they borrow.
#include "checked_device.h"
#include "job_thread.h"

#include <xg/base/log.h>

#include <algorithm>

namespace xg::gpu {
namespace {

using backend::ObjectKind;

constexpr uint32_t kChunkBytes = 4 << 20;
constexpr uint64_t kLoggedMisuses = 20;
constexpr BufferUsage kEveryUsage =
    BufferUsage::Vertex | BufferUsage::Index | BufferUsage::Uniform | BufferUsage::Storage | BufferUsage::Indirect;

} // namespace

CheckedDevice::CheckedDevice(Module code, const backend::Table& opened, const DeviceDesc& desc)
    : module(std::move(code)), api(opened), backendName(desc.backend), software(desc.driver == Driver::Software) {
    if (api.describeAdapter) api.describeAdapter(api.self, &facts);
    if (software) facts.kind = AdapterKind::Software;
    if (api.describeAbilities) api.describeAbilities(api.self, &abilities);
    abilities.maxTextureSize = std::min(abilities.maxTextureSize, kMaxTextureSize);
    abilities.maxTextureLayers = std::min(abilities.maxTextureLayers, kMaxTextureLayers);
    abilities.maxVolumeSize = std::min(abilities.maxVolumeSize, kMaxVolumeSize);
    abilities.maxStorageBytes = std::min(abilities.maxStorageBytes, kMaxBufferBytes);

    const bool keepsPipelines = !desc.pipelineCache.empty() && desc.backend != "none";
    const String identity = xg::Format("{}\n{}\n{}", desc.pipelineCache, desc.backend, api.adapter);
    library = std::make_unique<PipelineLibrary>(api, abilities, keepsPipelines ? identity.View() : StringView());
}

CheckedDevice::~CheckedDevice() {
    Settle();
    if (inPass && !pass.isCompute) api.endPass(api.self, &pass.info);
    api.submit(api.self, nullptr, {}, true);
    buffers.ForEach([&](BufferId, BufferRecord& buffer) {
        if (!buffer.transient) Retire(ObjectKind::Buffer, buffer.native);
    });
    textures.ForEach([&](TextureId, TextureRecord& texture) { Retire(ObjectKind::Texture, texture.native); });
    samplers.ForEach([&](SamplerId, SamplerRecord& sampler) { Retire(ObjectKind::Sampler, sampler.native); });
    library.reset();
    timesListener = nullptr;
    for (Frame& frame : frames) {
        for (Chunk& chunk : frame.chunks) chunk.used = 0;
        Recycle(frame);
    }
    api.destroy(api.self);
}

Statistics CheckedDevice::GetStatistics() const {
    return {.frame = finishedCounts,
            .frames = frameCount,
            .validationErrors = misuses + (isPresenting ? errorsBeforePresenting : api.validationErrors(api.self)),
            .buffers = userBuffers,
            .textures = static_cast<uint32_t>(textures.size()),
            .samplers = static_cast<uint32_t>(samplers.size()),
            .pipelines = static_cast<uint32_t>(pipelines.size()),
            .pipelinesMade = library->MadeCount(),
            .storedShadersUsed = library->StoredCodeUsed()};
}

DeviceMemory CheckedDevice::MemoryUse() const {
    DeviceMemory memory{.buffers = bufferBytes, .textures = textureBytes};
    for (const Frame& frame : frames)
        for (const Chunk& chunk : frame.chunks) memory.staging += chunk.size;
    memory.used = memory.buffers + memory.textures + memory.staging;
    if (api.describeMemory) api.describeMemory(api.self, &memory);
    return memory;
}

Result<> CheckedDevice::Require(bool ability, StringView what) {
    if (!ability) return Fail(Code::Unsupported, "this device has no {}", what);
    return {};
}

void CheckedDevice::NoteFailure(Code code, bool unseen) {
    if (code == Code::DeviceLost) lost = true;
    if (lost || !unseen) return;
    if (++misuses <= kLoggedMisuses) LogError("graphics device: {}", xg_error_message());
    if (frameError.code == Code::Ok) frameError = {code, xg_error_message()};
}

Result<CheckedDevice::Staged> CheckedDevice::Reserve(uint32_t size, uint32_t alignment) {
    Frame& frame = CurrentFrame();
    const auto fits = [&](const Chunk& chunk) { return uint64_t{AlignUp(chunk.used, alignment)} + size <= chunk.size; };
    if (frame.current >= frame.chunks.size() || !fits(frame.chunks[frame.current])) {
        frame.current = static_cast<size_t>(std::ranges::find_if(frame.chunks, fits) - frame.chunks.begin());
        if (frame.current == frame.chunks.size()) {
            const backend::BufferInfo info{backend::Memory::Upload, kEveryUsage, AlignUp(size, kChunkBytes),
                                           "transient"};
            Chunk chunk{.size = info.size};
            XG_TRY(api.createBuffer(api.self, &info, &chunk.native));
            frame.chunks.push_back(chunk);
        }
    }
    Chunk& chunk = frame.chunks[frame.current];
    const uint32_t offset = AlignUp(chunk.used, alignment);
    chunk.used = offset + size;
    return Staged{&chunk, offset};
}

Result<BufferRange> CheckedDevice::Transient(Bytes data) {
    void* memory = nullptr;
    XG_TRY_ASSIGN(const BufferRange range, ReserveTransient(data.size(), memory));
    std::copy(data.begin(), data.end(), static_cast<uint8_t*>(memory));
    return range;
}

Result<BufferRange> CheckedDevice::ReserveTransient(size_t bytes, void*& memory) {
    if (bytes > kMaxBufferBytes)
        return Fail(Code::LimitExceeded, "{} bytes of transient data; the limit is {}", bytes, kMaxBufferBytes);
    // A range of size zero would mean "up to the end", so empty data gets a few bytes.
    const uint32_t size = bytes == 0 ? 16 : static_cast<uint32_t>(bytes);
    XG_TRY_ASSIGN(const Staged staged, Reserve(size, kBindAlignment));
    memory = staged.Data();
    counts.transientBytes += bytes;
    Chunk& chunk = *staged.chunk;
    if (chunk.id == BufferId()) chunk.id = buffers.Add({chunk.native, kEveryUsage, chunk.size, true, {}});
    return BufferRange{chunk.id, staged.offset, size};
}

// Loading a level within one frame would otherwise hold a second copy of all of it.
Result<> CheckedDevice::LimitStaging() {
    constexpr uint64_t kLimit = 128 << 20;
    if (inPass || stagedBytes < kLimit) return {};
    stagedBytes = 0;
    XG_TRY(api.submit(api.self, nullptr, {}, true));
    for (Chunk& chunk : CurrentFrame().chunks)
        if (chunk.id == BufferId()) chunk.used = 0;
    return {};
}

// A chunk that a whole frame left unused goes, so a burst of loading is not paid for afterwards.
void CheckedDevice::Recycle(Frame& frame) {
    CollectTimes(frame);
    for (const Garbage& garbage : frame.garbage) api.release(api.self, garbage.kind, garbage.object);
    frame.garbage.clear();
    std::erase_if(frame.chunks, [&](Chunk& chunk) {
        if (std::exchange(chunk.used, 0) > 0) return false;
        api.release(api.self, ObjectKind::Buffer, chunk.native);
        return true;
    });
    frame.current = 0;
}

Result<> CheckedDevice::CheckShown(TextureId shown) {
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(shown));
    const TextureDesc& desc = texture->native->desc;
    if ((desc.format != Format::Rgba8 && desc.format != Format::Rgba8Srgb) || desc.kind != TextureKind::Flat ||
        desc.samples != 1 || desc.mips != 1)
        return Fail(Code::InvalidArgument,
                    "texture '{}' cannot be shown: it must be Flat, Rgba8 or Rgba8Srgb, with one mip and one sample",
                    texture->name);
    if (texture->states[0] == TextureState::Undefined)
        return Fail(Code::InvalidState, "texture '{}' is shown while it is Undefined", texture->name);
    return {};
}

Result<> CheckedDevice::EndFrame(TextureId shown) {
    if (const Result<> outside = RequirePass(false, "EndFrame"); !outside) {
        NoteFailure(outside.GetError(), true);
        XG_TRY(EndPass());
    }
    TextureRecord nothing;
    const TextureRecord* texture = &nothing;
    if (shown != TextureId()) {
        const Code code = CheckShown(shown).GetError();
        if (code == Code::Ok)
            texture = textures.Find(shown);
        else
            NoteFailure(code, true);
    }
    if (const std::optional<bool> vsync = std::exchange(wantedVsync, {}); vsync && api.setVsync)
        api.setVsync(api.self, *vsync);
    Result<> submitted;
    if (presenter && texture->native)
        StartPresenting(*texture);
    else
        submitted = Check(api.submit(api.self, texture->native, texture->states[0], false));

    for (Chunk& chunk : CurrentFrame().chunks) buffers.Remove(std::exchange(chunk.id, {}));
    ++frameCount;
    stagedBytes = 0;
    finishedCounts = std::exchange(counts, {});
    if (!isPresenting) Recycle(CurrentFrame());
    Error misuse = std::exchange(frameError, {});
    XG_TRY(submitted);
    return misuse;
}

void CheckedDevice::PresentInBackground() {
    if (api.leaveThread) presenter = std::make_unique<JobThread>("xge present");
}

void CheckedDevice::StartPresenting(const TextureRecord& shown) {
    errorsBeforePresenting = api.validationErrors(api.self);
    api.leaveThread(api.self);
    isPresenting = true;
    presenter->Start([this, texture = shown.native, state = shown.states[0]] {
        const Result<> submitted = Check(api.submit(api.self, texture, state, false));
        if (submitted && api.awaitWindow) api.awaitWindow(api.self);
        api.leaveThread(api.self);
        return submitted.GetError();
    });
}

void CheckedDevice::FinishPresenting() {
    const Result<> submitted = presenter->Finish();
    isPresenting = false;
    Recycle(CurrentFrame());
    if (submitted.GetCode() == Code::DeviceLost) LogWarning("{}", submitted.Message());
    if (!submitted) NoteFailure(submitted.GetError(), true);
}

bool CheckedDevice::WaitForFrame(double seconds) {
    if (isPresenting && !presenter->Wait(seconds)) return false;
    Settle();
    return true;
}

} // namespace xg::gpu
