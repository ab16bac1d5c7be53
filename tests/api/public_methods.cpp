#include "public_methods.h"

#include <tokens.h>

namespace test {
namespace {

using xg::generator::Token;
using xg::generator::TokenSpan;

size_t Closer(TokenSpan code, size_t opener) {
    size_t at = opener;
    for (int depth = 1; depth > 0 && ++at < code.size();) depth += code[at].Opens() - code[at].Closes();
    return at;
}

/// The engine's methods start with a capital, which keywords do not, and have no underscore, which its macros do.
bool LooksLikeMethod(const Token& token) {
    return token.kind == Token::Kind::Name && token.text[0] >= 'A' && token.text[0] <= 'Z' &&
           token.text.find('_') == token.text.npos;
}

void ReadBody(TokenSpan body, std::string_view name, bool isPublic, std::set<std::string>& methods) {
    bool awaitsName = true; // false in the rest of a declaration, where a call may stand
    int angles = 0;
    for (size_t at = 0; at < body.size(); ++at) {
        const Token& token = body[at];
        const bool isAccess = token == "public" || token == "protected" || token == "private";
        if (isAccess) isPublic = token == "public";
        if (awaitsName) angles += (token == "<") - (token == ">");
        if (angles == 0 && (token == "=" || token == "operator" || token == "friend")) awaitsName = false;
        if (token == "(" && at > 0 && awaitsName && angles == 0 && LooksLikeMethod(body[at - 1])) {
            if (isPublic && body[at - 1] != name) methods.emplace(body[at - 1].text);
            awaitsName = false;
        }
        if (token.Opens()) at = Closer(body, at);
        const bool goesOn = at + 1 < body.size() && (body[at + 1] == "," || body[at + 1] == "{");
        if (token == ";" || (token == "{" && !goesOn)) awaitsName = true;
    }
}

} // namespace

void PublicMethods::Read(const std::string& header) {
    xg::generator::Source source("header", header);
    const xg::generator::Tokens tokens = Tokenize(source);
    const TokenSpan code = tokens.code;
    for (size_t at = 1; at + 3 < code.size(); ++at) {
        const bool isDefinition = code[at + 2] == "{" || code[at + 2] == ":" || code[at + 2] == "final";
        if ((code[at] != "class" && code[at] != "struct") || code[at - 1] == "enum" || !isDefinition) continue;
        Class& found = classes[std::string(code[at + 1].text)];
        size_t opener = at + 2;
        for (int angles = 0; opener < code.size() && code[opener] != "{"; ++opener) {
            angles += (code[opener] == "<") - (code[opener] == ">");
            if (angles == 0 && LooksLikeMethod(code[opener])) found.bases.emplace_back(code[opener].text);
        }
        if (opener == code.size()) return;
        const size_t closer = Closer(code, opener);
        ReadBody(code.subspan(opener + 1, closer - opener - 1), code[at + 1].text, code[at] == "struct", found.methods);
        at = closer; // a nested class is no system
    }
}

std::set<std::string> PublicMethods::Of(const std::string& name) const {
    const auto found = classes.find(name);
    if (found == classes.end()) return {};
    std::set<std::string> methods = found->second.methods;
    for (const std::string& base : found->second.bases)
        if (base != name) methods.merge(Of(base));
    return methods;
}

} // namespace test
