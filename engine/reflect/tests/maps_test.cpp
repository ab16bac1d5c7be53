#include "types.h"

#include <test.h>
#include <xg/reflect.h>
#include <xg/reflect/map.h>

#include <algorithm>
#include <atomic>
#include <thread>

using namespace xg;
using game::Team;

namespace {

struct Cell {
    int16_t x = 0, y = 0;
};
DESCRIBE(Cell, FIELD(x), FIELD(y))

struct Shop {
    Map<String, int32_t> stock;
    Map<Team, Vec2> bases;
    Map<int8_t, Shop> branches;
    Map<Cell, String> signs;
    Set<uint16_t> floors;
    Set<Entity> visitors;
};
DESCRIBE(Shop, FIELD(stock, .minimum = 0, .maximum = 99), FIELD(bases), FIELD(branches), FIELD(signs), FIELD(floors),
         FIELD(visitors))

/// Each of the four containers, with the same keys.
struct Stores {
    Map<String, int32_t> map;
    Set<int32_t> set;
    PoolMap<Text, int32_t> poolMap;
    PoolSet<int32_t> poolSet;
};
DESCRIBE(Stores, FIELD(map), FIELD(set), FIELD(poolMap), FIELD(poolSet))

template <class T>
struct Holder {
    T items;
};
template <class T>
const TypeDesc* XgDescribe(detail::TypeTag<Holder<T>>) {
    static const StructDesc<Holder<T>> desc({Field<T>("items", 0)});
    return &desc;
}

template <class To, class From>
Result<String> Migrated(const From& items) {
    const Pools pools;
    Holder<To> now;
    XG_TRY(xg_binary_read(DescOf<Holder<To>>(), &now, pools.Id(), UNWRAP(ToBinary(Holder<From>{items}))));
    return ToJson(now.items, {.pools = pools.Id(), .compact = true});
}

using Pairs = std::vector<std::pair<int32_t, int32_t>>;

String Word(int32_t key) { return key == 0 ? String() : Format("key {}", key); }

void Put(Stores& stores, Pools& pools, Pairs& model, int32_t key, int32_t value) {
    const auto known = std::ranges::find(model, key, &Pairs::value_type::first);
    const bool isNew = known == model.end();
    (isNew ? model.emplace_back(key, 0) : *known).second = value;
    stores.map[Word(key)] = value;
    stores.poolMap.Set(pools, Word(key), value);
    REQUIRE(stores.set.Add(key) == isNew);
    REQUIRE(stores.poolSet.Add(pools, key) == isNew);
}

void Remove(Stores& stores, Pools& pools, Pairs& model, int32_t key) {
    const auto known = std::ranges::find(model, key, &Pairs::value_type::first);
    const bool isThere = known != model.end();
    if (isThere) {
        *known = model.back();
        model.pop_back();
    }
    REQUIRE(stores.map.Remove(Word(key)) == isThere);
    REQUIRE(stores.set.Remove(key) == isThere);
    REQUIRE(stores.poolMap.Remove(pools, Word(key)) == isThere);
    REQUIRE(stores.poolSet.Remove(pools, key) == isThere);
}

bool Agrees(const Stores& stores, const Pools& pools, const Pairs& model) {
    bool agrees = stores.map.size() == model.size() && stores.set.size() == model.size() &&
                  stores.poolMap.size() == model.size() && stores.poolSet.size() == model.size();
    for (size_t at = 0; agrees && at < model.size(); ++at) {
        const auto [key, value] = model[at];
        const String word = Word(key);
        agrees = stores.map.begin()[at].key == word && stores.map.Get(word, -1) == value &&
                 stores.set.begin()[at] == key && stores.set.Contains(key) &&
                 pools.Read(pools.At(stores.poolMap.entries, at).key) == word.View() &&
                 stores.poolMap.Get(pools, word, -1) == value && pools.At(stores.poolSet.entries, at) == key &&
                 stores.poolSet.Contains(pools, key);
    }
    return agrees;
}

Snapshot Captured(Shop& shop) {
    Snapshotter sections;
    REQUIRE_OK(sections.AddValue("shop", shop));
    return UNWRAP(sections.Capture());
}

} // namespace

TEST_CASE("random changes, copies, sweeps and round trips keep maps and sets equal to a model, in order") {
    for (const uint32_t keys : {6u, 30u, 300u}) {
        Random random{keys};
        Pools pools;
        Stores stores, copy;
        Pairs model, copied;
        for (int step = 0; step < 6000; ++step) {
            const auto key = static_cast<int32_t>(random.Below(keys));
            const uint32_t action = random.Below(200);
            if (action < (step / 1000 % 2 ? 50u : 150u)) {
                Put(stores, pools, model, key, step);
            } else if (action < 192) {
                Remove(stores, pools, model, key);
            } else if (action < 194) {
                copy = stores;
                copied = model;
            } else if (action < 196) {
                std::swap(stores, copy);
                std::swap(model, copied);
            } else if (action == 196) {
                pools.Keep(stores);
                pools.Keep(copy);
                REQUIRE_OK(Check(xg_pools_sweep(pools.Id())));
            } else if (action == 197) {
                REQUIRE_OK(ReadJson(UNWRAP(ToJson(copy, {.pools = pools.Id()})), stores, {.pools = pools.Id()}));
                model = copied;
            } else {
                Array<uint8_t> bytes;
                REQUIRE_OK(Check(xg_binary_write(DescOf<Stores>(), &stores, pools.Id(), &bytes)));
                REQUIRE_OK(Check(xg_binary_read(DescOf<Stores>(), &copy, pools.Id(), bytes)));
                copied = model;
            }
            if (step % 7 == 0) REQUIRE_MESSAGE(Agrees(stores, pools, model), keys, " keys, step ", step);
            if (step % 23 == 0) REQUIRE_MESSAGE(Agrees(copy, pools, copied), keys, " keys, step ", step);
        }
    }
}

TEST_CASE("100,000 keys are added, searched from two threads and removed in linear time and memory") {
    constexpr int32_t kCount = 100'000;
    Pools pools;
    Map<int32_t, int32_t> built;
    PoolMap<int32_t, int32_t> pooled;
    for (int32_t key = 0; key < kCount; ++key) pooled.Set(pools, key * 1024, built[key * 1024] = key);

    Map<int32_t, int32_t> map = built; // neither has an index now
    const PoolMap<int32_t, int32_t> before = pooled;
    pooled.Set(pools, 0, -1);
    std::atomic<int32_t> found = 0;
    const auto search = [&] {
        for (int32_t key = 0; key < kCount; ++key)
            found += map.Get(key * 1024, -1) == key && before.Get(pools, key * 1024, -1) == key;
    };
    std::thread other(search);
    search();
    other.join();
    CHECK(found == 2 * kCount);

    int32_t removed = 0;
    for (int32_t key = 0; key < kCount; ++key) removed += map.Remove(key * 1024) && pooled.Remove(pools, key * 1024);
    CHECK(removed == kCount);
    CHECK(pools.Usage().bytes < 100 * kCount * sizeof(MapEntry<int32_t, int32_t>));
}

TEST_CASE("a loop writes a map's values, and RemoveIf sees each entry once") {
    Map<String, int32_t> stock{{"a", 1}, {"b", 2}, {"c", 3}, {"d", 4}};
    for (auto& [name, count] : stock) count *= 10;
    int seen = 0;
    stock.RemoveIf([&](const auto& entry) {
        ++seen;
        return entry.value < 30;
    });
    CHECK(seen == 4);
    CHECK(UNWRAP(ToJson(stock, {.compact = true})) == R"({"c": 30, "d": 40})");
}

TEST_CASE("a map is an object when its keys have names, and otherwise an array of entries") {
    const StringView text =
        R"({"stock": {"b.\"": 2, "": 1}, "bases": {"Blue": [1, 2], "7": [0, 0]}, "branches": {"-3": {"floors": [5]}}, )"
        R"("signs": [{"key": {"x": 0, "y": 2}, "value": "exit"}], "floors": [3, 1], "visitors": ["4v1", null, null]})";
    const Shop shop = UNWRAP(FromJson<Shop>(text));
    CHECK(shop.stock.Get("b.\"") == 2);
    CHECK(shop.bases.Get(Team::Blue) == Vec2{1, 2});
    CHECK(shop.branches.Find(-3)->floors.Contains(5));
    CHECK(shop.signs.Get({0, 2}) == "exit");
    CHECK(UNWRAP(ToJson(shop, {.omitDefaults = true, .compact = true})).View() == text);

    Shop other = shop;
    REQUIRE_OK(ReadJson(R"({"stock": [{"value": 4, "key": "z"}], "bases": {"Azure": [5, 6]}})", other));
    CHECK(UNWRAP(ToJson(other.stock, {.compact = true})) == R"({"z": 4})");
    CHECK(other.bases.Get(Team::Blue) == Vec2{5, 6});
}

TEST_CASE("unknown keys inside a map's values are written back") {
    const StringView text =
        R"({"branches": {"1": {"extra": 2}}, "signs": [{"key": {"x": 1, "y": 0, "z": 3}, "value": ""}]})";
    Array<UnknownField> unknown;
    const Shop shop = UNWRAP(FromJson<Shop>(text, {.unknown = &unknown, .warn = [](StringView) {}}));
    CHECK(UNWRAP(ToJson(shop, {.unknown = &unknown, .omitDefaults = true, .compact = true})).View() == text);
}

TEST_CASE("a repeated or bad key is an error with its place, and changes nothing") {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"stock": {"a": 1, "\u0061": 2}})", R"(1:20: stock.a: duplicate key "a")"},
        {R"({"stock": [{"key": "a"}, {"key": "a"}]})", R"(1:34: stock[1].key: duplicate key "a")"},
        {R"({"stock": {"a": 100}})", "stock.a: 100 is outside the range 0 to 99"},
        {R"({"stock": 5})", "expected an object, found 5"},
        {R"({"bases": {"Blue": [0, 0], "1": [0, 0]}})", R"(duplicate key "1")"},
        {R"({"bases": {"Bleu": [0, 0]}})", R"(has no "Bleu")"},
        {R"({"branches": {"128": {}}})", "the key 128 is outside the range of int8"},
        {R"({"branches": {"": {}}})", "expected a whole number as the key"},
        {R"({"branches": {"1x": {}}})", "expected a whole number as the key"},
        {R"({"signs": [{"key": {"x": 1, "y": 0}}, {"key": {"x": 1}}]})", R"(signs[1].key: duplicate key {"x": 1})"},
        {R"({"signs": [{"value": ""}]})", R"(this entry has no "key")"},
        {R"({"signs": [{"key": {}, "vale": ""}]})", R"(an entry has only a "key" and a "value")"},
        {R"({"signs": {}})", "expected an array"},
        {R"({"floors": [1, 2, 1.0]})", "floors[2]: duplicate key 1.0"},
        {R"({"visitors": ["1v1", "2v1", "1v1"]})", R"(visitors[2]: duplicate key "1v1")"}};
    for (const auto& [text, message] : cases) {
        Shop shop{.stock = {{"kept", 1}}};
        CHECK_ERROR(ReadJson(text, shop), Code::InvalidData, message);
        CHECK(shop.stock.Contains("kept"));
    }
}

TEST_CASE("maps and sets migrate, unless two keys would become one") {
    using Words = Array<String>;
    CHECK(UNWRAP(Migrated<PoolMap<Text, double>>(Map<String, int8_t>{{"b", 1}, {"a", 2}})) == R"({"b": 1, "a": 2})");
    CHECK(UNWRAP(Migrated<Map<int64_t, bool>>(Map<uint8_t, bool>{{9, true}, {2, false}})) ==
          R"({"9": true, "2": false})");
    CHECK(UNWRAP(Migrated<PoolSet<Text>>(Words{"b", "a"})) == R"(["b", "a"])");
    CHECK(UNWRAP(Migrated<Words>(Set<String>{"b", "a"})) == R"(["b", "a"])");
    CHECK_ERROR(Migrated<PoolSet<Text>>(Words{"b", "a", "b"}), Code::VersionMismatch,
                R"(.items: two entries would have the key "b")");
    CHECK_ERROR((Migrated<Map<int32_t, bool>>(Array<MapEntry<int8_t, bool>>{{3, true}, {3, false}})),
                Code::VersionMismatch, "two entries would have the key 3");
    CHECK_ERROR(Migrated<int32_t>(Set<int32_t>()), Code::VersionMismatch, "was a set");
}

TEST_CASE("a difference names an entry by its key, and the order counts too") {
    const auto differences = [](Shop a, Shop b) {
        const Snapshot before = Captured(a), after = Captured(b);
        CHECK(before.Hash() != after.Hash());
        String all;
        for (const Difference& each : UNWRAP(before.Diff(after)))
            all += Format("{}: {}>{}; ", each.field, each.before, each.after);
        return all;
    };
    CHECK(differences({.stock = {{"a", 1}, {"b", 2}, {"c", 3}}, .floors = {1}},
                      {.stock = {{"c", 3}, {"b", 5}}, .floors = {2, 1}}) ==
          R"(stock["a"]: 1>; stock["b"]: 2>5; floors[2]: >2; )");
    CHECK(differences({.floors = {1, 2}}, {.floors = {2, 1}}) == "floors[0]: 1>2; floors[1]: 2>1; ");
}

TEST_CASE("a map made at run time is the same type as one of C++, and refuses keys that are not exact") {
    TypeRegistry types;
    const auto define = [&](Kind kind, const TypeDesc* key, const TypeDesc* value) -> Result<const TypeDesc*> {
        const TypeDesc* made = nullptr;
        XG_TRY(xg_types_define_map(types.Id(), kind, key, value, &made));
        return made;
    };
    const TypeDesc* words = UNWRAP(define(Kind::Array, DescOf<String>(), DescOf<int32_t>()));
    CHECK(xg_type_same(words, DescOf<Map<String, int32_t>>()));
    CHECK(xg_type_same(UNWRAP(define(Kind::List, DescOf<Cell>(), nullptr)), DescOf<PoolSet<Cell>>()));
    CHECK_FALSE(xg_type_same(DescOf<List<Cell>>(), DescOf<PoolSet<Cell>>()));

    const FieldDef fields[] = {{"stock", words, R"({"gold": 5})"}};
    DynamicObject purse(*UNWRAP(types.Define({"Purse", fields})));
    CHECK(purse.Find<Map<String, int32_t>>("stock")->Get("gold") == 5);

    CHECK_ERROR(define(Kind::Array, DescOf<Vec2>(), nullptr), Code::Unsupported, "xg::Vec2 cannot be a key: float");
    CHECK_ERROR(define(Kind::Array, DescOf<MapEntry<int8_t, int32_t>>(), nullptr), Code::Unsupported, "padding");
    CHECK_ERROR(define(Kind::List, DescOf<String>(), nullptr), Code::Unsupported, "trivially copyable");
}
