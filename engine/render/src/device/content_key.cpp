#include "content_key.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

namespace xg::gpu {

uint64_t ContentKey(Bytes contents) { return XXH64(contents.data(), contents.size(), 0); }

} // namespace xg::gpu
