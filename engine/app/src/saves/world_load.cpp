// In order, the bytes hold: the start scene, the renames that the game knew, the files of the assets that the saved
// values name, and the world.
#include "world_load.h"

#include "../game.h"
#include "../scene_exists.h"
#include "saved_state.h"
#include "world_section.h"

#include <xg/runtime/content_merge.h>

#include <set>

namespace xg::runtime {
namespace {

Code ShowDrivenValues(const Game& game, scene::DrivenValueSink& sink) {
    const auto read = [&](Entity entity, const TypeInfo* type, void* value) {
        return sink.ReadContent(entity, *type, value);
    };
    const auto drive = [&](Entity entity, const TypeInfo* type, const void* value) {
        sink.Drive(entity, *type, value);
    };
    const DrivenValues values{read, drive};
    for (const auto& work : game.hooks.drivers) XG_TRY(work(&values));
    return Code::Ok;
}

} // namespace

bool HasAssetFile(StringView folder, StringView file) {
    const String path = JoinPath(folder, file);
    return IsFile(path) || IsFile(Format("{}.cooked", path)) || IsFile(Format("{}.linear.cooked", path));
}

Result<CapturedWorld> CaptureWorld(Game& game) {
    const auto findDriven = [&](scene::DrivenValueSink& sink) { return ShowDrivenValues(game, sink); };
    XG_TRY_ASSIGN(auto world, scene::CaptureWorld(game.scenes->Id(), findDriven));
    const String& start = game.project.config.startScene;
    return CapturedWorld{std::move(world), start.empty() ? start : NormalizePath(start), game.assetFolder,
                         game.renamedFiles};
}

Result<Array<uint8_t>> EncodeWorld(const CapturedWorld& captured, const Snapshot* snapshot) {
    const SnapshotReader entities = snapshot ? internal::ReaderOf(*snapshot, kWorldSection) : SnapshotReader();
    XG_TRY_ASSIGN(const scene::EncodedWorld world, scene::EncodeWorld(*captured.world, snapshot ? &entities : nullptr));

    std::set<std::string_view> files;
    for (const AssetId asset : world.assets) {
        const StringView name = xg_asset_id_name(asset);
        files.insert(name.Slice(0, name.Find("#")));
    }
    std::erase_if(files, [&](StringView file) { return !HasAssetFile(captured.assetFolder, file); });

    Array<uint8_t> bytes;
    internal::ByteWriter out(bytes);
    out.Name(captured.startScene);
    out.Count(captured.renamedFiles.size());
    for (const RenamedFile& renamed : captured.renamedFiles) {
        out.Name(renamed.from);
        out.Name(renamed.to);
    }
    out.Count(files.size());
    for (const std::string_view file : files) out.Name(file);
    out.Block(world.bytes);
    return bytes;
}

WorldLoad::~WorldLoad() {
    if (game.waitingLoad == this) game.waitingLoad = nullptr;
}

Code WorldLoad::Plan(Array<uint8_t> encoded, bool isLive) {
    bytes = std::move(encoded);
    ByteReader in(bytes);
    startScene = in.Name();
    // A later version may use an old name again, so a save follows only the renames that came after it.
    std::set<std::pair<std::string_view, std::string_view>> known;
    for (size_t left = in.Length(); left > 0; --left) {
        const StringView from = in.Name();
        known.emplace(from, in.Name());
    }
    for (const RenamedFile& renamed : game.renamedFiles)
        if (!known.contains({renamed.from.View(), renamed.to.View()})) newRenames.Push(renamed);
    for (size_t left = in.Length(); left > 0; --left) assets.push_back(in.Name());
    const Bytes world = in.Block();
    if (!in.Ok() || in.Remaining() > 0) return Fail(Code::InvalidData, "the saved world is malformed");

    scene::MergeOptions options{.sceneNamed = sceneNamed, .needsEveryFile = isLive};
    if (!newRenames.empty()) options.assetNamed = assetNamed;
    XG_TRY_ASSIGN(merge, scene::WorldMerge::Plan(game.scenes->Id(), world, options));
    return Code::Ok;
}

String WorldLoad::NameAfterRenames(StringView saved) const {
    String name = saved;
    for (const RenamedFile& renamed : newRenames) {
        if (!name.View().StartsWith(renamed.from)) continue;
        const StringView rest = name.View().Slice(renamed.from.size());
        if (rest.empty() || rest[0] == '/' || rest[0] == '#' || renamed.from.View().EndsWith("/"))
            name = Format("{}{}", renamed.to, rest);
    }
    return name;
}

String WorldLoad::NameOfScene(StringView saved) const {
    String path = NormalizePath(NameAfterRenames(saved));
    const String& start = game.project.config.startScene;
    if (saved == startScene && !start.empty() && !SceneExists(game.project.types.Id(), game.project.folder, path))
        return NormalizePath(start);
    return path;
}

void WorldLoad::ReplaceReferences(Snapshot& snapshot) const {
    internal::ReplaceInSection(snapshot, "scripts", merge->Replacements());
    internal::ReplaceInSection(snapshot, "made materials", merge->Replacements());
}

void WorldLoad::CommitInNextRestore() { game.waitingLoad = this; }

Code WorldLoad::Commit() {
    if (!std::exchange(isCommitted, true)) XG_TRY(merge->Commit());
    return game.UpdateDerivedData();
}

void WorldLoad::AddTo(PatchReport& report) {
    const scene::MergeReport lines = merge->TakeReport();
    report.leftOut.Append(lines.leftOut);
    report.taken.Append(lines.taken);
    size_t missing = 0;
    for (const StringView saved : assets) {
        const String file = NameAfterRenames(saved);
        if (!HasAssetFile(game.assetFolder, file) && ++missing <= scene::MergeReport::kMostLines)
            report.leftOut.Push(Format("the asset {}: the game no longer has it, and saved entities name it", file));
    }
    if (missing > scene::MergeReport::kMostLines)
        report.leftOut.Push(Format("and {} more assets", missing - scene::MergeReport::kMostLines));
}

Code WorldLoad::Finish(PatchReport& report) {
    if (merge->HasNewContent()) {
        const auto reset = [&](Entity entity) { merge->ResetDriven(entity); };
        const MergedWorld merged{reset};
        for (const auto& work : game.hooks.mergeFollowers) XG_TRY(work(&merged));
        XG_TRY(ShowDrivenValues(game, *merge));
        XG_TRY(game.UpdateDerivedData());
    }
    AddTo(report);
    return Code::Ok;
}

} // namespace xg::runtime
