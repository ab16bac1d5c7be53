// A snapshot's physics, and the checks for one that came from a file.
#pragma once

#include "jolt.h"
#include "records.h"

namespace xg::physics {

class Simulation;

inline constexpr uint32_t kJoltRelease = JPH_VERSION_MAJOR << 16 | JPH_VERSION_MINOR << 8;
inline constexpr uint32_t kJolt55 = 0x050500;
/// Names the layout of Jolt's state, which 5.4 and 5.5 share.
inline constexpr uint32_t kJoltVersion = kJoltRelease < kJolt55 ? kJolt55 : kJoltRelease;

struct SavedState {
    Array<BodyRecord> bodies;
    Array<uint32_t> freeSlots;
    Array<JointRecord> joints;
    Array<TouchRecord> touches;
    Array<Contact> contacts;
    Array<uint8_t> jolt; ///< kJoltVersion, the system's state, then each character's
};

template <class... Args>
Error Damaged(StringView why, const Args&... args) {
    return Fail(Code::InvalidData, "the saved physics is damaged: {}", Format(why, args...));
}

// saved_records.cpp
/// Fails unless the records agree with each other about ids, kinds and order.
Result<> CheckRecords(const SavedState& saved);
/// Leaves out, with a warning, the bodies, joints and contacts whose numbers are out of range, which a game can have
/// saved. Their components decide what happens to them in the next step. Call it after CheckRecords.
/// So it does with a body whose mesh `checkMesh` refuses, as when a patch has removed that.
void DropWhatIsOutOfRange(SavedState& saved, FunctionRef<Result<>(const BodyRecord&)> checkMesh);

// saved_jolt.cpp
/// Reads Jolt's state, after the version, as Jolt would. `rebuilt` has been made from the same snapshot's records.
/// It fails when ids, counts or flags are wrong, and gives false when only numbers are.
Result<bool> CheckJoltState(Bytes state, const Simulation& rebuilt);

} // namespace xg::physics
