// The pages are entities in scenes/interface.scene.json. These components say what each is for.
// The pause menu, the options, the save slots and the lobby are the engine's ready-made screens.
#pragma once

#include "messages.h"
#include "stage.h"

#include <xg/audio.h>
#include <xg/gameplay.h>
#include <xg/gameplay/screens.h>
#include <xg/runtime/engine.h>

namespace arena {

XG_STRUCT() struct Page {
    XG_FIELD() Phase phase = Phase::Title; ///< the page shows in this phase
};

XG_ENUM() enum class Choice : uint8_t { Play, PlayGently, Host, Title };

XG_STRUCT() struct MenuItem {
    XG_FIELD() Choice choice = Choice::Play;
};

XG_STRUCT() class Menus : public xg::ScriptModule {
public:
    XG_DISPATCH_GROUP(Input)

    XG_FIELD() Phase phase = Phase::Title;
    XG_FIELD(tooltip="seconds before the page appears") float delay = 0;

    xg::Result<> Init(xg::ScriptEngine*) override;
    void Update(float dt) override;

private:
    void OnStanding(const Standing& standing);
    xg::Result<> Choose(Choice choice);

    Stage* stage = nullptr;
    xg::ecs::World* world = nullptr;
    xg::Engine* engine = nullptr;
    xg::Audio* audio = nullptr;
    xg::Screens* screens = nullptr;
};

} // namespace arena

#include "menus.generated.h"
