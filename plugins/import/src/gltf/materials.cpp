#include "../material_file.h"
#include "../named_files.h"
#include "parts.h"

namespace xg::importer::gltf {
namespace {

TextureWrap ReadWrap(const Json& json) {
    constexpr uint32_t kClampToEdge = 33071, kMirroredRepeat = 33648;
    const uint32_t mode = json.Whole(0);
    return mode == kClampToEdge      ? TextureWrap::Clamp
           : mode == kMirroredRepeat ? TextureWrap::Mirror
                                     : TextureWrap::Repeat;
}

TextureSampler ReadSampler(const Json& json) {
    // OpenGL's numbers: even ones are nearest within a mip, and the last two blend between mips.
    constexpr uint32_t kLinear = 9729, kNearestMipmapLinear = 9986, kLinearMipmapLinear = 9987;
    const auto filter = [](bool nearest) { return nearest ? TextureFilter::Nearest : TextureFilter::Linear; };
    const uint32_t minify = json["minFilter"].Whole(kLinearMipmapLinear);
    return {.wrapU = ReadWrap(json["wrapS"]),
            .wrapV = ReadWrap(json["wrapT"]),
            .magnify = filter(json["magFilter"].Whole(kLinear) != kLinear),
            .minify = filter(minify % 2 == 0),
            .betweenMips = filter(minify < kNearestMipmapLinear),
            .useMips = minify > kLinear};
}

class MaterialReader {
public:
    explicit MaterialReader(File& file) : file(file), root(file.root) {}

    /// Its extra maps last until the next call.
    Material Read(const Json& json, StringView part) {
        const Json extensions = json["extensions"];
        Material material;
        if (const Json specularGlossiness = extensions["KHR_materials_pbrSpecularGlossiness"]) {
            ReadSpecularGlossiness(specularGlossiness, part, material);
        } else {
            const Json pbr = json["pbrMetallicRoughness"];
            material.baseColor = pbr["baseColorFactor"].Floats(Color{});
            material.metallic = pbr["metallicFactor"].Number(1);
            material.roughness = pbr["roughnessFactor"].Number(1);
            material.baseColorMap = ReadMap(pbr["baseColorTexture"], false);
            material.metallicRoughnessMap = ReadMap(pbr["metallicRoughnessTexture"], true);
        }
        material.normalMap = ReadMap(json["normalTexture"], true);
        material.normalScale = json["normalTexture"]["scale"].Number(1);
        material.occlusionMap = ReadMap(json["occlusionTexture"], true);
        material.occlusionStrength = json["occlusionTexture"]["strength"].Number(1);
        material.emissiveMap = ReadMap(json["emissiveTexture"], false);
        material.emissive = json["emissiveFactor"].Floats(Vec3{}) *
                            extensions["KHR_materials_emissive_strength"]["emissiveStrength"].Number(1);
        material.alphaMode = AlphaMode{json["alphaMode"].Choice({"OPAQUE", "MASK", "BLEND"}, 0)};
        material.alphaCutoff = json["alphaCutoff"].Number(0.5f);
        material.doubleSided = json["doubleSided"].Flag();
        material.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
        extraMaps.clear();
        ReadClearCoat(extensions["KHR_materials_clearcoat"], material);
        ReadTransmission(extensions, material);
        material.extraMaps = extraMaps;
        return material;
    }

private:
    void ReadExtraMap(ExtraMap::Kind kind, const Json& info) {
        if (info) extraMaps.push_back({kind, ReadMap(info, true)});
    }

    void ReadClearCoat(const Json& json, Material& material) {
        material.clearCoat = Clamp(json["clearcoatFactor"].Number(0), 0.0f, 1.0f);
        if (material.clearCoat == 0) return;
        material.clearCoatRoughness = Clamp(json["clearcoatRoughnessFactor"].Number(0), 0.0f, 1.0f);
        material.clearCoatNormalScale = json["clearcoatNormalTexture"]["scale"].Number(1);
        ReadExtraMap(ExtraMap::Kind::ClearCoat, json["clearcoatTexture"]);
        ReadExtraMap(ExtraMap::Kind::ClearCoatRoughness, json["clearcoatRoughnessTexture"]);
        if (material.clearCoatNormalScale != 0)
            ReadExtraMap(ExtraMap::Kind::ClearCoatNormal, json["clearcoatNormalTexture"]);
    }

    void ReadTransmission(const Json& extensions, Material& material) {
        const Json json = extensions["KHR_materials_transmission"], volume = extensions["KHR_materials_volume"];
        material.transmission = Clamp(json["transmissionFactor"].Number(0), 0.0f, 1.0f);
        if (material.transmission == 0) return;
        constexpr float kHighestIndex = 1000; // glTF writes an infinite one as zero
        const float index = extensions["KHR_materials_ior"]["ior"].Number(1.5f);
        material.refractiveIndex = index == 0 ? kHighestIndex : Clamp(index, 1.0f, kHighestIndex);
        material.thickness = Clamp(volume["thicknessFactor"].Number(0), 0.0f, 1e9f);
        if (const float distance = volume["attenuationDistance"].Number(0); distance > 0)
            material.absorption = AbsorptionOf(volume["attenuationColor"].Floats(Vec3{1, 1, 1}), distance);
        ReadExtraMap(ExtraMap::Kind::Transmission, json["transmissionTexture"]);
        if (material.thickness > 0) ReadExtraMap(ExtraMap::Kind::Thickness, volume["thicknessTexture"]);
    }

    /// Everything but the texture itself.
    TextureBinding ReadPlacement(const Json& info) const {
        const Json transform = info["extensions"]["KHR_texture_transform"];
        const Json sampler = info["index"].In(root["textures"])["sampler"];
        TextureBinding map{.sampler = ReadSampler(sampler ? sampler.In(root["samplers"]) : Json()),
                           .uvSet = transform["texCoord"].Whole(info["texCoord"].Whole(0)),
                           .offset = transform["offset"].Floats(Vec2{}),
                           .scale = transform["scale"].Floats(Vec2{1, 1}),
                           .rotation = transform["rotation"].Number(0)};
        if (map.uvSet > 1) {
            file.job.Warn("{}: only two UV sets are kept, so set 0 stands in for set {}", info.Path(), map.uvSet);
            map.uvSet = 0;
        }
        return map;
    }

    Json SourceOf(const Json& info) const {
        const Json texture = info["index"].In(root["textures"]);
        if (const Json webp = texture["extensions"]["EXT_texture_webp"]["source"]) return webp;
        // A PNG or JPEG beside a KTX2 picture is what that was made from.
        return texture["source"] ? texture["source"] : texture["extensions"]["KHR_texture_basisu"]["source"];
    }

    /// Nothing for a picture that is inside the file.
    std::optional<std::string> PathOf(const Json& image) const {
        const Json uri = image["uri"];
        if (!uri || uri.Text().StartsWith("data:")) return std::nullopt;
        const std::optional<std::string> found = FindPicture(file.job, DecodeUri(uri.Text()));
        return found ? found : PathOfUri(uri);
    }

    Picture Decode(const Json& image) {
        if (const std::optional<std::string> path = PathOf(image)) return DecodePicture(file.job, file.job.Read(*path));
        return DecodePicture(file.job, image["uri"] ? file.ReadUri(image["uri"]) : file.ReadView(image["bufferView"]));
    }

    /// A bad picture should not cost the whole model.
    template <class Work>
    bool AttemptPicture(const Json& where, Work&& work) {
        try {
            work();
            return true;
        } catch (const Error& error) {
            file.job.Warn("{}: {}; showing a placeholder", where.Path(), error.message);
            return false;
        }
    }

    /// A picture in a file of its own stays an asset of its own, shared by every model that names it.
    AssetRef<Texture> ReadImage(const Json& source, bool linear) {
        const Json image = source.In(root["images"]);
        const auto [entry, isNew] = textures.try_emplace({source.Whole(), linear}, kMissingTexture);
        AssetRef<Texture>& texture = entry->second;
        if (!isNew) return texture;
        AttemptPicture(image, [&] {
            const std::optional<std::string> path = PathOf(image);
            const String part = Format("image{}{}", source.Whole(), linear ? "-linear" : "");
            texture = path ? PictureRef(*path, linear) : file.job.Emit(part, Decode(image).AsTexture(linear));
        });
        return texture;
    }

    TextureBinding ReadMap(const Json& info, bool linear) {
        if (!info) return {};
        TextureBinding map = ReadPlacement(info);
        const Json source = SourceOf(info);
        if (!source)
            file.job.Warn("{}: the texture has no PNG, JPEG, WebP or KTX2 picture; showing a placeholder", info.Path());
        map.texture = source ? ReadImage(source, linear) : kMissingTexture;
        return map;
    }

    void ReadSpecularGlossiness(const Json& json, StringView part, Material& material) {
        const SpecularGlossiness factors{json["diffuseFactor"].Floats(Vec4{1, 1, 1, 1}),
                                         json["specularFactor"].Floats(Vec3{1, 1, 1}),
                                         json["glossinessFactor"].Number(1)};
        const Json diffuse = json["diffuseTexture"], shine = json["specularGlossinessTexture"];
        const MetallicRoughness plain = Convert(factors);
        material.baseColor = plain.baseColor;
        material.metallic = plain.metallic;
        material.roughness = plain.roughness;
        if (!diffuse && !shine) return;

        material.baseColor = {};
        material.baseColorMap = ReadPlacement(diffuse ? diffuse : shine);
        material.baseColorMap.texture = kMissingTexture;
        AttemptPicture(json, [&] {
            const auto decode = [&](const Json& info) {
                return info ? Decode(SourceOf(info).In(root["images"])) : Picture();
            };
            const ConvertedMaps maps = Convert(file.job, factors, decode(diffuse), decode(shine));
            material.baseColorMap.texture = file.job.Emit(Format("{}-color", part), maps.baseColor.AsTexture(false));
            material.metallicRoughnessMap = material.baseColorMap;
            material.metallicRoughnessMap.texture =
                file.job.Emit(Format("{}-metal", part), maps.metallicRoughness.AsTexture(true));
            material.metallic = material.roughness = 1;
        });
    }

    File& file;
    const Json& root;
    std::map<std::pair<uint32_t, bool>, AssetRef<Texture>> textures;
    std::vector<ExtraMap> extraMaps;
};

} // namespace

std::vector<ImportedMaterial> ImportMaterials(File& file) {
    ModelOverrides overrides(file.job);
    MaterialReader reader(file);
    std::vector<ImportedMaterial> imported;
    for (const Json& json : file.root["materials"].Items()) {
        const String part = Format("material{}", imported.size());
        imported.push_back(EmitMaterial(file.job, overrides, json["name"].Text(""), part, reader.Read(json, part)));
    }
    overrides.WarnOfUnused();
    return imported;
}

} // namespace xg::importer::gltf
