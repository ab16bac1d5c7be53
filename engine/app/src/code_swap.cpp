#include "code_swap.h"

#include "game.h"
#include <script/internal/scripts.h>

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
        : game(running), project(running.project), scripts(*ScriptEngines::Find(running.scripts->Id())), host(changed),
          isNative(changed.name == "native"), history(inits) {}

    Code Run(Version next) {
        XG_TRY(CheckNothingWouldBeLost());
        XG_TRY(WithTree([&] { ReviveModules(); }));
        if (const Result<> captured = Capture(); !captured) {
            for (const ScriptId module : revived) scripts.SetState(*scripts.Find(module), ScriptState::Disabled);
            return captured.GetError();
        }

        const Result<> installed = Check(Install(next, false));
        if (!installed && next == Version::Spare && Install(next, true) != Code::Ok)
            LogError("the old code could not take the game back: {}", xg_error_message());
        // The old types are freed only if the world can no longer refer to them.
        if (worldIsCurrent) project.declared.Sweep();
        return installed.GetError();
    }

private:
    Code WithTree(FunctionRef<void()> work) {
        return scripts.EnterBetweenTicks("reload", [&] { return Guard(work); });
    }

    Result<> Capture() {
        XG_TRY(ecs::AddWorldSection(worldSection, game.world));
        XG_TRY(worldSection.Capture(worldState));
        return game.snapshotter.Capture(wholeState);
    }

    os::Image Library() const { return isNative ? project.native.RunningImage() : os::Image(); }
    bool IsOfHost(const Node& node) const {
        return isNative ? Library().Holds(node.type.init) : host.HasModuleType(node.type.name);
    }
    bool CanRemake(const Node& node) const { return static_cast<bool>(scripts.hosts.FindCreatable(node.type.name)); }

    /// Refuses while a refusal costs nothing: these could not be brought back even by the old code.
    Code CheckNothingWouldBeLost() const {
        if (const StringView tiedTo = game.hooks.GetPacing().tiedTo; !tiedTo.empty())
            return Fail(Code::InvalidState, "code is not reloaded in {}, whose peers must agree on it", tiedTo);
        const String section = internal::FindSection(
            game.snapshotter.Id(), [&](const SnapshotSection& table) { return Library().Holds(table.capture); });
        if (!section.empty())
            return Fail(Code::Unsupported,
                        "the game adds the snapshot section \"{}\"; keep that state in a System's Save and Load",
                        section);
        for (const Node* node = scripts.root->firstChild; node; node = node->NextWithin(*scripts.root)) {
            if (node->addedByInit || CanRemake(*node)) continue;
            if (node->parent != scripts.root || IsOfHost(*node))
                return Fail(Code::Unsupported,
                            "the module {} cannot be made again: it has no default constructor, and no Init adds it",
                            node->Path());
        }
        return Code::Ok;
    }

    /// A module that failed while running is captured as enabled, so the restore starts it. One whose Init never
    /// succeeded is started after the restore, which would otherwise undo what that Init makes.
    void ReviveModules() {
        InitHistory present;
        for (Node* node = scripts.root->firstChild; node; node = node->NextWithin(*scripts.root)) {
            if (node->state == ScriptState::Stopping) continue;
            if (node->addedByInit) edits.addedByInit.insert(node->id);
            // A loaded game brings no history, but only a module that has run has state to hold.
            const bool hasRun =
                node->started || history.contains(node->id) || (!node->heldState.empty() && node->parent->IsEnabled());
            if (!hasRun) {
                if (node->addedByInit || CanRemake(*node)) neverStarted.push_back(node->id);
            } else if (node->parent->IsEnabled()) {
                if (std::exchange(node->state, ScriptState::Running) == ScriptState::Disabled) revived.insert(node->id);
                present[node->id] = node->started ? node->initChildren : history[node->id];
            } else if (node->addedByInit) {
                scripts.Remove(node->id); // the Init that failed will add it again
            }
        }
        scripts.scheduleStale = true;
        history = std::move(present);
    }

    Code StopModules(FunctionRef<bool(const Node&)> leaves) {
        return WithTree([&] {
            for (const Node* node = scripts.root->firstChild; node; node = node->NextWithin(*scripts.root))
                if (node->state != ScriptState::Stopping && leaves(*node)) scripts.Remove(node->id);
        });
    }

    /// With the systems that the game's C++ gave the root, which its Inits will register again.
    Code StopAllModules() {
        XG_TRY(StopModules([&](const Node& node) { return CanRemake(node) || IsOfHost(node); }));
        const os::Image library = project.native.RunningImage();
        return WithTree([&] { scripts.DropRootSystems([&](const void* code) { return library.Holds(code); }); });
    }

    /// The ScriptEngine remembers the type of every module that it is handed, whatever its language.
    void DropModuleTypes(const Host& of) {
        scripts.hosts.TakeNativeTypes([&](const ScriptType& type) { return of.HasModuleType(type.name); });
    }

    /// Leaves the host with the given version, declared but not linked. Other languages are left running unless a type
    /// that they may be using has changed, and then the result is true.
    Result<bool> ExchangeCode(Version next, bool isUndo) {
        const os::Image library = Library();
        XG_TRY(StopModules([&](const Node& node) {
            return IsOfHost(node) || ((!node.started || revived.contains(node.id)) && CanRemake(node));
        }));
        const bool isAlone = project.hosts.size() == 1 && !scripts.root->firstChild;
        bool affectsAll = isNative || isUndo || isAlone;
        if (affectsAll) XG_TRY(StopAllModules());
        if (affectsAll) XG_TRY(game.hooks.Announce(Moment::UnloadingCode));

        if (!isNative) DropModuleTypes(host);
        if (isNative && next == Version::Spare) {
            // With those that XG_GAME does not list, which only this list can bring back.
            const std::vector<ScriptType> earlier = std::exchange(
                oldNativeTypes, scripts.hosts.TakeNativeTypes([&](auto& type) { return library.Holds(type.init); }));
            for (const ScriptType& type : earlier) XG_TRY(scripts.hosts.AddNativeType(type));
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
        return WithTree([&] {
            scripts.queue.Clear();
            const os::Image restarted = affectsAll ? project.native.RunningImage() : os::Image();
            scripts.codecs.Forget([&](const void* address) { return isLeaving(address) || restarted.Holds(address); },
                                  affectsAll && !scripts.root->firstChild);
        });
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
            edits.added.clear();
            edits.isLastResort = isUndo || next == Version::Same;
            scripts.initEdits = &edits;
            const Result<> restored = game.snapshotter.Restore(wholeState, options);
            scripts.initEdits = nullptr;
            XG_TRY(restored);
            std::vector<ScriptId> unstarted = neverStarted;
            unstarted.insert(unstarted.end(), edits.added.begin(), edits.added.end());
            return WithTree([&] { scripts.StartAgain(unstarted); });
        });
    }

    Game& game;
    Project& project;
    Scripts& scripts;
    Host& host;
    const bool isNative;
    InitHistory& history;
    InitEdits edits{history};

    Snapshotter worldSection;
    Snapshot wholeState, worldState;
    std::set<ScriptId> revived;
    std::vector<ScriptId> neverStarted;
    std::vector<ScriptType> oldNativeTypes;
    os::Image leavingLibraries[2]; ///< the one that ran, and after a failure the one that was to run
    bool isSwapped = false, worldIsCurrent = false;
};

} // namespace

Code SwapCode(Game& game, Host& host, Version next, InitHistory& history) {
    return Guard([&] { return CodeSwap(game, host, history).Run(next); });
}

} // namespace xg::runtime
