#pragma once

#include <xg/reflect/pools.h>

namespace xg::internal {

/// xg_pools_intern for each text. A batch of some dozens is faster, since its cache misses overlap.
Code InternAll(PoolsId pools, Span<const StringView> texts, Text* out);

/// Promises that what xg_pools_edit gave is written no more, so that snapshots need not look at it again.
void EndEdits(PoolsId pools, ListId list);

} // namespace xg::internal
