// A game with the screens, whose parts a test finds by what they say.
#pragma once

#include "test.h"

#include <xg/gameplay/actions.h>
#include <xg/gameplay/screens.h>
#include <xg/gameplay/ui_controls.h>
#include <xg/platform/system.h>
#include <xg/runtime/local.h>
#include <xg/runtime/script_module.h>

#include <algorithm>
#include <optional>

namespace xg {

struct Game {
    Game() {
        SetEnvironment("XGE_DATA", folder / "data");
        Write("input.json", R"({"actions": [{"action": "jump", "controls": ["Space", "GamepadSouth"]},
            {"action": "openBag", "controls": ["B", "GamepadNorth"]},
            {"action": "pause", "controls": ["Escape", "GamepadStart"]}]})");
    }

    void Write(const std::string& file, const std::string& text) const { folder.Write("game/" + file, text); }
    void Start(const RunOptions& options) {
        engine.reset();
        engine.emplace(UNWRAP(Engine::Create({.folder = folder / "game", .options = options})));
    }

    template <class T>
    T& Get() const {
        return *engine->Scripts().GetSystem<T>(ScriptId::Root);
    }
    ecs::World Local() const { return ecs::World(xg_local_world(engine->Id())); }
    bool IsPaused() const { return Simulation(engine->Id()).IsPaused(); }
    String ControlsOf(StringView action) const {
        String all;
        for (const String& control : Get<Actions>().Controls(action)) all += Format("{} ", control);
        return all;
    }

    std::optional<Vec2> CenterOf(ecs::World world, Entity entity) const {
        const Result<UiRect> rect = FindUiRect(world, Get<Input>().screenSize, entity);
        return rect ? std::optional(rect->position + rect->size / 2) : std::nullopt;
    }
    /// The middles of the local labels that show with this text, from the top down.
    std::vector<Vec2> Places(StringView text) const {
        std::vector<Entity> labels;
        if (Local().Id() == ecs::WorldId()) return {};
        ecs::Entities(Local().Id()).ForEach([&](Entity entity, const UiLabel& label) {
            if (Get<Pools>().Read(label.text) == text) labels.push_back(entity);
        });
        std::vector<Vec2> places;
        for (const Entity label : labels)
            if (const std::optional<Vec2> center = CenterOf(Local(), label)) places.push_back(*center);
        std::ranges::sort(places, {}, &Vec2::y);
        return places;
    }
    bool Shows(StringView text) const { return !Places(text).empty(); }

    test::TempDir folder;
    std::optional<Engine> engine;
};

} // namespace xg
