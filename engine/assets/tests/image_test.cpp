#include "test.h"

#include <xg/assets/image.h>

#include <zlib.h>

#include <random>

using namespace xg;

namespace {

std::string BigEndian(uint32_t value) { return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)}; }

std::string Chunk(const std::string& type, const std::string& data) {
    const std::string checked = type + data;
    const auto checksum = uint32_t(crc32(0, AsBytes(checked).data(), uInt(checked.size())));
    return BigEndian(uint32_t(data.size())) + checked + BigEndian(checksum);
}

struct PngFile {
    enum Color : char { kGray = 0, kRgb = 2, kPalette = 3 };

    uint32_t width = 2, height = 1;
    char bits = 8;
    Color color = kRgb;
    bool isInterlaced = false;
    std::string otherChunks;
    std::vector<uint8_t> rows; ///< each starts with its filter

    std::string Contents() const {
        std::string packed(compressBound(uLong(rows.size())), 0);
        auto size = uLongf(packed.size());
        REQUIRE(compress(reinterpret_cast<uint8_t*>(packed.data()), &size, rows.data(), uLong(rows.size())) == Z_OK);
        const std::string header = BigEndian(width) + BigEndian(height) + std::string{bits, color, 0, 0, isInterlaced};
        return "\x89PNG\r\n\x1a\n" + Chunk("IHDR", header) + otherChunks + Chunk("IDAT", packed.substr(0, size)) +
               Chunk("IEND", "");
    }
};

Result<Image> Read(const std::string& contents) {
    const test::TempDir folder;
    return ReadPng(folder.Write("a.png", contents));
}

} // namespace

TEST_CASE("any picture reads back as it was written") {
    const test::TempDir folder;
    std::mt19937 random(1);
    for (uint32_t round = 0; round < 24; ++round) {
        Image image{uint32_t(random() % 200 + 1), uint32_t(random() % 60 + 1)};
        const bool opaque = round % 2 == 0;
        for (size_t at = 0; at < size_t{image.width} * image.height * 4; ++at) {
            const bool repeats = at >= 12 && random() % (round * round + 1) != 0;
            image.rgba.Push(opaque && at % 4 == 3 ? 255 : repeats ? image.rgba[at - 12] : uint8_t(random()));
        }
        REQUIRE_OK(WritePng(folder / "a.png", image));
        CHECK(test::ReadFile(folder / "a.png")[25] == (opaque ? 2 : 6));
        const Image read = UNWRAP(ReadPng(folder / "a.png"));
        CHECK((read.width == image.width && AsText(read.rgba) == AsText(image.rgba)));
    }
}

TEST_CASE("a damaged PNG file is refused or unharmed") {
    const test::TempDir folder;
    Image image{16, 16};
    for (int at = 0; at < 1024; ++at) image.rgba.Push(uint8_t(at * at / 64));
    REQUIRE_OK(WritePng(folder / "a.png", image));
    const std::string whole = test::ReadFile(folder / "a.png");
    for (size_t at = 0; at < whole.size(); ++at) {
        std::string damaged = whole;
        damaged[at] ^= char(1 << at % 8);
        const Result<Image> read = ReadPng(folder.Write("b.png", damaged));
        CHECK((read ? AsText(read->rgba) == AsText(image.rgba) : read.Message().Contains("b.png")));
    }
    CHECK_ERROR(WritePng(folder / "c.png", {3, 3, image.rgba}), Code::InvalidArgument, "3x3");
}

TEST_CASE("every kind of PNG file reads as the 8-bit RGBA that it stores") {
    using Values = std::vector<uint8_t>;
    const auto pixels = [](const PngFile& file) {
        const Image image = UNWRAP(Read(file.Contents()));
        return Values(image.rgba.begin(), image.rgba.end());
    };
    const Values grays = {10, 10, 10, 255, 200, 200, 200, 255};
    CHECK(pixels({.color = PngFile::kGray, .rows = {0, 10, 200}}) == grays);
    CHECK(pixels({.bits = 16, .color = PngFile::kGray, .rows = {0, 10, 10, 200, 200}}) == grays);
    CHECK(pixels({.color = PngFile::kGray, .isInterlaced = true, .rows = {0, 10, 0, 200}}) == grays);
    const std::string linear = Chunk("gAMA", BigEndian(100'000));
    CHECK(pixels({.otherChunks = linear, .rows = {0, 10, 10, 10, 200, 200, 200}}) == grays);
    const std::string palette = Chunk("PLTE", {1, 2, 3, 4, 5, 6}) + Chunk("tRNS", std::string(1, 7));
    CHECK(pixels({.bits = 1, .color = PngFile::kPalette, .otherChunks = palette, .rows = {0, 0x80}}) ==
          Values{4, 5, 6, 255, 1, 2, 3, 7});
}

TEST_CASE("a refused PNG file is named, with the cause") {
    CHECK_ERROR(Read(""), Code::InvalidData, "a.png: not a PNG file");
    CHECK_ERROR(Read("GIF89a, and more"), Code::InvalidData, "a.png: not a PNG file");
    const std::string whole = PngFile{.rows = {0, 1, 2, 3, 4, 5, 6}}.Contents();
    CHECK_ERROR(Read(whole.substr(0, whole.size() - 20)), Code::InvalidData, "cut short");
    CHECK_ERROR(Read(PngFile{.rows = {9, 1, 2, 3, 4, 5, 6}}.Contents()), Code::InvalidData, "filter");
    CHECK_ERROR(Read(PngFile{.width = 0, .rows = {0}}.Contents()), Code::InvalidData, "IHDR");
    CHECK_ERROR(Read(PngFile{.width = 16'385, .rows = {0}}.Contents()), Code::LimitExceeded,
                "16385x1 is past the limit of 16384 a side");
    CHECK_ERROR(Read(PngFile{.height = 2'000'000, .rows = {0}}.Contents()), Code::LimitExceeded, "2x2000000");
    CHECK_ERROR(Read(PngFile{.width = 16'384, .height = 16'384, .rows = {0}}.Contents()), Code::InvalidData,
                "too short for a picture of 16384x16384");
}

TEST_CASE("a comparison gives the mean and the largest step, over colour alone") {
    const uint8_t a[] = {0, 0, 0, 0, 10, 10, 10, 0}, b[] = {9, 0, 0, 255, 10, 7, 10, 0};
    const ImageDifference difference = UNWRAP(CompareImages({2, 1, a}, {2, 1, b}));
    CHECK((difference.mean == 2 && difference.largest == 9));
    CHECK_ERROR(CompareImages({2, 1, a}, {1, 2, b}), Code::InvalidArgument, "1x2");
}
