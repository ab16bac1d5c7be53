// The JSON that Aseprite writes with "Export Sprite Sheet".
#include "sheets.h"

#include <xg/assets/find_file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json_walk.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

namespace xg::sprites {
namespace {

using MarkersByFrame = std::vector<Array<String>>;

Result<AsepriteArray> ReadAseprite(const ImportJob& job) {
    const auto ignore = [](StringView) {}; // it has many keys that a game does not need
    const JsonOptions options{.file = job.fileName, .warn = ignore};
    const StringView text = AsText(job.source);

    int depth = 0;
    bool isInFrames = false;
    Array<String> names; // of the frames, in the file's order, if they are an object
    const auto visit = [&](JsonPart part, StringView key) {
        if (part == JsonPart::Object || part == JsonPart::Array) ++depth;
        if (part == JsonPart::End) --depth;
        if (part == JsonPart::Key && depth == 1) isInFrames = key == "frames";
        if (part == JsonPart::Key && depth == 2 && isInFrames) names.Push(key);
    };
    XG_TRY(WalkJson(text, visit, options));
    if (names.empty()) return FromJson<AsepriteArray>(text, options);

    XG_TRY_ASSIGN(AsepriteHash hash, FromJson<AsepriteHash>(text, options));
    AsepriteArray file{.meta = std::move(hash.meta)};
    for (const String& name : names) {
        const AsepriteFrame* frame = hash.frames.Find(name);
        if (frame) file.frames.Push(*frame).filename = name;
    }
    return file;
}

Result<SheetFrame> ConvertFrame(const AsepriteFrame& source, const AsepriteRect& picture) {
    const AsepriteRect& place = source.frame;
    if (source.rotated) return Fail(Code::Unsupported, "it is rotated; export the sheet without rotation");
    const bool isBeyond = picture.w > 0 && (place.x + place.w > picture.w || place.y + place.h > picture.h);
    if (place.x < 0 || place.y < 0 || isBeyond)
        return Fail(Code::InvalidData, "it lies outside the picture, which is {}x{}", picture.w, picture.h);
    const AsepriteRect& full = source.sourceSize.w > 0 ? source.sourceSize : place;
    // With inner padding, the frame is larger than what it holds by the same on each side.
    const AsepriteRect& held = source.spriteSourceSize;
    const int32_t padding = held.w > 0 && place.w - held.w == place.h - held.h ? Max((place.w - held.w) / 2, 0) : 0;
    return SheetFrame{.name = source.filename,
                      .region = {uint16_t(place.x + padding), uint16_t(place.y + padding),
                                 uint16_t(place.w - 2 * padding), uint16_t(place.h - 2 * padding)},
                      .fullSize = {float(full.w), float(full.h)},
                      .offset = {float(held.x), float(held.y)},
                      .seconds = Max(source.duration, 1.0f) / 1000};
}

Result<> AddTag(const AsepriteTag& tag, const MarkersByFrame& markers, SpriteSheet& sheet) {
    if (tag.from > tag.to || tag.to >= sheet.frameCount)
        return Fail(Code::InvalidData, "it plays frames {} to {}, and the sheet has 0 to {}", tag.from, tag.to,
                    sheet.frameCount - 1);
    constexpr StringView kDirections[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const StringView* direction =
        tag.direction.empty() ? kDirections : std::ranges::find(kDirections, tag.direction.View());
    if (direction == std::end(kDirections))
        return Fail(Code::InvalidData, "\"{}\" is not forward, reverse, pingpong or pingpong_reverse", tag.direction);

    SheetClip clip{.name = tag.name};
    StringView count = tag.repeat.text;
    if (count.StartsWith("\"")) count = count.Slice(1, count.size() - 2);
    const char* end = count.data() + count.size();
    if (!count.empty() && count != "null" && std::from_chars(count.data(), end, clip.times).ptr != end)
        return Fail(Code::InvalidData, "its repeat is {}, which is not a count", tag.repeat.text);
    for (uint32_t frame = tag.from; frame <= tag.to; ++frame)
        clip.steps.Push({frame, sheet.frames[frame].seconds, markers[frame]});
    return AddClip(sheet, std::move(clip), static_cast<ClipDirection>(direction - kDirections));
}

/// The part of a frame that lies in a slice.
SheetFrame CutSlice(const SheetFrame& whole, StringView name, const AsepriteKey& key) {
    const Vec2 corner{float(key.bounds.x), float(key.bounds.y)}, size{float(key.bounds.w), float(key.bounds.h)};
    const Vec2 first = Max(corner, whole.offset);
    const Vec2 end = Min(corner + size, whole.offset + Vec2{float(whole.region.width), float(whole.region.height)});
    SheetFrame frame{.name = name, .fullSize = size, .offset = first - corner};
    if (end.x > first.x && end.y > first.y) {
        const auto pixels = [](float value) { return static_cast<uint16_t>(Clamp(value, 0.0f, 65535.0f)); };
        const Vec2 start = Vec2{float(whole.region.x), float(whole.region.y)} + first - whole.offset;
        frame.region = {pixels(start.x), pixels(start.y), pixels(end.x - first.x), pixels(end.y - first.y)};
    }
    if (const AsepriteRect& middle = key.center; middle.w > 0) {
        const auto side = [](int32_t value) { return static_cast<uint16_t>(Clamp(value, 0, 65535)); };
        frame.border = {side(middle.x), side(middle.y), side(key.bounds.w - middle.x - middle.w),
                        side(key.bounds.h - middle.y - middle.h)};
    }
    frame.hasPivot = key.pivot.x != AsepriteKey::kNoPivot && size.x > 0 && size.y > 0;
    if (frame.hasPivot) frame.pivot = {float(key.pivot.x) / size.x, 1 - float(key.pivot.y) / size.y};
    return frame;
}

void AddSlice(AsepriteSlice slice, SpriteSheet& sheet) {
    if (slice.keys.empty()) return;
    std::ranges::stable_sort(slice.keys, {}, &AsepriteKey::frame);
    for (const AsepriteKey& key : slice.keys)
        sheet.slices.Push({slice.name,
                           key.frame,
                           {float(key.bounds.x), float(key.bounds.y)},
                           {float(key.bounds.w), float(key.bounds.h)}});
    const AsepriteKey& first = slice.keys[0];
    sheet.frames.Push(CutSlice(sheet.frames[Min(first.frame, sheet.frameCount - 1)], slice.name, first));
}

/// Aseprite writes the path that the artist chose, or none. Failing that, the picture has the sheet's own name.
Result<StringView> FindSheetPicture(const ImportJob& job, StringView written) {
    if (!written.empty())
        if (Result<StringView> found = FindNamedFile(job, written)) return found;
    const String beside = Format("{}.png", FileStem(job.fileName));
    if (Result<StringView> found = FindNamedFile(job, beside)) return found;
    return Fail(Code::NotFound, "meta.image: the picture {} is not there", written.empty() ? beside.View() : written);
}

} // namespace

bool IsAsepriteJson(Bytes contents) {
    constexpr size_t kSearched = 4096;
    std::string start(AsText(contents).Slice(0, kSearched));
    std::erase(start, '\0'); // it may be UTF-16
    const StringView text = start;
    return text.Contains("\"frames\"") && (text.Contains("\"spriteSourceSize\"") || text.Contains("aseprite.org"));
}

Result<> ImportAseprite(const ImportJob& job) {
    XG_TRY_ASSIGN(const AsepriteArray file, ReadAseprite(job));
    if (file.frames.empty()) return Fail(Code::InvalidData, "frames: the sheet has none");
    if (file.frames.size() > kMaxSheetFrames)
        return Fail(Code::LimitExceeded, "frames: a sheet may have {}", kMaxSheetFrames);

    SpriteSheet sheet{.frameCount = static_cast<uint32_t>(file.frames.size())};
    XG_TRY_ASSIGN(sheet.picture, FindSheetPicture(job, file.meta.image));
    for (const AsepriteFrame& source : file.frames) {
        Result<SheetFrame> frame = ConvertFrame(source, file.meta.size);
        if (!frame)
            return Fail(frame.GetCode(), "frame {} (\"{}\"): {}", sheet.frames.size(), source.filename,
                        frame.Message());
        sheet.frames.Push(std::move(*frame));
    }

    MarkersByFrame markers(sheet.frameCount);
    for (const AsepriteLayer& layer : file.meta.layers)
        for (const AsepriteCel& cel : layer.cels)
            if (!cel.data.empty() && cel.frame < sheet.frameCount) markers[cel.frame].Push(cel.data);
    for (const AsepriteTag& tag : file.meta.frameTags) {
        if (tag.name.empty() || sheet.FindClip(tag.name)) {
            job.warn(Format("the tag \"{}\" at frame {} needs a name of its own, and is left out", tag.name, tag.from));
        } else if (const Result<> added = AddTag(tag, markers, sheet); !added) {
            return Fail(added.GetCode(), "tag \"{}\": {}", tag.name, added.Message());
        }
    }
    XG_TRY(AddTag({.to = sheet.frameCount - 1}, markers, sheet));
    for (const AsepriteSlice& slice : file.meta.slices) AddSlice(slice, sheet);
    return job.Emit(sheet);
}

} // namespace xg::sprites
