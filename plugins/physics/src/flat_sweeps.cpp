// Keeps fast 2D bodies from passing through things. After each of Jolt's steps, one that ran into something is put back
// where it did so. It keeps its velocity, and the next step finds the contact.
#include "flat_shape.h"
#include "simulation.h"

namespace xg::physics {
namespace {

// In metres. A body at rest lies less deep than it is let sink here, so it passes the seams of its floor.
constexpr float kShortestFlight = 0.05f, kDeepestImpact = 0.015f;
constexpr int kMostRounds = 4;

/// What a body did in the step.
struct Flight {
    Flight(JPH::Body& moved, float seconds)
        : body(&moved), shift(Flat(moved.GetLinearVelocity()) * seconds),
          from(Flat(moved.GetCenterOfMassPosition()) - shift), turn(moved.GetAngularVelocity().GetZ() * seconds),
          rotation(JPH::Quat::sRotation(JPH::Vec3::sAxisZ(), -turn) * moved.GetRotation()) {}

    float Thickness() const { return body->GetShape()->GetInnerRadius(); }
    bool IsFast() const { return Length(shift) > Min(kShortestFlight, Thickness() / 2); }
    Frame2D Start(Vec2 origin) const { return Frame2D::Of(from - origin, FromJolt(rotation)); }
    /// It flies for that part of the step, and then goes along with what it hit.
    void Cut(float fraction, Vec2 along) {
        shift = shift * fraction + along * (1 - fraction);
        turn *= fraction;
        isCut = true;
    }

    JPH::Body* body;
    Vec2 shift, from;
    float turn;
    JPH::Quat rotation; ///< at the start
    bool isCut = false;
};

std::optional<Impact> FirstImpact(const Flight& own, const Flight& other) {
    const Vec2 shift = own.shift - other.shift;
    const float depth = Min(kDeepestImpact, own.Thickness() / 2);
    std::optional<Impact> first;
    for (const Piece& piece : FlatShape::Of(*own.body).Pieces()) {
        const Piece a = piece.In(own.Start(own.from));
        const auto sweep = [&](uint32_t, const Piece& b) {
            std::optional<Impact> impact = FindImpact(a, b, shift, depth);
            // The solver has seen to what they already touch, and one that tips over must be free to. So then only its
            // core is kept out.
            if (impact && Measure(a, b).distance < 0) {
                if (impact->wasInside && (a.oneWay || b.oneWay)) return;
                impact = FindImpact({{a.Middle()}, 1, own.Thickness() / 4}, b, shift, 0);
            }
            if (!impact || impact->wasInside || impact->fraction >= (first ? first->fraction : 0.999f)) return;
            if ((!b.oneWay || IsOnTop(b, impact->normal)) && (!a.oneWay || IsOnTop(a, -impact->normal))) first = impact;
        };
        FlatShape::Of(*other.body).ForEachIn(other.Start(own.from), a.Bounds().Swept(shift), sweep);
    }
    return first;
}

/// Says whether they met. `own` is dynamic.
bool StopAtImpact(Flight& own, Flight& other) {
    const bool isDynamic = other.body->IsDynamic();
    const float thickness = Min(own.Thickness(), other.Thickness());
    if (Distance(own.shift, other.shift) <= (isDynamic ? thickness / 2 : Min(kShortestFlight, own.Thickness() / 2)))
        return false;
    const std::optional<Impact> impact = FirstImpact(own, other);
    if (!impact) return false;
    if (!isDynamic || Dot(other.shift, impact->normal) <= 0) {
        own.Cut(impact->fraction, other.shift);
    } else if (Dot(own.shift, impact->normal) >= 0) {
        other.Cut(impact->fraction, own.shift);
    } else {
        own.Cut(impact->fraction, {});
        other.Cut(impact->fraction, {});
    }
    return true;
}

Area PathOf(const Flight& flight) {
    Area bounds;
    for (const Piece& piece : FlatShape::Of(*flight.body).Pieces())
        bounds.Add(piece.In(flight.Start(flight.from)).Bounds());
    return bounds.Swept(flight.shift);
}

} // namespace

void Simulation::StopFastBodies(float seconds) {
    std::map<JPH::BodyID, Flight> flights;
    const auto flightOf = [&](JPH::Body& body) -> Flight& {
        return flights.try_emplace(body.GetID(), body, seconds).first->second;
    };
    const JPH::BodyID* active = system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    for (uint32_t at = 0; at < system.GetNumActiveBodies(JPH::EBodyType::RigidBody); ++at) {
        JPH::Body& body = *Find(active[at]);
        const bool isFinite = IsSane(FromJolt(body.GetCenterOfMassPosition()));
        if (!body.IsSensor() && isFinite && Flight(body, seconds).IsFast()) flightOf(body);
    }
    // Each pass stops the fast ones at either dynamic bodies or the others.
    const auto pass = [&](bool amongDynamic) {
        std::vector<Flight*> fast;
        for (auto& [id, flight] : flights)
            if (flight.IsFast() && !FlatShape::Of(*flight.body).Pieces().empty()) fast.push_back(&flight);
        bool anyMet = false;
        for (Flight* own : fast) {
            if (!own->body->IsDynamic() && !amongDynamic) continue;
            // The others are found where they ended. Of two that cross, the faster finds the slower.
            const Area path = PathOf(*own).Grown(Length(own->shift));
            const auto filter = system.GetDefaultLayerFilter(own->body->GetObjectLayer());
            for (JPH::Body* near : BodiesIn(system, path, own->from, filter)) {
                if (near == own->body || near->IsDynamic() != amongDynamic) continue;
                if (AreJoined(own->body->GetID(), near->GetID()) || IsRiding(bodies, *own->body, *near)) continue;
                Flight& other = flightOf(*near);
                anyMet |= own->body->IsDynamic() ? StopAtImpact(*own, other) : StopAtImpact(other, *own);
            }
        }
        return anyMet;
    };
    pass(false);
    for (int round = 0; round < kMostRounds && pass(true); ++round) pass(false);

    for (const auto& [id, flight] : flights) {
        if (!flight.isCut) continue;
        const JPH::Quat rotation =
            (JPH::Quat::sRotation(JPH::Vec3::sAxisZ(), flight.turn) * flight.rotation).Normalized();
        const JPH::Vec3 centre = ToJolt(Deep(flight.from + flight.shift));
        Bodies().SetPositionAndRotation(id, centre - rotation * flight.body->GetShape()->GetCenterOfMass(), rotation,
                                        JPH::EActivation::Activate);
    }
}

JPH::EPhysicsUpdateError Simulation::UpdateInPlane(float seconds, int substeps, JPH::TempAllocator& scratch,
                                                   JPH::JobSystem& jobs) {
    JPH::EPhysicsUpdateError error = JPH::EPhysicsUpdateError::None;
    // Each update clears the forces, which are to act for the whole step.
    std::vector<std::tuple<JPH::Body*, Vec3, Vec3>> forces;
    for (const JPH::BodyID id : moved)
        if (JPH::Body* body = Find(id); substeps > 1 && body->IsDynamic())
            forces.emplace_back(body, FromJolt(body->GetAccumulatedForce()), FromJolt(body->GetAccumulatedTorque()));
    for (int substep = 0; substep < substeps; ++substep) {
        for (const auto& [body, force, torque] : forces) {
            if (substep == 0 || !body->IsActive()) continue;
            body->AddForce(ToJolt(force));
            body->AddTorque(ToJolt(torque));
        }
        error |= system.Update(seconds / float(substeps), 1, &scratch, &jobs);
        StopFastBodies(seconds / float(substeps));
    }
    return error;
}

} // namespace xg::physics
