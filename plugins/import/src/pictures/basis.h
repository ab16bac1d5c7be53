// Basis Universal, which reads KTX2 and encodes blocks. A build may lack it, and then XGE_HAS_BASIS is not defined.
#pragma once

#include <xg/base/span.h>

namespace xg::importer {

/// Fills the library's tables, the first time.
void StartBasis();
/// See Importer::compress.
void CompressBlocks(Bytes pixels, uint32_t width, bool asNormals, bool carefully, Span<uint8_t> blocks);

} // namespace xg::importer
