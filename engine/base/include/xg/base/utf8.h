// Checks, cuts and writes UTF-8.
#pragma once

#include <xg/base/span.h>

namespace xg {

/// True for the second, third and fourth bytes of a character.
constexpr bool IsUtf8Continuation(char byte) { return (byte & 0xC0) == 0x80; }

// UTF-16 writes a character above U+FFFF as a high surrogate and then a low one. Neither is a character by itself.
constexpr bool IsHighSurrogate(uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool IsLowSurrogate(uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
constexpr uint32_t JoinSurrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/// How many bytes the first character takes. Zero if the text is empty, or does not start with well-formed UTF-8.
constexpr size_t FirstCharacterSize(StringView text) {
    if (text.empty()) return 0;
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return 1;
    const size_t size = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    if (size == 0 || size > text.size()) return 0;
    uint32_t point = lead & (0x7Fu >> size);
    for (size_t at = 1; at < size; ++at) {
        if (!IsUtf8Continuation(text[at])) return 0;
        point = point << 6 | (text[at] & 0x3F);
    }
    constexpr uint32_t kSmallestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool isSurrogate = IsHighSurrogate(point) || IsLowSurrogate(point);
    return point >= kSmallestOfSize[size] && point <= 0x10FFFF && !isSurrogate ? size : 0;
}

constexpr bool IsUtf8(StringView text) {
    while (const size_t size = FirstCharacterSize(text)) text = text.Slice(size);
    return text.empty();
}

/// The start of the text, in whole characters, that fits in `maxBytes`.
constexpr StringView TruncateUtf8(StringView text, size_t maxBytes) {
    if (text.size() <= maxBytes) return text;
    while (maxBytes > 0 && IsUtf8Continuation(text[maxBytes])) --maxBytes;
    return text.Slice(0, maxBytes);
}

/// Appends a code point, which must be at most U+10FFFF, to a String or to any other text with `+=`.
template <class Text>
void AppendUtf8(Text& out, uint32_t point) {
    const size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    constexpr uint8_t kLeadOfSize[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    char bytes[4] = {};
    for (size_t at = size - 1; at > 0; --at) {
        bytes[at] = static_cast<char>(0x80 | (point & 0x3F));
        point >>= 6;
    }
    bytes[0] = static_cast<char>(kLeadOfSize[size] | point);
    out += StringView(bytes, size);
}

} // namespace xg
