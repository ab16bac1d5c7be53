// Reads files that were saved as UTF-16.
#pragma once

#include <xg/base/utf8.h>

namespace xg {

/// By its byte-order mark, or else by the zero half of a first character that is ASCII.
constexpr bool LooksLikeUtf16(StringView bytes) {
    return bytes.StartsWith("\xFE\xFF") || bytes.StartsWith("\xFF\xFE") ||
           (bytes.size() >= 2 && (bytes[0] == 0 || bytes[1] == 0));
}

/// Appends such bytes as UTF-8, mark included. Stops at the first unit that is not valid, and returns whether there was
/// none.
template <class Text>
bool AppendFromUtf16(Text& out, StringView bytes) {
    const bool bigEndian = bytes.StartsWith("\xFE\xFF") || (!bytes.empty() && bytes[0] == 0);
    const auto unitAt = [&](size_t at) -> uint32_t {
        if (at + 2 > bytes.size()) return 0;
        return static_cast<uint8_t>(bytes[at + bigEndian]) | static_cast<uint8_t>(bytes[at + !bigEndian]) << 8;
    };
    for (size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        uint32_t point = unitAt(at);
        if (IsHighSurrogate(point) && IsLowSurrogate(unitAt(at + 2))) {
            at += 2;
            point = JoinSurrogates(point, unitAt(at));
        }
        if (IsHighSurrogate(point) || IsLowSurrogate(point)) return false;
        AppendUtf8(out, point);
    }
    return bytes.size() % 2 == 0;
}

} // namespace xg
