// For a plugin that hands input to the game itself, and so must know what the filters have kept back.
#pragma once

#include <xg/runtime/plugin_local.h>

/// While a plugin's `create` runs. `listen` gets each batch after every plugin's filter has narrowed its reach.
XG_API xg::Code xg_setup_input_listener(xg::EngineId engine, xg::Function<xg::Code(const xg::InputBatch*)>* listen);
