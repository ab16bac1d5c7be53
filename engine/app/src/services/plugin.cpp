// Gives every Engine's root the systems of this folder.
#include "game.h"
#include "saves/services.h"
#include "service.h"

#include <script/internal/for_engine.h>
#include <xg/runtime/cameras.h>
#include <xg/runtime/displays.h>
#include <xg/runtime/game_window.h>
#include <xg/runtime/graphics.h>
#include <xg/runtime/input_devices.h>
#include <xg/runtime/loading.h>
#include <xg/runtime/local.h>
#include <xg/runtime/materials.h>
#include <xg/runtime/meshes.h>
#include <xg/runtime/player_data.h>
#include <xg/runtime/plugin_local.h>
#include <xg/runtime/save_slots.h>

namespace xg::runtime {

Code EngineAccess::ExpectMain(StringView system) const {
    if (!MustWaitForMain(game.scripts->Id())) return Code::Ok;
    return Fail(Code::InvalidState, "only the Main domain may use {}; use Defer", system);
}

bool EngineAccess::IsReplaying() const { return game.IsReplaying(); }

bool EngineAccess::IsRepeating() const { return IsReplaying() || game.IsRepeatingTick() || game.StartNumber() > 1; }

bool EngineAccess::IsHidingMachine() const { return game.together.IsHidingMachine(); }

std::optional<uint32_t> EngineAccess::PadToRumble(uint32_t player) const {
    const std::optional<uint32_t> pad = game.together.PadOf(player);
    return pad && game.together.IsNew(HashName("rumble") + player, !IsRepeating()) ? pad : std::nullopt;
}

bool EngineAccess::WaitsForLoads() const {
    return IsHidingMachine() || (game.options.headless && game.hooks.GetPacing().tiedTo.empty());
}

Code EngineAccess::SendInTick(FunctionRef<Code()> send) const {
    return RunOnMain(game.scripts->Id(), "send a message", send);
}

void EngineAccess::BeforeCodeSwap(Function<void()> action) const { game.beforeCodeSwap = std::move(action); }

Code EngineAccess::BytesFromOutside(StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                                    Array<uint8_t>* bytes) const {
    return game.FromOutside(name, read, bytes);
}

namespace {

class ServicesPlugin {
public:
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("saveVersion", saveVersion));
        XG_TRY(declare.ReadSettings("renamedFiles", renamedFiles));
        // These are for `xge export`.
        XG_TRY(declare.ReadSettings("icon", icon));
        XG_TRY(declare.ReadSettings("gameVersion", gameVersion));
        XG_TRY(declare.ReadSettings("author", author));
        XG_TRY(declare.ReadSettings("looseFiles", looseFiles));
        for (const RenamedFile& renamed : renamedFiles)
            if (renamed.from.empty() || renamed.to.empty())
                declare.Complain(Fail(Code::InvalidData, "{}: renamedFiles[{}]: it needs a \"from\" and a \"to\"",
                                      JoinPath(declare.Folder(), "project.json"), &renamed - renamedFiles.data()));
        LocalConfig& local = Catalogs::Find(declare.Id())->project.local;
        XG_TRY(declare.ReadSettings("local", local));
        if (!local.scene.empty()) XG_TRY(declare.UseFile(local.scene));
        XG_TRY((declare.AddSystems<SaveSlots, PlayerData, Displays, InputDevices, Simulation>()));
        return declare.AddSystems<GameWindow, Graphics, AssetLoader, SceneLoader, Cameras, Meshes, Materials>();
    }

    Result<> Create(PluginSetup& setup) {
        Game& game = *Games::Find(setup.GetEngine().Id());
        game.renamedFiles = renamedFiles;
        game.saveVersion = saveVersion;
        const EngineAccess engine(game);
        for (const auto add : {AddGameWindow, AddGraphics, AddAssetLoader, AddSceneLoader, AddMeshes, AddMaterials,
                               AddSaveSlots, AddPlayerData, AddDisplays, AddInputDevices}) {
            XG_TRY_ASSIGN(services.emplace_back(), add(setup, engine));
        }
        XG_TRY(ShareWithLocal(setup, setup.Get<SaveSlots>()));
        XG_TRY(ShareWithLocal(setup, setup.Get<PlayerData>()));
        XG_TRY(ShareWithLocal(setup, setup.Get<Displays>()));
        XG_TRY(ShareWithLocal(setup, setup.Get<InputDevices>()));
        return setup.Share(cameras.emplace(setup.Get<ecs::World>().Id()));
    }

private:
    std::vector<std::shared_ptr<void>> services;
    std::optional<Cameras> cameras;
    Array<RenamedFile> renamedFiles;
    uint32_t saveVersion = 0;
    String icon, gameVersion, author;
    Array<String> looseFiles;
};

} // namespace
} // namespace xg::runtime

XG_PLUGIN(services, xg::runtime::ServicesPlugin)
