#include "shader.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace xg::gpu {
namespace {

/// Followed by the SPIR-V, then the HLSL. cmake/pack_shader.cmake writes the same.
struct BlobHeader {
    char magic[4] = {'X', 'G', 'S', 'H'};
    uint32_t version = 1;
    uint32_t spirvBytes = 0, hlslBytes = 0;
};

constexpr uint32_t kMaxShaderBytes = 16 << 20;
constexpr uint32_t kSpirvMagic = 0x07230203, kSpirv10 = 0x10000, kHeaderWords = 5, kMaxIds = 1 << 20;

// The numbers are those of the SPIR-V specification.
// clang-format off
enum Op : uint32_t {
    kEntryPoint = 15, kExecutionMode = 16, kCapability = 17,
    kTypeInt = 21, kTypeFloat = 22, kTypeVector = 23, kTypeMatrix = 24,
    kTypeImage = 25, kTypeSampledImage = 27, kTypeArray = 28, kTypeStruct = 30, kTypePointer = 32, kConstant = 43,
    kFunctionEnd = 56, kFunctionCall = 57, kVariable = 59, kLoad = 61, kAccessChain = 65, kInBoundsAccessChain = 66,
    kArrayLength = 68, kDecorate = 71, kMemberDecorate = 72, kCopyObject = 83,
};
enum Decoration : uint32_t {
    kBufferBlock = 3, kArrayStride = 6, kBuiltIn = 11, kNonWritable = 24, kNonReadable = 25, kLocation = 30, kBinding = 33,
    kDescriptorSet = 34, kOffset = 35,
};
enum StorageClass : uint32_t { kUniformConstant = 0, kInput = 1, kUniform = 2, kOutput = 3, kPushConstant = 9 };
// clang-format on

/// Matrix, Shader, SampledCubeArray, StorageImageExtendedFormats, ImageQuery and DerivativeControl.
constexpr uint32_t kPortableCapabilities[] = {0, 1, 45, 49, 50, 51};

constexpr uint32_t kVertexModel = 0, kFragmentModel = 4, kComputeModel = 5, kLocalSize = 17, kGroupCount = 24;
constexpr uint32_t kFlatShape = 1, kVolumeShape = 2, kCubeShape = 3;

Format FormatOfImage(uint32_t declared) {
    switch (declared) {
    case 1: return Format::Rgba32F;
    case 2: return Format::Rgba16F;
    case 3: return Format::R32F;
    case 4: return Format::Rgba8;
    case 7: return Format::Rg16F;
    case 8: return Format::Rg11B10F;
    case 9: return Format::R16F;
    case 13: return Format::Rg8;
    case 15: return Format::R8;
    default: return Format::None;
    }
}

/// Of an OpTypeImage of floats, with one sample.
std::optional<TextureKind> KindOfImage(uint32_t shape, bool layered) {
    if (shape == kFlatShape) return layered ? TextureKind::Array : TextureKind::Flat;
    if (shape == kCubeShape) return layered ? TextureKind::CubeArray : TextureKind::Cube;
    if (shape == kVolumeShape) return TextureKind::Volume;
    return {};
}

constexpr uint32_t kMain = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;
constexpr uint32_t kAbsent = UINT32_MAX;

/// Reading past its end gives zero, which is no id.
struct Instruction {
    Span<uint32_t> words;
    uint32_t Code() const { return (*this)[0] & 0xffff; }
    uint32_t operator[](size_t index) const { return index < words.size() ? words[index] : 0; }
};

struct IdInfo {
    Instruction definition;
    uint32_t* set = nullptr;
    uint32_t binding = kAbsent, location = kAbsent, arrayStride = 0;
    uint32_t lastMember = 0, lastOffset = 0, bytes = 0;
    bool storageBlock = false, readOnly = false, writeOnly = false, isGroupCount = false, used = false;
};

class Reflector {
public:
    explicit Reflector(Shader& target) : shader(target) {}

    Result<> Run() {
        const Span<uint32_t> words = shader.spirv;
        if (words.size() <= kHeaderWords || words[0] != kSpirvMagic || words[3] == 0 || words[3] > kMaxIds)
            return Fail(Code::InvalidData, "the shader is not SPIR-V");
        if (words[1] != kSpirv10)
            return Fail(Code::Unsupported, "the shader is not SPIR-V 1.0; compile it with --target-env=vulkan1.0");
        ids.resize(words[3]);
        Instruction instruction;
        for (size_t at = kHeaderWords; at < words.size(); at += instruction.words.size()) {
            const uint32_t length = words[at] >> 16;
            if (length == 0 || length > words.size() - at) return Truncated();
            instruction = {words.Slice(at, length)};
            if (instruction.Code() == kCapability && std::ranges::count(kPortableCapabilities, instruction[1]) == 0)
                return Fail(Code::Unsupported, "the shader needs SPIR-V capability {}, which not every backend has",
                            instruction[1]);
            Note(instruction);
        }
        if (instruction.Code() != kFunctionEnd) return Truncated();
        const uint32_t model = entryPoint[1];
        if (entryPoint[3] != kMain || entryPoint[4] != 0)
            return Fail(Code::InvalidData, "the shader's entry point is not main");
        if (model != kVertexModel && model != kFragmentModel && model != kComputeModel)
            return Fail(Code::Unsupported, "only vertex, fragment and compute shaders are supported");
        shader.stage = model == kVertexModel ? Stage::Vertex : Stage::Fragment;
        if (model == kComputeModel) shader.stage = Stage::Compute;
        for (const IdInfo& id : ids)
            if (id.definition.Code() == kVariable) XG_TRY(AddVariable(id));
        if (std::popcount(shader.needs.writtenStorage) + std::popcount(shader.needs.images) > int{kMaxWrittenResources})
            return Fail(Code::LimitExceeded, "the shader writes more than {} buffers and images", kMaxWrittenResources);
        return {};
    }

private:
    static Error Truncated() { return Fail(Code::InvalidData, "the shader's SPIR-V is cut short"); }

    IdInfo& Id(uint32_t id) { return id > 0 && id < ids.size() ? ids[id] : (unknown = {}); }

    void Note(Instruction op) {
        switch (op.Code()) {
        case kEntryPoint: entryPoint = op; break;
        case kExecutionMode:
            if (op[2] == kLocalSize) shader.groupThreads = std::min<uint64_t>(uint64_t{op[3]} * op[4], kMaxIds) * op[5];
            break;
        case kDecorate: Decorate(Id(op[1]), op); break;
        case kMemberDecorate: DecorateMember(Id(op[1]), op); break;
        case kConstant:
        case kVariable: Id(op[2]).definition = op; break;
        case kLoad:
        case kAccessChain:
        case kInBoundsAccessChain:
        case kArrayLength:
        case kCopyObject: Id(op[3]).used = true; break;
        case kFunctionCall:
            for (const uint32_t argument : op.words.Slice(4)) Id(argument).used = true;
            break;
        default:
            if (op.Code() < kTypeInt || op.Code() > kTypePointer) break;
            const uint32_t bytes = SizeOf(op);
            Id(op[1]).definition = op;
            Id(op[1]).bytes = bytes;
        }
    }

    static void Decorate(IdInfo& id, Instruction op) {
        if (op[2] == kBufferBlock) id.storageBlock = true;
        if (op[2] == kNonWritable) id.readOnly = true;
        if (op[2] == kNonReadable) id.writeOnly = true;
        if (op[2] == kBuiltIn && op[3] == kGroupCount) id.isGroupCount = true;
        if (op[2] == kArrayStride) id.arrayStride = op[3];
        if (op[2] == kLocation) id.location = op[3];
        if (op[2] == kBinding) id.binding = op[3];
        if (op[2] == kDescriptorSet && op.words.size() > 3) id.set = &op.words[3];
    }

    static void DecorateMember(IdInfo& id, Instruction op) {
        if (op[3] == kNonWritable) id.readOnly = true;
        if (op[3] == kOffset && op[4] >= id.lastOffset) {
            id.lastMember = op[2];
            id.lastOffset = op[4];
        }
    }

    /// As a member of a std140 block, without padding at the end. Decorations and the types it uses come before it.
    uint32_t SizeOf(Instruction type) {
        const IdInfo self = Id(type[1]);
        switch (type.Code()) {
        case kTypeInt:
        case kTypeFloat: return type[2] / 8;
        case kTypeVector: return Id(type[2]).bytes * type[3];
        case kTypeMatrix: return 16 * (type[3] - 1) + Id(type[2]).bytes;
        case kTypeArray: return self.arrayStride * (Id(type[3]).definition[3] - 1) + Id(type[2]).bytes;
        case kTypeStruct: return self.lastOffset + Id(type[size_t{2} + self.lastMember]).bytes;
        default: return 0;
        }
    }

    Result<> AddVariable(const IdInfo& variable) {
        const uint32_t storage = variable.definition[3];
        const IdInfo type = Id(Id(variable.definition[1]).definition[3]);
        if (variable.isGroupCount && variable.used)
            return Fail(Code::Unsupported, "the shader reads gl_NumWorkGroups, which Direct3D lacks; use a uniform");
        if (storage == kInput || storage == kOutput) return AddVarying(variable, type.definition, storage == kInput);
        if (!variable.used) return {};
        if (storage == kPushConstant)
            return Fail(Code::Unsupported, "the shader has push constants; use a uniform block");
        if (storage != kUniform && storage != kUniformConstant) return {};
        if (type.definition.Code() == kTypeImage) return AddImage(variable, type.definition);
        if (storage == kUniformConstant) return AddTexture(variable, type.definition);
        if (type.definition.Code() != kTypeStruct) return Fail(Code::Unsupported, "the shader has an array of blocks");
        if (type.storageBlock) return AddStorage(variable, !type.readOnly && !variable.readOnly);
        if (type.bytes > kMaxUniformBytes)
            return Fail(Code::LimitExceeded, "the shader's uniform block at binding {} has {} bytes; the limit is {}",
                        variable.binding, type.bytes, kMaxUniformBytes);
        XG_TRY(AddResource(variable, backend::kUniforms, kUniformSlots, "uniform block"));
        shader.needs.uniformBytes[variable.binding] = type.bytes;
        return {};
    }

    Result<> AddVarying(const IdInfo& variable, Instruction type, bool isInput) {
        if (variable.location == kAbsent || (isInput && !variable.used && shader.stage == Stage::Fragment)) return {};
        if (variable.location >= kMaxVertexAttributes)
            return Fail(Code::LimitExceeded, "the shader uses location {}; the last is {}", variable.location,
                        kMaxVertexAttributes - 1);
        const uint32_t scalar = type.Code() == kTypeVector ? Id(type[2]).definition.Code() : type.Code();
        if (isInput && shader.stage == Stage::Vertex && scalar != kTypeInt && scalar != kTypeFloat)
            return Fail(Code::Unsupported, "the vertex input at location {} is not a scalar or a vector",
                        variable.location);
        (isInput ? shader.inputs : shader.outputs) |= 1U << variable.location;
        if (isInput && scalar == kTypeInt) shader.integerInputs |= 1U << variable.location;
        return {};
    }

    Result<> AddStorage(const IdInfo& variable, bool isWritten) {
        if (isWritten && shader.stage != Stage::Compute)
            return Fail(Code::Unsupported, "the shader's buffer at binding {} is not readonly; only compute can write",
                        variable.binding);
        XG_TRY(AddResource(variable, backend::kStorage, kStorageSlots, "buffer"));
        if (isWritten) shader.needs.writtenStorage |= 1U << variable.binding;
        return {};
    }

    std::optional<TextureKind> KindOf(Instruction image) {
        const bool isMultisampled = image[6] != 0;
        if (isMultisampled || Id(image[2]).definition.Code() != kTypeFloat) return {};
        return KindOfImage(image[3], image[5] != 0);
    }

    Result<> AddTexture(const IdInfo& variable, Instruction type) {
        const Instruction image = Id(type[2]).definition;
        const std::optional<TextureKind> kind = KindOf(image);
        if (type.Code() != kTypeSampledImage || !kind)
            return Fail(
                Code::Unsupported,
                "the shader's texture at binding {} is not a sampler2D, sampler3D, samplerCube or an Array form",
                variable.binding);
        XG_TRY(AddResource(variable, backend::kTextures, kTextureSlots, "texture"));
        shader.needs.textureKinds[variable.binding] = *kind;
        if (image[4] == 1) shader.needs.shadowTextures |= 1U << variable.binding;
        return {};
    }

    Result<> AddImage(const IdInfo& variable, Instruction image) {
        const std::optional<TextureKind> kind = KindOf(image);
        const Format format = FormatOfImage(image[8]);
        const auto refuse = [&](StringView why) {
            return Fail(Code::Unsupported, "the shader's image at binding {} {}", variable.binding, why);
        };
        if (shader.stage != Stage::Compute) return refuse("is not a sampler2D, and only compute can write");
        if (!kind || image[3] == kCubeShape) return refuse("is not an image2D, image2DArray or image3D");
        if (format == Format::None) return refuse("needs a format that a writable texture can have, such as rgba8");
        if (!variable.writeOnly && format != Format::R32F) return refuse("must be writeonly, unless it is r32f");
        XG_TRY(TakeSlot(variable, shader.needs.images, backend::kImageSet, kImageSlots, "written image"));
        shader.needs.imageKinds[variable.binding] = *kind;
        shader.needs.imageFormats[variable.binding] = format;
        return {};
    }

    Result<> AddResource(const IdInfo& variable, backend::ResourceKind kind, uint32_t limit, StringView what) {
        return TakeSlot(variable, shader.needs.slots[kind], kind, limit, what);
    }

    static Result<> TakeSlot(const IdInfo& variable, uint32_t& taken, uint32_t set, uint32_t limit, StringView what) {
        if (!variable.set || *variable.set != 0 || variable.binding == kAbsent)
            return Fail(Code::Unsupported, "a {} of the shader needs `binding = N` and no `set`", what);
        if (variable.binding >= limit)
            return Fail(Code::LimitExceeded, "the shader has a {} at binding {}; the last is {}", what,
                        variable.binding, limit - 1);
        if (taken >> variable.binding & 1)
            return Fail(Code::InvalidData, "the shader has a second {} at binding {}", what, variable.binding);
        taken |= 1U << variable.binding;
        *variable.set = set;
        return {};
    }

    Shader& shader;
    std::vector<IdInfo> ids;
    IdInfo unknown;
    Instruction entryPoint;
};

} // namespace

Result<Shader> ReadShader(Bytes blob) {
    const BlobHeader expected;
    BlobHeader header;
    if (blob.size() < sizeof header || std::memcmp(blob.data(), expected.magic, sizeof expected.magic) != 0)
        return Fail(Code::InvalidData, "this is not a shader blob");
    std::memcpy(&header, blob.data(), sizeof header);
    if (header.version != expected.version)
        return Fail(Code::VersionMismatch, "the shader blob has version {}, not {}", header.version, expected.version);
    const Bytes body = blob.Slice(sizeof header);
    if (body.size() != uint64_t{header.spirvBytes} + header.hlslBytes || header.spirvBytes % 4 != 0)
        return Fail(Code::InvalidData, "the shader blob has the wrong length");

    Shader shader;
    shader.spirv.resize(header.spirvBytes / 4);
    std::copy_n(body.data(), header.spirvBytes, reinterpret_cast<uint8_t*>(shader.spirv.data()));
    shader.hlsl = AsText(body.Slice(header.spirvBytes));
    XG_TRY(Reflector(shader).Run());
    return shader;
}

Result<Array<uint8_t>> WriteShader(Bytes spirv, StringView hlsl) {
    if (spirv.size() + hlsl.size() > kMaxShaderBytes)
        return Fail(Code::LimitExceeded, "the shader is larger than {} bytes", kMaxShaderBytes);
    const BlobHeader header{.spirvBytes = static_cast<uint32_t>(spirv.size()),
                            .hlslBytes = static_cast<uint32_t>(hlsl.size())};
    Array<uint8_t> blob(AsBytes(Span<const BlobHeader>(&header, 1)));
    blob.Append(spirv);
    blob.Append(AsBytes(hlsl));
    XG_TRY(ReadShader(blob));
    return blob;
}

} // namespace xg::gpu
