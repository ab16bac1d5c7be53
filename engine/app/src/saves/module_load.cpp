#include "module_load.h"

#include "../game.h"
#include "patch_notes.h"
#include "saved_state.h"
#include "world_section.h"

#include <ecs/internal/world.h>
#include <reflect/internal/sections.h>
#include <reflect/internal/snapshot_tools.h>
#include <reflect/internal/stored_values.h>
#include <xg/base/log.h>
#include <xg/ecs/snapshot.h>

#include <set>

namespace xg::runtime {
namespace {

/// The sections of the modules. The world's and the plugins' lie between them.
constexpr StringView kTreeSection = "scripts", kQueueSection = "messages";

Edition EditionOf(const Game& game) {
    uint64_t code = 0;
    for (const OwnedHost& host : game.project.hosts)
        code = internal::Checksum(AsBytes(host->name), code ^ host->Fingerprint());
    return {code, game.saveVersion};
}

MergeSetup SetupFor(Game& game, std::optional<std::vector<ListedModule>> live) {
    const auto registerSystem = [&game](ScriptId module, const TypeSchema& type) -> Code {
        for (const OwnedHost& host : game.project.hosts)
            if (host->Owner() == type.owner) return host->RegisterSystem(module, type);
        return Fail(Code::NotFound, "no script declares {}", type.info.name);
    };
    const auto exists = [&game](Entity entity) { return xg_ecs_is_alive(game.world.Id(), entity); };
    MergeSetup setup{EditionOf(game), game.project.types.Id(), std::move(live), registerSystem, exists};
    if (const WorldLoad* world = game.waitingLoad)
        setup.fileNamed = [world](StringView saved) { return world->NameAfterRenames(saved); };
    return setup;
}

/// What the restore of a whole snapshot will drop.
Array<String> UnknownParts(const Game& game, const Snapshot& snapshot) {
    Array<String> lines;
    for (const String& section : internal::UnknownSections(game.snapshotter, snapshot))
        lines.Push(Format("the section \"{}\": nothing in the game restores it", section));

    const SnapshotReader world = internal::ReaderOf(snapshot, kWorldSection);
    std::set<std::string_view> types;
    for (size_t index = 0; index < world.recordCount; ++index) {
        const RecordInfo record = world.Record(index);
        const bool isState = record.role == RecordRole::Column || record.role == RecordRole::Values;
        if (isState && record.count > 0 && !record.isTransient && !game.project.types.Find(record.name) &&
            !ecs::internal::Worlds::Find(game.world.Id())->FindComponent(HashName(record.name)))
            types.insert(record.name);
    }
    for (const std::string_view type : types) lines.Push(Format("each {}: the game no longer has that type", type));
    return lines;
}

GoneField Describe(const MergeNotes::GoneField& gone) {
    GoneField field{gone.module, gone.system, gone.name, gone.json};
    if (const Result<double> number = FromJson<double>(gone.json)) field.number = *number;
    if (gone.json == "true") field.number = 1;
    if (const Result<String> text = FromJson<String>(gone.json)) field.text = *text;
    return field;
}

Code Capture(Game& game, Snapshot& into, bool isForReload) {
    Edition edition = EditionOf(game);
    edition.isForReload = isForReload;
    CaptureForMerge(game.scripts->Id(), edition);
    const Result<> captured = Check(PatchNotes::Of(game).Capture(into));
    CaptureForMerge(game.scripts->Id(), std::nullopt);
    return captured.GetError();
}

} // namespace

Code CaptureWithContent(Game& game, Snapshot& into) { return Capture(game, into, false); }
Code CaptureForReload(Game& game, Snapshot& into) { return Capture(game, into, true); }

ModuleLoad::ModuleLoad(Game& into) : game(into), merge(into.scripts->Id(), SetupFor(into, {})), isLive(false) {}

ModuleLoad::ModuleLoad(Game& into, std::vector<ListedModule> listed, bool hasNewFiles)
    : game(into), merge(into.scripts->Id(), SetupFor(into, std::move(listed))), isLive(true),
      filesHaveChanged(hasNewFiles) {}

ModuleLoad::~ModuleLoad() { PatchNotes::Of(game).End(false); }

RestoreOptions ModuleLoad::Options() const { return {.types = game.project.types.Id(), .dropUnknown = true}; }

Code ModuleLoad::Restore(const Snapshot& snapshot, const WorldLoad* world) {
    saved = &snapshot;
    SnapshotReader tree = internal::ReaderOf(snapshot, kTreeSection);
    if (tree.recordCount == 0) return Fail(Code::InvalidData, "it is a snapshot of something other than a whole game");
    tree.options = Options();
    XG_TRY(internal::CheckVersions(game.snapshotter, snapshot));
    XG_TRY(merge.Plan(tree));
    XG_TRY(PatchNotes::Of(game).Begin(snapshot, world, merge.IsPatched() || filesHaveChanged, isLive));
    if (!isLive) unknown = UnknownParts(game, snapshot);
    if (merge.RestartsAll()) return RestoreAroundInits();
    return merge.Restore([&]() -> Code { return game.snapshotter.Restore(snapshot, Options()).GetError(); });
}

/// As in a reload, each Init finds the game as it was saved, and what it changes is then overwritten.
Code ModuleLoad::RestoreAroundInits() {
    XG_TRY(merge.StopModules());
    WorldLoad* const worldLoad = game.waitingLoad;
    XG_TRY(internal::RestoreBetween(game.snapshotter, kTreeSection, kQueueSection, *saved, Options()));
    game.waitingLoad = worldLoad;

    // A whole snapshot has the world itself. A merged world is not merged a second time, but put back.
    Snapshotter worldAlone;
    Snapshot merged;
    if (worldLoad) {
        XG_TRY(ecs::AddWorldSection(worldAlone, game.world));
        XG_TRY(worldAlone.Capture(merged));
    }
    const auto putBack = [&]() -> Code {
        return worldLoad ? worldAlone.Restore(merged, Options()).GetError() : Error();
    };
    return merge.Restore([&]() -> Code { return game.snapshotter.Restore(*saved, Options()).GetError(); }, putBack);
}

Code ModuleLoad::RoundTrip() {
    XG_TRY_ASSIGN(const Snapshot now, game.snapshotter.Capture());
    XG_TRY(game.snapshotter.Restore(now, Options()));
    // The sections after those of the modules may hold more of their state, which had nowhere to go until now.
    XG_TRY(internal::RestoreBetween(game.snapshotter, kQueueSection, {}, *saved, Options()));
    return game.UpdateDerivedData();
}

Code ModuleLoad::Migrate() {
    SaveMigration migration{merge.SavedVersion(), game.saveVersion};
    for (const MergeNotes::GoneField& gone : merge.Notes().goneFields) migration.goneFields.Push(Describe(gone));
    const Code code = merge.DeliverAtOnce([&] { game.scripts->SendToAll(migration); });
    if (code == Code::Ok) return code;
    return Fail(code, "migrating from saveVersion {} to {} failed: {}", migration.fromVersion, migration.toVersion,
                xg_error_message());
}

Code ModuleLoad::Finish(PatchReport& report) {
    XG_TRY(merge.StartNewModules([&] { return RoundTrip(); }));
    XG_TRY(PatchNotes::Of(game).Settle(merge, report));
    if (merge.SavedVersion() < game.saveVersion) XG_TRY(Migrate());
    merge.Commit();
    PatchNotes::Of(game).End(true);

    report.leftOut.Append(merge.Notes().leftOut.All());
    report.taken.Append(merge.Notes().taken.All());
    for (const String& line : report.leftOut) LogWarning("left out: {}", line);
    report.leftOut.Append(unknown);
    if (isLive)
        for (const String& line : report.taken) LogInfo("{}", line);
    return Code::Ok;
}

} // namespace xg::runtime
