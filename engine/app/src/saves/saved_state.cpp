// The state of a save is the world as it differs from its content, then a snapshot of every other section.
#include "saved_state.h"

#include "../game.h"

namespace xg::runtime {
namespace {

constexpr internal::Envelope kEnvelope{"XGSP", 1, "saved game"};
constexpr StringView kSnapshotMagic = "XGES";

} // namespace

Result<CapturedState> CaptureState(Game& game) {
    XG_TRY_ASSIGN(Snapshot snapshot, game.snapshotter.Capture());
    XG_TRY_ASSIGN(CapturedWorld world, CaptureWorld(game));
    return CapturedState{std::move(snapshot), std::move(world)};
}

Result<Array<uint8_t>> EncodeState(const CapturedState& state) {
    XG_TRY_ASSIGN(const Array<uint8_t> world, EncodeWorld(state.world, &state.snapshot));
    XG_TRY_ASSIGN(const Array<uint8_t> rest, internal::EncodeWithout(state.snapshot, kWorldSection));
    Array<uint8_t> bytes;
    const size_t start = kEnvelope.Begin(bytes);
    internal::ByteWriter out(bytes);
    out.Block(world);
    out.Raw(rest.data(), rest.size());
    internal::Envelope::Seal(bytes, start);
    return bytes;
}

Code RestoreState(Game& game, Bytes encoded, PatchReport& report) {
    if (AsText(encoded).StartsWith(kSnapshotMagic)) {
        XG_TRY_ASSIGN(const Snapshot whole, Snapshot::Decode(encoded));
        return game.Restore(whole);
    }
    XG_TRY_ASSIGN(const Bytes contents, kEnvelope.Open(encoded));
    ByteReader in(contents);
    const Bytes savedWorld = in.Block();
    XG_TRY_ASSIGN(Snapshot snapshot, Snapshot::Decode(in.Rest()));

    WorldLoad world(game);
    XG_TRY(world.Plan(savedWorld, false));
    world.ReplaceReferences(snapshot);
    world.CommitInNextRestore();
    XG_TRY(game.Restore(snapshot));
    return world.Finish(report);
}

} // namespace xg::runtime
