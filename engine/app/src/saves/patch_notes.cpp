#include "patch_notes.h"

#include "../game.h"
#include "saved_names.h"
#include "saved_state.h"

#include <reflect/internal/sections.h>
#include <reflect/internal/stored_values.h>
#include <xg/reflect/optional_section.h>
#include <xg/runtime/module_access.h>

namespace xg::runtime {
namespace {

constexpr StringView kNotesSection = "patch notes";

void Destroy(void* notes) { delete static_cast<PatchNotes*>(notes); }

bool IsScene(Named kind) { return kind == Named::SceneRequest || kind == Named::SceneEntry; }

StringView Describe(Named kind) {
    switch (kind) {
    case Named::Material: return "the material";
    case Named::Mesh: return "the mesh";
    case Named::SceneEntry: return "the entry of";
    default: return "the request for";
    }
}

} // namespace

PatchNotes& PatchNotes::Of(Game& game) {
    void* found = nullptr;
    internal::FindSection(game.snapshotter.Id(), [&](const SnapshotSection& section) {
        if (section.destroy == Destroy) found = section.self;
        return found != nullptr;
    });
    if (found) return *static_cast<PatchNotes*>(found);

    auto* notes = new PatchNotes(game);
    SnapshotSection section{.name = kNotesSection, .self = notes, .destroy = Destroy};
    section.capture = [](void* self, const SnapshotWriter* writer) {
        return Guard([&] { return static_cast<PatchNotes*>(self)->Write(*writer); });
    };
    section.commit = [](void*, const SnapshotReader*) { return Code::Ok; }; // Begin reads it
    const auto isEmpty = [](const void* self) { return !static_cast<const PatchNotes*>(self)->isCapturing; };
    const Code added = xg_snapshotter_add_optional(game.snapshotter.Id(), &section, isEmpty);
    XG_ASSERT(added == Code::Ok, xg_error_message());
    return *notes;
}

void PatchNotes::Note(Named kind, StringView name) {
    // An Init that reads the saved fields may ask for a scene that play has entered, and it must not come twice.
    const ScriptId module = kind == Named::SceneEntry ? ScriptId::Root : xg_script_in_init(game.scripts->Id());
    if (module == ScriptId::None) return;
    (merging ? merging->givenAgain : given)[{kind, std::string(name)}] = module;
    if (!merging && given.size() > 2 * countAfterForgetting + 64) ForgetRemovedModules();
}

void PatchNotes::ForgetRemovedModules() {
    std::erase_if(given,
                  [&](const auto& entry) { return game.scripts->Info(entry.second).state == ScriptState::Missing; });
    countAfterForgetting = given.size();
}

bool PatchNotes::Takes(Named kind, StringView name) {
    if (!merging || !merging->isPatch) return false;
    const Key key{kind, std::string(name)};
    if (!merging->givenAgain.contains(key) || merging->base.contains(key)) return false;
    merging->taken.Add(Format("{} {} is new", Describe(kind), name));
    return true;
}

String PatchNotes::Renamed(Named kind, StringView name) const {
    if (!merging->world) return name;
    return IsScene(kind) ? merging->world->NameOfScene(name) : merging->world->NameAfterRenames(name);
}

String PatchNotes::PresentName(const SnapshotReader& reader, Named kind, StringView name) const {
    return merging && reader.snapshot == merging->saved ? Renamed(kind, name) : String(name);
}

bool PatchNotes::Exists(Named user, StringView file) const {
    if (IsScene(user)) return IsFile(JoinPath(game.project.folder, file));
    return HasAssetFile(game.assetFolder, file.Slice(0, file.Find("#")));
}

Code PatchNotes::Capture(Snapshot& into) {
    isCapturing = true;
    const Result<> captured = game.snapshotter.Capture(into);
    isCapturing = false;
    return captured.GetError();
}

Result<> PatchNotes::Write(const SnapshotWriter& writer) {
    Array<SavedName> names, files;
    for (const auto& [key, module] : given)
        names.Push({static_cast<uint8_t>(key.first), StringView(key.second), static_cast<uint64_t>(module)});
    std::set<Key> used;
    for (const auto& list : fileLists) list([&](Named user, StringView file) { used.emplace(user, file); });
    // One that is missing already is no fault of a patch.
    for (const auto& [user, file] : used)
        if (Exists(user, file)) files.Push({static_cast<uint8_t>(user), StringView(file)});
    XG_TRY(writer.WriteAll<SavedName>("given", names));
    return writer.WriteAll<SavedName>("files", files);
}

Result<> PatchNotes::Read(const SnapshotReader& reader) {
    Array<SavedName> names, files;
    XG_TRY(reader.ReadAll("given", names));
    XG_TRY(reader.ReadAll("files", files));
    merging->hasBase = true;
    for (const SavedName& saved : names) {
        const Named kind{saved.kind};
        const String name = kind == Named::Material || kind == Named::Mesh ? saved.name : Renamed(kind, saved.name);
        merging->base[{kind, name.c_str()}] = ScriptId{saved.module};
    }
    for (const SavedName& saved : files) {
        const Named user{saved.kind};
        const String file = Renamed(user, saved.name);
        if (!Exists(user, file))
            merging->leftOut.Add(Format("the {} {}: the game no longer has it, and {} names it",
                                        IsScene(user) ? "scene" : "asset", file,
                                        user == Named::Material ? "a made material" : "a saved request"));
    }
    return {};
}

Code PatchNotes::Begin(const Snapshot& snapshot, const WorldLoad* world, bool isPatch, bool isReload) {
    merging = Merging{.saved = snapshot.Id(), .world = world, .isPatch = isPatch, .isLive = isReload};
    if (const SnapshotReader reader = internal::ReaderOf(snapshot, kNotesSection); reader.recordCount > 0)
        XG_TRY(Read(reader));
    if (!isPatch) return Code::Ok;
    const PatchStep step{.stage = PatchStage::Begin, .isLive = isReload};
    for (const auto& work : followers) XG_TRY(work(&step));
    return Code::Ok;
}

Code PatchNotes::Settle(const ModuleMerge& merge, PatchReport& report) {
    const auto hasStarted = [&](ScriptId module) { return merge.HasStarted(module); };
    const auto leftOut = [&](StringView line) { merging->leftOut.Add(line); };
    const auto taken = [&](StringView line) { merging->taken.Add(line); };
    const PatchStep step{PatchStage::Settle, merging->isLive, hasStarted, leftOut, taken};
    if (merging->isPatch)
        for (const auto& work : followers) XG_TRY(work(&step));
    report.leftOut.Append(merging->leftOut.All());
    report.taken.Append(merging->taken.All());
    return Code::Ok;
}

void PatchNotes::End(bool hasSucceeded) {
    if (!merging) return;
    if (hasSucceeded && merging->hasBase) given = std::move(merging->base);
    if (hasSucceeded && merging->isPatch)
        for (const auto& [key, module] : merging->givenAgain) given[key] = module;
    const PatchStep step{.stage = PatchStage::End, .isLive = merging->isLive};
    if (merging->isPatch)
        for (const auto& work : followers) (void)work(&step);
    merging.reset();
}

} // namespace xg::runtime
