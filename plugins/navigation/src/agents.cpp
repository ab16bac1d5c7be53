#include "agents.h"

#include <xg/reflect/pools.h>
#include <xg/render/components.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr float kLeastStopDistance = 0.02f, kLeastGravity = 0.1f;

uint32_t IndexOf(const Walker& walker) { return walker.entity.index; }

/// Code can write what a scene could not. A NaN becomes the least value.
NavAgent InRange(NavAgent agent) {
    agent.speed = Clamp(agent.speed, 0.0f, 1000.0f);
    agent.acceleration = Clamp(agent.acceleration, 0.01f, 10000.0f);
    agent.turnSpeed = Clamp(agent.turnSpeed, 0.0f, 1000.0f);
    agent.stopDistance = Clamp(agent.stopDistance, kLeastStopDistance, 1000.0f);
    return agent;
}

} // namespace

Vec3 Agents::PositionOf(Entity entity, const Transform& local) const {
    if (!entities.Has<Parent>(entity)) return local.position;
    const Result<Mat4> matrix = ComputeWorldMatrix(world, entity);
    return matrix ? matrix->Position() : local.position;
}

Result<size_t> Agents::KindOf(const NavAgent& agent, const Character* character) {
    if (!agent.kind.empty()) return level.KindNamed(world.Get<Pools>().Read(agent.kind));
    size_t best = 0;
    std::pair least{kInfinity, kInfinity};
    for (size_t index = 0; character && index < level.surfaces.size(); ++index) {
        const Kind& kind = level.surfaces[index].kind;
        const std::pair misfit{kind.radius, Abs(kind.stepHeight - character->stepHeight)};
        if (kind.radius < character->radius || kind.height < character->height || misfit >= least) continue;
        best = index;
        least = misfit;
    }
    return best;
}

void Agents::CheckFit(Entity entity, const Orders& orders) {
    if (orders.drive != Drive::Character) return;
    const Character& character = *entities.Get<const Character>(entity);
    const Kind& kind = orders.surface->kind;
    const auto warn = [&](StringView field, float own, float ofKind, StringView outcome) {
        level.Complain(Format("a Character's {} is {}, but that of its kind of agent is {}, so it {}; list a kind like "
                              "it in navigation.kinds",
                              field, own, ofKind, outcome),
                       LogLevel::Warning);
    };
    constexpr StringView kStuck = "may get stuck";
    if (character.radius > kind.radius) warn("radius", character.radius, kind.radius, kStuck);
    if (character.height > kind.height) warn("height", character.height, kind.height, kStuck);
    if (character.stepHeight < kind.stepHeight) warn("stepHeight", character.stepHeight, kind.stepHeight, kStuck);
    if (character.maxSlope < kind.maxSlope) warn("maxSlope", character.maxSlope, kind.maxSlope, kStuck);
    // A project that lists its kinds may want them to be careful.
    if (level.config.kinds.empty() && character.stepHeight > kind.stepHeight)
        warn("stepHeight", character.stepHeight, kind.stepHeight, "finds no way up higher steps");
}

/// Zero for what takes no room among agents.
float Agents::RadiusOf(Entity entity) {
    if (const auto* character = entities.Get<const Character>(entity)) return Clamp(character->radius, 0.01f, 100.0f);
    const auto* agent = entities.Get<const NavAgent>(entity);
    if (!agent) return 0;
    const Result<size_t> kind = KindOf(*agent, nullptr);
    return kind ? level.surfaces[*kind].kind.radius : 0;
}

Orders Agents::OrdersOf(Entity entity, const NavAgent& agent, const Transform& local) {
    const auto* character = entities.Get<const Character>(entity);
    const auto* body = entities.Get<const RigidBody>(entity);
    Orders orders{.agent = InRange(agent), .feet = PositionOf(entity, local) - kUp * agent.lift, .gravity = gravity};
    const Result<size_t> kind = KindOf(agent, character);
    if (!kind) {
        level.Complain(Format("a NavAgent cannot move: {}", kind.Message()));
        return orders;
    }
    orders.kind = static_cast<uint32_t>(*kind);
    orders.surface = &level.surfaces[*kind];
    orders.radius = character ? RadiusOf(entity) : orders.surface->kind.radius;

    if (character) {
        orders.drive = Drive::Character;
        orders.isGrounded = character->grounded;
        orders.gravity *= character->gravityScale;
    } else if (body && body->motion == Motion::Dynamic) {
        orders.drive = Drive::Body;
        orders.bodyVelocity = IsInWorld(body->velocity) ? body->velocity : Vec3{};
        orders.gravity *= body->gravityScale;
    }
    if (!agent.steers) orders.drive = Drive::Nothing;
    orders.gravity = Clamp(orders.gravity, kLeastGravity, 1000.0f);

    orders.stopDistance = orders.agent.stopDistance;
    orders.hasGoal = agent.hasGoal;
    orders.goal = agent.goal;
    if (const auto* followed = agent.target ? entities.Get<const Transform>(agent.target) : nullptr) {
        constexpr float kElbowRoom = 1.25f;
        orders.hasGoal = true;
        orders.goal = PositionOf(agent.target, *followed);
        if (const float radius = RadiusOf(agent.target); radius > 0)
            orders.stopDistance += (radius + orders.radius) * kElbowRoom;
    }
    if (orders.hasGoal && !IsInWorld(orders.goal)) {
        level.Complain(Format("the goal of entity {} is not within {} m of the origin", entity, kWorldReach));
        orders.hasGoal = false;
    }
    return orders;
}

void Agents::Read(FunctionRef<bool(Entity)> isRemote) {
    std::vector<Walker>& walkers = crowd.walkers;
    for (Walker& walker : walkers) walker.isPresent = false;
    const size_t known = walkers.size();
    size_t next = 0;
    entities.ForEach([&](Entity entity, const NavAgent& agent, const Transform& local) {
        if (isRemote && isRemote(entity)) return;
        // Entities mostly come in the walkers' order.
        if (next >= known || walkers[next].entity != entity) {
            const Span<const Walker> old(walkers.data(), known);
            next = static_cast<size_t>(std::ranges::lower_bound(old, entity.index, {}, IndexOf) - old.begin());
        }
        const bool isNew = next == known || walkers[next].entity != entity;
        Walker& walker = isNew ? walkers.emplace_back() : walkers[next++];
        walker.entity = entity;
        walker.isPresent = true;
        walker.orders = OrdersOf(entity, agent, local);
        if (isNew) CheckFit(entity, walker.orders);
    });
    const bool hasNew = walkers.size() > known;
    // One that is no longer an agent must not walk on.
    for (const Walker& walker : walkers)
        if (!walker.isPresent && walker.isDriving)
            if (auto* character = entities.Get<Character>(walker.entity)) character->move = {};
    std::erase_if(walkers, [](const Walker& walker) { return !walker.isPresent; });
    if (hasNew) std::ranges::sort(walkers, {}, IndexOf);
}

void Agents::Place(const Walker& walker) {
    if (walker.feet == walker.orders.feet || !walker.orders.surface || !IsInWorld(walker.orders.feet)) return;
    Vec3 position = walker.feet + kUp * walker.orders.agent.lift;
    if (const auto* parent = entities.Get<const Parent>(walker.entity); parent && entities.IsAlive(parent->entity))
        if (const Result<Mat4> above = ComputeWorldMatrix(world, parent->entity))
            position = TransformPoint(Inverse(*above), position);
    if (IsFinite(position)) entities.Get<Transform>(walker.entity)->position = position;
}

void Agents::Turn(const Walker& walker, float seconds) {
    constexpr float kSlowest = 0.05f, kLeastTurn = 1e-3f;
    const float most = walker.orders.agent.turnSpeed * seconds;
    if (most == 0 || walker.wish == Vec3{} || Length(walker.velocity) < kSlowest) return;
    const Transform& local = *entities.Get<const Transform>(walker.entity);
    // glTF and FBX both have a model's front at +Z.
    const Vec3 front = entities.Has<ModelInstance>(walker.entity) ? -kForward : kForward;
    const Vec3 facing = level.PoseOf(walker.entity, local).rotation * front;
    const float angle = Atan2(Cross(facing, walker.velocity).y, Dot(facing, walker.velocity));
    if (!(Abs(angle) > kLeastTurn)) return;
    const Quat turned = Normalize(Quat::FromAxisAngle(kUp, Clamp(angle, -most, most)) * local.rotation);
    entities.Get<Transform>(walker.entity)->rotation = turned;
}

// A body is let go once it has been stopped, so that the game can move an agent that has no goal.
void Agents::Push(Walker& walker) {
    const bool steers = walker.orders.drive != Drive::Nothing;
    const bool isStill = !steers || (walker.move == Vec3{} && walker.leap == 0);
    const bool isFree = !walker.hasGoal && walker.orders.drive == Drive::Body && walker.push == Vec3{};
    if (!std::exchange(walker.isDriving, !isStill) && (isStill || isFree)) {
        walker.isDriving = false;
        return;
    }
    const Vec3 move = steers ? walker.move : Vec3{};
    const float leap = steers ? walker.leap : 0;
    if (auto* character = entities.Get<Character>(walker.entity)) {
        character->move = move;
        if (leap > 0) character->jump = leap;
    } else if (walker.orders.drive == Drive::Body && (walker.IsOnMesh() || walker.link)) {
        Vec3& velocity = entities.Get<RigidBody>(walker.entity)->velocity;
        velocity = {move.x, leap > 0 ? leap : velocity.y, move.z};
    }
}

void Agents::Write(float seconds) {
    for (Walker& walker : crowd.walkers) {
        if (walker.orders.drive == Drive::Transform) {
            Place(walker);
        } else {
            Push(walker);
        }
        if (walker.orders.drive != Drive::Nothing) Turn(walker, seconds);

        const NavAgent& before = walker.orders.agent;
        const NavStatus status = walker.Status();
        const Entity link = status == NavStatus::Jumping ? walker.link : Entity();
        if (status == before.status && walker.isPartial == before.partial && walker.move == before.velocity &&
            link == before.link)
            continue;
        NavAgent& agent = *entities.Get<NavAgent>(walker.entity);
        agent.status = status;
        agent.partial = walker.isPartial;
        agent.velocity = walker.move;
        agent.link = link;
    }
}

} // namespace xg::navigation
