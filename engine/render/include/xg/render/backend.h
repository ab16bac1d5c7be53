// What a module implements to be a graphics backend.
//
// The device in front of it has checked every handle, range and state, stages every upload, and keeps destroyed
// objects until the GPU has finished with them. A backend only translates.
#pragma once

#include <xg/render/device.h>

namespace xg::gpu::backend {

/// When `submit` returns, fewer than this many submissions are unfinished.
inline constexpr uint32_t kFramesInFlight = 2;
inline constexpr uint32_t kRowAlignment = 256;   ///< of rows of pixels in a buffer
inline constexpr uint32_t kImageAlignment = 512; ///< of the first such row
/// How many timestamps a backend keeps: a pair for each timed pass of each frame in flight.
inline constexpr uint32_t kTimestamps = 2 * 1024 * kFramesInFlight;

// A backend's objects derive from these.
struct Object {};
struct Buffer : Object {
    uint8_t* mapped = nullptr; ///< coherent, unless the memory is Device
};
struct Texture : Object {
    TextureDesc desc; ///< set by the device, without data or name; `layers` counts a cube's faces
};
struct Sampler : Object {};
struct Pipeline : Object {};

enum class ObjectKind : uint32_t { Buffer, Texture, Sampler, Pipeline };
enum class Memory : uint32_t { Device, Upload, Readback };

struct BufferInfo {
    Memory memory = Memory::Device;
    BufferUsage usage{};
    uint32_t size = 0; ///< a multiple of kBindAlignment
    StringView name;
};

/// In the SPIR-V that a backend is given, this is also the descriptor set.
enum ResourceKind : uint32_t { kUniforms, kStorage, kTextures, kResourceKinds };
/// The descriptor set of a compute shader's images.
inline constexpr uint32_t kImageSet = kResourceKinds;

struct ShaderStage {
    Span<const uint32_t> spirv; ///< empty: the stage is absent
    StringView hlsl;
    uint32_t slots[kResourceKinds] = {}; ///< a bit for each slot that it reads
};

/// Compiled code that lasts from one run to the next, on one adapter. A key covers all else that the code depends on.
struct CodeStore {
    uint32_t size = sizeof(CodeStore);
    void* self = nullptr;
    /// Empty if there is none. Valid until the next call.
    Bytes (*load)(void* self, uint64_t key) = nullptr;
    void (*save)(void* self, uint64_t key, Bytes code) = nullptr;
};

struct PipelineInfo {
    PipelineDesc desc; ///< has only the attributes that the shader reads
    ShaderStage vertex, fragment;
    ShaderStage compute;              ///< if it is there, the other two are absent
    uint32_t writtenStorage = 0;      ///< a bit for each of its storage slots that is not readonly
    uint32_t images = 0;              ///< a bit for each image slot that it uses
    uint64_t shadersKey = 0;          ///< equal for pipelines with the same shaders
    uint64_t facelessKey = 0;         ///< equal for pipelines that differ only in `cull` and `clockwise`
    const CodeStore* store = nullptr; ///< null if nothing is kept
};

struct Range {
    Buffer* buffer = nullptr;
    uint32_t offset = 0, size = 0;

    friend constexpr bool operator==(const Range&, const Range&) = default;
};

/// `initial` fills an object just made. It may come inside a pass, and runs ahead of everything else in its submission.
struct BufferCopy {
    Range source;
    Buffer* target = nullptr;
    uint32_t offset = 0;
    bool initial = false;
};

struct PixelCopy {
    Buffer* buffer = nullptr;
    uint32_t offset = 0, rowBytes = 0; ///< a row of a compressed format is a row of blocks
    TextureRegion region;              ///< never of zero size
};

struct Transition {
    Texture* texture = nullptr;
    TextureState before{}, after{};
};

struct Attachment {
    Texture* texture = nullptr;
    Texture* resolve = nullptr;
    uint32_t mip = 0, layer = 0;
    Load load{};
    Color clear; ///< depth is in `r`
};

struct PassInfo {
    Attachment colors[kMaxColorTargets], depth;
    uint32_t colorCount = 0, width = 0, height = 0;
    StringView name;
};

struct ImageBinding {
    Texture* texture = nullptr;
    uint32_t mip = 0;
};

/// Everything bound at a draw or a dispatch.
struct Bindings {
    /// A bit for each slot that the pipeline reads and that differs from the previous draw's. When the pipeline
    /// differs, or the pass is new, or this is a dispatch, that is all of them.
    struct Changes {
        uint32_t slots[kResourceKinds] = {};
        uint32_t vertices = 0;
        bool indices = false, pipeline = false;
    } changed;
    Pipeline* pipeline = nullptr;
    Range vertices[kVertexBufferSlots], indices, uniforms[kUniformSlots], storage[kStorageSlots];
    IndexType indexType{};
    Texture* textures[kTextureSlots] = {};
    Sampler* samplers[kTextureSlots] = {};
    MipRange textureMips[kTextureSlots]; ///< never of zero count
    ImageBinding images[kImageSlots];
    uint32_t stencilReference = 0;
};

/// One open device. It only ever grows at its end. Recording cannot fail: `submit` reports what went wrong.
struct Table {
    uint32_t size = sizeof(Table);
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr; ///< after a finished submission and the release of every object
    const char* adapter = "";
    uint64_t (*validationErrors)(void* self) = nullptr;

    Code (*createBuffer)(void* self, const BufferInfo*, Buffer** made) = nullptr;
    Code (*createTexture)(void* self, const TextureDesc*, Texture** made) = nullptr; ///< Undefined, ignoring data
    Code (*createSampler)(void* self, const SamplerDesc*, Sampler** made) = nullptr;
    Code (*createPipeline)(void* self, const PipelineInfo*, Pipeline** made) = nullptr;
    void (*release)(void* self, ObjectKind, Object*) = nullptr;

    void (*copyBuffer)(void* self, const BufferCopy*) = nullptr;
    /// Leaves the texture ShaderRead, as it was before unless this is its initial data.
    void (*writeTexture)(void* self, Texture*, Span<const PixelCopy>, bool initial) = nullptr;
    /// Copies a whole mip of one layer, and leaves the state as it is.
    void (*readTexture)(void* self, Texture*, TextureState, const PixelCopy*) = nullptr;
    void (*transition)(void* self, Span<const Transition>) = nullptr;

    void (*beginPass)(void* self, const PassInfo*) = nullptr;
    void (*setArea)(void* self, Rect viewport, Rect scissor) = nullptr;
    void (*draw)(void* self, const Bindings*, const DrawDesc*, bool indexed) = nullptr;
    void (*endPass)(void* self, const PassInfo*) = nullptr;

    /// Shows a texture, if one is given, leaving its state as it is. With `finish`, waits until the GPU is idle.
    Code (*submit)(void* self, Texture* shown, TextureState, bool finish) = nullptr;

    // The rest are optional.

    void (*describeAdapter)(void* self, AdapterFacts*) = nullptr;
    void (*setVsync)(void* self, bool vsync) = nullptr;
    /// The next call may come from another thread. Without this, every call comes from the one that opened the device.
    void (*leaveThread)(void* self) = nullptr;
    /// Follows a `submit` that showed a texture, and returns when the window can take the next one without a wait.
    void (*awaitWindow)(void* self) = nullptr;

    /// Each ability that it claims needs the entries that name it.
    void (*describeAbilities)(void* self, DeviceAbilities*) = nullptr;
    /// Sets `used` and `budget`, where the driver says.
    void (*describeMemory)(void* self, DeviceMemory*) = nullptr;
    /// mipStates: as `transition`, for some mips of one texture. Copies then touch the state of only their own mip.
    void (*transitionMips)(void* self, const Transition*, MipRange) = nullptr;
    /// compute: outside any pass. What it writes is seen by all that follows. `size` has a buffer if it is indirect.
    void (*dispatch)(void* self, const Bindings*, DispatchSize, Range size) = nullptr;
    /// compute: copies from a buffer of the device into one of Readback memory.
    void (*readBuffer)(void* self, const BufferCopy*) = nullptr;
    /// indirectDraws: the arguments are packed.
    void (*drawIndirect)(void* self, const Bindings*, Range arguments, uint32_t count, bool indexed) = nullptr;
    /// timestamps: outside any pass, notes when all that was recorded before has finished.
    void (*writeTimestamp)(void* self, uint32_t index) = nullptr;
    /// timestamps: of a finished submission.
    void (*readTimestamps)(void* self, uint32_t first, Span<uint64_t> nanoseconds) = nullptr;
    /// Called first on a new thread. If it succeeds, every `createPipeline` comes from that thread, while the other
    /// calls go on. `leaveCompiler` is that thread's last call.
    Code (*enterCompiler)(void* self) = nullptr;
    void (*leaveCompiler)(void* self) = nullptr;
};

/// What a backend's module offers: `XG_MODULE(name, xg::gpu::backend::Adapter<Impl>::kFactory)`.
struct Factory {
    static constexpr const char* kInterfaceName = "xg.gpu.Backend";
    uint32_t size = sizeof(Factory);
    /// The driver asked for is Hardware or Software, never Best. With a window, it succeeds only on an adapter that
    /// has made a swap chain for it.
    Code (*open)(Sized<const DeviceDesc> desc, Table* table) = nullptr;
};

enum class BlendFactor : uint32_t { Zero, One, SourceAlpha, OneMinusSourceAlpha, TargetColor, TargetAlpha };

/// The result is the source's colour and alpha, each times its factor, plus the target times its own.
struct BlendFactors {
    BlendFactor color, alpha, target;
};

/// The entry of a table that is in the order of an enum.
template <class T, size_t N, class Enum>
constexpr const T& Lookup(const T (&table)[N], Enum value) {
    return table[static_cast<size_t>(value)];
}

constexpr BlendFactors FactorsOf(Blend blend) {
    using enum BlendFactor;
    constexpr BlendFactors kFactors[] = {{One, One, Zero},
                                         {SourceAlpha, One, OneMinusSourceAlpha},
                                         {One, One, OneMinusSourceAlpha},
                                         {One, One, One},
                                         {TargetColor, TargetAlpha, Zero}};
    return Lookup(kFactors, blend);
}

constexpr bool UsesDepth(const PipelineDesc& desc) { return desc.depthWrite || desc.depthTest != Compare::Always; }
constexpr bool UsesStencil(const PipelineDesc& desc) { return desc.stencilTest != Compare::Never; }
constexpr uint8_t StencilMaskOf(const PipelineDesc& desc) {
    return desc.stencilMask == 0 ? uint8_t{255} : static_cast<uint8_t>(desc.stencilMask);
}

/// Calls visit(index) for each bit that is set, from the lowest.
template <class Visit>
void ForEachBit(uint32_t bits, Visit&& visit) {
    for (uint32_t index = 0; bits != 0; ++index, bits >>= 1)
        if (bits & 1) visit(index);
}

/// Implements the table with a class, whose methods are named after its entries and whose `Start(desc)` opens it. Its
/// objects derive from those above, as `Impl::Buffer` and so on, and are released with `delete`.
template <class Impl>
class Adapter {
public:
    static Code Open(Sized<const DeviceDesc> desc, Table* table) {
        return Guard([&]() -> Code {
            Impl* impl = new Impl;
            const Code code = Guard([&] { return impl->Start(desc.Read()); });
            if (code == Code::Ok)
                Fill(*table, impl);
            else
                delete impl;
            return code;
        });
    }

    static constexpr Factory kFactory{.open = Open};

private:
    static Impl& Self(void* self) { return *static_cast<Impl*>(self); }

    /// Impl's `Result<> Create(const Info&, Native&)` completes an object, which is deleted if that fails.
    template <class Native, class Info, class Base>
    static Code Create(void* self, const Info* info, Base** made) {
        return Guard([&] {
            auto* object = new Native;
            const Code code = Guard([&] { return Self(self).Create(*info, *object); });
            if (code == Code::Ok)
                *made = object;
            else
                delete object;
            return code;
        });
    }

    static void Release(void*, ObjectKind kind, Object* object) {
        switch (kind) {
        case ObjectKind::Buffer: delete static_cast<typename Impl::Buffer*>(object); break;
        case ObjectKind::Texture: delete static_cast<typename Impl::Texture*>(object); break;
        case ObjectKind::Sampler: delete static_cast<typename Impl::Sampler*>(object); break;
        case ObjectKind::Pipeline: delete static_cast<typename Impl::Pipeline*>(object); break;
        }
    }

    static void Fill(Table& table, Impl* impl) {
        using Native = typename Impl::Texture;
        table.size = sizeof(Table);
        table.self = impl;
        table.destroy = [](void* self) { delete &Self(self); };
        table.adapter = impl->AdapterName();
        table.validationErrors = [](void* self) -> uint64_t { return Self(self).ValidationErrors(); };
        table.createBuffer = Create<typename Impl::Buffer>;
        table.createTexture = Create<Native>;
        table.createSampler = Create<typename Impl::Sampler>;
        table.createPipeline = Create<typename Impl::Pipeline>;
        table.release = Release;
        table.copyBuffer = [](void* self, const BufferCopy* copy) { Self(self).CopyBuffer(*copy); };
        table.writeTexture = [](void* self, Texture* texture, Span<const PixelCopy> copies, bool initial) {
            Self(self).WriteTexture(static_cast<Native&>(*texture), copies, initial);
        };
        table.readTexture = [](void* self, Texture* texture, TextureState state, const PixelCopy* copy) {
            Self(self).ReadTexture(static_cast<Native&>(*texture), state, *copy);
        };
        table.transition = [](void* self, Span<const Transition> changes) { Self(self).Transition(changes); };
        table.beginPass = [](void* self, const PassInfo* pass) { Self(self).BeginPass(*pass); };
        table.setArea = [](void* self, Rect viewport, Rect scissor) { Self(self).SetArea(viewport, scissor); };
        table.draw = [](void* self, const Bindings* bindings, const DrawDesc* draw, bool indexed) {
            Self(self).Draw(*bindings, *draw, indexed);
        };
        table.endPass = [](void* self, const PassInfo* pass) { Self(self).EndPass(*pass); };
        table.submit = [](void* self, Texture* shown, TextureState state, bool finish) {
            return Guard([&] { return Self(self).Submit(static_cast<Native*>(shown), state, finish); });
        };
        FillOptional(table);
        FillAbilities(table);
        FillMeasuring(table);
    }

    static void FillOptional(Table& table) {
        if constexpr (requires(Impl& impl) { impl.DescribeAdapter(); })
            table.describeAdapter = [](void* self, AdapterFacts* facts) { *facts = Self(self).DescribeAdapter(); };
        if constexpr (requires(Impl& impl) { impl.SetVsync(true); })
            table.setVsync = [](void* self, bool vsync) { Self(self).SetVsync(vsync); };
        if constexpr (requires(Impl& impl) { impl.LeaveThread(); })
            table.leaveThread = [](void* self) { Self(self).LeaveThread(); };
        if constexpr (requires(Impl& impl) { impl.AwaitWindow(); })
            table.awaitWindow = [](void* self) { Self(self).AwaitWindow(); };
        if constexpr (requires(Impl& impl) { impl.EnterCompiler(); }) {
            table.enterCompiler = [](void* self) { return Guard([&] { return Self(self).EnterCompiler(); }); };
            table.leaveCompiler = [](void* self) { Self(self).LeaveCompiler(); };
        }
    }

    static void FillAbilities(Table& table) {
        if constexpr (requires(Impl& impl) { impl.DescribeAbilities(); })
            table.describeAbilities = [](void* self, DeviceAbilities* out) { *out = Self(self).DescribeAbilities(); };
        if constexpr (requires { &Impl::TransitionMips; })
            table.transitionMips = [](void* self, const Transition* change, MipRange mips) {
                Self(self).TransitionMips(*change, mips);
            };
        if constexpr (requires {
                          &Impl::Dispatch;
                          &Impl::ReadBuffer;
                      }) {
            table.dispatch = [](void* self, const Bindings* bindings, DispatchSize groups, Range size) {
                Self(self).Dispatch(*bindings, groups, size);
            };
            table.readBuffer = [](void* self, const BufferCopy* copy) { Self(self).ReadBuffer(*copy); };
        }
        if constexpr (requires { &Impl::DrawIndirect; })
            table.drawIndirect = [](void* self, const Bindings* bindings, Range from, uint32_t count, bool indexed) {
                Self(self).DrawIndirect(*bindings, from, count, indexed);
            };
    }

    static void FillMeasuring(Table& table) {
        if constexpr (requires { &Impl::DescribeMemory; })
            table.describeMemory = [](void* self, DeviceMemory* memory) { Self(self).DescribeMemory(*memory); };
        if constexpr (requires {
                          &Impl::WriteTimestamp;
                          &Impl::ReadTimestamps;
                      }) {
            table.writeTimestamp = [](void* self, uint32_t index) { Self(self).WriteTimestamp(index); };
            table.readTimestamps = [](void* self, uint32_t first, Span<uint64_t> nanoseconds) {
                Self(self).ReadTimestamps(first, nanoseconds);
            };
        }
    }
};

} // namespace xg::gpu::backend
