#include "languages.h"
#include "translation_file.h"

#include <xg/base/replace.h>
#include <xg/data/csv.h>

#include <algorithm>
#include <map>

namespace xg::strings {
namespace {

/// Empty for a column of notes. "French (fr)" is fr.
std::string LanguageOfColumn(std::string_view heading) {
    std::string folded(heading);
    std::ranges::transform(folded, folded.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    for (const std::string_view word : {"comment", "note", "context", "description", "status", "length"})
        if (folded.find(word) != folded.npos) return {};
    // In lower case, "id" is Indonesian.
    if (heading == "Id" || heading == "ID" || heading.starts_with('_') || heading.starts_with('#')) return {};
    if (const size_t open = heading.rfind('('); open != heading.npos && heading.ends_with(')'))
        heading = heading.substr(open + 1, heading.size() - open - 2);
    return std::string(Replace(heading, "_", "-").View());
}

class CellReader {
public:
    explicit CellReader(StringView name) : path(name) {}

    Result<> Take(const CsvCell& cell) {
        if (cell.row == 0) return TakeHeading(cell);
        if (cell.row != row) {
            row = cell.row;
            file.entries.push_back({.line = cell.line, .texts = std::vector<std::string>(file.languages.size())});
        }
        FileEntry& entry = file.entries.back();
        if (cell.index == 0) entry.key = cell.text;
        const auto language = languageOfColumn.find(cell.index);
        if (language != languageOfColumn.end()) entry.texts[language->second] = Replace(cell.text, "\\n", "\n").View();
        if (cell.index > lastHeading)
            return Fail(Code::InvalidData,
                        "{}:{}:{}: this column has no language; a text that holds the separator needs quotes", path,
                        cell.line, cell.column);
        return {};
    }

    Result<TranslationFile> Finish() {
        if (file.languages.empty())
            return Fail(Code::InvalidData, "{}:1:1: the first row must name the languages, as in key,en,fr", path);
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
    Result<> TakeHeading(const CsvCell& cell) {
        lastHeading = cell.index;
        std::string language = cell.index == 0 ? "" : LanguageOfColumn(cell.text);
        if (language.empty()) return {};
        for (const std::string& earlier : file.languages)
            if (IsSameLanguage(earlier, language))
                return Fail(Code::InvalidData, "{}:{}:{}: two columns are for {}", path, cell.line, cell.column,
                            language);
        languageOfColumn[cell.index] = file.languages.size();
        file.languages.push_back(std::move(language));
        return {};
    }

    const StringView path;
    std::map<uint32_t, size_t> languageOfColumn;
    uint32_t row = 0, lastHeading = 0;
};

} // namespace

Result<TranslationFile> ReadCsvFile(StringView path, StringView bytes) {
    CellReader reader(path);
    const auto warn = [&](StringView message) { reader.file.warnings.Push(message); };
    XG_TRY(ForEachCsvCell(bytes, {.file = path, .warn = warn}, [&](const CsvCell& cell) { return reader.Take(cell); }));
    return reader.Finish();
}

} // namespace xg::strings
