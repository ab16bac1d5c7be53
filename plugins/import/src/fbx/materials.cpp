#include "materials.h"

#include <assimp/material.h>

#include <algorithm>

namespace xg::importer::fbx {
namespace {

/// What one shading model calls its properties, after its prefix.
struct PhysicalModel {
    std::string_view prefix;
    std::string_view color, metalness, roughness, emission, emissionStrength;
    std::string_view colorMap, metalnessMap, roughnessMap, emissionMap, reliefMap, occlusionMap, opacityMap;
};

constexpr PhysicalModel kPhysicalModels[] = {
    // Maya's Standard Surface and Stingray PBS
    {"Maya|", "baseColor", "metalness", "specularRoughness", "emissionColor", "emission", "baseColor", "metalness",
     "specularRoughness", "emissionColor", "normalCamera", "", "opacity"},
    {"Maya|", "base_color", "metallic", "roughness", "emissive", "emissive_intensity", "TEX_color_map",
     "TEX_metallic_map", "TEX_roughness_map", "TEX_emissive_map", "TEX_normal_map", "TEX_ao_map", ""},
    // 3ds Max's Physical Material and PBR Material
    {"3dsMax|Parameters|", "base_color", "metalness", "roughness", "emit_color", "emission", "base_color_map",
     "metalness_map", "roughness_map", "emit_color_map", "bump_map", "", "cutout_map"},
    {"3dsMax|main|", "basecolor", "metalness", "roughness", "emit_color", "", "base_color_map", "metalness_map",
     "roughness_map", "emit_color_map", "norm_map", "ao_map", "opacity_map"}};

constexpr std::string_view kPathRecords[] = {"RelativeFilename", "FileName", "Filename"};

using MapFinder = FunctionRef<SurfaceMap(std::string_view property)>;

float Fraction(float value) { return Clamp(value, 0.0f, 1.0f); }

void SetColor(Material& material, Vec3 color) {
    material.baseColor = {Max(color.x, 0.0f), Max(color.y, 0.0f), Max(color.z, 0.0f), material.baseColor.a};
}

/// The texture with a file that is connected to the property, directly or through layers and other maps.
const Object* TextureAt(const Object& material, std::string_view property) {
    constexpr int kLongestChain = 4;
    const auto isTexture = [](const Object::Link& link) {
        return link.object->kind == "Texture" || link.object->kind == "LayeredTexture";
    };
    auto link = std::ranges::find_if(
        material.parts, [&](const Object::Link& each) { return each.property == property && isTexture(each); });
    const Object* owner = &material;
    for (int step = 0; step < kLongestChain && link != owner->parts.end(); ++step) {
        owner = link->object;
        if (!(*owner)["RelativeFilename"].At(0).text.empty() || !(*owner)["FileName"].At(0).text.empty()) return owner;
        link = std::ranges::find_if(owner->parts, isTexture);
    }
    return nullptr;
}

float OpacityOf(const Properties& material, bool isFromBlender) {
    if (material.HasOwn("Opacity")) return Fraction(material.Float("Opacity"));
    const Vec3 tint = material.Vector("TransparentColor");
    const float strength = isFromBlender ? 1 : (tint.x + tint.y + tint.z) / 3;
    return Fraction(1 - strength * material.Float("TransparencyFactor"));
}

/// Blender keeps its own quantities in Phong's properties.
void DescribePhong(const Properties& material, MapFinder mapAt, bool isFromBlender, Surface& surface) {
    const auto eitherMap = [&](std::string_view first, std::string_view second) {
        const SurfaceMap map = mapAt(first);
        return map ? map : mapAt(second);
    };
    surface.color = mapAt("DiffuseColor");
    surface.opacity = eitherMap("TransparencyFactor", "TransparentColor");
    surface.emission = eitherMap("EmissiveColor", "EmissiveFactor");
    surface.relief = eitherMap("NormalMap", "Bump");
    surface.roughness = eitherMap("ShininessExponent", "Shininess");
    surface.roughness.inverted = !isFromBlender;

    Material& factors = surface.factors;
    SetColor(factors, material.Vector("DiffuseColor", {0.8f, 0.8f, 0.8f}) * material.Float("DiffuseFactor", 1));
    factors.baseColor.a = OpacityOf(material, isFromBlender);
    const Vec3 glow = surface.emission ? Vec3{1, 1, 1} : material.Vector("EmissiveColor");
    factors.emissive = Max(glow * material.Float("EmissiveFactor", 1), Vec3{});
    const float shininess = material.Float("ShininessExponent", material.Float("Shininess"));
    factors.roughness = Fraction(1 - Sqrt(Max(shininess, 0.0f)) / 10);
    if (const float strength = material.Float("BumpFactor", 1); surface.relief && strength != 0)
        factors.normalScale = strength;
    if (!isFromBlender) return;
    factors.metallic = Fraction(material.Float("ReflectionFactor"));
    surface.metalness = mapAt("ReflectionFactor");
}

void DescribePhysical(const PhysicalModel& model, const Properties& material, MapFinder mapAt, Surface& surface) {
    const auto full = [&](std::string_view name) { return std::string(model.prefix).append(name); };
    if (!material.Has(full(model.color))) return;
    const auto replace = [&](SurfaceMap& map, std::string_view name) {
        // Stingray and 3ds Max keep a map that is switched off.
        const std::string stingraySwitch = name.starts_with("TEX_") ? full("use").append(name.substr(3)) : "";
        if (name.empty() || !material.Choice(stingraySwitch, 1) || !material.Choice(full(name) + "_on", 1)) return;
        if (SurfaceMap found = mapAt(full(name))) map = std::move(found);
    };
    replace(surface.color, model.colorMap);
    replace(surface.metalness, model.metalnessMap);
    replace(surface.roughness, model.roughnessMap);
    replace(surface.emission, model.emissionMap);
    replace(surface.relief, model.reliefMap);
    replace(surface.occlusion, model.occlusionMap);
    replace(surface.opacity, model.opacityMap);

    Material& factors = surface.factors;
    SetColor(factors, material.Vector(full(model.color)));
    factors.metallic = Fraction(material.Float(full(model.metalness)));
    factors.roughness = Fraction(material.Float(full(model.roughness), factors.roughness));
    if (material.Choice(full("roughness_inv")) || material.Choice(full("useGlossiness")) == 1) {
        factors.roughness = 1 - factors.roughness;
        surface.roughness.inverted = true;
    }
    const Vec3 glow = surface.emission ? Vec3{1, 1, 1} : material.Vector(full(model.emission));
    factors.emissive = Max(glow * material.Float(full(model.emissionStrength), 1), Vec3{});
}

uint32_t UvSetNamed(const Object& geometry, std::string_view name) {
    for (const Record& layer : geometry.record->children)
        if (layer.name == "LayerElementUV" && layer["Name"].At(0).text == name)
            return static_cast<uint32_t>(layer.At(0).whole);
    return 0;
}

} // namespace

/// A picture that several Video objects name is held by only one of them.
Materials::Materials(Job& job, const Document& document, ModelOverrides& overrides, NameDecoder& names)
    : job(job), document(document), overrides(overrides), importer(job, overrides, names) {
    for (const Object* video : document.All("Video")) {
        const Bytes content = ContentOf(*video);
        for (const std::string_view key : kPathRecords)
            if (const std::string_view path = (*video)[key].At(0).text; !path.empty() && !content.empty())
                embedded.emplace(path, content);
    }
}

Bytes Materials::ContentOf(const Object& video) {
    const Record& content = video["Content"];
    if (document.isBinary) return AsBytes(content.At(0).text);
    std::vector<uint8_t>& bytes = decoded.emplace_back();
    for (const Value& piece : content.values)
        if (!AppendFromBase64(bytes, piece.text))
            Refuse(Code::InvalidData, "Video {}: its content is not valid base64", video.record->At(0).whole);
    return bytes;
}

SurfaceMap Materials::MapOf(const Object& texture, const Object* geometry) const {
    const Properties& properties = texture.properties;
    const Vec3 offset = properties.Vector("Translation"), scale = properties.Vector("Scaling", {1, 1, 1});
    SurfaceMap map{.uvSet = geometry ? UvSetNamed(*geometry, properties.Text("UVSet")) : 0,
                   .offset = {offset.x, offset.y},
                   .scale = {scale.x, scale.y},
                   .rotation = properties.Vector("Rotation").z * (kPi / 180),
                   .clampsU = properties.Choice("WrapModeU") == 1,
                   .clampsV = properties.Choice("WrapModeV") == 1};
    if (map.uvSet > 1) {
        job.Warn("only two UV sets are kept, so set 0 stands in for set {}", map.uvSet);
        map.uvSet = 0;
    }
    std::vector<const Object*> files = texture.Parts("Video");
    files.insert(files.begin(), &texture);
    for (const Object* file : files) {
        for (const std::string_view key : kPathRecords) {
            const std::string_view path = (*file)[key].At(0).text;
            if (!path.empty() && std::ranges::count(map.paths, path) == 0) map.paths.emplace_back(path);
            const auto inside = embedded.find(path);
            if (inside != embedded.end() && map.embedded.empty()) map.embedded = inside->second;
        }
    }
    return map;
}

Surface Materials::Describe(const Object& material, const Object* geometry) const {
    const auto mapAt = [&](std::string_view property) {
        const Object* texture = TextureAt(material, property);
        return texture ? MapOf(*texture, geometry) : SurfaceMap();
    };
    Surface surface{.name = std::string(material.name)};
    DescribePhong(material.properties, mapAt, document.isFromBlender, surface);
    for (const PhysicalModel& model : kPhysicalModels) DescribePhysical(model, material.properties, mapAt, surface);
    // A map stands in for the value that it is connected to, and is not multiplied by it.
    if (surface.color) SetColor(surface.factors, {1, 1, 1});
    if (surface.opacity) surface.factors.baseColor.a = 1;
    return surface;
}

const ImportedMaterial& Materials::Use(const Object* material, const Object* geometry) {
    if (const auto known = imported.find(material); known != imported.end()) return known->second;
    const size_t number = imported.size();
    if (material) return imported[material] = importer.Import(Describe(*material, geometry), number);
    return imported[material] = {overrides.Choose(AI_DEFAULT_MATERIAL_NAME, Format("material{}", number), {})};
}

void Materials::ImportUnused() {
    for (const Object* material : document.All("Material")) Use(material, nullptr);
}

void Materials::ImportSparePictures() {
    for (const Object* texture : document.All("Texture"))
        if (const SurfaceMap map = MapOf(*texture, nullptr); !map.embedded.empty()) importer.ImportSpare(map);
}

} // namespace xg::importer::fbx
