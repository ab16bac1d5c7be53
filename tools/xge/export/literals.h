#pragma once

#include <xg/base/function.h>
#include <xg/base/string.h>

namespace xg::tool {

/// C stands for C++, C# and JSON, which write comments and strings much alike.
enum class Syntax { C, Lua };

/// Visits the text of each string outside the comments, and the offset of its first character or quote. It accepts any
/// input.
void ForEachLiteral(StringView source, Syntax syntax, FunctionRef<void(StringView text, size_t offset)> visit);

/// "FILE:LINE:COLUMN".
String PlaceIn(StringView file, StringView source, size_t offset);

} // namespace xg::tool
