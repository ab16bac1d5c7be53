#include "fuzz.h"

#include <xg/reflect.h>

namespace fuzz {

void FuzzSnapshot(Bytes input) {
    const Pools pools;
    if (const auto ledger = FromBinary<keepsake::Ledger>(input, pools.Id()))
        (void)ToJson(*ledger, {.pools = pools.Id()});

    const Result<Snapshot> snapshot = Snapshot::Decode(input);
    if (!snapshot) return;
    XG_ASSERT(Snapshot::Decode(*snapshot->Encode())->Hash() == snapshot->Hash(), "encoding changed the hash");

    Engine engine = *keepsake::Open(ProjectFolder());
    const Snapshot before = *engine.Snapshots().Capture();
    (void)before.Diff(*snapshot);
    if (!engine.LoadGame(Scratch("fuzz.save", input)))
        XG_ASSERT(*engine.StateHash() == before.Hash(), "a failed load changed the game");
    for (int tick = 0; tick < 3 && engine.Tick(); ++tick) (void)engine.StateHash();
}

} // namespace fuzz
