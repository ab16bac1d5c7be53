#include "flat_walker.h"

namespace xg::physics {
namespace {

constexpr int kMostBumps = 4;
constexpr float kLeastMove = 1e-6f;

} // namespace

FlatWalker::Bump FlatWalker::Probe(Vec2 shift, const JPH::Body* except) const {
    const float length = Length(shift), reach = length + 2 * kGraze;
    if (length < kLeastMove) return {};
    const Vec2 heading = shift / length;
    const Piece own = Box();
    const Area path = own.Bounds().Swept(heading * reach);
    // At the foot of a steep slope, the floor is what it stands on.
    const auto rankOf = [&](const Bump& bump) { return bump.travel - (IsGround(bump) ? kGraze / 2 : 0); };
    Bump first;
    for (const auto& [piece, body] : obstacles) {
        if (body == except || (piece.oneWay && ignoresOneWay) || !piece.Bounds().Overlaps(path)) continue;
        const std::optional<Impact> impact = FindImpact(own, piece, heading * reach, kGraze);
        if (!impact || (piece.oneWay && (impact->wasInside || !IsOnTop(piece, impact->normal)))) continue;
        const float approach = -Dot(heading, impact->normal);
        if (approach < 1e-3f) continue;
        const float travel = impact->wasInside ? 0 : impact->fraction * reach - kGraze / approach;
        const Bump bump{body, impact->normal, travel, piece.oneWay};
        if (travel <= length && (!first || rankOf(bump) < rankOf(first))) first = bump;
    }
    return first;
}

FlatWalker::Bump FlatWalker::Move(Vec2 shift, const JPH::Body* except) {
    const Bump bump = Probe(shift, except);
    const Vec2 travel = bump ? Normalize(shift) * bump.travel : shift;
    if (!bump || bump.travel > kFlush2D / 10) {
        at += travel;
    } else if (const float depth = Dot(travel, bump.normal); depth < kFlush2D / 10) {
        return bump; // it touches already, and rounding must not make it creep
    } else if (IsGround(bump)) {
        at.y += depth / bump.normal.y;
    } else if (!bump.body->IsDynamic()) { // the solver moves those away instead
        at += bump.normal * depth;
    }
    return bump;
}

FlatWalker::Bump FlatWalker::Slide(Vec2 shift, const JPH::Body* except) {
    const Vec2 wanted = shift;
    Bump last;
    for (int tries = 0; tries < kMostBumps && Dot(shift, wanted) > 0; ++tries) {
        const Bump bump = Move(shift, except);
        if (!bump) break;
        last = bumps.emplace_back(bump);
        shift -= Normalize(shift) * Max(bump.travel, 0.0f);
        shift -= bump.normal * Dot(shift, bump.normal);
    }
    return last;
}

bool FlatWalker::StepUp(float distance) {
    const Vec2 start = at;
    Move({0, stepHeight});
    const float rise = at.y - start.y;
    // A shorter stride would only graze the step.
    Move({distance < 0 ? Min(distance, -2 * kGraze) : Max(distance, 2 * kGraze), 0});
    const bool hasAdvanced = Abs(at.x - start.x) > 1.5f * kGraze;
    if (hasAdvanced && IsGround(Move({0, -rise})) && at.y > start.y + kFlush2D) return true;
    at = start;
    return false;
}

FlatWalker::Bump FlatWalker::RunOnce(float distance) {
    Vec2 slope = ground ? ground.normal : Vec2{0, 1};
    for (int tries = 0; tries < kMostBumps; ++tries) {
        const float start = at.x;
        const Bump bump = Move({distance, -distance * slope.x / slope.y});
        distance -= at.x - start;
        if (!bump) break;
        if (IsGround(bump)) {
            slope = bump.normal;
        } else if (slope.x != 0 && Abs(bump.normal.x) < 0.1f) { // a low ceiling at the top of a slope
            slope = {0, 1};
        } else {
            return ground && stepHeight > 0 && StepUp(distance) ? Bump() : bump;
        }
    }
    return {};
}

FlatWalker::Bump FlatWalker::Run(float distance) {
    // In short strides, so that a fast runner follows a hill but is not pulled down a cliff.
    constexpr float kLongestStride = 0.125f, kMostStrides = 64;
    const float strides = Clamp(Ceil(Abs(distance) / kLongestStride), 1.0f, kMostStrides);
    for (int stride = 0; stride < int(strides); ++stride) {
        const Bump wall = RunOnce(distance / strides);
        if (ground) {
            const Vec2 before = at;
            ground = Move({0, -DropAfter(distance / strides) - 2 * kGraze});
            if (!IsGround(ground)) {
                ground = {};
                at = before;
            }
        }
        if (wall) return wall;
    }
    return {};
}

FlatWalker::Bump FlatWalker::Fall(float rise) {
    Vec2 shift{0, rise};
    Bump before;
    for (int tries = 0; tries < kMostBumps; ++tries) {
        Bump bump = Move(shift);
        if (!bump || (rise < 0 ? IsGround(bump) : bump.normal.y < -0.5f)) return bump;
        if (before && before.normal.x * bump.normal.x < 0) { // wedged between two
            bump.normal = {0, rise < 0 ? 1.0f : -1.0f};
            return bump;
        }
        shift -= Normalize(shift) * Max(bump.travel, 0.0f);
        shift -= bump.normal * Dot(shift, bump.normal);
        before = bump;
    }
    return {};
}

void FlatWalker::DropThrough() {
    ignoresOneWay = true;
    const Bump solid = Move({0, -3 * kGraze / ground.normal.y});
    ignoresOneWay = false;
    ground = IsGround(solid) ? solid : Bump();
}

void FlatWalker::Escape() {
    constexpr float kDeepestInGround = 0.2f;
    std::vector<Piece> tiles;
    for (int tries = 0; tries < kMostBumps; ++tries) {
        const Piece own = Box();
        Gap deepest{-kGraze, {}};
        for (const auto& [piece, body] : obstacles) {
            if ((piece.oneWay && body != ground.body) || !piece.Bounds().Overlaps(own.Bounds())) continue;
            std::optional<Gap> gap = Measure(own, piece);
            if (gap->distance >= -kGraze) continue;
            if (tiles.empty())
                for (const Obstacle& tile : obstacles)
                    if (!tile.piece.oneWay && !tile.body->IsDynamic()) tiles.push_back(tile.piece);
            if (!body->IsDynamic()) gap = MeasureAmong(own, piece, *gap, tiles);
            if (!gap || gap->distance >= deepest.distance) continue;
            const bool isUnderfoot = gap->normal.y >= leastRise;
            // One-way ground lifts it only as it tilts.
            const bool hasTilted = !body->IsStatic() && gap->distance > -kDeepestInGround;
            if (piece.oneWay ? isUnderfoot && hasTilted : isUnderfoot || !body->IsDynamic()) deepest = *gap;
        }
        if (deepest.normal == Vec2{}) return;
        const bool goesUp = deepest.normal.y >= leastRise;
        Slide(goesUp ? Vec2{0, -deepest.distance / deepest.normal.y} : deepest.normal * -deepest.distance);
    }
}

} // namespace xg::physics
