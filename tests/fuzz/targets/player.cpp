#include "fuzz.h"

#include <xg/platform.h>
#include <xg/runtime/player_data.h>

namespace fuzz {

void FuzzPlayer(Bytes input) {
    const String file = Scratch("player.json", input), data = JoinPath(ParentPath(file), "data");
    XG_ASSERT(RemovePath(data), xg_error_message());
    SetEnvironment("XGE_DATA", data);
    const ProjectConfig config{.name = "Fuzz"};
    String before;
    for (const bool isFirst : {true, false}) {
        const Engine engine = *Engine::Create({.config = &config, .options = {.renderer = "none", .headless = true}});
        const String folder(ParentPath(engine.SavePath()));
        if (isFirst)
            XG_ASSERT(CreateFolders(folder) && RenamePath(file, JoinPath(folder, "player.json")), xg_error_message());

        PlayerData& player = *engine.Scripts().GetSystem<PlayerData>(ScriptId::Root);
        String all;
        for (const String& key : Array<String>(*player.Keys())) {
            (void)player.Get<keepsake::Ledger>(key);
            if (const Result<String> json = player.GetJson(key); json && key != "written") all += *json;
        }
        XG_ASSERT(isFirst || all == before, "a write changed the other values");
        XG_ASSERT(player.Set("written", true), xg_error_message());
        before = all;
    }
}

} // namespace fuzz
