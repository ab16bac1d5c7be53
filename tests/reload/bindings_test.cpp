// The engine's systems, called as a host calls them.
#include "workshop.h"

#include <xg/reflect/dynamic_object.h>
#include <xg/runtime/plugin_catalog.h>

using namespace xg;
using test::Workshop;

namespace {

void Start(Workshop& shop) {
    shop.folder.Write("input.json", R"({"actions": [{"action": "jump", "controls": ["Space"]}]})");
    shop.Start(R"("input": "input.json", "physics": {"enabled": true}, "audio": {"enabled": true},
                  "navigation": {"enabled": true}, "physics2d": {"enabled": true}, "screens": {"enabled": true})");
}

void* ObjectOf(const Workshop& shop, const TypeDesc& system) {
    return xg_system_get(shop.engine->Scripts().Id(), ScriptId::Root, HashName(system.name));
}

/// Arguments and result are JSON. A failure gives its message.
std::string Call(const Workshop& shop, StringView system, StringView name, std::vector<std::string> arguments = {}) {
    const TypeDesc* type = nullptr;
    PluginCatalog(*shop.engine).ForEachSystem([&](const TypeDesc* each) {
        if (each->name == system) type = each;
    });
    REQUIRE_MESSAGE(type, system);
    const MethodDesc* method = type->FindMethod(name);
    REQUIRE_MESSAGE(method, name);
    const JsonOptions options{.pools = shop.Root<Pools>().Id(), .compact = true};
    std::vector<DynamicObject> values;
    std::vector<void*> pointers;
    for (const TypeRef& parameter : method->parameters) {
        DynamicObject& value = values.emplace_back(*parameter);
        method->SetDefault(static_cast<uint32_t>(pointers.size()), value.Data());
        if (pointers.size() < arguments.size()) REQUIRE_OK(value.ReadJson(arguments[pointers.size()], options));
        pointers.push_back(value.Data());
    }
    DynamicObject result = method->result ? DynamicObject(*method->result) : DynamicObject();
    const Result<> called = method->Call(ObjectOf(shop, *type), pointers.data(), result.Data());
    if (!called) return std::string(called.Message());
    return result ? UNWRAP(result.ToJson(options)).c_str() : "";
}

} // namespace

TEST_CASE("every method names each parameter, with the optional ones last") {
    size_t methodCount = 0;
    UNWRAP(PluginCatalog::Open()).ForEachSystem([&](const TypeDesc* system) {
        for (const MethodDesc& method : system->methods) {
            INFO(system->name, "::", method.name);
            CHECK(system->FindMethod(method.name) == &method);
            size_t count = 0;
            bool wasOptional = false;
            for (StringView rest = method.parameterNames; !rest.empty(); ++count) {
                const StringView name = rest.Slice(0, rest.Find(","));
                CHECK(name.EndsWith("?") >= std::exchange(wasOptional, name.EndsWith("?")));
                rest = rest.Slice(name.size() + 1);
            }
            CHECK(count == method.parameters.size());
            ++methodCount;
        }
    });
    CHECK(methodCount > 100);
}

TEST_CASE("every method survives defaults, and numbers out of range, from a script") {
    Workshop shop;
    Start(shop);
    PluginCatalog(*shop.engine).ForEachSystem([&](const TypeDesc* system) {
        for (const MethodDesc& method : system->methods) {
            INFO(system->name, "::", method.name);
            if (!method.isStatic && !ObjectOf(shop, *system)) {
                CHECK((system->name == "xg::Network" || system->name == "xg::Simulation" ||
                       system->name == "xg::Rooms")); // only local modules have those
                continue;
            }
            Call(shop, system->name, method.name);
            std::vector<std::string> wild;
            for (const TypeRef& parameter : method.parameters) {
                const Kind kind = parameter->kind;
                wild.emplace_back(kind == Kind::UInt32 || kind == Kind::Int32 ? "2000000000"
                                  : kind == Kind::UInt64                      ? "9000000000000000000"
                                  : kind == Kind::Enum                        ? "255"
                                  : kind == Kind::Float                       ? "\"NaN\""
                                  : kind == Kind::Bool                        ? "true"
                                  : kind == Kind::Entity                      ? "\"99999v7\""
                                  : kind == Kind::Actor                       ? "\"1:99999\""
                                  : kind == Kind::Struct                      ? "{}"
                                  : kind == Kind::Array                       ? "[]"
                                  : method.parameterNames.Contains("action")  ? "\"jump\""
                                                                              : "\"\"");
            }
            Call(shop, system->name, method.name, wild);
        }
    });
    shop.Tick();
}

TEST_CASE("input, actors, the hierarchy and physics work through their descriptions") {
    Workshop shop;
    Start(shop);
    Call(shop, "xg::Engine", "HoldAction", {"\"jump\"", "true"});
    shop.Tick();
    CHECK(Call(shop, "xg::Input", "WasPressed", {"\"Space\""}) == "true");
    CHECK(Call(shop, "xg::Input", "IsDown", {"\"Enter\""}) == "false");
    CHECK(Call(shop, "xg::Actions", "Value", {"\"jump\""}) == "1");
    CHECK(Call(shop, "xg::Input", "PadValue", {"\"South\"", "4"}) == "there is no gamepad 4: the last is 3");
    CHECK(Call(shop, "xg::Math", "Pow", {"2", "10"}) == "1024");

    const std::string actor = Call(shop, "xg::ActorRegistry", "Create");
    Call(shop, "xg::TransformGraph", "Add", {actor, R"({"position": [0, -3, 0]})"});
    Call(shop, "xg::MetadataGraph", "SetName", {actor, "\"floor\""});
    const std::string entity = Call(shop, "xg::EcsGraph", "EntityOf", {actor});
    CHECK(entity != "null");
    CHECK(Call(shop, "xg::ecs::World", "FindByName", {"\"floor\""}) == entity);
    CHECK(Call(shop, "xg::MetadataGraph", "NameOf", {actor}) == "\"floor\"");
    if (XG_WINDOWS) return;

    Call(shop, "xg::PhysicsGraph", "Add", {actor});
    shop.Tick();
    const std::string hit = Call(shop, "xg::Physics", "CastRay", {"[0, 0, 0]", "[0, -10, 0]"});
    CHECK_MESSAGE((hit.find(entity) != hit.npos && hit.find("2.5") != hit.npos), hit);
}
