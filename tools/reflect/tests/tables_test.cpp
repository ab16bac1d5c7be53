// What the compiler makes of the generator's output for fixtures/ordinary.h.
#include <generator_tests_types.generated.h>
#include <test.h>

namespace {

using namespace game::inner;
using game::Door;
using xg::Kind;

template <class Items>
std::string Names(const Items& items) {
    std::string names;
    for (const auto& item : items) names += (names.empty() ? "" : " ") + std::string(item.name);
    return names;
}

template <class T>
const xg::FieldDesc& FieldOf(xg::StringView name) {
    const xg::FieldDesc* field = xg::Describe<T>()->FindField(name);
    REQUIRE(field);
    return *field;
}

struct NameCollector {
    template <class T>
    xg::Result<> Add(uint64_t) {
        types.push_back(xg::TypeOf<T>());
        return {};
    }
    std::vector<xg::TypeInfo> types;
};

} // namespace

TEST_CASE("every annotated field is listed, inherited ones first, and only those that #if keeps") {
    CHECK(Names(xg::Describe<Thing>()->fields) ==
          "on i8 i16 i32 i64 u8 u16 u32 u64 x y z precise health slack cache label name caption where turn team layers "
          "slots parts friends mesh levelTwo größe");
    CHECK(xg::Describe<Empty>()->fields.empty());
}

TEST_CASE("the compiler supplies each field's type, through aliases") {
    const std::pair<const char*, Kind> expected[] = {
        {"on", Kind::Bool},      {"i8", Kind::Int8},       {"i16", Kind::Int16},    {"i32", Kind::Int32},
        {"i64", Kind::Int64},    {"u8", Kind::UInt8},      {"u16", Kind::UInt16},   {"u32", Kind::UInt32},
        {"u64", Kind::UInt64},   {"y", Kind::Float},       {"z", Kind::FixedArray}, {"precise", Kind::Double},
        {"health", Kind::Float}, {"label", Kind::CString}, {"name", Kind::String},  {"caption", Kind::Text},
        {"where", Kind::Struct}, {"team", Kind::Enum},     {"parts", Kind::Array},  {"friends", Kind::List},
        {"mesh", Kind::Asset}};
    for (const auto& [name, kind] : expected) CHECK(FieldOf<Thing>(name).type->kind == kind);
    CHECK(&*FieldOf<Thing>("parts").type->element == xg::Describe<Thing>());
    CHECK(&*FieldOf<Thing>("slots").type->element->element == xg::Describe<Thing::Slot>());
}

TEST_CASE("offsets and defaults are the struct's own") {
    alignas(Thing) uint8_t memory[sizeof(Thing)];
    xg::Describe<Thing>()->construct(memory);
    auto* thing = reinterpret_cast<Thing*>(memory);
    CHECK(thing->health == 100);
    CHECK(FieldOf<Thing>("health").In(thing) == &thing->health);
    CHECK(FieldOf<Thing>("y").In(thing) == &thing->y);
    xg::Describe<Thing>()->destroy(memory);

    Door door(30);
    CHECK(FieldOf<Door>("precise").In(&door) == &door.precise);
    CHECK(*static_cast<float*>(FieldOf<Door>("angle").In(&door)) == 30);
}

TEST_CASE("metadata reaches the tables") {
    const xg::FieldMeta& meta = FieldOf<Thing>("health").meta;
    CHECK(meta.flags == (xg::FieldFlags::Replicated | xg::FieldFlags::Interpolated));
    CHECK(meta.minimum == 0);
    CHECK(meta.maximum == 100);
    CHECK(meta.quantum == 0.25);
    CHECK(meta.tooltip == "Hit points, (mostly)");
    CHECK(meta.formerNames == "hp,life");
    CHECK(FieldOf<Thing>("slack").meta.minimum == -1e-3);
    CHECK(FieldOf<Thing>("slack").meta.maximum > 1e300);
    CHECK(FieldOf<Thing>("cache").IsTransient());
    CHECK(xg::Describe<Thing>()->tooltip == "A \"thing\"");
    CHECK(xg::Describe<Thing>()->formerNames == "game::inner::Item,old::Thing,Global");
}

TEST_CASE("enums and flags") {
    const xg::TypeDesc& team = *xg::Describe<Team>();
    CHECK(Names(team.enumerators) == "Red Blue Green");
    CHECK(team.enumerators[0].value == UINT64_MAX);
    CHECK(team.enumerators[1].formerNames == "Cyan");
    CHECK(team.enumerators[2].value == 5);
    CHECK_FALSE(HasAny(team.flags, xg::TypeFlags::Flags));
    CHECK(Names(xg::Describe<Layers>()->enumerators) == "None Ground Air All");
    CHECK(HasAny(xg::Describe<Layers>()->flags, xg::TypeFlags::Flags));
}

TEST_CASE("a method has a signature and a thunk") {
    const xg::TypeDesc& type = *xg::Describe<Door>();
    CHECK(Names(type.methods) == "Open Greet Twice Unlock Slam");
    const xg::MethodDesc& open = *type.FindMethod("Open");
    CHECK(open.parameterNames == "by,arg1?");
    CHECK(open.parameters[1]->kind == Kind::Bool);
    CHECK(open.meta.tooltip == "Swings it");

    Door door(30);
    float by = 5, angle = 0;
    bool loud = false;
    void* const arguments[] = {&by, &loud};
    CHECK(open.call(&door, arguments, &angle) == xg::Code::Ok);
    CHECK(angle == 35);
    CHECK(type.FindMethod("Slam")->call(&door, nullptr, nullptr) == xg::Code::Ok);
    CHECK(door.Open(0) == 0);

    xg::String who = "you", greeting;
    void* argument = &who;
    CHECK(type.FindMethod("Greet")->call(&door, &argument, &greeting) == xg::Code::Ok);
    CHECK(greeting == "hello you");
    CHECK(type.FindMethod("Twice")->isStatic);
}

TEST_CASE("a thunk turns a failure or an exception into a code") {
    Door door(0);
    const auto unlock = [&](int code) {
        void* argument = &code;
        return xg::Check(xg::Describe<Door>()->FindMethod("Unlock")->call(&door, &argument, nullptr));
    };
    REQUIRE_OK(unlock(42));
    CHECK_ERROR(unlock(1), xg::Code::NotFound, "wrong code");
    CHECK_ERROR(unlock(0), xg::Code::Failed, "jammed");
}

TEST_CASE("one function registers the target's types") {
    NameCollector collector;
    REQUIRE_OK(RegisterGeneratorTestsTypes(collector));
    CHECK(Names(collector.types)
              .starts_with("game::inner::Team game::inner::Layers game::inner::Numbers "
                           "game::inner::Thing game::inner::Thing::Slot "
                           "game::inner::Thing::Slot::Size game::v2::Door Empty"));
}
