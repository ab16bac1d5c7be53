// Numbers and truth values as spreadsheets show them, in any country.
#pragma once

#include <xg/base/result.h>

#include <optional>
#include <string>
#include <string_view>

namespace xg::data {

/// How one file writes its numbers. Show it the cells that may be numbers, and then ask it about each.
class Notation {
public:
    /// The mark is "." or "," if the project has chosen one.
    Notation(char cellSeparator, StringView chosenMark)
        : separator(cellSeparator), chosen(chosenMark.empty() ? '\0' : chosenMark[0]) {}

    void Observe(std::string_view text);

    /// As JSON, or empty for what is no number. It fails when the text could be either of two.
    Result<std::string> Read(std::string_view text) const;
    /// The same where text is as likely as a number, so that "007" and "192.168.100.200" are not numbers.
    Result<std::string> Guess(std::string_view text) const;

    bool HasDecimalCommas() const { return Mark() ? Mark() == ',' : separator == ';'; }
    /// Whether a comma between digits might as well separate two things.
    bool DoubtsCommas() const { return separator == ',' && !chosen; }

private:
    /// Zero when nothing says.
    char Mark() const { return chosen ? chosen : sawPoint == sawComma ? '\0' : sawPoint ? '.' : ','; }

    char separator, chosen;
    bool sawPoint = false, sawComma = false;
};

/// "true" and "false" in any case, and what spreadsheets write for them in other languages.
std::optional<bool> ReadTruth(std::string_view text);

/// In lower case, with no spaces, underscores or hyphens: "Max Health" is "maxHealth" and "max_health".
std::string Fold(std::string_view name);

} // namespace xg::data
