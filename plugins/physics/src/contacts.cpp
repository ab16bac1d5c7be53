// Jolt reports pairs of parts, from any thread, and forgets sleepers. Games hear of pairs of entities, in order.
#include "seams.h"
#include "simulation.h"

#include <algorithm>

namespace xg::physics {
namespace {

/// A body that was made anew ends its contacts and begins them again, but its entity has not left.
void DropRenewals(Array<Contact>& sorted) {
    size_t kept = 0;
    for (const Contact& contact : sorted) {
        const Contact* last = kept > 0 ? &sorted[kept - 1] : nullptr;
        if (last && last->kind == ContactKind::Ended && contact.kind == ContactKind::Began && last->a == contact.a &&
            last->b == contact.b && last->trigger == contact.trigger) {
            --kept;
        } else {
            sorted[kept++] = contact;
        }
    }
    sorted.Resize(kept);
}

} // namespace

uint64_t Simulation::PairKey(JPH::BodyID a, JPH::BodyID b) {
    const uint64_t first = a.GetIndexAndSequenceNumber(), second = b.GetIndexAndSequenceNumber();
    return Min(first, second) << 32 | Max(first, second);
}

std::pair<const JPH::Body*, const JPH::Body*> Simulation::BodiesOf(uint64_t pair) const {
    return {Find(JPH::BodyID(static_cast<uint32_t>(pair >> 32))), Find(JPH::BodyID(static_cast<uint32_t>(pair)))};
}

bool Simulation::AreJoined(JPH::BodyID a, JPH::BodyID b) const {
    return std::ranges::binary_search(joinedPairs, PairKey(a, b));
}

bool Simulation::IsReported(JPH::BodyID first, JPH::BodyID second) const {
    const BodyRecord &a = bodies[first.GetIndex()], &b = bodies[second.GetIndex()];
    return (a.collider.reportContacts || b.collider.reportContacts) && IsSolved(a, b);
}

Contact Simulation::Describe(const JPH::Body& a, const JPH::Body& b, JPH::Vec3Arg point, JPH::Vec3Arg normal) const {
    const auto velocityOf = [&](const JPH::Body& body) {
        const BodyRecord& record = bodies[body.GetID().GetIndex()];
        return record.kind == BodyKind::Character ? ToJolt(record.character.velocity) : body.GetPointVelocity(point);
    };
    Contact contact{.trigger = a.IsSensor() || b.IsSensor(),
                    .a = bodies[a.GetID().GetIndex()].entity,
                    .b = bodies[b.GetID().GetIndex()].entity,
                    .point = FromJolt(point),
                    .normal = FromJolt(normal),
                    .speed = (velocityOf(a) - velocityOf(b)).Dot(normal)};
    if (contact.a.index > contact.b.index) {
        std::swap(contact.a, contact.b);
        contact.normal = -contact.normal;
    }
    return contact;
}

JPH::ValidateResult Simulation::OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg,
                                                  const JPH::CollideShapeResult& hit) {
    if (AreJoined(a.GetID(), b.GetID())) return JPH::ValidateResult::RejectAllContactsForThisBodyPair;
    if (!IsFast(bodies[a.GetID().GetIndex()]) || b.IsDynamic())
        return JPH::ValidateResult::AcceptAllContactsForThisBodyPair;
    return SlidesOver(system, a, hit) ? JPH::ValidateResult::RejectContact : JPH::ValidateResult::AcceptContact;
}

void Simulation::OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                                JPH::ContactSettings&) {
    if (!IsReported(a.GetID(), b.GetID())) return;
    const Contact contact = Describe(a, b, manifold.GetWorldSpaceContactPointOn1(0), manifold.mWorldSpaceNormal);
    const std::lock_guard lock(changesLock);
    partChanges.push_back({{PairKey(a.GetID(), b.GetID()), 1, contact},
                           uint64_t{manifold.mSubShapeID1.GetValue()} << 32 | manifold.mSubShapeID2.GetValue()});
}

void Simulation::OnContactRemoved(const JPH::SubShapeIDPair& pair) {
    if (!IsReported(pair.GetBody1ID(), pair.GetBody2ID())) return;
    const std::lock_guard lock(changesLock);
    partChanges.push_back({{PairKey(pair.GetBody1ID(), pair.GetBody2ID()), -1, {}}, 0});
}

std::vector<TouchRecord> Simulation::CountParts() {
    // Gains before losses, so that a pair that only changed parts never reaches zero.
    std::ranges::stable_sort(partChanges, {},
                             [](const PartChange& c) { return std::tuple(c.touch.bodies, -c.touch.parts, c.parts); });
    std::vector<TouchRecord> fresh;
    for (const PartChange& change : partChanges) {
        const uint64_t key = change.touch.bodies;
        TouchRecord* touch = std::ranges::lower_bound(touches, key, {}, &TouchRecord::bodies);
        if (touch == touches.end() || touch->bodies != key) touch = fresh.empty() ? nullptr : &fresh.back();
        if (touch && touch->bodies == key) {
            touch->parts += change.touch.parts;
        } else if (change.touch.parts > 0) {
            fresh.push_back(change.touch);
        }
    }
    partChanges.clear();
    return fresh;
}

bool Simulation::HasEnded(const TouchRecord& touch) const {
    const auto [a, b] = BodiesOf(touch.bodies);
    if (!a || !b) return true;
    if (!IsSolved(bodies[a->GetID().GetIndex()], bodies[b->GetID().GetIndex()])) return !StillTouch(*a, *b);
    return touch.parts <= 0 && (a->IsActive() || b->IsActive());
}

void Simulation::SettleContacts() {
    if (triggerCount + reporterCount > 0) disturbed.insert(disturbed.end(), moved.begin(), moved.end());
    if (!std::exchange(hasLostBodies, false) && disturbed.empty() && partChanges.empty()) return;
    std::sort(disturbed.begin(), disturbed.end());
    disturbed.erase(std::unique(disturbed.begin(), disturbed.end()), disturbed.end());

    const std::vector<TouchRecord> fresh = CountParts();
    std::vector<uint64_t> strangers = FindSensedPairs();
    std::erase_if(strangers,
                  [&](uint64_t pair) { return std::ranges::binary_search(touches, pair, {}, &TouchRecord::bodies); });

    const auto end = [&](const TouchRecord& touch) {
        if (!HasEnded(touch)) return false;
        contacts.Push(EndOf(touch.began));
        return true;
    };
    touches.Resize(std::remove_if(touches.begin(), touches.end(), end) - touches.begin());
    const size_t known = touches.size();
    for (const TouchRecord& touch : fresh) {
        contacts.Push(touch.began);
        if (!end(touch)) touches.Push(touch);
    }
    for (const uint64_t pair : strangers) Sense(pair);

    if (touches.size() > known) std::ranges::sort(touches, {}, &TouchRecord::bodies);
    std::ranges::stable_sort(contacts, {}, [](const Contact& c) { return std::pair(c.a.index, c.b.index); });
    DropRenewals(contacts);
    disturbed.clear();
    departures.clear();
}

} // namespace xg::physics
