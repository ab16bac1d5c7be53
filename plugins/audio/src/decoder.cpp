#include "decoder.h"

#include <charconv>
#include <optional>
#include <string>
#include <vector>

namespace xg::audio {
namespace {

/// libsndfile gives only the tags that it knows. Each is "NAME=value", after its length in four bytes.
std::optional<int64_t> FindTag(std::string_view header, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names)
        for (size_t at = header.find(name, 4); at != header.npos; at = header.find(name, at + 1)) {
            const auto length = static_cast<uint8_t>(header[at - 4]);
            if (length <= name.size() || header.substr(at - 3, 3).find_first_not_of('\0') != header.npos) continue;
            const std::string_view digits = header.substr(at + name.size(), length - name.size());
            uint32_t value = 0;
            const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
            if (error == std::errc() && end == digits.data() + digits.size()) return value;
        }
    return {};
}

Loop TaggedLoop(Bytes file, int64_t frames) {
    constexpr size_t kMostHeaderBytes = 1 << 18;
    std::string header(AsText(file.Slice(0, kMostHeaderBytes)));
    std::ranges::transform(header, header.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c; });
    const std::optional<int64_t> start = FindTag(header, {"LOOPSTART=", "LOOP_START="});
    const std::optional<int64_t> length = FindTag(header, {"LOOPLENGTH=", "LOOP_LENGTH="});
    const std::optional<int64_t> end = FindTag(header, {"LOOPEND=", "LOOP_END="});
    if (length > 0) return {start.value_or(0), start.value_or(0) + *length};
    return start || end ? Loop{start.value_or(0), end > 0 ? *end : frames} : Loop{};
}

} // namespace

bool Decoder::Seek(int64_t frame) {
    // An MP3 frame borrows bits from earlier ones, so the decoder needs a run-up.
    constexpr int64_t kRunUp = int64_t{12} * 1152;
    const bool isMp3 = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    const int64_t skipped = isMp3 ? std::min(frame, kRunUp) : 0;
    if (sf_seek(file.get(), frame - skipped, SEEK_SET) != frame - skipped) return false;
    std::vector<float> unheard(static_cast<size_t>(skipped * info.channels));
    return skipped == 0 || Read(unheard.data(), skipped) == skipped;
}

Loop Decoder::FindLoop() const {
    Loop loop;
    const int container = info.format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_OGG || container == SF_FORMAT_FLAC) {
        loop = TaggedLoop(source->bytes, info.frames);
    } else if (SF_INSTRUMENT sampler{};
               sf_command(file.get(), SFC_GET_INSTRUMENT, &sampler, sizeof(sampler)) && sampler.loop_count > 0) {
        loop = {sampler.loops[0].start, sampler.loops[0].end};
    }
    loop.end = std::min<int64_t>(loop.end, info.frames);
    return loop.IsEmpty() ? Loop{} : loop;
}

} // namespace xg::audio
