#include "baking/probe_layout.h"

#include "resources/shader_data.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace xg::render::baking {
namespace {

/// A ground that reaches far beyond all that stands on it is not worth filling.
Box BoxToFill(const Level& level) {
    const Vec3 half = Abs(level.settings.size) / 2;
    if (half != Vec3{} && IsFinite(half + level.center)) return Box::Around(level.center, half);
    Box all, standing;
    for (const Piece& piece : level.pieces) {
        all = Merge(all, piece.bounds);
        const Vec3 size = piece.bounds.HalfSize();
        if (size.y > 0.1f * Min(size.x, size.z)) standing = Merge(standing, piece.bounds);
    }
    if (standing.IsEmpty()) return all;
    const float margin = 4 * level.settings.spacing;
    const Vec3 reach{margin, kInfinity, margin};
    Box box{Max(all.min, standing.min - reach), Min(all.max, standing.max + reach)};
    // A roof is flat too, and what is under it must be filled.
    for (const Piece& piece : level.pieces)
        if (piece.bounds.min.y > standing.Center().y) box = Merge(box, piece.bounds);
    return box;
}

/// Points at half the probes' spacing, and what stands between neighbours.
class Lattice {
public:
    struct Barrier {
        Vec3 point, normal;
        float depth = 0; ///< how far behind its face a plane should lie, so that dents in the face stay in front
        bool isUnseen = false;
    };

    Lattice(const Grid& probes, const Tracer& tracer, const Workers& workers)
        : grid{probes.origin,
               probes.spacing / 2,
               {2 * probes.counts[0] - 1, 2 * probes.counts[1] - 1, 2 * probes.counts[2] - 1}},
          barriers(grid.Size()), sides(grid.Size()) {
        workers.Run(grid.Size(), [&](uint32_t node) {
            for (int side = 0; side < kSideCount; ++side) {
                const std::optional<Barrier> barrier = Find(tracer, {grid.PlaceOf(node), DirectionOf(side)});
                if (!barrier) continue;
                barriers[node].push_back(*barrier);
                sides[node] |= static_cast<uint8_t>(1U << side);
            }
        });
    }

    const Barrier* BarrierAt(Cell at, int side) const {
        const uint32_t node = grid.IndexOf(at), bits = sides[node];
        return bits >> side & 1 ? &barriers[node][std::popcount(bits & ((1U << side) - 1))] : nullptr;
    }
    bool IsOpen(Cell at, int side) const {
        const Cell next = StepTo(at, side);
        return grid.Holds(next) && !BarrierAt(at, side) && !BarrierAt(next, side ^ 1);
    }

    const Grid grid;

private:
    std::optional<Barrier> Find(const Tracer& tracer, const Ray& ray) const {
        const std::optional<Hit> hit = tracer.Cast(ray, grid.spacing * 1.001f);
        if (!hit) return {};
        // The back of a surface needs no light, and dents in its front must get none from here.
        if (hit->isUnseen) return Barrier{hit->position, hit->normal, -grid.spacing / 2, true};
        Barrier barrier{hit->position, hit->normal};
        const Ray inward{hit->position - hit->normal * (grid.spacing * 0.002f), -hit->normal};
        const std::optional<Hit> exit = hit->isBehind ? std::nullopt : tracer.Cast(inward, 16 * grid.spacing);
        if (exit && exit->isBehind) barrier.depth = Min(exit->distance, grid.spacing) / 2;
        return barrier;
    }

    std::vector<std::vector<Barrier>> barriers;
    std::vector<uint8_t> sides;
};

/// Finds the planes that part one probe from the spaces nearby to which it has no short way. Things that light can go
/// round, such as furniture, get none.
class WallFinder {
public:
    WallFinder(const Lattice& points, Cell probe)
        : lattice(points), corner{2 * probe[0] - kReach, 2 * probe[1] - kReach, 2 * probe[2] - kReach} {}

    void Find(Probe& probe) {
        const std::vector<uint32_t> reached = Flood(kNear.IndexOf({kReach, kReach, kReach}), 2);
        for (const uint32_t node : reached) open.push_back(kNear.PlaceOf(node));
        for (uint32_t node = 0; node < kNodeCount; ++node) {
            if (isFlooded[node] || !lattice.grid.Holds(InLattice(node))) continue;
            const std::vector<uint32_t> space = Flood(node, kNodeCount);
            if (IsInsideSolid(space)) continue;
            for (const uint32_t inside : space) AddSealed(inside);
        }
        if (sealed.empty()) return;
        candidates = ListCandidates(reached);
        for (Vec4& wall : probe.walls) {
            const std::optional<Vec4> best = BestCandidate();
            if (!best) return;
            wall = *best;
            std::erase_if(sealed, [&](Vec3 point) { return IsCutOff(point, wall); });
            std::erase_if(open, [&](Vec3 point) { return IsCutOff(point, wall); });
        }
    }

private:
    struct SealedFace {
        Vec3 seenFrom, deepest, normal;
        bool hasOneSide;
    };

    static constexpr int kReach = 3;
    static constexpr uint32_t kNodeCount = 7 * 7 * 7;
    /// In cells, from the probe.
    static constexpr Grid kNear{{-1.5f, -1.5f, -1.5f}, 0.5f, {7, 7, 7}};

    Cell InLattice(uint32_t node) const {
        const Cell at = kNear.CellOf(node);
        return {corner[0] + at[0], corner[1] + at[1], corner[2] + at[2]};
    }
    Vec3 InCells(Vec3 point) const {
        const Vec3 first =
            lattice.grid.origin + Vec3{float(corner[0]), float(corner[1]), float(corner[2])} * lattice.grid.spacing;
        return kNear.origin + (point - first) / (2 * lattice.grid.spacing);
    }
    static bool IsCutOff(Vec3 point, Vec4 wall) { return Dot(wall, Extend(point, 1)) < 0; }

    /// Reaches what is at most `detour` steps further than it would be with nothing in the way.
    std::vector<uint32_t> Flood(uint32_t start, int detour) {
        const Cell from = kNear.CellOf(start);
        std::vector<uint32_t> space{start};
        std::vector<int> steps{0};
        isFlooded[start] = true;
        for (size_t index = 0; index < space.size(); ++index) {
            const Cell local = kNear.CellOf(space[index]), at = InLattice(space[index]);
            for (int side = 0; side < kSideCount; ++side) {
                const Cell next = StepTo(local, side);
                if (!kNear.Holds(next) || isFlooded[kNear.IndexOf(next)] || !lattice.IsOpen(at, side)) continue;
                const int shortest =
                    std::abs(next[0] - from[0]) + std::abs(next[1] - from[1]) + std::abs(next[2] - from[2]);
                if (steps[index] + 1 > shortest + detour) continue;
                isFlooded[kNear.IndexOf(next)] = true;
                space.push_back(kNear.IndexOf(next));
                steps.push_back(steps[index] + 1);
            }
        }
        return space;
    }

    bool IsInsideSolid(Span<const uint32_t> space) const {
        int votes = 0;
        for (const uint32_t node : space)
            for (int side = 0; side < kSideCount; ++side)
                if (const Lattice::Barrier* barrier = lattice.BarrierAt(InLattice(node), side))
                    votes += barrier->isUnseen ? 1 : -2;
        return votes > 0;
    }

    std::vector<Vec4> ListCandidates(Span<const uint32_t> reached) const {
        std::vector<Vec4> sunk, tightened;
        for (const uint32_t node : reached) {
            for (int side = 0; side < kSideCount; ++side) {
                const Lattice::Barrier* barrier = lattice.BarrierAt(InLattice(node), side);
                if (!barrier) continue;
                const float distance = -Dot(barrier->normal, InCells(barrier->point));
                const float depth = barrier->depth / (2 * lattice.grid.spacing);
                const Vec4 wall = Extend(barrier->normal, distance + depth);
                const auto isAlike = [&](Vec4 other) { return LengthSquared(other - wall) < 1e-4f; };
                if (distance <= 0 || std::ranges::any_of(sunk, isAlike)) continue;
                sunk.push_back(wall);
                tightened.push_back(Tightened(wall, depth));
            }
        }
        return tightened;
    }

    /// Notes the point, the surfaces around it, and the corner where they meet.
    void AddSealed(uint32_t node) {
        const Cell at = InLattice(node);
        const Vec3 place = kNear.PlaceOf(node);
        sealed.push_back(place);
        std::vector<Vec3> normals;
        Vec3 tip = place;
        for (int side = 0; side < kSideCount; ++side) {
            const Lattice::Barrier* face = lattice.BarrierAt(at, side);
            if (!face || face->isUnseen) continue;
            const Cell next = StepTo(at, side);
            const Lattice::Barrier* back = lattice.grid.Holds(next) ? lattice.BarrierAt(next, side ^ 1) : nullptr;
            const bool hasOneSide = face->depth == 0 && back && back->isUnseen;
            const float dents = hasOneSide ? 0.2f : Max(face->depth / (4 * lattice.grid.spacing), 0.005f);
            const Vec3 point = InCells(face->point);
            sealed.push_back(point + face->normal * 0.005f);
            faces.push_back({place, point - face->normal * dents, face->normal, hasOneSide});
            if (std::ranges::any_of(normals, [&](Vec3 other) { return Abs(Dot(other, face->normal)) > 0.3f; }))
                continue;
            normals.push_back(face->normal);
            tip -= face->normal * Dot(face->normal, place - point) * 0.99f;
        }
        if (normals.size() > 1) sealed.push_back(tip);
    }

    /// A plane that was sunk into the end of a wall or the edge of a floor may have come out on the far side. It is
    /// drawn back, by at most its `depth`, unless what is on the far side has no back to stop at.
    Vec4 Tightened(Vec4 wall, float depth) const {
        constexpr float kFurthestShift = 0.5f;
        float shift = 0;
        for (const SealedFace& face : faces) {
            const float ahead = Dot(wall, Extend(face.deepest, 1));
            if (Dot(face.normal, wall.Xyz()) < -0.9f && ahead < kFurthestShift && IsCutOff(face.seenFrom, wall))
                shift = Max(shift, face.hasOneSide ? ahead : Min(ahead, depth * 0.75f));
        }
        return wall - Vec4{0, 0, 0, shift};
    }

    std::optional<Vec4> BestCandidate() const {
        constexpr float kCostOfOpenNode = 0.2f;
        std::optional<Vec4> best;
        float bestScore = -kInfinity;
        for (const Vec4 wall : candidates) {
            const auto isCutOff = [&](Vec3 point) { return IsCutOff(point, wall); };
            const auto gain = static_cast<float>(std::ranges::count_if(sealed, isCutOff));
            if (gain == 0 || gain <= bestScore) continue;
            // However much it loses, a plane that seals off more is better: a leak shows more than a missing probe.
            const auto loss = static_cast<float>(std::ranges::count_if(open, isCutOff));
            const float score = gain - kCostOfOpenNode * gain * loss / (loss + gain);
            if (score <= bestScore) continue;
            bestScore = score;
            best = wall;
        }
        return best;
    }

    const Lattice& lattice;
    const Cell corner;
    bool isFlooded[kNodeCount] = {};
    std::vector<Vec3> open, sealed; ///< in cells, from the probe
    std::vector<SealedFace> faces;
    std::vector<Vec4> candidates;
};

float EaseIn(float value) {
    const float share = Clamp(value, 0.0f, 1.0f);
    return share * share * (3 - 2 * share);
}

} // namespace

Grid FitGrid(const Level& level) {
    // Odd shares of a cell keep probes off the round numbers where walls stand.
    constexpr Vec3 kOffset{0.37f, 0.41f, 0.33f};
    const Box box = BoxToFill(level);
    if (level.pieces.empty() || !IsFinite(box.max - box.min)) return {};
    for (Grid grid{.spacing = level.settings.spacing};; grid.spacing *= 1.05f) {
        Vec3 counts;
        for (int axis = 0; axis < 3; ++axis) {
            const float first = Floor(box.min[axis] / grid.spacing - kOffset[axis] - 0.1f) + kOffset[axis];
            grid.origin[axis] = first * grid.spacing;
            counts[axis] = Max(Ceil(box.max[axis] / grid.spacing - first + 0.5f) + 1, 2.0f);
        }
        if (!IsFinite(counts + grid.origin)) return {};
        if (counts.x * counts.y * counts.z > float(Grid::kMaxProbes)) continue;
        grid.counts = {int(counts.x), int(counts.y), int(counts.z)};
        return grid;
    }
}

std::vector<Vec3> SpreadDirections(uint32_t count) {
    constexpr float kTurnOfEach = 2.39996323f;
    std::vector<Vec3> directions;
    for (uint32_t index = 0; index < count; ++index) {
        const float height = 1 - (2 * float(index) + 1) / float(count), radius = Sqrt(1 - height * height);
        const SineCosine turn = SinCos(float(index) * kTurnOfEach);
        directions.push_back({radius * turn.cosine, height, radius * turn.sine});
    }
    return directions;
}

std::vector<uint8_t> LayOutProbes(Bake& bake, const Tracer& tracer, const Workers& workers) {
    const Grid& grid = bake.grid;
    const Lattice lattice(grid, tracer, workers);
    const std::vector<Vec3> directions = SpreadDirections(32);
    bake.probes.resize(grid.Size());
    workers.Run(grid.Size(), [&](uint32_t index) {
        size_t unseen = 0;
        for (const Vec3 direction : directions)
            if (const std::optional<Hit> hit = tracer.Cast({grid.PlaceOf(index), direction})) unseen += hit->isUnseen;
        if (unseen > directions.size() / 4) return;
        bake.probes[index].isUsable = 1;
        WallFinder(lattice, grid.CellOf(index)).Find(bake.probes[index]);
    });

    std::vector<uint8_t> links(grid.Size());
    for (uint32_t index = 0; index < grid.Size(); ++index) {
        const Cell at = grid.CellOf(index), node{2 * at[0], 2 * at[1], 2 * at[2]};
        for (int side = 0; side < kSideCount && bake.probes[index].isUsable > 0; ++side)
            if (lattice.IsOpen(node, side) && lattice.IsOpen(StepTo(node, side), side) &&
                bake.probes[grid.IndexOf(StepTo(at, side))].isUsable > 0)
                links[index] |= static_cast<uint8_t>(1U << side);
    }
    return links;
}

std::optional<uint32_t> ProbeBlend::Heaviest() const {
    const float* heaviest = std::ranges::max_element(weights);
    return *heaviest > 0 ? std::optional(probes[heaviest - weights]) : std::nullopt;
}

ProbeBlend BlendAt(const Bake& bake, Vec3 position, Vec3 normal) {
    const Grid& grid = bake.grid;
    const Vec3 last{float(grid.counts[0] - 1), float(grid.counts[1] - 1), float(grid.counts[2] - 1)};
    const Vec3 at = Min(Max((position - grid.origin) / grid.spacing, Vec3{}), last);
    const Vec3 lifted = Min(Max(at + normal * 0.3f, Vec3{}), last - Vec3{0.001f, 0.001f, 0.001f});
    ProbeBlend blend;
    if (!IsFinite(at + normal)) return blend;
    float total = 0;
    for (int corner = 0; corner < 8; ++corner) {
        Cell cell{};
        Vec3 offset;
        float weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            cell[axis] = Min(int(lifted[axis]), grid.counts[axis] - 2) + (corner >> axis & 1);
            offset[axis] = at[axis] - float(cell[axis]);
            weight *= Max(1 - Abs(lifted[axis] - float(cell[axis])), 0.001f);
        }
        blend.probes[corner] = grid.IndexOf(cell);
        const Probe& probe = bake.probes[blend.probes[corner]];
        float clearance = kInfinity, liftedClearance = kInfinity;
        for (const Vec4 wall : probe.walls) {
            const float distance = Dot(wall, Extend(offset, 1)), rise = Dot(wall.Xyz(), normal);
            clearance = Min(clearance, distance + 0.02f * rise);
            liftedClearance = Min(liftedClearance, distance + 0.3f * rise);
        }
        const float facing = 0.5f - 0.5f * Dot(offset, normal) / Max(Length(offset), 1e-4f);
        clearance -= 0.15f * EaseIn(Dot(offset, normal) / 0.15f);
        weight *= probe.isUsable * (facing * facing + 0.02f);
        blend.weights[corner] = weight * (EaseIn(clearance / 0.3f) + 1e-5f * EaseIn(liftedClearance / 0.3f));
        total += blend.weights[corner];
    }
    for (float& weight : blend.weights) weight /= Max(total, 1e-20f);
    return blend;
}

} // namespace xg::render::baking
