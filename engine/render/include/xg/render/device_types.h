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
inline constexpr uint32_t kVertexBufferSlots = 8;
inline constexpr uint32_t kMaxVertexAttributes = 16;
inline constexpr uint32_t kMaxColorTargets = 4;
inline constexpr uint32_t kMaxSamplers = 256;
inline constexpr uint32_t kMaxTextureSize = 16384;
inline constexpr uint32_t kMaxTextureLayers = 2048;
inline constexpr uint32_t kMaxBufferBytes = 1U << 30;
inline constexpr uint32_t kMaxUniformBytes = 16384;
/// A uniform or storage range starts at a multiple of this.
inline constexpr uint32_t kBindAlignment = 256;

enum class BufferUsage : uint32_t { Vertex = 1, Index = 2, Uniform = 4, Storage = 8 };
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
};
// clang-format on

constexpr bool IsDepth(Format format) { return format == Format::Depth16 || format == Format::Depth32F; }

constexpr uint32_t BytesPerPixel(Format format) {
    constexpr uint32_t kBytes[] = {0, 1, 2, 4, 4, 2, 4, 8, 4, 4, 16, 2, 4};
    return format <= Format::Depth32F ? kBytes[static_cast<uint32_t>(format)] : 0;
}

/// A texture's width or height at a mip level.
constexpr uint32_t MipSize(uint32_t size, uint32_t mip) { return size >> mip > 0 ? size >> mip : 1; }

/// The number of levels in a full chain.
constexpr uint32_t FullMipCount(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (uint32_t size = width | height; size > 1; size /= 2) ++count;
    return count;
}

enum class TextureKind : uint32_t { Flat, Array, Cube };

struct TextureDesc {
    Format format = Format::Rgba8;
    uint32_t width = 1, height = 1;
    TextureKind kind = TextureKind::Flat;
    uint32_t layers = 1; ///< of an Array. A Cube always has six: +X, -X, +Y, -Y, +Z, -Z
    uint32_t mips = 1;
    uint32_t samples = 1; ///< 1 or 4. A multisampled texture is a Flat render target that shaders cannot read
    bool renderTarget = false;
    Bytes data; ///< nothing, or every layer of mip 0, then of mip 1, and so on; packed rows, the top one first
    StringView name;
    Reserved<16> reserved{};
};

/// Part of one mip of one layer.
struct TextureRegion {
    uint32_t x = 0, y = 0;
    uint32_t width = 0, height = 0; ///< zero: up to the edge
    uint32_t mip = 0, layer = 0;
};

/// What a whole texture may be used for. A render target made without data starts Undefined; others start ShaderRead.
enum class TextureState : uint32_t { Undefined, ShaderRead, RenderTarget };

struct Barrier {
    TextureId texture{};
    TextureState state = TextureState::ShaderRead;
};

enum class Filter : uint32_t { Nearest, Linear };
enum class Wrap : uint32_t { Repeat, Mirror, Clamp };
enum class Compare : uint32_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

struct SamplerDesc {
    Filter minFilter = Filter::Linear, magFilter = Filter::Linear, mipFilter = Filter::Linear;
    Wrap wrapU = Wrap::Repeat, wrapV = Wrap::Repeat;
    uint32_t anisotropy = 1;          ///< 1 to 16; applies when every filter is Linear
    float maxLod = 1000;              ///< zero reads only the first mip
    Compare compare = Compare::Never; ///< anything else makes a sampler for sampler2DShadow and its like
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
    Reserved<64> reserved{};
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
    Reserved<32> reserved{};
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

struct FrameStatistics {
    uint32_t passes = 0, draws = 0, barriers = 0;
    uint64_t instances = 0;
    uint64_t uploadedBytes = 0;  ///< given to buffers and textures
    uint64_t transientBytes = 0; ///< given to Transient
    Reserved<32> reserved{};
};

struct Statistics {
    FrameStatistics frame; ///< the latest that ended
    uint64_t frames = 0;
    uint64_t validationErrors = 0; ///< misuses of the device plus what the graphics API reported, since it opened
    uint32_t buffers = 0, textures = 0, samplers = 0, pipelines = 0; ///< alive now
};

} // namespace xg::gpu
