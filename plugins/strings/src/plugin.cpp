#include "check.h"
#include "translation_methods.h"

#include <xg/gameplay/text_check.h>
#include <xg/render/canvas.h>
#include <xg/runtime/plugin.h>
#include <xg/runtime/plugin_files.h>

#include <optional>

namespace xg::strings {
namespace {

class StringsPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("fallbackFonts", fallbackFonts));
        XG_TRY_ASSIGN(const String jsonPath, declare.ReadFile("strings", table));
        XG_TRY(declare.ReadSettings("translations", translations));
        sources.emplace(table, jsonPath);
        for (const String& name : translations) {
            XG_TRY(declare.UseFile(name));
            if (const Result<> added = AddFile(JoinPath(declare.Folder(), name)); !added)
                declare.Complain(added.GetError());
        }
        FileChecker checker([this, folder = String(declare.Folder())](const FileCheck* check) {
            return Guard([&] { return CheckFiles(folder, *check); });
        });
        XG_TRY(Check(xg_declare_file_checker(declare.Id(), &checker)));
        return declare.AddSystems<TranslationMethods>();
    }

    Result<> Create(PluginSetup& setup) {
        Canvas& canvas = setup.Get<Canvas>();
        const PlayerSettings& settings = setup.Get<PlayerSettings>();
        canvas.SetFallbackFonts(fallbackFonts);
        const String forced = setup.Options().arguments.Text("--language");
        XG_TRY(setup.On(Moment::Draw, [this, &canvas, &settings, forced] {
            const String& language = forced.empty() ? settings.language : forced;
            canvas.SetLanguage(language.empty() && !table.languages.empty() ? table.languages[0] : language);
        }));
        return setup.Share(table);
    }

    void CheckText(StringView folder, StringView text, AssetRef<Font> font, bool isLiteral,
                   FunctionRef<void(StringView)> warn) {
        if (!shownTexts) shownTexts.emplace(Project{folder, table, *sources, fallbackFonts});
        shownTexts->Check(text, font, isLiteral, warn);
    }

private:
    Result<> AddFile(StringView path) {
        XG_TRY_ASSIGN(const String bytes, ReadTextFile(path));
        return sources->Add(path, bytes);
    }

    Result<> CheckFiles(StringView folder, const FileCheck& check) const {
        if (folder.empty() || !check.file.empty()) return {};
        for (const String& name : translations) check.count(JoinPath(folder, name));
        for (const AssetRef<Font> font : fallbackFonts)
            if (!IsFile(JoinPath(JoinPath(folder, "assets"), font.Name())))
                check.report(Code::NotFound, Format("{}: fallbackFonts: there is no assets/{}",
                                                    JoinPath(folder, "project.json"), font.Name()));
        return CheckTexts({folder, table, *sources, fallbackFonts},
                          [&](StringView message) { check.report(Code::Ok, message); });
    }

    Array<AssetRef<Font>> fallbackFonts;
    Array<String> translations;
    StringTable table;
    std::optional<Sources> sources;
    std::optional<ShownTextChecker> shownTexts;
};

} // namespace
} // namespace xg::strings

XG_PLUGIN(strings, xg::strings::StringsPlugin)

xg::Code xg_strings_check_text(xg::PluginCatalogId catalog, xg::StringView text, xg::AssetId font, bool isLiteral,
                               xg::FunctionRef<void(xg::StringView)> warn) {
    using namespace xg;
    auto* plugin = static_cast<strings::StringsPlugin*>(xg_catalog_plugin_object(catalog, "strings"));
    if (!plugin) return Fail(Code::InvalidHandle, "the catalog is null or destroyed");
    return Guard([&] { plugin->CheckText(xg_catalog_folder(catalog), text, AssetRef<Font>(font), isLiteral, warn); });
}
