// The half of a device that every backend shares: handles, checks, staging, deferred release and statistics.
#pragma once

#include "shader.h"

#include <xg/platform/module.h>

#include <memory>
#include <optional>
#include <vector>

namespace xg::gpu {

constexpr uint32_t AlignUp(uint32_t value, uint32_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }

class Presenter;

class CheckedDevice {
public:
    CheckedDevice(Module code, const backend::Table& opened, StringView name, bool isSoftware);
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
    TextureState StateOf(TextureId id) const;
    Result<> Update(BufferId id, uint32_t offset, Bytes data);
    Result<> Update(TextureId id, TextureRegion region, Bytes pixels);
    Result<Array<uint8_t>> Read(TextureId id, TextureRegion region);

    // pipelines.cpp
    Result<PipelineId> CreatePipeline(const PipelineDesc& desc);

    // passes.cpp
    Result<> Transition(Span<const Barrier> barriers);
    Result<> BeginPass(const PassDesc& desc);
    Result<> SetViewport(Rect area);
    Result<> SetScissor(Rect area);
    Result<> BindPipeline(PipelineId id);
    Result<> BindVertices(uint32_t slot, BufferRange range);
    Result<> BindIndices(BufferRange range, IndexType type);
    Result<> BindUniforms(uint32_t slot, BufferRange range);
    Result<> BindStorage(uint32_t slot, BufferRange range);
    Result<> BindTexture(uint32_t slot, TextureId id, SamplerId samplerId);
    Result<> Draw(const DrawDesc& draw, bool indexed);
    Result<> EndPass();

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
        TextureState state{};
        String name;
    };
    struct SamplerRecord {
        backend::Sampler* native = nullptr;
        SamplerDesc desc;
    };
    /// What a draw with a pipeline needs.
    struct PipelineNeeds : ShaderNeeds {
        uint32_t vertexSlots = 0;
        VertexBufferLayout layouts[kVertexBufferSlots];
        uint32_t vertexBytes[kVertexBufferSlots] = {}; ///< up to the end of the last attribute
    };
    struct PipelineRecord {
        backend::Pipeline* native = nullptr;
        TargetLayout targets;
        PipelineNeeds needs;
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
    /// What must last until the GPU has finished a frame.
    struct Frame {
        std::vector<Chunk> chunks;
        size_t current = 0;
        std::vector<Garbage> garbage;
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
    };

    Frame& CurrentFrame() { return frames[frameCount % backend::kFramesInFlight]; }
    Result<Staged> Reserve(uint32_t size, uint32_t alignment);
    Result<backend::PixelCopy> StagePixels(Format format, const TextureRegion& region, const uint8_t* pixels);
    Result<> CopyToBuffer(backend::Buffer* target, uint32_t offset, Bytes data, bool initial);
    Result<> FillTexture(backend::Texture* texture, Bytes data);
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
    Result<> Bind(backend::Range& bound, BufferRange range, BufferUsage usage, uint32_t alignment);
    Result<> CheckResources() const;
    Result<> CheckGeometry(const DrawDesc& draw, bool indexed) const;

    Module module;
    backend::Table api;
    String backendName;
    bool software = false, lost = false;
    AdapterFacts facts;
    std::optional<bool> wantedVsync;
    std::unique_ptr<Presenter> presenter;
    bool isPresenting = false;
    uint64_t errorsBeforePresenting = 0; ///< the backend's count, which cannot be asked for meanwhile

    SlotMap<BufferId, BufferRecord> buffers;
    SlotMap<TextureId, TextureRecord> textures;
    SlotMap<SamplerId, SamplerRecord> samplers;
    SlotMap<PipelineId, PipelineRecord> pipelines;
    uint32_t userBuffers = 0;

    Frame frames[backend::kFramesInFlight];
    uint64_t frameCount = 0;
    uint64_t stagedBytes = 0; ///< of uploads since the latest submission
    FrameStatistics counts, finishedCounts;
    uint64_t misuses = 0;
    Error frameError;

    bool inPass = false;
    Pass pass;
    String passName;
    std::vector<backend::Transition> transitions;
};

} // namespace xg::gpu
