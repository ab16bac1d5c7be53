#include <test.h>
#include <xg/math/random.h>
#include <xg/scene/octree.h>

#include <algorithm>
#include <cmath>
#include <map>

using namespace xg;

namespace {

Box Cube(Vec3 center, float halfSize = 0.5f) { return Box::Around(center, {halfSize, halfSize, halfSize}); }
Vec3 Within(Random& random, float reach) { return random.Between(Vec3{-reach, -reach, -reach}, {reach, reach, reach}); }

struct Shape {
    float rootSize = 0;
    uint32_t depth = 0, nodes = 0, boxes = 0, fullest = 0;

    explicit Shape(const Octree& tree) {
        tree.VisitNodes([&](const OctreeNode& node) {
            if (node.depth == 0) rootSize = node.cell.max.x - node.cell.min.x;
            depth = std::max(depth, node.depth);
            fullest = std::max(fullest, node.boxCount);
            ++nodes;
            boxes += node.boxCount;
        });
    }
};

void Scatter(Octree& tree, uint32_t count, float reach, Vec3 around = {}) {
    Random random{count};
    for (uint32_t index = 0; index < count; ++index)
        REQUIRE_OK(tree.Set({index, 1}, Cube(around + Within(random, reach))));
}

/// Changes an octree and a plain list alike, and compares their answers.
class OctreeTrial {
public:
    explicit OctreeTrial(uint64_t seed) : random{seed}, reach(seed % 2 ? 8 : 200) {}

    void Change(uint32_t population, float removalChance) {
        const uint32_t index = random.Below(population);
        const auto existing = model.find(index);
        const bool exists = existing != model.end();
        if (random.Chance(removalChance)) {
            CHECK(tree.Remove({index, generations[index]}) == exists);
            model.erase(index);
            return;
        }
        if (!exists || random.Chance(0.05f)) ++generations[index];
        const Vec3 step = Snap(Within(random, 1));
        const Box box =
            exists && random.Chance(0.5f) ? Box{existing->second.min + step, existing->second.max + step} : AnyBox();
        REQUIRE_OK(tree.Set({index, generations[index]}, box));
        model[index] = box;
    }

    void Compare() {
        const Shape shape(tree);
        REQUIRE(tree.Count() == model.size());
        REQUIRE(shape.boxes == model.size());
        REQUIRE(shape.depth <= kMaxOctreeDepth);

        const Box box = AnyBox();
        CompareOverlaps(box, [&](const Box& other) { return Overlaps(box, other); });
        const Sphere sphere{AnyPoint(), random.Between(0, reach / 2)};
        CompareOverlaps(sphere, [&](const Box& other) { return Overlaps(sphere, other); });
        const Frustum frustum = Frustum::FromMatrix(Mat4::Perspective(1, 1.5f, 0.1f, reach) *
                                                    Mat4::LookAt(Within(random, reach), Within(random, 1)));
        CompareOverlaps(frustum, [&](const Box& other) { return Overlaps(frustum, other); });

        std::vector<OctreeHit> hits(1 + random.Below(12));
        const float limit = random.Chance(0.5f) ? kInfinity : Floor(reach * random.Unit());
        const Vec3 point = AnyPoint();
        CompareRanking(tree.Nearest(point, hits, limit), hits.size(), limit * limit, true,
                       [&](const Box& other) { return DistanceSquared(other, point); });
        // These have exact reciprocals, and often graze faces and edges.
        constexpr float kSlopes[] = {0, -0.0f, 1, -1, 0.5f, -0.25f, 2, -4};
        const Ray ray{point, {kSlopes[random.Below(8)], kSlopes[random.Below(8)], kSlopes[random.Below(8)]}};
        CompareRanking(tree.Raycast(ray, hits, limit), hits.size(), limit, false,
                       [&](const Box& other) { return Intersect(ray, other); });
    }

private:
    static Vec3 Snap(Vec3 v) { return Vec3{Floor(v.x * 4), Floor(v.y * 4), Floor(v.z * 4)} / 4; }
    Vec3 AnyPoint() {
        if (random.Chance(0.1f)) return {3, 3, 3};
        return Snap(Within(random, random.Chance(0.01f) ? (random.Chance(0.5f) ? 1e6f : 1e12f) : reach));
    }
    Box AnyBox() {
        const float size = random.Chance(0.1f) ? reach : random.Chance(0.3f) ? 0 : 2;
        return Box::Around(AnyPoint(), Abs(Snap(Within(random, size))));
    }

    void CompareOverlaps(const auto& shape, const auto& touches) {
        std::vector<Entity> expected;
        for (const auto& [index, box] : model)
            if (touches(box)) expected.push_back({index, generations[index]});
        tree.Query(shape, found);
        REQUIRE(std::equal(found.begin(), found.end(), expected.begin(), expected.end()));
    }

    void CompareRanking(Span<OctreeHit> hits, size_t wanted, float limit, bool squared, const auto& distanceTo) {
        std::vector<std::pair<float, uint32_t>> expected;
        for (const auto& [index, box] : model)
            if (const float distance = distanceTo(box); distance <= limit && distance < kInfinity)
                expected.emplace_back(distance, index);
        std::sort(expected.begin(), expected.end());
        REQUIRE(hits.size() == std::min(wanted, expected.size()));
        for (size_t rank = 0; rank < hits.size(); ++rank) {
            const auto [distance, index] = expected[rank];
            REQUIRE(hits[rank].entity == Entity{index, generations[index]});
            REQUIRE(hits[rank].distance == (squared ? Sqrt(distance) : distance));
        }
    }

    Random random;
    float reach;
    Octree tree;
    std::map<uint32_t, Box> model;
    std::map<uint32_t, uint32_t> generations;
    Array<Entity> found;
};

} // namespace

TEST_CASE("every query agrees with brute force while the tree fills, churns and empties") {
    for (uint64_t seed = 1; seed <= 12; ++seed) {
        CAPTURE(seed);
        OctreeTrial trial(seed);
        const uint32_t population = seed % 3 == 0 ? 60 : 1200;
        for (const float removalChance : {0.0f, 0.4f, 0.98f, 0.2f, 1.0f}) {
            for (int round = 0; round < 30; ++round) {
                for (uint32_t change = 0; change < population / 10; ++change) trial.Change(population, removalChance);
                trial.Compare();
            }
        }
    }
}

TEST_CASE("the tree grows to a box a million units away, stays fine, and shrinks when it leaves") {
    for (const uint32_t count : {5, 25, 40, 5000}) {
        CAPTURE(count);
        Octree tree;
        Scatter(tree, count, 50, {900, 0, -300});
        const Entity stray{count, 1};
        for (const bool comesBack : {true, false}) {
            REQUIRE_OK(tree.Set(stray, Cube({-1e6f, 0, 0})));
            CHECK(Shape(tree).rootSize > 1e6f);
            CHECK(Shape(tree).fullest <= 32);
            CHECK(tree.Raycast({{}, {-1, 0, 0}}).entity == stray);
            REQUIRE_OK(tree.Set(stray, comesBack ? Cube({900, 0, -300}) : Box{}));
            CHECK(Shape(tree).rootSize <= 2048);
        }
        for (uint32_t index = 1; index < count; ++index) CHECK(tree.Remove({index, 1}));
        CHECK(Shape(tree).nodes == 1);
    }
}

TEST_CASE("10,000 boxes at one point keep the depth bounded") {
    for (const float halfSize : {0.0f, 0.5f}) {
        Octree tree;
        REQUIRE_OK(tree.Set({10'000, 1}, Cube({1e7f, 0, 0})));
        REQUIRE_OK(tree.Set({10'001, 1}, Cube({3e38f, -3e38f, 0})));
        for (uint32_t index = 0; index < 10'000; ++index) REQUIRE_OK(tree.Set({index, 1}, Cube({1, 2, 3}, halfSize)));
        CHECK(Shape(tree).depth <= kMaxOctreeDepth);
        Array<Entity> found;
        tree.Query(Sphere{{1, 2, 3}, 0}, found);
        CHECK(found.size() == 10'000);
        OctreeHit hits[3];
        CHECK(tree.Nearest({}, hits)[2].entity == Entity{2, 1});
        for (const Entity entity : found) tree.Remove(entity);
        CHECK(Shape(tree).nodes == 1);
    }
}

TEST_CASE("a bad box is refused by name, and nothing is lost") {
    Octree tree;
    const Entity entity{7, 3};
    REQUIRE_OK(tree.Set(entity, Cube({})));
    for (int coordinate = 0; coordinate < 6; ++coordinate) {
        Box box = Cube({});
        float& value = (coordinate < 3 ? box.min : box.max)[coordinate % 3];
        value = NAN;
        CHECK_ERROR(tree.Set(entity, box), Code::InvalidArgument, "entity 7v3");
        CHECK_ERROR(tree.Set(entity, box), Code::InvalidArgument, "NaN");
        value = coordinate < 3 ? -kInfinity : kInfinity;
        CHECK_ERROR(tree.Set(entity, box), Code::InvalidArgument, "infinite");
    }
    CHECK(tree.BoxOf(entity) == Cube({}));
    CHECK(tree.BoxOf({7, 2}).IsEmpty());
    CHECK(!tree.Remove({7, 2}));
    CHECK_ERROR(tree.Set({}, Cube({})), Code::InvalidArgument, "null entity");
    CHECK_ERROR(tree.Set({UINT32_MAX, 1}, Cube({})), Code::LimitExceeded, "indices below");
    CHECK_ERROR(tree.SetMany({{1, 1}, {2, 1}}, {Cube({NAN, 0, 0}), Cube({})}), Code::InvalidArgument, "entity 1v1");
    CHECK(tree.Count() == 2);

    Array<Entity> found;
    OctreeHit hits[2];
    tree.Query(Cube({NAN, 0, 0}), found);
    CHECK(found.empty());
    CHECK(tree.Nearest({NAN, 0, 0}, hits).empty());
    CHECK(!tree.Raycast({{}, {NAN, 0, 0}}).entity);
    tree.Query(Cube({}, kInfinity), found);
    CHECK(found.size() == 2);
}
