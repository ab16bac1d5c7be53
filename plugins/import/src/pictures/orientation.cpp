#include "formats.h"

#include <cstring>

namespace xg::importer {

Orientation OrientationOf(Bytes exif) {
    constexpr uint32_t kOrientationTag = 0x0112;
    constexpr size_t kEntrySize = 12, kValueOffset = 8;
    if (AsText(exif).StartsWith("Exif")) exif = exif.Slice(6);
    const bool bigEndian = AsText(exif).StartsWith("MM");
    const auto number = [&](size_t at, size_t size) {
        uint32_t value = 0;
        if (at + size > exif.size()) return value;
        for (size_t i = 0; i < size; ++i) value = value << 8 | exif[at + (bigEndian ? i : size - 1 - i)];
        return value;
    };
    const size_t directory = number(4, 4);
    for (size_t entry = 0; entry < number(directory, 2); ++entry) {
        const size_t at = directory + 2 + entry * kEntrySize;
        const uint32_t value = number(at + kValueOffset, 2);
        if (number(at, 2) == kOrientationTag && value >= 1 && value <= 8) return static_cast<Orientation>(value);
    }
    return Orientation::Upright;
}

Picture Oriented(Picture stored, Orientation orientation) {
    using enum Orientation;
    if (orientation == Upright) return stored;
    const auto isOneOf = [&](auto... choices) { return ((orientation == choices) || ...); };
    const bool swapsAxes = orientation >= Transpose;
    const bool fromRight = isOneOf(Mirror, HalfTurn, Transverse, TurnLeft);
    const bool fromBottom = isOneOf(HalfTurn, Flip, TurnRight, Transverse);

    Picture shown{stored.width, stored.height, std::vector<uint8_t>(stored.rgba.size())};
    if (swapsAxes) std::swap(shown.width, shown.height);
    for (size_t y = 0; y < shown.height; ++y) {
        for (size_t x = 0; x < shown.width; ++x) {
            size_t column = swapsAxes ? y : x, row = swapsAxes ? x : y;
            if (fromRight) column = stored.width - 1 - column;
            if (fromBottom) row = stored.height - 1 - row;
            std::memcpy(&shown.rgba[(y * shown.width + x) * 4], &stored.rgba[(row * stored.width + column) * 4], 4);
        }
    }
    return shown;
}

} // namespace xg::importer
