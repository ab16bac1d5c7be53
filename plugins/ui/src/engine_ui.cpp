#include "engine_ui.h"

#include "apply.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>
#include <xg/platform/text_input.h>
#include <xg/reflect/binary.h>
#include <xg/runtime/local.h>
#include <xg/runtime/module_access.h>
#include <xg/runtime/together.h>

namespace xg::ui {
namespace {

Result<ScreenPoint> Project(const Simulation& simulation, const UiFollow& follow) {
    XG_TRY_ASSIGN(const Transform pose, simulation.Pose(follow.target));
    return simulation.WorldToScreen(pose.position + follow.offset);
}

/// On the Main domain, so that they arrive before the next Update and are no input to a later one.
Result<> Announce(const ScriptEngine& scripts, Span<const UiEvent> events) {
    if (events.empty()) return {};
    return Check(xg_script_run(scripts.Id(), ScriptId::Root, "sending a UiEvent", [&] {
        for (const UiEvent& event : events) scripts.SendToAll(event);
        return Code::Ok;
    }));
}

} // namespace

EngineUi::EngineUi(PluginSetup& setup, std::shared_ptr<const Theme> projectTheme, StringView projectThemePath)
    : engine(setup.GetEngine().Id()), shared(setup.Get<ecs::World>()), input(setup.Get<Input>()),
      settings(setup.Get<PlayerSettings>()), strings(setup.Get<StringTable>()), gameWindow(setup.Get<GameWindow>()),
      window(setup.Find<Window>()), forcedLanguage(setup.Options().arguments.Text("--language")),
      watches(setup.Options().watch), theme(std::move(projectTheme)), themePath(projectThemePath) {
    clipboard.read = [this] {
        const Result<String> text = gameWindow.Clipboard();
        return text ? *text : String();
    };
    clipboard.write = [this](StringView text) { (void)gameWindow.SetClipboard(text); };
    if (window) router.letterOf = [this](Key key) { return xg_window_key_character(window->Id(), key); };
    Prepare(shared.Get<WorldUi>());
}

void EngineUi::Prepare(WorldUi& ui) {
    if (std::exchange(ui.engine, engine.Id()) == EngineId()) {
        ui.strings = &strings;
        ui.controller.clipboard = &clipboard;
        ui.surface.project = [id = engine.Id()](const UiFollow& follow) { return Project(Simulation(id), follow); };
    }
    const String& language = forcedLanguage.empty() ? settings.language : forcedLanguage;
    if (ui.language != language) ui.language = language;
    ui.scale = settings.UiScale();
    if (!ui.surface.hasOwnTheme) ui.surface.SetTheme(theme);
}

Span<WorldUi* const> EngineUi::Refresh() {
    size_t count = 0;
    if (const ecs::WorldId local = xg_local_world(engine.Id()); local != ecs::WorldId())
        worlds[count++] = &ecs::World(local).Get<WorldUi>();
    worlds[count++] = &shared.Get<WorldUi>();
    Vec2 pixels;
    xg_engine_view_size(engine.Id(), &pixels);
    for (WorldUi* ui : Span(worlds, count)) {
        Prepare(*ui);
        ui->Refresh(pixels);
    }
    return {worlds, count};
}

void EngineUi::Filter(const InputBatch& batch) {
    const Span<WorldUi* const> all = Refresh();
    Controller* controllers[std::extent_v<decltype(worlds)>] = {};
    for (size_t index = 0; index < all.size(); ++index) controllers[index] = &all[index]->controller;
    // A tool resizes the game with an event, which is not in the Input yet.
    for (const Event& event : batch.events)
        for (WorldUi* ui : event.kind == EventKind::Resized ? all : Span<WorldUi* const>()) ui->Refresh(event.position);
    if (window && !batch.events.empty()) router.ignoresMouse = window->State().relativeMouse;
    router.Route({controllers, all.size()}, batch);
    if (window) FollowEditing(all);
}

void EngineUi::FollowEditing(Span<WorldUi* const> all) {
    const WindowId id = window->Id();
    for (WorldUi* ui : all) {
        Surface& surface = ui->surface;
        const Node* field =
            surface.now.hasKeys && ui->controller.IsEnabled() ? surface.tree.Find(surface.now.edited) : nullptr;
        if (!field) continue;
        if (!gameTookText) {
            gameTookText = xg_window_takes_text(id);
            (void)window->SetTextInput(true);
        }
        xg_window_composition(id, &surface.now.composition);
        const FieldLine line = LineOf(surface, *field, field->style->Normal());
        const Vec2 corner = Vec2{line.origin.x + line.map.CaretAt(line.compositionStart).x, field->rect.position.y} *
                            surface.pixelsPerUnit;
        const Vec2 size = Vec2{1, field->rect.size.y} * surface.pixelsPerUnit;
        if (const Vec4 place{corner.x, corner.y, size.x, size.y}; std::exchange(caretPlace, place) != place)
            (void)xg_window_set_text_area(id, &corner, &size);
        return;
    }
    if (gameTookText && !*gameTookText) (void)window->SetTextInput(false);
    gameTookText.reset();
    caretPlace = {};
}

Result<> EngineUi::StepShared(const Step& step) {
    WorldUi& ui = shared.Get<WorldUi>();
    const bool isTogether = xg_together_is_ticking(engine.Id());
    if (step.isRepeated && !isTogether) ui.controller.Reset();
    Array<UiEvent> events = TakeForOneUpdate(ui.surface.pending);
    Array<uint8_t> bytes;
    if (!events.empty()) {
        XG_TRY_ASSIGN(bytes, ToBinary(events));
    }
    if (xg_engine_add_input(engine.Id(), "xg.ui", &bytes) == Code::Unsupported) {
        Prepare(ui);
        return Announce(engine.Scripts(), ui.Update(input));
    }
    if (isTogether) {
        // These may be another machine's. This one's own come back in a later tick.
        Result<Array<UiEvent>> given = bytes.empty() ? Array<UiEvent>() : FromBinary<Array<UiEvent>>(bytes);
        events = given ? std::move(*given) : Array<UiEvent>();
    } else if (events.empty() && !bytes.empty()) {
        XG_TRY_ASSIGN(events, FromBinary<Array<UiEvent>>(bytes));
    }
    Apply(shared, events);
    return Announce(engine.Scripts(), events);
}

void EngineUi::StepLocal() {
    ecs::World local(xg_local_world(engine.Id()));
    WorldUi& ui = local.Get<WorldUi>();
    Prepare(ui);
    const Array<UiEvent> events = TakeForOneUpdate(ui.surface.pending);
    Apply(local, events);
    (void)Announce(ScriptEngine(xg_local_scripts(engine.Id())), events);
}

void EngineUi::WatchFiles() {
    constexpr double kSecondsBetweenLooks = 0.5;
    if (NowSeconds() < nextWatch) return;
    nextWatch = NowSeconds() + kSecondsBetweenLooks;
    for (WorldUi* ui : Refresh()) ui->surface.Invalidate(); // a font or a picture may have been reloaded
    const Result<String> text = themePath.empty() ? String() : ReadTextFile(themePath);
    if (!text || std::exchange(themeText, *text) == *text) return;
    if (const auto parsed = Theme::Parse(*text, themePath)) {
        theme = *parsed;
    } else {
        LogError("{}; keeping the theme that was loaded", parsed.Message());
    }
}

void EngineUi::Draw() {
    if (watches) WatchFiles();
    const Span<WorldUi* const> all = Refresh();
    for (size_t index = all.size(); index-- > 0;) all[index]->surface.Draw();
}

} // namespace xg::ui
