#include "sources.h"

#include "languages.h"
#include "translation_file.h"

#include <xg/platform/path.h>

#include <set>

namespace xg::strings {
namespace {

constexpr size_t kMostLanguages = 256;

Result<TranslationFile> ReadSource(StringView path, StringView bytes) {
    const auto is = [&](StringView extension) { return IsSameLanguage(FileExtension(path), extension); };
    if (is(".po") || is(".pot")) return ReadGettextFile(path, bytes);
    if (is(".csv") || is(".tsv") || is(".txt")) return ReadCsvFile(path, bytes);
    return Fail(Code::Unsupported, "{}: translations are read from .csv, .tsv, .txt, .po and .pot files", path);
}

} // namespace

Sources::Sources(StringTable& filled, StringView jsonPath) : table(filled) {
    for (size_t index = 0; index < table.strings.size(); ++index) {
        const StringView key = table.strings[index].key.View();
        keyPlaces.Push(Format("{}: strings[{}]", jsonPath, index));
        if (const auto [first, isNew] = entries.emplace(key, index); !isNew)
            warnings.Push(Format(R"({}: the key "{}" is repeated; strings[{}] is the one shown)", keyPlaces.Last(), key,
                                 first->second));
    }
}

size_t Sources::LanguageIndex(StringView language) {
    for (size_t index = 0; index < table.languages.size(); ++index)
        if (IsSameLanguage(table.languages[index].View(), language)) return index;
    table.languages.Push(language);
    return table.languages.size() - 1;
}

size_t Sources::EntryIndex(const std::string& key, const String& place) {
    const auto [entry, isNew] = entries.emplace(key, table.strings.size());
    if (isNew) {
        table.strings.Push({.key = StringView(key)});
        keyPlaces.Push(place);
    }
    return entry->second;
}

Result<> Sources::Add(StringView path, StringView bytes) {
    XG_TRY_ASSIGN(const TranslationFile file, ReadSource(path, bytes));
    if (table.languages.size() + file.languages.size() > kMostLanguages)
        return Fail(Code::LimitExceeded, "{}: a game may have {} languages", path, kMostLanguages);
    warnings.Append(file.warnings);
    // gettext's keys are the English texts, unless the project has said what its first language is.
    if (table.languages.empty() && FileExtension(path).size() > 2 &&
        IsSameLanguage(FileExtension(path).Slice(0, 3), ".po"))
        table.languages.Push("en");
    std::vector<size_t> languages;
    for (const std::string& language : file.languages) languages.push_back(LanguageIndex(language));

    std::set<size_t> inThisFile;
    for (const FileEntry& given : file.entries) {
        const String place = Format("{}:{}:1", path, given.line);
        const size_t entry = EntryIndex(given.key, place);
        Array<String>& texts = table.strings[entry].texts;
        if (texts.empty()) texts.Push(StringView(given.source));
        texts.Resize(std::max(texts.size(), table.languages.size()));

        bool isRepeated = !inThisFile.insert(entry).second;
        for (size_t column = 0; column < languages.size(); ++column) {
            const size_t language = languages[column];
            if (given.texts[column].empty()) continue;
            // A text that only stands in, from a msgid, gives way to a real one.
            const bool standsIn = !given.source.empty() && texts[language].View() == StringView(given.source);
            if (!texts[language].empty() && !standsIn) {
                isRepeated = true;
                continue;
            }
            texts[language] = StringView(given.texts[column]);
            textPlaces[{entry, language}] = place;
        }
        if (isRepeated)
            warnings.Push(
                Format(R"({}: the key "{}" is repeated; it first appears at {})", place, given.key, keyPlaces[entry]));
    }
    return {};
}

String Sources::PlaceOf(size_t entry, size_t language) const {
    const auto found = textPlaces.find({entry, language});
    return found == textPlaces.end() ? keyPlaces[entry] : found->second;
}

} // namespace xg::strings
