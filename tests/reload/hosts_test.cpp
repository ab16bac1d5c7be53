#include "programs.h"
#include "workshop.h"

#include <xg/assets/image.h>
#include <xg/reflect/json.h>
#include <xg/render/renderer.h>

using namespace xg;
using test::Workshop;

namespace {

const std::string kBurner = "module toy::Burner\nfield count int32 0\n";
const std::string kFuel = "component toy::Fuel\nfield litres float 40\n";
const std::string kTank = "system toy::Tank\nfield level int32 5\n";
const std::string kOneBurner = R"("modules": [{"type": "toy::Burner"}])";

Result<> Edit(Workshop& shop, const std::string& source) {
    shop.WriteToy(source);
    return shop.engine->Reload("toy");
}

/// Counts its starts, which nothing restores.
struct Bystander : ScriptModule {
    static inline int starts = 0;
    Result<> Init(ScriptEngine*) override {
        ++starts;
        return {};
    }
};

} // namespace

TEST_CASE("a host's types exist before scenes load, and xge check and xge describe see them") {
    Workshop shop;
    shop.WriteToy(kFuel + kTank + kBurner);
    const auto writeScene = [&](const std::string& litres) {
        shop.folder.Write("scenes/a.scene.json",
                          R"({"version": 1, "entities": [{"components": {"Fuel": {"litres": )" + litres + "}}}]}");
    };
    writeScene("3");
    shop.Start(R"("startScene": "scenes/a.scene.json", "scripting": {"toy": {"step": 7}},
                  "modules": [{"type": "toy::Burner", "fields": {"count": 100}}])");
    shop.Tick();
    CHECK(shop.Components("toy::Fuel") == "{litres:3} {litres:40}");
    CHECK(shop.Module("/Burner") == "{count:107}");

    const test::Run described = test::RunXge({"describe", shop.folder.Path()});
    CHECK_STATUS(described, 0);
    for (const char* part : {"\"toy::Fuel\"", "\"default\": 40", "\"Fill\"", "\"xg::Physics\"", "\"asset<xg::Mesh>\""})
        CHECK_MESSAGE(described.Said(part), part);

    writeScene("\"plenty\"");
    shop.WriteProject("\"scripting\": {\n\"toy\": {\"step\": true}}");
    const test::Run checked = test::RunXge({"check", shop.folder.Path()});
    CHECK_STATUS(checked, 1);
    CHECK_MESSAGE(checked.Said("a.scene.json:1:64"), checked.out, checked.err);
    CHECK_MESSAGE(checked.Said("project.json:3:17: error: scripting.toy.step"), checked.out, checked.err);
}

TEST_CASE("C++ uses a script's system, through reloads of either") {
    Workshop shop;
    shop.WriteLibrary(1);
    shop.WriteToy(kTank + kBurner);
    shop.Start(
        R"("modules": [{"type": "edited::Game"}, {"type": "toy::Burner", "children": [{"type": "edited::Customer"}]}])");
    shop.Tick();
    CHECK(shop.Module("/Burner/Customer") == "{answer:7}");

    REQUIRE_OK(Edit(shop, kTank + "field spare double 1\nstep 10\n" + kBurner));
    CHECK(shop.IsEnabled("/Game")); // its Init has registered a codec and a root system again
    REQUIRE_OK(shop.engine->Reload("native"));
    CHECK(shop.System("/Burner", "toy::Tank") == "{level:7,spare:1}");
    shop.Tick();
    CHECK(shop.Module("/Burner/Customer") == "{answer:27}");
    CHECK(shop.engine->Scripts().ErrorCount() == 0);
}

TEST_CASE("other languages' modules restart only when a type that they could be using changes") {
    Workshop shop;
    shop.WriteToy(kFuel + kBurner);
    shop.Start(kOneBurner);
    Bystander::starts = 0;
    REQUIRE_OK(shop.engine->Scripts().Add<Bystander>());
    const TypeDesc* fuel = shop.Type("toy::Fuel").described;

    REQUIRE_OK(Edit(shop, kFuel + kBurner + "field extra bool true\nstep 2\n" + kTank));
    CHECK(Bystander::starts == 1);
    CHECK(shop.Type("toy::Fuel").described == fuel);

    REQUIRE_OK(Edit(shop, kFuel + "field octane int32 95\n" + kBurner));
    CHECK(Bystander::starts == 2);
    CHECK(shop.Components("toy::Fuel") == "{litres:40,octane:95}");
}

TEST_CASE("whichever stage of a reload fails, the game is as it was") {
    const std::pair<std::string, const char*> kBadEdits[] = {
        {kFuel + "\nnonsense\n", "game.toy:4: unknown word"},
        {kFuel + "field litres float 1\n" + kBurner, "two members named"},
        {"component xg::Vec3\n" + kBurner, "name of an engine type"},
        {"component xg::Light\n" + kBurner, "another layout"},
        {kFuel + "field more float 1\nfail link\n" + kBurner, "link fails"},
        {"component toy::Fuel\nfield litres xg::Vec3 [1,2,3]\n" + kBurner, "litres"},
        {kFuel + "module toy::Burner\nfield count string \"\"\n", "count"},
        {kFuel + "system toy::Tank\nfield level xg::Vec2 [0,0]\n" + kBurner, "level"},
        {kFuel + "module toy::Renamed\n", "toy::Burner"},
    };
    Workshop shop;
    shop.WriteToy(kFuel + kTank + kBurner);
    shop.Start(kOneBurner);
    // Only a value that play has changed must be converted.
    const ScriptEngine scripts = shop.engine->Scripts();
    ++*static_cast<int32_t*>(xg_system_get(scripts.Id(), scripts.Find("/Burner"), shop.Type("toy::Tank").key));
    SUBCASE("alone") {}
    SUBCASE("beside another module") { REQUIRE_OK(shop.engine->Scripts().Add<Bystander>()); }
    for (const auto& [source, cause] : kBadEdits) {
        shop.Tick();
        const uint64_t before = UNWRAP(shop.engine->StateHash());
        const Result<> reloaded = Edit(shop, source);
        CHECK_MESSAGE(reloaded.Message().Contains(cause), source, reloaded.Message());
        CHECK_MESSAGE(UNWRAP(shop.engine->StateHash()) == before, source);
    }
    CHECK(shop.Module("/Burner") == "{count:9}");
    CHECK(shop.engine->Scripts().ErrorCount() == 0);
    REQUIRE_OK(Edit(shop, kBurner));
    CHECK(shop.log.Contains("toy::Fuel is left out"));
    CHECK(shop.Status().errors.empty());
}

TEST_CASE("what an Init makes is in the game exactly once, however often it fails") {
    Workshop shop;
    shop.WriteToy(kFuel + kBurner + "fail init\n");
    shop.Start(
        R"("modules": [{"type": "toy::Burner", "fields": {"count": 5}, "children": [{"type": "toy::Burner"}]}])");
    for (const std::string failure : {"init", "none", "update", "none", "init", "init", "none"}) {
        REQUIRE_OK(Edit(shop, kFuel + kBurner + "fail " + failure));
        shop.Tick();
        CHECK(shop.IsEnabled("/Burner/Burner") == (failure == "none"));
    }
    CHECK(shop.Components("toy::Fuel") == "{litres:40} {litres:40}");
    CHECK(shop.Module("/Burner") == "{count:8}");
}

TEST_CASE("children that an edit puts into an Init start, and those that it takes out go") {
    const std::string part = "module toy::Part\nfield count int32 0\n";
    Workshop shop;
    shop.WriteToy(kFuel + kBurner + "child toy::Part a\nchild toy::Part fired\n" + part);
    shop.Start(kOneBurner);
    ScriptEngine scripts = shop.engine->Scripts();
    REQUIRE_OK(scripts.Remove(scripts.Find("/Burner/fired")));
    REQUIRE_OK(scripts.Add({scripts.Find("/Burner/a"), "hired", "toy::Part"}));
    const auto edit = [&](const std::string& rest) {
        REQUIRE_OK(Edit(shop, kFuel + kBurner + rest));
        shop.Tick();
        std::string children;
        for (const ScriptId child : scripts.ChildrenOf(scripts.Find("/Burner")))
            children += std::string(scripts.Info(child).name) + shop.Module(scripts.PathOf(child).c_str());
        return children;
    };
    const std::string both = "child toy::Part b\nchild toy::Part a\nchild toy::Part fired\n" + part;
    CHECK(edit(both) == "a{count:1}b{count:1}");
    CHECK(edit(both) == "a{count:2}b{count:2}");
    CHECK(shop.IsEnabled("/Burner/a/hired"));
    CHECK(shop.Root<ecs::Entities>().Count() == 5); // one from each module's first Init

    CHECK(edit("child toy::Part b\n" + part) == "b{count:3}");
    CHECK(edit("").empty()); // with its type
    CHECK(scripts.ErrorCount() == 0);
}

TEST_CASE("fields keep their values through any series of edits") {
    struct Model {
        std::string name, type;
        uint32_t value;
    };
    const char* kTypes[] = {"uint8", "int16", "int32", "int64", "float", "double"};
    Random random{10};
    std::vector<Model> fields;
    uint32_t names = 0;
    Workshop shop;
    shop.WriteToy("component toy::Fuel\n" + kBurner);
    shop.Start(kOneBurner);
    for (int edit = 0; edit < 100; ++edit) {
        std::vector<std::pair<Model, std::string>> next;
        const auto add = [&](const Model& field, uint32_t byDefault, const std::string& formerly) {
            const String line = Format("field {} {} {} {}\n", field.name, field.type, byDefault, formerly);
            next.insert(next.begin() + random.Below(static_cast<uint32_t>(next.size()) + 1), {field, line.c_str()});
        };
        for (Model field : fields) {
            if (random.Chance(0.15f)) continue;
            if (random.Chance(0.3f)) field.type = kTypes[random.Below(6)];
            const bool renames = random.Chance(0.3f);
            const std::string formerly = renames ? std::exchange(field.name, "f" + std::to_string(names++)) : "";
            add(field, 0, formerly);
        }
        const uint32_t value = 1 + random.Below(100);
        const std::string newest = "f" + std::to_string(names++);
        add({newest, kTypes[random.Below(6)], value}, value, "");

        std::string lines, moduleLines, expected;
        fields.clear();
        for (const auto& [field, line] : next) {
            fields.push_back(field);
            lines += line;
            moduleLines += field.name == newest ? Format("field {} {} 0\n", field.name, field.type).c_str() : line;
            expected += Format(",{}:{}", field.name, field.value).c_str();
        }
        REQUIRE_OK(Edit(shop, "component toy::Fuel\n" + lines + kBurner + moduleLines));
        // Play gives the module's field its value, which would otherwise follow the next default.
        const ScriptEngine scripts = shop.engine->Scripts();
        const JsonOptions options;
        const TypeInfo& burner = shop.Type("toy::Burner");
        REQUIRE_OK(
            Check(xg_json_read(burner.described, xg_script_fields(scripts.Id(), scripts.Find("/Burner"), burner.key),
                               Format("{{\"{}\": {}}}", newest, value), &options)));
        shop.Tick();
        REQUIRE(shop.Components("toy::Fuel") == "{" + expected.substr(1) + "}");
        REQUIRE(shop.Module("/Burner") == "{count:" + std::to_string(edit + 1) + expected + "}");
    }
}

TEST_CASE("with --watch, an error is logged and shown while the old code runs, until the file is mended") {
    Workshop shop;
    shop.WriteToy(kBurner);
    shop.Start(kOneBurner, {.watch = true, .ticks = 0, .width = 640, .height = 360});
    const auto showsError = [&] {
        REQUIRE_OK(shop.engine->Run()); // one frame, since it has no ticks left
        const Image picture = UNWRAP(shop.Root<Renderer>().Screenshot());
        const uint8_t* corner = picture.Pixel(2, 2);
        return corner[0] > 80 && corner[1] < 60;
    };
    CHECK(!showsError());

    shop.folder.Write("notes.txt", "no source");
    shop.WriteToy(kBurner + "stpe 1000\n");
    shop.AwaitOutcomes(1);
    CHECK(shop.log.Contains("game.toy:3: unknown word \"stpe\""));
    CHECK(showsError());
    CHECK(shop.Module("/Burner") == Format("{{count:{}}}", shop.engine->Scripts().TickCount()).c_str());

    const uint32_t failures = shop.Status().failures;
    shop.WriteToy(kBurner + "field mended bool true\n");
    shop.AwaitOutcomes(failures + 1);
    CHECK(shop.Module("/Burner").ends_with("mended:true}"));
    CHECK(!showsError());
}
