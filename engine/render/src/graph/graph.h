#pragma once

#include <xg/render/frame_graph.h>

#include <vector>

namespace xg::render {

/// The object behind a FrameGraphId. Once a frame like the last has been seen, it allocates nothing.
class Graph {
public:
    explicit Graph(gpu::DeviceRef owner) : device(owner) {}
    ~Graph();
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    void Reset();
    GraphTexture Create(const GraphTextureDesc& desc);
    GraphTexture Import(StringView name, gpu::TextureId texture);
    GraphTexture Mip(GraphTexture texture, uint32_t mip);
    static gpu::MipRange MipsOf(GraphTexture texture);
    GraphTexture Group(Span<const GraphTexture> members);
    GraphBuffer CreateBuffer(const GraphBufferDesc& desc);
    GraphBuffer ImportBuffer(StringView name, gpu::BufferRange range);
    Result<> AddPass(const GraphPass& desc, PassFunction function, Bytes state);
    Result<> AddPass(const GraphComputePass& desc, PassFunction function, Bytes state);
    Result<> Execute(FrameGraphId self);
    gpu::TextureId TextureForRunningPass(GraphTexture texture);
    gpu::BufferRange BufferForRunningPass(GraphBuffer buffer);
    /// How many times the passes added so far read it.
    uint32_t ReadCount(GraphTexture texture) const;
    /// Work that can wait for a later frame should stop here, to leave room for the passes that cannot.
    bool IsHalfFull() const { return passes.size() >= kMaxPasses / 2; }

    // graph_sharing.cpp
    GraphHistory History(const GraphTextureDesc& desc, uint64_t owner);
    void Share(StringView name, uint64_t handle, bool isBuffer);
    uint64_t FindShared(StringView name, bool isBuffer) const;

    const GraphStatistics& Statistics() const { return statistics; }
    String ToGraphviz() const;

private:
    static constexpr uint32_t kNone = UINT32_MAX;
    static constexpr uint32_t kMaxPasses = 1024;
    static constexpr uint32_t kAll = UINT32_MAX; ///< of mips or layers

    struct Name {
        uint32_t first = 0, size = 0;
    };

    struct Shape {
        gpu::Format format{};
        uint32_t width = 0, height = 0, samples = 1, layers = 1, mips = 1;
        gpu::TextureKind kind{};
        bool writable = false;
        uint32_t bytes = 0; ///< of a buffer, which has only this and a usage
        gpu::BufferUsage usage{};

        static Shape Of(const GraphTextureDesc& desc);
        friend bool operator==(const Shape&, const Shape&) = default;
    };

    enum class Kind : uint8_t { Texture, Buffer, Group };

    struct Resource {
        Name name;
        Shape shape;
        Kind kind = Kind::Texture;
        bool imported = false;
        gpu::TextureId id{};
        gpu::BufferRange range;
        uint32_t firstMember = 0, memberCount = 0; ///< of a group
        uint32_t latestUse = kNone;                ///< the head of its chain of uses
        uint32_t lastStep = 0;                     ///< where in the order it is last needed
    };

    /// Resolve is the multisampled depth of a pass that only resolves it: a target, but not changed.
    enum class Access : uint8_t { Read, Resolve, Replace, DrawOver, Compute };

    struct Use {
        uint32_t pass = 0, resource = 0, mip = 0, layer = 0;
        Access access{};
        uint32_t earlier = kNone;       ///< the use before it of the same resource
        uint32_t nextWrite = kNone;     ///< for a write: the next one that covers all of it
        bool followsWrite = false;      ///< some of it was written by an earlier pass
        bool awaitsLaterWrites = false; ///< for a read

        bool Writes() const { return access >= Access::Replace; }
        bool SharesMip(const Use& other) const { return mip == kAll || other.mip == kAll || mip == other.mip; }
        bool Overlaps(const Use& other) const {
            return SharesMip(other) && (layer == kAll || other.layer == kAll || layer == other.layer);
        }
    };

    /// A pass runs after `pass`, and keeps it alive if it consumes what that drew.
    struct Edge {
        uint32_t pass = 0;
        bool consumes = false;
    };

    struct Pass {
        Name name;
        GraphColor colors[gpu::kMaxColorTargets];
        GraphDepth depth;
        GraphTexture resolveDepth{};
        bool isCompute = false;
        PassFunction function = nullptr;
        uint32_t firstBlock = 0;
        uint32_t firstUse = 0, useCount = 0, firstEdge = 0, edgeCount = 0;
        bool live = false, visiting = false;
        uint32_t step = kNone;
    };

    struct Pooled {
        Shape shape;
        gpu::TextureId texture{};
        gpu::BufferId buffer{};
        uint32_t freeFromStep = 0;
        uint32_t idleFrames = 0;
    };

    struct KeptHistory {
        String name;
        uint64_t owner = 0;
        Shape shape;
        gpu::TextureId previous{}, current{};
        uint32_t askedInEpoch = 0;
        uint64_t drawnInRun = 0; ///< zero: never
        GraphHistory handles;    ///< of that epoch
    };

    struct Shared {
        Name name;
        uint64_t handle = 0;
        bool isBuffer = false;
    };

    struct alignas(16) StateBlock {
        uint8_t bytes[16];
    };

    Name Keep(StringView name);
    StringView View(Name name) const { return {names.data() + name.first, name.size}; }
    // A handle has its epoch in the high half. The low half has a byte for the mip plus one, and the index plus one.
    uint32_t IndexOf(uint64_t handle) const;
    uint32_t IndexOf(GraphTexture texture) const { return IndexOf(static_cast<uint64_t>(texture)); }
    uint64_t HandleOf(size_t index) const { return uint64_t{epoch} << 32 | (index + 1); }
    /// kAll unless it names one.
    static uint32_t MipOf(uint64_t handle) { return static_cast<uint32_t>(handle >> 24 & 255) - 1; }
    static uint32_t TargetMipOf(GraphTexture texture);
    uint64_t Add(const Resource& resource);
    Span<const Use> UsesOf(const Pass& pass) const { return {uses.data() + pass.firstUse, pass.useCount}; }
    Span<const Edge> EdgesOf(const Pass& pass) const { return {edges.data() + pass.firstEdge, pass.edgeCount}; }
    Error Refuse(Error error);
    Result<Pass*> StartPass(StringView name, PassFunction function, Bytes state);
    Result<> AddUse(GraphTexture handle, uint32_t layer, Access access);
    Result<> AddUses(Span<const GraphBuffer> buffers, Access access);
    Result<> Link(Use use);
    const Resource* DeclaredByRunningPass(uint64_t handle, Kind kind);

    // graph_sharing.cpp
    Result<gpu::TextureId> MakeBlank(const Shape& shape, StringView name) const;
    void AgeHistories();

    // graph_schedule.cpp
    Result<> Schedule();
    Result<> Connect(uint32_t use);
    void KeepAlive(Pass& pass);
    Result<> Visit(uint32_t index);
    Error DescribeCycle(uint32_t index) const;

    // graph_execute.cpp
    Result<> Allocate();
    Result<gpu::TextureId> MakeTexture(const Shape& shape, StringView name) const;
    Result<> TakeFromPool(Resource& resource, uint32_t step);
    void Require(const Resource& texture, uint32_t mip, gpu::TextureState state);
    void FlushBarriers();
    gpu::Load LoadOf(const Pass& pass, GraphTexture texture, gpu::Load asked) const;
    gpu::PassDesc DescribeTargets(const Pass& pass, PassContext& context) const;
    void Run(const Pass& pass, FrameGraphId self);

    gpu::DeviceRef device;
    uint32_t epoch = 1;
    Error mistake;
    bool executed = false;
    const Pass* running = nullptr;
    GraphStatistics statistics;

    std::vector<char> names;
    std::vector<StateBlock> states;
    std::vector<Resource> resources;
    std::vector<GraphTexture> groupMembers;
    std::vector<Shared> shared;
    std::vector<Use> uses;
    std::vector<Edge> edges;
    std::vector<Pass> passes;
    std::vector<uint32_t> order, path;
    std::vector<gpu::Barrier> barriers;
    std::vector<Pooled> pool;
    std::vector<KeptHistory> histories;
    uint64_t runs = 0; ///< of Execute
};

/// Null if there is none.
Graph* FindGraph(FrameGraphId id);

} // namespace xg::render
