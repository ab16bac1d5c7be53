// The pages are entities in scenes/interface.scene.json. These components say what each is for.
#pragma once

#include "messages.h"
#include "stage.h"

#include <xg/audio.h>
#include <xg/gameplay.h>
#include <xg/runtime/engine.h>

namespace arena {

XG_STRUCT() struct Page {
    XG_FIELD() Phase phase = Phase::Title; ///< the page shows in this phase
    XG_FIELD() bool isSettings = false;    ///< the settings page, which has no phase
};

XG_ENUM() enum class Choice : uint8_t {
    Play,
    PlayGently,
    Continue,
    Resume,
    Save,
    Settings,
    Back,
    Title,
    Quit,
    Volume,
    Quality,
    Language,
    Bind,
    Host
};

XG_STRUCT() struct MenuItem {
    XG_FIELD() Choice choice = Choice::Back;
    XG_FIELD() xg::Text subject; ///< a bus or an action
};

XG_STRUCT() class Menus : public xg::ScriptModule {
public:
    XG_DISPATCH_GROUP(Input)

    XG_FIELD() Phase phase = Phase::Title;
    XG_FIELD() bool inSettings = false;
    XG_FIELD() bool hasSave = false;
    XG_FIELD(tooltip="seconds before the page appears") float delay = 0;
    XG_FIELD(tooltip="the item that waits for a key") xg::Entity binding;

    xg::Result<> Init(xg::ScriptEngine*) override;
    void Update(float dt) override;

private:
    xg::Result<> HandleInput(xg::UiState& ui);
    xg::Result<> Choose(xg::Entity entity, const MenuItem& item);
    void ShowSettings();

    Stage* stage = nullptr;
    xg::ecs::World* world = nullptr;
    xg::Engine* engine = nullptr;
    xg::Actions* actions = nullptr;
    xg::Audio* audio = nullptr;
    xg::PlayerSettings* settings = nullptr;
    const xg::StringTable* strings = nullptr;
};

} // namespace arena

#include "menus.generated.h"
