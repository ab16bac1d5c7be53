// Radiance .hdr pictures: three bytes of mantissa and one of shared exponent for each pixel.
#include "pictures.h"

#include <cmath>
#include <cstdio>

namespace xg::importer {
namespace {

struct Cursor {
    Bytes rest;

    uint8_t Byte() {
        if (rest.empty()) Refuse(Code::InvalidData, "the HDR picture is cut short");
        const uint8_t byte = rest[0];
        rest = rest.Slice(1);
        return byte;
    }
    std::string Line() {
        std::string line;
        for (uint8_t byte = Byte(); byte != '\n'; byte = Byte())
            if (byte != '\r') line += static_cast<char>(byte);
        return line;
    }
};

void ReadRunLengthRow(Cursor& in, Span<uint8_t> row) {
    const size_t width = row.size() / 4;
    for (size_t channel = 0; channel < 4; ++channel) {
        for (size_t x = 0; x < width;) {
            const uint8_t code = in.Byte();
            const bool repeats = code > 128;
            const size_t count = repeats ? code - 128 : code;
            if (count == 0 || count > width - x) Refuse(Code::InvalidData, "a run in the HDR picture leaves its row");
            const uint8_t repeated = repeats ? in.Byte() : 0;
            for (const size_t end = x + count; x < end; ++x) row[x * 4 + channel] = repeats ? repeated : in.Byte();
        }
    }
}

void ReadRow(Cursor& in, Span<uint8_t> row) {
    const Bytes start = in.rest.Slice(0, 4);
    if (start.size() == 4 && start[0] == 2 && start[1] == 2 && start[2] * 256u + start[3] == row.size() / 4) {
        in.rest = in.rest.Slice(4);
        return ReadRunLengthRow(in, row);
    }
    for (uint8_t& byte : row) byte = in.Byte();
}

} // namespace

void ImportEnvironment(Job& job) {
    Cursor in{job.host.source};
    if (!AsText(in.rest).StartsWith("#?")) Refuse(Code::InvalidData, "not a Radiance HDR picture");
    for (std::string line = in.Line(); !line.empty(); line = in.Line())
        if (line.starts_with("FORMAT=") && line != "FORMAT=32-bit_rle_rgbe")
            Refuse(Code::Unsupported, "only RGBE pixels are supported");
    uint32_t width = 0, height = 0;
    if (std::sscanf(in.Line().c_str(), "-Y %9u +X %9u", &height, &width) != 2)
        Refuse(Code::Unsupported, "only pictures stored from the top left (-Y, +X) are supported");
    CheckPictureSize(width, height, in.rest.size());
    job.Spend(uint64_t{width} * height * sizeof(Vec3));

    std::vector<Vec3> radiance;
    std::vector<uint8_t> row(size_t{width} * 4);
    for (uint32_t y = 0; y < height; ++y) {
        ReadRow(in, row);
        for (size_t at = 0; at < row.size(); at += 4) {
            const float scale = row[at + 3] == 0 ? 0 : std::ldexp(1.0f, row[at + 3] - 136);
            radiance.push_back(Vec3{float(row[at]), float(row[at + 1]), float(row[at + 2])} * scale);
        }
    }
    job.Emit("", Environment{width, height, radiance});
}

} // namespace xg::importer
