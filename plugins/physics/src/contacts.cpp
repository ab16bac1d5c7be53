// Jolt reports pairs of parts, from any thread, and forgets sleepers. Games hear of pairs of entities, in order.
#include "simulation.h"

#include <algorithm>

namespace xg::physics {

uint64_t Simulation::PairKey(JPH::BodyID a, JPH::BodyID b) {
    const uint64_t first = a.GetIndexAndSequenceNumber(), second = b.GetIndexAndSequenceNumber();
    return Min(first, second) << 32 | Max(first, second);
}

bool Simulation::IsReported(JPH::BodyID a, JPH::BodyID b) const {
    return AsksForContacts(bodies[a.GetIndex()]) || AsksForContacts(bodies[b.GetIndex()]);
}

JPH::ValidateResult Simulation::OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg,
                                                  const JPH::CollideShapeResult&) {
    return std::ranges::binary_search(joinedPairs, PairKey(a.GetID(), b.GetID()))
               ? JPH::ValidateResult::RejectAllContactsForThisBodyPair
               : JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
}

void Simulation::OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                JPH::ContactSettings&) {
    if (!IsReported(a.GetID(), b.GetID())) return;
    const JPH::Vec3 point = manifold.GetWorldSpaceContactPointOn1(0);
    Contact contact{.trigger = a.IsSensor() || b.IsSensor(),
                    .a = bodies[a.GetID().GetIndex()].entity,
                    .b = bodies[b.GetID().GetIndex()].entity,
                    .point = FromJolt(point),
                    .normal = FromJolt(manifold.mWorldSpaceNormal),
                    .speed = (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Dot(manifold.mWorldSpaceNormal)};
    if (contact.a.index > contact.b.index) {
        std::swap(contact.a, contact.b);
        contact.normal = -contact.normal;
    }
    const std::lock_guard lock(changesLock);
    partChanges.push_back({{PairKey(a.GetID(), b.GetID()), 1, contact},
                           uint64_t{manifold.mSubShapeID1.GetValue()} << 32 | manifold.mSubShapeID2.GetValue()});
}

void Simulation::OnContactRemoved(const JPH::SubShapeIDPair& pair) {
    if (!IsReported(pair.GetBody1ID(), pair.GetBody2ID())) return;
    const std::lock_guard lock(changesLock);
    partChanges.push_back({{PairKey(pair.GetBody1ID(), pair.GetBody2ID()), -1, {}}, 0});
}

void Simulation::SettleContacts() {
    if (!std::exchange(hasLostBodies, false) && moved.empty() && partChanges.empty()) return;

    // Gains before losses, so that a pair that only changed parts never reaches zero.
    std::ranges::stable_sort(partChanges, {},
                             [](const PartChange& c) { return std::tuple(c.touch.bodies, -c.touch.parts, c.parts); });
    const size_t known = touches.size();
    for (const PartChange& change : partChanges) {
        const uint64_t key = change.touch.bodies;
        TouchRecord* touch =
            std::ranges::lower_bound(touches.begin(), touches.begin() + known, key, {}, &TouchRecord::bodies);
        if (touch == touches.begin() + known || touch->bodies != key)
            touch = touches.size() > known ? &touches.Last() : nullptr;
        if (touch && touch->bodies == key) {
            touch->parts += change.touch.parts;
        } else if (change.touch.parts > 0) {
            contacts.Push(touches.Push(change.touch).began);
        }
    }
    partChanges.clear();

    const auto hasEnded = [&](const TouchRecord& touch) {
        const JPH::Body *a = Find(JPH::BodyID(static_cast<uint32_t>(touch.bodies >> 32))),
                        *b = Find(JPH::BodyID(static_cast<uint32_t>(touch.bodies)));
        if (a && b && (touch.parts > 0 || !(a->IsActive() || b->IsActive()))) return false;
        contacts.Push({ContactKind::Ended, touch.began.trigger, touch.began.a, touch.began.b});
        return true;
    };
    const bool grew = touches.size() > known;
    touches.Resize(std::remove_if(touches.begin(), touches.end(), hasEnded) - touches.begin());
    if (grew) std::ranges::sort(touches, {}, &TouchRecord::bodies);
    std::ranges::sort(contacts, {},
                      [](const Contact& c) { return std::tuple(c.a.index, c.b.index, c.kind == ContactKind::Began); });
}

} // namespace xg::physics
