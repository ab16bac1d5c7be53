#include "code_swap.h"

#include "game.h"
#include "saves/live_modules.h"
#include "saves/live_world.h"
#include "saves/module_load.h"
#include "saves/saved_state.h"
#include <script/internal/module_reload.h>

#include <ecs/internal/world.h>
#include <reflect/internal/sections.h>
#include <scene/internal/prefab_cache.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>

namespace xg::runtime {
namespace {

class CodeSwap {
public:
    CodeSwap(Game& running, Host& changed, InitHistory& inits)
        : game(running), project(running.project), host(changed), isNative(changed.name == "native"),
          modules(running.scripts->Id(), inits) {}

    Code Run(Version next) {
        XG_TRY(CheckNothingWouldBeLost());
        XG_TRY(modules.Revive());
        if (const Result<> captured = Capture(); !captured) {
            modules.UndoRevive();
            return captured.GetError();
        }

        if (swapFiles) swapFiles();
        const Result<> installed = Check(Install(next, false));
        if (!installed && swapFiles) swapFiles();
        if (!installed && (next == Version::Spare || swapFiles) && Install(next, true) != Code::Ok)
            LogError("the old code could not take the game back: {}", xg_error_message());
        // The old types are freed only if the world can no longer refer to them.
        if (worldIsCurrent) project.declared.Sweep();
        return installed.GetError();
    }

    /// Set when it is files that have changed, which any language may have read.
    FunctionRef<void()> swapFiles;

private:
    Result<> Capture() {
        XG_TRY(ecs::AddWorldSection(worldSection, game.world));
        XG_TRY(worldSection.Capture(worldState));
        XG_TRY_ASSIGN(worldChanges, SetWorldAside(game, worldState));
        return Check(CaptureForReload(game, wholeState));
    }

    os::Image Library() const { return isNative ? project.native.RunningImage() : os::Image(); }
    bool IsOfHost(const ScriptType& type) const {
        return isNative ? Library().Holds(type.init) : host.HasModuleType(type.name);
    }

    /// Refuses before anything has changed, since not even the old code could bring these back.
    Code CheckNothingWouldBeLost() const {
        if (const StringView tiedTo = game.hooks.GetPacing().tiedTo; !tiedTo.empty())
            return Fail(Code::InvalidState, "code is not reloaded in {}, whose peers must agree on it", tiedTo);
        const String section = internal::FindSection(
            game.snapshotter.Id(), [&](const SnapshotSection& table) { return Library().Holds(table.capture); });
        if (!section.empty())
            return Fail(Code::Unsupported,
                        "the game adds the snapshot section \"{}\"; keep that state in a System's Save and Load",
                        section);
        return modules.CheckAllCanReturn([&](const ScriptType& type) { return IsOfHost(type); });
    }

    Code StopAllModules() {
        const os::Image library = project.native.RunningImage();
        return modules.StopAll([&](const ScriptType& type) { return IsOfHost(type); },
                               [&](const void* code) { return library.Holds(code); });
    }

    void DropModuleTypes(const Host& of) {
        modules.TakeTypes([&](const ScriptType& type) { return of.HasModuleType(type.name); });
    }

    /// Leaves the host with the given version, declared but not linked. Other languages are left running unless a type
    /// that they may be using has changed, and then the result is true.
    Result<bool> ExchangeCode(Version next, bool isUndo) {
        const os::Image library = Library();
        XG_TRY(modules.StopReplaced([&](const ScriptType& type) { return IsOfHost(type); }));
        const bool isAlone = project.hosts.size() == 1 && !modules.AnyModuleIsLeft();
        bool affectsAll = isNative || isUndo || isAlone || swapFiles;
        if (affectsAll) XG_TRY(StopAllModules());
        if (affectsAll) XG_TRY(game.hooks.Announce(Moment::UnloadingCode));

        if (!isNative) DropModuleTypes(host);
        if (isNative && next == Version::Spare) {
            // Keep the old types for an undo. Nothing else could bring back those that XG_GAME does not list.
            const std::vector<ScriptType> earlier =
                std::exchange(oldNativeTypes, modules.TakeTypes([&](auto& type) { return library.Holds(type.init); }));
            for (const ScriptType& type : earlier) XG_TRY(xg_scripts_add_type(game.scripts->Id(), &type));
        }
        if (next == Version::Spare) host.Swap();
        leavingLibraries[isUndo] = library;
        isSwapped = true;

        if (!affectsAll) {
            host.Withdraw();
            XG_TRY(host.Declare());
            if (!project.declared.AnySharedTypeIsRetired()) return false;
            XG_TRY(StopAllModules());
        }
        for (const OwnedHost& each : project.hosts) {
            if (each.get() != &host && each->name != "native") DropModuleTypes(*each);
            each->Withdraw();
        }
        for (const OwnedHost& each : project.hosts) XG_TRY(each->Declare());
        return true;
    }

    /// Nothing may point into the code or the types that are about to go.
    Code ForgetOldTypes(bool affectsAll) {
        const auto isLeaving = [&](const void* address) {
            return leavingLibraries[0].Holds(address) || leavingLibraries[1].Holds(address) ||
                   project.declared.IsRetired(address);
        };
        ecs::internal::Worlds::Find(game.world.Id())->ForgetTypes(isLeaving);
        scene::ForgetPrefabs(game.scenes->Id());
        worldIsCurrent = true;
        const os::Image restarted = affectsAll ? project.native.RunningImage() : os::Image();
        return modules.ForgetMessages(
            [&](const void* address) { return isLeaving(address) || restarted.Holds(address); }, affectsAll);
    }

    Code Install(Version next, bool isUndo) {
        if (!std::exchange(isSwapped, false) && isUndo) next = Version::Same;
        return game.RestartModules([&]() -> Code {
            worldIsCurrent = false;
            XG_TRY_ASSIGN(const bool affectsAll, ExchangeCode(next, isUndo));
            XG_TRY(ForgetOldTypes(affectsAll));
            for (const OwnedHost& each : project.hosts)
                if (affectsAll || each.get() == &host) XG_TRY(each->Link());

            // The world comes first, so that each Init finds the game as it was.
            const RestoreOptions options{.types = project.types.Id(), .dropUnknown = true};
            XG_TRY(worldSection.Restore(worldState, options));
            const bool isLastResort = isUndo || next == Version::Same;
            WorldLoad load(game);
            const bool merges = !isUndo && PlanLive(load, worldChanges);
            if (merges) load.CommitInNextRestore();
            // An edit may need both files changed, as when it removes a type. The reloader reports a broken
            // project.json.
            Result<Array<ModuleConfig>> listed = isUndo ? project.config.modules : ReadListedModules(game);
            if (!listed) listed = project.config.modules;
            ModuleLoad tree(game, Flatten(*listed), swapFiles && !isUndo);
            XG_TRY(modules.Restore(isLastResort, [&] { return tree.Restore(wholeState); }));
            if (merges) XG_TRY(FinishLive(load));
            PatchReport report;
            XG_TRY(tree.Finish(report));
            project.config.modules = std::move(*listed);
            return Code::Ok;
        });
    }

    Game& game;
    Project& project;
    Host& host;
    const bool isNative;
    ModuleReload modules;

    Snapshotter worldSection;
    Snapshot wholeState, worldState;
    Array<uint8_t> worldChanges;
    std::vector<ScriptType> oldNativeTypes;
    os::Image leavingLibraries[2]; ///< the one that ran, and after a failure the one that was to run
    bool isSwapped = false, worldIsCurrent = false;
};

} // namespace

Code SwapCode(Game& game, Host& host, Version next, InitHistory& history) {
    game.beforeCodeSwap();
    game.FinishWrites(); // a captured state may refer to the old code
    return game.local.RestartAround([&] { return Guard([&] { return CodeSwap(game, host, history).Run(next); }); });
}

Code SwapFiles(Game& game, InitHistory& history, FunctionRef<void()> swap) {
    if (game.project.hosts.empty()) return Guard(swap);
    game.beforeCodeSwap();
    const auto restartCode = [&] {
        CodeSwap restart(game, *game.project.hosts.front(), history);
        restart.swapFiles = swap;
        return restart.Run(Version::Same);
    };
    return game.local.RestartAround([&] { return Guard(restartCode); });
}

} // namespace xg::runtime
