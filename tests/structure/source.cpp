#include "source.h"

#include <xg/platform/path.h>

#include <algorithm>
#include <cctype>

namespace structure {
namespace {

bool IsWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

/// Where the comment or literal that begins at `at` ends; `at` itself when none does.
size_t EndOfProse(Text text, size_t at) {
    const auto after = [&](Text end, size_t from) { return std::min(text.find(end, from), text.size()) + end.size(); };
    const Text rest = text.substr(at);
    if (rest.starts_with("//")) return after("\n", at) - 1;
    if (rest.starts_with("/*")) return after("*/", at + 2);
    if (rest.starts_with("R\"")) return after(")" + std::string(rest.substr(2, rest.find('(') - 2)) + "\"", at);
    const bool separatesDigits = at > 0 && std::isxdigit(static_cast<unsigned char>(text[at - 1]));
    if (rest[0] != '"' && (rest[0] != '\'' || separatesDigits)) return at;
    size_t end = at + 1;
    while (end < text.size() && text[end] != rest[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return end + 1;
}

Text Unqualified(Text word) { return word.substr(word.rfind(':') + 1); }

/// An empty word when there is none.
Text At(const std::vector<Text>& words, size_t index) { return index < words.size() ? words[index] : Text(); }

/// Whether a body follows the parameters that begin at `open`.
bool HasBody(const std::vector<Text>& words, size_t open) {
    size_t at = open + 1;
    for (int depth = 1; depth > 0 && at < words.size(); ++at) depth += (words[at] == "(") - (words[at] == ")");
    while (MatchesAny(At(words, at), "const noexcept")) ++at;
    return MatchesAny(At(words, at), "{ =");
}

} // namespace

std::vector<Text> Split(Text text, char separator) {
    std::vector<Text> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
    }
    return parts;
}

bool MatchesAny(Text text, Text patterns) {
    for (const Text pattern : Split(patterns, ' ')) {
        if (pattern.ends_with('*') && text.starts_with(pattern.substr(0, pattern.size() - 1))) return true;
        if (pattern.starts_with('*') ? text.ends_with(pattern.substr(1)) : text == pattern) return true;
    }
    return false;
}

bool IsTest(Text path) { return path.starts_with("tests/") || Contains(path, "/tests/"); }

Text PartOf(Text path) { return path.substr(0, path.find('/', path.find('/') + 1)); }

bool IsPublic(Text path) {
    if (PartOf(path) == "plugins/include") return true;
    return MatchesAny(path, "engine/* plugins/*") && path.substr(PartOf(path).size()).starts_with("/include/");
}

Source::Source(Text text) {
    for (size_t at = 0; at < text.size();) {
        const size_t start = at;
        if (const size_t end = EndOfProse(text, at); end > at) {
            if (text[at] != '/') literals.push_back(text.substr(start, end - start));
            at = end;
        } else if (IsWordCharacter(text[at])) {
            while (at < text.size() && (IsWordCharacter(text[at]) || text.substr(at, 2) == "::"))
                at += text[at] == ':' ? 2 : 1;
            const Text word = words.emplace_back(text.substr(start, at - start));
            if (word != "include" || text[text.find_last_not_of(' ', start - 1)] != '#') continue;
            const size_t open = text.find_first_of("<\"", at), close = text.find_first_of(">\"", open + 1);
            includes.push_back({std::string(text.substr(open + 1, close - open - 1)), text[open] == '"'});
            at = close + 1;
        } else {
            if (Text("(){};:=").find(text[at]) != kNone) words.push_back(text.substr(at, 1));
            ++at;
        }
    }
}

std::vector<Text> Source::DefinedTypes() const {
    std::vector<Text> names;
    for (size_t at = 0; at + 2 < words.size(); ++at) {
        if (words[at] != "class" && words[at] != "struct") continue;
        const size_t name = words[at + 1] == "nodiscard" ? at + 2 : at + 1;
        if (MatchesAny(At(words, name + 1), "{ : final")) names.push_back(Unqualified(words[name]));
    }
    return names;
}

std::vector<Text> Source::DefinedFunctions() const {
    std::vector<Text> names;
    for (size_t at = 1; at < words.size(); ++at)
        if (words[at] == "(" && HasBody(words, at)) names.push_back(Unqualified(words[at - 1]));
    return names;
}

std::vector<Text> Source::Friends() const {
    std::vector<Text> names;
    for (size_t at = 0; at < words.size(); ++at) {
        if (words[at] != "friend") continue;
        size_t end = at + 1;
        while (end < words.size() && words[end] != ";" && words[end] != "(") ++end;
        if (At(words, end) != "(" || !HasBody(words, end)) names.push_back(Unqualified(words[end - 1]));
    }
    return names;
}

Resolver::Resolver(const Tree& files) : tree(files) {
    constexpr Text kFolder = "/include/";
    for (const auto& [path, text] : tree)
        if (IsPublic(path)) publicHeaders[path.substr(path.find(kFolder) + kFolder.size())] = path;
}

std::string Resolver::Resolve(const std::string& from, const Include& include) const {
    constexpr Text kGenerated = ".generated.h";
    std::string name = include.name;
    if (name.ends_with(kGenerated)) name.replace(name.size() - kGenerated.size(), kGenerated.size(), ".h");
    if (const auto found = publicHeaders.find(name); found != publicHeaders.end()) return found->second;

    std::vector<std::string> roots = {std::string(PartOf(from)) + "/src", "engine", "."};
    if (include.quoted) roots.emplace(roots.begin(), xg::ParentPath(from));
    for (const std::string& root : roots)
        if (std::string path = xg::NormalizePath(xg::JoinPath(root, name)).c_str(); tree.contains(path)) return path;
    return "";
}

} // namespace structure
