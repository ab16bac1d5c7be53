#include "sheets.h"

#include <xg/reflect/binary.h>

#include <algorithm>

namespace xg::sprites {
namespace {

bool IsUsableFrame(const SheetFrame& frame) {
    return IsFinite(LengthSquared(frame.fullSize) + LengthSquared(frame.offset) + LengthSquared(frame.pivot));
}

} // namespace

Result<SpriteSheet> SheetCodec::Load(const CookedAsset& cooked) {
    XG_TRY_ASSIGN(SpriteSheet sheet, FromBinary<SpriteSheet>(cooked.bytes));
    bool isUsable = sheet.frameCount <= sheet.frames.size() && std::ranges::all_of(sheet.frames, IsUsableFrame);
    for (const SheetClip& clip : sheet.clips) {
        isUsable &= !clip.steps.empty();
        for (const SheetStep& step : clip.steps) isUsable &= step.frame < sheet.frames.size() && step.seconds > 0;
    }
    if (!isUsable) return Fail(Code::InvalidData, "the sprite sheet has a frame or a clip that makes no sense");
    if (!sheet.picture.empty()) sheet.texture = cooked.Refer<Texture>(sheet.picture);
    return sheet;
}

Array<uint8_t> SheetCodec::Encode(const SpriteSheet& sheet) {
    Result<Array<uint8_t>> bytes = ToBinary(sheet);
    return bytes ? std::move(*bytes) : Array<uint8_t>();
}

Result<> SheetCodec::Inspect(const SpriteSheet& sheet, const AssetFacts& facts) {
    facts.text("picture", sheet.picture);
    facts.number("frames", sheet.frameCount);
    if (!sheet.frames.empty()) {
        facts.number("frame_width", sheet.frames[0].fullSize.x);
        facts.number("frame_height", sheet.frames[0].fullSize.y);
    }
    const auto isNamed = [](const SheetClip& clip) { return !clip.name.empty(); };
    facts.number("clips", double(std::ranges::count_if(sheet.clips, isNamed)));
    facts.number("slices", double(sheet.frames.size() - sheet.frameCount));
    for (const SheetClip& clip : sheet.clips) {
        if (!isNamed(clip)) continue;
        String frames;
        double seconds = 0;
        for (const SheetStep& step : clip.steps) {
            frames += Format(" {}", step.frame);
            seconds += step.seconds;
        }
        const String times = clip.times > 0 ? Format("{} times", clip.times) : String("for ever");
        facts.text(Format("clip {}", clip.name),
                   Format("frames{} in {:.3} s{}, {}", frames, seconds, clip.pingPong ? " and back" : "", times));
    }
    return {};
}

Result<> AddClip(SpriteSheet& sheet, SheetClip clip, ClipDirection direction) {
    constexpr size_t kMaxClips = 4096;
    size_t steps = clip.steps.size();
    for (const SheetClip& earlier : sheet.clips) steps += earlier.steps.size();
    if (steps > kMaxSheetSteps || sheet.clips.size() > kMaxClips)
        return Fail(Code::LimitExceeded, "a sheet may have {} clips, with {} frames in all", kMaxClips, kMaxSheetSteps);
    if (direction == ClipDirection::Reverse || direction == ClipDirection::PingPongReverse)
        std::ranges::reverse(clip.steps);
    clip.pingPong = direction == ClipDirection::PingPong || direction == ClipDirection::PingPongReverse;
    sheet.clips.Push(std::move(clip));
    return {};
}

String ClipNames(const SpriteSheet& sheet) {
    String names;
    for (const SheetClip& clip : sheet.clips)
        if (!clip.name.empty()) names += Format("{}'{}'", names.empty() ? "" : ", ", clip.name);
    return names.empty() ? String("none") : names;
}

} // namespace xg::sprites
