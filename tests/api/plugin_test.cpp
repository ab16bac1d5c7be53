// A plugin's systems reach scripts as the engine's do, and only in the projects that load it.
#include <test.h>
#include <xg/platform/module.h>
#include <xg/runtime/plugin_catalog.h>

using namespace xg;

namespace {

struct Project {
    /// More keys go after the list of plugins.
    void Write(const std::string& plugin, const std::string& keys = "") const {
        const std::string library = test::BuildDir() + "/lib/tests/api_" + plugin + std::string(kModuleExtension);
        folder.Write("project.json", R"({"version": 1, "plugins": [")" + library + "\"]" + keys + "}");
    }

    /// Each language makes the same calls, and logs what comes back.
    void CheckCalls() const {
        const test::LogCapture log;
        Engine engine =
            UNWRAP(Engine::Create({.folder = folder.Path(), .options = {.renderer = "none", .headless = true}}));
        REQUIRE_OK(engine.Tick());
        std::string said;
        for (const std::string& line : log.lines) said += line + "\n";
        for (const char* expected : {"here 1 1.5 4 0", "there 0 1.5 9 2", "water 7 2"})
            CHECK_MESSAGE(log.Contains(expected), said);
        CHECK(engine.Scripts().ErrorCount() == 0);
    }

    test::TempDir folder;
};

/// The description of one type, without white space.
std::string Entry(const PluginCatalog& catalog, const std::string& type) {
    std::string json = UNWRAP(catalog.Describe()).c_str();
    std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
    const size_t start = json.find(R"({"name":")" + type + R"(","kind")");
    if (start == json.npos) return "";
    const size_t ownKind = json.find("\"kind\"", start);
    return json.substr(start, json.find("\"kind\"", ownKind + 1) - start);
}

bool Has(const std::string& text, const char* part) { return text.find(part) != text.npos; }

} // namespace

TEST_CASE_FIXTURE(Project, "a description has the project's plugins, and no other project's") {
    Write("weather");
    const PluginCatalog project = UNWRAP(PluginCatalog::Open(folder.Path())), engine = UNWRAP(PluginCatalog::Open());
    const std::string forecast = Entry(project, "weather::Forecast"), world = Entry(project, "xg::ecs::World");
    CHECK(Has(forecast, R"("kind":"system","origin":"plugin")"));
    CHECK(Has(forecast, R"({"name":"days","type":"float","optional":true,"default":1.5})"));
    CHECK(Has(Entry(project, "weather::Cloud"), R"("origin":"plugin")"));
    CHECK(Has(Entry(project, "weather::Sky"), R"("origin":"plugin")"));
    CHECK((Has(world, R"("origin":"engine")") && Has(world, "\"AddCloud\"") && Has(world, "\"PlayAnimation\"")));

    CHECK(Entry(engine, "weather::Forecast") == "");
    CHECK(Has(Entry(engine, "xg::ecs::World"), "\"PlayAnimation\""));
    CHECK_FALSE(Has(Entry(engine, "xg::ecs::World"), "\"AddCloud\""));
}

TEST_CASE_FIXTURE(Project, "a method that a system has already is an error that names both plugins") {
    Write("clash");
    CHECK_ERROR(PluginCatalog::Open(folder.Path()), Code::AlreadyExists,
                "the plugin clash: xg::ecs::World has a method PlayAnimation already, from the plugin animation");
}

TEST_CASE_FIXTURE(Project, "Lua calls a plugin's methods, with their defaults") {
    Write("weather", R"(, "hosts": ["lua"], "modules": [{"type": "Main"}])");
    folder.Write("scripts/main.lua", R"(
        local Main = xg.Module("Main")
        function Main:Init()
            local forecast, world = self:Require("weather.Forecast"), self:Require("xg.ecs.World")
            print(forecast:Read())
            print(forecast:Read("there", "Clear", nil, { 8, 9 }, { 6, 18 }))
            local function Water(cloud) return math.floor(xg.entities:Get(cloud, "weather.Cloud").water) end
            print("water " .. Water(world:AddCloud()) .. " " .. Water(world:AddCloud { water = 2 }))
        end)");
    CheckCalls();
}

#ifdef API_HAS_CSHARP
TEST_CASE_FIXTURE(Project, "C# calls them too, with no description in the project") {
    Write("weather", R"(, "hosts": ["coreclr"], "modules": [{"type": "Main"}])");
    folder.Write("code/Main.cs", R"(
        sealed partial class Main : ScriptModule
        {
            protected override void Init()
            {
                var forecast = Require<Weather.Forecast>();
                Log.Info(forecast.Read());
                Log.Info(forecast.Read("there", Weather.Sky.Clear, wind: new Vec2(8, 9), hours: [6, 18]));
                World world = Require<World>();
                float Water(Entity cloud) => Entities.Read<Weather.Cloud>(cloud).Water;
                Log.Info($"water {Water(world.AddCloud())} {Water(world.AddCloud(new() { Water = 2 }))}");
            }
        })");
    CheckCalls();
}
#endif
