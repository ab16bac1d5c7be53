#pragma once

#include <xg/gameplay/actions.h>
#include <xg/physics2d.h>
#include <xg/render/canvas.h>
#include <xg/runtime/engine.h>
#include <xg/scene/components.h>
#include <xg/sprites/sprites.h>
#include <xg/tiles.h>

namespace Game {

// Components. An object of assets/level.tmx becomes the prefab in scenes/ that its class names, which has these.
XG_STRUCT() struct Hero {};
XG_STRUCT() struct Coin {
    XG_FIELD() int32_t points = 1;
};

// A message.
XG_STRUCT() struct Collected {
    XG_FIELD() int32_t points = 0;
};

// Modules. project.json arranges them in a tree.
XG_STRUCT() struct Mover : xg::ScriptModule {
    XG_FIELD() float speed = 120;
    XG_FIELD() float jumpSpeed = 330;

    void Update(float dt) override;
    void Collect(xg::Entity hero, xg::Entity other);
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
