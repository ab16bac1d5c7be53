// Reads JSON whose shape no type describes.
#pragma once

#include <xg/reflect/json.h>

namespace xg {

/// In an object, a Key comes before each value. End closes the latest Object or Array.
enum class JsonPart : uint32_t { Null, True, False, Number, String, Key, Object, Array, End };

/// The text is that of a String or Key with its escapes undone, or a Number as it was written.
using JsonVisitor = FunctionRef<void(JsonPart part, StringView text)>;

} // namespace xg

XG_API xg::Code xg_json_walk(xg::StringView text, const xg::JsonOptions* options, xg::JsonVisitor visit);

namespace xg {

/// Visits the parts in the order of the text, up to the first error. A duplicate key is one.
inline Result<> WalkJson(StringView text, JsonVisitor visit, const JsonOptions& options = {}) {
    return Check(xg_json_walk(text, &options, visit));
}

} // namespace xg
