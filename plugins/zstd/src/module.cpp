#include <xg/platform/module.h>
#include <xg/runtime/compressor.h>

#include <zstd.h>

namespace xg::zstd {
namespace {

/// The fastest of the usual levels. Level 3 makes arena's snapshots only 3% smaller.
constexpr int kLevel = 1;

Code Compress(Bytes plain, Array<uint8_t>* packed) {
    packed->Resize(ZSTD_compressBound(plain.size()));
    const size_t size = ZSTD_compress(packed->data(), packed->size(), plain.data(), plain.size(), kLevel);
    if (ZSTD_isError(size)) return Fail(Code::Failed, "zstd: {}", ZSTD_getErrorName(size));
    packed->Resize(size);
    return Code::Ok;
}

Code Expand(Bytes packed, Span<uint8_t> plain) {
    const size_t size = ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
    if (ZSTD_isError(size)) return Fail(Code::InvalidData, "zstd: {}", ZSTD_getErrorName(size));
    if (size != plain.size()) return Fail(Code::InvalidData, "zstd: {} bytes came of {}", size, plain.size());
    return Code::Ok;
}

constexpr Compressor kCompressor{.compress = Compress, .expand = Expand};

} // namespace
} // namespace xg::zstd

XG_MODULE(zstd, xg::zstd::kCompressor)
