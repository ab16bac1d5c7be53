#pragma once

#include "sources.h"

#include <xg/runtime/plugin_local.h>

namespace xg::gameplay {

/// Fills the Sources of an Engine's Actions for each tick, as recorded input.
class Feed {
public:
    Feed(PluginSetup& setup, const Actions& fed);

    Result<> Attach(PluginSetup& setup);

private:
    void TakeEvents(const InputBatch& batch);
    void BeginLocalUpdate();
    void EndLocalUpdate();
    void AdvanceMorePads();
    void BeginTick();
    void FeedMorePads();
    void FeedResolved();

    const EngineId engine;
    const Actions& actions;
    Sources& sources;
    /// The gamepads that an Input has no room for, as they are now, with their numbers less kMaxGamepads.
    Input livePads;
    InputQueue waiting;
    /// The same for local modules, and what the ticks have while those run.
    Input localPads, padsOfTick;
    InputQueue waitingForLocal;
    bool hasMorePads = false, wasResolved = false;
};

} // namespace xg::gameplay
