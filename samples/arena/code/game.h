// Start reading here. project.json puts this module at the top, and the others below it.
#pragma once

#include "messages.h"
#include "stage.h"

#include <xg/runtime/engine.h>

namespace arena {

/// Keeps the phase and the score, and tells its children. In a network game the server runs the rules, and clients show
/// what it replicates.
XG_STRUCT() class Game : public xg::ScriptModule {
public:
    XG_FIELD(meta=Replicated) Standing standing;
    XG_FIELD(tooltip="what the children have heard") Standing told;

    xg::Result<> Init(xg::ScriptEngine* scripts) override;
    void Update(float) override;

    // Any player may start the next round. It runs on the server, whoever calls it.
    XG_METHOD(meta=ToServer | FromAnyone) void StartRound(bool gentle);

private:
    void Announce();
    void OnChangePhase(const ChangePhase& change);

    const xg::Engine* engine = nullptr;
    Stage* stage = nullptr;
};

} // namespace arena

#include "game.generated.h"
