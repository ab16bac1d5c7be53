// Saved games by name, as a menu shows them. See docs/saves.md.
#pragma once

#include <xg/assets/texture.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/engine.h>

namespace xg {

enum class SaveSlotsId : uint64_t {};

/// What a saved game says of itself, without being loaded.
XG_STRUCT(unregistered) struct SlotInfo {
    /// The name that it was saved under.
    XG_FIELD() String slot;
    /// When it was saved, in seconds since 1970.
    XG_FIELD() int64_t time = 0;
    /// The same in the player's time zone, as "2031-12-24 18:05".
    XG_FIELD() String date;
    /// The seconds of ticks that led to it, over all the runs that loaded and saved it. Zero in a save of version 1.
    XG_FIELD() double playTime = 0;
    /// What the game gave to Save.
    XG_FIELD() String summary;
    /// Whether Thumbnail has a picture of it.
    XG_FIELD() bool hasThumbnail = false;
    /// The latest file is damaged, so this describes the one before it, which a load will take.
    XG_FIELD() bool usedPrevious = false;
    /// Why it cannot be read. Only the name and the time are then known.
    XG_FIELD() String error;
    ReservedOwning<64> reserved{};
};

} // namespace xg

XG_API xg::Code xg_save_slots_save(xg::SaveSlotsId slots, xg::StringView slot, xg::StringView summary, bool thumbnail);
XG_API xg::Code xg_save_slots_load(xg::SaveSlotsId slots, xg::StringView slot);
XG_API xg::Code xg_save_slots_delete(xg::SaveSlotsId slots, xg::StringView slot);
XG_API xg::Code xg_save_slots_exists(xg::SaveSlotsId slots, xg::StringView slot, bool* exists);
XG_API xg::Code xg_save_slots_list(xg::SaveSlotsId slots, xg::Array<xg::SlotInfo>* list);
XG_API xg::Code xg_save_slots_thumbnail(xg::SaveSlotsId slots, xg::StringView slot, xg::AssetId* texture);
XG_API xg::Code xg_save_slots_hold_thumbnail(xg::SaveSlotsId slots, bool held);
XG_API xg::Code xg_save_describe(xg::StringView path, xg::SlotInfo* info);

namespace xg {

/// The player's saved games, by name. An empty name is the quick save.
XG_STRUCT(unregistered) class SaveSlots {
public:
    explicit SaveSlots(SaveSlotsId slots) : id(slots) {}

    /// Saves once this tick has ended, with up to 4,096 bytes of text for List. A GameSaved message says how it went.
    XG_METHOD() Result<> Save(StringView slot, StringView summary = {}, bool thumbnail = true) {
        return Check(xg_save_slots_save(id, slot, summary, thumbnail));
    }
    /// Loads once this tick has ended. A GameLoaded message says how it went.
    XG_METHOD() Result<> Load(StringView slot) { return Check(xg_save_slots_load(id, slot)); }
    /// Removes the slot and its previous file once this tick has ended. A failure is a RequestFailed message.
    XG_METHOD() Result<> Delete(StringView slot) { return Check(xg_save_slots_delete(id, slot)); }

    /// Whether anything is saved under that name. It is recorded input.
    XG_METHOD() Result<bool> Exists(StringView slot) const {
        bool exists = false;
        XG_TRY(xg_save_slots_exists(id, slot, &exists));
        return exists;
    }
    /// Every slot, the latest first. It reads only the start of each file, and is recorded input.
    XG_METHOD() Result<Array<SlotInfo>> List() const {
        Array<SlotInfo> list;
        XG_TRY(xg_save_slots_list(id, &list));
        return list;
    }

    /// The slot's picture, to draw. It is plain grey when the slot has none. Ask again after saving.
    XG_METHOD() Result<AssetRef<Texture>> Thumbnail(StringView slot) {
        AssetId texture{};
        XG_TRY(xg_save_slots_thumbnail(id, slot, &texture));
        return AssetRef<Texture>(texture);
    }
    /// Makes saves show the frame that is on the screen now, until it is released or a game is loaded. Call it as a
    /// menu opens.
    XG_METHOD() Result<> HoldThumbnail(bool held) { return Check(xg_save_slots_hold_thumbnail(id, held)); }

private:
    SaveSlotsId id;
};

/// For tools: what any saved game's file says of itself. It does not turn to a previous file, and leaves `slot` empty.
inline Result<SlotInfo> DescribeSave(StringView path) {
    SlotInfo info;
    XG_TRY(xg_save_describe(path, &info));
    return info;
}

/// For tools: the state that the project has after loading a save of any version. It starts a headless Engine, which
/// writes nothing.
inline Result<Snapshot> SnapshotOfSave(EngineDesc project, StringView path) {
    project.options = {.renderer = "none",
                       .headless = true,
                       .autoplay = project.options.autoplay,
                       .load = path,
                       .scripts = project.options.scripts,
                       .discardSaves = true};
    XG_TRY_ASSIGN(const Engine engine, Engine::Create(project));
    XG_TRY_ASSIGN(const Snapshot captured, engine.Snapshots().Capture());
    XG_TRY_ASSIGN(const Array<uint8_t> bytes, captured.Encode()); // a copy that holds nothing of that Engine
    return Snapshot::Decode(bytes);
}

} // namespace xg

#include <xg/runtime/save_slots.generated.h>
