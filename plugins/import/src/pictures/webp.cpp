#include "formats.h"

#include <webp/demux.h>

#include <algorithm>
#include <memory>

namespace xg::importer {

/// The decoder of animations also reads still pictures. An animation gives its first frame.
Picture DecodeWebp(Job& job, Bytes file) {
    const auto check = [](bool succeeded) {
        if (!succeeded) Refuse(Code::InvalidData, "not a valid WebP picture: it is damaged or cut short");
    };
    int width = 0, height = 0;
    check(WebPGetInfo(file.data(), file.size(), &width, &height));
    // A few bytes can rightly hold a plain picture of any size, so the file's own size says nothing.
    Picture picture = AllocatePicture(job, static_cast<uint32_t>(width), static_cast<uint32_t>(height), UINT32_MAX);

    const WebPData data{file.data(), file.size()};
    const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                               WebPAnimDecoderDelete);
    WebPAnimInfo info;
    check(decoder && WebPAnimDecoderGetInfo(decoder.get(), &info));
    check(info.canvas_width == picture.width && info.canvas_height == picture.height);
    uint8_t* frame = nullptr;
    int milliseconds = 0;
    check(WebPAnimDecoderGetNext(decoder.get(), &frame, &milliseconds));
    std::copy_n(frame, picture.rgba.size(), picture.rgba.data());

    Orientation orientation = Orientation::Upright;
    if (WebPChunkIterator exif; WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), "EXIF", 1, &exif)) {
        orientation = OrientationOf({exif.chunk.bytes, exif.chunk.size});
        WebPDemuxReleaseChunkIterator(&exif);
    }
    return Oriented(std::move(picture), orientation);
}

} // namespace xg::importer
