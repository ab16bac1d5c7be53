#include "surface.h"

#include "named_files.h"
#include "surface_pictures.h"

#include <xg/base/utf8.h>

#include <algorithm>

namespace xg::importer {
namespace {

/// Everything but the texture. The offset makes up for v growing the other way.
TextureBinding PlacementOf(const SurfaceMap& map) {
    const auto wrap = [](bool clamps) { return clamps ? TextureWrap::Clamp : TextureWrap::Repeat; };
    return {
        .sampler = {.wrapU = wrap(map.clampsU), .wrapV = wrap(map.clampsV)},
        .uvSet = map.uvSet,
        .offset = {map.offset.x - Sin(map.rotation) * map.scale.y, 1 - Cos(map.rotation) * map.scale.y - map.offset.y},
        .scale = map.scale,
        .rotation = map.rotation};
}

} // namespace

std::optional<std::string> SurfaceImporter::Find(const SurfaceMap& map) const {
    for (const std::string& path : map.paths)
        if (std::optional<std::string> found = FindPicture(job, path, names.codePage)) return found;
    return std::nullopt;
}

Picture SurfaceImporter::Decode(const SurfaceMap& map) {
    if (!map.embedded.empty()) return DecodePicture(job, map.embedded);
    const std::optional<std::string> path = Find(map);
    if (!path) Refuse(Code::NotFound, "it is not there, nor is a file of that name beside the model");
    return DecodePicture(job, job.Read(*path));
}

/// A bad picture should not cost the whole model.
bool SurfaceImporter::Attempt(const SurfaceMap& map, FunctionRef<void()> work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        job.Warn("the picture {}: {}", names.Decode(map.paths.front()), error.message);
        return false;
    }
}

/// Empty if there is none to be had.
Picture SurfaceImporter::DecodeOrWarn(const SurfaceMap& map) {
    Picture picture;
    if (map) Attempt(map, [&] { picture = Decode(map); });
    return picture;
}

/// A picture in a file of its own stays an asset of its own, shared by every model that names it.
AssetRef<Texture> SurfaceImporter::Refer(const SurfaceMap& map, bool linear) {
    const std::string& written = map.paths.front();
    const size_t number = imageNumbers.try_emplace(written, imageNumbers.size()).first->second;
    const auto [entry, isNew] = textures.try_emplace({written, linear}, kMissingTexture);
    AssetRef<Texture>& texture = entry->second;
    if (!isNew) return texture;

    if (map.embedded.empty()) {
        std::optional<std::string> path = Find(map);
        // Where the path makes sense here, loading says what is missing, and code may add a texture of that name.
        if (!path && written.find(':') == std::string::npos && written.find_first_of("/\\") != 0) {
            path = written;
            std::ranges::replace(*path, '\\', '/');
        }
        if (path && IsUtf8(*path)) {
            texture = PictureRef(*path, linear);
            return texture;
        }
    }
    const String part = Format("image{}{}", number, linear ? "-linear" : "");
    Attempt(map, [&] { texture = job.Emit(part, Decode(map).AsTexture(linear)); });
    return texture;
}

TextureBinding SurfaceImporter::Bind(const SurfaceMap& map, bool linear) {
    if (!map) return {};
    TextureBinding binding = PlacementOf(map);
    binding.texture = Refer(map, linear);
    return binding;
}

TextureBinding SurfaceImporter::BindMade(const SurfaceMap& map, const Picture& picture, StringView part, bool linear) {
    TextureBinding binding = PlacementOf(map);
    binding.texture = job.Emit(part, picture.AsTexture(linear));
    return binding;
}

void SurfaceImporter::WarnIfApart(const Surface& surface, const SurfaceMap& kept, const SurfaceMap& other) {
    const bool alike = kept.uvSet == other.uvSet && kept.offset == other.offset && kept.scale == other.scale &&
                       kept.rotation == other.rotation;
    if (!kept || !other || alike) return;
    job.Warn("material '{}': {} is laid on as {} is, since the two become one texture", names.Decode(surface.name),
             names.Decode(other.paths.front()), names.Decode(kept.paths.front()));
}

void SurfaceImporter::AddColor(const Surface& surface, StringView part, Material& material) {
    const bool isOnePicture = surface.color && surface.color.paths == surface.opacity.paths;
    Picture opacity = DecodeOrWarn(surface.opacity);
    if (!opacity.rgba.empty() && !isOnePicture) MakeOpacityMap(opacity);
    const AlphaMode mode = AlphaModeOf(opacity);
    material.alphaMode = material.baseColor.a < 1 ? AlphaMode::Blend : mode;
    if (isOnePicture || mode == AlphaMode::Opaque) {
        material.baseColorMap = Bind(surface.color, false);
        return;
    }
    const Picture color = DecodeOrWarn(surface.color);
    if (surface.color && color.rgba.empty()) {
        material.baseColorMap = Bind(surface.color, false);
        return;
    }
    WarnIfApart(surface, surface.color, surface.opacity);
    const Picture merged = MergeChannels(job, {{&color, 0}, {&color, 1}, {&color, 2}, {&opacity, 3}});
    material.baseColorMap =
        BindMade(surface.color ? surface.color : surface.opacity, merged, Format("{}-color", part), false);
}

void SurfaceImporter::AddRelief(const Surface& surface, StringView part, Material& material) {
    const Picture relief = DecodeOrWarn(surface.relief);
    if (relief.rgba.empty()) return;
    if (IsGrey(relief)) {
        material.normalMap = BindMade(surface.relief, NormalsOfHeights(job, relief), Format("{}-normal", part), true);
    } else {
        material.normalMap = Bind(surface.relief, true);
    }
}

void SurfaceImporter::AddMetalAndRoughness(const Surface& surface, StringView part, Material& material) {
    const Picture roughness = DecodeOrWarn(surface.roughness), metalness = DecodeOrWarn(surface.metalness), none;
    const bool hasRoughness = !roughness.rgba.empty(), hasMetalness = !metalness.rgba.empty();
    if (!hasRoughness && !hasMetalness) return;
    WarnIfApart(surface, surface.roughness, surface.metalness);
    // Green and blue serve both for grey pictures and for one that is packed as glTF's are.
    const Picture merged =
        MergeChannels(job, {{&none, 0}, {&roughness, 1, surface.roughness.inverted}, {&metalness, 2}, {&none, 3}});
    material.metallicRoughnessMap =
        BindMade(hasRoughness ? surface.roughness : surface.metalness, merged, Format("{}-metal", part), true);
    if (hasRoughness) material.roughness = 1;
    if (hasMetalness) material.metallic = 1;
}

ImportedMaterial SurfaceImporter::Import(const Surface& surface, size_t number) {
    const String part = Format("material{}", number);
    Material material = surface.factors;
    AddColor(surface, part, material);
    AddMetalAndRoughness(surface, part, material);
    AddRelief(surface, part, material);
    material.occlusionMap = Bind(surface.occlusion, true);
    material.emissiveMap = Bind(surface.emission, false);
    return EmitMaterial(job, overrides, names.Decode(surface.name), part, material);
}

void SurfaceImporter::ImportSpare(const SurfaceMap& map) {
    if (!textures.contains({map.paths.front(), true})) Refer(map, false);
}

} // namespace xg::importer
