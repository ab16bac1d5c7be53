#include "test.h"

#include <xg/math.h>
#include <xg/net/delta_codec.h>
#include <xg/reflect/json.h>
#include <xg/reflect/map.h>

using namespace xg;

namespace {

struct Ledger {
    Map<int32_t, float> prices;
    PoolMap<Text, int32_t> stock;
    Set<Entity> friends;
    Set<int32_t> levels;
};

const TypeDesc* XgDescribe(detail::TypeTag<Ledger>) {
    constexpr FieldFlags kSent = FieldFlags::Replicated;
    static const StructDesc<Ledger> desc(
        {Field<decltype(Ledger::prices)>("prices", offsetof(Ledger, prices), {kSent, 0, 10, 0.5}),
         Field<decltype(Ledger::stock)>("stock", offsetof(Ledger, stock), {kSent}),
         Field<decltype(Ledger::friends)>("friends", offsetof(Ledger, friends), {kSent}),
         Field<decltype(Ledger::levels)>("levels", offsetof(Ledger, levels), {kSent, 0, 3})});
    return &desc;
}

} // namespace

TEST_CASE("a receiver's maps have the sender's entries in the same order, and find them") {
    const auto codec = UNWRAP(DeltaCodec<Ledger>::Create());
    Pools here, there;
    Random random{3};
    Ledger sent, received;
    for (int step = 0; step < 500; ++step) {
        const Ledger before = sent, heard = received;
        const int32_t key = static_cast<int32_t>(random.Below(40)) * 100 - 500; // outside the range of the values
        const String word = Format("w{}", key);
        if (random.Chance(0.6f)) {
            sent.prices[key] = static_cast<float>(random.Below(20)) / 2;
            sent.stock.Set(here, word, step);
        } else {
            sent.prices.Remove(key);
            sent.stock.Remove(here, word);
        }
        const Array<uint8_t> bytes = UNWRAP(codec.Encode(&before, &sent, {here.Id()}));
        REQUIRE_OK(codec.Decode(&heard, bytes, &received, {there.Id()}));
        REQUIRE(UNWRAP(ToJson(received, {.pools = there.Id()})) == UNWRAP(ToJson(sent, {.pools = here.Id()})));
        REQUIRE(received.prices.Get(key, -1) == sent.prices.Get(key, -1));
        REQUIRE(received.stock.Get(there, word, -1) == sent.stock.Get(here, word, -1));
    }
}

TEST_CASE("a receiver leaves out entities that it does not have, and keys that would repeat") {
    const auto codec = UNWRAP(DeltaCodec<Ledger>::Create());
    const Pools pools;
    const auto idOf = [](Entity entity) { return entity.index; };
    const auto entityOf = [](uint32_t id) { return id % 2 ? Entity{id + 100, 1} : Entity(); };
    const DeltaContext context{pools.Id(), idOf, entityOf};
    const Ledger sent{.friends = {{2, 1}, {3, 1}, {4, 1}, {1, 1}}, .levels = {7, 1, 9}};
    Ledger received;
    REQUIRE_OK(codec.Decode(nullptr, UNWRAP(codec.Encode(nullptr, &sent, context)), &received, context));
    CHECK(UNWRAP(ToJson(received.friends, {.compact = true})) == R"(["103v1", "101v1"])");
    CHECK(UNWRAP(ToJson(received.levels, {.compact = true})) == "[3, 1]");
}
