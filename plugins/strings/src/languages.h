// The names of languages, such as "fr" and "pt-BR".
#pragma once

#include <algorithm>
#include <string_view>

namespace xg::strings {

/// "pt" for "pt-BR".
inline std::string_view BaseLanguage(std::string_view name) { return name.substr(0, name.find_first_of("-_.@")); }

/// "pt-BR" and "pt_br" are the same.
inline bool IsSameLanguage(std::string_view a, std::string_view b) {
    const auto fold = [](char c) { return c == '_' ? '-' : c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; };
    return std::ranges::equal(a, b, {}, fold, fold);
}

} // namespace xg::strings
