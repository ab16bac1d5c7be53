#include "../../../reflect/tests/resealed.h"
#include "state.h"

#include <test.h>
#include <xg/ecs.h>
#include <xg/ecs/snapshot.h>
#include <xg/reflect.h>

using namespace state;
using xg::Code;
using xg::Entity;
using xg::Snapshot;

namespace {

struct Simulation {
    xg::TypeRegistry types;
    xg::ecs::World world;
    xg::ecs::Entities& entities = world.Get<xg::ecs::Entities>();
    xg::Pools& pools = world.Get<xg::Pools>();
    xg::Snapshotter sections;

    Simulation() { REQUIRE_OK(xg::ecs::AddWorldSection(sections, world)); }

    Snapshot Capture() const { return UNWRAP(sections.Capture()); }
    Snapshot Saved() const { return UNWRAP(Snapshot::Decode(UNWRAP(Capture().Encode()))); }
    uint64_t Hash() const { return UNWRAP(sections.Hash()); }
    xg::Result<> Restore(const Snapshot& snapshot) { return sections.Restore(snapshot, {types.Id()}); }
    void KnowAll() { REQUIRE_OK(types.Add<Position, Frozen, Mind, Sign, Derived, Score, Health>()); }

    std::string DiffFrom(const Snapshot& earlier) const {
        std::string text;
        for (const xg::Difference& difference : UNWRAP(earlier.Diff(Capture())))
            text += xg::Format("{}\n", difference).c_str();
        return text;
    }

    std::vector<Entity> Order() {
        std::vector<Entity> order;
        entities.ForEach([&](Entity entity) { order.push_back(entity); });
        return order;
    }

    /// What it does depends on the order of iteration and on the ids that it is given.
    std::string Play(uint64_t seed, int steps) {
        xg::Random random{seed};
        std::string log;
        for (int step = 0; step < steps; ++step) {
            const std::vector<Entity> order = Order();
            const Entity chosen = order.empty() ? entities.Create() : order[random.Next() % order.size()];
            const auto number = static_cast<float>(chosen.index);
            switch (random.Next() % 10) {
            case 0: entities.Destroy(chosen); break;
            case 1: entities.Add<Frozen>(chosen); break;
            case 2: entities.Add(chosen, Mind{.rival = {random.Next()}, .portrait = "face.png"}); break;
            case 3:
                entities.Add(chosen, Sign{pools.Intern(std::to_string(step)), pools.MakeList<Entity>({chosen})});
                break;
            case 4: entities.Remove<Position>(chosen); break;
            case 5: entities.Add<Derived>(chosen); break;
            case 6: world.Get<Score>().points += step; break;
            default: log += ToString(entities.Create(Position{{number, 0, 1}})).c_str();
            }
        }
        entities.ForEach([&](Entity entity, const Position* position, const Sign* sign) {
            log +=
                xg::Format(" {}:{}:{}", entity, position ? position->value.x : -1, sign ? pools.Read(sign->text) : "")
                    .c_str();
        });
        return log + std::to_string(world.Get<Score>().points);
    }
};

} // namespace

TEST_CASE("after a restore, here or in a new world, the future repeats exactly") {
    for (uint64_t seed = 0; seed < 60; ++seed) {
        INFO("seed ", seed);
        Simulation original, fresh;
        original.Play(seed, static_cast<int>(seed) * 3);
        const Snapshot snapshot = original.Capture(), saved = original.Saved();
        CHECK(snapshot.Hash() == original.Hash());
        const std::string future = original.Play(seed + 100, 100);
        const uint64_t futureHash = original.Hash();

        original.Play(seed + 200, 50);
        fresh.KnowAll();
        fresh.Play(seed + 300, static_cast<int>(seed % 2) * 40); // so that it meets the types in another order
        REQUIRE_OK(original.Restore(snapshot));
        REQUIRE_OK(fresh.Restore(saved));
        for (Simulation* simulation : {&original, &fresh}) {
            CHECK(simulation->DiffFrom(snapshot) == "");
            CHECK(simulation->Hash() == snapshot.Hash());
            CHECK(simulation->Play(seed + 100, 100) == future);
            CHECK(simulation->Hash() == futureHash);
        }
    }
}

TEST_CASE("the hash ignores padding, addresses, pool ids, derived data and the actor prefix") {
    Simulation simulations[2];
    simulations[1].pools.Intern("shifts the ids");
    simulations[1].world.Get<Score>();
    for (uint64_t side = 0; Simulation& simulation : simulations) {
        const xg::ActorID actor{++side << xg::ActorID::kCounterBits | 9};
        const Entity entity =
            simulation.entities.Create(Mind(), Sign{simulation.pools.Intern("exit"), {}, actor}, Derived{int(side)});
        Mind& mind = *simulation.entities.Get<Mind>(entity);
        std::memset(static_cast<void*>(&mind), int(side), sizeof(mind));
        mind.awake = true;
        mind.rival = actor;
        mind.portrait = {};
    }
    const Snapshot first = simulations[0].Capture();
    Simulation& second = simulations[1];
    CHECK(first.Hash() == second.Hash());
    CHECK(second.DiffFrom(first) == "");

    REQUIRE_OK(second.sections.Restore(first, {.actorPrefix = 7}));
    second.entities.ForEach([](Mind& mind, const Sign& sign, const Derived& derived) {
        CHECK((mind.cache == 11 && !mind.address && derived.value == 5));
        CHECK((mind.rival.Prefix() == 7 && sign.author == mind.rival));
        ++mind.rival.value;
    });
    CHECK(first.Hash() != second.Hash());
}

TEST_CASE("long columns restore their transient fields to the defaults") {
    Simulation simulation;
    simulation.entities.CreateMany(1001, Mind{.awake = false, .cache = 3});
    REQUIRE_OK(simulation.Restore(simulation.Capture()));
    int restored = 0;
    simulation.entities.ForEach([&](const Mind& mind) { restored += !mind.awake && mind.cache == 11; });
    CHECK(restored == 1001);
}

TEST_CASE("a diff names the entity, component and field") {
    Simulation simulation;
    xg::ecs::Entities& entities = simulation.entities;
    const Entity moved = entities.Create(Position(), Sign()), destroyed = entities.Create(Position());
    simulation.world.Get<Score>();
    const Snapshot before = simulation.Capture();
    entities.Get<Position>(moved)->value.z = 1.5f;
    entities.Get<Sign>(moved)->text = simulation.pools.Intern("stop");
    entities.Add<Frozen>(moved);
    entities.Destroy(destroyed);
    entities.Create();
    simulation.world.Get<Score>().points = 3;
    CHECK(simulation.DiffFrom(before) == "world: state::Score.points: 0 -> 3\n"
                                         "world: entity 0v1: state::Position.value.z: 0 -> 1.5\n"
                                         "world: entity 0v1: state::Sign.text: \"\" -> \"stop\"\n"
                                         "world: entity 0v1: state::Frozen: absent -> present\n"
                                         "world: entity 1v1: present -> absent\n"
                                         "world: entity 1v2: absent -> present\n");
}

TEST_CASE("order and allocation are state") {
    Simulation simulation;
    xg::ecs::Entities& entities = simulation.entities;
    const Entity first = entities.Create(Position());
    entities.Create(Position());
    const Snapshot start = simulation.Capture();
    entities.Add<Frozen>(first);
    entities.Remove<Frozen>(first);
    CHECK(simulation.Hash() != start.Hash());
    CHECK(simulation.DiffFrom(start) == "world: iteration order: \"0v1\" -> \"1v1\"\n");

    REQUIRE_OK(simulation.Restore(start));
    entities.Destroy(entities.Create());
    CHECK(simulation.Hash() != start.Hash());
    CHECK(simulation.DiffFrom(start).starts_with("world: entity allocator: "));
}

TEST_CASE("one added field appears in saves and diffs, and an older save still loads") {
    const test::TempDir folder;
    Simulation old, updated, later;
    const Entity hero = old.entities.Create(before::Health{40}, Position{{1, 2, 3}});
    REQUIRE_OK(old.Capture().Save(folder / "old.save"));

    updated.KnowAll();
    later.KnowAll();
    REQUIRE_OK(updated.Restore(UNWRAP(Snapshot::Load(folder / "old.save"))));
    Health& health = *updated.entities.Get<Health>(hero);
    CHECK((health.value == 40 && health.shield == 25));
    const Snapshot loaded = updated.Capture();
    health.shield = 5;
    CHECK(updated.DiffFrom(loaded) == "world: entity 0v1: state::Health.shield: 25 -> 5\n");
    REQUIRE_OK(later.Restore(updated.Saved()));
    CHECK(later.entities.Get<Health>(hero)->shield == 5);
}

TEST_CASE("a run-time type is a component, and restores into a changed definition") {
    Simulation old, changed, broken;
    const auto define = [](Simulation& simulation, xg::Span<const xg::FieldDef> fields) {
        return UNWRAP(simulation.types.Define({"Fuel", fields}));
    };
    const xg::TypeSchema* fuel = define(old, {{"left", xg::DescOf<int16_t>(), "-300"}, {"leaks", xg::DescOf<bool>()}});
    const xg::TypeSchema* wider = define(
        changed, {{"size", xg::DescOf<float>(), "2"}, {"litres", xg::DescOf<double>(), {}, {.formerNames = "left"}}});
    define(broken, {{"left", xg::DescOf<uint8_t>()}});
    const Entity entity = old.entities.Create();
    REQUIRE(xg_ecs_add(old.world.Id(), entity, &fuel->info, xg::DynamicObject(*fuel).Data()) == Code::Ok);

    REQUIRE_OK(changed.Restore(old.Saved()));
    const xg::DynamicObject value(*wider->desc, xg_ecs_read(changed.world.Id(), entity, &wider->info));
    CHECK(UNWRAP(value.ToJson({.compact = true})) == R"({"size": 2, "litres": -300})");

    broken.Play(1, 30);
    const uint64_t hash = broken.Hash();
    CHECK_ERROR(broken.Restore(old.Capture()), Code::VersionMismatch, "Fuel.left: -300 does not fit in uint8");
    CHECK(broken.Hash() == hash);
}

TEST_CASE("an unknown component is an error, or is left out on request") {
    Simulation source, target;
    const Entity a = source.entities.Create(Position{{1, 0, 0}}, Mind()),
                 b = source.entities.Create(Position{{2, 0, 0}});
    REQUIRE_OK(target.types.Add<Position>());
    CHECK_ERROR(target.Restore(source.Saved()), Code::NotFound, "state::Mind");
    const test::LogCapture log;
    REQUIRE_OK(target.sections.Restore(source.Saved(), {.types = target.types.Id(), .dropUnknown = true}));
    CHECK(log.Contains("state::Mind is left out"));
    CHECK(target.entities.Get<Position>(a)->value.x + 10 * target.entities.Get<Position>(b)->value.x == 21);
}

TEST_CASE("capturing a component that is not reflected is a named error") {
    Simulation simulation;
    const Entity entity = simulation.entities.Create(Position(), Plain());
    CHECK_ERROR(simulation.sections.Capture(), Code::Unsupported, "state::Plain of entity 0v1 is not reflected");
    CHECK_ERROR(simulation.sections.Hash(), Code::Unsupported, "state::Plain");
    simulation.entities.Remove<Plain>(entity);
    const Snapshot snapshot = simulation.Saved();
    REQUIRE_OK(simulation.Restore(snapshot));
    simulation.entities.ForEach(
        [&](const Position&) { CHECK_ERROR(simulation.Restore(snapshot), Code::InvalidState, "a query is running"); });
}

TEST_CASE("observers hear of a restore") {
    Simulation simulation;
    simulation.entities.Create(Position());
    const Snapshot snapshot = simulation.Capture();
    simulation.entities.Create(Position());
    xg::ecs::Observer<Position> observer(simulation.world);
    observer.Poll();
    REQUIRE_OK(simulation.Restore(snapshot));
    const auto changes = observer.Poll();
    CHECK((changes.removed.size() == 2 && changes.added.size() == 1));
}

TEST_CASE("collecting pools keeps what components and resources name") {
    Simulation simulation;
    xg::Pools& pools = simulation.pools;
    const Sign sign{pools.Intern("sign")};
    const Plain plain{pools.Intern("plain")};
    simulation.entities.Create(sign, plain);
    const xg::Text medal = simulation.world.Get<Score>().medals.Push(pools.Intern("medal"));
    pools.Intern("garbage");
    REQUIRE_OK(xg::ecs::CollectPools(simulation.world));
    CHECK(pools.Usage().entries == 4);
    REQUIRE_OK(xg::ecs::CollectPools(simulation.world, true));
    CHECK(pools.Usage().entries == 3);
    CHECK(xg::Format("{} {} {}", pools.Read(sign.text), pools.Read(plain.note), pools.Read(medal)) ==
          "sign plain medal");
}

TEST_CASE("capturing and hashing again allocate nothing") {
    Simulation simulation;
    simulation.Play(7, 300);
    Snapshot snapshot = simulation.Capture();
    const uint64_t hash = simulation.Hash(), before = test::AllocationCount();
    const bool same = simulation.sections.Capture(snapshot) && *simulation.sections.Hash() == hash;
    CHECK(test::AllocationCount() == before);
    CHECK(same);
}

TEST_CASE("a damaged save is refused with nothing lost, or gives a working world") {
    Simulation source, target;
    source.Play(8, 25);
    target.KnowAll();
    const Snapshot original = source.Capture();
    const xg::Array<uint8_t> bytes = UNWRAP(original.Encode());
    for (size_t length = 0; length < bytes.size(); ++length)
        CHECK_FALSE(Snapshot::Decode(xg::Bytes(bytes).Slice(0, length)));

    xg::Random random{9};
    int restored = 0, refused = 0;
    for (int round = 0; round < 10000; ++round) {
        const xg::Result<Snapshot> damaged = Snapshot::Decode(test::DamagedAndResealed(bytes, random));
        if (!damaged) continue;
        REQUIRE_OK(original.Diff(*damaged));
        const uint64_t hash = target.Hash();
        if (target.Restore(*damaged)) {
            target.Play(10, 10);
            ++restored;
            for (const Entity entity : target.Order()) REQUIRE(target.entities.IsAlive(entity));
        } else {
            REQUIRE(target.Hash() == hash);
            ++refused;
        }
    }
    CHECK((restored > 100 && refused > 100));
}
