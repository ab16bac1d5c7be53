// Saved games of a level of 100,000 entities, of which play has changed one in a hundred.
#include "level_types.h"
#include "rows.h"

#include <bench.h>
#include <xg/base/replace.h>
#include <xg/platform.h>
#include <xg/runtime.h>
#include <xg/scene.h>

namespace {

using namespace xg;

constexpr uint32_t kEntities = 100'000;
constexpr StringView kLevel = "level.scene.json";

void Require(const ResultBase& result) { XG_ASSERT(result, result.Message().data()); }

/// Saves as a game does, from a tick.
struct Saver : ScriptModule {
    explicit Saver(const String& request) : path(request) {}
    void Update(float) override {
        if (!path.empty()) ::Require(GetSystem<Engine>()->SaveGame(path));
    }

    const String& path;
};

class Project {
public:
    Project() {
        SetEnvironment("XGE_DATA", JoinPath(folder, "data"));
        Require(CreateFolders(folder));
        Require(WriteTextFile(JoinPath(folder, "project.json"), R"({"name": "bench", "rewind": {"seconds": 0}})"));
    }
    ~Project() { (void)RemovePath(folder); }

    void WriteLevel(StringView text) const { Require(WriteTextFile(JoinPath(folder, kLevel), text, WriteMode::Cache)); }

    /// With an empty world.
    Engine Open() const {
        static constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<>,
                                           .forEachReflectedType = [](FunctionRef<void(const TypeInfo*)> visit) {
                                               visit(&TypeOf<level::Prop>());
                                               visit(&TypeOf<level::Enemy>());
                                           }};
        return *Engine::Create(
            {.folder = folder, .game = &kGame, .options = {.renderer = "none", .headless = true, .threads = 1}});
    }

    const String folder = JoinPath(GetFolder(KnownFolder::Temporary), "xge-bench-saves");
    const String save = JoinPath(folder, "game.save");
};

template <class T>
T& SystemOf(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

/// To the point at which a loaded save is: with its world transforms.
void LoadLevel(const Engine& engine) {
    Require(SystemOf<Scenes>(engine).Load(kLevel));
    Require(UpdateTransforms(SystemOf<ecs::World>(engine)));
}

void Play(Engine& engine) {
    uint32_t count = 0;
    SystemOf<ecs::Entities>(engine).ForEach([&](Transform& place) {
        if (++count % 100 == 0) place.position.y += 1;
    });
    Require(engine.Tick());
}

void ComparePause(const std::string& work, Engine& engine, const Project& project) {
    String request;
    const auto saver = *engine.Scripts().Add<Saver>(ScriptId::Root, "", request);
    const auto pause = [&] {
        request = JoinPath(project.folder, "pause.save");
        const double seconds = bench::Seconds([&] { Require(engine.Tick()); });
        request.Clear();
        Require(engine.Tick()); // a headless game waits here for the file
        return seconds;
    };
    const auto capture = [&] {
        Snapshot snapshot;
        return bench::Seconds([&] { Require(engine.Snapshots().Capture(snapshot)); });
    };
    bench::Compare(work, "one capture", bench::AtMost(2), pause, capture);
    Require(engine.Scripts().Remove(saver));
    Require(engine.Tick());
}

} // namespace

void SaveRows() {
    const std::string size = "a save of 100,000 entities, 1% changed", pause = "the pause for that save",
                      load = "load that save into a patched level", again = "load that save while the level is open";
    if (!bench::Selected(size) && !bench::Selected(pause) && !bench::Selected(load) && !bench::Selected(again)) return;

    const Project project;
    const String level = MakeScene(kEntities);
    project.WriteLevel(level);
    {
        Engine engine = project.Open();
        LoadLevel(engine);
        Play(engine);
        Require(engine.SaveGame(project.save));
        const auto whole = static_cast<double>(engine.Snapshots().Capture()->Encode()->size());
        bench::Count(size, 100 * static_cast<double>(GetFileInfo(project.save).size) / whole, 10, "% of a snapshot");
        if (bench::Selected(pause)) ComparePause(pause, engine, project);
    }

    // It renames a ninth of the entities, and adds one.
    project.WriteLevel(
        Replace(Replace(level, "Thing 7", "Relic 7"), "\"entities\": [", R"("entities": [{"id": "new"},)"));
    const auto loadSave = [&](bool isLevelOpen) {
        Engine engine = project.Open();
        if (isLevelOpen) LoadLevel(engine);
        const double seconds = bench::Seconds([&] { Require(engine.LoadGame(project.save)); });
        XG_ASSERT(SystemOf<ecs::Entities>(engine).Count() == kEntities + 1, "the save has taken the patch");
        return seconds;
    };
    const auto loadLevel = [&] {
        const Engine engine = project.Open();
        return bench::Seconds([&] { LoadLevel(engine); });
    };
    bench::Compare(load, "loading that level", bench::AtMost(2), [&] { return loadSave(false); }, loadLevel);
    bench::Compare(again, "loading that level", bench::AtMost(2), [&] { return loadSave(true); }, loadLevel);
}
