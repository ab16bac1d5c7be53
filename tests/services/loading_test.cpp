#include "stage.h"

#include <xg/assets/library.h>
#include <xg/runtime/loading.h>
#include <xg/scene/scenes.h>

#include <algorithm>
#include <thread>

using namespace xg;
using test::Stage;

namespace {

constexpr const char* kHall = "scenes/hall.scene.json";

void WriteHall(const Stage& stage) {
    stage.Write("assets/stone.material.json", R"({"roughness": 0.9})");
    stage.Write("scenes/pillar.scene.json", R"({"version": 1, "entities": [{"components": {"Transform": {},
        "MeshRenderer": {"mesh": "builtin:cube", "material": "stone.material.json"}}}]})");
    stage.Write(kHall, R"({"version": 1, "entities": [{"id": "pillar", "prefab": "scenes/pillar.scene.json"},
        {"id": "marker", "components": {"Transform": {}, "Marker": {"size": 3}}}]})");
    stage.Write("scenes/broken.scene.json", R"({"version": 1, "entities": [{"prefab": "nobody.scene.json"}]})");
}

struct Listener : ScriptModule {
    explicit Listener(std::vector<std::pair<uint64_t, SceneEntered>>* log) : heard(log) {}
    Result<> Init(ScriptEngine* scripts) override {
        On<SceneEntered>([this, engine = scripts->Id()](const SceneEntered& entered) {
            heard->emplace_back(ScriptEngine(engine).TickCount(), entered);
        });
        return {};
    }

    std::vector<std::pair<uint64_t, SceneEntered>>* heard;
};

} // namespace

TEST_CASE("requested assets load, fail with a cause, unload, and come back with a save") {
    Stage stage;
    WriteHall(stage);
    stage.Start({});
    const uint64_t untouched = stage.Hash();
    const size_t before = stage.Get<AssetLibrary>().LoadedCount();
    auto& loader = stage.Get<AssetLoader>();
    CHECK(UNWRAP(loader.Status("stone.material.json")).state == LoadState::Unrequested);
    CHECK_ERROR(loader.Request(""), Code::InvalidArgument, "empty");
    for (const char* name : {"stone.material.json", "stone.material.json#none", "gone.png", "builtin:cube"})
        REQUIRE_OK(loader.Request(name));
    REQUIRE_OK(loader.Wait());
    CHECK(UNWRAP(loader.Progress()) == 1);
    CHECK(UNWRAP(loader.Status("stone.material.json")).state == LoadState::Ready);
    CHECK(UNWRAP(loader.Status("stone.material.json#none")).error.View().Contains("no such part"));
    const LoadStatus gone = UNWRAP(loader.Status("gone.png"));
    CHECK((gone.state == LoadState::Failed && gone.error.View().Contains("gone.png")));
    CHECK(stage.Get<AssetLibrary>().LoadedCount() == before + 1);

    stage.SaveAndRestart();
    CHECK(UNWRAP(stage.Get<AssetLoader>().Status("stone.material.json")).state == LoadState::Ready);
    REQUIRE_OK(stage.Get<AssetLoader>().Release("stone.material.json"));
    CHECK(UNWRAP(stage.Get<AssetLoader>().Status("stone.material.json")).state == LoadState::Unrequested);
    REQUIRE_OK(stage.Get<AssetLoader>().ReleaseAll());
    CHECK(stage.Hash() == untouched);
}

TEST_CASE("a scene from the background leaves the state that Scenes::Load does, and brings its assets") {
    Stage stage;
    WriteHall(stage);
    const test::LogCapture log;
    stage.Start();
    REQUIRE_OK(stage.Get<Scenes>().Load(kHall));
    stage.Tick();
    const uint64_t expected = stage.Hash();

    stage.Start();
    auto& loader = stage.Get<SceneLoader>();
    const size_t before = stage.Get<AssetLibrary>().LoadedCount();
    REQUIRE_OK(loader.Request(kHall));
    CHECK(UNWRAP(loader.Status(kHall)).state == LoadState::Ready);
    CHECK(stage.Get<AssetLibrary>().LoadedCount() == before + 1);
    CHECK(stage.Entities().Count() == 0);
    const SceneId scene = UNWRAP(loader.Enter("./scenes/hall.scene.json"));
    CHECK(stage.Get<Scenes>().Find(scene, "pillar"));
    CHECK(UNWRAP(loader.Status(kHall)).state == LoadState::Unrequested);
    stage.Tick();
    CHECK(stage.Hash() == expected);

    CHECK_ERROR(loader.Request("scenes/none.scene.json"), Code::NotFound, "scenes/none.scene.json");
    REQUIRE_OK(loader.Request("scenes/broken.scene.json"));
    CHECK(UNWRAP(loader.Status("scenes/broken.scene.json")).error.View().Contains("broken.scene.json:1:"));
    CHECK(!loader.Enter("scenes/broken.scene.json"));
    REQUIRE_OK(loader.EnterAt(kHall, 0));
    REQUIRE_OK(loader.Cancel(kHall));
    CHECK(stage.Hash() == expected);
}

TEST_CASE("a scene enters in the tick that was named, and again after a rewind") {
    Stage stage;
    WriteHall(stage);
    const test::LogCapture log;
    stage.Start({});
    std::vector<std::pair<uint64_t, SceneEntered>> heard;
    REQUIRE_OK(stage.engine->Scripts().Add<Listener>(ScriptId::Root, "", &heard));
    stage.EachTick([&] {
        if (stage.Now() != 1) return;
        REQUIRE_OK(stage.Get<SceneLoader>().EnterAt(kHall, 4));
        REQUIRE_OK(stage.Get<SceneLoader>().EnterAt("scenes/broken.scene.json", 0));
    });
    stage.Tick(4);
    CHECK(stage.Entities().Count() == 0);
    stage.Tick(3);
    CHECK(stage.Entities().Count() == 2);
    const uint64_t expected = stage.Hash();
    REQUIRE(heard.size() == 2);
    CHECK((heard[0].first == 2 && !heard[0].second.ok && heard[0].second.error.View().Contains("nobody")));
    CHECK((heard[1].first == 4 && heard[1].second.ok && heard[1].second.file == kHall && heard[1].second.scene));

    for (const int back : {3, 6}) {
        heard.clear();
        REQUIRE_OK(stage.Get<Timeline>().Seek(back));
        stage.Tick(7 - back);
        CHECK(stage.Hash() == expected);
        CHECK(std::ranges::count_if(heard, [](const auto& each) { return each.second.ok; }) == 1);
    }
}

TEST_CASE("a pending scene survives a save and a reload, and gets the reloaded types") {
    Stage stage(R"("hosts": ["lua"],)");
    WriteHall(stage);
    stage.Write("scripts/types.lua", "xg.Component('Marker', { size = 1 })");
    stage.Start();
    REQUIRE_OK(stage.Get<SceneLoader>().EnterAt(kHall, 3));
    stage.Tick();
    stage.SaveAndRestart();
    stage.Tick();
    stage.Write("scripts/types.lua", "xg.Component('Marker', { age = 5, size = 1 })");
    REQUIRE_OK(stage.engine->Reload("lua"));
    stage.Tick();
    CHECK(stage.Entities().Count() == 0);
    stage.Tick();
    const auto* marker =
        static_cast<const int32_t*>(xg_ecs_read(stage.Entities().Id(), stage.Get<Scenes>().Find({1}, "marker"),
                                                &stage.Get<TypeRegistry>().Find("Marker")->info));
    REQUIRE(marker);
    CHECK((marker[0] == 5 && marker[1] == 3));
}

TEST_CASE("progress is recorded, so a rewind sees the load end in the same tick") {
    Stage stage;
    WriteHall(stage);
    const test::LogCapture log;
    stage.Start({});
    auto& loader = stage.Get<SceneLoader>();
    std::vector<LoadState> seen;
    stage.EachTick([&] {
        if (stage.Now() == 0) REQUIRE_OK(loader.Request(kHall));
        seen.resize(stage.Now());
        seen.push_back(UNWRAP(loader.Status(kHall)).state);
    });
    stage.Tick();
    while (UNWRAP(loader.Status(kHall)).state == LoadState::Loading) std::this_thread::yield();
    stage.Tick(3);
    const std::vector<LoadState> first(seen.begin(), seen.begin() + 3);
    CHECK(first[1] == LoadState::Ready);

    stage.Write(kHall, "[]"); // what is read from now on fails
    REQUIRE_OK(stage.Get<Timeline>().Seek(3));
    CHECK(seen == first);
}
