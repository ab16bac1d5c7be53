#include "settings_file.h"

#include "project.h"
#include "screen.h"

#include <reflect/internal/json_reader.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

namespace xg::runtime {
namespace {

/// Leaves out each value that is wrong, and says why.
PlayerSettings ReadWhatIsSound(StringView path, FunctionRef<void(StringView)> complain) {
    const Result<String> text = ReadTextFile(path);
    if (!text) {
        complain(text.Message());
        return {};
    }
    PlayerSettings settings;
    internal::JsonReader reader(*text, {.file = path, .report = complain});
    reader.Read(settings);
    if (const Result<> read = reader.Finish(); !read) complain(read.Message());
    if (settings.version != PlayerSettings().version) {
        complain(Format("{}: version: this engine reads {}, not {}", path, PlayerSettings().version, settings.version));
        return {};
    }
    if (const Result<Quality> quality = ParseQuality(settings.quality); !quality) {
        complain(Format("{}: {}", path, quality.Message()));
        settings.quality.Clear();
    }
    return settings;
}

} // namespace

void SettingsFile::NoteBroken(StringView problem) {
    if (!std::exchange(isBroken, true)) LogWarning("some settings have their defaults: {}", problem);
}

PlayerSettings SettingsFile::Open(StringView file) {
    path = file;
    if (!IsFile(path)) return {};
    kept = ReadWhatIsSound(path, [&](StringView problem) { NoteBroken(problem); });
    return kept;
}

Result<> SettingsFile::Write(PlayerSettings settings) {
    if (path.empty()) return {};
    if (!ParseQuality(settings.quality)) settings.quality = kept.quality;
    ScreenChoices::Of(settings).PutInto(settings);
    settings.version = PlayerSettings().version;
    for (BusVolume& entry : settings.volumes) entry.volume = entry.Clamped();
    XG_TRY_ASSIGN(const String text, ToJson(settings));
    XG_TRY(FromJson<PlayerSettings>(text, {.file = path}));

    XG_TRY(CreateFolders(ParentPath(path)));
    if (isBroken) {
        const Result<Array<uint8_t>> old = ReadFile(path);
        if (old) XG_TRY(WriteFile(Format("{}.broken", path), *old));
        isBroken = false;
    }
    XG_TRY(WriteTextFile(path, text));
    kept = std::move(settings);
    return {};
}

Result<> SettingsFile::WriteOnly(const ScreenChoices& choices) {
    if (choices.AreIn(kept)) return {};
    PlayerSettings settings = kept;
    choices.PutInto(settings);
    return Write(std::move(settings));
}

} // namespace xg::runtime
