// The root's systems for what outlasts a run.
#pragma once

#include "../services/service.h"

namespace xg::runtime {

AddedService AddSaveSlots(PluginSetup& setup, EngineAccess engine);
AddedService AddPlayerData(PluginSetup& setup, EngineAccess engine);

} // namespace xg::runtime
