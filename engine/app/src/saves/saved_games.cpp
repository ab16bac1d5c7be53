// Loading a whole game.
#include "../game.h"

#include "../input_section.h"
#include "saved_state.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::runtime {

Code Game::Restore(const Snapshot& snapshot, bool dropUnknown) {
    const RestoreOptions how{.types = project.types.Id(), .dropUnknown = dropUnknown};
    return RestartModules([&]() -> Code { return snapshotter.Restore(snapshot, how).GetError(); });
}

Code Game::Load(StringView path) {
    if (together.IsPlaying()) return Fail(Code::InvalidState, "no game is loaded while it is played with others");
    FinishWrites();
    loadUsedPrevious = false;
    Array<uint8_t> state;
    const auto expand = [&](const internal::SaveFile& file) -> Result<> {
        XG_TRY_ASSIGN(state, file.State());
        return {};
    };
    XG_TRY_ASSIGN(const String damage, saves.Read(path, expand));
    if (!damage.empty()) LogWarning("{}; turning to the save before it", damage);
    auto& input = world.Get<Input>();
    auto& queue = world.Get<InputQueue>();
    const Input held = AfterAllEvents(input, queue);

    const Result<Snapshot> before = snapshotter.Capture();
    PatchReport report;
    Result<> restored = Check(RestoreState(*this, state, report));
    const bool wasSavedWithBot = FindBot() != ScriptId::None;
    if (restored) restored = Check(SetBot(options.autoplay));
    if (!restored) {
        // Some faults show only once the state is being replaced, such as an Init that fails.
        const Result<uint64_t> now = snapshotter.Hash();
        if (before && (!now || *now != before->Hash())) (void)Restore(*before);
        return Fail(restored.GetCode(), "cannot load {}: {}", path, restored.Message());
    }

    NoteChange("a saved game was loaded");
    loadUsedPrevious = !damage.empty();
    lastLoad = {std::move(report.leftOut), std::move(report.taken), report.savedVersion, loadUsedPrevious};
    heldFrame.reset();
    input.screenSize = screenSize;
    // A bot goes on with the keys that it held. What anyone else held when saving would stay pressed for ever.
    if (options.autoplay && !wasSavedWithBot) queue = EventsToReach(input, {});
    if (!options.autoplay && (window || wasSavedWithBot)) queue = EventsToReach(input, held);
    return Code::Ok;
}

/// A save from before the input section named the bot has it as the last module of that type at the top of the
/// tree, unless project.json lists that many.
ScriptId Game::FindBot() const {
    if (bot) return *bot;
    const ProjectConfig& config = project.config;
    auto listed = std::ranges::count(config.modules, config.bot, &ModuleConfig::type);
    ScriptId found = ScriptId::None;
    for (const ScriptId module : scripts->ChildrenOf(ScriptId::Root))
        if (scripts->Info(module).type == config.bot.View() && listed-- <= 0) found = module;
    return found;
}

Code Game::SetBot(bool isWanted) {
    const ScriptId present = FindBot();
    if ((present != ScriptId::None) == isWanted) return Code::Ok;
    return RestartModules([&]() -> Code {
        bot = ScriptId::None;
        if (isWanted) {
            XG_TRY_ASSIGN(bot, scripts->Add({.typeName = project.config.bot}));
        } else if (scripts->Info(present).state != ScriptState::Missing) {
            XG_TRY(scripts->Remove(present));
        }
        return Code::Ok;
    });
}

} // namespace xg::runtime
