#include "background.h"
#include "service.h"

#include <xg/runtime/loading.h>

#include <algorithm>
#include <map>
#include <string>

namespace xg::runtime {
namespace {

class AssetService : public Service<AssetLoader, AssetLoaderId, AssetService> {
public:
    AssetService(PluginSetup& setup, EngineAccess access)
        : Service(access), library(setup.Get<AssetLibrary>().Id()), notes(access.Notes()),
          background(setup.Get<WorkerPoolRef>().Id()) {}

    Result<> Attach(PluginSetup& setup) {
        notes.fileLists.emplace_back([this](PatchNotes::FileVisitor visit) {
            for (const auto& [name, task] : requested) visit(Named::AssetRequest, name);
        });
        return AddSection(setup, "requested assets");
    }

    Code Request(StringView name) {
        if (name.empty()) return Fail(Code::InvalidArgument, "the name of the asset to load is empty");
        notes.Note(Named::AssetRequest, name);
        Load(name);
        return Code::Ok;
    }
    void Release(StringView name) { requested.erase(std::string(name)); }
    void ReleaseAll() { requested.clear(); }

    void Wait() const {
        for (const auto& [name, task] : requested) task->Finish();
    }

    Code ReadStatus(StringView name, LoadStatus* status) const {
        return engine.Recorded("asset status", status, [&]() -> LoadStatus {
            const auto found = requested.find(std::string_view(name));
            if (found == requested.end()) return {};
            AssetTask& task = *found->second;
            if (engine.WaitsForLoads()) task.Finish();
            if (!task.IsDone()) return {LoadState::Loading};
            return {task.failure.code == Code::Ok ? LoadState::Ready : LoadState::Failed, 1, task.failure.message};
        });
    }

    Code ReadProgress(float* progress) const {
        return engine.Recorded("asset progress", progress, [&] {
            if (engine.WaitsForLoads()) Wait();
            const auto done =
                std::ranges::count_if(requested, [](const auto& entry) { return entry.second->IsDone(); });
            return requested.empty() ? 1 : float(done) / float(requested.size());
        });
    }

    bool IsEmpty() const { return requested.empty(); }
    Result<> Capture(const SnapshotWriter& writer) const {
        Array<String> names;
        for (const auto& [name, task] : requested) names.Push(StringView(name));
        return writer.WriteAll<String>("names", names);
    }
    Result<> Prepare(const SnapshotReader& reader) {
        restored.Clear();
        if (reader.recordCount > 0) XG_TRY(reader.ReadAll("names", restored));
        if (std::ranges::any_of(restored, &String::empty)) return Fail(Code::InvalidData, "an asset has no name");
        for (String& name : restored) name = notes.PresentName(reader, Named::AssetRequest, name);
        return {};
    }
    void Commit() {
        Tasks before = std::exchange(requested, {});
        for (const String& name : restored) {
            requested.insert(before.extract(name.c_str()));
            Load(name);
        }
        for (const auto& entry : before)
            if (notes.Takes(Named::AssetRequest, entry.first)) requested.insert(entry);
    }

private:
    using Tasks = std::map<std::string, std::shared_ptr<AssetTask>, std::less<>>;

    void Load(StringView name) {
        std::shared_ptr<AssetTask>& task = requested[std::string(name)];
        if (task) return;
        task = std::make_shared<AssetTask>(library, xg_asset_id_from_name(name));
        background.Start(task);
    }

    const AssetLibraryId library;
    PatchNotes& notes;
    Tasks requested;
    Array<String> restored;
    Background background;
};

} // namespace

AddedService AddAssetLoader(PluginSetup& setup, EngineAccess engine) { return AssetService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::AssetService;

Code xg_asset_loader_request(AssetLoaderId loader, StringView name) {
    return AssetService::With(loader, [&](AssetService& self) { return self.Request(name); });
}

Code xg_asset_loader_release(AssetLoaderId loader, StringView name) {
    return AssetService::With(loader, [&](AssetService& self) { self.Release(name); });
}

Code xg_asset_loader_release_all(AssetLoaderId loader) {
    return AssetService::With(loader, [](AssetService& self) { self.ReleaseAll(); });
}

Code xg_asset_loader_status(AssetLoaderId loader, StringView name, LoadState* state, float* progress, String* error) {
    LoadStatus status;
    XG_TRY(AssetService::With(loader, [&](const AssetService& self) { return self.ReadStatus(name, &status); }));
    *state = status.state;
    *progress = status.progress;
    *error = std::move(status.error);
    return Code::Ok;
}

Code xg_asset_loader_progress(AssetLoaderId loader, float* progress) {
    return AssetService::With(loader, [&](const AssetService& self) { return self.ReadProgress(progress); });
}

Code xg_asset_loader_wait(AssetLoaderId loader) {
    return AssetService::With(loader, [](const AssetService& self) { self.Wait(); });
}
