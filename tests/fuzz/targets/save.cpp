#include "fuzz.h"

#include <xg/platform.h>
#include <xg/runtime/save_slots.h>

namespace fuzz {

void FuzzSave(Bytes input) {
    const String file = Scratch("fuzz.save", input);
    const Result<SlotInfo> described = DescribeSave(file);
    if (!described) return;

    SetEnvironment("XGE_DATA", JoinPath(ParentPath(file), "data"));
    Engine engine = *keepsake::Open(ProjectFolder());
    XG_ASSERT(CreateFolders(ParentPath(engine.SavePath())) && RenamePath(file, engine.SavePath()), xg_error_message());
    SaveSlots& slots = *engine.Scripts().GetSystem<SaveSlots>(ScriptId::Root);
    XG_ASSERT((*slots.List())[0].summary == described->summary, "the list says something else");
    XG_ASSERT(slots.Thumbnail("quick"), xg_error_message());

    const uint64_t before = *engine.StateHash();
    if (!slots.Load("quick")) XG_ASSERT(*engine.StateHash() == before, "a failed load changed the game");
    for (int tick = 0; tick < 3 && engine.Tick(); ++tick) (void)engine.StateHash();
}

} // namespace fuzz
