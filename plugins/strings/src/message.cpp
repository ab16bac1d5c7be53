#include "message.h"

#include "plural_rules.h"

#include <xg/render/text.h>

#include <algorithm>
#include <vector>

namespace xg::strings {
namespace {

using View = std::string_view;

constexpr int kDeepest = 8;

View Trim(View text) {
    constexpr View kSpaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
    return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Takes "{...}" from the start of the text, and gives what is inside. None when it is never closed.
std::optional<View> TakeBraces(View& rest) {
    size_t depth = 0;
    for (size_t at = 0; at < rest.size(); ++at) {
        depth += rest[at] == '{';
        if (rest[at] != '}' || --depth > 0) continue;
        const View inside = rest.substr(1, at - 1);
        rest.remove_prefix(at + 1);
        return inside;
    }
    return {};
}

View TakeUpTo(View& rest, char mark) {
    const View taken = rest.substr(0, rest.find(mark));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return Trim(taken);
}

struct Branch {
    View label, text;
};

/// What stands between a pair of braces.
struct Placeholder {
    explicit Placeholder(View rest) : name(TakeUpTo(rest, ',')), kind(TakeUpTo(rest, ',')) {
        while (!Trim(rest).empty()) {
            const View label = rest.substr(0, rest.find('{'));
            rest.remove_prefix(label.size());
            const std::optional<View> text = TakeBraces(rest);
            isWellFormed = text.has_value();
            if (!text) return;
            branches.push_back({Trim(label), *text});
        }
        isWellFormed = kind.empty() || !branches.empty();
    }

    const Branch* Find(View label) const {
        const auto found = std::ranges::find(branches, label, &Branch::label);
        return found == branches.end() ? nullptr : &*found;
    }

    View name, kind;
    std::vector<Branch> branches;
    bool isWellFormed = true;
};

/// Calls `plain(character)` and `found(placeholder, asWritten)`. False when a brace is never closed.
template <class Plain, class Found>
bool Scan(View rest, int depth, Plain plain, Found found) {
    bool isBalanced = true;
    while (!rest.empty()) {
        const View start = rest;
        const bool isDoubled = depth == 0 && (rest.starts_with("{{") || rest.starts_with("}}"));
        if (rest[0] == '{' && !isDoubled && isBalanced && depth < kDeepest) {
            if (const std::optional<View> inside = TakeBraces(rest)) {
                found(Placeholder(*inside), start.substr(0, inside->size() + 2));
                continue;
            }
            isBalanced = false;
        }
        plain(rest[0]);
        rest.remove_prefix(isDoubled ? 2 : 1);
    }
    return isBalanced;
}

/// Right-to-left letters, or the marks that change direction, by their first bytes in UTF-8.
bool AffectsDirection(View text) {
    const auto leadsRightToLeft = [](char c) { return uint8_t(c) >= 0xD6 && uint8_t(c) <= 0xDF; };
    return std::ranges::any_of(text, leadsRightToLeft) || text.find("\xE2\x80") != text.npos ||
           text.find("\xE2\x81") != text.npos;
}

class Filler {
public:
    Filler(View name, Span<const TextArgument> given, bool escapes)
        : language(name), arguments(given), isMarkup(escapes) {}

    void Fill(View text, int depth, const TextArgument* count, bool isGettext) {
        const auto plain = [&](char c) {
            const bool isNumber = c == '#' && count && !isGettext && !filled.View().EndsWith("[color=");
            isNumber ? Insert(count->value) : Append({&c, 1});
        };
        Scan(text, depth, plain, [&](const Placeholder& placeholder, View asWritten) {
            if (count && asWritten == kCountMark) return Insert(count->value);
            const TextArgument* argument = Find(placeholder);
            if (argument && placeholder.kind.empty()) return Insert(argument->value);
            const Branch* branch = argument ? Choose(placeholder, argument->value) : nullptr;
            if (!branch) return Append(asWritten);
            Fill(branch->text, depth + 1, placeholder.kind == "select" ? count : argument,
                 placeholder.kind == "gettext");
        });
    }

    String filled;

private:
    void Append(View text) { filled += text; }

    void Insert(StringView value) {
        if (!isMarkup) return Append(value);
        // A bracket that the text leaves open must not make a tag of the value.
        const View before = filled.View();
        const size_t brackets = before.size() - (before.find_last_not_of('[') + 1);
        if (brackets % 2 == 1) Append("[");
        // Nor may the value's direction reorder the words around it.
        constexpr View kIsolate = "\xE2\x81\xA8", kEndIsolate = "\xE2\x81\xA9";
        const bool isolates = AffectsDirection(value);
        if (isolates) Append(kIsolate);
        filled += EscapeMarkup(Replace(value, kEndIsolate, ""));
        if (isolates) Append(kEndIsolate);
    }

    const TextArgument* Find(const Placeholder& placeholder) const {
        if (!placeholder.isWellFormed) return nullptr;
        for (const TextArgument& argument : arguments)
            if (View(argument.name) == placeholder.name) return &argument;
        if (placeholder.kind != "gettext") return nullptr;
        // A gettext file does not say which argument counts.
        for (const TextArgument& argument : arguments)
            if (ParseAmount(argument.value)) return &argument;
        return nullptr;
    }

    const Branch* Choose(const Placeholder& placeholder, View value) const {
        const std::optional<Amount> amount = ParseAmount(value);
        const std::vector<Branch>& branches = placeholder.branches;
        if (placeholder.kind == "gettext") { // the rule, and then the forms
            const std::optional<uint64_t> form = amount ? EvaluateRule(branches[0].text, amount->whole) : std::nullopt;
            return form && *form < branches.size() - 1 && !amount->hasFraction ? &branches[*form + 1]
                                                                               : &branches.back();
        }
        const Branch* chosen = nullptr;
        if (placeholder.kind == "select") {
            chosen = placeholder.Find(value);
        } else if (placeholder.kind == "plural") {
            chosen = placeholder.Find("=" + std::string(value));
            if (!chosen && amount) chosen = placeholder.Find(PluralCategory(language, *amount));
        } else {
            return nullptr;
        }
        if (!chosen) chosen = placeholder.Find("other");
        return chosen ? chosen : &branches.back();
    }

    const View language;
    const Span<const TextArgument> arguments;
    const bool isMarkup;
};

String ProblemOf(const Placeholder& placeholder, View language) {
    if (placeholder.kind.empty()) return {};
    if (!placeholder.isWellFormed)
        return Format("{{{}, {}, ...}} needs choices such as one {{...}} other {{...}}", placeholder.name,
                      placeholder.kind);
    if (placeholder.kind == "select" || placeholder.kind == "gettext") return {};
    if (placeholder.kind != "plural") return Format(R"("{}" is neither plural nor select)", placeholder.kind);
    for (View needed = PluralCategories(language); !needed.empty();) {
        const View category = TakeUpTo(needed, ' ');
        if (!placeholder.Find(category) && !(category == "one" && placeholder.Find("=1")))
            return Format(R"(the plural of {} has no "{}" form, which {} needs)", placeholder.name, category, language);
    }
    return {};
}

void Examine(View text, View language, int depth, MessageFacts& facts) {
    const auto examine = [&](const Placeholder& placeholder, View asWritten) {
        if (placeholder.kind != "gettext" && asWritten != kCountMark) facts.names.emplace(placeholder.name);
        if (facts.problem.empty()) facts.problem = ProblemOf(placeholder, language);
        for (const Branch& branch : placeholder.branches) Examine(branch.text, language, depth + 1, facts);
    };
    if (!Scan(text, depth, [](char) {}, examine)) facts.problem = "a { is never closed; write {{ to show one";
}

} // namespace

String FillMessage(StringView text, StringView language, Span<const TextArgument> arguments, bool isMarkup) {
    if (arguments.empty()) return text;
    Filler filler(language, arguments, isMarkup);
    filler.Fill(text, 0, nullptr, false);
    return std::move(filler.filled);
}

MessageFacts ExamineMessage(StringView text, StringView language) {
    MessageFacts facts;
    Examine(text, language, 0, facts);
    return facts;
}

} // namespace xg::strings
