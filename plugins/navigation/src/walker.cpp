#include "walker.h"

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr float kSmallMove = 0.01f;
/// While the level keeps changing, an agent whose path still holds looks for a better one only this often.
constexpr float kRefreshSeconds = 0.25f;
constexpr uint32_t kStepsBetweenShortcuts = 8;
constexpr size_t kCornersAhead = 4;
constexpr float kLongestStall = 2;
/// After this long, a jump that has not come down where it should is given up.
constexpr float kJumpOvertime = 2;

/// A jump under gravity.
struct Arc {
    Arc(const WalkerState& walker, float gravity) {
        const float top = Max(walker.takeOff.y, walker.landing.y) + walker.jumpHeight;
        leap = Sqrt(2 * gravity * (top - walker.takeOff.y));
        seconds = leap / gravity + Sqrt(2 * (top - walker.landing.y) / gravity);
    }

    float leap, seconds;
};

} // namespace

void Walker::DropPath() {
    hasPath = false;
    link = {};
    if (IsOnMesh()) corridor.resize(1);
}

void Walker::LeaveMesh() {
    corridor.clear();
    wallPolygon = 0;
    DropPath();
}

void Walker::FollowSurface(Probe& probe) {
    if (kind == orders.kind && surfaceStamp == orders.surface->Stamp()) return;
    if (std::exchange(kind, orders.kind) != orders.kind) LeaveMesh();
    surfaceStamp = orders.surface->Stamp();
    isStale = true;
    wallPolygon = 0;
    if (!IsOnMesh()) return;
    const auto isMine = [&](const Jump& jump) {
        return jump.link == link && jump.from.position == end && jump.to.position == landing;
    };
    if (!probe.IsIntact(corridor, position, hasPath ? end : position)) {
        LeaveMesh();
    } else if (link && std::ranges::none_of(orders.surface->JumpsFrom(corridor.back()), isMine)) {
        DropPath();
    }
}

void Walker::FollowEntity(Probe& probe, float seconds) {
    const Kind& size = orders.surface->kind;
    const Vec3 travel = orders.feet - feet;
    if (orders.drive != Drive::Transform) {
        const bool makesWay = Dot(travel, wish) >= 0.25f * LengthSquared(wish) * seconds;
        stalled = Clamp(stalled + (makesWay ? -seconds : seconds), 0.0f, kLongestStall);
    }
    feet = orders.feet;
    if (Length(travel) > size.TileWidth() / 2) LeaveMesh(); // a teleport
    if (IsOnMesh() && travel != Vec3{}) {
        position = probe.Slide({corridor.front(), position}, feet, &corridor).position;
        if (!(FlatDistance(position, feet) <= size.Margin() && Abs(position.y - feet.y) <= size.height)) LeaveMesh();
    }
    if (IsOnMesh()) return;
    if (const Spot spot = probe.Under(feet, size.Reach())) {
        corridor = {spot.polygon};
        position = spot.position;
    }
}

void Walker::FollowGoal() {
    if (!orders.hasGoal) {
        hasGoal = needsSearch = rests = isPartial = false;
        return DropPath();
    }
    const bool isNew = !hasGoal || Distance(goal, orders.goal) > kSmallMove || stopDistance != orders.stopDistance;
    const bool wasMovedAway = rests && Distance(position, restingPlace) > 6 * orders.radius;
    if (isNew) {
        hasGoal = true;
        goal = orders.goal;
        stopDistance = orders.stopDistance;
    }
    if (isNew || wasMovedAway) rests = false;
    needsSearch |= !rests && (isNew || !hasPath);
    if (!hasPath) DropPath();
}

void Walker::Prepare(Probe& probe, float seconds) {
    push = move = {};
    leap = 0;
    ++steps;
    sinceSearch = Min(sinceSearch + seconds, kRefreshSeconds);
    if (!orders.surface || !IsInWorld(orders.feet)) {
        isJumping = false;
        return LeaveMesh();
    }
    probe.Attach(*orders.surface);
    if (isJumping) {
        const float teleport = orders.drive == Drive::Transform ? kSmallMove : orders.surface->kind.TileWidth();
        if (Distance(orders.feet, feet) <= teleport) {
            feet = orders.feet;
            return;
        }
        isJumping = false;
        LeaveMesh();
    }
    if (orders.drive == Drive::Body) velocity = Flat(orders.bodyVelocity);
    FollowSurface(probe);
    FollowEntity(probe, seconds);
    FollowGoal();
}

bool Walker::IsSearchDue() const {
    if (!IsOnMesh() || !hasGoal) return false;
    return needsSearch || (isStale && (!rests || isPartial) && sinceSearch >= kRefreshSeconds);
}

size_t Walker::Plan(Probe& probe, Search& search) {
    probe.Attach(*orders.surface);
    Route route = search.Find(probe, {corridor.front(), position}, goal);
    Leg& leg = route.legs.front();
    needsSearch = isStale = false;
    waited = 0;
    sinceSearch = 0;
    if (rests && route.isPartial && !leg.jump && Distance(leg.end, end) < orders.radius) return route.visited;

    rests = false;
    hasPath = true;
    isPartial = route.isPartial;
    corridor = std::move(leg.corridor);
    end = leg.end;
    link = leg.jump ? leg.jump->link : Entity();
    if (leg.jump) {
        landing = leg.jump->to.position;
        jumpHeight = leg.jump->height;
    }
    return route.visited;
}

void Walker::Rest() {
    rests = true;
    restingPlace = position;
    wish = {};
    DropPath();
}

void Walker::TakeOff() {
    const Entity taken = link;
    LeaveMesh();
    link = taken;
    isJumping = true;
    takeOff = feet;
    jumpTime = 0;
    leap = Arc(*this, orders.gravity).leap;
}

void Walker::Steer(Probe& probe, float seconds) {
    if (!hasPath) {
        // While it waits for a search, it keeps going as it was.
        if (!needsSearch || !IsOnMesh()) wish = {};
        return;
    }
    probe.Attach(*orders.surface);
    if ((steps + entity.index) % kStepsBetweenShortcuts == 0) probe.Straighten(corridor, position, end, kCornersAhead);
    const Corners& corners = probe.FindCorners(corridor, position, end, kCornersAhead);
    Vec3 heading;
    float remaining = corners.reachEnd ? 0 : kInfinity;
    for (size_t index = 1; index < corners.points.size(); ++index) {
        const Vec3 way = Flat(corners.points[index] - position);
        if (heading == Vec3{} && Length(way) > kSmallMove) heading = Normalize(way);
        remaining += FlatDistance(corners.points[index - 1], corners.points[index]);
    }
    if (corners.points.size() == 1) remaining = 0; // Detour joins a start and an end that are the same
    // A far stop may lie beyond more corners than those.
    if (!corners.reachEnd && !link && FlatDistance(position, end) <= stopDistance) {
        const std::vector<Vec3>& all = probe.FindCorners(corridor, position, end).points;
        remaining = 0;
        for (size_t index = 1; index < all.size(); ++index) remaining += FlatDistance(all[index - 1], all[index]);
    }

    float speed = Min(orders.agent.speed, remaining / seconds);
    if (link) {
        if (remaining <= orders.radius && orders.isGrounded && !needsSearch && orders.agent.speed > 0) return TakeOff();
    } else if (remaining > stopDistance) {
        speed = Min(speed, Sqrt(2 * orders.agent.acceleration * (remaining - stopDistance / 2)));
    } else {
        speed = 0;
        if (!needsSearch && !(isPartial && isStale)) return Rest();
    }
    wish = heading * speed;
}

void Walker::Fly(float seconds) {
    const Arc arc(*this, orders.gravity);
    const float timeLeft = Max(arc.seconds - jumpTime, seconds);
    jumpTime += seconds;
    if (orders.drive == Drive::Transform) {
        isJumping = jumpTime < arc.seconds;
        Vec3 next = isJumping ? Lerp(takeOff, landing, jumpTime / arc.seconds) : landing;
        if (isJumping) next.y = takeOff.y + (arc.leap - orders.gravity * jumpTime / 2) * jumpTime;
        move = Flat(next - feet) / seconds;
        feet = next;
    } else {
        // A body that a ledge has held up hurries, so as to come down in the right place.
        const float fastest = Max(orders.agent.speed, 2 * FlatDistance(takeOff, landing) / arc.seconds);
        move = Limit(Flat(landing - feet) / timeLeft, fastest);
        const bool isThere =
            FlatDistance(feet, landing) <= orders.radius && Abs(feet.y - landing.y) <= orders.surface->kind.height / 4;
        isJumping = !(isThere && jumpTime >= arc.seconds / 2) && jumpTime < arc.seconds + kJumpOvertime;
    }
    velocity = wish = Limit(move, orders.agent.speed);
}

void Walker::Move(Probe& probe, float seconds) {
    constexpr float kReturnsPerSecond = 5;
    if (isJumping) return Fly(seconds);
    if (!IsOnMesh()) {
        velocity = {};
        return;
    }
    const Vec3 step = velocity * seconds + push;
    const bool isCarried = orders.drive == Drive::Transform;
    Vec3 next = position;
    if (step != Vec3{}) {
        probe.Attach(*orders.surface);
        next = probe.Slide({corridor.front(), position}, position + step, isCarried ? &corridor : nullptr).position;
    }
    move = Flat(next - position) / seconds;
    if (isCarried) {
        const bool makesWay = Dot(move, wish) >= 0.25f * LengthSquared(wish);
        stalled = Clamp(stalled + (makesWay ? -seconds : seconds), 0.0f, kLongestStall);
        position = next;
        // One that has nothing to do stays where the game put it.
        if (hasGoal || step != Vec3{}) feet = next;
    } else if (hasPath) {
        const Vec3 backToMesh = Flat(position - feet) * Min(kReturnsPerSecond, 1 / seconds);
        move = Limit(move + backToMesh, Max(Length(move), orders.agent.speed));
    }
}

const dtLocalBoundary& Walker::Walls(Probe& probe) {
    const float sight = orders.surface->kind.radius * kSightRadii;
    const bool hasMoved = wallPolygon == 0 || FlatDistance(position, wallCenter) > sight / 4;
    if (hasMoved) {
        wallPolygon = corridor.front();
        wallCenter = position;
    }
    if (hasMoved || !walls) {
        if (!walls) walls = std::make_unique<dtLocalBoundary>();
        probe.Attach(*orders.surface);
        walls->update(wallPolygon, Floats(wallCenter), sight, &probe.query, &probe.filter);
    }
    return *walls;
}

NavStatus Walker::Status() const {
    // The step in which it lands counts too, since it finds the mesh again only in the next.
    if (isJumping || (link && !IsOnMesh())) return NavStatus::Jumping;
    if (!IsOnMesh()) return NavStatus::OffMesh;
    if (!hasGoal) return NavStatus::Idle;
    if (!rests) return NavStatus::Moving;
    return isPartial ? NavStatus::Blocked : NavStatus::Arrived;
}

} // namespace xg::navigation
