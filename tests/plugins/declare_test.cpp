// What tools learn from Declare, and the one error for each way that plugins may not fit together.
#include "bench.h"

using namespace xg;
using test::Bench;

namespace {

std::string Library(const std::string& name) {
    return test::BuildDir() + "/lib/tests/" + name + "_plugin" + std::string(kModuleExtension);
}

std::string Listing(const std::string& entry) { return R"("plugins": [")" + entry + R"("])"; }

bool Has(const std::string& text, const std::string& part) {
    INFO(text);
    CHECK(text.find("\n") == text.npos);
    return text.find(part) != text.npos;
}

} // namespace

TEST_CASE("settings are read from the plugin's key, and mistakes have their place") {
    Bench bench;
    test::Dial dial;
    bench.a.declare = [&](Declarations& declare) { return declare.ReadSettings("dial", dial); };
    REQUIRE_OK(bench.Start(R"("plugins": ["a"], "dial": {"value": 7})"));
    CHECK(dial.value == 7);
    CHECK_ERROR(bench.Start("\"plugins\": [\"a\"],\n\"dial\": {\"value\": true}"), Code::InvalidData,
                "project.json:2:");
}

TEST_CASE("a catalog tells what was declared, and creates nothing") {
    Bench bench;
    test::Dial dial;
    bench.c.declare = [&](Declarations& declare) -> Result<> {
        XG_TRY(declare.ReadSettings("dial", dial));
        XG_TRY(declare.AddLicense("First."));
        XG_TRY(declare.AddLicense("Second."));
        return declare.AddTypes<test::Dial>();
    };
    bench.c.create = [](PluginSetup&) -> Result<> { return Fail(Code::Failed, "it was created"); };
    bench.folder.Write("project.json", R"({"plugins": ["c"]})");
    const PluginCatalog catalog = UNWRAP(PluginCatalog::Open(bench.folder.Path()));
    PluginInfo last;
    catalog.ForEachPlugin([&](const PluginInfo& plugin) { last = plugin; });
    CHECK(last.name == "c");
    CHECK(last.version == 3);
    CHECK(last.licenses == "First.\n\nSecond.\n");
    REQUIRE(last.keys.size() == 1);
    CHECK(last.keys[0] == "dial");
}

TEST_CASE("an overlay that fails is named, and the others still draw") {
    Bench bench;
    bench.a.declare = [](Declarations& declare) {
        return declare.AddOverlay({.name = "Bad"},
                                  [](const OverlayFrame&) -> Result<> { return Fail(Code::Io, "no ink"); });
    };
    bench.b.declare = [](Declarations& declare) {
        return declare.AddOverlay({.name = "Good"}, [](const OverlayFrame& frame) {
            if (frame.isOn) frame.lines->Line({}, kUp);
        });
    };
    const Engine engine = UNWRAP(bench.Start());
    DebugDraw lines;
    const OverlayFrame frame{.world = engine.Scripts().GetSystem<ecs::World>(ScriptId::Root)->Id(), .lines = &lines};
    CHECK_ERROR(PluginCatalog(engine).DrawOverlays(frame, {"Good"}), Code::Io,
                "the overlay Bad of the plugin a: no ink");
    CHECK(lines.vertices.size() == 2);
}

TEST_CASE("a missing plugin") {
    Bench bench;
    CHECK(Has(bench.Refusal(Code::NotFound, Listing("wind")), "cannot load the plugin wind: "));
    CHECK(bench.Refusal(Code::NotFound, Listing("./wind")) ==
          std::string("cannot load the plugin ./wind: there is no file or folder ") +
              AbsolutePath(bench.folder / "wind").c_str());
    bench.folder.Write("wind/notes.txt", "");
    CHECK(Has(bench.Refusal(Code::NotFound, Listing("wind")), R"(write "./wind")"));
    CHECK(Has(bench.Refusal(Code::NotFound, Listing("./wind")), "is not a plugin: it has no C++ in src/"));

    bench.a.declare = [](Declarations& declare) { return declare.Need("b"); };
    bench.b.declare = [](Declarations& declare) { return declare.Need("wind"); };
    CHECK(bench.Refusal(Code::NotFound) ==
          R"(the plugin b: it needs the plugin wind, which is not installed and which "plugins" does not list)");
}

TEST_CASE("a cycle of plugins, even if they ignore it") {
    Bench bench;
    bench.a.declare = [](Declarations& declare) { return declare.Need("b"); };
    bench.b.declare = [](Declarations& declare) { return declare.Need("c"); };
    bench.c.declare = [](Declarations& declare) { return declare.Need("b"); };
    CHECK(bench.Refusal(Code::Cycle) == "plugins need each other: b -> c -> b");
    bench.c.declare = [](Declarations& declare) {
        (void)declare.Need("b");
        return Result<>();
    };
    CHECK(bench.Refusal(Code::Cycle) == "plugins need each other: b -> c -> b");
}

TEST_CASE("steps that cannot be put in order") {
    Bench bench;
    bench.a.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "innocent", .after = "x"}); };
    bench.b.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "x", .after = "y"}); };
    bench.c.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "y", .after = "x"}); };
    CHECK(bench.Refusal(Code::Cycle) == "steps wait for each other: x -> y -> x");
    bench.c.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "y", .phase = Phase::Send}); };
    CHECK(bench.Refusal(Code::InvalidArgument) == "the step x cannot run after y, which is in a later phase");
}

TEST_CASE("a wrong version") {
    Bench bench;
    bench.a.declare = [](Declarations& declare) { return declare.Need("c", 4); };
    CHECK(bench.Refusal(Code::VersionMismatch) == "the plugin a: it needs version 4 of c, and this is version 3");
    const std::string refusal = bench.Refusal(Code::VersionMismatch, Listing(Library("outdated")));
    CHECK(Has(refusal, "outdated_plugin"));
    CHECK(Has(refusal, "build it again"));
}

TEST_CASE("a clash of names") {
    Bench bench;
    test::Dial dial;
    SUBCASE("plugins") {
        CHECK(bench.Refusal(Code::AlreadyExists, Listing(Library("twin"))) ==
              "two plugins are named physics: the engine's own and " + Library("twin"));
    }
    SUBCASE("keys") {
        bench.a.declare = bench.b.declare = [&](Declarations& declare) { return declare.ReadSettings("dial", dial); };
        CHECK(bench.Refusal(Code::AlreadyExists) ==
              R"(the plugin b: the key "dial" of project.json belongs to the plugin a)");
        bench.a.declare = [&](Declarations& declare) { return declare.ReadSettings("window", dial); };
        CHECK(bench.Refusal(Code::AlreadyExists) ==
              R"(the plugin a: the key "window" of project.json belongs to the engine)");
    }
    SUBCASE("types") {
        TypeInfo impostor = TypeOf<WindowConfig>();
        impostor.name = TypeOf<test::Dial>().name;
        impostor.key = TypeOf<test::Dial>().key;
        bench.a.declare = [](Declarations& declare) { return declare.AddTypes<test::Dial>(); };
        bench.b.declare = [&](Declarations& declare) { return Check(xg_declare_type(declare.Id(), &impostor)); };
        CHECK(bench.Refusal(Code::AlreadyExists) == "the plugin b: the plugin a has a different type named test::Dial");
    }
    SUBCASE("steps") {
        bench.a.create = bench.c.create = [&](PluginSetup& setup) { return bench.AddStep(setup, {.name = "x"}); };
        CHECK(bench.Refusal(Code::AlreadyExists) == "the plugin c: the plugin a has a step named x too");
    }
    SUBCASE("overlays") {
        bench.a.declare = [](Declarations& declare) {
            return declare.AddOverlay({.name = "Colliders"}, [](const OverlayFrame&) {});
        };
        CHECK(bench.Refusal(Code::AlreadyExists) ==
              "the plugin a: the plugin physics has an overlay named Colliders too");
    }
    SUBCASE("fields of the report") {
        bench.a.create = [](PluginSetup& setup) { return setup.AddReportField("ticks", [] { return String("1"); }); };
        CHECK(bench.Refusal(Code::AlreadyExists) == R"(the plugin a: the engine reports "ticks" itself)");
    }
}

TEST_CASE("nothing can be declared or added later") {
    Bench bench;
    const Engine engine = UNWRAP(bench.Start());
    CHECK_ERROR(Declarations(PluginCatalog(engine).Id()).AddLicense("late"), Code::InvalidState, "Declare");
    PluginSetup setup(engine.Id());
    CHECK_ERROR(bench.AddStep(setup, {.name = "late"}), Code::InvalidState, "Create");
}
