#include "fuzz.h"

#include <xg/platform/path.h>
#include <xg/reflect.h>

namespace fuzz {

Engine OpenTablesGame() {
    const String folder = JoinPath(keepsake::StoredFolder(), "../../fuzz/tables");
    return *Engine::Create({.folder = folder, .options = {.renderer = "none", .headless = true}});
}

void FuzzTables(Bytes input) {
    if (!Snapshot::Decode(input)) return;
    Engine engine = OpenTablesGame();
    const uint64_t before = *engine.StateHash();
    if (!engine.LoadGame(Scratch("tables.save", input)))
        XG_ASSERT(*engine.StateHash() == before, "a failed load changed the game");
    for (int tick = 0; tick < 2 && engine.Tick(); ++tick) (void)engine.StateHash();
}

} // namespace fuzz
