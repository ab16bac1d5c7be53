// Reflected modules and systems for the tests of snapshots and of the Engine.
#pragma once

#include "probe.h"

#include <xg/ecs/typed_entity.h>
#include <xg/platform/input.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/scene_graphs.h>

namespace fixture {

XG_STRUCT() class Score : public xg::System {
public:
    XG_DECLARE_BASE_SYSTEM(Score)
    XG_FIELD() int32_t points = 0;
    std::string notes; // not reflectable, so it goes through Save and Load

    xg::Result<> Save(xg::Array<uint8_t>& bytes) const override {
        bytes.Append(xg::AsBytes(notes));
        return {};
    }
    xg::Result<> Load(xg::Bytes bytes) override {
        notes = xg::AsText(bytes);
        return {};
    }
};

/// Needs an argument, so only its parent's Init can make it.
XG_STRUCT() class Sentry : public xg::ScriptModule {
public:
    explicit Sentry(int32_t strength) : health(strength) {}
    XG_FIELD() int32_t health;

    xg::Result<> Init(xg::ScriptEngine*) override {
        On<Letter>([this](const Letter& letter) { GetSystem<Score>()->notes += letter.text.c_str(); });
        return On<Ping>([this](const Ping& ping) {
            health -= ping.value;
            ++GetSystem<Score>()->points;
        });
    }
};

XG_STRUCT() class Level : public xg::ScriptModule {
public:
    XG_FIELD(range=(0, 100)) int32_t sentries = 2;
    XG_FIELD() xg::ScriptId lastSentry{};

    xg::Result<> Init(xg::ScriptEngine* engine) override {
        XG_TRY(engine->RegisterSystem<Score>(this));
        for (int32_t index = 0; index < sentries; ++index) {
            XG_TRY_ASSIGN(lastSentry, AddChild<Sentry>("sentry", 10));
        }
        return {};
    }
};

/// Owns an actor, walks it with the arrow keys, and leaves a trail of entities.
XG_STRUCT() class Walker : public xg::ScriptModule {
public:
    XG_FIELD() float speed = 60;
    XG_FIELD() xg::ActorID actor;
    XG_FIELD() xg::Text motto, greeting;

    xg::Result<> Init(xg::ScriptEngine*) override {
        XG_TRY(Require(input, entities, transforms, pools));
        actor = GetSystem<xg::ActorRegistry>()->Create();
        motto = pools->Intern("starting");
        return transforms->Add(actor);
    }
    void Update(float dt) override {
        transforms->Get(actor)->position.x += input->Axis(xg::Key::Left, xg::Key::Right) * speed * dt;
        if (!GetRandom().Chance(0.3f)) return;
        entities->Create(*transforms->Read(actor));
        motto = pools->Intern(xg::Format("step {}", Scripts().TickCount()));
    }

    const xg::Input* input = nullptr;
    xg::ecs::Entities* entities = nullptr;
    xg::TransformGraph* transforms = nullptr;
    xg::Pools* pools = nullptr;
};

XG_ENTITY(xg::Transform) struct Crate {};

struct Bot : xg::ScriptModule {
    void Update(float) override {
        if (GetRandom().Chance(0.2f)) GetSystem<xg::InputQueue>()->Hold(xg::Key::Right, GetRandom().Chance(0.7f));
    }
};

} // namespace fixture

#include "level.generated.h"
