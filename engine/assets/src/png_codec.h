// Between pictures and the bytes of PNG files, through libpng.
#pragma once

#include <xg/assets/image.h>

namespace xg::assets {

/// The picture's bytes must match its size.
Result<Array<uint8_t>> EncodePng(ImageView image);
Result<Image> DecodePng(Bytes file);

} // namespace xg::assets
