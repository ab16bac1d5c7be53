#include "languages.h"
#include "translation_file.h"

#include <xg/base/replace.h>
#include <xg/data/csv.h>

#include <algorithm>
#include <map>

namespace xg::strings {
namespace {

using Naming = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr Naming kLanguages[] = {
    {"Arabic", "ar"}, {"Bulgarian", "bg"}, {"Catalan", "ca"}, {"Chinese", "zh"}, {"Croatian", "hr"}, {"Czech", "cs"},
    {"Danish", "da"}, {"Dutch", "nl"}, {"English", "en"}, {"Finnish", "fi"}, {"French", "fr"}, {"German", "de"},
    {"Greek", "el"}, {"Hebrew", "he"}, {"Hindi", "hi"}, {"Hungarian", "hu"}, {"Indonesian", "id"}, {"Italian", "it"},
    {"Japanese", "ja"}, {"Korean", "ko"}, {"Norwegian", "no"}, {"Persian", "fa"}, {"Polish", "pl"},
    {"Portuguese", "pt"}, {"Romanian", "ro"}, {"Russian", "ru"}, {"Serbian", "sr"}, {"Slovak", "sk"},
    {"Spanish", "es"}, {"Swedish", "sv"}, {"Thai", "th"}, {"Turkish", "tr"}, {"Ukrainian", "uk"}, {"Vietnamese", "vi"},
    {"Simplified Chinese", "zh-Hans"}, {"Traditional Chinese", "zh-Hant"}, {"Brazilian Portuguese", "pt-BR"}};
constexpr Naming kVarieties[] = {
    {"Simplified", "Hans"}, {"Traditional", "Hant"}, {"Brazil", "BR"}, {"Portugal", "PT"}, {"Spain", "ES"},
    {"Mexico", "MX"}, {"Latin America", "419"}, {"Canada", "CA"}, {"France", "FR"}, {"United States", "US"},
    {"United Kingdom", "GB"}};
// clang-format on

/// The name itself, if the table lacks it.
std::string_view CodeOf(Span<const Naming> table, std::string_view name) {
    const auto* found = std::ranges::find_if(table, [&](const Naming& one) { return IsSameLanguage(one.first, name); });
    return found == table.end() ? name : found->second;
}

/// "French", "French (fr)" and "fr" are fr, and "English (US)" is en-US.
std::string LanguageNamed(std::string_view heading) {
    const size_t open = heading.ends_with(')') ? heading.rfind('(') : heading.npos;
    std::string_view name = heading.substr(0, open);
    while (name.ends_with(' ')) name.remove_suffix(1);
    const std::string_view code = CodeOf(kLanguages, name);
    if (open == heading.npos) return std::string(code);
    const std::string_view given = heading.substr(open + 1, heading.size() - open - 2);
    const bool isCode = !given.empty() && given[0] >= 'a' && given[0] <= 'z' && BaseLanguage(given).size() <= 3;
    if (code == name || isCode || IsSameLanguage(BaseLanguage(given), code)) return std::string(given);
    return std::string(code) + "-" + std::string(CodeOf(kVarieties, given));
}

/// Empty for a column of notes.
std::string LanguageOfColumn(std::string_view heading) {
    std::string folded(heading);
    std::ranges::transform(folded, folded.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    for (const std::string_view word : {"comment", "note", "context", "description", "status", "length", "remark",
                                        "max", "limit", "speaker", "screenshot"})
        if (folded.find(word) != folded.npos) return {};
    // In lower case, "id" is Indonesian.
    if (heading == "Id" || heading == "ID" || heading.starts_with('_') || heading.starts_with('#')) return {};
    std::string language = LanguageNamed(Replace(Replace(heading, "（", "("), "）", ")").View());
    if (language.size() > 3 && language[2] == ' ') language[2] = '-'; // "pt br"
    std::ranges::replace(language, '_', '-');
    return language;
}

struct Heading {
    std::string text;
    uint32_t index, line, column;
};

/// The one that says so, or else the first.
uint32_t KeyColumn(Span<const Heading> headings) {
    for (const Heading& heading : headings)
        if (IsSameLanguage(heading.text, "key") || IsSameLanguage(heading.text, "keys")) return heading.index;
    return 0;
}

/// In a sheet headed English,French the keys are also the English texts. A column of keys is often headed "id".
bool KeysAreTexts(std::string_view language) {
    const auto isIt = [&](const Naming& known) { return IsSameLanguage(known.second, BaseLanguage(language)); };
    return !IsSameLanguage(BaseLanguage(language), "id") && std::ranges::any_of(kLanguages, isIt);
}

class CellReader {
public:
    explicit CellReader(StringView name) : path(name) {}

    Result<> Take(const CsvCell& cell) {
        if (cell.row == 0) {
            headings.push_back({std::string(cell.text), cell.index, cell.line, cell.column});
            return {};
        }
        if (row == 0) XG_TRY(ReadHeadings());
        if (cell.row != row) {
            row = cell.row;
            file.entries.push_back({.line = cell.line, .texts = std::vector<std::string>(file.languages.size())});
        }
        FileEntry& entry = file.entries.back();
        if (cell.index == keyColumn) entry.key = cell.text;
        const auto language = languageOfColumn.find(cell.index);
        if (language != languageOfColumn.end()) entry.texts[language->second] = Replace(cell.text, "\\n", "\n").View();
        if (cell.index > headings.back().index)
            return Fail(Code::InvalidData,
                        "{}:{}:{}: this column has no language; a text that holds the separator needs quotes", path,
                        cell.line, cell.column);
        return {};
    }

    Result<TranslationFile> Finish() {
        if (row == 0) XG_TRY(ReadHeadings());
        std::erase_if(file.entries, [&](const FileEntry& entry) {
            const bool hasText = !std::ranges::all_of(entry.texts, &std::string::empty);
            if (entry.key.empty() && hasText)
                file.warnings.Push(Format("{}:{}:1: this row has no key, so it is left out", path, entry.line));
            return entry.key.empty() || (entry.key.starts_with('#') && !hasText);
        });
        return std::move(file);
    }

    TranslationFile file;

private:
    Result<> ReadHeadings() {
        keyColumn = KeyColumn(headings);
        for (const Heading& heading : headings) {
            const std::string language = LanguageOfColumn(heading.text);
            if (!language.empty() && (heading.index != keyColumn || KeysAreTexts(language)))
                XG_TRY(AddLanguage(heading, language));
        }
        if (!file.languages.empty()) return {};
        return Fail(Code::InvalidData, "{}:1:1: the first row must name the languages, as in key,en,fr", path);
    }

    Result<> AddLanguage(const Heading& heading, const std::string& language) {
        const String place = Format("{}:{}:{}", path, heading.line, heading.column);
        for (const std::string& earlier : file.languages)
            if (IsSameLanguage(earlier, language))
                return Fail(Code::InvalidData, "{}: two columns are for {}", place, language);
        if (BaseLanguage(language).size() > 3)
            file.warnings.Push(Format("{}: \"{}\" is read as a language, with English plurals; give its code, as in "
                                      "\"French (fr)\", or start the heading with # to leave the column out",
                                      place, heading.text));
        languageOfColumn[heading.index] = file.languages.size();
        file.languages.push_back(language);
        return {};
    }

    const StringView path;
    std::vector<Heading> headings;
    std::map<uint32_t, size_t> languageOfColumn;
    uint32_t row = 0, keyColumn = 0;
};

} // namespace

Result<TranslationFile> ReadCsvFile(StringView path, StringView bytes) {
    CellReader reader(path);
    const auto warn = [&](StringView message) { reader.file.warnings.Push(message); };
    XG_TRY(ForEachCsvCell(bytes, {.file = path, .warn = warn}, [&](const CsvCell& cell) { return reader.Take(cell); }));
    return reader.Finish();
}

} // namespace xg::strings
