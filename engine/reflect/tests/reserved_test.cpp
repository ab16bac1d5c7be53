// Reserved bytes, against the same structs without them.
#include "types.h"

#include <test.h>
#include <xg/reflect.h>

using namespace xg;

namespace plain {

struct Lamp {
    float range = 10;
    bool isOn = true;
};
struct Gauge {
    float value = 1;
};
struct Room {
    uint8_t floor = 0;
    Lamp lamps[2];
    Gauge gauge;
    float warmth = 0;
    ActorID keeper;
};
DESCRIBE(Lamp, FIELD(range), FIELD(isOn))
DESCRIBE(Gauge, FIELD(value))
DESCRIBE(Room, FIELD(floor), FIELD(lamps), FIELD(gauge), FIELD(warmth, FieldFlags::Transient), FIELD(keeper))

} // namespace plain

namespace roomy {

struct Lamp {
    float range = 10;
    bool isOn = true;
    Reserved<16> reserved{};
};
struct Gauge {
    float value = 1;
    Reserved<8> reserved{};
};
struct Room {
    uint8_t floor = 0;
    Lamp lamps[2];
    Gauge gauge;
    float warmth = 0;
    ActorID keeper;
};
DESCRIBE(Lamp, FIELD(range), FIELD(isOn))
DESCRIBE(Gauge, FIELD(value))
DESCRIBE(Room, FIELD(floor), FIELD(lamps), FIELD(gauge), FIELD(warmth, FieldFlags::Transient), FIELD(keeper))

} // namespace roomy

namespace {

template <class Room>
struct House {
    using Gauge = decltype(Room::gauge);

    struct Section {
        House& house;

        Result<> Capture(const SnapshotWriter& writer) const {
            XG_TRY(writer.WriteAll<Gauge>("gauges", house.gauges));
            return writer.WriteAll<Room>("rooms", house.rooms);
        }
        Result<> Prepare(const SnapshotReader& reader) {
            XG_TRY(reader.ReadAll("gauges", house.gauges));
            return reader.ReadAll("rooms", house.rooms);
        }
        void Commit(const SnapshotReader&) {}
    };

    House(uint64_t seed, uint32_t count) {
        Random random{seed};
        rooms.Resize(count);
        for (Room& room : rooms) {
            room.floor = static_cast<uint8_t>(random.Below(200));
            for (auto& lamp : room.lamps) lamp = {static_cast<float>(random.Below(1000)), random.Chance(0.5f)};
            room.gauge.value = static_cast<float>(random.Below(1000));
            room.warmth = 20;
            room.keeper = {1 + random.Below(1000)};
            gauges.Push(room.gauge);
        }
        REQUIRE_OK(sections.Add("house", 1, Section{*this}));
    }

    Array<Room> rooms;
    Array<Gauge> gauges;
    Snapshotter sections;
};

/// Type names are in a file too, so those of the two namespaces are made alike. The checksum is left off.
std::string FileOf(const Snapshot& snapshot) {
    const Array<uint8_t> bytes = UNWRAP(snapshot.Encode());
    std::string file(bytes.begin(), bytes.end() - sizeof(uint64_t));
    for (size_t at = file.find("roomy::"); at != file.npos; at = file.find("roomy::")) file.replace(at, 5, "plain");
    return file;
}

} // namespace

TEST_CASE("reserved bytes change no hash and no file") {
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        const auto count = static_cast<uint32_t>(seed * seed - 1);
        House<plain::Room> without(seed, count);
        House<roomy::Room> with(seed, count);
        const Snapshot expected = UNWRAP(without.sections.Capture()), captured = UNWRAP(with.sections.Capture());
        CHECK(captured.Hash() == expected.Hash());
        CHECK(UNWRAP(with.sections.Hash()) == expected.Hash());
        CHECK(FileOf(captured) == FileOf(expected));
        CHECK(UNWRAP(captured.Diff(expected)).empty());
    }
}

TEST_CASE("a snapshot is restored around reserved bytes") {
    House<plain::Room> original(3, 150);
    House<roomy::Room> restored(4, 0);
    const Snapshot snapshot = UNWRAP(original.sections.Capture());
    REQUIRE_OK(restored.sections.Restore(snapshot, {.actorPrefix = 9}));
    CHECK(UNWRAP(restored.sections.Hash()) == snapshot.Hash());
    REQUIRE(restored.rooms.size() == 150);
    for (size_t index = 0; const roomy::Room& room : restored.rooms) {
        CHECK(room.lamps[1].range == original.rooms[index].lamps[1].range);
        CHECK(restored.gauges[index].value == original.gauges[index].value);
        CHECK(room.keeper.Prefix() == 9);
        CHECK(room.warmth == 0);
        CHECK((room.lamps[0].reserved == Reserved<16>() && room.gauge.reserved == Reserved<8>()));
        ++index;
    }
}

TEST_CASE("a struct with reserved bytes packs like one without, but has another layout") {
    const plain::Gauge without{7};
    const roomy::Gauge with{7};
    Array<uint8_t> expected, packed;
    REQUIRE(xg_binary_write(DescOf<plain::Gauge>(), &without, {}, &expected) == Code::Ok);
    REQUIRE(xg_binary_write(DescOf<roomy::Gauge>(), &with, {}, &packed) == Code::Ok);
    CHECK(AsText(packed) == AsText(expected));
    CHECK(xg_type_layout_hash(DescOf<plain::Gauge>()) != xg_type_layout_hash(DescOf<roomy::Gauge>()));
}
