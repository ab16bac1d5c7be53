#include "validate.h"

#include <assets/internal/texture_forms.h>

#include <algorithm>
#include <bit>

namespace xg::assets {
namespace {

template <class... Arguments>
Error Invalid(StringView format, const Arguments&... arguments) {
    return Fail(Code::InvalidData, format, arguments...);
}

Result<> ValidateSize(uint32_t width, uint32_t height) {
    if (width == 0 || height == 0) return Invalid("a picture of {}x{} has no pixels", width, height);
    return ValidateSides(width, height);
}

bool IsValid(TextureSampler sampler) {
    return Max(sampler.wrapU, sampler.wrapV) <= TextureWrap::Mirror &&
           Max(Max(sampler.magnify, sampler.minify), sampler.betweenMips) <= TextureFilter::Nearest;
}

bool IsNoneOrBelow(uint32_t index, size_t count) { return index == kNoIndex || index < count; }

Result<> Validate(const MeshLod& lod, Topology topology, size_t indexCount) {
    const uint32_t corners = 3 - static_cast<uint32_t>(topology);
    if (uint64_t{lod.firstIndex} + lod.indexCount > indexCount)
        return Invalid("a primitive runs past the mesh's {} indices", indexCount);
    if (lod.indexCount % corners != 0)
        return Invalid("a primitive's {} indices are not a multiple of {}", lod.indexCount, corners);
    return {};
}

Result<> Validate(const Primitive& primitive, size_t indexCount) {
    if (primitive.topology > Topology::Points) return Invalid("a primitive has an unknown topology");
    if (primitive.lodCount == 0 || primitive.lodCount > kMaxLods)
        return Invalid("a primitive has {} levels of detail, not 1 to {}", primitive.lodCount, kMaxLods);
    for (const MeshLod& lod : Span<const MeshLod>(primitive.lods, primitive.lodCount))
        XG_TRY(Validate(lod, primitive.topology, indexCount));
    return {};
}

Result<> ValidateFurtherLods(const Mesh& mesh) {
    uint32_t previous = 0, count = kMaxLods;
    for (const auto& [primitive, lod] : mesh.furtherLods) {
        if (primitive >= mesh.primitives.size() || mesh.primitives[primitive].lodCount < kMaxLods)
            return Invalid("a further level of detail names primitive {}, which does not have {} of its own", primitive,
                           kMaxLods);
        if (primitive < previous) return Invalid("the further levels of detail are not in order of primitive");
        if (std::exchange(previous, primitive) != primitive) count = kMaxLods;
        if (++count > kMaxLodsInAll)
            return Invalid("primitive {} has more than {} levels of detail", primitive, kMaxLodsInAll);
        XG_TRY(Validate(lod, mesh.primitives[primitive].topology, mesh.indices.size()));
    }
    return {};
}

Result<> Validate(const Channel& channel, const Model& model) {
    if (channel.node >= model.nodes.size()) return Invalid("animates node {}, which does not exist", channel.node);
    if (channel.target > ChannelTarget::MorphWeights || channel.interpolation > Interpolation::CubicSpline)
        return Invalid("has an unknown target or interpolation");
    const auto isFinite = [](float value) { return IsFinite(value); };
    if (channel.times.empty() || !std::all_of(channel.times.begin(), channel.times.end(), isFinite) ||
        !std::is_sorted(channel.times.begin(), channel.times.end()))
        return Invalid("has key times that are missing or out of order");
    size_t width = channel.target == ChannelTarget::Rotation ? 4 : 3;
    if (channel.target == ChannelTarget::MorphWeights) width = model.nodes[channel.node].weightCount;
    const size_t needed = channel.times.size() * width * (channel.interpolation == Interpolation::CubicSpline ? 3 : 1);
    if (channel.values.size() != needed)
        return Invalid("has {} values where its {} keys need {}", channel.values.size(), channel.times.size(), needed);
    if (!std::all_of(channel.values.begin(), channel.values.end(), isFinite))
        return Invalid("has a value that is not finite");
    return {};
}

} // namespace

Result<> ValidateSides(uint32_t width, uint32_t height) {
    if (Max(width, height) <= kMaxTextureSize) return {};
    return Fail(Code::LimitExceeded, "{}x{} is past the limit of {} a side", width, height, kMaxTextureSize);
}

Result<> Validate(const Texture& texture) {
    XG_TRY(ValidateSize(texture.width, texture.height));
    if (texture.format > PixelFormat::Rgba8) return Invalid("the texture has an unknown pixel format");
    if (texture.mipCount == 0 || texture.mipCount > uint32_t(std::bit_width(Max(texture.width, texture.height))))
        return Invalid("a texture of {}x{} cannot have {} mips", texture.width, texture.height, texture.mipCount);
    bool hasBlocks = false;
    for (const auto form : {internal::TextureForm::Bc7, internal::TextureForm::Bc7Spread, internal::TextureForm::Bc5}) {
        const size_t size = StoredBytes(texture, form).size(), needed = MipOffset(texture, form, texture.mipCount);
        if (size == 0) continue;
        if (texture.width % 4 != 0 || texture.height % 4 != 0)
            return Invalid("a texture of {}x{} is not made of whole blocks", texture.width, texture.height);
        if (size != needed) return Invalid("the texture has {} bytes of blocks and needs {}", size, needed);
        hasBlocks = true;
    }
    if (hasBlocks && texture.pixels.empty()) return {};
    if (const size_t needed = texture.MipOffset(texture.mipCount); texture.pixels.size() != needed)
        return Invalid("the texture has {} bytes of pixels and needs {}", texture.pixels.size(), needed);
    return {};
}

Result<> Validate(const Environment& environment) {
    XG_TRY(ValidateSize(environment.width, environment.height));
    if (const size_t needed = size_t{environment.width} * environment.height; environment.radiance.size() != needed)
        return Invalid("the environment has {} pixels and needs {}", environment.radiance.size(), needed);
    for (const Vec3 radiance : environment.radiance)
        if (!IsFinite(radiance)) return Invalid("the environment has a pixel that is not finite");
    return {};
}

Result<> Validate(const Material& material) {
    const auto validateMap = [](const TextureBinding& binding) -> Result<> {
        if (binding.uvSet > 1) return Invalid("a texture uses UV set {}, and there are two", binding.uvSet);
        if (!IsValid(binding.sampler)) return Invalid("a texture has an unknown filter or wrapping");
        return {};
    };
    if (material.alphaMode > AlphaMode::Blend) return Invalid("the material has an unknown alpha mode");
    for (const auto map : kMaterialMaps) XG_TRY(validateMap(material.*map));
    uint32_t kindsSeen = 0;
    for (const ExtraMap& map : material.extraMaps) {
        if (map.kind > ExtraMap::Kind::Thickness) return Invalid("the material has a map of an unknown kind");
        const uint32_t bit = 1U << static_cast<uint32_t>(map.kind);
        if (kindsSeen & bit) return Invalid("the material has two maps of one kind");
        kindsSeen |= bit;
        XG_TRY(validateMap(map.binding));
    }
    if (material.parameterNames.size() > kMaterialParameterCount)
        return Invalid("the material names {} parameters, and there are {}", material.parameterNames.size(),
                       kMaterialParameterCount);

    const std::pair<StringView, float> amounts[] = {{"vertexReach", material.vertexReach},
                                                    {"clearCoat", material.clearCoat},
                                                    {"clearCoatRoughness", material.clearCoatRoughness},
                                                    {"transmission", material.transmission},
                                                    {"thickness", material.thickness},
                                                    {"refractiveIndex", material.refractiveIndex},
                                                    {"absorption", material.absorption.x},
                                                    {"absorption", material.absorption.y},
                                                    {"absorption", material.absorption.z}};
    for (const auto& [name, amount] : amounts)
        if (!(amount >= 0 && amount <= 1e9f))
            return Invalid("the material's {} is {}, and must be from 0 to a billion", name, amount);
    return {};
}

Result<> Validate(const Mesh& mesh) {
    const size_t vertexCount = mesh.vertices.size();
    uint32_t highest = 0;
    for (const uint32_t index : mesh.indices) highest = Max(highest, index);
    if (!mesh.indices.empty() && highest >= vertexCount)
        return Invalid("index {} is past the mesh's {} vertices", highest, vertexCount);
    if (!mesh.skin.empty() && mesh.skin.size() != vertexCount)
        return Invalid("the mesh has skin weights for {} of its {} vertices", mesh.skin.size(), vertexCount);
    if (mesh.morphDeltas.size() != mesh.morphWeights.size() * vertexCount)
        return Invalid("the mesh needs a morph delta for each vertex of its {} targets", mesh.morphWeights.size());
    if (vertexCount > 0 && !(IsFinite(mesh.bounds.min) && IsFinite(mesh.bounds.max)))
        return Invalid("the mesh has a position that is not finite");
    for (const Primitive& primitive : mesh.primitives) XG_TRY(Validate(primitive, mesh.indices.size()));
    return ValidateFurtherLods(mesh);
}

Result<> Validate(const Model& model) {
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const ModelNode& node = model.nodes[index];
        if (!IsNoneOrBelow(node.parent, index)) return Invalid("node {} does not come after its parent", index);
        if (!IsNoneOrBelow(node.skin, model.skins.size()) || !IsNoneOrBelow(node.camera, model.cameras.size()) ||
            !IsNoneOrBelow(node.light, model.lights.size()) ||
            uint64_t{node.firstWeight} + node.weightCount > model.morphWeights.size())
            return Invalid("node {} names a skin, camera, light or morph weight that does not exist", index);
    }
    for (const Skin& skin : model.skins) {
        if (skin.inverseBinds.size() != skin.joints.size()) return Invalid("a skin needs one matrix for each joint");
        for (const uint32_t joint : skin.joints)
            if (joint >= model.nodes.size()) return Invalid("a skin names node {}, which does not exist", joint);
    }
    for (const ModelLight& light : model.lights)
        if (light.kind > ModelLight::Kind::Spot) return Invalid("a light is of an unknown kind");
    for (const Clip& clip : model.clips)
        for (const Channel& channel : clip.channels)
            if (const Result<> valid = Validate(channel, model); !valid)
                return Invalid("clip '{}' {}", clip.name, valid.Message());
    return {};
}

Result<> Validate(const Shader& shader) { return shader.code.empty() ? Invalid("the shader has no code") : Result<>(); }

Result<> Validate(const Font& font) { return font.file.empty() ? Invalid("the font has no data") : Result<>(); }

} // namespace xg::assets
