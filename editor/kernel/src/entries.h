// Maps and sets in the inspector. It shows a map as a list of entries, each with a key and a value, so that a key can
// be edited like any other field, and a path can name an entry whatever its key holds.
#pragma once

#include "json_text.h"

#include <xg/reflect/type_desc.h>

namespace xg::editor {

/// The same value with each map in it as an array of {"key", "value"}, which the engine reads too.
std::string WithMapsAsLists(const TypeDesc& type, json::View value);

/// A key that none of the entries has, as JSON. Empty when it cannot make one up. `entries` is in the form of a list,
/// and `least` is the smallest number that may be a key.
std::string UnusedKey(const TypeDesc& keyed, json::View entries, double least);

} // namespace xg::editor
