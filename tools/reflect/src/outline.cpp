#include "outline.h"

#include <algorithm>
#include <utility>

namespace xg::generator {
namespace {

/// By convention only: LIKE_THIS. The underscore spares the constructor of a type such as AABB.
bool LooksLikeMacro(const Token& token) {
    return token.kind == Token::Kind::Name && token.text.find('_') != token.text.npos &&
           std::none_of(token.text.begin(), token.text.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

bool IsSpecifierMacro(const Token& token) {
    return LooksLikeMacro(token) &&
           (token.text.ends_with("_API") || token.text.ends_with("_EXPORT") || token.text.ends_with("INLINE"));
}

class Outliner {
public:
    Outliner(Source& header, const Tokens& tokens) : source(header), code(tokens.code), partner(code.size()) {
        outline.text.assign(source.Text().size(), ' ');
        for (size_t i = 0; i < outline.text.size(); ++i)
            if (source.Text()[i] == '\n') outline.text[i] = '\n';
    }

    Outline Run() {
        if (!PairBrackets()) return {};
        for (size_t at = 0; at < code.size();) at = Step(at);
        for (; waiting < outline.annotations.size(); ++waiting)
            outline.annotations[waiting].target = static_cast<Offset>(outline.text.size());
        return std::move(outline);
    }

private:
    bool PairBrackets() {
        std::vector<size_t> open;
        for (size_t i = 0; i < code.size(); ++i) {
            if (code[i].Opens()) {
                if (open.size() == Source::kMaxDepth) return Refuse(i, "is nested more than 256 deep");
                open.push_back(i);
            } else if (code[i].Closes()) {
                if (open.empty()) return Refuse(i, "closes nothing");
                const char opener = code[open.back()].text[0];
                if (code[i].text[0] != (opener == '(' ? ')' : opener == '[' ? ']' : '}')) break;
                partner[open.back()] = i;
                open.pop_back();
            }
        }
        return open.empty() || Refuse(open.back(), "is never closed");
    }

    bool Refuse(size_t bracket, const char* problem) {
        source.Error(code[bracket].offset, Concat("this '", code[bracket].text, "' ", problem));
        return false;
    }

    bool Is(size_t at, std::string_view text) const { return at < code.size() && code[at] == text; }
    TokenSpan Inside(size_t opener) const { return code.subspan(opener + 1, partner[opener] - opener - 1); }
    bool HoldsAnnotation(size_t opener) const {
        const TokenSpan inside = Inside(opener);
        return std::any_of(inside.begin(), inside.end(), IsAnnotation);
    }

    /// Copies or drops what starts here, and returns where to go on.
    size_t Step(size_t at) {
        const Token& token = code[at];
        const bool called = Is(at + 1, "(");
        if (IsAnnotation(token)) return Annotate(at);
        if (token == "XG_REFLECT_PRIVATE") outline.friends.push_back(token.offset);
        if (token == "[" && Is(at + 1, "[") && !HoldsAnnotation(at)) return partner[at] + 1;
        const bool attribute = token == "alignas" || token == "__attribute__" || token == "__declspec";
        const bool macro = LooksLikeMacro(token) && startsDeclaration && !inEnum;
        if (called && (attribute || macro || token == "_Pragma") && !HoldsAnnotation(at + 1))
            return SkipSemicolon(partner[at + 1] + 1, macro);
        if (macro && IsWholeStatement(at)) return SkipSemicolon(at + 1, true);
        if (IsSpecifierMacro(token) && at + 1 < code.size() && code[at + 1].kind == Token::Kind::Name) return at + 1;
        if (token == "=" && parentheses > 0 && Is(at + 1, "{") && !HoldsAnnotation(at + 1)) return partner[at + 1] + 1;

        Copy(token);
        if (token != "{") return at + 1;
        inEnum = annotatedType == "XG_ENUM";
        return !std::exchange(annotatedType, {}).empty() || HoldsAnnotation(at) ? at + 1 : partner[at];
    }

    /// A macro with no arguments, such as Q_OBJECT, rather than a type named in capitals.
    bool IsWholeStatement(size_t at) const {
        if (at + 1 == code.size()) return true;
        const Token& next = code[at + 1];
        for (const char* follower :
             {";", "}", "public", "private", "protected", "namespace", "struct", "class", "enum"})
            if (next == follower) return true;
        const bool endsLine = source.Text().find('\n', code[at].offset) < next.offset;
        return IsAnnotation(next) || (endsLine && waiting == outline.annotations.size());
    }

    size_t SkipSemicolon(size_t at, bool wanted) const { return wanted && Is(at, ";") ? at + 1 : at; }

    size_t Annotate(size_t at) {
        const Token& macro = code[at];
        if (!Is(at + 1, "(")) {
            source.Error(macro.offset, Concat(macro.text, " needs parentheses: ", macro.text, "()"));
            return at + 1;
        }
        outline.annotations.push_back({macro, SplitAtCommas(Inside(at + 1), macro == "XG_ENTITY")});
        if (macro == "XG_STRUCT" || macro == "XG_ENUM") annotatedType = macro.text;
        return SkipSemicolon(partner[at + 1] + 1, true);
    }

    void Copy(const Token& token) {
        for (; waiting < outline.annotations.size(); ++waiting) outline.annotations[waiting].target = token.offset;
        outline.text.replace(token.offset, token.text.size(), token.text);
        parentheses += (token == "(") - (token == ")");
        startsDeclaration = token == ";" || token == "{" || token == "}" || (token == ":" && afterAccess);
        afterAccess = token == "public" || token == "private" || token == "protected";
        if (token == ";") {
            annotatedType = {};
            inEnum = false;
        }
    }

    Source& source;
    TokenSpan code;
    std::vector<size_t> partner;
    Outline outline;
    size_t waiting = 0; ///< the first annotation with no target yet
    std::string_view annotatedType;
    int parentheses = 0;
    bool startsDeclaration = true;
    bool afterAccess = false;
    bool inEnum = false;
};

} // namespace

bool IsAnnotation(const Token& token) {
    return token == "XG_STRUCT" || token == "XG_ENUM" || token == "XG_FIELD" || token == "XG_METHOD" ||
           token == "XG_ENTITY";
}

Outline MakeOutline(Source& source, const Tokens& tokens) {
    for (const Token& token : tokens.skipped)
        if (IsAnnotation(token))
            source.Error(token.offset, Concat(token.text, " is in an #if whose branches do not close their brackets"));
    return Outliner(source, tokens).Run();
}

std::vector<TokenSpan> SplitAtCommas(TokenSpan tokens, bool countAngles) {
    std::vector<TokenSpan> parts;
    size_t first = 0;
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        depth += tokens[i].Opens() - tokens[i].Closes();
        if (countAngles) depth += (tokens[i] == "<") - (tokens[i] == ">");
        if (depth != 0 || tokens[i] != ",") continue;
        if (i > first) parts.push_back(tokens.subspan(first, i - first));
        first = i + 1;
    }
    if (first < tokens.size()) parts.push_back(tokens.subspan(first));
    return parts;
}

} // namespace xg::generator
