// A made mesh never changes, and its name holds a hash of its data. So whatever is built from one, such as a collider,
// is right in every snapshot that names it, and the state's hash need not read the data.
#include "made_names.h"
#include "mesh_builder.h"
#include "service.h"

#include <scene/internal/named_assets.h>
#include <script/internal/tables.h>

#include <map>
#include <string>
#include <unordered_set>

namespace xg::runtime {
namespace {

constexpr uint64_t kTicksBetweenSweeps = 16;

class MeshService : public Service<Meshes, MeshesId, MeshService> {
public:
    MeshService(PluginSetup& setup, EngineAccess access)
        : Service(access), scripts(setup.Scripts().Id()), world(setup.Get<ecs::World>().Id()),
          library(setup.Get<AssetLibrary>().Id()), notes(access.Notes()) {}

    Result<> Attach(PluginSetup& setup) {
        XG_TRY(setup.AddStep({.name = "made meshes", .phase = Phase::Send},
                             [this](const Step& step) { return Sweep(step); }));
        return AddSection(setup, "made meshes");
    }

    Result<AssetId> Make(StringView name, MeshData data) {
        XG_TRY(CheckMadeName(name));
        Array<uint8_t> packed;
        XG_TRY(xg_binary_pack(DescOf<MeshData>(), &data, {}, &packed));
        const std::string asset = Format("{}{}@{:x}", kMadePrefix, name, HashName(AsText(packed))).c_str();
        // An Init may make what the running restore has prepared. Adding that again would count as a reload.
        if (const auto prepared = restored.meshes.find(asset); prepared != restored.meshes.end())
            state.meshes.insert(*prepared);
        if (!state.meshes.contains(asset)) {
            if (const Result<> added = AddMesh(library, asset, data); !added)
                return Fail(added.GetCode(), "cannot make the mesh \"{}\": {}", name, added.Message());
            state.meshes[asset] = std::make_shared<const MeshData>(std::move(data));
        }
        state.latest[std::string(name)] = asset;
        notes.Note(Named::Mesh, name);
        return xg_asset_id_from_name(asset);
    }

    AssetId Find(StringView name) const {
        const auto found = state.latest.find(std::string_view(name));
        return found == state.latest.end() ? AssetId() : xg_asset_id_from_name(found->second);
    }

    Result<const MeshData*> Read(StringView name) const {
        const auto found = state.latest.find(std::string_view(name));
        if (found == state.latest.end()) return Fail(Code::NotFound, "no mesh was made as \"{}\"", name);
        return state.meshes.at(found->second).get();
    }

    void Remove(StringView name) { state.latest.erase(std::string(name)); }

    bool IsEmpty() const { return state.meshes.empty(); }

    /// Each mesh is a record that says whether it is the latest of its name, and then one with its data.
    Result<> Capture(const SnapshotWriter& writer) const {
        for (const auto& [asset, data] : state.meshes) {
            XG_TRY(writer.Write(asset, IsLatest(asset)));
            if (!writer.hashOnly)
                XG_TRY(writer.Write({"data", DescOf<MeshData>(), data.get(), 1, {}, RecordRole::Unhashed}));
        }
        return {};
    }

    /// New meshes go into the library now, since later sections may load them as they prepare.
    Result<> Prepare(const SnapshotReader& reader) {
        DropRestored();
        for (size_t index = 0; index < reader.recordCount; index += 2) {
            const std::string asset(reader.Record(index).name);
            if (!StringView(asset).StartsWith(kMadePrefix) || !StringView(asset).Contains("@"))
                return Fail(Code::InvalidData, "\"{}\" is not the name of a made mesh", StringView(asset));
            bool isLatest = false;
            XG_TRY(ReadRecord(reader, index, isLatest));
            if (const auto known = state.meshes.find(asset); known != state.meshes.end()) {
                restored.meshes.insert(*known);
            } else {
                MeshData data;
                XG_TRY(ReadRecord(reader, index + 1, data));
                XG_TRY(AddMesh(library, asset, data));
                restored.meshes[asset] = std::make_shared<const MeshData>(std::move(data));
            }
            if (isLatest) restored.latest[std::string(NameIn(asset))] = asset;
        }
        return {};
    }

    void Commit() {
        for (const auto& [name, asset] : state.latest) {
            if (restored.latest.contains(name) || !notes.Takes(Named::Mesh, name)) continue;
            restored.latest[name] = asset;
            restored.meshes[asset] = state.meshes.at(asset);
        }
        std::swap(state, restored);
        DropRestored();
    }

private:
    struct State {
        std::map<std::string, std::shared_ptr<const MeshData>> meshes; ///< by the asset's name
        std::map<std::string, std::string, std::less<>> latest;        ///< from the game's name to the asset's
    };

    static StringView NameIn(StringView asset) { return asset.Slice(0, asset.Find("@")).Slice(kMadePrefix.size()); }

    bool IsLatest(const std::string& asset) const {
        const auto found = state.latest.find(std::string_view(NameIn(asset)));
        return found != state.latest.end() && found->second == asset;
    }

    /// Those that a restore has replaced, or that it prepared before it failed.
    void DropRestored() {
        for (const auto& [asset, data] : std::exchange(restored, {}).meshes)
            if (!state.meshes.contains(asset)) Withdraw<Mesh>(library, asset);
    }

    /// Drops the replaced meshes that the world no longer names. It waits for a tick in which time moves, because only
    /// then has everything built from the world's components caught up with them.
    Result<> Sweep(const Step& step) {
        if (!restored.meshes.empty()) DropRestored();
        if (state.meshes.size() == state.latest.size()) return {};
        if (step.scaledSeconds == 0 || scripts.TickCount() % kTicksBetweenSweeps != 0) return {};
        std::unordered_set<AssetId> named;
        XG_TRY(scene::VisitNamedAssets(world, [&](AssetId asset) { named.insert(asset); }));
        std::erase_if(state.meshes, [&](const auto& entry) {
            const std::string& asset = entry.first;
            if (IsLatest(asset) || named.contains(xg_asset_id_from_name(asset))) return false;
            Withdraw<Mesh>(library, asset);
            return true;
        });
        return {};
    }

    const ScriptEngine scripts;
    const ecs::WorldId world;
    const AssetLibraryRef library;
    PatchNotes& notes;
    State state, restored;
};

} // namespace

AddedService AddMeshes(PluginSetup& setup, EngineAccess engine) { return MeshService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::MeshService;

Code xg_meshes_make(MeshesId meshes, StringView name, const MeshDataView* data, AssetId* mesh) {
    return MeshService::With(meshes, [&](MeshService& self) -> Result<> {
        XG_TRY_ASSIGN(*mesh, self.Make(name, runtime::CopyTable(*data).Copy()));
        return {};
    });
}

Code xg_meshes_find(MeshesId meshes, StringView name, AssetId* mesh) {
    return MeshService::With(meshes, [&](const MeshService& self) { *mesh = self.Find(name); });
}

Code xg_meshes_read(MeshesId meshes, StringView name, FunctionRef<void(const MeshDataView*)> visit) {
    return MeshService::With(meshes, [&](const MeshService& self) -> Result<> {
        XG_TRY_ASSIGN(const MeshData* data, self.Read(name));
        const MeshDataView view = MeshDataView::Of(*data);
        visit(&view);
        return {};
    });
}

Code xg_meshes_remove(MeshesId meshes, StringView name) {
    return MeshService::With(meshes, [&](MeshService& self) { self.Remove(name); });
}
