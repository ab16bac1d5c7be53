// A small game, running in this process at 64 ticks a second, so that times are exact.
#pragma once

#include "test.h"

#include <xg/gameplay/time_scale.h>
#include <xg/gameplay/timers.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/script_module.h>
#include <xg/scene/components.h>

#include <functional>
#include <optional>

namespace play {

XG_ENUM() enum class Mode : uint32_t { Off, On };

XG_STRUCT() struct Dials {
    XG_FIELD() float values[64] = {};
    XG_FIELD() uint8_t level = 0;
    XG_FIELD() double exact = 0;
    XG_FIELD() xg::Color tint;
    XG_FIELD() Mode mode = Mode::Off;
    XG_FIELD() xg::Text label;
    XG_FIELD() xg::List<int32_t> list;
};

XG_STRUCT() struct Ping {
    XG_FIELD() int32_t number = 0;
};

struct Go {};

XG_STRUCT() class Owner : public xg::ScriptModule {
public:
    XG_FIELD() float volume = 0;
    XG_FIELD() xg::Array<float> gains;
    XG_FIELD() int32_t calls = 0;
    /// Init starts a timer that calls Count each tick.
    XG_FIELD() bool startsInInit = false;
    std::vector<int32_t> pings;
    std::function<void()> onCall;

    xg::Result<> Init(xg::ScriptEngine*) override {
        if (startsInInit) XG_TRY(GetSystem<xg::Timers>()->Every(this, 0, "Count"));
        return On<Ping>([this](const Ping& ping) { pings.push_back(ping.number); });
    }
    XG_METHOD() void Count() {
        ++calls;
        if (onCall) onCall();
    }
    XG_METHOD() xg::Result<> Break() { return xg::Fail(xg::Code::Failed, "it broke"); }
};

/// The stored form of a sequence, for a test that damages it.
XG_STRUCT() struct StoredProgress {
    XG_FIELD() uint32_t stage = 0;
    XG_FIELD() double elapsed = 0;
    XG_FIELD() uint32_t cursor = 0;
    XG_FIELD() int32_t loop = 0;
};

XG_STRUCT() struct StoredRun {
    XG_FIELD() uint64_t id = 1;
    XG_FIELD() uint64_t owner = 0;
    XG_FIELD() xg::Array<xg::SequenceStep> steps;
    XG_FIELD() xg::Array<StoredProgress> progress;
};

constexpr float kTick = 1.0f / 64;

struct Game {
    explicit Game(float ticksASecond = 64);

    /// Makes a new Engine, with one Owner.
    void Start();
    void Tick(int ticks = 1) {
        while (ticks-- > 0) REQUIRE_OK(engine->Tick());
    }
    /// Saves, and loads that into a new Engine.
    void SaveAndRestart();

    template <class T>
    T& Get() const {
        return *engine->Scripts().GetSystem<T>(xg::ScriptId::Root);
    }
    xg::Timers& Timers() const { return Get<xg::Timers>(); }
    xg::ecs::Entities& Entities() const { return Get<xg::ecs::Entities>(); }
    float& Scale() const { return Get<xg::ecs::World>().Get<xg::TimeScale>().value; }
    Owner& Module() const { return *engine->Scripts().Get<Owner>(owner); }
    xg::Sequence Steps() const { return Timers().NewSequence(owner); }
    uint64_t Hash() const { return UNWRAP(engine->StateHash()); }
    uint64_t Errors() const { return engine->Scripts().ErrorCount(); }

    test::TempDir folder;
    xg::ProjectConfig config;
    std::optional<xg::Engine> engine;
    xg::ScriptId owner{};
};

} // namespace play

#include "game.generated.h"
