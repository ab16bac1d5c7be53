#include "ranges.h"
#include "saved_state.h"

#include <Jolt/Physics/Body/BodyID.h>
#include <xg/base/log.h>

#include <algorithm>
#include <vector>

namespace xg::physics {
namespace {

bool HasRepeats(std::vector<uint32_t> values) {
    std::ranges::sort(values);
    return std::ranges::adjacent_find(values) != values.end();
}

template <class T, class Predicate>
void EraseIf(Array<T>& values, Predicate isUnwanted) {
    values.Resize(std::remove_if(values.begin(), values.end(), isUnwanted) - values.begin());
}

/// Whether the end is on that entity's body, or on the world for a null entity.
bool IsOn(const JointEnd& end, Entity entity, Span<const BodyRecord> bodies) {
    if (!entity) return end.body == JPH::BodyID::cInvalidBodyID;
    const uint32_t slot = end.body & JPH::BodyID::cMaxBodyIndex;
    return slot < bodies.size() && bodies[slot].entity == entity &&
           end.body == JPH::BodyID(slot, bodies[slot].sequence).GetIndexAndSequenceNumber();
}

bool HasItsBodies(const JointRecord& record, Span<const BodyRecord> bodies) {
    const auto& [own, far] = record.ends;
    return record.joint.body && IsOn(own, record.joint.body, bodies) && IsOn(far, record.joint.other, bodies);
}

bool IsInRange(const JointRecord& record) {
    const auto isInRange = [](const JointEnd& end) {
        return Length(end.point) < kFarthestDerived && IsUnit(end.axis) && IsUnit(end.normal) &&
               Abs(Dot(end.axis, end.normal)) < 0.01f;
    };
    return CheckRanges(record.joint) && std::ranges::all_of(record.ends, isInRange) && record.length >= 0 &&
           record.length < kFarthestDerived;
}

Result<> CheckBodies(const SavedState& saved) {
    std::vector<uint32_t> indices;
    for (const BodyRecord& body : saved.bodies) {
        if (!body.entity) continue;
        indices.push_back(body.entity.index);
        if (body.kind > BodyKind::Character) return Damaged("the body of entity {} is of no known kind", body.entity);
        if (body.kind == BodyKind::Dynamic && IsWhollyLocked(body.body))
            return Damaged("the body of entity {} is dynamic, but cannot move", body.entity);
    }
    if (HasRepeats(indices)) return Damaged("an entity has two bodies");

    const auto isFree = [&](uint32_t slot) { return slot < saved.bodies.size() && !saved.bodies[slot].entity; };
    if (indices.size() + saved.freeSlots.size() != saved.bodies.size() ||
        !std::ranges::all_of(saved.freeSlots, isFree) || HasRepeats({saved.freeSlots.begin(), saved.freeSlots.end()}))
        return Damaged("its free slots contradict its bodies");
    return {};
}

} // namespace

Result<> CheckRecords(const SavedState& saved) {
    XG_TRY(CheckBodies(saved));

    std::vector<uint32_t> indices;
    for (const JointRecord& joint : saved.joints) {
        indices.push_back(joint.entity.index);
        if (!HasItsBodies(joint, saved.bodies)) return Damaged("the joint of entity {} lacks a body", joint.entity);
    }
    if (HasRepeats(indices)) return Damaged("an entity has two joints");

    constexpr int32_t kMostParts = 1 << 24; // more than Jolt's cache holds
    const auto isMiscounted = [](const TouchRecord& touch) {
        return touch.parts < -kMostParts || touch.parts > kMostParts;
    };
    if (std::ranges::any_of(saved.touches, isMiscounted) ||
        std::ranges::adjacent_find(saved.touches, std::greater_equal(), &TouchRecord::bodies) != saved.touches.end())
        return Damaged("its touching pairs are miscounted or out of order");
    for (const Contact& contact : saved.contacts)
        if (contact.kind > ContactKind::Ended) return Damaged("a contact is of no known kind");
    return {};
}

void DropWhatIsOutOfRange(SavedState& saved, FunctionRef<Result<>(uint32_t slot)> checkAssets) {
    for (uint32_t slot = 0; slot < saved.bodies.size(); ++slot) {
        BodyRecord& body = saved.bodies[slot];
        if (!body.entity) continue;
        Result<> checked = CheckRanges(body, saved.details[slot]);
        const auto sizeOf = [](const Stride& stride) { return Length(stride.shift) + stride.turn + stride.change; };
        if (checked && !IsFinite(sizeOf(body.stride) + sizeOf(body.lastStride)))
            checked = Fail(Code::InvalidData, "its latest move is not finite");
        if (checked && body.kind == BodyKind::Character && body.collider != CapsuleOf(body.character))
            checked = Fail(Code::InvalidData, "its shape is not its character's");
        if (checked) checked = checkAssets(slot);
        if (checked) continue;
        LogWarning("the saved body of entity {} is left out: {}", body.entity, checked.Message());
        body = VacancyAfter(body);
        saved.details[slot] = nullptr;
        saved.freeSlots.Push(slot);
        saved.jolt.Clear();
    }
    EraseIf(saved.joints, [&](const JointRecord& joint) {
        if (HasItsBodies(joint, saved.bodies) && IsInRange(joint)) return false;
        LogWarning("the saved joint of entity {} is left out: it or its body is out of range", joint.entity);
        saved.jolt.Clear();
        return true;
    });
    EraseIf(saved.contacts, [](const Contact& contact) {
        if (IsFinite(Length(contact.point) + Length(contact.normal) + contact.speed)) return false;
        LogWarning("the saved contact of entities {} and {} is left out: it is not finite", contact.a, contact.b);
        return true;
    });
}

} // namespace xg::physics
