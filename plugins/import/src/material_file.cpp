// The two files that people write by hand: NAME.material.json and MODEL.overrides.json.
#include "material_file.h"

#include "json.h"

#include <xg/platform/path.h>

#include <charconv>
#include <cmath>

namespace xg::importer {
namespace {

void CheckVersion(const Json& root) {
    if (const uint32_t version = root["version"].Whole(1); version != 1)
        Refuse(Code::VersionMismatch, "version: the file is of version {}, and this engine reads version 1", version);
}

StringView ReadPath(const Json& json) {
    const StringView path = json.Text();
    if (path.empty() || IsAbsolutePath(path)) json.Reject("expected a path from this file's folder");
    return path;
}

float ReadFraction(const Json& json, float fallback) {
    const float value = json.Number(fallback);
    if (value < 0 || value > 1) json.Reject("expected a number from 0 to 1");
    return value;
}

/// Linear numbers, or "#RRGGBB" and "#RRGGBBAA" as a paint program shows them.
Color ReadColor(const Json& json, Color fallback) {
    if (!json.IsText()) return json.Floats(fallback, 1);
    const StringView text = json.Text();
    uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        json.Reject("expected \"#RRGGBB\", \"#RRGGBBAA\", or 3 or 4 numbers");
    return text.size() == 7 ? Color::FromSrgb(bits) : Color::FromSrgb(bits >> 8, float(bits & 255) / 255);
}

TextureBinding ReadMap(const Json& json, bool linear) {
    TextureBinding map;
    if (json) map.texture = PictureRef(ReadPath(json.IsText() ? json : json["texture"]), linear);
    if (!json || json.IsText()) return map;

    json.AllowOnly({"texture", "uvSet", "offset", "scale", "rotation", "wrap", "filter"});
    map.uvSet = json["uvSet"] ? json["uvSet"].Index(2) : 0;
    map.offset = json["offset"].Floats(map.offset);
    map.scale = json["scale"].Floats(map.scale);
    map.rotation = json["rotation"].Number(0);
    map.sampler.wrapU = map.sampler.wrapV = TextureWrap(json["wrap"].Choice({"repeat", "clamp", "mirror"}, 0));
    map.sampler.magnify = map.sampler.minify = TextureFilter(json["filter"].Choice({"linear", "nearest"}, 0));
    return map;
}

float ReadLength(const Json& json, float fallback) {
    const float value = json.Number(fallback);
    if (value < 0) json.Reject("expected a length of 0 or more");
    return value;
}

Vec4 ReadParameter(const Json& json) {
    if (json.IsArray()) return json.Floats(Vec4{}, 3);
    if (json.IsFlag()) return {json.Flag() ? 1.0f : 0.0f, 0, 0, 0};
    if (!json.IsText()) return {json.Number(), 0, 0, 0};
    const Color color = ReadColor(json, {});
    return {color.r, color.g, color.b, color.a};
}

/// A list, or an object. Returns the names that the object gives.
std::vector<StringView> ReadParameters(const Json& json, Material& material) {
    const bool hasNames = json.IsObject();
    std::vector<StringView> names = hasNames ? json.Keys() : std::vector<StringView>();
    const size_t count = hasNames ? names.size() : json.Size();
    if (count > kMaterialParameterCount) json.Reject("expected at most {}", kMaterialParameterCount);
    if (hasNames) json.AllowOnly(names); // which refuses one that repeats
    for (uint32_t index = 0; index < count; ++index)
        material.parameters[index] = hasNames ? ReadParameter(json[names[index]]) : json.At(index).Floats(Vec4{}, 3);
    return names;
}

/// Clear coat and transmission. Returns their maps.
std::vector<ExtraMap> ReadLayers(const Json& root, Material& material) {
    const auto fallback = [&](StringView map) { return root[map] ? 1.0f : 0.0f; };
    material.clearCoat = ReadFraction(root["clearCoat"], fallback("clearCoatMap"));
    material.clearCoatRoughness = ReadFraction(root["clearCoatRoughness"], fallback("clearCoatRoughnessMap"));
    material.clearCoatNormalScale = root["clearCoatNormalScale"].Number(1);
    material.transmission = ReadFraction(root["transmission"], fallback("transmissionMap"));
    material.thickness = ReadLength(root["thickness"], fallback("thicknessMap"));
    material.refractiveIndex = root["refractiveIndex"].Number(1.5f);
    if (material.refractiveIndex < 1) root["refractiveIndex"].Reject("expected a number of 1 or more");
    const Color color = ReadColor(root["attenuationColor"], {});
    const float distance = root["attenuationDistance"].Number(1);
    if (distance <= 0) root["attenuationDistance"].Reject("expected a length of more than 0");
    material.absorption = AbsorptionOf({color.r, color.g, color.b}, distance);

    constexpr std::pair<ExtraMap::Kind, StringView> kKeys[] = {
        {ExtraMap::Kind::ClearCoat, "clearCoatMap"},
        {ExtraMap::Kind::ClearCoatRoughness, "clearCoatRoughnessMap"},
        {ExtraMap::Kind::ClearCoatNormal, "clearCoatNormalMap"},
        {ExtraMap::Kind::Transmission, "transmissionMap"},
        {ExtraMap::Kind::Thickness, "thicknessMap"}};
    std::vector<ExtraMap> maps;
    for (const auto& [kind, key] : kKeys) {
        const bool isFlat = kind == ExtraMap::Kind::ClearCoatNormal && material.clearCoatNormalScale == 0;
        if (root[key] && !isFlat) maps.push_back({kind, ReadMap(root[key], true)});
    }
    return maps;
}

} // namespace

Vec3 AbsorptionOf(Vec3 color, float distance) {
    const auto absorption = [&](float left) { return Min(std::log(1 / Clamp(left, 1e-6f, 1.0f)) / distance, 1e9f); };
    return {absorption(color.x), absorption(color.y), absorption(color.z)};
}

AssetRef<Texture> PictureRef(StringView path, bool linear) {
    const bool isFile = path.Find(":") >= path.Find("/") && !FileExtension(path).Contains("#");
    return Format("{}{}", path, linear && isFile ? "#linear" : "").View();
}

void ImportMaterial(Job& job) {
    const JsonDocument document(job.host.source);
    const Json root = document.Root();
    CheckVersion(root);
    root.AllowOnly({"version",
                    "baseColor",
                    "metallic",
                    "roughness",
                    "emissive",
                    "emissiveStrength",
                    "normalScale",
                    "occlusionStrength",
                    "alphaMode",
                    "alphaCutoff",
                    "doubleSided",
                    "unlit",
                    "baseColorMap",
                    "metallicRoughnessMap",
                    "normalMap",
                    "occlusionMap",
                    "emissiveMap",
                    "shader",
                    "parameters",
                    "vertexShader",
                    "vertexReach",
                    "clearCoat",
                    "clearCoatRoughness",
                    "clearCoatNormalScale",
                    "clearCoatMap",
                    "clearCoatRoughnessMap",
                    "clearCoatNormalMap",
                    "transmission",
                    "transmissionMap",
                    "thickness",
                    "thicknessMap",
                    "refractiveIndex",
                    "attenuationColor",
                    "attenuationDistance"});

    Material material;
    material.baseColorMap = ReadMap(root["baseColorMap"], false);
    material.metallicRoughnessMap = ReadMap(root["metallicRoughnessMap"], true);
    material.normalMap = ReadMap(root["normalMap"], true);
    material.occlusionMap = ReadMap(root["occlusionMap"], true);
    material.emissiveMap = ReadMap(root["emissiveMap"], false);

    // A factor multiplies its map, so beside one it defaults to 1.
    const bool mapped = static_cast<bool>(root["metallicRoughnessMap"]);
    material.metallic = ReadFraction(root["metallic"], mapped ? 1 : material.metallic);
    material.roughness = ReadFraction(root["roughness"], mapped ? 1 : material.roughness);
    const Color emissive = ReadColor(root["emissive"], root["emissiveMap"] ? Color{} : Color{0, 0, 0});
    material.emissive = Vec3{emissive.r, emissive.g, emissive.b} * root["emissiveStrength"].Number(1);
    material.baseColor = ReadColor(root["baseColor"], material.baseColor);
    material.normalScale = root["normalScale"].Number(material.normalScale);
    material.occlusionStrength = ReadFraction(root["occlusionStrength"], material.occlusionStrength);
    material.alphaMode = AlphaMode(root["alphaMode"].Choice({"opaque", "mask", "blend"}, 0));
    material.alphaCutoff = ReadFraction(root["alphaCutoff"], material.alphaCutoff);
    material.doubleSided = root["doubleSided"].Flag();
    material.unlit = root["unlit"].Flag();

    if (root["shader"]) material.shader = ReadPath(root["shader"]);
    if (root["vertexShader"]) material.vertexShader = ReadPath(root["vertexShader"]);
    material.vertexReach = ReadLength(root["vertexReach"], 0);
    const std::vector<StringView> names = ReadParameters(root["parameters"], material);
    const std::vector<ExtraMap> extraMaps = ReadLayers(root, material);
    material.parameterNames = names;
    material.extraMaps = extraMaps;
    job.Emit("", material);
}

ModelOverrides::ModelOverrides(const Job& job) : job(job) {
    const String name = Format("{}.overrides.json", job.host.fileName);
    const std::optional<Bytes> text = job.ReadIfPresent(name);
    if (!text) return;
    try {
        const JsonDocument document(*text);
        CheckVersion(document.Root());
        document.Root().AllowOnly({"version", "materials", "codePage"});
        codePage = document.Root()["codePage"].Whole(0);
        const Json listed = document.Root()["materials"];
        const std::vector<StringView> keys = listed.Keys();
        if (keys.size() > 4096) listed.Reject("expected at most 4096 overrides");
        for (const StringView key : keys)
            if (!materials.emplace(key, ReadPath(listed[key])).second) listed.Reject("the key '{}' appears twice", key);
    } catch (const Error& error) {
        Refuse(error.code, "{}: {}", name, error.message);
    }
}

AssetRef<Material> ModelOverrides::Choose(StringView name, StringView part, AssetRef<Material> own) {
    for (const StringView key : {name, part}) {
        const auto found = materials.find(std::string(key));
        if (found == materials.end()) continue;
        own = found->second;
        used.insert(found->first);
    }
    return own;
}

void ModelOverrides::WarnOfUnused() const {
    for (const auto& [name, material] : materials)
        if (!used.contains(name)) job.Warn("there is an override for '{}', but no such material", name);
}

} // namespace xg::importer
