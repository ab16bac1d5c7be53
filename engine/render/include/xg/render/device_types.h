// The descriptions that a graphics device takes. docs/backends.md explains the conventions behind them.
#pragma once

#include <xg/base/span.h>
#include <xg/math/color.h>

namespace xg::gpu {

enum class DeviceId : uint64_t {};
enum class BufferId : uint64_t {};
enum class TextureId : uint64_t {};
enum class SamplerId : uint64_t {};
enum class PipelineId : uint64_t {};

// Each kind of shader resource has slots of its own: `binding = N` in GLSL is slot N of that kind.
inline constexpr uint32_t kUniformSlots = 8;
inline constexpr uint32_t kStorageSlots = 8;
inline constexpr uint32_t kTextureSlots = 16;
inline constexpr uint32_t kImageSlots = 8;
/// Of the buffers and images that one compute shader writes, together.
inline constexpr uint32_t kMaxWrittenResources = 8;
inline constexpr uint32_t kVertexBufferSlots = 8;
inline constexpr uint32_t kMaxVertexAttributes = 16;
inline constexpr uint32_t kMaxColorTargets = 4;
inline constexpr uint32_t kMaxSamplers = 256;
inline constexpr uint32_t kMaxTextureSize = 16384;
inline constexpr uint32_t kMaxTextureLayers = 2048;
inline constexpr uint32_t kMaxVolumeSize = 2048;
inline constexpr uint32_t kMaxBufferBytes = 1U << 30;
inline constexpr uint32_t kMaxUniformBytes = 16384;
/// A uniform or storage range starts at a multiple of this.
inline constexpr uint32_t kBindAlignment = 256;

/// Every shader can read a Storage buffer, and compute shaders can write it.
enum class BufferUsage : uint32_t { Vertex = 1, Index = 2, Uniform = 4, Storage = 8, Indirect = 16 };
XG_FLAGS(BufferUsage)

struct BufferDesc {
    BufferUsage usage = BufferUsage::Vertex;
    uint32_t size = 0; ///< zero: the size of the data
    Bytes data;        ///< what the buffer starts with; the rest is undefined
    StringView name;
};

struct BufferRange {
    BufferId buffer{};
    uint32_t offset = 0;
    uint32_t size = 0; ///< zero: up to the end
};

// clang-format off
enum class Format : uint32_t {
    None, R8, Rg8, Rgba8, Rgba8Srgb, R16F, Rg16F, Rgba16F, Rg11B10F, R32F, Rgba32F, Depth16, Depth32F,
    Depth32FStencil8,
    // Compressed, in blocks of 4 by 4. Bc6H is the unsigned kind.
    Bc1, Bc1Srgb, Bc3, Bc3Srgb, Bc4, Bc5, Bc6H, Bc7, Bc7Srgb,
};
// clang-format on

constexpr bool IsDepth(Format format) { return format >= Format::Depth16 && format <= Format::Depth32FStencil8; }
constexpr bool HasStencil(Format format) { return format == Format::Depth32FStencil8; }
constexpr bool IsCompressed(Format format) { return format >= Format::Bc1 && format <= Format::Bc7Srgb; }

/// Zero for a compressed format.
constexpr uint32_t BytesPerPixel(Format format) {
    constexpr uint32_t kBytes[] = {0, 1, 2, 4, 4, 2, 4, 8, 4, 4, 16, 2, 4, 8};
    return format <= Format::Depth32FStencil8 ? kBytes[static_cast<uint32_t>(format)] : 0;
}

/// In pixels. A block of a format that is not compressed is one pixel.
constexpr uint32_t BlockSide(Format format) { return IsCompressed(format) ? 4 : 1; }

constexpr uint32_t BytesPerBlock(Format format) {
    if (!IsCompressed(format)) return BytesPerPixel(format);
    return format == Format::Bc1 || format == Format::Bc1Srgb || format == Format::Bc4 ? 8 : 16;
}

/// How many blocks cover this many pixels in a row or a column.
constexpr uint32_t BlocksAcross(Format format, uint32_t pixels) {
    return (pixels + BlockSide(format) - 1) / BlockSide(format);
}

/// The size of a rectangle of pixels, in packed rows of blocks.
constexpr uint64_t PackedBytes(Format format, uint32_t width, uint32_t height) {
    return uint64_t{BlocksAcross(format, width)} * BlocksAcross(format, height) * BytesPerBlock(format);
}

/// A texture's width or height at a mip level.
constexpr uint32_t MipSize(uint32_t size, uint32_t mip) { return size >> mip > 0 ? size >> mip : 1; }

/// The number of levels in a full chain.
constexpr uint32_t FullMipCount(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (uint32_t size = width | height; size > 1; size /= 2) ++count;
    return count;
}

enum class TextureKind : uint32_t { Flat, Array, Cube, CubeArray, Volume };

struct TextureDesc {
    Format format = Format::Rgba8;
    uint32_t width = 1, height = 1; ///< multiples of 4 for a compressed format
    TextureKind kind = TextureKind::Flat;
    /// Of an Array. A Cube always has six (+X, -X, +Y, -Y, +Z, -Z), and a CubeArray has six for each cube.
    /// For a Volume this is its depth, which halves with each mip.
    uint32_t layers = 1;
    uint32_t mips = 1;
    uint32_t samples = 1; ///< 1 or 4. A multisampled texture is a Flat render target that shaders cannot read
    bool renderTarget = false;
    Bytes data; ///< nothing, or every layer of mip 0, then of mip 1, and so on; packed rows, the top one first
    StringView name;
    alignas(8) bool writable = false; ///< by compute shaders. Not for sRGB, depth or compressed formats
    /// Without data, a texture is filled with zeros. This skips that: its pixels are undefined until Update gives them.
    bool unfilled = false;
    Reserved<8> reserved{};
};

/// The layers of one mip, or a Volume's slices.
constexpr uint32_t LayersOfMip(const TextureDesc& desc, uint32_t mip) {
    if (desc.kind == TextureKind::Cube) return 6;
    return desc.kind == TextureKind::Volume ? MipSize(desc.layers, mip) : desc.layers;
}

struct MipRange {
    uint32_t first = 0;
    uint32_t count = 0; ///< zero: up to the last

    friend constexpr bool operator==(const MipRange&, const MipRange&) = default;
};

/// Part of one mip of one layer or slice. In a compressed texture it covers whole blocks, or ends at the edge.
struct TextureRegion {
    uint32_t x = 0, y = 0;
    uint32_t width = 0, height = 0; ///< zero: up to the edge
    uint32_t mip = 0, layer = 0;
};

/// What a mip may be used for. A render target or a writable texture made without data starts Undefined; others start
/// ShaderRead.
enum class TextureState : uint32_t { Undefined, ShaderRead, RenderTarget, ShaderWrite };

/// For every mip of the texture.
struct Barrier {
    TextureId texture{};
    TextureState state = TextureState::ShaderRead;
};

enum class Filter : uint32_t { Nearest, Linear };
enum class Wrap : uint32_t { Repeat, Mirror, Clamp };
enum class Compare : uint32_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct SamplerDesc {
    Filter minFilter = Filter::Linear, magFilter = Filter::Linear, mipFilter = Filter::Linear;
    Wrap wrapU = Wrap::Repeat, wrapV = Wrap::Repeat; ///< a Volume's third axis follows wrapV
    uint32_t anisotropy = 1;                         ///< 1 to 16; applies when every filter is Linear
    float maxLod = 1000;                             ///< zero reads only the first mip
    Compare compare = Compare::Never;                ///< anything else makes a sampler for sampler2DShadow and its like
    Reserved<16> reserved{};

    friend constexpr bool operator==(const SamplerDesc&, const SamplerDesc&) = default;
};

// clang-format off
enum class VertexFormat : uint32_t {
    Float, Float2, Float3, Float4, Half2, Half4,
    Unorm8x4, Snorm8x4, Unorm16x2, Snorm16x2, Unorm16x4, Snorm16x4, // floats in the shader
    Uint8x4, Uint16x4, Uint, Uint4,                                 // uint or uvec4 in the shader
};
// clang-format on

struct VertexAttribute {
    uint32_t location = 0;
    VertexFormat format = VertexFormat::Float3;
    uint32_t offset = 0;
    uint32_t slot = 0; ///< which vertex buffer
};

struct VertexBufferLayout {
    uint32_t stride = 0; ///< a multiple of 4, from 4 to 2048
    bool perInstance = false;
};

enum class Topology : uint32_t { Triangles, TriangleStrip, Lines, LineStrip, Points };
enum class Cull : uint32_t { None, Back, Front };
enum class IndexType : uint32_t { Uint16, Uint32 };

enum class Blend : uint32_t {
    Opaque,
    Alpha,         ///< source * its alpha + target * (1 - alpha); the target's alpha accumulates coverage
    Premultiplied, ///< source + target * (1 - alpha)
    Additive,      ///< source + target
    Multiply,      ///< source * target
};

/// Increment and Decrement stop at 255 and 0.
enum class StencilOp : uint32_t { Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap };

/// The formats that a pipeline draws into. They must be those of the pass that uses it.
struct TargetLayout {
    Format colors[kMaxColorTargets] = {}; ///< up to the first None
    Format depth = Format::None;
    uint32_t samples = 1;

    friend constexpr bool operator==(const TargetLayout&, const TargetLayout&) = default;
};

struct PipelineDesc {
    Bytes vertexShader;                           ///< a blob from xge_add_shaders or PackShader
    Bytes fragmentShader;                         ///< may be empty when only depth is drawn
    Span<const VertexBufferLayout> vertexBuffers; ///< by slot
    Span<const VertexAttribute> attributes;       ///< at least those that the shader reads
    TargetLayout targets;
    Topology topology = Topology::Triangles; ///< for Points the vertex shader sets gl_PointSize to 1
    Cull cull = Cull::None;
    bool clockwise = false; ///< front faces are anticlockwise on the picture unless this is set
    Blend blend = Blend::Opaque;
    Compare depthTest = Compare::Always;
    bool depthWrite = false;
    int32_t depthBias = 0; ///< in the smallest steps of the depth format
    float depthBiasSlope = 0;
    StringView name;
    /// Anything but Never compares the pass's stencil reference with the stored value. The targets need a stencil.
    alignas(8) Compare stencilTest = Compare::Never;
    StencilOp stencilPass = StencilOp::Keep;      ///< where the stencil and depth tests both pass
    StencilOp stencilFail = StencilOp::Keep;      ///< where the stencil test fails
    StencilOp stencilDepthFail = StencilOp::Keep; ///< where only the depth test fails
    uint32_t stencilMask = 0;                     ///< the bits that are compared and written; zero: all eight
    alignas(8) Bytes computeShader;               ///< makes a compute pipeline, which has nothing else but a name
    Reserved<24> reserved{};
};

enum class Load : uint32_t { Clear, Keep, Discard };

struct ColorTarget {
    TextureId texture{};
    Load load = Load::Clear;
    Color clear{0, 0, 0, 0};
    uint32_t mip = 0, layer = 0;
    TextureId resolve{}; ///< receives the average of a multisampled texture at the end of the pass
    Reserved<8> reserved{};
};

/// A stencil is loaded as the depth is, and clears to zero.
struct DepthTarget {
    TextureId texture{};
    Load load = Load::Clear;
    float clear = 1;
    uint32_t mip = 0, layer = 0;
    Reserved<8> reserved{};
};

/// Its targets have one size, and are in the state RenderTarget, as are those it resolves into.
struct PassDesc {
    ColorTarget colors[kMaxColorTargets]; ///< up to the first with no texture
    DepthTarget depth;
    StringView name;
    alignas(8) TextureId resolveDepth{}; ///< receives one sample of each pixel of a multisampled depth target
    Reserved<24> reserved{};
};

/// In pixels, from the top left.
struct Rect {
    int32_t x = 0, y = 0;
    uint32_t width = 0, height = 0;
};

/// gl_VertexIndex includes `first` (or, when indexed, `baseVertex`), and gl_InstanceIndex includes `firstInstance`.
struct DrawDesc {
    uint32_t count = 0; ///< vertices, or indices
    uint32_t instances = 1;
    uint32_t first = 0;
    int32_t baseVertex = 0; ///< added to each index
    uint32_t firstInstance = 0;
};

/// What DrawIndirect reads from a buffer for each draw.
struct DrawArguments {
    uint32_t count = 0, instances = 1, first = 0, firstInstance = 0;
};

/// The same for DrawIndexedIndirect.
struct IndexedDrawArguments {
    uint32_t count = 0, instances = 1, first = 0;
    int32_t baseVertex = 0;
    uint32_t firstInstance = 0;
};

/// How many groups of a compute shader run along each axis. DispatchIndirect reads one from a buffer.
struct DispatchSize {
    uint32_t x = 1, y = 1, z = 1;
};

/// What a device can do. A call that needs more fails with Unsupported or LimitExceeded.
struct DeviceAbilities {
    bool compute = false;
    /// Compute shaders may use atomics and barrier(), and read what they can write.
    bool computeAtomics = false;
    bool indirectDraws = false;
    bool compressedTextures = false;
    bool volumes = false, cubeArrays = false;
    bool mipStates = false; ///< the mips of a texture may be in different states, and be bound apart
    bool stencil = false;
    bool depthResolve = false;
    bool timestamps = false;
    uint32_t maxTextureSize = kMaxTextureSize, maxTextureLayers = kMaxTextureLayers, maxVolumeSize = 0;
    uint32_t maxStorageBytes = kMaxBufferBytes; ///< of one bound range
    uint32_t maxAnisotropy = 16;
    uint32_t maxGroupThreads = 0; ///< in one group of a compute shader
    uint32_t maxGroups = 0;       ///< along each axis of a dispatch
    uint32_t maxSharedBytes = 0;  ///< of a group's `shared` variables
    Reserved<32> reserved{};
};

/// In bytes.
struct DeviceMemory {
    uint64_t buffers = 0, textures = 0; ///< what those that are alive hold, without the driver's padding
    uint64_t staging = 0;               ///< for uploads and transient data
    uint64_t used = 0;                  ///< by this program, as the driver sees it; else the sum of the three above
    uint64_t budget = 0;                ///< what the driver lets it use; zero if it does not say
    Reserved<32> reserved{};
};

struct PassTime {
    StringView name;
    double milliseconds = 0; ///< on the GPU
};

struct FrameStatistics {
    uint32_t passes = 0, draws = 0, barriers = 0;
    uint64_t instances = 0;
    uint64_t uploadedBytes = 0;  ///< given to buffers and textures
    uint64_t transientBytes = 0; ///< given to Transient
    alignas(8) uint32_t dispatches = 0;
    Reserved<24> reserved{};
};

struct Statistics {
    FrameStatistics frame; ///< the latest that ended
    uint64_t frames = 0;
    uint64_t validationErrors = 0; ///< misuses of the device plus what the graphics API reported, since it opened
    uint32_t buffers = 0, textures = 0, samplers = 0, pipelines = 0; ///< alive now
    alignas(8) uint64_t pipelinesMade = 0; ///< by the driver, or waiting for it. Equal descriptions count once
    uint64_t storedShadersUsed = 0;        ///< compiled code that was read from the disk
};

} // namespace xg::gpu
