// Fills in a text's arguments: {name}, {count, plural, one {# coin} other {# coins}} and {who, select, ...}.
#pragma once

#include <xg/gameplay/strings.h>

#include <set>
#include <string>

namespace xg::strings {

/// The number, in the forms of a gettext plural. There a # is only itself.
inline constexpr std::string_view kCountMark = "{#}";

/// What is not understood, or names no argument, stays as it is written.
String FillMessage(StringView text, StringView language, Span<const TextArgument> arguments, bool isMarkup);

struct MessageFacts {
    /// Of the arguments that it uses.
    std::set<std::string> names;
    /// Empty when nothing is wrong.
    String problem;
};

MessageFacts ExamineMessage(StringView text, StringView language);

} // namespace xg::strings
