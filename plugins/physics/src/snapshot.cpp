// The records rebuild every body under its old id. Jolt's own state then adds what only it knows: exact poses, sleep,
// contacts and warm starts. Under another version of Jolt that part is skipped, and play goes on from the records.
#include "saved_state.h"
#include "simulation.h"

#include <Jolt/Physics/StateRecorder.h>
#include <xg/base/log.h>

#include <cstring>

namespace xg::physics {
namespace {

class Recorder final : public JPH::StateRecorder {
public:
    Recorder() = default;
    /// It writes over that memory, and grows it as needed.
    explicit Recorder(std::vector<uint8_t>& memory) : room(&memory) {}

    void WriteBytes(const void* data, size_t size) override {
        if (room->size() - used < size) room->resize(2 * (used + size));
        CopyField(room->data() + used, data, size);
        used += size;
    }
    Bytes Written() const { return {room->data(), used}; }
    void ReadBytes(void* data, size_t size) override {
        failed |= size > unread.size();
        if (failed) {
            std::memset(data, 0, size);
            return;
        }
        CopyField(data, unread.data(), size);
        unread = unread.Slice(size);
    }
    bool IsEOF() const override { return failed; }
    bool IsFailed() const override { return failed; }

    Bytes unread;

private:
    /// Jolt gives one field at a time, and for most a call to memcpy costs more than the copy.
    static void CopyField(void* to, const void* from, size_t size) {
        switch (size) {
        case 1: std::memcpy(to, from, 1); break;
        case 4: std::memcpy(to, from, 4); break;
        case 12: std::memcpy(to, from, 12); break;
        case 16: std::memcpy(to, from, 16); break;
        default: std::memcpy(to, from, size);
        }
    }

    std::vector<uint8_t>* room = nullptr;
    size_t used = 0;
    bool failed = false;
};

Result<SavedState> Read(const SnapshotReader& reader, uint32_t maxBodies) {
    XG_TRY_ASSIGN(const size_t bodiesAt, reader.Find("bodies", true));
    if (const size_t count = reader.Record(bodiesAt).count; count > maxBodies)
        return Fail(Code::LimitExceeded, "it holds {} bodies, more than physics.maxBodies", count);
    SavedState saved;
    XG_TRY(reader.ReadAll("bodies", saved.bodies));
    XG_TRY(ReadDetails(reader, saved));
    XG_TRY(reader.ReadAll("free", saved.freeSlots));
    XG_TRY(reader.ReadAll("joints", saved.joints));
    XG_TRY(reader.ReadAll("touches", saved.touches));
    XG_TRY(reader.ReadAll("contacts", saved.contacts));
    XG_TRY(reader.ReadAll("jolt", saved.jolt));
    if (reader.wasDecoded) XG_TRY(CheckRecords(saved));
    return saved;
}

} // namespace

Result<> Simulation::Capture(const SnapshotWriter& writer) const {
    XG_TRY(writer.WriteAll<BodyRecord>("bodies", bodies));
    XG_TRY(WriteDetails(writer, details));
    XG_TRY(writer.WriteAll<uint32_t>("free", freeSlots));
    XG_TRY(writer.WriteAll<JointRecord>("joints", joints));
    XG_TRY(writer.WriteAll<TouchRecord>("touches", touches));
    XG_TRY(writer.WriteAll<Contact>("contacts", contacts));
    if (writer.hashOnly) return {};
    Recorder recorder(captureMemory);
    recorder.Write(kJoltVersion);
    system.SaveState(recorder);
    for (const auto& [slot, character] : characters) character->SaveState(recorder);
    const Bytes state = recorder.Written();
    return writer.Write({"jolt", DescOf<uint8_t>(), state.data(), state.size(), {}, RecordRole::Unhashed});
}

void Simulation::KeepOnly(Span<const BodyRecord> wanted, std::vector<SharedDetails>& wantedDetails) {
    while (!joints.empty()) RemoveJoint(joints.size() - 1);
    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        const BodyRecord& present = bodies[slot];
        const bool stays = slot < wanted.size() && present.sequence == wanted[slot].sequence &&
                           present.pose.scale == wanted[slot].pose.scale && Build(present) == Build(wanted[slot]) &&
                           AreSame(details[slot], wantedDetails[slot]);
        if (stays) wantedDetails[slot] = details[slot]; // Jolt's body points into these
        if (present.entity && !stays) Destroy(slot);
    }
    // Jolt takes back the nodes of its trees only when it rebuilds them, as a step does.
    if (restoredSinceStep < system.GetMaxBodies() / 8) return;
    system.OptimizeBroadPhase();
    restoredSinceStep = 0;
}

Result<> Simulation::Restore(const SnapshotReader& reader) {
    XG_TRY_ASSIGN(SavedState saved, Read(reader, system.GetMaxBodies()));
    const auto checkAssets = [&](uint32_t slot) {
        const bool usesAssets = UsesAssets(saved.bodies[slot], saved.details[slot]);
        return usesAssets ? Check(shapes.Make(saved.bodies[slot], saved.details[slot]).GetError()) : Result<>();
    };
    if (reader.wasDecoded) DropWhatIsOutOfRange(saved, checkAssets);
    const bool isReused = !bodies.empty();
    KeepOnly(saved.bodies, saved.details);
    details = std::move(saved.details);
    bodies = std::move(saved.bodies);
    freeSlots = std::move(saved.freeSlots);
    joints = std::move(saved.joints);
    touches = std::move(saved.touches);
    contacts = std::move(saved.contacts);
    hasLostBodies = true; // assumed, because checking for lost bodies does no harm

    for (uint32_t slot = 0; slot < bodies.size(); ++slot) {
        if (!bodies[slot].entity || Find(IdOf(slot))) continue;
        const Result<ShapeRef> shape = shapes.Make(bodies[slot], details[slot]);
        if (!shape)
            return Fail(Code::InvalidData, "the body of entity {} cannot be made: {}", bodies[slot].entity,
                        shape.Message());
        Instantiate(slot, *shape);
        restoredSinceStep += isReused;
    }
    AdmitArrivals();
    for (const JointRecord& joint : joints) InstantiateJoint(joint);
    XG_TRY(RestoreJolt(saved.jolt, !reader.wasDecoded));
    for (size_t index = 0; index < joints.size(); ++index) SetMotor(index);

    // Any may have been waiting to be looked at.
    disturbed.clear();
    departures.clear();
    for (uint32_t slot = 0; slot < bodies.size(); ++slot)
        if (bodies[slot].entity && (bodies[slot].collider.trigger || bodies[slot].collider.reportContacts))
            Disturb(IdOf(slot));
    return {};
}

Result<> Simulation::RestoreJolt(Bytes state, bool isTrusted) {
    Recorder recorder;
    recorder.unread = state;
    uint32_t version = 0;
    recorder.Read(version);
    bool isUsable = version == kJoltVersion;
    if (isUsable && !isTrusted) {
        XG_TRY_ASSIGN(isUsable, CheckJoltState(recorder.unread, *this));
        if (!isUsable)
            LogWarning("the saved physics has numbers that cannot be right, so play goes on from poses and velocities");
    }
    if (!isUsable) {
        for (TouchRecord& touch : touches) touch.parts = 0; // Jolt will find them again
        return {};
    }

    const JPH::Vec3 gravity = system.GetGravity();
    if (!system.RestoreState(recorder))
        return Fail(Code::LimitExceeded, "it holds more contacts than physics.maxBodies allows");
    system.SetGravity(gravity);
    for (const auto& [slot, character] : characters) character->RestoreState(recorder);
    return {};
}

} // namespace xg::physics
