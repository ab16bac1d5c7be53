// The records rebuild every body under its old id. Jolt's own state then adds what only it knows: exact poses, sleep,
// contacts and warm starts. Under another version of Jolt that part is skipped, and play goes on from the records.
#include "simulation.h"

#include <Jolt/Physics/StateRecorder.h>

#include <cstring>
#include <unordered_set>

namespace xg::physics {
namespace {

constexpr uint32_t kJoltVersion = JPH_VERSION_MAJOR << 16 | JPH_VERSION_MINOR << 8 | JPH_VERSION_PATCH;

class Recorder final : public JPH::StateRecorder {
public:
    void WriteBytes(const void* data, size_t size) override { bytes.Append({static_cast<const uint8_t*>(data), size}); }
    void ReadBytes(void* data, size_t size) override {
        failed |= size > bytes.size() - position;
        if (failed) return void(std::memset(data, 0, size));
        std::memcpy(data, bytes.data() + std::exchange(position, position + size), size);
    }
    bool IsEOF() const override { return failed; }
    bool IsFailed() const override { return failed; }

    Array<uint8_t> bytes;

private:
    size_t position = 0;
    bool failed = false;
};

Error Damaged() { return Fail(Code::InvalidData, "the saved physics is damaged"); }

bool HasOneForEachEntity(Span<const BodyRecord> bodies) {
    constexpr uint32_t kEntityLimit = 1 << 30;
    std::unordered_set<uint32_t> seen;
    for (const BodyRecord& body : bodies)
        if (body.entity && (body.entity.index >= kEntityLimit || !seen.insert(body.entity.index).second)) return false;
    return true;
}

} // namespace

Result<> Simulation::Capture(const SnapshotWriter& writer) const {
    XG_TRY(writer.WriteAll<BodyRecord>("bodies", bodies));
    XG_TRY(writer.WriteAll<uint32_t>("free", freeSlots));
    XG_TRY(writer.WriteAll<JointRecord>("joints", joints));
    XG_TRY(writer.WriteAll<TouchRecord>("touches", touches));
    XG_TRY(writer.WriteAll<Contact>("contacts", contacts));
    if (writer.hashOnly) return {};
    Recorder recorder;
    recorder.Write(kJoltVersion);
    system.SaveState(recorder);
    for (const auto& [slot, character] : characters) character->SaveState(recorder);
    return writer.Write(
        {"jolt", DescOf<uint8_t>(), recorder.bytes.data(), recorder.bytes.size(), {}, RecordRole::Unhashed});
}

void Simulation::KeepOnly(Span<const BodyRecord> wanted) {
    while (!joints.empty()) RemoveJoint(joints.size() - 1);
    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        const BodyRecord& present = bodies[slot];
        const bool stays = slot < wanted.size() && present.sequence == wanted[slot].sequence &&
                           present.pose.scale == wanted[slot].pose.scale && Build(present) == Build(wanted[slot]);
        if (present.entity && !stays) Destroy(slot);
    }
    // Jolt takes back the nodes of its trees only when it rebuilds them, as a step does.
    if (restoredSinceStep < system.GetMaxBodies() / 8) return;
    system.OptimizeBroadPhase();
    restoredSinceStep = 0;
}

Result<> Simulation::Restore(const SnapshotReader& reader) {
    Recorder recorder;
    Array<BodyRecord> wanted;
    XG_TRY(reader.ReadAll("bodies", wanted));
    if (reader.wasDecoded && !HasOneForEachEntity(wanted)) return Damaged();
    const bool isReused = !bodies.empty();
    KeepOnly(wanted);
    bodies = std::move(wanted);
    XG_TRY(reader.ReadAll("free", freeSlots));
    XG_TRY(reader.ReadAll("joints", joints));
    XG_TRY(reader.ReadAll("touches", touches));
    XG_TRY(reader.ReadAll("contacts", contacts));
    XG_TRY(reader.ReadAll("jolt", recorder.bytes));
    if (bodies.size() > system.GetMaxBodies())
        return Fail(Code::LimitExceeded, "it holds {} bodies, more than physics.maxBodies", bodies.size());
    for (const uint32_t slot : freeSlots)
        if (slot >= bodies.size() || bodies[slot].entity) return Damaged();

    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        if (!bodies[slot].entity || Find(IdOf(slot))) continue;
        XG_TRY(Instantiate(slot));
        restoredSinceStep += isReused;
    }
    AdmitArrivals();
    for (const JointRecord& joint : joints) {
        const JPH::BodyID far(joint.ends[1].body);
        if (!Find(JPH::BodyID(joint.ends[0].body)) || (!far.IsInvalid() && !Find(far))) return Damaged();
        InstantiateJoint(joint);
    }

    uint32_t version = 0;
    recorder.Read(version);
    if (version != kJoltVersion) {
        for (TouchRecord& touch : touches) touch.parts = 0; // Jolt will find them again
        return {};
    }
    if (!system.RestoreState(recorder)) return Damaged();
    for (const auto& [slot, character] : characters) character->RestoreState(recorder);
    return recorder.IsFailed() ? Result<>(Damaged()) : Result<>();
}

} // namespace xg::physics
