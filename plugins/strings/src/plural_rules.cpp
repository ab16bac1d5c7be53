#include "plural_rules.h"

#include "languages.h"

#include <algorithm>
#include <array>

namespace xg::strings {
namespace {

/// The part of C that gettext allows.
class RuleReader {
public:
    RuleReader(std::string_view rule, uint64_t number) : rest(rule), n(number) {}

    std::optional<uint64_t> Read() {
        const uint64_t value = Conditional();
        Take(";");
        return isValid && rest.empty() ? std::optional(value) : std::nullopt;
    }

private:
    struct Operator {
        std::string_view sign;
        int precedence;
        uint64_t (*apply)(uint64_t a, uint64_t b);
    };
    static constexpr int kDeepest = 64;

    void SkipSpaces() { rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size())); }

    bool Take(std::string_view sign) {
        SkipSpaces();
        if (!rest.starts_with(sign)) return false;
        rest.remove_prefix(sign.size());
        SkipSpaces();
        return true;
    }

    uint64_t Conditional() {
        isValid &= ++depth <= kDeepest;
        uint64_t value = isValid ? Binary(0) : 0;
        if (isValid && Take("?")) {
            const uint64_t ifTrue = Conditional();
            isValid &= Take(":");
            const uint64_t ifFalse = Conditional();
            value = value != 0 ? ifTrue : ifFalse;
        }
        --depth;
        return value;
    }

    uint64_t Binary(int leastPrecedence) {
        using N = uint64_t;
        // A sign comes before any that starts it.
        static constexpr Operator kOperators[] = {
            {"||", 0, [](N a, N b) -> N { return a != 0 || b != 0; }},
            {"&&", 1, [](N a, N b) -> N { return a != 0 && b != 0; }},
            {"==", 2, [](N a, N b) -> N { return a == b; }},
            {"!=", 2, [](N a, N b) -> N { return a != b; }},
            {"<=", 3, [](N a, N b) -> N { return a <= b; }},
            {">=", 3, [](N a, N b) -> N { return a >= b; }},
            {"<", 3, [](N a, N b) -> N { return a < b; }},
            {">", 3, [](N a, N b) -> N { return a > b; }},
            {"+", 4, [](N a, N b) -> N { return a + b; }},
            {"-", 4, [](N a, N b) -> N { return a - b; }},
            {"*", 5, [](N a, N b) -> N { return a * b; }},
            {"/", 5, [](N a, N b) -> N { return b == 0 ? 0 : a / b; }},
            {"%", 5, [](N a, N b) -> N { return b == 0 ? 0 : a % b; }},
        };
        for (uint64_t value = Operand();;) {
            const auto* next = std::ranges::find_if(
                kOperators, [&](const Operator& one) { return one.precedence >= leastPrecedence && Take(one.sign); });
            if (!isValid || next == std::end(kOperators)) return value;
            value = next->apply(value, Binary(next->precedence + 1));
        }
    }

    uint64_t Operand() {
        int negations = 0;
        while (Take("!")) ++negations;
        uint64_t value = 0;
        if (Take("n")) {
            value = n;
        } else if (Take("(")) {
            value = Conditional();
            isValid &= Take(")");
        } else {
            const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
            isValid &= digits > 0;
            for (const char digit : rest.substr(0, digits)) value = value * 10 + static_cast<uint64_t>(digit - '0');
            rest.remove_prefix(digits);
        }
        return negations == 0 ? value : (value == 0) == (negations % 2 == 1);
    }

    std::string_view rest;
    const uint64_t n;
    int depth = 0;
    bool isValid = true;
};

struct Family {
    std::string_view languages, categories, rule;
    /// The category of a number with a fraction. Empty when its whole part decides.
    std::string_view ofFractions = "other";
};

// The cardinal rules of Unicode's CLDR. The last is for every other language.
constexpr Family kFamilies[] = {
    {"ja ko zh yue th vi id ms my km lo jv su bo yo ig", "other", "0"},
    {"pt-PT", "one other", "n!=1"},
    {"fr pt hy kab", "one other", "n>1", ""},
    {"hi bn fa gu kn am as zu pa si ln ti", "one other", "n>1"},
    {"fil tl ceb", "one other", "n%10==4 || n%10==6 || n%10==9"},
    {"is mk", "one other", "n%10!=1 || n%100==11"},
    {"ru uk be", "one few many", "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"},
    {"hr sr bs", "one few other", "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"},
    {"pl", "one few many", "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"},
    {"cs sk", "one few other", "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2", "many"},
    {"sl", "one two few other", "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3", "few"},
    {"lt", "one few other", "n%10==0 || (n%100>=11 && n%100<=19) ? 2 : n%10==1 ? 0 : 1", "many"},
    {"lv", "zero one other", "n%10==0 || (n%100>=11 && n%100<=19) ? 0 : n%10==1 ? 1 : 2"},
    {"ro", "one few other", "n==1 ? 0 : n==0 || (n%100>=1 && n%100<=19) ? 1 : 2", "few"},
    {"he", "one two other", "n==1 ? 0 : n==2 ? 1 : 2"},
    {"ar", "zero one two few many other", "n<=2 ? n : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"},
    {"ga", "one two few many other", "n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4"},
    {"gd", "one two few other", "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>=3 && n<=19 ? 2 : 3"},
    {"cy", "zero one two few many other", "n<=3 ? n : n==6 ? 4 : 5"},
    {"mt", "one two few many other",
     "n==1 ? 0 : n==2 ? 1 : n==0 || (n%100>=3 && n%100<=10) ? 2 : n%100>=11 && n%100<=19 ? 3 : 4"},
    {"", "one other", "n!=1"},
};

/// Empty past the last.
std::string_view WordAt(std::string_view words, uint64_t index) {
    for (; index > 0 && !words.empty(); --index) words.remove_prefix(std::min(words.find(' '), words.size() - 1) + 1);
    return words.substr(0, words.find(' '));
}

const Family& FamilyOf(std::string_view language) {
    for (const std::string_view wanted : {language, BaseLanguage(language)})
        for (const Family& family : kFamilies)
            for (uint64_t index = 0; !WordAt(family.languages, index).empty(); ++index)
                if (IsSameLanguage(WordAt(family.languages, index), wanted)) return family;
    return std::end(kFamilies)[-1];
}

} // namespace

std::optional<uint64_t> EvaluateRule(std::string_view rule, uint64_t n) { return RuleReader(rule, n).Read(); }

std::optional<Amount> ParseAmount(std::string_view text) {
    constexpr uint64_t kLarge = 1'000'000'000;
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    const size_t point = text.find('.');
    if (text.empty() || text.find_first_not_of("0123456789.") != text.npos || point != text.rfind('.')) return {};
    Amount amount{.hasFraction = point != text.npos};
    for (const char digit : text.substr(0, point)) {
        amount.whole = amount.whole * 10 + static_cast<uint64_t>(digit - '0');
        if (amount.whole > kLarge) amount.whole = kLarge + amount.whole % kLarge; // only its last digits matter
    }
    return amount;
}

std::string_view PluralCategory(std::string_view language, Amount amount) {
    const Family& family = FamilyOf(language);
    if (amount.hasFraction && !family.ofFractions.empty()) return family.ofFractions;
    return WordAt(family.categories, EvaluateRule(family.rule, amount.whole).value_or(0));
}

std::string_view PluralCategories(std::string_view language) { return FamilyOf(language).categories; }

} // namespace xg::strings
