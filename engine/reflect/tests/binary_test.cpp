#include "resealed.h"
#include "types.h"

#include <test.h>
#include <xg/reflect.h>

using namespace game;
using xg::Code;
using xg::FromBinary;
using xg::ToBinary;

namespace {

enum class OldTeam : uint32_t { Azure, Red, Gone };
inline const xg::TypeDesc* XgDescribe(xg::detail::TypeTag<OldTeam>) {
    static const xg::EnumDesc<OldTeam> desc({},
                                            {xg::EnumValue("Azure", OldTeam::Azure), xg::EnumValue("Red", OldTeam::Red),
                                             xg::EnumValue("Gone", OldTeam::Gone)});
    return &desc;
}

/// An earlier Unit.
struct Soldier {
    xg::Vec2 position{3, 4};
    xg::Array<xg::String> removed{"a", "b"};
    int8_t hp = 55;
    OldTeam team = OldTeam::Azure;
    xg::Array<int8_t> slots{-1, 2};
    const char* motto = "onward";
    int32_t level = 9;
};
DESCRIBE(Soldier, FIELD(position), FIELD(removed), FIELD(hp), FIELD(team), FIELD(slots), FIELD(motto), FIELD(level))

struct Confused {
    xg::String health;
};
DESCRIBE(Confused, FIELD(health))

Unit Sample() {
    Unit unit;
    unit.motto = "hold";
    unit.mesh = "builtin:cube";
    unit.followers.Push({}).kind = nullptr;
    unit.scratch = 9;
    return unit;
}

} // namespace

TEST_CASE("a value round-trips, without its transient fields") {
    const Unit back = UNWRAP(FromBinary<Unit>(UNWRAP(ToBinary(Sample()))));
    CHECK(UNWRAP(xg::ToJson(back)) == UNWRAP(xg::ToJson(Sample())));
    CHECK(back.scratch == 0.5);
}

TEST_CASE("fields can be added, removed, reordered, renamed and widened") {
    const Unit unit = UNWRAP(FromBinary<Unit>(UNWRAP(ToBinary(Soldier()))));
    CHECK(
        UNWRAP(xg::ToJson(unit, {.omitDefaults = true, .compact = true})) ==
        R"({"health": 55, "team": "Blue", "level": 9, "position": [3, 4, 0], "slots": [-1, 2, 9], "motto": "onward"})");
}

TEST_CASE("a migration that would lose a value names it, and changes nothing") {
    const auto read = [](const auto& old) {
        Unit unit;
        auto result = xg::Check(xg_binary_read(xg::DescOf<Unit>(), &unit, {}, UNWRAP(ToBinary(old))));
        CHECK(unit.position.x == 0);
        return result;
    };
    CHECK_ERROR(read(Soldier{.level = 300}), Code::VersionMismatch, "game::Unit.level: 300 does not fit in uint8");
    CHECK_ERROR(read(Soldier{.team = OldTeam::Gone}), Code::VersionMismatch, "game::Team no longer has \"Gone\"");
    CHECK_ERROR(read(Confused()), Code::VersionMismatch, "health: was String, which cannot become float");
}

TEST_CASE("packing a plain value is its bytes, and allocates nothing") {
    const xg::Vec4 value{1, 2, 3, 4};
    const xg::TypeDesc* type = xg::DescOf<xg::Vec4>();
    xg::Array<uint8_t> bytes;
    REQUIRE(xg_binary_pack(type, &value, {}, &bytes) == Code::Ok);
    bytes.Clear();
    xg::Vec4 back;
    const uint64_t before = test::AllocationCount();
    const bool ok = xg_binary_pack(type, &value, {}, &bytes) == Code::Ok &&
                    xg_binary_unpack(type, type, &back, {}, bytes) == Code::Ok;
    CHECK(test::AllocationCount() == before);
    CHECK((ok && bytes.size() == 16 && back.w == 4));
    CHECK_ERROR(xg::Check(xg_binary_unpack(type, type, &back, {}, xg::Bytes(bytes).Slice(1))), Code::InvalidData,
                "cut short");
}

TEST_CASE("every truncation and every changed byte is refused") {
    const xg::Array<uint8_t> bytes = UNWRAP(ToBinary(Sample()));
    for (size_t at = 0; at < bytes.size(); ++at) {
        CHECK_FALSE(FromBinary<Unit>(xg::Array<uint8_t>(xg::Bytes(bytes).Slice(0, at))));
        xg::Array<uint8_t> changed = bytes;
        changed[at] ^= 0x10;
        CHECK_FALSE(FromBinary<Unit>(changed));
    }
    xg::Array<uint8_t> newer = bytes;
    newer[4] = 7;
    CHECK_ERROR(FromBinary<Unit>(newer), Code::VersionMismatch, "format version 7");
}

TEST_CASE("damage behind a correct checksum fails, or gives a usable value") {
    xg::Random random{4};
    const xg::Array<uint8_t> bytes = UNWRAP(ToBinary(Sample()));
    int accepted = 0;
    for (int round = 0; round < 20000; ++round) {
        const xg::Result<Unit> read = FromBinary<Unit>(test::DamagedAndResealed(bytes, random));
        if (read) {
            REQUIRE_OK(xg::ToJson(*read));
            ++accepted;
        }
    }
    CHECK((accepted > 1000 && accepted < 19000));
}
