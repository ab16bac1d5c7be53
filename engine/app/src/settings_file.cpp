#include "settings_file.h"

#include "project.h"

#include <reflect/internal/json_reader.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <cmath>

namespace xg::runtime {
namespace {

constexpr float kLoudest = 4;

/// Leaves out each value that is wrong, and says why.
PlayerSettings ReadWhatIsSound(StringView path, Actions& actions, FunctionRef<void(StringView)> complain) {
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
    if (actions.SetOverrides(settings.bindings)) return settings;

    Array<Binding> sound;
    for (const Binding& binding : settings.bindings) {
        const Result<> alone = actions.SetOverrides({binding});
        if (alone) sound.Push(binding);
        if (!alone) complain(Format("{}: {}", path, alone.Message()));
    }
    settings.bindings = sound;
    (void)actions.SetOverrides(sound);
    return settings;
}

} // namespace

float ClampVolume(float volume) { return std::isnan(volume) ? BusVolume().volume : Clamp(volume, 0.0f, kLoudest); }

PlayerSettings SettingsFile::Open(StringView file, Actions& actions) {
    path = file;
    if (!IsFile(path)) return {};
    const auto complain = [&](StringView problem) {
        if (!std::exchange(isBroken, true)) LogWarning("some settings have their defaults: {}", problem);
    };
    PlayerSettings settings = ReadWhatIsSound(path, actions, complain);
    quality = settings.quality;
    return settings;
}

Result<> SettingsFile::Write(PlayerSettings settings) {
    if (path.empty()) return {};
    if (ParseQuality(settings.quality)) quality = settings.quality;
    settings.quality = quality;
    settings.version = PlayerSettings().version;
    for (BusVolume& entry : settings.volumes) entry.volume = ClampVolume(entry.volume);
    XG_TRY_ASSIGN(const String text, ToJson(settings));
    XG_TRY(FromJson<PlayerSettings>(text, {.file = path}));

    XG_TRY(CreateFolders(ParentPath(path)));
    if (isBroken) {
        const Result<Array<uint8_t>> old = ReadFile(path);
        if (old) XG_TRY(WriteFile(Format("{}.broken", path), *old));
        isBroken = false;
    }
    return WriteTextFile(path, text);
}

} // namespace xg::runtime
