// Snapshots of a million plain entities, beside a copy of as many bytes.
#include "plain_types.h"
#include "rows.h"

#include <bench.h>
#include <xg/ecs.h>
#include <xg/ecs/snapshot.h>

#include <cstring>
#include <vector>

namespace {

constexpr uint32_t kEntities = 1'000'000;
/// Two components, the id in the entity's row, and the record that finds that row.
constexpr size_t kStoredBytes = 2 * sizeof(xg::Vec3) + sizeof(xg::Entity) + 3 * sizeof(uint32_t);

void Require(const xg::Result<>& result) { XG_ASSERT(result, result.Message().data()); }

} // namespace

void SnapshotRows() {
    const std::string capture = "capture 1,000,000 plain entities", restore = "restore 1,000,000 plain entities";
    if (!bench::Selected(capture) && !bench::Selected(restore)) return;

    xg::ecs::World world;
    world.Get<xg::ecs::Entities>().CreateMany(kEntities, plain::Position{{1, 2, 3}}, plain::Velocity{{4, 5, 6}});
    xg::Snapshotter sections;
    Require(xg::ecs::AddWorldSection(sections, world));
    xg::Snapshot snapshot = *sections.Capture();

    const std::vector<uint8_t> source(kEntities * kStoredBytes, 1);
    std::vector<uint8_t> target(source.size());
    const auto copy = [&] {
        return bench::Seconds([&] { bench::Keep(std::memcpy(target.data(), source.data(), source.size())); });
    };
    // Every column gets other contents, or neither a capture nor a restore would have anything to copy.
    auto& entities = world.Get<xg::ecs::Entities>();
    const auto replaceAll = [&, value = 0.0f]() mutable {
        value += 1;
        entities.DestroyAll<xg::ecs::With<plain::Position>>();
        entities.CreateMany(kEntities, plain::Position{{value, 2, 3}}, plain::Velocity{{value, 5, 6}});
    };
    const auto afterReplacing = [&](auto work) {
        return [replace = replaceAll, work]() mutable {
            replace();
            return bench::Seconds([&] { Require(work()); });
        };
    };
    bench::Compare(capture, "memcpy", bench::AtMost(2), afterReplacing([&] { return sections.Capture(snapshot); }),
                   copy);
    bench::Compare(restore, "memcpy", bench::AtMost(2), afterReplacing([&] { return sections.Restore(snapshot); }),
                   copy);
}
