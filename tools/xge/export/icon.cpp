#include "icon.h"

#include "little_endian.h"

#include <xg/assets/image.h>
#include <xg/platform/file.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace xg::tool {
namespace {

constexpr uint32_t kSizes[] = {16, 24, 32, 48, 64, 256};
constexpr size_t kMaxPictures = 64, kMaxPictureBytes = 4 << 20;

/// The mean over one pixel of the icon, as blue, green, red and alpha. Clear pixels add none of their colour.
std::array<uint8_t, 4> Sample(const Image& image, uint32_t size, uint32_t column, uint32_t row) {
    // Lengths are in units that make both grids whole: a pixel of the image is `size` long, and one of the icon `side`.
    const int64_t side = std::max(image.width, image.height);
    const auto forEachCovered = [&](uint32_t place, int64_t length, auto&& visit) {
        const int64_t begin = place * side - (side - length) / 2 * size, end = begin + side;
        for (int64_t at = std::max<int64_t>(begin, 0) / size; at < length && at * size < end; ++at)
            visit(at, std::min(end, (at + 1) * size) - std::max(begin, at * size));
    };
    std::array<int64_t, 4> sums{};
    forEachCovered(row, image.height, [&](int64_t y, int64_t height) {
        forEachCovered(column, image.width, [&](int64_t x, int64_t width) {
            const uint8_t* pixel = &image.rgba[static_cast<size_t>(y * image.width + x) * 4];
            const int64_t weight = width * height * pixel[3];
            for (size_t channel = 0; channel < 3; ++channel) sums[channel] += weight * pixel[2 - channel];
            sums[3] += weight;
        });
    });
    const auto mean = [](int64_t sum, int64_t count) {
        return static_cast<uint8_t>(count ? (sum + count / 2) / count : 0);
    };
    return {mean(sums[0], sums[3]), mean(sums[1], sums[3]), mean(sums[2], sums[3]), mean(sums[3], side * side)};
}

/// A bitmap's header, its rows from the bottom, and then a mask of one bit a pixel, which the alpha overrides.
IconPicture Scaled(const Image& image, uint32_t size) {
    IconPicture picture;
    AppendAs<uint32_t>(picture.contents, 40, size, size * 2);
    AppendAs<uint16_t>(picture.contents, 1, 32);
    AppendAs<uint32_t>(picture.contents, 0, size * size * 4, 0, 0, 0, 0);
    const size_t maskRow = (size_t{size} + 31) / 32 * 4;
    std::string mask(maskRow * size, '\0');
    for (uint32_t line = 0; line < size; ++line) {
        for (uint32_t column = 0; column < size; ++column) {
            const std::array<uint8_t, 4> pixel = Sample(image, size, column, size - 1 - line);
            picture.contents.append(pixel.begin(), pixel.end());
            if (pixel[3] == 0) mask[line * maskRow + column / 8] |= static_cast<char>(0x80 >> column % 8);
        }
    }
    picture.contents += mask;
    AppendAs<uint8_t>(picture.description, size, size, 0, 0); // 256 is written as zero
    AppendAs<uint16_t>(picture.description, 1, 32);
    AppendAs<uint32_t>(picture.description, picture.contents.size());
    return picture;
}

Result<std::vector<IconPicture>> ReadIco(StringView file, StringView path) {
    constexpr size_t kHeaderSize = 6, kEntrySize = 16, kLength = 8, kOffset = 12;
    const auto numberAt = [&](size_t offset, size_t size) {
        uint32_t number = 0;
        const StringView bytes = file.Slice(offset, size);
        std::memcpy(&number, bytes.data(), bytes.size());
        return number;
    };
    const size_t count = numberAt(4, 2);
    if (count == 0 || count > kMaxPictures)
        return Fail(Code::InvalidData, "{} has {} pictures, and an icon has from 1 to {}", path, count, kMaxPictures);
    std::vector<IconPicture> pictures;
    for (size_t entry = kHeaderSize; pictures.size() < count; entry += kEntrySize) {
        const size_t length = numberAt(entry + kLength, 4);
        const StringView contents = file.Slice(numberAt(entry + kOffset, 4), length);
        if (entry + kEntrySize > file.size() || contents.empty() || contents.size() != length ||
            length > kMaxPictureBytes)
            return Fail(Code::InvalidData, "{} is damaged: its picture {} is cut short or too large", path,
                        pictures.size() + 1);
        pictures.push_back({std::string(file.Slice(entry, kOffset)), std::string(contents)});
    }
    return pictures;
}

} // namespace

Result<std::vector<IconPicture>> ReadIcon(StringView path) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
    const StringView contents = AsText(file.Contents());
    if (contents.StartsWith(StringView("\0\0\1\0", 4))) return ReadIco(contents, path);
    if (!contents.StartsWith("\x89PNG")) return Fail(Code::Unsupported, "{} is neither a PNG nor an ICO file", path);
    XG_TRY_ASSIGN(const Image image, ReadPng(path));
    std::vector<IconPicture> pictures;
    for (const uint32_t size : kSizes) pictures.push_back(Scaled(image, size));
    return pictures;
}

} // namespace xg::tool
