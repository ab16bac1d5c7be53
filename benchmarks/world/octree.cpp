#include "rows.h"

#include <xg/math/random.h>
#include <xg/scene/octree.h>

#include <algorithm>
#include <cmath>
#include <vector>

using namespace xg;

namespace {

/// Boxes one to two metres wide, spread evenly at one to every 64 cubic metres.
struct Field {
    Random random{7};
    float side;
    std::vector<Box> boxes;
    Octree tree;

    explicit Field(uint32_t count) : side(4 * std::cbrt(static_cast<float>(count))) {
        for (uint32_t index = 0; index < count; ++index) {
            boxes.push_back(Box::Around(AnyPoint(), random.Between(Vec3{0.5f, 0.5f, 0.5f}, {1, 1, 1})));
            (void)tree.Set({index, 1}, boxes.back());
        }
    }
    Vec3 AnyPoint() { return random.Between(Vec3{}, {side, side, side}); }

    /// A different thousand each time, by a quarter of a metre: 15 m/s at 60 ticks a second.
    double MoveThousand() {
        std::vector<Entity> entities;
        std::vector<Box> moved;
        while (entities.size() < 1000) {
            entities.push_back({random.Below(static_cast<uint32_t>(boxes.size())), 1});
            Box& box = boxes[entities.back().index];
            const Vec3 step = random.Direction() * 0.25f;
            moved.push_back(box = {box.min + step, box.max + step});
        }
        return bench::Seconds([&] { (void)tree.SetMany(entities, moved); });
    }
};

/// The baseline: an array for each coordinate, and loops without branches that the compiler vectorises. Only a stretch
/// that holds a hit is looked at box by box.
class Scan {
public:
    explicit Scan(const std::vector<Box>& boxes) : count(static_cast<uint32_t>(boxes.size())) {
        for (const Box& box : boxes)
            for (int axis = 0; axis < 3; ++axis) {
                low[axis].push_back(box.min[axis]);
                high[axis].push_back(box.max[axis]);
            }
    }

    void Query(const Box& box, Array<Entity>& found) const {
        found.Clear();
        ForEachHit(
            [&, box](size_t i) {
                return (low[0][i] <= box.max.x) & (high[0][i] >= box.min.x) & (low[1][i] <= box.max.y) &
                       (high[1][i] >= box.min.y) & (low[2][i] <= box.max.z) & (high[2][i] >= box.min.z);
            },
            [&](uint32_t i) { found.Push({i, 1}); });
    }

    OctreeHit Raycast(const Ray& ray) const {
        const Vec3 origin = ray.origin, inverse = Vec3{1, 1, 1} / ray.direction;
        const float *entry[3], *exit[3];
        for (int axis = 0; axis < 3; ++axis) {
            entry[axis] = (inverse[axis] > 0 ? low : high)[axis].data();
            exit[axis] = (inverse[axis] > 0 ? high : low)[axis].data();
        }
        const auto times = [&](const float* const* planes, size_t i) {
            return (Vec3{planes[0][i], planes[1][i], planes[2][i]} - origin) * inverse;
        };
        const auto enter = [&](size_t i) {
            const Vec3 t = times(entry, i);
            return Max(Max(t.x, t.y), Max(t.z, 0.0f));
        };
        OctreeHit best{{}, kInfinity};
        ForEachHit(
            [&](size_t i) {
                const Vec3 t = times(exit, i);
                return enter(i) <= Min(Min(t.x, t.y), t.z);
            },
            [&](uint32_t i) {
                if (enter(i) < best.distance) best = {{i, 1}, enter(i)};
            });
        return best;
    }

private:
    static constexpr uint32_t kStretch = 160; // divides the number of boxes

    template <class Test, class Visit>
    XG_INLINE void ForEachHit(const Test& test, const Visit& visit) const {
        for (size_t first = 0; first < count; first += kStretch) {
            int any = 0;
            for (size_t i = first; i < first + kStretch; ++i) any |= test(i);
            for (size_t i = first; any && i < first + kStretch; ++i)
                if (test(i)) visit(static_cast<uint32_t>(i));
        }
    }

    uint32_t count;
    std::vector<float> low[3], high[3];
};

/// `ask` puts one question to the octree or the scan, and returns a checksum of the answer.
template <class Ask>
void QueryRow(const char* work, Field& field, const Scan& scan, const Ask& ask) {
    std::vector<Ray> rays(8000); // enough that filling the caches at the start of a round is a small part of it
    for (Ray& ray : rays) ray = {field.AnyPoint(), field.random.Direction()};
    uint64_t ours = 0, theirs = 0;
    const auto run = [&](const auto& source, uint64_t& checksum) {
        checksum = 0;
        return bench::Seconds([&] {
            for (const Ray& ray : rays) checksum += ask(source, ray);
        });
    };
    bench::Compare(
        work, "vectorised scan", bench::TimesAsFast(50), [&] { return run(field.tree, ours); },
        [&] { return run(scan, theirs); }, 6);
    XG_ASSERT(ours == theirs, "the octree and the scan disagree");
}

} // namespace

void OctreeRows() {
    Field field(100'000);
    const Scan scan(field.boxes);
    Array<Entity> found;
    QueryRow("8,000 small box queries among 100,000", field, scan, [&](const auto& source, const Ray& ray) {
        source.Query(Box::Around(ray.origin, {2, 2, 2}), found);
        return found.empty() ? 0 : found.size() * found.Last().index;
    });
    QueryRow("8,000 rays among 100,000", field, scan,
             [](const auto& source, const Ray& ray) { return source.Raycast(ray).entity.index; });

    const char* move = "move 1,000 boxes among 1,000,000";
    if (!bench::Selected(move)) return;
    Field large(1'000'000);
    bench::Compare(
        move, "the same among 100,000", bench::AtMost(2), [&] { return large.MoveThousand(); },
        [&] { return field.MoveThousand(); }, 200);
}
