#include "common.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace xg::navigation {

uint64_t Hash(Bytes bytes, uint64_t seed) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

} // namespace xg::navigation
