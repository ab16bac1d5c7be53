// The project's strings, in the player's language.
#pragma once

#include <xg/gameplay/settings.h>
#include <xg/gameplay/ui.h>
#include <xg/runtime/engine.h>

namespace xg {

/// Falls back to the string table's first language, and then to the key itself.
inline StringView Translate(const Engine& engine, StringView key) {
    const ScriptEngine scripts = engine.Scripts();
    const PlayerSettings& settings = *scripts.GetSystem<PlayerSettings>(ScriptId::Root);
    return scripts.GetSystem<StringTable>(ScriptId::Root)->Translate(key, settings.language);
}

} // namespace xg
