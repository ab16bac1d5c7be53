#include "types.h"

#include <test.h>
#include <xg/reflect.h>

#include <deque>
#include <stdexcept>

using namespace game;
using xg::Code;
using xg::DescOf;

namespace {

struct Unreflected {
    virtual ~Unreflected() = default;
    int hidden = 7;
};

struct Tower : Unreflected, Unit {
    explicit Tower(int storeys) : height(storeys) {}
    int height;
};
inline const xg::TypeDesc* XgDescribe(xg::detail::TypeTag<Tower>) {
    using Self = Tower;
    static const xg::StructDesc<Self> desc({}, {xg::BaseOf<Self, Unreflected>(), xg::BaseOf<Self, Unit>()},
                                           {FIELD(height)});
    return &desc;
}

static_assert(xg::Reflectable<xg::Array<xg::Vec3>[2]> && xg::Reflectable<Team>);
static_assert(!xg::Reflectable<xg::Array<Unreflected>> && !xg::Reflectable<int*> && !xg::Reflectable<long double>);

struct Shape {
    virtual float Area() const = 0;

protected:
    ~Shape() = default;
};

struct Square final : Shape {
    Square(float length, int& counter) : side(length), alive(counter) {
        if (length < 0) throw std::runtime_error("a negative side");
        ++alive;
    }
    ~Square() { --alive; }
    float Area() const override { return side * side; }

    float side;
    int& alive;
};

} // namespace

TEST_CASE("inherited fields and methods work on a class with no default constructor") {
    Tower tower(3);
    REQUIRE_OK(xg::ReadJson(R"({"health": 5, "height": 4})", tower));
    float amount = 2, health = 0;
    void* arguments[] = {&amount};
    REQUIRE_OK(DescOf<Tower>()->FindMethod("Heal")->Call(&tower, arguments, &health));
    CHECK((health == 7 && tower.health == 7 && tower.height == 4 && tower.hidden == 7));
    CHECK(DescOf<Tower>()->FindField("health")->meta.tooltip == "Dead at zero");
}

TEST_CASE("a thunk passes text, and returns failures and exceptions as codes") {
    Unit unit;
    const xg::MethodDesc& promote = *DescOf<Unit>()->FindMethod("Promote");
    CHECK((promote.parameters[0]->kind == xg::Kind::String && promote.result->kind == xg::Kind::Int32));
    xg::String reason;
    void* arguments[] = {&reason};
    int level = 0;
    CHECK_ERROR(promote.Call(&unit, arguments, &level), Code::InvalidArgument, "needs a reason");
    reason = "valour";
    REQUIRE_OK(promote.Call(&unit, arguments, &level));
    CHECK(level == 2);
    CHECK(DescOf<Unit>()->FindMethod("Panic")->Call(nullptr).GetCode() == Code::Failed);
}

TEST_CASE("a TypeRegistry finds types by name and former name, until their owner goes") {
    xg::TypeRegistry types;
    REQUIRE_OK(types.Add<Unit, Team>(7));
    REQUIRE_OK(types.Add<Living, Unit>());
    CHECK(types.Find("game::Soldier")->desc == DescOf<Unit>());
    CHECK_ERROR(types.Add<Unreflected>(), Code::Unsupported, "Unreflected is not reflected");
    CHECK_ERROR(types.Define({"game::Living"}), Code::AlreadyExists, "another layout");
    REQUIRE_OK(types.RemoveOwner(7));
    std::string left;
    types.ForEach([&](const xg::TypeSchema& schema) { left += std::string_view(schema.info.name); });
    CHECK(left == "game::Living");
    CHECK(types.Find("game::Unit") == nullptr);
}

TEST_CASE("the layout hash follows names, kinds and order") {
    const auto hashOf = [](xg::Span<const xg::FieldDef> fields) {
        xg::TypeRegistry types;
        return UNWRAP(types.Define({"T", fields}))->layoutHash;
    };
    const xg::FieldDef health{"health", DescOf<float>(), "3"}, armour{"armour", DescOf<float>()};
    CHECK(hashOf({health}) == xg_type_layout_hash(DescOf<Living>()));
    CHECK(hashOf({health}) != hashOf({armour}));
    CHECK(hashOf({health}) != hashOf({{"health", DescOf<int32_t>()}}));
    CHECK(hashOf({health, armour}) != hashOf({armour, health}));
}

TEST_CASE("a DynamicObject has its type's defaults, and checks paths and types") {
    xg::TypeRegistry types;
    const xg::FieldDef fields[] = {{"open", DescOf<bool>(), "true"},
                                   {"title", DescOf<xg::String>(), "\"gate\""},
                                   {"guards", UNWRAP(types.ArrayOf(DescOf<Unit>())), R"([{}, {"motto": "halt"}])"}};
    const xg::TypeSchema& schema = *UNWRAP(types.Define({"Door", fields}));
    CHECK(schema.desc->fields[1].offset == alignof(xg::String));
    xg::DynamicObject door(schema);
    REQUIRE_OK(door.Set("guards[1].position.y", 2.0f));
    const xg::DynamicObject copy = door;
    REQUIRE_OK(door.Set<xg::String>("guards[1].motto", "pass"));
    CHECK(*copy.Find<xg::String>("guards[1].motto") == "halt");
    CHECK(copy.Find<xg::Vec3>("guards[1].position")->y == 2);
    CHECK(*copy.Find<bool>("open"));
    for (const char* path : {"open", "guards[2].health", "guards[", "guards[-1].health", "title.health", "open[0]"})
        CHECK_ERROR(door.Set(path, 1.0f), Code::NotFound, "Door has no float");
}

TEST_CASE("a bad definition is refused by name") {
    xg::TypeRegistry types;
    const auto define = [&](xg::Span<const xg::FieldDef> fields) { return types.Define({"T", fields}); };
    CHECK_ERROR(define({{"a", DescOf<int>()}, {"a", DescOf<int>()}}), Code::AlreadyExists, "two members named \"a\"");
    CHECK_ERROR(define({{"a.b", DescOf<int>()}}), Code::InvalidArgument, "not a valid name");
    CHECK_ERROR(define({{"a"}}), Code::InvalidArgument, "T.a: no type");
    CHECK_ERROR(define({{"a", DescOf<Tower>()}}), Code::Unsupported, "no default constructor");
    CHECK_ERROR(define({{"a", DescOf<int>(), "true"}}), Code::InvalidData, "the default of T.a:1:1: expected a whole");
    CHECK_ERROR(types.ListOf(DescOf<xg::String>()), Code::Unsupported, "trivially copyable");
    CHECK_ERROR(types.FixedArrayOf(DescOf<double>(), UINT32_MAX), Code::LimitExceeded, "larger than the limit");
}

TEST_CASE("a Registry makes subtypes by key") {
    xg::Registry<Shape, float, int&> shapes;
    int alive = 0;
    REQUIRE_OK(shapes.Register<Square>("square", 3));
    CHECK(UNWRAP(shapes.Create("square", 3, alive))->Area() == 9);
    CHECK(alive == 0);
    CHECK_ERROR(shapes.Register<Square>("square"), Code::AlreadyExists, "\"square\" is already registered");
    CHECK_ERROR(shapes.Create("sqaure", 1, alive), Code::NotFound, "did you mean \"square\"?");
    CHECK_ERROR(shapes.Create("square", -1, alive), Code::Failed, "a negative side");
    shapes.RemoveOwner(3);
    CHECK_FALSE(shapes.Contains("square"));
}

TEST_CASE("a Registry of many keys finds each, also after an owner's have gone") {
    xg::Registry<Shape, float, int&> shapes;
    for (uint64_t key = 0; key < 300; ++key) REQUIRE_OK(shapes.Register<Square>(xg::Format("{}", key), key % 3));
    shapes.RemoveOwner(1);
    for (uint64_t key = 0; key < 310; ++key)
        CHECK(shapes.Contains(xg::Format("{}", key)) == (key < 300 && key % 3 != 1));
}

TEST_CASE("a former name belongs to the first registered type that still has it") {
    xg::TypeRegistry types;
    REQUIRE_OK(types.Define({.name = "First", .meta = {.formerNames = "Gone,Old"}, .owner = 1}));
    REQUIRE_OK(types.Define({.name = "Second", .meta = {.formerNames = "Old"}, .owner = 2}));
    CHECK(types.Find("Old") == types.Find("First"));
    REQUIRE_OK(xg::Check(xg_types_remove_owner(types.Id(), 1)));
    CHECK(types.Find("Old") == types.Find("Second"));
    CHECK(!types.Find("Gone"));
}

TEST_CASE("each name of a long enum is read and written as its own value") {
    std::deque<xg::String> names;
    std::vector<xg::Enumerator> items;
    for (uint64_t index = 0; index < 200; ++index)
        items.push_back({names.emplace_back(xg::Format("Item{}", index)), 900 - index * 3});
    items[7].formerNames = "Seventh";
    xg::TypeRegistry types;
    const xg::TypeDesc* type =
        UNWRAP(types.Define({.name = "Item", .underlying = xg::DescOf<uint32_t>(), .enumerators = items}))->desc;
    const xg::JsonOptions options{.compact = true};
    for (const xg::Enumerator& item : items) {
        uint32_t value = 0;
        xg::String written;
        const xg::StringView name = item.formerNames.empty() ? item.name : item.formerNames;
        REQUIRE_OK(xg::Check(xg_json_read(type, &value, xg::Format("\"{}\"", name), &options)));
        REQUIRE_OK(xg::Check(xg_json_write(type, &value, &written, &options)));
        CHECK(value == item.value);
        CHECK(written == xg::Format("\"{}\"", item.name));
    }
}
