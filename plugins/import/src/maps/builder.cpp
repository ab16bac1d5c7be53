#include "builder.h"

#include "../named_files.h"
#include "maps.h"

#include <xg/platform/path.h>

#include <algorithm>
#include <charconv>

namespace xg::importer::maps {
namespace {

uint32_t BitsOfColor(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    uint32_t bits = 0;
    const char* end = digits.data() + digits.size();
    if ((digits.size() != 6 && digits.size() != 8) || std::from_chars(digits.data(), end, bits, 16).ptr != end)
        Refuse(Code::InvalidData, "\"{}\" is not a colour", text);
    return digits.size() == 6 ? bits | 0xff000000 : bits;
}

/// A PNG file tells its size with no decoding.
Vec2 SizeOfPicture(Job& job, Bytes file) {
    if (file.size() < 24 || !AsText(file).StartsWith("\x89PNG")) {
        const Picture picture = DecodePicture(job, file);
        return {static_cast<float>(picture.width), static_cast<float>(picture.height)};
    }
    const auto numberAt = [&](size_t at) {
        return uint32_t{file[at]} << 24 | uint32_t{file[at + 1]} << 16 | uint32_t{file[at + 2]} << 8 | file[at + 3];
    };
    CheckPictureSize(numberAt(16), numberAt(20), file.size());
    return {static_cast<float>(numberAt(16)), static_cast<float>(numberAt(20))};
}

MapRegion Adopt(TileMapData& map, StringView file, Vec2 size) {
    const auto side = [](float pixels) { return static_cast<uint16_t>(Clamp(pixels, 0.0f, float{kMaxTextureSize})); };
    map.pictures.Push({.file = file});
    return {static_cast<int32_t>(map.pictures.size() - 1), 0, 0, side(size.x), side(size.y)};
}

} // namespace

Color ColorOf(std::string_view text) {
    const uint32_t bits = BitsOfColor(text);
    return Color::FromSrgb(bits, static_cast<float>(bits >> 24) / 255);
}

std::string PathFrom(std::string_view folder, std::string written) {
    std::ranges::replace(written, '\\', '/');
    if (written.empty() || written.find(':') < written.find('/')) return written;
    return NormalizePath(JoinPath(folder, written)).c_str();
}

Array<Vec2> BoxOutline(Vec2 size) {
    const Vec2 half = size / 2;
    return {{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}};
}

MapRegion Builder::AddEmbeddedPicture(Bytes file, std::string_view key) {
    Picture picture = DecodePicture(job, file);
    if (!key.empty()) {
        const uint32_t clear = BitsOfColor(key) & 0xffffff;
        for (size_t at = 0; at < picture.rgba.size(); at += 4) {
            uint8_t* pixel = &picture.rgba[at];
            if ((uint32_t{pixel[0]} << 16 | uint32_t{pixel[1]} << 8 | pixel[2]) == clear) pixel[3] = 0;
        }
    }
    const Vec2 size{static_cast<float>(picture.width), static_cast<float>(picture.height)};
    parts.push_back(std::move(picture));
    return Adopt(map, Format("#image{}", parts.size() - 1), size);
}

MapRegion Builder::AddPicture(const std::string& path, Vec2 declaredSize, std::string_view key) {
    const auto [known, isNew] = pictures.try_emplace(path + '\n' + std::string(key));
    if (!isNew) return known->second;
    const std::optional<std::string> found = FindPicture(job, path);
    if (!found) {
        job.Warn("the picture {} is not there, or is outside the folder of assets", path);
        return known->second = Adopt(map, "builtin:missing", declaredSize);
    }
    return known->second = Within(*found, [&] {
               const Bytes file = job.Read(*found);
               return key.empty() ? Adopt(map, *found, SizeOfPicture(job, file)) : AddEmbeddedPicture(file, key);
           });
}

std::string Builder::Find(const std::string& path) const {
    const std::optional<std::string> found = FindFile(job, path);
    if (!found) Refuse(Code::InvalidData, "the file is not there, or is outside the folder of assets");
    return *found;
}

void Builder::Put(MapLayerData& layer, int32_t x, int32_t y, uint32_t tile) {
    if ((tile & kTileNumberMask) == 0) return;
    if (!FindTile(layer.values.empty() ? map.tilesets : layer.values, tile))
        Refuse(Code::InvalidData, "cell {}, {} has the tile {}, which no tileset has", x, y, tile & kTileNumberMask);
    const size_t before = layer.cells.size();
    layer.Put(x, y, tile);
    job.Spend((layer.cells.size() - before) * sizeof(uint32_t));
}

void Builder::AddLayer(MapLayerData layer) {
    if (map.layers.size() == kMaxLayers) Refuse(Code::LimitExceeded, "a map has at most {} layers", kMaxLayers);
    map.layers.Push(std::move(layer));
}

std::string Builder::Claim(const std::string& id) {
    const uint32_t uses = ++claims[id];
    if (uses == 1) return id;
    if (uses == 2) job.Warn("the id {} is used twice, so after a patch a saved game may mix those up", id);
    return id + "~" + std::to_string(uses);
}

void Builder::Finish() const {
    job.Emit({}, map);
    for (size_t index = 0; index < parts.size(); ++index)
        job.Emit(Format("image{}", index), parts[index].AsTexture(false));
}

void ImportMap(Job& job) {
    const Document document(job.host.source);
    const Element root = document.Root();
    Builder builder(job);
    if (root.json && (root.Has("defs") || job.host.fileName.EndsWith(".ldtk"))) {
        ReadLdtk(builder, root);
    } else {
        ReadTiled(builder, root);
    }
    builder.Finish();
}

} // namespace xg::importer::maps
