// A *.sprites.json file.
#include "sheets.h"

#include <xg/reflect/json.h>

namespace xg::sprites {
namespace {

Result<> CutGrid(const ImportJob& job, const SheetFile& file, SpriteSheet& sheet) {
    const uint16_t width = file.cell[0], height = file.cell[1];
    if (width == 0 || height == 0) return Fail(Code::InvalidData, "cell: give a cell's size in pixels, as [16, 16]");
    XG_TRY_ASSIGN(const Image picture, ReadPicture(job, file.picture));
    for (uint32_t y = file.margin; y + height <= picture.height; y += height + file.spacing) {
        for (uint32_t x = file.margin; x + width <= picture.width; x += width + file.spacing) {
            if (sheet.frames.size() == kMaxSheetFrames)
                return Fail(Code::LimitExceeded, "cell: a sheet may have {} frames", kMaxSheetFrames);
            sheet.frames.Push(
                {.region = {uint16_t(x), uint16_t(y), width, height}, .fullSize = {float(width), float(height)}});
        }
    }
    if (sheet.frames.empty())
        return Fail(Code::InvalidData, "cell: {}x{} does not fit in {}, which is {}x{}", width, height, file.picture,
                    picture.width, picture.height);
    sheet.picture = file.picture;
    return {};
}

Result<Array<uint32_t>> FramesOfEntry(const ClipEntry& entry, const SpriteSheet& sheet) {
    Array<uint32_t> frames = entry.frames;
    if (!entry.pictures.empty()) {
        for (uint32_t frame = 0; frame < sheet.frameCount; ++frame)
            if (sheet.frames[frame].name.View().StartsWith(entry.pictures)) frames.Push(frame);
        if (frames.empty()) return Fail(Code::InvalidData, "no picture's name starts with \"{}\"", entry.pictures);
    } else if (frames.empty()) {
        const uint32_t last = entry.to == UINT32_MAX ? entry.from : entry.to;
        if (last < entry.from) return Fail(Code::InvalidData, "\"to\" is before \"from\"; give it a \"direction\"");
        for (uint32_t frame = entry.from; frame < Min(last, sheet.frameCount); ++frame) frames.Push(frame);
        frames.Push(last);
    }
    for (const uint32_t frame : frames)
        if (frame >= sheet.frameCount)
            return Fail(Code::InvalidData, "there is no frame {}; the last is {}", frame, sheet.frameCount - 1);
    return frames;
}

Result<> AddClipEntry(const ClipEntry& entry, SpriteSheet& sheet) {
    XG_TRY_ASSIGN(const Array<uint32_t> frames, FramesOfEntry(entry, sheet));
    SheetClip clip{.name = entry.name, .times = entry.times};
    for (const uint32_t frame : frames) clip.steps.Push({frame, 1 / entry.fps});
    for (const MarkerEntry& event : entry.events) {
        if (event.frame >= frames.size())
            return Fail(Code::InvalidData, "the event \"{}\" is at frame {}, and the clip's are 0 to {}", event.name,
                        event.frame, frames.size() - 1);
        clip.steps[event.frame].markers.Push(event.name);
    }
    return AddClip(sheet, std::move(clip), entry.direction);
}

} // namespace

Result<> ImportSheetFile(const ImportJob& job) {
    SheetFile file;
    XG_TRY(ReadJson(AsText(job.source), file, {.file = job.fileName, .warn = job.warn}));
    if (file.version != 1) return Fail(Code::VersionMismatch, "version: this engine reads 1, not {}", file.version);
    if (file.picture.empty() == file.pictures.empty())
        return Fail(Code::InvalidData, "give either a \"picture\" to cut into cells, or \"pictures\" to pack");

    SpriteSheet sheet;
    Image atlas;
    if (file.pictures.empty()) {
        XG_TRY(CutGrid(job, file, sheet));
    } else {
        XG_TRY_ASSIGN(atlas, PackPictures(job, file.pictures, sheet));
        sheet.picture = "#atlas";
    }
    sheet.frameCount = static_cast<uint32_t>(sheet.frames.size());

    for (size_t index = 0; index < file.clips.size(); ++index) {
        const ClipEntry& entry = file.clips[index];
        if (entry.name.empty() || sheet.FindClip(entry.name))
            return Fail(Code::InvalidData, "clips[{}]: each clip needs a name of its own", index);
        if (const Result<> added = AddClipEntry(entry, sheet); !added)
            return Fail(added.GetCode(), "clips[{}] (\"{}\"): {}", index, entry.name, added.Message());
    }
    XG_TRY(AddClipEntry({.to = sheet.frameCount - 1}, sheet));

    XG_TRY(job.Emit(sheet));
    if (atlas.rgba.empty()) return {};
    return job.Emit(Texture{atlas.width, atlas.height, PixelFormat::Rgba8Srgb, 0, atlas.rgba}, "atlas");
}

} // namespace xg::sprites
