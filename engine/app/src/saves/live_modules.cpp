#include "live_modules.h"

#include "../game.h"
#include "module_load.h"
#include "saved_state.h"

#include <script/internal/for_engine.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>

namespace xg::runtime {
namespace {

void AddFlat(Span<const ModuleConfig> modules, size_t parent, std::vector<ListedModule>& flat) {
    for (const ModuleConfig& module : modules) {
        flat.push_back({parent, module.name, module.type, module.fields.text});
        AddFlat(module.children, flat.size() - 1, flat);
    }
}

struct ListCheck {
    ScriptEngineId scripts;
    StringView file;
    const ProjectText& text;

    Code Run(Span<const ModuleConfig> modules, StringView path) const {
        for (const ModuleConfig& module : modules) {
            const auto key = [&](StringView name) { return Format("{}[{}].{}", path, &module - modules.data(), name); };
            const auto blame = [&](StringView name, const ResultBase& checked) -> Code {
                if (checked) return Code::Ok;
                const RawJson& place = text.At(key(name));
                return Fail(checked.GetCode(), "{}:{}:{}: {}: {}", file, place.line, place.column, key(name),
                            checked.Message());
            };
            XG_TRY(blame("name", CheckModuleName(module.name)));
            XG_TRY(blame("type", FindCreatableType(scripts, module.type)));
            const RawJson& fields = text.At(key("fields"));
            XG_TRY(CheckModuleFields(scripts, module.type,
                                     module.fields.text.empty() ? StringView() : fields.text.View(),
                                     {.file = file, .line = fields.line, .column = fields.column}));
            XG_TRY(Run(module.children, key("children")));
        }
        return Code::Ok;
    }
};

} // namespace

std::vector<ListedModule> Flatten(Span<const ModuleConfig> modules) {
    std::vector<ListedModule> flat;
    AddFlat(modules, SIZE_MAX, flat);
    return flat;
}

Result<Array<ModuleConfig>> ReadListedModules(const Game& game) {
    const StringView file = game.project.ConfigFile();
    if (file.empty()) return game.project.config.modules;
    if (GetFileInfo(file).size > kMaxProjectBytes)
        return Fail(Code::LimitExceeded, "{} is larger than {} bytes", file, kMaxProjectBytes);
    XG_TRY_ASSIGN(const String whole, ReadTextFile(file));
    const auto ignore = [](StringView) {}; // the keys of plugins are unknown here
    XG_TRY_ASSIGN(ProjectConfig config, FromJson<ProjectConfig>(whole, {.file = file, .warn = ignore}));
    const ProjectText text(whole);
    XG_TRY((ListCheck{game.scripts->Id(), file, text}.Run(config.modules, "modules")));
    return std::move(config.modules);
}

Result<bool> ReloadListedModules(Game& game) {
    XG_TRY_ASSIGN(Array<ModuleConfig> modules, ReadListedModules(game));
    std::vector<ListedModule> listed = Flatten(modules);
    if (listed == Flatten(game.project.config.modules)) return false;
    if (const StringView tiedTo = game.hooks.GetPacing().tiedTo; !tiedTo.empty())
        return Fail(Code::InvalidState, "it is not reloaded in {}, whose peers must agree on it", tiedTo);

    Snapshot before;
    XG_TRY(CaptureForReload(game, before));
    const Result<> merged = Check(game.RestartModules([&]() -> Code {
        ModuleLoad load(game, std::move(listed));
        PatchReport report;
        XG_TRY(load.Restore(before));
        return load.Finish(report);
    }));
    if (!merged) {
        (void)game.Restore(before);
        return merged.GetError();
    }
    game.project.config.modules = std::move(modules);
    return true;
}

} // namespace xg::runtime
