#include "formats.h"

#include <turbojpeg.h>

#include <memory>

namespace xg::importer {
namespace {

constexpr uint8_t kMarker = 0xFF, kExifSegment = 0xE1, kStartOfScan = 0xDA, kEndOfImage = 0xD9;

Bytes FindExif(Bytes file) {
    for (size_t at = 2; at + 4 <= file.size();) {
        const uint8_t kind = file[at + 1];
        if (file[at] != kMarker || kind == kMarker || kind == 0) { // padding
            ++at;
            continue;
        }
        if (kind == kStartOfScan) break;
        const size_t length = size_t{file[at + 2]} << 8 | file[at + 3];
        const Bytes segment = file.Slice(at + 2, length).Slice(2);
        if (kind == kExifSegment && AsText(segment).StartsWith("Exif")) return segment;
        at += 2 + length;
    }
    return {};
}

/// The library also warns of what harms no pixel, such as spare bytes between segments.
bool CostsPixels(StringView warning) {
    return warning.Contains("remature end") || warning.Contains("bad Huffman") || warning.Contains("bad arithmetic") ||
           warning.Contains("instead of RST");
}

/// Inks are stored inverted, as Photoshop writes them: 255 is none.
void InksToLight(Picture& picture) {
    for (size_t at = 0; at < picture.rgba.size(); at += 4) {
        uint8_t* pixel = &picture.rgba[at];
        for (size_t i = 0; i < 3; ++i) pixel[i] = static_cast<uint8_t>((pixel[i] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

} // namespace

Picture DecodeJpeg(Job& job, Bytes file) {
    // With an end of its own, a file that lacks only that marker can be told from one that lacks pixels.
    std::vector<uint8_t> whole(file.begin(), file.end());
    whole.insert(whole.end(), {kMarker, kEndOfImage});

    const std::unique_ptr<void, void (*)(void*)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    String damage;
    const auto check = [&](int status) {
        if (status == 0) return;
        const bool isFatal = tj3GetErrorCode(decoder.get()) == TJERR_FATAL;
        const StringView problem = tj3GetErrorStr(decoder.get());
        if (isFatal) Refuse(Code::InvalidData, "not a valid JPEG picture: {}", problem);
        if (CostsPixels(problem)) damage = problem;
    };
    const auto get = [&](int parameter) { return tj3Get(decoder.get(), parameter); };
    check(tj3Set(decoder.get(), TJPARAM_SCANLIMIT, 500));
    check(tj3DecompressHeader(decoder.get(), whole.data(), whole.size()));
    if (get(TJPARAM_JPEGWIDTH) <= 0) Refuse(Code::InvalidData, "not a valid JPEG picture: it has no pixels");
    Picture picture = AllocatePicture(job, static_cast<uint32_t>(get(TJPARAM_JPEGWIDTH)),
                                      static_cast<uint32_t>(get(TJPARAM_JPEGHEIGHT)), file.size());
    const bool hasInks = get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK;
    check(tj3Decompress8(decoder.get(), whole.data(), whole.size(), picture.rgba.data(), 0,
                         hasInks ? TJPF_CMYK : TJPF_RGBA));
    if (!damage.empty()) job.Warn("part of a JPEG picture is missing or damaged: {}", damage);
    if (hasInks) InksToLight(picture);
    return Oriented(std::move(picture), OrientationOf(FindExif(file)));
}

} // namespace xg::importer
