#pragma once

#include "messages.h"
#include "stage.h"

#include <xg/navigation.h>
#include <xg/physics.h>
#include <xg/runtime/script_module.h>

namespace arena {

XG_STRUCT() struct Wave {
    XG_FIELD(range=(1, 500)) uint32_t count = 1;
    XG_FIELD(range=(0.05, 60), tooltip="seconds between slimes") float interval = 1;
    XG_FIELD(tooltip="prefabs, taken in turn") xg::Array<xg::String> kinds;
    XG_FIELD(tooltip="a prefab that comes first") xg::String leader;
};

/// Sends the waves that project.json lists through the gates, and leads each slime to the nearest hero.
XG_STRUCT() class Enemies : public xg::ScriptModule {
public:
    XG_FIELD() xg::Array<Wave> waves;
    XG_FIELD() uint32_t wave = 0; ///< counting from 1
    XG_FIELD() uint32_t sent = 0;
    XG_FIELD() float wait = 0;
    XG_FIELD() bool playing = false;

    xg::Result<> Init(xg::ScriptEngine*) override;
    void Update(float dt) override;

private:
    xg::Result<> SendNext();
    xg::Result<> Spawn(xg::StringView kind, xg::Vec3 position);
    void Steer(Slime& slime, xg::NavAgent& agent, xg::RigidBody& body, xg::Transform& place, float dt);
    xg::Result<> OnBlow(const Blow& blow);

    Stage* stage = nullptr;
    const xg::Physics* physics = nullptr;
    xg::Array<xg::Entity> struck;
};

} // namespace arena

#include "enemies.generated.h"
