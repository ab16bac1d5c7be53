// Arguments and plurals.
#include "test.h"

#include <xg/gameplay/strings.h>

using namespace xg;

namespace {

String Fill(StringView language, StringView text, Span<const TextArgument> arguments, bool isMarkup = false) {
    const StringTable table{.languages = {language}, .strings = {{"key", {text}}}};
    return isMarkup ? table.TranslateMarkup("key", language, arguments) : table.Translate("key", language, arguments);
}

} // namespace

TEST_CASE("arguments are filled in by name, once, and what is not understood stays") {
    CHECK(Fill("en", "{b} { a } {} {{a}} {c} {", {{"a", "{b}"}, {"b", "#"}, {"", "x"}}) == "# {b} x {a} {c} {");
    const StringView nested =
        "{who, select, her {She has {n, plural, one {# {thing}} other {# of them}}} other {They}}.";
    CHECK(Fill("en", nested, {{"who", "her"}, {"n", "1"}, {"thing", "key"}}) == "She has 1 key.");
    CHECK(Fill("en", nested, {{"who", "them"}}) == "They.");
}

TEST_CASE("a colour inside a plural is not its number") {
    CHECK(Fill("en", "{n, plural, other {[color=#f80]#[/color] coins}}", {{"n", "3"}}, true) ==
          "[color=#f80]3[/color] coins");
}

TEST_CASE("plurals follow each language's rules") {
    const auto forms = [](StringView language, std::initializer_list<StringView> numbers) {
        String all;
        for (const StringView number : numbers)
            all += Fill(language, "{n, plural, zero {z} one {1} two {2} few {f} many {m} other {o}}", {{"n", number}});
        return all;
    };
    CHECK(forms("en", {"0", "1", "-1", "1.0", "2", "lots"}) == "o11ooo");
    CHECK(forms("fr-CA", {"0", "1.5", "2"}) == "11o");
    CHECK(forms("pt_pt", {"0", "1"}) == "o1");
    CHECK(forms("ja", {"1"}) == "o");
    CHECK(forms("ru", {"1", "2", "5", "11", "21", "112", "1.5", "99999999999999999999999921"}) == "1fmm1mo1");
    CHECK(forms("pl", {"1", "21", "22"}) == "1mf");
    CHECK(forms("ar", {"0", "1", "2", "3", "11", "100", "102", "103"}) == "z12fmoof");
}

TEST_CASE("a text that falls back takes its own language's plurals") {
    const StringTable table{.languages = {"en", "ja", "pt"},
                            .strings = {{"n", {"{n, plural, one {a key} other {keys}}", "", "chaves"}}}};
    CHECK(table.Translate("n", "ja", {{"n", "1"}}) == "a key");
    CHECK(table.Translate("n", "pt-BR") == "chaves");
}

TEST_CASE("in markup an argument makes no tag, and turns no words around it") {
    CHECK(Fill("en", "[b]{name}[/b]", {{"name", "[color=red]"}}, true) == "[b][[color=red][/b]");
    CHECK(Fill("en", "[{name}]", {{"name", "b"}}, true) == "[[b]");
    const std::string turn = "\xE2\x80", close = "\xE2\x81";
    CHECK(Fill("en", "{name} won", {{"name", close + "\xA9" + turn + "\xAEx"}}, true).View() ==
          StringView(close + "\xA8" + turn + "\xAEx" + close + "\xA9 won"));
}
