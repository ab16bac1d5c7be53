#pragma once

#include <xg/gameplay/actions.h>
#include <xg/render/canvas.h>
#include <xg/runtime/engine.h>
#include <xg/scene/components.h>

namespace Game {

// Components. The scenes give them to entities.
XG_STRUCT() struct Ball {};
XG_STRUCT() struct Coin {
    XG_FIELD() int32_t points = 1;
};

// A message.
XG_STRUCT() struct Collected {
    XG_FIELD() int32_t points = 0;
};

// Modules. project.json arranges them in a tree.
XG_STRUCT() struct Mover : xg::ScriptModule {
    XG_FIELD() float speed = 5;

    void Update(float dt) override;
};

XG_STRUCT() struct Score : xg::ScriptModule {
    XG_FIELD() int32_t points = 0;

    xg::Result<> Init(xg::ScriptEngine*) override;
    void Draw(float blend) override;
};

struct Bot : xg::ScriptModule {
    void Update(float dt) override;
};

} // namespace Game

#include "game.generated.h"
