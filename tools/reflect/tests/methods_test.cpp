// Methods as scripts see them.
#include "fixtures/scripted.h"

#include <generator_tests_types.generated.h>
#include <test.h>

using namespace scripted;

TEST_CASE("a /// comment is the description, unless there is a tooltip") {
    const xg::TypeDesc& oven = *xg::DescOf<Oven>();
    CHECK(oven.tooltip == "Bakes \"bread\".");
    CHECK(oven.FindField("size")->meta.tooltip == "In litres.");
    CHECK(oven.FindField("trays")->meta.tooltip == "that fit inside");
    CHECK(oven.FindField("loaves")->meta.tooltip == "");
    CHECK(oven.FindMethod("Bake")->meta.tooltip == "");
    CHECK(oven.FindMethod("Empty")->meta.tooltip == "Takes all out.");
    CHECK_FALSE(oven.FindMethod("Clear"));
}

TEST_CASE("default arguments are optional parameters, with the values that C++ gives them") {
    const xg::MethodDesc& bake = *xg::DescOf<Oven>()->FindMethod("Bake");
    CHECK(bake.parameterNames == "what?,heat?,minutes?,at?,steam?");
    xg::String what, result;
    Oven::Heat heat{};
    int minutes = 0;
    xg::Vec2 at;
    bool steam = false;
    void* const arguments[] = {&what, &heat, &minutes, &at, &steam};
    for (uint32_t index = 0; index < 5; ++index) bake.SetDefault(index, arguments[index]);
    Oven oven;
    REQUIRE_OK(bake.Call(&oven, arguments, &result));
    CHECK(result == oven.Bake());
    CHECK(result == "rye, dark 1 40 2 false");
}

TEST_CASE("a struct that extends a system describes that system") {
    const xg::TypeDesc& type = *xg::DescOf<MillMethods>();
    CHECK(type.name == "scripted::Mill");
    CHECK(type.size == sizeof(Mill));
    CHECK(type.tooltip == "Grinds.");

    const xg::MethodDesc &fill = *type.FindMethod("Fill"), &sacks = *type.FindMethod("Sacks");
    CHECK(fill.parameterNames == "sacks,extra?");
    CHECK(sacks.parameterNames == "");
    CHECK((sacks.isConst && !fill.isConst && !fill.isStatic));
    CHECK(type.FindMethod("Yield")->isStatic);
    CHECK(type.FindMethod("Yield")->parameterNames == "grain");

    Mill mill;
    xg::Array<int> given{3}, held;
    int extra = 0;
    fill.SetDefault(1, &extra);
    void* const arguments[] = {&given, &extra};
    REQUIRE_OK(fill.Call(&mill, arguments));
    REQUIRE_OK(sacks.Call(&mill, nullptr, &held));
    REQUIRE(held.size() == 2);
    CHECK((held[0] == 3 && held[1] == 7));
}

TEST_CASE("extensions and unregistered types stay out of the registry") {
    xg::TypeRegistry types;
    REQUIRE_OK(RegisterGeneratorTestsTypes(types));
    CHECK(types.Find("Empty"));
    for (const char* name : {"scripted::Oven", "scripted::Mill", "scripted::MillMethods"})
        CHECK_FALSE(types.Find(name));
}
