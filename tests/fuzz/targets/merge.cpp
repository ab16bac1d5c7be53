// The input is the bare record of a save's changed world, so that no mutation is spent on the file around it.
#include "fuzz.h"

#include <xg/reflect.h>

namespace fuzz {
namespace {

struct Changes {
    Bytes bytes;

    Result<> Capture(const SnapshotWriter& writer) const { return writer.WriteAll<uint8_t>("changes", bytes); }
    static void Prepare(const SnapshotReader&) {}
    static void Commit(const SnapshotReader&) {}
};

} // namespace

void FuzzMerge(Bytes input) {
    Snapshotter sections;
    XG_ASSERT(sections.Add("world changes", 1, Changes{input}), xg_error_message());
    const Snapshot snapshot = *Snapshot::Decode(*sections.Capture()->Encode());

    Engine engine = *keepsake::Open(ProjectFolder(), {.headless = true, .discardSaves = true});
    const uint64_t before = *engine.StateHash();
    if (!engine.Snapshots().Restore(snapshot)) {
        XG_ASSERT(*engine.StateHash() == before, "a failed load changed the game");
        return;
    }
    for (int tick = 0; tick < 3; ++tick)
        if (!engine.Tick()) return;
    const uint64_t played = *engine.StateHash();
    XG_ASSERT(engine.SaveGame("again.save") && engine.LoadGame("again.save"), xg_error_message());
    XG_ASSERT(*engine.StateHash() == played, "saving and loading changed the game");
}

} // namespace fuzz
