// A 2D character walks before the bodies step. It is first carried and pushed by the kinematic bodies, and then makes
// its own move among them as they will stand after the step. All that it remembers is in its Character2D.
#include "flat_walker.h"
#include "simulation.h"

namespace xg::physics {
namespace {

constexpr float kSlowestLaunch = 0.1f; // from the ground, in metres a second
constexpr float kFarthestPusher = 4;   // how far away a kinematic body is looked for, in metres

/// One step of one character. Its state is in metres here.
class FlatStep {
public:
    FlatStep(Simulation& home, uint32_t ownSlot, Character2D& character, float length, bool alone)
        : origin(Flat(home.bodies[ownSlot].pose.position)),
          walker(character.size, Clamp(character.maxSlope, 0.0f, kPi / 2), Max(character.stepHeight, 0.0f)),
          simulation(home), slot(ownSlot), state(character), seconds(length), isAlone(alone) {}

    void Take() {
        const float gravity = simulation.system.GetGravity().GetY() * state.gravityScale;
        const bool floats = gravity == 0;
        const bool wasLaunched = !floats && state.velocity.y - state.carried.y > kSlowestLaunch;
        if (state.grounded && !wasLaunched) FindGround();
        const bool stood = static_cast<bool>(walker.ground);
        const Vec2 carry = stood ? CarryOfGround() : Vec2{};
        // A jerk carries it, but may be a teleport, whose speed it must not keep.
        if (!stood) {
            state.carried = {floats ? 0 : state.carried.x, 0};
        } else if (state.jump != 0 || isAlone || !simulation.IsJerk(walker.ground.body->GetID().GetIndex(), seconds)) {
            state.carried = carry / seconds;
        }

        // Speeds are the ground's while it stands, and the world's while it does not.
        const float run = state.move.x + (stood ? 0 : state.carried.x);
        const float rise = floats ? state.move.y : state.jump != 0 ? state.jump : stood ? 0 : state.velocity.y;
        const float farthest = (Abs(run) + Abs(rise) + Abs(gravity) * seconds) * seconds;
        Gather(Length(carry) + farthest + walker.DropAfter(run * seconds));
        MeetPlatforms(carry);
        walker.Escape();
        if (state.drop && walker.ground.isOneWay) walker.DropThrough();
        if (floats || rise > 0 || gravity > 0) walker.ground = {};

        state.wall = 0;
        state.ceiling = false;
        state.velocity = {state.move.x + state.carried.x, rise};
        if (floats) {
            Float();
        } else {
            RunAndFall(run, gravity);
        }
        if (stood && !walker.ground) state.velocity.y += state.jump > 0 ? Max(state.carried.y, 0.0f) : state.carried.y;
        Finish(stood, gravity);
    }

    const Vec2 origin;
    FlatWalker walker;

private:
    using Bump = FlatWalker::Bump;

    bool IsMoving(const JPH::Body& body) const {
        return !isAlone && body.IsKinematic() &&
               !(body.GetLinearVelocity().IsNearZero(0) && body.GetAngularVelocity().IsNearZero(0));
    }
    /// Where a kinematic body will be after the step.
    Frame2D GoalOf(const JPH::Body& body) const {
        const Transform& pose = simulation.bodies[body.GetID().GetIndex()].pose;
        Frame2D goal = Frame2D::Of(Flat(pose.position) - origin, pose.rotation);
        goal.position = goal.Apply(Flat(body.GetShape()->GetCenterOfMass()));
        return goal;
    }
    Vec2 ShiftAt(const JPH::Body& body, Vec2 point) const {
        return GoalOf(body).Apply(FrameOf(body, origin).Undo(point)) - point;
    }
    std::vector<JPH::Body*> BodiesWithin(float reach) const {
        const JPH::ObjectLayer layer = Layers::Encode(state.layer, Layers::kMovingTree);
        std::vector<JPH::Body*> found = BodiesIn(simulation.system, walker.Box().Bounds().Grown(reach), origin,
                                                 simulation.system.GetDefaultLayerFilter(layer));
        std::erase(found, simulation.Find(simulation.IdOf(slot)));
        return found;
    }
    void AddObstacles(JPH::Body& body, const Frame2D& frame, float reach) {
        FlatShape::Of(body).ForEachIn(frame, walker.Box().Bounds().Grown(reach), [&](uint32_t, const Piece& piece) {
            walker.obstacles.push_back({piece, &body});
        });
    }

    void FindGround() {
        const float depth = walker.DropAfter(0) + 4 * FlatWalker::kGraze;
        for (JPH::Body* body : BodiesWithin(2 * depth)) AddObstacles(*body, FrameOf(*body, origin), 2 * depth);
        if (const Bump below = walker.Probe({0, -depth}); walker.IsGround(below)) walker.ground = below;
    }

    Vec2 CarryOfGround() const {
        const JPH::Body& body = *walker.ground.body;
        if (IsMoving(body)) return ShiftAt(body, {});
        if (isAlone && body.IsKinematic()) return {state.carried.x * seconds, 0}; // since platforms now stand still
        if (!body.IsDynamic() || isAlone) return {};
        return Flat(body.GetPointVelocity(ToJolt(Deep(origin)))) * seconds;
    }

    /// Lists the obstacles as they will stand, and what the kinematic ones do to the character on their way.
    void Gather(float reach) {
        reach += 8 * FlatWalker::kGraze + state.size.y;
        const std::vector<JPH::Body*> near = BodiesWithin(reach + kFarthestPusher);
        for (JPH::Body* body : near) {
            if (!IsMoving(*body) || body == walker.ground.body) continue;
            const Vec2 shift = ShiftAt(*body, {});
            walker.obstacles.clear();
            AddObstacles(*body, FrameOf(*body, origin), Length(shift) + 4 * FlatWalker::kGraze);
            const Bump bump = walker.Probe(-shift);
            if (!bump) continue;
            const float depth = Dot(shift - Normalize(shift) * bump.travel, bump.normal);
            shoves.push_back({body, walker.IsGround(bump) ? Vec2{0, depth / bump.normal.y} : bump.normal * depth});
            reach += depth;
        }
        walker.obstacles.clear();
        for (JPH::Body* body : near) {
            Frame2D frame = IsMoving(*body) ? GoalOf(*body) : FrameOf(*body, origin);
            if (body == walker.ground.body && body->IsDynamic()) frame.position += CarryOfGround();
            AddObstacles(*body, frame, reach);
        }
    }

    void MeetPlatforms(Vec2 carry) {
        walker.Slide(carry, walker.ground.body);
        const Vec2 carriedTo = walker.at;
        for (const auto& [body, shift] : shoves) {
            // What it has been moved already, as by the next plank of the same lift, counts.
            const Vec2 heading = Normalize(shift);
            walker.Slide(heading * Max(Length(shift) - Dot(walker.at, heading), 0.0f), body);
        }
        if (walker.ground && walker.at.y > carriedTo.y + FlatWalker::kGraze) walker.ground.normal = {0, 1};
        walker.bumps.clear();
    }

    void RunAndFall(float run, float gravity) {
        const float start = walker.at.x;
        const bool hadGround = static_cast<bool>(walker.ground);
        if (const Bump wall = walker.Run(run * seconds)) {
            state.velocity.x += (walker.at.x - start) / seconds - run;
            state.wall = run < 0 ? -1 : 1;
            if (!hadGround && state.carried.x * run > 0) state.carried.x = 0;
            PushBody(wall, {run < 0 ? -1.0f : 1.0f, 0}, Abs(run));
        }
        if (walker.ground) return;
        const float before = state.velocity.y;
        state.velocity.y += gravity * seconds;
        if (state.maxFall > 0) state.velocity.y = Max(state.velocity.y, -state.maxFall);
        const float rise = (before + state.velocity.y) / 2 * seconds;
        const Bump bump = walker.Fall(rise);
        if (bump && rise < 0) {
            walker.ground = bump;
        } else if (bump) {
            state.ceiling = true;
            state.velocity.y = Min(state.velocity.y, 0.0f);
        }
    }

    /// With no gravity, as on a ladder or seen from above.
    void Float() {
        const Vec2 start = walker.at;
        if (walker.Slide(state.move * seconds))
            state.velocity = (walker.at - start) / seconds + Vec2{state.carried.x, 0};
        for (const Bump& bump : walker.bumps) {
            if (Abs(bump.normal.x) > 0.7f) state.wall = bump.normal.x > 0 ? -1 : 1;
            state.ceiling |= bump.normal.y < -0.7f;
            PushBody(bump, -bump.normal, -Dot(state.move, bump.normal));
        }
        const Bump below = walker.Probe({0, -FlatWalker::kGraze});
        if (walker.IsGround(below)) walker.ground = below;
    }

    void PushBody(const Bump& bump, Vec2 heading, float speed) const {
        JPH::Body& body = *bump.body;
        if (isAlone || !body.IsDynamic()) return;
        const float lack = speed - Dot(Flat(body.GetLinearVelocity()), heading);
        const float impulse = Min(lack / body.GetMotionProperties()->GetInverseMass(), state.strength * seconds);
        if (impulse > 0) simulation.Bodies().AddImpulse(body.GetID(), ToJolt(Deep(heading * impulse)));
    }

    void Finish(bool stood, float gravity) {
        JPH::Body* floor = walker.ground.body;
        if (floor && !stood) state.carried = IsMoving(*floor) ? ShiftAt(*floor, walker.at) / seconds : Vec2{};
        if (floor && gravity != 0) state.velocity.y = state.carried.y;
        state.grounded = floor != nullptr;
        state.ground = floor ? simulation.bodies[floor->GetID().GetIndex()].entity : Entity();
        state.groundNormal = walker.ground.normal;
        state.jump = 0;
        state.drop = false;
        const bool weighs = floor && floor->IsDynamic() && !isAlone && state.mass > 0 && gravity < 0;
        if (!weighs || (!floor->IsActive() && !walker.HasMoved())) return;
        // Its weight is at its feet, or at the edge over which those stick out.
        const JPH::AABox bounds = floor->GetWorldSpaceBounds();
        const Vec2 feet = origin + walker.at, point{Clamp(feet.x, bounds.mMin.GetX(), bounds.mMax.GetX()), feet.y};
        if (!floor->IsActive()) simulation.Bodies().ActivateBody(floor->GetID());
        floor->AddForce({0, Min(state.mass, 1e6f) * gravity, 0}, ToJolt(Deep(point)));
    }

    Simulation& simulation;
    uint32_t slot;
    Character2D& state;
    float seconds;
    bool isAlone;
    std::vector<std::pair<const JPH::Body*, Vec2>> shoves;
};

} // namespace

Vec2 Simulation::WalkInPlane(uint32_t slot, Character2D& state, float seconds, bool isAlone) {
    FlatStep step(*this, slot, state, seconds, isAlone);
    step.Take();
    const JPH::Body& body = *Find(IdOf(slot));
    if (!isAlone) NoteDeparture(body);
    if (!isAlone && step.walker.HasMoved()) WakeAround(body);
    Disturb(body.GetID());
    return step.origin + step.walker.at;
}

} // namespace xg::physics
