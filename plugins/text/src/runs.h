// Splits a line into runs of one script and one direction, which is what HarfBuzz shapes.
#pragma once

#include <xg/base/span.h>

#include <hb.h>

#include <vector>

namespace xg::text {

struct Run {
    size_t first = 0, count = 0;
    hb_script_t script = HB_SCRIPT_COMMON;
    int level = 0; ///< odd runs read right to left
};

/// Whether the first letter belongs to a script that is written right to left.
bool StartsRightToLeft(Span<const uint32_t> paragraph);

/// The runs from left to right. This is the core of the Unicode bidirectional algorithm: letters, numbers and neutrals,
/// with no explicit embeddings and no pairing of brackets.
void FindRuns(Span<const uint32_t> line, bool rightToLeft, std::vector<Run>& runs);

} // namespace xg::text
