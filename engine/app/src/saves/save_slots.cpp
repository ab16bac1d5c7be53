// The system SaveSlots.
#include "../game.h"
#include "services.h"
#include "thumbnail.h"

#include <xg/base/utf8.h>
#include <xg/runtime/save_slots.h>

#include <algorithm>
#include <ctime>
#include <tuple>

namespace xg::runtime {
namespace {

using internal::SaveFile;

constexpr int64_t kNanosecondsInASecond = 1'000'000'000;

String LocalDate(int64_t seconds) {
    static std::mutex lock; // localtime has one result for the process
    const std::lock_guard guard(lock);
    const auto time = static_cast<std::time_t>(seconds);
    char text[32] = {};
    if (const std::tm* local = std::localtime(&time)) std::strftime(text, sizeof(text), "%Y-%m-%d %H:%M", local);
    return &text[0];
}

/// Where the header has no time, the file's own stands in.
int64_t TimeOf(const internal::SaveHeader& header, StringView path) {
    return header.time != 0 ? header.time : GetFileInfo(path).modified;
}

SlotInfo Describe(const internal::SaveHeader& header, int64_t nanoseconds) {
    const int64_t time = nanoseconds / kNanosecondsInASecond;
    return {.time = time,
            .date = LocalDate(time),
            .playTime = header.playTime,
            .summary = header.summary,
            .hasThumbnail = header.thumbnailWidth > 0};
}

class SlotService : public Service<SaveSlots, SaveSlotsId, SlotService> {
public:
    SlotService(PluginSetup& setup, EngineAccess access)
        : Service(access), game(*Games::Find(setup.GetEngine().Id())), library(setup.Get<AssetLibrary>().Id()) {}

    static Result<> Attach(PluginSetup&) { return {}; }

    String PathOf(StringView slot) const { return slot.empty() ? game.self.SavePath() : game.self.SavePath(slot); }

    Code Save(StringView slot, StringView summary, bool thumbnail) const {
        if (summary.size() > internal::kMaxSaveSummaryBytes)
            return Fail(Code::LimitExceeded, "a save's summary is at most {} bytes, not {}",
                        internal::kMaxSaveSummaryBytes, summary.size());
        if (!IsUtf8(summary)) return Fail(Code::InvalidArgument, "a save's summary must be UTF-8");
        return game.RequestSave({PathOf(slot), summary, thumbnail});
    }

    Code Load(StringView slot) const { return xg_engine_load_game(game.self.Id(), PathOf(slot)); }

    Code Delete(StringView slot) const {
        return game.WhenIdle(
            "Delete", [&owner = game, path = PathOf(slot)]() -> Code { return owner.Saves().Delete(path).GetError(); });
    }

    Code Exists(StringView slot, bool* exists) const {
        return engine.FromOutside("slot exists", exists, [&] { return game.Saves().Exists(PathOf(slot)); });
    }

    Code List(Array<SlotInfo>* list) const {
        return engine.FromOutside("slots", list, [&] { return ReadAll(); });
    }

    /// The name follows from the slot alone, and the picture is only drawn, so a recording needs neither.
    Result<AssetId> ThumbnailOf(StringView slot) {
        const String path = PathOf(slot);
        const String asset = Format("thumbnail:{:x}", HashName(FileName(path)));
        const SaveStore& saves = game.Saves();
        const FileInfo file = GetFileInfo(path);
        const Stamp stamp{game.SaveCount(), file.size, file.modified};
        if (const auto known = published.find(asset.c_str()); known == published.end() || known->second != stamp) {
            Thumbnail picture{1, 1, {128, 128, 128}};
            (void)saves.Read(path, [&](const SaveFile& save) -> Result<> {
                XG_TRY_ASSIGN(Array<uint8_t> rgb, save.Thumbnail());
                if (!rgb.empty()) picture = {save.header.thumbnailWidth, save.header.thumbnailHeight, std::move(rgb)};
                return {};
            });
            const Image image = ToImage(picture);
            XG_TRY(library.Add(
                asset, Texture{.width = image.width, .height = image.height, .mipCount = 0, .pixels = image.rgba}));
            published[asset.c_str()] = stamp;
        }
        return xg_asset_id_from_name(asset);
    }

    Game& game;

private:
    using Stamp = std::tuple<uint64_t, uint64_t, int64_t>;

    Array<SlotInfo> ReadAll() const {
        const SaveStore& saves = game.Saves();
        const String folder = ParentPath(PathOf({}));
        std::vector<std::pair<int64_t, SlotInfo>> found;
        for (const String& name : saves.List(folder)) {
            const String path = JoinPath(folder, name), slot = game.data.SlotOf(path);
            if (slot == path || slot.empty()) continue;
            internal::SaveHeader header;
            const Result<String> damage = saves.Read(path, [&](const SaveFile& save) -> Result<> {
                header = save.header;
                return {};
            });
            const int64_t time = TimeOf(header, path);
            SlotInfo& info = found.emplace_back(time, Describe(header, time)).second;
            info.slot = slot;
            info.usedPrevious = damage && !damage->empty();
            info.error = damage.Message();
        }
        std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first; });
        Array<SlotInfo> list;
        for (auto& [time, info] : found) list.Push(std::move(info));
        return list;
    }

    const AssetLibraryRef library;
    std::map<std::string, Stamp> published; ///< by the texture's name
};

} // namespace

AddedService AddSaveSlots(PluginSetup& setup, EngineAccess engine) { return SlotService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::SlotService;

Code xg_save_slots_save(SaveSlotsId slots, StringView slot, StringView summary, bool thumbnail) {
    return SlotService::With(slots, [&](const SlotService& self) { return self.Save(slot, summary, thumbnail); });
}

Code xg_save_slots_load(SaveSlotsId slots, StringView slot) {
    return SlotService::With(slots, [&](const SlotService& self) { return self.Load(slot); });
}

Code xg_save_slots_delete(SaveSlotsId slots, StringView slot) {
    return SlotService::With(slots, [&](const SlotService& self) { return self.Delete(slot); });
}

Code xg_save_slots_exists(SaveSlotsId slots, StringView slot, bool* exists) {
    return SlotService::With(slots, [&](const SlotService& self) { return self.Exists(slot, exists); });
}

Code xg_save_slots_list(SaveSlotsId slots, Array<SlotInfo>* list) {
    return SlotService::With(slots, [&](const SlotService& self) { return self.List(list); });
}

Code xg_save_slots_thumbnail(SaveSlotsId slots, StringView slot, AssetId* texture) {
    return SlotService::With(slots, [&](SlotService& self) -> Result<> {
        XG_TRY_ASSIGN(*texture, self.ThumbnailOf(slot));
        return {};
    });
}

Code xg_save_slots_hold_thumbnail(SaveSlotsId slots, bool held) {
    return SlotService::With(slots, [&](const SlotService& self) { self.game.HoldThumbnail(held); });
}

Code xg_save_describe(StringView path, SlotInfo* info) {
    return Guard([&] {
        return runtime::SaveStore().ReadOne(path, [&](const internal::SaveFile& save) -> Result<> {
            *info = runtime::Describe(save.header, runtime::TimeOf(save.header, path));
            return {};
        });
    });
}
