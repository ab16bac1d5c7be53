#include "../scene_exists.h"
#include "background.h"
#include "service.h"

#include <scene/internal/loading_steps.h>
#include <xg/base/log.h>
#include <xg/runtime/loading.h>

#include <map>
#include <string>

namespace xg::runtime {
namespace {

constexpr uint64_t kNoTick = UINT64_MAX;

class ParseTask final : public BackgroundTask {
public:
    ParseTask(TypeRegistryId registry, StringView root, StringView path) : types(registry), folder(root), file(path) {}

    scene::ParseOutcome outcome;

private:
    Result<> Work() override {
        outcome = scene::ParseSceneFile(types, folder, file);
        return outcome.failure.code == Code::Ok ? Result<>() : outcome.failure;
    }

    TypeRegistryId types;
    String folder, file;
};

/// Only its file and its tick are state. The work is started again whenever it is missing.
struct PendingScene {
    uint64_t tick = kNoTick;
    std::shared_ptr<ParseTask> parse;
    std::vector<std::shared_ptr<AssetTask>> assets;
};

class SceneService : public Service<SceneLoader, SceneLoaderId, SceneService> {
public:
    SceneService(PluginSetup& setup, EngineAccess access)
        : Service(access), scripts(setup.Scripts().Id()), scenes(setup.Get<Scenes>().Id()),
          types(setup.Get<TypeRegistry>().Id()), library(setup.Get<AssetLibrary>().Id()),
          folder(setup.GetEngine().Folder()), notes(access.Notes()), parsing(setup.Get<WorkerPoolRef>().Id()),
          loadingAssets(setup.Get<WorkerPoolRef>().Id()) {}

    Result<> Attach(PluginSetup& setup) {
        engine.BeforeCodeSwap([this] { Suspend(); });
        XG_TRY(setup.On(Moment::Closing, [this] { Suspend(); }));
        XG_TRY(setup.AddStep({.name = "scene loader", .phase = Phase::Receive},
                             [this](const Step&) { return BeginTick(); }));
        notes.fileLists.emplace_back([this](PatchNotes::FileVisitor visit) {
            for (const auto& [file, scene] : pending) visit(Named::SceneRequest, file);
        });
        return AddSection(setup, "requested scenes");
    }

    Result<PendingScene*> Request(StringView given) {
        const std::string file = KeyOf(given);
        if (!pending.contains(file) && !SceneExists(types, folder, file))
            return Fail(Code::NotFound, "there is no scene file \"{}\"", given);
        notes.Note(Named::SceneRequest, file);
        PendingScene& scene = pending[file];
        Advance(file, scene);
        return &scene;
    }

    Result<> EnterAt(StringView file, uint64_t tick) {
        XG_TRY_ASSIGN(PendingScene* const scene, Request(file));
        scene->tick = tick;
        notes.Note(Named::SceneEntry, KeyOf(file));
        return {};
    }

    void Cancel(StringView file) { pending.erase(KeyOf(file)); }

    Result<SceneId> Enter(StringView given) {
        const std::string file = KeyOf(given);
        auto request = pending.extract(file);
        PendingScene scene = request ? std::move(request.mapped()) : PendingScene();
        if (!scene.parse) scene.parse = std::make_shared<ParseTask>(types, folder, file);
        scene.parse->Finish();
        if (!scene.parse->outcome.scene) return scene.parse->failure;
        handedOver.insert(handedOver.end(), scene.assets.begin(), scene.assets.end());
        return scene::EnterParsedScene(scenes, *scene.parse->outcome.scene);
    }

    Code ReadStatus(StringView file, LoadStatus* status) {
        return engine.Recorded("scene status", status, [&] {
            const auto found = pending.find(KeyOf(file));
            return found == pending.end() ? LoadStatus() : StatusOf(found->first, found->second);
        });
    }

    bool IsEmpty() const { return pending.empty(); }
    Result<> Capture(const SnapshotWriter& writer) const {
        for (const auto& [file, scene] : pending) XG_TRY(writer.Write(file, scene.tick));
        return {};
    }
    Result<> Prepare(const SnapshotReader& reader) {
        restored.clear();
        for (size_t index = 0; index < reader.recordCount; ++index) {
            const String file = notes.PresentName(reader, Named::SceneRequest, reader.Record(index).name);
            XG_TRY(ReadRecord(reader, index, restored[KeyOf(file)]));
        }
        return {};
    }
    void Commit() {
        for (const auto& [file, scene] : pending) {
            const auto saved = restored.find(file);
            if (saved != restored.end() && saved->second != kNoTick) continue;
            if (scene.tick != kNoTick && notes.Takes(Named::SceneEntry, file)) {
                restored[file] = scene.tick;
            } else if (saved == restored.end() && notes.Takes(Named::SceneRequest, file)) {
                restored[file] = kNoTick;
            }
        }
        std::erase_if(pending, [&](const auto& entry) { return !restored.contains(entry.first); });
        for (const auto& [file, tick] : restored) pending[file].tick = tick;
    }

private:
    static std::string KeyOf(StringView file) { return NormalizePath(file).c_str(); }

    /// Parsing uses the game's types, so none goes on from here until the next tick.
    void Suspend() {
        isSuspended = true;
        parsing.Stop();
        for (auto& [file, scene] : pending) {
            handedOver.insert(handedOver.end(), scene.assets.begin(), scene.assets.end());
            scene = {.tick = scene.tick};
        }
    }

    void Advance(StringView file, PendingScene& scene) {
        if (!scene.parse && !isSuspended) {
            scene.parse = std::make_shared<ParseTask>(types, folder, file);
            parsing.Start(scene.parse);
        }
        if (!scene.parse || !scene.parse->IsDone() || !scene.assets.empty()) return;
        for (const AssetId asset : scene.parse->outcome.assets)
            loadingAssets.Start(scene.assets.emplace_back(std::make_shared<AssetTask>(library, asset)));
    }

    /// The file counts for half, and its assets share the rest. One that fails gets a placeholder, as in any scene.
    LoadStatus StatusOf(StringView file, PendingScene& scene) {
        const bool waits = engine.WaitsForLoads();
        Advance(file, scene);
        if (scene.parse && waits) scene.parse->Finish();
        if (!scene.parse || !scene.parse->IsDone()) return {LoadState::Loading};
        if (scene.parse->failure.code != Code::Ok) return {LoadState::Failed, 1, scene.parse->failure.message};

        Advance(file, scene);
        size_t done = 0;
        for (const std::shared_ptr<AssetTask>& asset : scene.assets) {
            if (waits) asset->Finish();
            done += asset->IsDone();
        }
        if (done == scene.assets.size()) return {LoadState::Ready, 1};
        return {LoadState::Loading, 0.5f + 0.5f * float(done) / float(scene.assets.size())};
    }

    /// Scenes that are due in the same tick enter in the order of their files' names.
    Code BeginTick() {
        isSuspended = false;
        handedOver.clear();
        for (auto next = pending.begin(); next != pending.end();) {
            auto& [file, scene] = *next++;
            if (scene.tick > scripts.TickCount()) {
                Advance(file, scene);
            } else {
                XG_TRY(EnterAndAnnounce(StringView(file)));
            }
        }
        return Code::Ok;
    }

    Code EnterAndAnnounce(const String& file) {
        const Result<SceneId> entered = Enter(file);
        SceneEntered message{.ok = static_cast<bool>(entered), .file = file};
        if (entered) {
            message.scene = *entered;
        } else {
            message.error = entered.Message();
            LogError("{}", message.error);
        }
        return engine.SendInTick([&] {
            scripts.SendToAll(message);
            return Code::Ok;
        });
    }

    ScriptEngine scripts;
    const ScenesId scenes;
    const TypeRegistryId types;
    const AssetLibraryId library;
    const String folder;
    PatchNotes& notes;

    std::map<std::string, PendingScene> pending;
    std::map<std::string, uint64_t> restored;
    /// Keeps a scene's assets loaded until the next tick, by when the world holds them.
    std::vector<std::shared_ptr<AssetTask>> handedOver;
    bool isSuspended = false;
    Background parsing, loadingAssets;
};

} // namespace

AddedService AddSceneLoader(PluginSetup& setup, EngineAccess engine) { return SceneService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::SceneService;

Code xg_scene_loader_request(SceneLoaderId loader, StringView file) {
    return SceneService::With(loader, [&](SceneService& self) -> Result<> {
        XG_TRY(self.Request(file));
        return {};
    });
}

Code xg_scene_loader_cancel(SceneLoaderId loader, StringView file) {
    return SceneService::With(loader, [&](SceneService& self) { self.Cancel(file); });
}

Code xg_scene_loader_status(SceneLoaderId loader, StringView file, LoadState* state, float* progress, String* error) {
    LoadStatus status;
    XG_TRY(SceneService::With(loader, [&](SceneService& self) { return self.ReadStatus(file, &status); }));
    *state = status.state;
    *progress = status.progress;
    *error = std::move(status.error);
    return Code::Ok;
}

Code xg_scene_loader_enter(SceneLoaderId loader, StringView file, SceneId* scene) {
    return SceneService::With(loader, [&](SceneService& self) -> Result<> {
        XG_TRY_ASSIGN(*scene, self.Enter(file));
        return {};
    });
}

Code xg_scene_loader_enter_at(SceneLoaderId loader, StringView file, uint64_t tick) {
    return SceneService::With(loader, [&](SceneService& self) { return self.EnterAt(file, tick); });
}
