// An Engine with no window, whose UI a test works as a player would.
#pragma once

#include "test.h"

#include <xg/base/utf8.h>
#include <xg/gameplay/settings.h>
#include <xg/gameplay/ui_controls.h>
#include <xg/runtime/local.h>
#include <xg/runtime/script_module.h>

#include <optional>

/// Keeps the UiEvents of its side, less those that only follow the pointer.
struct Listener : xg::ScriptModule {
    explicit Listener(std::vector<xg::UiEvent>& into) : heard(into) {}
    xg::Result<> Init(xg::ScriptEngine*) override {
        return On<xg::UiEvent>([this](const xg::UiEvent& event) {
            if (event.kind != xg::UiEventKind::Focused && event.kind != xg::UiEventKind::Held) heard.push_back(event);
        });
    }
    std::vector<xg::UiEvent>& heard;
};

class Screen {
public:
    explicit Screen(const std::string& project = "{}") { folder.Write("project.json", project); }

    void Open(xg::RunOptions options = {}) {
        engine.reset();
        if (options.renderer.empty()) options.renderer = "none";
        options.headless = true;
        engine.emplace(UNWRAP(xg::Engine::Create({.folder = folder.Path(), .options = options})));
        entities = Get<xg::ecs::Entities>();
    }
    /// Opens it, and fills `heard`.
    void Listen() {
        Open();
        REQUIRE_OK(engine->Scripts().Add<Listener>(xg::ScriptId::Root, "", heard));
    }

    template <class T>
    T& Get() const {
        return *engine->Scripts().GetSystem<T>(xg::ScriptId::Root);
    }
    template <class T>
    const T& Read(xg::Entity entity) const {
        return *entities.Get<T>(entity);
    }
    xg::UiState& State() const { return xg::ecs::World(entities.Id()).Get<xg::UiState>(); }
    const xg::Input& Game() const { return Get<xg::Input>(); }
    xg::Text Intern(xg::StringView text) const { return Get<xg::Pools>().Intern(text); }
    xg::StringView TextOf(xg::Entity field) const { return Get<xg::Pools>().Read(Read<xg::UiTextField>(field).text); }
    xg::List<xg::Text> Texts(xg::Span<const xg::StringView> texts) const {
        xg::List<xg::Text> list;
        for (const xg::StringView text : texts) Get<xg::Pools>().Push(list, Intern(text));
        return list;
    }

    /// The next child of the parent.
    xg::Entity Add(xg::Entity parent, xg::UiElement element, auto... components) {
        element.order = ++added;
        return entities.Create(element, xg::Parent{parent}, components...);
    }
    xg::UiRect Rect(xg::Entity entity) const {
        xg::ecs::World world(entities.Id());
        return UNWRAP(xg::FindUiRect(world, Game().screenSize, entity));
    }
    xg::Vec2 Center(xg::Entity entity) const { return Rect(entity).position + Rect(entity).size / 2; }

    void Tick(xg::Span<const xg::Event> events = {}) {
        Get<xg::InputQueue>().Push(events);
        do {
            REQUIRE_OK(engine->Tick());
        } while (Get<xg::InputQueue>().Pending() > 0);
    }
    void Wait(int ticks) {
        while (ticks-- > 0) Tick();
    }
    void Tap(xg::Key key) { Tick({xg::Event::KeyDown(key), xg::Event::KeyUp(key)}); }
    void Tap(xg::PadControl control) { Tick({xg::Event::Pad(0, control, 1), xg::Event::Pad(0, control, 0)}); }
    void Tap(xg::Key held, xg::Key key) {
        Tick({xg::Event::KeyDown(held), xg::Event::KeyDown(key), xg::Event::KeyUp(key), xg::Event::KeyUp(held)});
    }
    void MoveTo(xg::Vec2 pixel) { Tick({xg::Event::MouseMove(pixel, {1, 1})}); }
    void Click(xg::Vec2 pixel) {
        MoveTo(pixel);
        Tap(xg::Key::MouseLeft);
    }
    void Drag(xg::Vec2 from, xg::Vec2 to) {
        MoveTo(from);
        Tick({xg::Event::KeyDown(xg::Key::MouseLeft)});
        MoveTo(to);
        Tick({xg::Event::KeyUp(xg::Key::MouseLeft)});
    }
    void Type(std::u32string_view text) {
        xg::Array<xg::Event> events;
        for (const char32_t character : text) events.Push(xg::Event::Text(character));
        Tick(events);
    }

    test::TempDir folder;
    std::vector<xg::UiEvent> heard;
    std::optional<xg::Engine> engine;
    /// Those that the calls above work on: the shared ones, unless a test sets this.
    xg::ecs::Entities entities{xg::ecs::WorldId()};

private:
    int32_t added = 0;
};
