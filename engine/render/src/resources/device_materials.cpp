// A material's maps, shaders and values on the device.
#include "resources/device_assets.h"

#include <algorithm>

namespace xg::render {
namespace {

gpu::SamplerDesc Describe(const TextureSampler& sampler, uint32_t anisotropy) {
    const auto filter = [](TextureFilter f) {
        return f == TextureFilter::Linear ? gpu::Filter::Linear : gpu::Filter::Nearest;
    };
    const auto wrap = [](TextureWrap w) {
        return w == TextureWrap::Repeat  ? gpu::Wrap::Repeat
               : w == TextureWrap::Clamp ? gpu::Wrap::Clamp
                                         : gpu::Wrap::Mirror;
    };
    return {.minFilter = filter(sampler.minify),
            .magFilter = filter(sampler.magnify),
            .mipFilter = filter(sampler.betweenMips),
            .wrapU = wrap(sampler.wrapU),
            .wrapV = wrap(sampler.wrapV),
            .anisotropy = anisotropy,
            .maxLod = sampler.useMips ? 1000.0f : 0.0f};
}

/// Gives each of a material's maps one of the device's places for them.
void SeatMaps(const Material& material, DeviceMaterial& copy) {
    for (uint32_t place = 0; place < kMapPlaceCount; ++place) {
        copy.seats[place] = {};
        if (place < kMapCount)
            copy.seats[place] = {material.*kMaterialMaps[place], internal::FormWanted(material, kMaterialMaps[place])};
    }
    constexpr uint32_t kPlacesForExtras[] = {5, 6, 7, 3, 4}; // the last two are for occlusion and emission
    const auto isFree = [&](uint32_t place) { return !copy.seats[place].binding.texture; };
    for (const ExtraMap& extra : material.extraMaps) {
        if (!extra.binding.texture) continue;
        const uint32_t* place = std::ranges::find_if(kPlacesForExtras, isFree);
        if (place == std::end(kPlacesForExtras)) {
            LogWarning("{}: {} is left out, since a material draws with at most 5 maps beside its colour, metal and "
                       "normal maps",
                       xg_asset_id_name(copy.name), extra.binding.texture.Name());
            continue;
        }
        copy.seats[*place] = {extra.binding, internal::FormWanted(extra), static_cast<int32_t>(extra.kind)};
    }
}

MaterialUniforms UniformsOf(const Material& value) {
    MaterialUniforms uniforms{.baseColor = value.baseColor,
                              .emissive = value.emissive,
                              .alphaCutoff = value.alphaMode == AlphaMode::Mask ? value.alphaCutoff : -1,
                              .metallic = value.metallic,
                              .roughness = value.roughness,
                              .normalScale = value.normalScale,
                              .occlusionStrength = value.occlusionStrength};
    if (value.unlit) uniforms.flags[0] |= MaterialUniforms::kUnlit;
    if (value.alphaMode == AlphaMode::Blend) uniforms.flags[0] |= MaterialUniforms::kBlended;
    std::ranges::copy(value.parameters, uniforms.parameters);
    return uniforms;
}

LayerUniforms LayersOf(const Material& value) {
    return {.coat = {value.unlit ? 0 : Clamp(value.clearCoat, 0.0f, 1.0f), value.clearCoatRoughness,
                     value.clearCoatNormalScale == 0 ? 1 : value.clearCoatNormalScale},
            .glass = {value.unlit ? 0 : Clamp(value.transmission, 0.0f, 1.0f), value.thickness,
                      value.refractiveIndex == 0 ? 1.5f : value.refractiveIndex},
            .absorption = Extend(value.absorption)};
}

void Store(gpu::DeviceRef device, GrowingBuffer& buffer, Bytes bytes) {
    if (!bytes.empty()) buffer.Assign(device, bytes);
}

/// A misspelt name would otherwise just leave its member at zero.
void WarnOfUnreadParameters(DeviceMaterial& material) {
    bool hasBlock = false;
    for (const auto& shader : {material.vertexShader, material.shader}) {
        if (!shader) continue;
        if (shader->code.empty()) return;
        hasBlock |= !shader->parameters.IsEmpty();
    }
    if (!hasBlock) return;
    for (const std::string& name : material.parameterNames) {
        const auto reads = [&](const auto& shader) { return shader && shader->parameters.Has(name); };
        if (!reads(material.vertexShader) && !reads(material.shader) && material.unreadNames.insert(name).second)
            LogWarning("{}: none of its shaders has a parameter named '{}'", xg_asset_id_name(material.name),
                       StringView(name));
    }
}

} // namespace

MaterialProgram DeviceMaterial::Program() const {
    MaterialProgram program{.alphaMode = value.alphaMode,
                            .isDoubleSided = value.doubleSided,
                            .isLayered = !value.unlit && (value.clearCoat > 0 || value.transmission > 0)};
    if (vertexShader) {
        program.name = vertexShader->name;
        program.vertexShader = vertexShader->code;
    }
    if (shader) {
        program.name = shader->name;
        program.fragmentShader = shader->code;
    }
    return program;
}

void DeviceAssets::Upload(DeviceMaterial& copy) {
    const Material* material = copy.source.Get();
    copy.value = material ? *material : Material();
    SeatMaps(copy.value, copy);
    copy.parameterNames.clear();
    for (const StringView name : copy.value.parameterNames) copy.parameterNames.emplace_back(name);
    // These point into the source, which a reload frees.
    copy.value.extraMaps = {};
    copy.value.parameterNames = {};

    for (uint32_t place = 0; place < kMapPlaceCount; ++place) {
        const AssetRef<Texture> name = copy.seats[place].binding.texture;
        if (copy.maps[place]) NoteUse(*copy.maps[place]); // it may be swapped in again
        copy.maps[place] = name ? Get<DeviceTexture>(name) : nullptr;
    }
    copy.shader = copy.value.shader ? Get<DeviceShader>(copy.value.shader) : nullptr;
    copy.vertexShader = copy.value.vertexShader ? Get<DeviceShader>(copy.value.vertexShader) : nullptr;
    Bind(copy);
}

void DeviceAssets::Bind(DeviceMaterial& material) {
    MaterialUniforms uniforms = UniformsOf(material.value);
    LayerUniforms layers = LayersOf(material.value);
    for (uint32_t place = 0; place < kMapPlaceCount; ++place) {
        const auto& [binding, form, extraKind] = material.seats[place];
        DeviceTexture* texture = material.maps[place].get();
        // The placeholder is a colour, and would make nonsense of any other map.
        const bool isFit = texture && (texture->state == ResourceState::Ready || place == 0);
        std::shared_ptr<const TextureCopy>& copy = material.copies[place];
        copy = isFit ? CopyOf(*texture, form, true) : nullptr;
        const bool present = copy && copy->texture;
        if (!present) copy = nullptr;
        material.textures[place] = present ? copy->texture.Get() : white;
        material.samplers[place] =
            device.GetSampler(present ? Describe(binding.sampler, maxAnisotropy) : gpu::SamplerDesc());
        if (present && extraKind < 0) uniforms.flags[0] |= 1U << place;
        // What a camera or the canvas draws has premultiplied alpha.
        if (place == 0 && present && texture->target && material.value.alphaMode != AlphaMode::Opaque)
            uniforms.flags[1] = 1;
        layers.kinds[place] = present ? extraKind : -1;
        Vec4* rows = place < kMapCount ? uniforms.uvRows[place] : layers.uvRows[place - kMapCount];
        rows[0] = Extend(binding.RowU(), binding.uvSet == 0 ? 0.0f : 1.0f);
        rows[1] = Extend(binding.RowV());
    }
    if (material.uniforms) {
        device.Update(material.uniforms.Get(), 0, BytesOf(uniforms));
    } else {
        const StringView name = xg_asset_id_name(material.name);
        material.uniforms = MakeBuffer(device, gpu::BufferUsage::Uniform, BytesOf(uniforms), name);
    }

    const MaterialProgram program = material.Program();
    if (program.IsPlain()) return;
    pipelines.Announce(program);
    Store(device, material.layers, BytesOf(layers));
    const auto fill = [&](const std::shared_ptr<DeviceShader>& shader, GrowingBuffer& buffer) {
        if (shader) Store(device, buffer, shader->parameters.Fill(material.parameterNames, material.value.parameters));
    };
    fill(material.vertexShader, material.vertexParameters);
    fill(material.shader, material.fragmentParameters);
    WarnOfUnreadParameters(material);
}

} // namespace xg::render
