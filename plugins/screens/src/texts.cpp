#include "texts.h"

#include "files.h"

#include <xg/reflect/json.h>

#include <algorithm>

namespace xg::screens {
namespace {

constexpr std::pair<StringView, StringView> kLanguages[] = {
    {"ar", "العربية"},    {"bg", "Български"}, {"ca", "Català"},  {"cs", "Čeština"},   {"da", "Dansk"},
    {"de", "Deutsch"},    {"el", "Ελληνικά"},  {"en", "English"}, {"es", "Español"},   {"fa", "فارسی"},
    {"fi", "Suomi"},      {"fr", "Français"},  {"he", "עברית"},   {"hi", "हिन्दी"},     {"hu", "Magyar"},
    {"id", "Indonesia"},  {"it", "Italiano"},  {"ja", "日本語"},  {"ko", "한국어"},    {"nb", "Norsk"},
    {"nl", "Nederlands"}, {"no", "Norsk"},     {"pl", "Polski"},  {"pt", "Português"}, {"ro", "Română"},
    {"ru", "Русский"},    {"sv", "Svenska"},   {"th", "ไทย"},     {"tr", "Türkçe"},    {"uk", "Українська"},
    {"vi", "Tiếng Việt"}, {"zh", "中文"}};

/// Its keys are the English texts, so it has no column for that.
const StringTable& BuiltInTable() {
    static const StringTable kTable = *FromJson<StringTable>(BuiltInFile("texts.json"));
    return kTable;
}

StringView BaseOf(StringView language) { return language.Slice(0, Min(language.Find("-"), language.Find("_"))); }

StringView BuiltInText(const Translation& entry, StringView language) {
    const Array<String>& known = BuiltInTable().languages;
    const auto index = size_t(std::ranges::find(known, String(BaseOf(language))) - known.begin());
    return index < entry.texts.size() ? entry.texts[index].View() : entry.key.View();
}

/// "moveLeft" and "move_left" both give "Move left".
String PlainWords(StringView name) {
    const auto isUpper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    String words;
    for (size_t at = 0; at < name.size(); ++at) {
        char letter = name[at];
        const bool startsWord = at > 0 && isUpper(letter) && isLower(name[at - 1]);
        if (startsWord) words += " ";
        if (startsWord) letter = char(letter - 'A' + 'a');
        if (at == 0 && isLower(letter)) letter = char(letter - 'a' + 'A');
        if (letter == '_' || letter == '.') letter = ' ';
        words += StringView(&letter, 1);
    }
    return words;
}

} // namespace

void AddBuiltInTexts(StringTable& table) {
    if (table.languages.empty()) return;
    for (const Translation& builtIn : BuiltInTable().strings) {
        const Translation* own = xg_strings_find(&table, builtIn.key);
        Translation& entry = own ? table.strings[own - table.strings.data()] : table.strings.Push({builtIn.key});
        entry.texts.Resize(Max(entry.texts.size(), table.languages.size()));
        for (size_t index = 0; index < table.languages.size(); ++index) {
            // The project's "pt" serves its "pt-BR" too.
            const StringView language = table.languages[index];
            const size_t shown = xg_strings_choose(&table, &entry, language);
            const bool isGiven = !entry.texts[shown].empty() && BaseOf(table.languages[shown]) == BaseOf(language);
            if (!isGiven) entry.texts[index] = BuiltInText(builtIn, language);
        }
    }
}

String SheetForTranslators() {
    String sheet = "key,en\n";
    for (const Translation& entry : BuiltInTable().strings)
        sheet += Format("\"{}\",\"{}\"\n", entry.key.View(), entry.key.View());
    return sheet;
}

String KeyForName(const StringTable& table, StringView kind, StringView name) {
    for (const String& key : {Format("{}.{}", kind, name), String(name)})
        if (xg_strings_find(&table, key)) return key;
    return PlainWords(name);
}

String OwnNameOf(StringView language) {
    const StringView base = BaseOf(language);
    for (const auto& [code, name] : kLanguages)
        if (code == base)
            return base == language ? String(name) : Format("{} ({})", name, language.Slice(base.size() + 1));
    return {};
}

} // namespace xg::screens
