#include "notation.h"

#include "sheet.h"

#include <algorithm>

namespace xg::data {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool Has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

bool Take(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

std::string_view TakeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, IsDigit) - text.begin());
    text.remove_prefix(digits.size());
    return digits;
}

/// Appends the groups of three that follow the first digits. All have the same thing before them.
void TakeThousands(std::string_view& text, char mark, std::string& digits) {
    if (digits.empty() || digits.size() > 3 || digits[0] == '0') return;
    // After the other mark: three kinds of space, and two of apostrophe.
    const std::string_view gaps[] = {mark == '.' ? "," : ".", " ", "\xC2\xA0", "\xE2\x80\xAF", "'", "\xE2\x80\x99"};
    for (const std::string_view gap : gaps) {
        const size_t before = text.size();
        for (std::string_view rest = text; Take(rest, gap); text = rest) {
            const std::string_view group = TakeDigits(rest);
            if (group.size() != 3) break;
            digits += group;
        }
        if (text.size() != before) return;
    }
}

/// As JSON. Empty unless it is a number when `mark` is the decimal mark.
std::string ReadWith(char mark, std::string_view text) {
    text = Trim(text);
    const bool isNegative = Take(text, "-") || Take(text, "\xE2\x88\x92");
    if (!isNegative) Take(text, "+");
    std::string json(TakeDigits(text));
    TakeThousands(text, mark, json);
    const std::string_view fraction = Take(text, {&mark, 1}) ? TakeDigits(text) : std::string_view();
    if (json.empty() && fraction.empty()) return {};
    json.erase(0, json.find_first_not_of('0'));
    if (json.empty()) json.push_back('0');
    if (!fraction.empty()) json.append(".").append(fraction);

    if (Trim(text) == "%") {
        json += "e-2";
    } else if (Take(text, "e") || Take(text, "E")) {
        const bool isSmall = Take(text, "-");
        if (!isSmall) Take(text, "+");
        const std::string_view power = TakeDigits(text);
        if (power.empty() || !text.empty()) return {};
        json.append(isSmall ? "e-" : "e").append(power);
    } else if (!text.empty()) {
        return {};
    }
    return isNegative ? std::string("-").append(json) : json;
}

} // namespace

void Notation::Observe(std::string_view text) {
    if (!Has(text, '.') && !Has(text, ',')) return;
    const bool fitsPoint = !ReadWith('.', text).empty(), fitsComma = !ReadWith(',', text).empty();
    sawPoint |= fitsPoint && !fitsComma && Has(text, '.');
    sawComma |= fitsComma && !fitsPoint && Has(text, ',');
}

Result<std::string> Notation::Read(std::string_view text) const {
    const std::string withPoint = ReadWith('.', text);
    const std::string withComma = Has(text, '.') || Has(text, ',') ? ReadWith(',', text) : withPoint;
    if (withComma.empty() || withPoint == withComma) return withPoint;
    if (withPoint.empty()) return withComma;

    // Such as 1,234. It is a thousand times larger only if the separator agrees with the file's other numbers.
    const char written = Has(text, '.') ? '.' : ',', usual = separator == ';' ? ',' : '.';
    const char mark = Mark() ? Mark() : usual;
    const bool isSure = chosen || mark == written || (Mark() && (mark == usual || separator == '\t'));
    if (isSure) return mark == '.' ? withPoint : withComma;
    return Fail(Code::InvalidData,
                "{} may be {} or {}; save it without a thousands separator, or set data.decimalMark in project.json",
                text, withPoint, withComma);
}

Result<std::string> Notation::Guess(std::string_view text) const {
    constexpr ptrdiff_t kMostWholeDigits = 18; // more may not fit in 64 bits, and are likelier an id
    const bool isPadded = text.size() > 1 && text[0] == '0' && IsDigit(text[1]);
    const bool isLong = std::ssize(text) > kMostWholeDigits && std::ranges::all_of(text, IsDigit);
    const bool isDotted = std::ranges::count(text, '.') > 1 && !Has(text, ',') && Mark() != ',';
    const bool isListed = std::ranges::count(text, ',') > 1 && !Has(text, '.') && Mark() != '.';
    const bool expectsPoints = chosen == '.' || (DoubtsCommas() && sawPoint);
    if (isPadded || isLong || isDotted || isListed || (expectsPoints && ReadWith('.', text).empty()))
        return std::string();
    return Read(text);
}

std::optional<bool> ReadTruth(std::string_view text) {
    constexpr std::string_view kTrue[] = {"WAHR", "VRAI",   "VERDADERO", "VERO",   "VERDADEIRO", "WAAR", "SANT",
                                          "SANN", "PRAWDA", "PRAVDA",    "ИСТИНА", "TOSI",       "IGAZ", "DOĞRU"};
    constexpr std::string_view kFalse[] = {"FALSCH", "FAUX",     "FALSO", "ONWAAR",  "FALSKT", "FALSK", "USANN",
                                           "FAŁSZ",  "NEPRAVDA", "ЛОЖЬ",  "EPÄTOSI", "HAMIS",  "YANLIŞ"};
    text = Trim(text);
    const auto is = [&](std::string_view word) { return std::ranges::equal(text, word, {}, Lower); };
    if (is("true") || std::ranges::count(kTrue, text) > 0) return true;
    if (is("false") || std::ranges::count(kFalse, text) > 0) return false;
    return std::nullopt;
}

std::string Fold(std::string_view name) {
    std::string folded;
    for (const char c : name)
        if (c != ' ' && c != '_' && c != '-' && c != '\n') folded += Lower(c);
    return folded;
}

} // namespace xg::data
