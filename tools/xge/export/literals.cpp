#include "literals.h"

#include <xg/reflect/json.h>

#include <algorithm>
#include <cctype>
#include <string>

namespace xg::tool {
namespace {

using Text = std::string_view;

/// A comment or a string, by what it starts and ends with.
struct Token {
    size_t opening = 0; ///< zero when none starts here
    std::string closing;
    bool isComment = false, hasEscapes = false;
};

/// Lua's [[ and [==[.
Token LongBracketAt(Text rest) {
    const size_t second = rest.starts_with('[') ? rest.find_first_not_of('=', 1) : Text::npos;
    if (second == Text::npos || rest[second] != '[') return {};
    std::string closing(second + 1, '=');
    closing.front() = ']';
    closing.back() = ']';
    return {second + 1, closing};
}

Token LuaTokenAt(Text rest) {
    if (rest.starts_with("--")) {
        const Token block = LongBracketAt(rest.substr(2));
        return {2 + block.opening, block.opening ? block.closing : std::string("\n"), true};
    }
    if (rest[0] == '"' || rest[0] == '\'') return {1, std::string(1, rest[0]), false, true};
    return LongBracketAt(rest);
}

Token CTokenAt(Text rest, char before) {
    constexpr size_t kLongestRawOpening = 19;
    if (rest.starts_with("//")) return {2, "\n", true};
    if (rest.starts_with("/*")) return {2, "*/", true};
    if (rest.starts_with("R\""))
        if (const size_t open = rest.substr(0, kLongestRawOpening).find('('); open != Text::npos)
            return {open + 1, std::string(")").append(rest.substr(2, open - 2)).append("\"")};
    if (rest.starts_with("@\"")) return {2, "\""};
    if (rest.starts_with(R"(""")")) return {3, R"(""")"};
    if (rest[0] == '"') return {1, "\"", false, true};
    const bool separatesDigits = std::isxdigit(static_cast<unsigned char>(before)) != 0;
    if (rest[0] == '\'' && !separatesDigits) return {1, "'", true, true};
    return {};
}

/// One with escapes also ends with its line, so that a stray quote hides no more than that.
size_t LengthOfBody(Text body, const Token& token) {
    if (!token.hasEscapes) return std::min(body.find(token.closing), body.size());
    size_t length = 0;
    while (length < body.size() && body[length] != token.closing[0] && body[length] != '\n')
        length += body[length] == '\\' ? 2 : 1;
    return std::min(length, body.size());
}

} // namespace

void ForEachLiteral(StringView source, Syntax syntax, FunctionRef<void(StringView, size_t)> visit) {
    const Text text = source;
    const char* starts = syntax == Syntax::Lua ? "-\"'[" : "/R@\"'";
    for (size_t at = text.find_first_of(starts); at < text.size(); at = text.find_first_of(starts, at)) {
        const Text rest = text.substr(at);
        const Token token = syntax == Syntax::Lua ? LuaTokenAt(rest) : CTokenAt(rest, at > 0 ? text[at - 1] : ' ');
        if (token.opening == 0) {
            ++at;
            continue;
        }
        const Text body = rest.substr(token.opening, LengthOfBody(rest.substr(token.opening), token));
        if (!token.isComment && token.hasEscapes && body.find('\\') != Text::npos) {
            const Result<String> unescaped = FromJson<String>(Format("\"{}\"", StringView(body)));
            visit(unescaped ? unescaped->View() : StringView(body), at);
        } else if (!token.isComment) {
            visit(body, at);
        }
        at += token.opening + body.size() + token.closing.size();
    }
}

String PlaceIn(StringView file, StringView source, size_t offset) {
    const Text before = source.Slice(0, offset);
    const size_t startOfLine = before.rfind('\n') + 1;
    return Format("{}:{}:{}", file, std::ranges::count(before, '\n') + 1, before.size() - startOfLine + 1);
}

} // namespace xg::tool
