#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

namespace xg {

/// The table of the module "zstd", which packs recordings. Any thread may call it.
struct Compressor {
    static constexpr const char* kInterfaceName = "xg.Compressor";
    uint32_t size = sizeof(Compressor);
    /// Replaces what `packed` holds.
    Code (*compress)(Bytes plain, Array<uint8_t>* packed) = nullptr;
    /// Fails unless the result fills `plain` exactly.
    Code (*expand)(Bytes packed, Span<uint8_t> plain) = nullptr;
};

} // namespace xg
