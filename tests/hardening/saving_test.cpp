#include "faults.h"
#include "keepsake.h"
#include "test.h"

#include <xg/ecs.h>
#include <xg/gameplay.h>
#include <xg/platform.h>
#include <xg/scene.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace xg;
using faults::Fault;

namespace {

/// Alone in its folder, and different after `change` and `save`.
struct SavedFile {
    SavedFile(std::string file, FunctionRef<Result<>()> saveIt, FunctionRef<void()> change)
        : path(std::move(file)), save(saveIt) {
        REQUIRE_OK(save());
        before = test::ReadFile(path);
        change();
        REQUIRE_OK(save());
        after = test::ReadFile(path);
        REQUIRE(before != after);
    }

    void Reset() const {
        REQUIRE_OK(RemovePath(ParentPath(path)));
        REQUIRE_OK(CreateFolders(ParentPath(path)));
        REQUIRE_OK(WriteTextFile(path, before, WriteMode::Cache));
    }

    void KillAtEveryStep() const {
        int keptOld = 0, gotNew = 0;
        for (int step = 0;; ++step) {
            Reset();
            const pid_t child = fork();
            if (child == 0) {
                faults::Arm(Fault::Kill, step);
                _exit(save() ? 0 : 1);
            }
            int status = 0;
            REQUIRE(waitpid(child, &status, 0) == child);
            if (status == 0) break;
            REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
            const std::string now = test::ReadFile(path);
            REQUIRE_MESSAGE((now == before || now == after), "killed at step ", step);
            ++(now == before ? keptOld : gotNew);
        }
        CHECK(keptOld >= 6); // opening, two writes or more, syncing, closing and renaming
        CHECK(gotNew >= 1);
    }

    void FillTheDiskAtEveryStep() const {
        int refusals = 0;
        for (int step = 0;; ++step) {
            INFO("the disk filled at step ", step);
            Reset();
            faults::Arm(Fault::DiskFull, step);
            const Result<> saved = save();
            if (!faults::Disarm()) break;
            CHECK(test::ReadFile(path) == (saved ? after : before));
            CHECK(UNWRAP(ListFolder(ParentPath(path))).size() == 1);
            if (saved) continue;
            ++refusals;
            CHECK_ERROR(saved, Code::Io, Format("{}: no space left", FileName(path)));
            REQUIRE_OK(save());
            CHECK(test::ReadFile(path) == after);
        }
        CHECK(refusals >= 6);
    }

    void Check() const {
        KillAtEveryStep();
        FillTheDiskAtEveryStep();
    }

    std::string path, before, after;
    FunctionRef<Result<>()> save;
};

} // namespace

TEST_CASE("a scene is whole after a kill or a full disk at any step of saving it") {
    const test::TempDir folder;
    const std::string path = folder.Write("a.scene.json", R"({"version": 1, "entities": [{"id": "a"}]})");
    const TypeRegistry types;
    ecs::World world;
    Scenes scenes(world, types, folder.Path());
    const SceneId scene = UNWRAP(scenes.Load("a.scene.json"));
    const auto move = [&] { world.Get<ecs::Entities>().Add(scenes.Find(scene, "a"), Transform{{1, 2, 3}}); };
    SavedFile(path, [&] { return scenes.Save(scene); }, move).Check();
}

TEST_CASE("so is a saved game") {
    const test::TempDir folder;
    Engine engine = UNWRAP(keepsake::Open(keepsake::ProjectFolder()));
    const std::string path = folder / "quick.save";
    SavedFile(path, [&] { return engine.SaveGame(path); }, [&] { REQUIRE_OK(engine.Tick()); }).Check();
}

TEST_CASE("so are the settings") {
    const test::TempDir data;
    SetEnvironment("XGE_DATA", data.Path());
    Engine engine = UNWRAP(keepsake::Open(keepsake::ProjectFolder(), {}));
    const auto rebind = [&] { REQUIRE_OK(engine.Scripts().GetSystem<Actions>(ScriptId::Root)->Rebind("dig", "J")); };
    SavedFile(data / "Keepsake/settings.json", [&] { return engine.SaveSettings(); }, rebind).Check();
}
