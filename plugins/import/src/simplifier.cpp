#include "simplifier.h"

#include "shell_views.h"

#include <xg/math/random.h>

#include <meshoptimizer.h>

#include <algorithm>
#include <map>

namespace xg::importer {
namespace {

constexpr size_t kFewestTriangles = 4;
constexpr float kLargestError = 0.25f; ///< as a share of the primitive's size
/// Leaves and wires vanish one by one with a small error each, so what is left of the area is watched too.
constexpr float kLeastAreaKept = 0.6f;
/// A crack between two tiles shows more than a bent surface does.
constexpr float kCrackCost = 4;

constexpr size_t kTestPoses = 2;
constexpr size_t kLookCount = 8; // normal, UV, colour
constexpr float kNormalWeight = 0.25f, kUvWeight = 0.5f, kColorWeight = 0.5f;
/// Across a seam, a small step in UV can reach another part of the picture altogether.
constexpr float kUvWeightAcrossSeams = 4;

/// A joint turned about the middle of its vertices.
struct TestJoint {
    Vec3 middle;
    float weight = 0;
    Quat turns[kTestPoses];
};

class Simplifier {
public:
    explicit Simplifier(const SimplifierInput& source)
        : input(source), positions(&source.vertices.data()->position.x), count(source.vertices.size()),
          size(meshopt_simplifyScale(positions, count, sizeof(Vertex))), area(AreaOf(source.indices)), places(count) {
        meshopt_generatePositionRemap(places.data(), positions, count, sizeof(Vertex));
        MarkVertices();
        ListAttributes();
        isTile = IsTile();
    }

    std::vector<SimplerLevel> Run() const {
        std::vector<SimplerLevel> levels;
        if (!(area > 0 && area < kInfinity)) return levels;
        // Errors add up from one simplification to the next, so each starts from a level that is much finer.
        SimplerLevel start{input.indices};
        const ShellViews views(input.vertices, places, input.indices);
        size_t triangles = input.indices.size() / 3;
        while (triangles >= kFewestTriangles && levels.size() + 1 < kMaxLodsInAll) {
            SimplerLevel level = BestOf(start, triangles);
            if (level.indices.empty()) break;
            triangles = level.indices.size() / 3;
            constexpr size_t kQuickIndices = 3000;
            if (start.indices.size() > kQuickIndices && start.indices.size() >= level.indices.size() * 7) start = level;
            level.error = Max(level.error, views.WidestChange(level.indices));
            while (!levels.empty() && levels.back().error >= level.error) levels.pop_back(); // it would never be drawn
            levels.push_back(std::move(level));
        }
        return levels;
    }

private:
    /// The best way to about half of this many triangles. Empty if no way gets far.
    SimplerLevel BestOf(const SimplerLevel& start, size_t triangles) const {
        SimplerLevel best;
        const auto consider = [&](bool keepsSeams, bool keepsBorders) {
            SimplerLevel level = Simplify(start, triangles / 2, keepsSeams, keepsBorders);
            if (level.indices.size() / 3 > triangles * 4 / 5 || AreaOf(level.indices) < area * kLeastAreaKept) return;
            if (best.indices.empty() || level.error < best.error) best = std::move(level);
        };
        consider(true, false);
        if (isTile) consider(true, true);
        // Seams are in the way only once the error is large.
        if (hasSeams && (best.indices.empty() || best.error > size / 100)) consider(false, false);
        return best;
    }

    SimplerLevel Simplify(const SimplerLevel& start, size_t triangles, bool keepsSeams, bool keepsBorders) const {
        const float uv = keepsSeams ? kUvWeight : kUvWeightAcrossSeams;
        std::vector<float> weights{kNormalWeight, kNormalWeight, kNormalWeight, uv, uv,
                                   kColorWeight,  kColorWeight,  kColorWeight};
        // The library multiplies an attribute's error by the width of its triangles. A pose's is a distance already.
        weights.resize(attributeCount, Sqrt(float(triangles) / area));
        const unsigned options =
            meshopt_SimplifyPermissive | (keepsBorders ? unsigned{meshopt_SimplifyLockBorder} : 0U);

        SimplerLevel level{std::vector<uint32_t>(start.indices.size())};
        float error = 0;
        level.indices.resize(meshopt_simplifyWithAttributes(
            level.indices.data(), start.indices.data(), start.indices.size(), positions, count, sizeof(Vertex),
            attributes.data(), attributeCount * sizeof(float), weights.data(), attributeCount,
            keepsSeams ? locksAndSeams.data() : locks.data(), triangles * 3, kLargestError, options, &error));
        level.error = start.error + error * size * (isTile && !keepsBorders ? kCrackCost : 1);
        return level;
    }

    float AreaOf(const std::vector<uint32_t>& indices) const {
        double sum = 0;
        for (size_t first = 0; first < indices.size(); first += 3) {
            const auto corner = [&](size_t index) { return input.vertices[indices[first + index]].position; };
            sum += Length(Cross(corner(1) - corner(0), corner(2) - corner(0)));
        }
        return static_cast<float>(sum / 2);
    }

    void MarkVertices() {
        // A morph may have any weight, so the triangles that one moves stay whole.
        std::vector<uint8_t> morphs(count), isFixed(count), isSeam(count);
        for (const Span<const MorphDelta>& target : input.morphs)
            for (size_t vertex = 0; vertex < count; ++vertex)
                if (target[vertex].position != Vec4{} || target[vertex].normal != Vec4{}) morphs[vertex] = 1;
        for (size_t first = 0; first < input.indices.size(); first += 3) {
            const Span<const uint32_t> corners(&input.indices[first], 3);
            if (morphs[corners[0]] || morphs[corners[1]] || morphs[corners[2]])
                for (const uint32_t corner : corners) isFixed[places[corner]] = 1;
        }
        for (size_t vertex = 0; vertex < count; ++vertex) {
            const Vertex &own = input.vertices[vertex], &twin = input.vertices[places[vertex]];
            if (input.isFixed[vertex]) isFixed[places[vertex]] = 1;
            if (own.uv[0] == twin.uv[0] && own.uv[1] == twin.uv[1]) continue;
            isSeam[places[vertex]] = 1;
            hasSeams = true;
        }
        for (const uint32_t place : places) {
            locks.push_back(isFixed[place] ? meshopt_SimplifyVertex_Lock : 0);
            locksAndSeams.push_back(locks.back() | (isSeam[place] ? meshopt_SimplifyVertex_Protect : 0));
        }
    }

    /// What looks redundant at rest may be just where a skin bends. So where a vertex goes in a few made-up poses is
    /// kept as carefully as where it rests.
    void ListAttributes() {
        const std::map<uint16_t, TestJoint> joints = MakeTestJoints();
        attributeCount = kLookCount + (joints.size() > 1 ? kTestPoses * 3 : 0);
        attributes.reserve(count * attributeCount);
        for (size_t vertex = 0; vertex < count; ++vertex) {
            const Vertex& v = input.vertices[vertex];
            attributes.insert(attributes.end(), {v.normal.x, v.normal.y, v.normal.z, v.uv[0].x, v.uv[0].y,
                                                 v.color[0] / 65535.0f, v.color[1] / 65535.0f, v.color[2] / 65535.0f});
            for (size_t pose = 0; pose < kTestPoses && joints.size() > 1; ++pose) {
                Vec3 moved;
                ForEachInfluence(vertex, [&](uint16_t index, float weight) {
                    const TestJoint& joint = joints.at(index);
                    const Vec3 arm = v.position - joint.middle;
                    moved += (joint.turns[pose] * arm - arm) * weight;
                });
                attributes.insert(attributes.end(), {moved.x, moved.y, moved.z});
            }
        }
    }

    template <class Visit>
    void ForEachInfluence(size_t vertex, Visit visit) const {
        const VertexSkin& skin = input.skin[vertex];
        for (size_t index = 0; index < 4; ++index)
            if (skin.weights[index] > 0) visit(skin.joints[index], skin.weights[index] / 65535.0f);
    }

    std::map<uint16_t, TestJoint> MakeTestJoints() const {
        constexpr float kTurn = 0.6f; // so that two joints differ by about 50 degrees
        std::map<uint16_t, TestJoint> joints;
        for (size_t vertex = 0; vertex < input.skin.size(); ++vertex) {
            ForEachInfluence(vertex, [&](uint16_t index, float weight) {
                joints[index].middle += input.vertices[vertex].position * weight;
                joints[index].weight += weight;
            });
        }
        Random random{1};
        for (auto& [index, joint] : joints) {
            joint.middle = joint.middle / joint.weight;
            for (Quat& turn : joint.turns) turn = Quat::FromAxisAngle(random.Direction(), kTurn);
        }
        return joints;
    }

    /// Whether it is cut open along two opposite sides of its box, as a piece of terrain is that has neighbours.
    bool IsTile() const {
        Box box;
        for (const Vertex& vertex : input.vertices) box = Merge(box, vertex.position);
        const auto sidesOf = [&](uint32_t vertex) {
            const Vec3 at = input.vertices[vertex].position;
            uint32_t sides = 0;
            for (int axis = 0; axis < 3; ++axis) {
                if (at[axis] == box.min[axis] && at[axis] < box.max[axis]) sides |= 1U << axis;
                if (at[axis] == box.max[axis] && at[axis] > box.min[axis]) sides |= 8U << axis;
            }
            return sides;
        };
        std::vector<std::pair<uint32_t, uint32_t>> edges;
        for (size_t corner = 0; corner < input.indices.size(); ++corner) {
            const uint32_t from = input.indices[corner], to = input.indices[corner / 3 * 3 + (corner + 1) % 3];
            if ((sidesOf(from) & sidesOf(to)) != 0) edges.emplace_back(places[from], places[to]);
        }
        std::sort(edges.begin(), edges.end());
        uint32_t open = 0;
        for (const auto& [from, to] : edges)
            if (!std::binary_search(edges.begin(), edges.end(), std::pair(to, from)))
                open |= sidesOf(from) & sidesOf(to);
        return (open & open >> 3) != 0;
    }

    const SimplifierInput& input;
    const float* positions;
    size_t count;
    float size, area;
    std::vector<uint32_t> places; ///< by vertex, the first one that has its position
    std::vector<uint8_t> locks, locksAndSeams;
    std::vector<float> attributes;
    size_t attributeCount = 0;
    bool hasSeams = false, isTile = false;
};

} // namespace

std::vector<SimplerLevel> MakeSimplerLevels(const SimplifierInput& input) {
    if (input.indices.size() < 3 * kFewestTriangles) return {};
    // A position that is not finite gets the mesh refused later.
    if (!std::ranges::all_of(input.vertices, [](const Vertex& vertex) { return IsFinite(vertex.position); })) return {};
    return Simplifier(input).Run();
}

} // namespace xg::importer
