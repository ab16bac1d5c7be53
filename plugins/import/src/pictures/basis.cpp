#include "basis.h"

#ifdef XGE_HAS_BASIS
#include <transcoder/basisu_transcoder.h>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace xg::importer {

void StartBasis() {
    static std::once_flag started;
    std::call_once(started, basist::basisu_transcoder_init);
}

void CompressBlocks(Bytes pixels, uint32_t width, bool asNormals, bool carefully, Span<uint8_t> blocks) {
    StartBasis();
    const uint32_t modes =
        carefully ? basist::bc7f::cPackBC7FlagDefaultPartiallyAnalytical : basist::bc7f::cPackBC7FlagDefaultFast;
    const size_t height = pixels.size() / 4 / width;
    uint8_t* block = blocks.data();
    for (size_t top = 0; top < height; top += 4) {
        for (size_t left = 0; left < width; left += 4, block += 16) {
            basist::color_rgba texels[16];
            for (size_t index = 0; index < 16; ++index) { // past the edge of a small mip, its last texels repeat
                const size_t x = std::min<size_t>(left + index % 4, width - 1),
                             y = std::min(top + index / 4, height - 1);
                std::memcpy(texels[index].m_comps, pixels.data() + (y * width + x) * 4, 4);
            }
            if (asNormals) {
                basist::encode_bc4(block, &texels[0].r, 4);
                basist::encode_bc4(block + 8, &texels[0].g, 4);
            } else {
                basist::bc7f::fast_pack_bc7_auto_rgba(block, texels, modes);
            }
        }
    }
}

} // namespace xg::importer
#endif
