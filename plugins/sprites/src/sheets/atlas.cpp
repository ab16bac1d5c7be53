// Packing loose pictures.
#include "../shelves.h"
#include "sheets.h"

#include <xg/assets/recognizer.h>
#include <xg/platform/module.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

namespace xg::sprites {
namespace {

constexpr uint32_t kMaxAtlasSize = 8192, kAtlasAlignment = 4;

std::string LowerExtension(StringView path) {
    std::string extension(FileExtension(path));
    for (char& letter : extension)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return extension;
}

bool IsPictureName(StringView path) {
    constexpr std::string_view kEndings[] = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"};
    return std::ranges::count(kEndings, LowerExtension(path)) > 0;
}

/// Pads each number, so that "run2" sorts before "run10".
std::string NaturalKey(std::string_view name) {
    constexpr size_t kDigits = 12;
    std::string key;
    while (!name.empty()) {
        const size_t digits = Min(name.find_first_not_of("0123456789"), name.size());
        if (digits > 0 && digits < kDigits) key.append(kDigits - digits, '0');
        key.append(name.substr(0, Max<size_t>(digits, 1)));
        name.remove_prefix(Max<size_t>(digits, 1));
    }
    return key;
}

Result<std::vector<String>> PicturesOfEntry(const ImportJob& job, StringView entry) {
    if (IsPictureName(entry)) return std::vector<String>{NormalizePath(entry)};
    XG_TRY_ASSIGN(const Bytes listing, job.Read(Format("{}{}", kListFolderPrefix, entry)));
    std::vector<String> paths;
    for (StringView rest = AsText(listing); !rest.empty();) {
        const StringView name = rest.Slice(0, rest.Find("\n"));
        rest = rest.Slice(name.size() + 1);
        const bool isHidden = name.StartsWith(".") || name.Contains("/.");
        if (IsPictureName(name) && !isHidden) paths.push_back(NormalizePath(JoinPath(entry, name)));
    }
    if (paths.empty()) return Fail(Code::InvalidData, "pictures: the folder \"{}\" holds no picture", entry);
    std::ranges::stable_sort(paths, {}, [](const String& path) { return NaturalKey(path.View()); });
    return paths;
}

/// Sets each frame's region, in the narrowest atlas that is no taller than it is wide. Returns that atlas, clear.
Result<Image> ArrangePictures(Span<const Image> pictures, SpriteSheet& sheet) {
    std::vector<size_t> tallestFirst(pictures.size());
    std::iota(tallestFirst.begin(), tallestFirst.end(), size_t{0});
    std::ranges::stable_sort(tallestFirst, std::greater(), [&](size_t index) { return pictures[index].height; });
    for (uint32_t size = 64; size <= kMaxAtlasSize; size *= 2) {
        Shelves shelves(size, size, kAtlasAlignment);
        const auto place = [&](size_t index) {
            const std::optional<PixelRect> region = shelves.Place(pictures[index].width, pictures[index].height);
            sheet.frames[index].region = region.value_or(PixelRect());
            return region.has_value();
        };
        if (!std::ranges::all_of(tallestFirst, place)) continue;
        Image atlas{size, shelves.UsedHeight()};
        atlas.rgba.Resize(size_t{atlas.width} * atlas.height * 4);
        std::ranges::fill(atlas.rgba, uint8_t{0});
        return atlas;
    }
    return Fail(Code::LimitExceeded, "pictures: they do not fit in {} by {} pixels; make two sheets", kMaxAtlasSize,
                kMaxAtlasSize);
}

} // namespace

Result<Image> ReadPicture(const ImportJob& job, StringView path) {
    if (!IsPictureName(path)) return Fail(Code::InvalidData, "{} is not a PNG, JPEG, WebP, TGA or BMP picture", path);
    XG_TRY_ASSIGN(const Bytes source, job.Read(path));
    XG_TRY_ASSIGN(const Module importing, Module::Load("import"));
    XG_TRY_ASSIGN(const Importer* importer, importing.Find<Importer>());
    Image image;
    const auto take = [&](StringView part, AssetKind kind, const void* asset) {
        if (!part.empty() || kind != kAssetKind<Texture>) return Code::Ok;
        const Texture& texture = *static_cast<const Texture*>(asset);
        image = {texture.width, texture.height, Array<uint8_t>(texture.Mip(0))};
        return Code::Ok;
    };
    const std::string extension = LowerExtension(path);
    const ImportJob inner{.fileName = FileName(path),
                          .extension = extension,
                          .source = source,
                          .read = job.read,
                          .emit = take,
                          .warn = job.warn};
    if (const Result<> imported = Check(importer->import(&inner)); !imported)
        return Fail(imported.GetCode(), "{}: {}", path, imported.Message());
    if (image.rgba.empty()) return Fail(Code::InvalidData, "{} holds no picture", path);
    return image;
}

Result<Image> PackPictures(const ImportJob& job, Span<const String> entries, SpriteSheet& sheet) {
    XG_TRY_ASSIGN(const Module keptLoaded, Module::Load("import"));
    std::vector<Image> pictures;
    std::set<std::string> names;
    uint64_t area = 0;
    for (const String& entry : entries) {
        XG_TRY_ASSIGN(const std::vector<String> paths, PicturesOfEntry(job, entry));
        for (const StringView path : paths) {
            const StringView name = path.Slice(0, path.size() - FileExtension(path).size());
            if (!names.emplace(name).second)
                return Fail(Code::InvalidData, "pictures: two of them would be named \"{}\"", name);
            XG_TRY_ASSIGN(Image picture, ReadPicture(job, path));
            area += uint64_t{picture.width} * picture.height;
            if (area > uint64_t{kMaxAtlasSize} * kMaxAtlasSize || pictures.size() == kMaxSheetFrames)
                return Fail(Code::LimitExceeded, "pictures: a sheet holds {} of them, in {} by {} pixels",
                            kMaxSheetFrames, kMaxAtlasSize, kMaxAtlasSize);
            sheet.frames.Push({.name = name, .fullSize = {float(picture.width), float(picture.height)}});
            pictures.push_back(std::move(picture));
        }
    }
    XG_TRY_ASSIGN(Image atlas, ArrangePictures(pictures, sheet));
    for (size_t index = 0; index < pictures.size(); ++index) {
        const PixelRect region = sheet.frames[index].region;
        for (uint32_t row = 0; row < region.height; ++row)
            std::copy_n(pictures[index].Pixel(0, row), size_t{region.width} * 4,
                        &atlas.rgba[(size_t{region.y + row} * atlas.width + region.x) * 4]);
    }
    return atlas;
}

} // namespace xg::sprites
