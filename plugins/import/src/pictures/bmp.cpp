// stb reads no run lengths, and misreads OS/2's palettes, some headers, and pixels that start after a gap.
#include "formats.h"

#include <xg/base/byte_reader.h>

#include <array>
#include <bit>
#include <cstring>

namespace xg::importer {
namespace {

using Pixel = std::array<uint8_t, 4>;

enum class Packing : uint32_t { Plain, Runs8, Runs4, Masks, MasksWithAlpha = 6 };

void Expect(bool holds, StringView problem) {
    if (!holds) Refuse(Code::InvalidData, "not a valid BMP picture: {}", problem);
}

/// For pixels of 1 to 8 bits. The first is in a byte's highest bits.
uint32_t IndexAt(Bytes row, size_t x, uint32_t bits) {
    return row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1u << bits) - 1);
}

class BmpReader {
public:
    explicit BmpReader(Bytes file) : file(file) {
        constexpr size_t kFileHeaderSize = 14;
        constexpr uint32_t kOs2HeaderSize = 12, kUsualHeaderSize = 40, kHeaderSizeWithAlpha = 56;
        ByteReader in(file.Slice(kFileHeaderSize - sizeof(uint32_t)));
        const auto start = in.Fixed<uint32_t>(), headerSize = in.Fixed<uint32_t>();
        const bool isOs2 = headerSize == kOs2HeaderSize;
        width = isOs2 ? in.Fixed<uint16_t>() : in.Fixed<uint32_t>();
        const int64_t rows = isOs2 ? in.Fixed<uint16_t>() : in.Fixed<int32_t>();
        startsAtTop = rows < 0;
        height = static_cast<uint32_t>(startsAtTop ? -rows : rows);
        in.Fixed<uint16_t>(); // planes
        bits = in.Fixed<uint16_t>();
        if (headerSize > 16) packing = Packing{in.Fixed<uint32_t>()};
        if (bits == 16) masks = {0x7C00, 0x3E0, 0x1F, 0};
        if (bits == 32) masks[3] = 0xFF000000;
        if (HasMasks()) {
            const bool hasAlpha = packing == Packing::MasksWithAlpha || headerSize >= kHeaderSizeWithAlpha;
            in.Raw(kUsualHeaderSize - 5 * sizeof(uint32_t));
            masks = {in.Fixed<uint32_t>(), in.Fixed<uint32_t>(), in.Fixed<uint32_t>(),
                     hasAlpha ? in.Fixed<uint32_t>() : 0};
        }
        Expect(in.Ok() && start <= file.size(), "the file is cut short");
        Expect(headerSize >= kOs2HeaderSize && kFileHeaderSize + headerSize <= start, "its header is damaged");
        if (!IsKnownKind())
            Refuse(Code::Unsupported, "a BMP picture of {} bits a pixel with compression {} is not read", bits,
                   static_cast<uint32_t>(packing));
        ReadPalette(file.Slice(0, start).Slice(kFileHeaderSize + headerSize), isOs2 ? 3 : 4);
        pixels = file.Slice(start);
    }

    Picture Decode(Job& job) {
        picture = AllocatePicture(job, width, height, file.size());
        if (packing == Packing::Runs8 || packing == Packing::Runs4) {
            ReadRuns();
        } else {
            ReadRows();
        }
        IgnoreEmptyAlpha(picture);
        return std::move(picture);
    }

private:
    bool HasMasks() const { return packing == Packing::Masks || packing == Packing::MasksWithAlpha; }

    bool IsKnownKind() const {
        if (HasMasks()) return bits == 16 || bits == 32;
        if (packing == Packing::Runs8) return bits == 8;
        if (packing == Packing::Runs4) return bits == 4;
        return packing == Packing::Plain && (bits == 24 || (bits <= 32 && std::has_single_bit(bits)));
    }

    void ReadPalette(Bytes table, size_t entrySize) {
        palette.fill({0, 0, 0, 255});
        for (size_t index = 0; index < Min(palette.size(), table.size() / entrySize); ++index) {
            const Bytes entry = table.Slice(index * entrySize);
            palette[index] = {entry[2], entry[1], entry[0], 255};
        }
    }

    /// A run may go past the picture's edge.
    void Put(size_t x, size_t y, Pixel pixel) {
        if (x >= width || y >= height) return;
        const size_t row = startsAtTop ? y : height - 1 - y;
        std::memcpy(&picture.rgba[(row * width + x) * 4], pixel.data(), 4);
    }

    Pixel PixelAt(Bytes row, size_t x) const {
        if (bits <= 8) return palette[IndexAt(row, x, bits)];
        uint32_t stored = 0;
        for (size_t i = 0; i < bits / 8; ++i) stored |= uint32_t{row[x * bits / 8 + i]} << (8 * i);
        Pixel pixel{};
        for (size_t i = 0; i < 4; ++i)
            if (const uint64_t mask = masks[i])
                pixel[i] = static_cast<uint8_t>(((stored & mask) * 255 + mask / 2) / mask);
        return pixel;
    }

    void ReadRows() {
        const size_t rowSize = (size_t{width} * bits + 7) / 8, stride = (rowSize + 3) / 4 * 4;
        Expect((height - 1) * stride + rowSize <= pixels.size(), "the file is cut short");
        for (size_t y = 0; y < height; ++y)
            for (size_t x = 0; x < width; ++x) Put(x, y, PixelAt(pixels.Slice(y * stride), x));
    }

    /// Pixels that are skipped have the palette's first colour.
    void ReadRuns() {
        constexpr uint8_t kEndOfRow = 0, kEndOfPicture = 1, kSkip = 2;
        for (size_t y = 0; y < height; ++y)
            for (size_t x = 0; x < width; ++x) Put(x, y, palette[0]);
        ByteReader in(pixels);
        const auto take = [&](size_t size) {
            const Bytes taken = in.Raw(size);
            Expect(in.Ok(), "the file is cut short");
            return taken;
        };
        for (size_t x = 0, y = 0; y + (x >= width) < height;) {
            const Bytes pair = take(2);
            const uint8_t repeats = pair[0], command = pair[1];
            if (repeats > 0) {
                for (size_t i = 0; i < repeats; ++i) Put(x++, y, PixelAt(pair.Slice(1), i % (8 / bits)));
            } else if (command == kEndOfPicture) {
                return;
            } else if (command == kEndOfRow) {
                x = 0;
                ++y;
            } else if (command == kSkip) {
                const Bytes step = take(2);
                x += step[0];
                y += step[1];
            } else { // that many pixels as they are, padded to whole pairs of bytes
                const Bytes literal = take((size_t{command} * bits + 15) / 16 * 2);
                for (size_t i = 0; i < command; ++i) Put(x++, y, PixelAt(literal, i));
            }
        }
    }

    Bytes file, pixels;
    uint32_t width = 0, height = 0, bits = 0;
    bool startsAtTop = false;
    Packing packing = Packing::Plain;
    std::array<uint32_t, 4> masks = {0xFF0000, 0xFF00, 0xFF, 0};
    std::array<Pixel, 256> palette{};
    Picture picture;
};

} // namespace

Picture DecodeBmp(Job& job, Bytes file) { return BmpReader(file).Decode(job); }

} // namespace xg::importer
