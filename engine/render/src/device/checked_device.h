// The half of a device that every backend shares: handles, checks, staging, deferred release and statistics.
#pragma once

#include "pipeline_library.h"

#include <xg/platform/module.h>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace xg::gpu {

constexpr uint32_t AlignUp(uint32_t value, uint32_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }

class JobThread;

class CheckedDevice {
public:
    CheckedDevice(Module code, const backend::Table& opened, const DeviceDesc& desc);
    ~CheckedDevice();
    CheckedDevice(const CheckedDevice&) = delete;
    CheckedDevice& operator=(const CheckedDevice&) = delete;

    const char* BackendName() const { return backendName.c_str(); }
    const char* AdapterName() const { return api.adapter; }
    bool IsSoftware() const { return software; }
    const AdapterFacts& Facts() const { return facts; }
    bool IsLost() const { return lost; }
    void Lose() { lost = true; }
    Statistics GetStatistics() const;
    const DeviceAbilities& Abilities() const { return abilities; }
    DeviceMemory MemoryUse() const;
    /// Notes what a failed call means: a lost device, or a misuse. An `unseen` one is also kept for EndFrame.
    void NoteFailure(Code code, bool unseen);

    // resources.cpp
    Result<BufferId> CreateBuffer(const BufferDesc& desc);
    Result<TextureId> CreateTexture(TextureDesc desc);
    Result<SamplerId> GetSampler(const SamplerDesc& desc);
    Result<> Destroy(BufferId id);
    Result<> Destroy(TextureId id);
    Result<> Destroy(PipelineId id);
    Result<TextureDesc> Describe(TextureId id);
    TextureState StateOf(TextureId id, uint32_t mip) const;
    Result<> Update(BufferId id, uint32_t offset, Bytes data);
    Result<> Update(TextureId id, TextureRegion region, Bytes pixels);
    Result<Array<uint8_t>> Read(TextureId id, TextureRegion region);
    Result<Array<uint8_t>> Read(BufferRange range);
    Result<PipelineId> CreatePipeline(const PipelineDesc& desc);
    Result<> PreparePipeline(const PipelineDesc& desc);
    /// Puts a pipeline first among those being prepared, and says whether it is made.
    bool HurryPipeline(const PipelineDesc& desc);
    Result<> WaitForPipelines();

    // passes.cpp
    Result<> Transition(Span<const Barrier> barriers);
    Result<> TransitionMips(TextureId id, TextureState state, MipRange mips);
    Result<> BeginPass(const PassDesc& desc);
    Result<> SetViewport(Rect area);
    Result<> SetScissor(Rect area);
    Result<> SetStencilReference(uint8_t reference);
    Result<> BindPipeline(PipelineId id);
    Result<> BindVertices(uint32_t slot, BufferRange range);
    Result<> BindIndices(BufferRange range, IndexType type);
    Result<> BindUniforms(uint32_t slot, BufferRange range);
    Result<> BindStorage(uint32_t slot, BufferRange range);
    Result<> BindTexture(uint32_t slot, TextureId id, SamplerId samplerId, MipRange mips);
    Result<> Draw(const DrawDesc& draw, bool indexed);
    Result<> DrawIndirect(BufferRange range, uint32_t count, bool indexed);
    Result<> EndPass();

    // compute.cpp
    Result<> BeginCompute(StringView name);
    Result<> BindImage(uint32_t slot, TextureId id, uint32_t mip);
    Result<> Dispatch(DispatchSize groups);
    Result<> DispatchIndirect(BufferRange range);

    // timing.cpp
    void TimePasses(bool on) { timesPasses = on && abilities.timestamps; }
    Result<Span<const PassTime>> PassTimes(bool wait);
    /// It is given the times of each timed frame, once.
    void ListenToTimes(std::function<void(Span<const PassTime>)> listener) { timesListener = std::move(listener); }

    // frames.cpp
    Result<BufferRange> Transient(Bytes data);
    Result<BufferRange> ReserveTransient(size_t bytes, void*& memory);
    Result<> EndFrame(TextureId shown);
    /// Takes effect with the next frame that is shown.
    void SetVsync(bool vsync) { wantedVsync = vsync; }
    /// From now on, if the backend allows it, EndFrame leaves the showing of a frame to another thread.
    void PresentInBackground();
    /// Whether that thread is done, after waiting at most this long.
    bool WaitForFrame(double seconds);
    /// Takes the device back from that thread. It comes before any other use of the backend or of a Frame.
    void Settle() {
        if (isPresenting) FinishPresenting();
    }

private:
    struct BufferRecord {
        backend::Buffer* native = nullptr;
        BufferUsage usage{};
        uint32_t size = 0;
        bool transient = false;
        String name;
    };
    struct TextureRecord {
        backend::Texture* native = nullptr;
        TextureState states[FullMipCount(kMaxTextureSize, 1)] = {}; ///< by mip
        String name;

        bool IsIn(TextureState state, MipRange mips) const;
    };
    struct SamplerRecord {
        backend::Sampler* native = nullptr;
        SamplerDesc desc;
    };
    struct PipelineRecord {
        PipelineLibrary::Entry* made = nullptr;
        TargetLayout targets;
        String name;
    };

    /// Host memory that the GPU reads, handed out front to back during one frame.
    struct Chunk {
        backend::Buffer* native = nullptr;
        uint32_t size = 0, used = 0;
        BufferId id{}; ///< made on demand, and dies with the frame
    };
    struct Garbage {
        backend::ObjectKind kind;
        backend::Object* object;
    };
    /// The names of a frame's passes that have timestamps.
    struct TimedPasses {
        std::vector<char> names;
        std::vector<size_t> nameEnds;
    };
    /// What must last until the GPU has finished a frame.
    struct Frame {
        std::vector<Chunk> chunks;
        size_t current = 0;
        std::vector<Garbage> garbage;
        TimedPasses timed;
    };
    struct Staged {
        Chunk* chunk; ///< valid until the next Reserve
        uint32_t offset;
        uint8_t* Data() const { return chunk->native->mapped + offset; }
    };

    struct Pass {
        backend::PassInfo info;
        TargetLayout targets;
        Rect viewport, scissor;
        bool areaChanged = true;
        backend::Bindings bindings;
        PipelineNeeds needs;
        uint32_t shadowSamplers = 0;
        bool isCompute = false, isTimed = false;
    };

    Frame& CurrentFrame() { return frames[frameCount % backend::kFramesInFlight]; }
    Result<Staged> Reserve(uint32_t size, uint32_t alignment);
    Result<backend::PixelCopy> StagePixels(Format format, const TextureRegion& region, const uint8_t* pixels);
    Result<> CopyToBuffer(backend::Buffer* target, uint32_t offset, Bytes data, bool initial);
    Result<> FillTexture(backend::Texture* texture, Bytes data);
    Result<> FinishReadback(backend::Buffer* readback);
    Result<> LimitStaging();
    void Retire(backend::ObjectKind kind, backend::Object* object) { CurrentFrame().garbage.push_back({kind, object}); }
    void Recycle(Frame& frame);
    void StartPresenting(const TextureRecord& shown);
    void FinishPresenting();

    Result<TextureRecord*> FindTexture(TextureId id);
    Result<> CheckShown(TextureId shown);
    Result<> RequirePass(bool inside, const char* action) const;
    Result<backend::Texture*> UseTarget(TextureId id, uint32_t mip, uint32_t layer);
    Result<> AddColorTarget(const ColorTarget& target);
    Result<> AddDepthTarget(const DepthTarget& target, TextureId resolve);
    void StartPass(StringView name);
    Result<> RequireDrawing(const char* action) const;
    static Result<> Require(bool ability, StringView what);
    Result<> CheckTransition(const TextureRecord& texture, TextureState state) const;
    Result<> FitMips(MipRange& mips, const TextureRecord& texture) const;
    void ChangeMips(TextureRecord& texture, TextureState state, MipRange mips);
    Result<backend::Range> FindRange(BufferRange range, BufferUsage usage, uint32_t alignment) const;
    Result<backend::Range> FindArguments(BufferRange range, uint64_t bytes) const;
    Result<> CheckDraw();
    bool ApplyArea();
    Result<> CheckWrites(backend::Range size) const;
    Result<> RunCompute(DispatchSize groups, backend::Range size);
    void StartTiming();
    void StopTiming();
    void CollectTimes(Frame& frame);
    uint32_t FirstTimestamp(const Frame& frame) const;
    Result<> Bind(backend::Range& bound, BufferRange range, BufferUsage usage, uint32_t alignment);
    Result<> CheckResources() const;
    Result<> CheckGeometry(const DrawDesc& draw, bool indexed) const;

    Module module;
    backend::Table api;
    String backendName;
    bool software = false, lost = false;
    AdapterFacts facts;
    DeviceAbilities abilities;
    std::unique_ptr<PipelineLibrary> library;
    std::optional<bool> wantedVsync;
    std::unique_ptr<JobThread> presenter;
    bool isPresenting = false;
    uint64_t errorsBeforePresenting = 0; ///< the backend's count, which cannot be asked for meanwhile

    SlotMap<BufferId, BufferRecord> buffers;
    SlotMap<TextureId, TextureRecord> textures;
    SlotMap<SamplerId, SamplerRecord> samplers;
    SlotMap<PipelineId, PipelineRecord> pipelines;
    uint32_t userBuffers = 0;
    uint64_t bufferBytes = 0, textureBytes = 0;

    Frame frames[backend::kFramesInFlight];
    uint64_t frameCount = 0;
    uint64_t stagedBytes = 0; ///< of uploads since the latest submission
    FrameStatistics counts, finishedCounts;
    uint64_t misuses = 0;
    Error frameError;

    bool timesPasses = false;
    TimedPasses finishedPasses;
    std::vector<uint64_t> timestamps;
    std::vector<PassTime> passTimes; ///< their names are in finishedPasses
    std::function<void(Span<const PassTime>)> timesListener;

    bool inPass = false;
    Pass pass;
    String passName;
    std::vector<backend::Transition> transitions;
};

} // namespace xg::gpu
