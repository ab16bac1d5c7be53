// Recording a game whose ticks are tied to something outside, as Pacing::tiedTo says.
#pragma once

#include <xg/runtime/engine.h>

/// Promises that all that enters the tied ticks goes through xg_engine_add_input, so a recording goes on through them.
/// The game still cannot be rewound while it is tied.
XG_API void xg_timeline_record_while_tied(xg::EngineId engine, bool isRecorded);
