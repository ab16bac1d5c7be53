// The rows of a Sheet as values. Each cell is spelt as JSON, so that it obeys the same rules as a field of a JSON file.
#pragma once

#include "sheet.h"

#include <xg/reflect/dynamic_object.h>

namespace xg::data {

std::vector<DynamicObject> ReadRows(const Sheet& sheet, const TypeDesc& type, StringView decimalMark, PoolsId pools,
                                    Problems& problems);

/// An array of objects, for a reader that has no type.
String SheetToJson(const Sheet& sheet, StringView decimalMark, Problems& problems);

} // namespace xg::data
