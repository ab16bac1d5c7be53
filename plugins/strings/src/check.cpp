#include "check.h"

#include "languages.h"
#include "message.h"

#include <xg/base/utf8.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/render/canvas.h>

#include <algorithm>

namespace xg::strings {
namespace {

using Warn = FunctionRef<void(StringView)>;

struct TextFile {
    String path, text;
};

bool HasExtension(StringView name, std::initializer_list<StringView> extensions) {
    return std::ranges::any_of(extensions, [&](StringView one) { return IsSameLanguage(FileExtension(name), one); });
}

Array<String> FilesBelow(StringView folder) {
    Result<Array<String>> files = ListFilesBelow(folder);
    return files ? std::move(*files) : Array<String>();
}

/// The code and the JSON that may name a key or a font.
Array<TextFile> ReadTextFiles(StringView project) {
    Array<TextFile> files;
    for (const StringView part : {"scripts", "code", "scenes", "assets"})
        for (const String& name : FilesBelow(JoinPath(project, part))) {
            if (!HasExtension(name, {".lua", ".cs", ".cpp", ".h", ".json"})) continue;
            String path = JoinPath(JoinPath(project, part), name);
            if (Result<String> text = ReadTextFile(path)) files.Push({std::move(path), std::move(*text)});
        }
    return files;
}

/// "pt-BR" needs no text of its own where "pt" has one.
bool HasText(const StringTable& table, const Translation& entry, size_t language) {
    if (entry.texts.empty()) return false;
    const size_t shown = xg_strings_choose(&table, &entry, table.languages[language]);
    return !entry.texts[shown].empty() &&
           IsSameLanguage(BaseLanguage(table.languages[shown].View()), BaseLanguage(table.languages[language].View()));
}

void CheckEntry(const Project& project, size_t index, Warn warn) {
    const StringTable& table = project.table;
    const Translation& entry = table.strings[index];
    String missing;
    std::set<std::string> firstNames;
    for (size_t language = 0; language < table.languages.size(); ++language) {
        const String& name = table.languages[language];
        if (!HasText(table, entry, language)) missing += Format("{}{}", missing.empty() ? "" : ", ", name);
        if (language >= entry.texts.size()) continue;
        const MessageFacts facts = ExamineMessage(entry.texts[language], name);
        const auto complain = [&](StringView problem) {
            warn(Format(R"({}: "{}" in {}: {})", project.sources.PlaceOf(index, language), entry.key.View(), name,
                        problem));
        };
        if (!facts.problem.empty()) complain(facts.problem);
        if (language == 0) firstNames = facts.names;
        for (const std::string& used : facts.names)
            if (!firstNames.contains(used) && entry.texts[0].View() != entry.key.View())
                complain(Format("it uses {{{}}}, which the text in {} does not", used, table.languages[0]));
    }
    if (!missing.empty())
        warn(Format(R"({}: the key "{}" is missing in {})", project.sources.PlaceOf(index, 0), entry.key.View(),
                    missing));
}

/// The key in `Translate("key")` or `Translate(engine, "key")`, if the whole of it is written there.
std::string_view KeyOfCall(std::string_view rest) {
    if (rest.starts_with("Markup")) rest.remove_prefix(6);
    const size_t quote = rest.substr(0, 48).find_first_of("\"')\n");
    if (!rest.starts_with('(') || quote == rest.npos || (rest[quote] != '"' && rest[quote] != '\'')) return {};
    const char before = rest[rest.find_last_not_of(' ', quote - 1)];
    const size_t end = rest.find_first_of(std::string{rest[quote], '\\', '\n'}, quote + 1);
    const size_t after = end == rest.npos ? end : rest.find_first_not_of(' ', end + 1);
    const bool isWhole = after != rest.npos && rest[end] == rest[quote] && (rest[after] == ')' || rest[after] == ',');
    const bool isKey = before == '(' || (before == ',' && rest.substr(0, quote).find("ngine") != rest.npos);
    return isWhole && isKey ? rest.substr(quote + 1, end - quote - 1) : std::string_view();
}

void CheckKeysInCode(const StringTable& table, const TextFile& file, Warn warn) {
    constexpr std::string_view kCall = "Translate";
    const std::string_view text = file.text.View();
    size_t line = 1, counted = 0;
    for (size_t at = text.find(kCall); at != text.npos; at = text.find(kCall, at + 1)) {
        const std::string_view key = KeyOfCall(text.substr(at + kCall.size()));
        if (key.empty() || xg_strings_find(&table, key)) continue;
        line += static_cast<size_t>(std::count(text.begin() + counted, text.begin() + at, '\n'));
        counted = at;
        warn(Format(R"({}:{}:{}: the key "{}" is missing from the string table)", file.path, line,
                    at - text.rfind('\n', at), key));
    }
}

/// Words that are joined by dots or underscores, as in "menu.play". It passes over "v1.2" and "example.com".
bool LooksLikeKey(std::string_view text) {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const size_t firstWord = text.find_first_not_of(kLetters);
    if (firstWord == text.npos || firstWord < 2 || text.find_first_of("._") == text.npos) return false;
    for (const std::string_view ending : {".", "_", ".com", ".org", ".net", ".io"})
        if (text.ends_with(ending)) return false;
    return text.find_first_not_of(std::string(kLetters) + "0123456789._-") == text.npos && text.find("..") == text.npos;
}

/// Those that are not in `seen` yet.
String LackingCharacters(Canvas& canvas, StringView text, AssetRef<Font> font, std::set<std::string>& seen) {
    String lacking;
    if (text.empty() || !canvas.CanDraw("a") || canvas.CanDraw(text, font)) return lacking;
    for (const TextCell& cell : canvas.MapText(text).cells) {
        const StringView character = text.Slice(cell.begin, cell.end - cell.begin);
        if (seen.emplace(character).second && !canvas.CanDraw(character, font)) lacking += character;
    }
    return lacking;
}

class FontChecker {
public:
    FontChecker(const Project& checked, Span<const TextFile> files)
        : project(checked), library({.root = JoinPath(project.folder, "assets")}), canvas(library) {
        Array<AssetRef<Font>> used(project.fallbackFonts);
        for (const String& name : FilesBelow(JoinPath(project.folder, "assets"))) {
            if (!HasExtension(name, {".ttf", ".otf", ".ttc"})) continue;
            const auto namesIt = [&](const TextFile& file) {
                return std::string_view(file.text.View()).find(name.c_str()) != std::string_view::npos;
            };
            (std::ranges::any_of(files, namesIt) ? used : unused).Push(AssetRef<Font>(name.View()));
        }
        canvas.SetFallbackFonts(used);
    }

    /// Each character is named once, at its first use.
    void Check(size_t entry, size_t language, Warn warn) {
        const Translation& translation = project.table.strings[entry];
        const String lacking = LackingCharacters(canvas, translation.texts[language], {}, seen);
        if (lacking.empty()) return;
        const auto* spare =
            std::ranges::find_if(unused, [&](AssetRef<Font> font) { return canvas.CanDraw(lacking, font); });
        warn(Format(
            R"({}: no font of the project has "{}", which "{}" needs in {}; add {} to "fallbackFonts" in project.json)",
            project.sources.PlaceOf(entry, language), lacking, translation.key.View(),
            project.table.languages[language], spare == unused.end() ? "one" : spare->Name()));
    }

private:
    const Project& project;
    AssetLibrary library;
    Canvas canvas;
    Array<AssetRef<Font>> unused;
    std::set<std::string> seen;
};

} // namespace

ShownTextChecker::ShownTextChecker(const Project& project)
    : table(project.table), library({.root = JoinPath(project.folder, "assets")}), canvas(library) {
    canvas.SetFallbackFonts(project.fallbackFonts);
}

void ShownTextChecker::Check(StringView text, AssetRef<Font> font, bool isLiteral, Warn warn) {
    if (!isLiteral && xg_strings_find(&table, text)) return; // its translations are checked where they are written
    if (!isLiteral && !table.strings.empty() && LooksLikeKey(text))
        warn(Format(R"(the text "{}" looks like a key, but no translation file has it)", text));
    std::set<std::string> seen;
    if (const String lacking = LackingCharacters(canvas, text, font, seen); !lacking.empty())
        warn(Format(
            R"(no font of the project has "{}", which the text "{}" needs; add one to "fallbackFonts" in project.json)",
            lacking, text));
}

Result<> CheckTexts(const Project& project, Warn warn) {
    for (const String& warning : project.sources.warnings) warn(warning);
    const StringTable& table = project.table;
    if (table.strings.empty()) return {};

    const Array<TextFile> files = ReadTextFiles(project.folder);
    for (const TextFile& file : files)
        if (!HasExtension(file.path, {".json"})) CheckKeysInCode(table, file, warn);
    FontChecker fonts(project, files);
    for (size_t entry = 0; entry < table.strings.size(); ++entry) {
        CheckEntry(project, entry, warn);
        for (size_t language = 0; language < Min(table.languages.size(), table.strings[entry].texts.size()); ++language)
            fonts.Check(entry, language, warn);
    }
    return {};
}

} // namespace xg::strings
