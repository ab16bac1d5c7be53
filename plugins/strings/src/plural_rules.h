// Which form of a word goes with a number.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace xg::strings {

/// Works out a rule as gettext writes it, such as "n%10==1 && n%100!=11 ? 0 : 1". None when it is not valid.
std::optional<uint64_t> EvaluateRule(std::string_view rule, uint64_t n);

/// A number's digits, as far as plural rules look at them.
struct Amount {
    uint64_t whole = 0;
    bool hasFraction = false;
};

/// None when the text is no number.
std::optional<Amount> ParseAmount(std::string_view text);

/// "zero", "one", "two", "few", "many" or "other", as Unicode's CLDR names them.
std::string_view PluralCategory(std::string_view language, Amount amount);
/// The categories that whole numbers below a million have in this language, between spaces.
std::string_view PluralCategories(std::string_view language);

} // namespace xg::strings
