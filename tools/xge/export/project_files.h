#pragma once

#include "selection.h"

namespace xg::tool {

/// Writes the files into a pack, with the assets cooked. `scratch` is a folder to make, and is gone afterwards.
Result<> PackProject(StringView project, const Selection& selection, StringView scratch, StringView pack);

/// Lines that say what was packed and what was left out.
String DescribeSelection(StringView project, const Selection& selection);

} // namespace xg::tool
