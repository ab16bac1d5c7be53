#include "party.h"

#include <xg/reflect/dynamic_object.h>

#include <algorithm>

using namespace test;

namespace {

/// One side of a codec. The two sides name the same entity differently.
struct Side {
    uint32_t shift;
    Pools pools;

    DeltaContext Context() {
        return {pools.Id(),
                {[](void* self, Entity entity) { return entity.index - static_cast<Side*>(self)->shift; }, this},
                {[](void* self, uint32_t id) { return Entity{id + static_cast<Side*>(self)->shift, 1}; }, this}};
    }
};

void ChangeAtRandom(Everything& value, Random& random, Side& side) {
    const auto word = [&] { return Format("w{}", random.Below(50)); };
    const auto entity = [&] { return random.Chance(0.2f) ? Entity() : Entity{side.shift + 1 + random.Below(9), 1}; };
    for (int changes = static_cast<int>(random.Below(5)); changes > 0; --changes) switch (random.Below(15)) {
        case 0: value.flag ^= true; break;
        case 1: value.small = static_cast<int32_t>(random.Below(8)) - 3; break;
        case 2: value.medium = static_cast<int16_t>(random.Next()); break;
        case 3: value.large = random.Next() >> random.Below(64); break;
        case 4: value.mood = static_cast<Mood>(static_cast<int>(random.Below(4)) - 1); break;
        case 5: value.exact = random.Between(-1, 1) * Pow(10, random.Between(-30, 30)); break;
        case 6: value.precise = -1e300 * random.Between(-1, 1); break;
        case 7: value.place = random.Direction() * random.Between(0, 100); break;
        case 8: value.turn = Quat::FromAxisAngle(random.Direction(), random.Between(0, 7)); break;
        case 9: value.turn = Quat::FromEuler(kPi / 2 * float(random.Below(4)), kPi / 2 * float(random.Below(4))); break;
        case 10:
            value.target = entity();
            value.bytes[random.Below(3)] = static_cast<uint8_t>(random.Next());
            break;
        case 11:
            value.mesh = word().View();
            value.name = word();
            break;
        case 12: side.pools.Push(value.items, {side.pools.Intern(word()), int32_t(random.Below(100)), entity()}); break;
        case 13: value.words.Push(word()); break;
        default: value.items = {}; value.words.Clear();
        }
}

} // namespace

TEST_CASE("a chain of random deltas keeps a receiver equal to the sender, to the declared precision") {
    const auto codec = UNWRAP(DeltaCodec<Everything>::Create({.rotationBits = 9}));
    Side here{100}, there{500};
    Random random{7};
    Everything sent, received;
    received.secret = 42;
    for (int step = 0; step < 3000; ++step) {
        const Everything before = sent, heard = received;
        ChangeAtRandom(sent, random, here);
        sent.secret = step;
        const bool isWhole = step % 50 == 0;
        const Array<uint8_t> bytes = UNWRAP(codec.Encode(isWhole ? nullptr : &before, &sent, here.Context()));
        REQUIRE_OK(codec.Decode(isWhole ? nullptr : &heard, bytes, &received, there.Context()));

        const auto plain = [](const Everything& e) {
            return std::tie(e.flag, e.small, e.medium, e.large, e.mood, e.exact, e.precise, e.bytes[0], e.bytes[1],
                            e.bytes[2], e.mesh, e.name);
        };
        REQUIRE((plain(received) == plain(sent)));
        REQUIRE(Distance(received.place, sent.place) < 0.009f);
        REQUIRE(Abs(Dot(received.turn, sent.turn)) > 0.99997f);
        REQUIRE(received.target == (sent.target ? Entity{sent.target.index + 400, 1} : Entity()));
        REQUIRE(std::ranges::equal(received.words, sent.words));
        REQUIRE(
            std::ranges::equal(there.pools.Read(received.items), here.pools.Read(sent.items), [&](auto& a, auto& b) {
                return there.pools.Read(a.label) == here.pools.Read(b.label) && a.count == b.count &&
                       a.maker.index == (b.maker ? b.maker.index + 400 : 0);
            }));
        // What was received says exactly what the original does, so it can be passed on or used as a baseline.
        REQUIRE(std::ranges::equal(UNWRAP(codec.Encode(nullptr, &received, there.Context())),
                                   UNWRAP(codec.Encode(nullptr, &sent, here.Context()))));
    }
    CHECK(received.secret == 42);
}

TEST_CASE("numbers take the bits that their ranges need, and known strings take a hash") {
    TypeRegistry types;
    const auto bytesFor = [&](const TypeDesc* item, FieldMeta meta, StringView json, const NetConfig& config = {}) {
        meta.flags = FieldFlags::Replicated;
        const FieldDef fields[] = {{"items", UNWRAP(types.FixedArrayOf(item, 80)), {}, meta}};
        static int defined = 0;
        DynamicObject value(*UNWRAP(types.Define({Format("Row{}", ++defined), fields})));
        String list;
        for (int index = 0; index < 80; ++index) list += Format("{},", json);
        REQUIRE_OK(value.ReadJson(Format("{{\"items\": [{}]}}", list)));
        const auto codec = UNWRAP(DeltaCodec<void>::Create(config, &value.Type()));
        CHECK(UNWRAP(codec.Encode(value.Data(), value.Data())).size() == 1);
        return UNWRAP(codec.Encode(nullptr, value.Data())).size();
    };
    constexpr size_t kSpare = 3;
    CHECK(bytesFor(DescOf<bool>(), {}, "true") <= 10 + kSpare);
    CHECK(bytesFor(DescOf<Mood>(), {}, "\"Wild\"") <= 20 + kSpare);
    CHECK(bytesFor(DescOf<int64_t>(), {.minimum = -1000, .maximum = 23}, "-999") <= 100 + kSpare);
    CHECK(bytesFor(DescOf<float>(), {.minimum = 0, .maximum = 1, .quantum = 1.0 / 127}, "0.7") <= 70 + kSpare);
    CHECK(bytesFor(DescOf<Quat>(), {}, "[0.8, 0.2, 0.4, 0.4]", {.rotationBits = 9}) <= 290 + kSpare);

    const Everything named{.name = "a rather long name that both of the sides know"};
    const auto plain = UNWRAP(DeltaCodec<Everything>::Create());
    const auto hashing = UNWRAP(DeltaCodec<Everything>::Create({.strings = {named.name}}));
    const Array<uint8_t> hashed = UNWRAP(hashing.Encode(nullptr, &named));
    CHECK(UNWRAP(plain.Encode(nullptr, &named)).size() > named.name.size());
    CHECK(hashed.size() <= 8);
    Everything received;
    REQUIRE_OK(hashing.Decode(nullptr, hashed, &received));
    CHECK(received.name == named.name);
}

TEST_CASE("what is out of range is clamped as it is sent, and bytes that are no delta change nothing") {
    const auto codec = UNWRAP(DeltaCodec<Everything>::Create());
    Side side{0};
    const Everything wild{.small = 77, .exact = kInfinity, .place = {1e9f, kNaN, -1e9f}, .turn = {0, 0, 0, 0}};
    Everything value;
    REQUIRE_OK(codec.Decode(nullptr, UNWRAP(codec.Encode(nullptr, &wild)), &value));
    CHECK((value.small == 4 && value.exact == 0 && value.place == Vec3{100, 0, -100} && value.turn == Quat{}));

    Random random{3};
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        ChangeAtRandom(value, random, side);
        Array<uint8_t> bytes = UNWRAP(codec.Encode(nullptr, &value, side.Context()));
        if (round % 4 == 0) {
            bytes.Pop();
        } else {
            bytes[random.Below(uint32_t(bytes.size()))] ^= 1 << random.Below(8);
        }
        Everything received{.medium = 5};
        if (codec.Decode(nullptr, bytes, &received, side.Context())) {
            REQUIRE((IsFinite(received.exact) && received.small >= -3 && received.small <= 4));
        } else {
            REQUIRE(received.medium == 5);
            ++refused;
        }
    }
    CHECK(refused > 1000);
}
