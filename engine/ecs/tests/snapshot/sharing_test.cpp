// A snapshot that is captured again copies only what changed, and a restore reports only what differs. Both are checked
// against whole snapshots, in columns too large to be simply compared.
#include "state.h"

#include <test.h>
#include <xg/ecs.h>
#include <xg/ecs/differences.h>
#include <xg/ecs/snapshot.h>
#include <xg/reflect.h>

#include <map>

using namespace state;
using namespace xg;
using ecs::With;

namespace {

constexpr uint32_t kRows = 4500;

std::string BytesOf(const Snapshot& snapshot) { return std::string(AsText(UNWRAP(snapshot.Encode()))); }

struct LargeWorld {
    ecs::World world;
    ecs::Entities& entities = world.Get<ecs::Entities>();
    Pools& pools = world.Get<Pools>();
    Snapshotter sections;
    Random random;
    ecs::Query<Position, ecs::Changed<Health>> afterHealth{world};

    // What a game may keep from one tick to the next.
    Position* fromGet = nullptr;
    Health* fromQuery = nullptr;
    Span<Entity> fromEdit;

    explicit LargeWorld(uint64_t seed) : random{seed} {
        REQUIRE_OK(ecs::AddWorldSection(sections, world));
        entities.CreateMany(kRows, Position(), Health());
        entities.CreateMany(kRows, Position(), Mind(), Derived());
        entities.CreateMany(kRows / 4, Sign{pools.Intern("sign"), pools.MakeList<Entity>({Entity()})});
    }

    template <class T>
    Entity AnyWith() {
        std::vector<Entity> all;
        entities.ForEach<With<T>>([&](Entity entity) { all.push_back(entity); });
        return all.empty() ? entities.Create(T()) : all[random.Below(static_cast<uint32_t>(all.size()))];
    }

    void DropPointers() {
        fromGet = nullptr;
        fromQuery = nullptr;
        fromEdit = {};
    }

    void WriteValues() {
        const auto number = static_cast<float>(random.Below(1000));
        const Entity chosen = AnyWith<Position>();
        const auto move = [&](Entity entity, Position& position) { position.value.y += entity == chosen; };
        switch (random.Below(14)) {
        case 0: fromGet = entities.Get<Position>(chosen); break;
        case 1: entities.ForEach([&](Health& health) { fromQuery = &health; }); break;
        case 2: fromEdit = pools.Edit(entities.Get<Sign>(AnyWith<Sign>())->readers); break;
        case 3: entities.Get<Health>(AnyWith<Health>())->value = number; break;
        case 4: entities.ForEach(move); break;
        case 5: entities.ParallelForEach(move); break;
        case 6:
            entities.ForEach([&](Entity entity, Mind* mind) {
                if (mind && entity == chosen) mind->awake = !mind->awake;
            });
            break;
        case 7: afterHealth.ForEach([&](Position& position) { position.value.z = number; }); break;
        case 8: entities.Add(chosen, Position{{number, 0, 0}}); break;
        case 9: entities.AddToAll<With<Health>>(Health{number}); break;
        case 10: entities.Get<Sign>(AnyWith<Sign>())->text = pools.Intern(Format("{}", number)); break;
        case 11: entities.Get<Mind>(AnyWith<Mind>())->cache = 0; break;
        case 12: entities.AddToAll<With<Derived>>(Derived{1}); break;
        default: break;
        }
    }

    void ChangeRows() {
        const Entity chosen = AnyWith<Position>();
        switch (random.Below(9)) {
        case 0: entities.Destroy(chosen); break;
        case 1: entities.Create(Position{{1, 2, 3}}, Health()); break;
        case 2: entities.Add<Frozen>(chosen); break;
        case 3: entities.Remove<Position>(chosen); break;
        case 4: entities.AddToAll<With<Health>>(Frozen()); break;
        case 5: entities.RemoveFromAll<Frozen>(); break;
        case 6: // the same number of rows as before
            entities.Destroy(AnyWith<Health>());
            entities.Create(Position{{4, 5, 6}}, Health{7});
            break;
        case 7:
            entities.DestroyAll<With<Mind>>();
            entities.CreateMany(kRows, Position{{static_cast<float>(chosen.index), 0, 0}}, Mind(), Derived());
            break;
        default:
            entities.ForEach([&](Entity entity, const Position&) {
                if (entity == chosen) entities.Add(entity, Health{1});
            });
        }
        fromGet = nullptr;
        fromQuery = nullptr;
    }

    void Change() {
        if (random.Chance(0.7f)) return WriteValues();
        ChangeRows();
    }

    void WriteThroughKeptPointers() {
        if (fromGet) fromGet->value.x += 1;
        if (fromQuery) fromQuery->value += 1;
        if (!fromEdit.empty()) ++fromEdit[0].index;
    }
};

/// A copy of every Position, which is told only of differences.
struct Mirror {
    explicit Mirror(ecs::World& world) : observer(world, ecs::Events::All | ecs::kOnlyDifferences), written(world) {}

    /// Returns how many events there were.
    size_t Update(const ecs::Entities& entities) {
        const ecs::Changes changes = observer.Poll();
        for (const Entity entity : changes.removed) REQUIRE(observed.erase(BitCast<uint64_t>(entity)) == 1);
        for (const Span<const Entity>& some : {changes.added, changes.changed})
            for (const Entity entity : some)
                observed[BitCast<uint64_t>(entity)] = entities.Get<Position>(entity)->value;
        size_t events = changes.removed.size() + changes.added.size() + changes.changed.size();
        written.ForEach([&](Entity entity, const Position& position) {
            queried[BitCast<uint64_t>(entity)] = position.value;
            ++events;
        });

        size_t wrong = 0;
        entities.ForEach([&](Entity entity, const Position& position) {
            const auto key = BitCast<uint64_t>(entity);
            wrong += observed[key] != position.value || queried[key] != position.value;
        });
        REQUIRE(wrong == 0);
        REQUIRE(observed.size() == written.Count());
        return events;
    }

    ecs::Observer<Position> observer;
    ecs::Query<Entity, const Position, ecs::Changed<Position>, ecs::OnlyDifferences> written;
    std::map<uint64_t, Vec3> observed, queried;
};

} // namespace

TEST_CASE("capturing again misses no write, however it was made") {
    for (uint64_t seed = 0; seed < 4; ++seed) {
        LargeWorld large(seed);
        Snapshot reused[2];
        for (int step = 0; step < 150; ++step) {
            INFO("seed ", seed, ", step ", step);
            large.WriteThroughKeptPointers();
            large.Change();
            Snapshot& snapshot = reused[large.random.Below(2)];
            if (large.random.Chance(0.1f) && step > 20) {
                REQUIRE_OK(large.sections.Restore(snapshot));
                large.DropPointers();
                REQUIRE((BytesOf(UNWRAP(large.sections.Capture())) == BytesOf(snapshot)));
                size_t stale = 0;
                large.entities.ForEach([&](const Mind& mind, const Derived& derived) {
                    stale += mind.cache != Mind().cache || derived.value != Derived().value;
                });
                REQUIRE(stale == 0);
                continue;
            }
            REQUIRE_OK(large.sections.Capture(snapshot));
            const std::string whole = BytesOf(UNWRAP(large.sections.Capture()));
            REQUIRE((BytesOf(snapshot) == whole));
            const uint64_t hash = UNWRAP(Snapshot::Decode(AsBytes(StringView(whole)))).Hash();
            REQUIRE(snapshot.Hash() == hash);
            REQUIRE(UNWRAP(large.sections.Hash()) == hash);
        }
    }
}

TEST_CASE("what hears only of differences keeps in step through restores") {
    LargeWorld large(5);
    Mirror mirror(large.world);
    std::vector<Snapshot> snapshots;
    for (int step = 0; step < 200; ++step) {
        INFO("step ", step);
        large.Change();
        if (large.random.Chance(0.5f)) mirror.Update(large.entities);
        if (snapshots.empty() || large.random.Chance(0.2f)) snapshots.push_back(UNWRAP(large.sections.Capture()));
        if (!large.random.Chance(0.3f)) continue;
        const size_t back = large.random.Below(static_cast<uint32_t>(std::min<size_t>(snapshots.size(), 3)));
        Snapshot& earlier = snapshots[snapshots.size() - 1 - back];
        if (large.random.Chance(0.2f)) earlier = UNWRAP(Snapshot::Decode(UNWRAP(earlier.Encode())));
        REQUIRE_OK(large.sections.Restore(earlier));
        REQUIRE(UNWRAP(large.sections.Hash()) == earlier.Hash());
    }
}

TEST_CASE("a restore tells of one entity when one differs, and tells other observers of all") {
    LargeWorld large(1);
    Mirror mirror(large.world);
    ecs::Observer<Position> plain(large.world);
    ecs::Query<Entity, ecs::Changed<Position>> plainQuery(large.world);
    const Snapshot captured = UNWRAP(large.sections.Capture());
    const Snapshot decoded = UNWRAP(Snapshot::Decode(UNWRAP(captured.Encode())));
    for (const Snapshot* snapshot : {&captured, &decoded}) {
        large.entities.Get<Position>(large.AnyWith<Position>())->value.x = 5;
        mirror.Update(large.entities);
        plain.Poll();
        plainQuery.ForEach([](Entity) {});

        REQUIRE_OK(large.sections.Restore(*snapshot));
        CHECK(mirror.Update(large.entities) == 2); // from the observer, and from the query
        const ecs::Changes all = plain.Poll();
        CHECK((all.removed.size() == 2 * kRows && all.added.size() == 2 * kRows));
        size_t visited = 0;
        plainQuery.ForEach([&](Entity) { ++visited; });
        CHECK(visited == 2 * kRows);
    }
}
