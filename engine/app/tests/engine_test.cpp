#include "level.h"

#include <xg/assets/library.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>
#include <xg/render/renderer.h>
#include <xg/runtime/project_check.h>

#include <thread>

using namespace xg;
using namespace fixture;

namespace {

constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<Level, Walker, Bot>};
constexpr const char* kProject = R"({
  "name": "Test/../game",
  "bot": "fixture::Bot",
  "modules": [
    {"type": "fixture::Level", "name": "level", "fields": {"sentries": 3}, "children": [
      {"type": "fixture::Walker", "fields": {"speed": 120, "greeting": "hi"}}
    ]}
  ]
})";

struct Folder : test::TempDir {
    explicit Folder(const std::string& json = kProject) { Write("project.json", json); }

    Result<Engine> Open(RunOptions options = {.headless = true}) const {
        options.renderer = "none";
        return Engine::Create({.folder = Path(), .game = &kGame, .options = options});
    }
};

struct ScoringFactory : ecs::Factory<Crate> {
    XG_INJECT(ecs::World, Score)
    ScoringFactory(ecs::World& home, Score& score) : Factory(home) { ++score.points; }
};

uint64_t Play(Engine& engine, int ticks) {
    while (ticks-- > 0) REQUIRE_OK(engine.Tick());
    return UNWRAP(engine.StateHash());
}

Walker& WalkerOf(const Engine& engine) { return *engine.Scripts().Get<Walker>(engine.Scripts().Find("level/Walker")); }

} // namespace

TEST_CASE("a project's modules start with their fields set, its scene loaded and the engine's parts in scope") {
    const Folder folder(R"({"startScene": "a.scene.json",)" + std::string(kProject + 1));
    folder.Write("a.scene.json",
                 R"({"version": 1, "entities": [{"components": {"Transform": {"position": [1, 2, 3]}}}]})");
    Engine engine = UNWRAP(folder.Open());
    ScriptEngine scripts = engine.Scripts();
    CHECK(scripts.ChildrenOf(scripts.Find("level")).size() == 4);
    CHECK(scripts.Find("Bot") == ScriptId::None);

    Walker& walker = WalkerOf(engine);
    CHECK(walker.entities->Count<WorldTransform>() == 2);
    CHECK(walker.pools->Read(walker.greeting) == "hi");
    CHECK((walker.GetSystem<Engine>() && walker.GetSystem<Scenes>() && walker.GetSystem<AssetLibrary>() &&
           walker.GetSystem<Renderer>() && walker.GetSystem<WorkerPoolRef>() && walker.GetSystem<MetadataGraph>()));
    walker.GetSystem<InputQueue>()->Tap(Key::Right);
    Play(engine, 3);
    const Entity entity = walker.GetSystem<EcsGraph>()->EntityOf(walker.actor);
    CHECK(walker.entities->Get<WorldTransform>(entity)->matrix.Position().x == doctest::Approx(2));
    CHECK(engine.SavePath("a/b").View().EndsWith("/Test%2f%2e%2e%2fgame/headless/a%2fb.save"));
}

TEST_CASE("an entity factory gets its world and services from its scope") {
    const Engine engine = UNWRAP(Folder().Open());
    Walker& walker = WalkerOf(engine);
    CHECK_ERROR(engine.Scripts().Make<ScoringFactory>(ScriptId::Root), Code::NotFound,
                "ScoringFactory -> fixture::Score");
    const Entity crate = UNWRAP(engine.Scripts().Make<ScoringFactory>(&walker)).CreateCrate().Finalize().id;
    CHECK(walker.entities->Has<Transform>(crate));
    CHECK(walker.GetSystem<Score>()->points == 1);
}

TEST_CASE("two Engines run at once, and the hash follows the seed but not the threads") {
    const Folder folder;
    Engine one = UNWRAP(folder.Open({.headless = true, .autoplay = true, .ticks = 100, .threads = 1}));
    Engine eight = UNWRAP(folder.Open({.headless = true, .autoplay = true, .ticks = 100, .threads = 8}));
    Engine reseeded = UNWRAP(folder.Open({.headless = true, .autoplay = true, .hasSeed = true, .seed = 9}));
    std::thread other([&] { CHECK(eight.Run()); });
    REQUIRE_OK(one.Run());
    other.join();
    CHECK(one.Scripts().TickCount() == 100);
    CHECK(WalkerOf(one).transforms->Read(WalkerOf(one).actor)->position.x > 10);
    CHECK(UNWRAP(one.StateHash()) == UNWRAP(eight.StateHash()));
    CHECK(UNWRAP(one.StateHash()) != Play(reseeded, 100));
}

TEST_CASE("saving, loading and playing on equals not stopping") {
    const Folder folder;
    const RunOptions options{.headless = true, .autoplay = true};
    for (const int ticks : {0, 7, 31}) {
        CAPTURE(ticks);
        Engine first = UNWRAP(folder.Open(options)), second = UNWRAP(folder.Open(options));
        const uint64_t atSave = Play(first, ticks);
        const std::string motto(WalkerOf(first).pools->Read(WalkerOf(first).motto));
        REQUIRE_OK(first.SaveGame(folder / "saves/one.save"));
        const uint64_t expected = Play(first, 40);

        REQUIRE_OK(second.Scripts().Remove(second.Scripts().Find("level")));
        for (Engine* engine : {&first, &second}) {
            REQUIRE_OK(engine->LoadGame(folder / "saves/one.save"));
            CHECK(UNWRAP(engine->StateHash()) == atSave);
            CHECK(WalkerOf(*engine).pools->Read(WalkerOf(*engine).motto) == StringView(motto));
            CHECK(Play(*engine, 40) == expected);
        }
    }
}

TEST_CASE("the pools are swept, and keep what only a module's field names") {
    Engine engine = UNWRAP(Folder().Open());
    Walker& walker = WalkerOf(engine);
    for (int tick = 0; tick < 100; ++tick) {
        for (int index = 0; index < 1000; ++index) walker.pools->Intern(Format("litter {} {}", tick, index));
        REQUIRE_OK(engine.Tick());
        REQUIRE(walker.pools->Read(walker.motto).StartsWith("st"));
    }
    CHECK(walker.pools->Usage().entries < 50'000);
}

TEST_CASE("a module's save, load and quit wait for the end of the tick") {
    const test::LogCapture log;
    const Folder folder;
    Engine engine = UNWRAP(folder.Open());
    ScriptEngine scripts = engine.Scripts();
    std::vector<uint64_t> seen;
    AddProbe(scripts, "menu", {.update = [&](Probe& self) {
                 Engine& own = *self.GetSystem<Engine>();
                 seen.push_back(scripts.TickCount());
                 if (seen.size() == 1) REQUIRE_OK(own.LoadGame(folder.Write("bad.save", "not a save")));
                 if (seen.size() == 2) REQUIRE_OK(own.SaveGame(folder / "s"));
                 if (seen.size() == 4) REQUIRE_OK(own.LoadGame(folder / "s"));
                 if (seen.size() == 5) own.Quit();
                 CHECK_ERROR(own.Tick(), Code::InvalidState, "its own Engine");
             }});
    REQUIRE_OK(engine.Run());
    CHECK(seen == std::vector<uint64_t>{0, 1, 2, 3, 2});
    CHECK(log.Contains("bad.save"));
}

TEST_CASE("in real time ticks are fixed, and a long stall is not caught up on") {
    const Folder folder(R"({"tickRate": 100, "maxCatchUp": 3})");
    Engine engine = UNWRAP(folder.Open({.ticks = 20}));
    ScriptEngine scripts = engine.Scripts();
    AddProbe(scripts, "stall", {.update = [&](Probe&) { SleepSeconds(scripts.TickCount() == 0 ? 0.3 : 0); }});
    const double start = NowSeconds();
    REQUIRE_OK(engine.Run());
    CHECK(scripts.TickCount() == 20);
    CHECK(NowSeconds() - start > 0.3 + 0.13); // at most 2 + 3 of the other 19 ticks were free
}

TEST_CASE("a steady tick of the whole engine allocates nothing") {
    const Folder folder(R"({"modules": [{"type": "fixture::Level"}, {"type": "fixture::Bot"}]})");
    Engine engine = UNWRAP(folder.Open());
    ScriptEngine scripts = engine.Scripts();
    ecs::Entities& entities = *scripts.GetSystem<ecs::Entities>(ScriptId::Root);
    const Entity entity = entities.Create(Transform{}, Bounds{});
    AddProbe(scripts, "busy", {.update = [&](Probe& self) {
                 self.SendToAll(Ping{});
                 entities.Get<Transform>(entity)->position.x = float(scripts.TickCount() % 2);
             }});
    Play(engine, 50);
    const uint64_t before = test::AllocationCount();
    for (int tick = 0; tick < 50; ++tick) (void)engine.Tick();
    CHECK(test::AllocationCount() == before);
}

TEST_CASE("a mistake in project.json gives its file, line, column and path") {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"version": 2, "tickRate": "?"})",
         "project.json:1:13: version: this engine reads projects of version 1, not 2"},
        {R"({"tickRate": 0})", "project.json:1:14: tickRate: "},
        {R"({"window": {"width": -1}})", "project.json:1:22: window.width: "},
        {R"({"quality": "ultra"})", "project.json:1:13: quality: the quality is low, integrated, medium or high"},
        {R"({"renderer": "../x"})", "project.json:1:14: renderer: "},
        {R"({"startScene": "no.json"})", "project.json:1:16: startScene: there is no file no.json"},
        {R"({"hosts": ["native", "cobol"]})", "project.json:1:11: hosts: "},
        {"{\"modules\": [{\"type\": \"fixture::Level\", \"children\": [\n{\"type\": \"Walker\"}]}]}",
         "project.json:2:10: modules[0].children[0].type: no script host has a module type \"Walker\"; did you mean "
         "\"fixture::Walker\"?"},
        {"{\"modules\": [{\"type\": \"fixture::Level\", \"fields\": {\n\n  \"sentries\": 101}}]}",
         "project.json:3:15: modules[0].fields.sentries: "},
        {R"({"modules": [{"type": "fixture::Bot", "fields": {"x": 1}}]})", "fixture::Bot has no reflected fields"},
        {R"({"modules": [{"type": "fixture::Bot", "name": "a/b"}]})", "project.json:1:47: modules[0].name: "},
        {R"({"name": "a", "name": "b"})", "project.json:1:15: "},
        {"", "project.json:1:1: "},
        {"[]", "project.json:1:1: "},
    };
    for (const auto& [json, expected] : cases) {
        const Result<Engine> opened = Folder(json).Open();
        CHECK_MESSAGE((!opened && opened.Message().Contains(expected)), StringView(json), " gave: ", opened.Message());
    }
    CHECK_ERROR(Folder("{}").Open({.autoplay = true}), Code::NotFound, "--autoplay needs");
    CHECK_ERROR(Folder("{}").Open({.report = "/no/such/folder/r.json"}), Code::NotFound, "cannot write");
    CHECK_ERROR(Folder("{}").Open({.screenshot = "a.png"}), Code::InvalidArgument, "renderer other than none");
}

TEST_CASE("project.json may be written as people write, and a misspelt key only warns") {
    const test::LogCapture log;
    const Folder folder(
        "\xEF\xBB\xBF{ // mine\r\n \"modules\": [{\"fields\": {\"sentries\": 1.0, /* too */ \"sentires\": 5,},"
        "\"name\": \"été\", \"type\": \"fixture::Level\"},],\r\n \"tickrate\": 30, }");
    const Engine engine = UNWRAP(folder.Open());
    CHECK(engine.Scripts().ChildrenOf(engine.Scripts().Find("été")).size() == 1);
    CHECK(log.Contains("tickRate"));
    CHECK(log.Contains("project.json:2:"));
}

TEST_CASE("CheckProject lists every problem, and gives the types that scenes may use") {
    const Folder folder(R"({"quality": "best", "colour": 1, "modules": [{"type": "A"}, {"type": "B"}]})");
    Array<SceneProblem> problems;
    bool hasCamera = false;
    REQUIRE_OK(CheckProject(folder.Path(), {}, problems, [&](const PluginCatalog& project) {
        hasCamera = xg_types_find(project.Types(), "xg::Camera") != nullptr;
        return Code::Ok;
    }));
    REQUIRE(problems.size() == 4);
    CHECK(problems[0].code == Code::Ok);
    CHECK(hasCamera);
    CHECK_ERROR(CheckProject(folder / "nowhere", {}, problems), Code::NotFound, "there is no project at");
}
