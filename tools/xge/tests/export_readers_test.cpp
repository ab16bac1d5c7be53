#include "export/includes.h"
#include "export/literals.h"

#include <test.h>

#include <random>

using namespace xg;
using namespace xg::tool;

namespace {

std::string LiteralsOf(StringView source, Syntax syntax) {
    std::string all;
    ForEachLiteral(source, syntax, [&](StringView text, size_t) { all.append(text.data(), text.size()).append(";"); });
    return all;
}

/// The slow and obvious way.
bool ModelMatches(StringView pattern, StringView path) {
    if (pattern.empty()) return path.empty() || path[0] == '/';
    if (pattern.StartsWith("**")) {
        const bool isFolders = pattern.StartsWith("**/");
        for (size_t skipped = 0; skipped <= path.size(); ++skipped) {
            const bool mayStop = !isFolders || skipped == 0 || path[skipped - 1] == '/';
            if (mayStop && ModelMatches(pattern.Slice(isFolders ? 3 : 2), path.Slice(skipped))) return true;
        }
        return false;
    }
    const bool isInName = !path.empty() && path[0] != '/';
    if (pattern[0] == '*')
        return ModelMatches(pattern.Slice(1), path) || (isInName && ModelMatches(pattern, path.Slice(1)));
    const bool matchesFirst = pattern[0] == '?' ? isInName : path.StartsWith(pattern.Slice(0, 1));
    return matchesFirst && ModelMatches(pattern.Slice(1), path.Slice(1));
}

} // namespace

TEST_CASE("strings are found in each language, but not in comments") {
    CHECK(LiteralsOf("f(\"a\", '\"', 1'000, \"b\\\"c\"); // \"no\"\n/* \"no\" */ \"http://d\"", Syntax::C) ==
          "a;b\"c;http://d;");
    CHECK(LiteralsOf("R\"x(a)\"b)x\" @\"c\\\" \"\"\"d\"e\"\"\" \"\\u00e9\"", Syntax::C) == "a)\"b;c\\;d\"e;é;");
    CHECK(LiteralsOf("f('a', \"b\") -- 'no'\n--[==[ 'no' ]] \n'no' ]==] t[1] = [[c]] .. 4 // 2 .. 'd--'",
                     Syntax::Lua) == "a;b;c;d--;");
    CHECK(LiteralsOf("\"cut short\\", Syntax::C) == "cut short\\;");
    CHECK(PlaceIn("f", "ab\ncd", 4) == "f:2:2");
}

TEST_CASE("patterns match as a simple model does") {
    std::mt19937 random(1);
    const auto make = [&](StringView letters) {
        std::string text(random() % 8, ' ');
        for (char& letter : text) letter = letters[random() % letters.size()];
        return text;
    };
    int matches = 0;
    for (int round = 0; round < 20'000; ++round) {
        const std::string pattern = make("ab/**?"), path = make("ab/");
        const bool expected = ModelMatches(pattern, path);
        matches += expected;
        REQUIRE_MESSAGE(MatchesPattern(pattern, path) == expected, pattern, " against ", path);
    }
    CHECK(matches > 1000);
    CHECK(MatchesPattern("?.txt", "é.txt"));
    CHECK_FALSE(MatchesPattern("??.txt", "é.txt"));
    CHECK_FALSE(MatchesPattern("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}
