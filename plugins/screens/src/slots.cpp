#include "all_screens.h"
#include "texts.h"

#include <xg/runtime/save_slots.h>

#include <algorithm>
#include <deque>

namespace xg::screens {
namespace {

constexpr size_t kMostRows = 200;

String SlotName(uint32_t number) { return Format("slot{}", number); }

/// As 1:05:09.
String Duration(double seconds) {
    const auto whole = uint64_t(seconds > 0 ? std::min(seconds, 1e12) : 0);
    const auto twoDigits = [](uint64_t value) { return Format("{}{}", value / 10, value % 10); };
    return Format("{}:{}:{}", whole / 3600, twoDigits(whole / 60 % 60), twoDigits(whole % 60));
}

/// To save, it lists the numbered slots. To load, it lists every save, the latest first.
class SlotsScreen : public Screen {
public:
    SlotsScreen(Context& of, bool isForSaving) : Screen(of), slots(of.Get<SaveSlots>()), saves(isForSaving) {}

    Result<> Start() override {
        XG_TRY(prefab.Load("saves"));
        if (!prefab["slots"])
            return Fail(Code::InvalidData, "scenes/screens/saves.scene.json: nothing has the id \"slots\"");
        prefab.SetText("title", saves ? "Save game" : "Load game");
        XG_TRY_ASSIGN(found, slots.List());
        for (uint32_t number = 1; saves && number <= context.config.slots; ++number) names.Push(SlotName(number));
        for (size_t index = 0; !saves && index < Min(found.size(), kMostRows); ++index) names.Push(found[index].slot);
        while (rows.size() < names.size()) {
            Prefab& row = rows.emplace_back(context);
            XG_TRY(row.LoadRow("slot", prefab["slots"], int32_t(rows.size())));
        }
        return Show();
    }

    Result<> Handle(const UiEvent& event) override {
        for (size_t index = 0; index < rows.size(); ++index) {
            if (rows[index].IsPressed("use", event)) return saves ? Save(names[index]) : Load(names[index]);
            if (rows[index].IsPressed("delete", event)) return Delete(names[index]);
        }
        return {};
    }

    Result<> Update(float) override {
        // A deletion is done once the frame that asked for it has ended.
        if (!std::exchange(isStale, std::exchange(hasDeleted, false))) return {};
        XG_TRY_ASSIGN(found, slots.List());
        return Show();
    }

    void NoteSaved(const GameSaved& saved) override {
        isStale = true;
        prefab.SetText("status", saved.ok ? "Saved." : "Not saved: {name}", saved.error);
    }

    void NoteFailure(StringView what, StringView why) override {
        prefab.SetText("status", what == "Load" ? "Not loaded: {name}" : "{name}", why);
    }

private:
    const SlotInfo* Find(const String& slot) const {
        const SlotInfo* info = std::ranges::find(found, slot, &SlotInfo::slot);
        return info == found.end() ? nullptr : info;
    }

    String TitleOf(const String& slot) const {
        for (uint32_t number = 1; number <= context.config.slots; ++number)
            if (slot == SlotName(number)) return Format("{} {}", context.Translate("Slot"), number);
        const String key = KeyForName(context.Get<StringTable>(), "slot", slot);
        return context.Translate(key == "Quick" ? "Quick save" : key);
    }

    Result<> ShowRow(const Prefab& row, const String& slot) const {
        const SlotInfo* info = Find(slot);
        row.Show("root", saves || info);
        row.Show("delete", info != nullptr);
        row.Show("picture", info && info->hasThumbnail);
        row.SetLiteral("name", TitleOf(slot));
        row.SetLiteral("date", info ? Format("{}   ·   {}", info->date, Duration(info->playTime)) : String());
        row.SetText("summary", "Empty");
        if (!info) return {};
        row.SetLiteral("summary", info->summary);
        if (info->usedPrevious) row.SetText("summary", "Damaged. The save before it will be loaded.");
        if (!info->error.empty()) row.SetText("summary", "This save cannot be read.");
        row.Enable("use", saves || info->error.empty());
        if (!info->hasThumbnail || !row.Get<UiImage>("picture")) return {};
        XG_TRY_ASSIGN(row.Get<UiImage>("picture")->texture, slots.Thumbnail(slot));
        return {};
    }

    Result<> Show() const {
        prefab.Show("none", !saves && found.empty());
        for (size_t index = 0; index < rows.size(); ++index) XG_TRY(ShowRow(rows[index], names[index]));
        return {};
    }

    String Summary() const {
        const ScreenRules rules = context.Rules();
        const auto& pools = context.Get<Pools>();
        return context.Get<StringTable>().Translate(pools.Read(rules.summary), context.Language(),
                                                    {{"", pools.Read(rules.value)}});
    }

    Result<> Save(const String& slot) {
        const auto save = [this, slot] {
            prefab.SetText("status", "Saving…");
            const Result<> asked = slots.Save(slot, Summary());
            if (!asked) prefab.SetText("status", "Not saved: {name}", asked.Message());
            return asked;
        };
        // Another run of the game may have saved there since the list was read.
        XG_TRY_ASSIGN(const bool exists, slots.Exists(slot));
        if (!exists) return save();
        return Ask(context, {.title = "Overwrite this save?",
                             .text = "What is in {name} will be lost.",
                             .name = TitleOf(slot),
                             .yes = "Overwrite",
                             .onYes = save});
    }

    Result<> Load(const String& slot) {
        const auto load = [this, slot] { return slots.Load(slot); };
        if (!context.Rules().canPause) return load(); // at a title, there is nothing to lose
        return Ask(context, {.title = "Load this save?",
                             .text = "Progress that is not saved will be lost.",
                             .yes = "Load",
                             .isDangerous = false,
                             .onYes = load});
    }

    Result<> Delete(const String& slot) {
        const auto remove = [this, slot] {
            hasDeleted = true;
            prefab.SetText("status", {});
            return slots.Delete(slot);
        };
        return Ask(context, {.title = "Delete this save?",
                             .text = "What is in {name} will be lost.",
                             .name = TitleOf(slot),
                             .yes = "Delete",
                             .onYes = remove});
    }

    SaveSlots& slots;
    const bool saves;
    Array<SlotInfo> found;
    Array<String> names; ///< of each row's slot
    std::deque<Prefab> rows;
    bool isStale = false, hasDeleted = false;
};

} // namespace

Result<> OpenSlots(Context& context, bool saves) { return context.Open(std::make_unique<SlotsScreen>(context, saves)); }

} // namespace xg::screens
