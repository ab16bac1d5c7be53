#include "menus.h"

#include <xg/platform/file.h>

namespace arena {

using namespace xg;

/// The choice after `current`, wrapping round at the end. An unknown choice counts as the first.
static String After(const String& current, Span<const String> all) {
    size_t index = all.size();
    while (index > 1 && all[index - 1] != current) --index;
    return all.empty() ? current : all[index % all.size()];
}

Result<> Menus::Init(ScriptEngine*) {
    XG_TRY(Require(stage, world, engine, actions, audio, settings, strings));
    On<Standing>([this](const Standing& standing) {
        // The menu waits a moment after a round ends, so that the player can see it and release the keys.
        if (std::exchange(phase, standing.phase) != standing.phase && phase >= Phase::Won) delay = 1.5f;
    });
    const RunOptions& options = engine->Options();
    hasSave = !options.headless && IsFile(engine->SavePath());
    if ((options.headless || options.autoplay) && !options.net.dedicated && options.net.connect.empty())
        Send(NewRound{}, Route::ToParent());
    return {};
}

void Menus::Update(float dt) {
    delay = Max(0.0f, delay - dt);
    if (const Result<> done = HandleInput(world->Get<UiState>()); !done) LogError("{}", done.Message());
    if (inSettings) ShowSettings();
    stage->entities.ForEach([&](const Page& page, UiElement& element) {
        element.visible = delay == 0 && (inSettings ? page.isSettings : !page.isSettings && page.phase == phase);
    });
    stage->entities.ForEach([&](const MenuItem& item, UiElement& element) {
        const bool needsOffline =
            item.choice == Choice::Continue || item.choice == Choice::Save || item.choice == Choice::Host;
        element.visible = (item.choice != Choice::Continue || hasSave) &&
                          (!needsOffline || stage->network.State() == NetState::Offline);
    });
}

Result<> Menus::HandleInput(UiState& ui) {
    const ecs::Entities& entities = stage->entities;
    if (const auto* waiting = entities.Get<MenuItem>(binding)) {
        const StringView control = actions->PressedControl();
        if (control.empty()) return {};
        binding = {};
        ui.enabled = true;
        if (control != "Escape") XG_TRY(actions->Rebind(stage->pools.Read(waiting->subject), control));
        return engine->SaveSettings();
    }
    if (actions->WasPressed("pause") && !std::exchange(inSettings, false) &&
        (phase == Phase::Playing || phase == Phase::Paused))
        return Send(ChangePhase{phase == Phase::Playing ? Phase::Paused : Phase::Playing}, Route::ToParent());
    const Entity used = ui.activated ? ui.activated : ui.changed;
    if (!entities.Has<MenuItem>(used)) return {};
    audio->Play("sounds/click.wav");
    return Choose(used, *entities.Get<MenuItem>(used));
}

Result<> Menus::Choose(Entity entity, const MenuItem& item) {
    switch (item.choice) {
    case Choice::Host: XG_TRY(stage->network.Host()); [[fallthrough]];
    case Choice::Play:
    case Choice::PlayGently: return Send(NewRound{item.choice == Choice::PlayGently}, Route::ToParent());
    case Choice::Resume: return Send(ChangePhase{Phase::Playing}, Route::ToParent());
    case Choice::Title: return Send(ChangePhase{Phase::Title}, Route::ToParent());
    case Choice::Continue: return engine->LoadGame(engine->SavePath());
    case Choice::Save:
        // The save is made as this tick ends, so Continue goes straight back into the fight.
        hasSave = true;
        XG_TRY(engine->SaveGame(engine->SavePath()));
        return Send(ChangePhase{Phase::Playing}, Route::ToParent());
    case Choice::Quit: engine->Quit(); return {};
    case Choice::Settings:
    case Choice::Back: inSettings = item.choice == Choice::Settings; return {};
    case Choice::Bind:
        binding = entity;
        world->Get<UiState>().enabled = false;
        return {};
    case Choice::Volume:
        settings->Volume(stage->pools.Read(item.subject)) = stage->entities.Get<const UiSlider>(entity)->value;
        break;
    case Choice::Quality:
        settings->quality = settings->quality.empty() ? "low" : After(settings->quality, {"low", "medium", "high"});
        break;
    case Choice::Language: settings->language = After(settings->language, strings->languages); break;
    }
    return engine->SaveSettings();
}

void Menus::ShowSettings() {
    Pools& pools = stage->pools;
    stage->entities.ForEach([&](Entity entity, const MenuItem& item, UiLabel& label, UiSlider* slider) {
        if (slider) slider->value = settings->Volume(pools.Read(item.subject));
        if (item.choice == Choice::Quality)
            label.value = pools.Intern(settings->quality.empty() ? "automatic" : settings->quality);
        if (item.choice != Choice::Bind) return;
        const Array<String> controls = actions->Controls(pools.Read(item.subject));
        label.value = pools.Intern(entity == binding || controls.empty() ? "pressKey" : controls[0]);
    });
}

} // namespace arena
