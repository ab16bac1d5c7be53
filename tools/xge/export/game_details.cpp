#include "game_details.h"

#include "includes.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>

#include <charconv>

namespace xg::tool {
namespace {

constexpr StringView kUsualIcon = "icon.png";

/// A value of the wrong type has been reported by the engine already.
template <class T>
T SettingOr(const ProjectConfig& config, StringView key, const T& otherwise) {
    for (const PluginSettings& given : config.settings)
        if (given.key.View() == key)
            if (const Result<T> value = FromJson<T>(given.json); value && !value->empty()) return *value;
    return otherwise;
}

Result<> ParseVersion(StringView version, std::array<uint16_t, 4>& numbers) {
    StringView rest = version.Slice(version.StartsWith("v"));
    for (uint16_t& number : numbers) {
        const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
        if (error == std::errc::invalid_argument && &number != numbers.data()) break;
        if (error != std::errc())
            return Fail(Code::InvalidData, "\"{}\" must start with numbers up to 65535, such as 1.2 or 1.2.3-beta",
                        version);
        rest = rest.Slice(static_cast<size_t>(end - rest.begin()));
        if (!rest.StartsWith(".")) break;
        rest = rest.Slice(1);
    }
    return {};
}

Result<String> FindFile(StringView project, StringView entry) {
    const String name = NormalizePath(entry);
    if (!IsInsideProject(name))
        return Fail(Code::InvalidData, "\"{}\" leads out of the project; link to it from inside", entry);
    if (!IsFile(JoinPath(project, name))) return Fail(Code::NotFound, "\"{}\" is not a file of the project", entry);
    return name;
}

Result<> LoadIcon(StringView project, StringView entry, GameDetails& details) {
    XG_TRY_ASSIGN(details.iconFile, FindFile(project, entry));
    XG_TRY_ASSIGN(details.icon, ReadIcon(JoinPath(project, details.iconFile)));
    return {};
}

} // namespace

GameDetails ReadGameDetails(StringView project, const ProjectConfig& config, Array<SceneProblem>& problems) {
    const auto check = [&](StringView key, StringView value, const ResultBase& result) {
        if (!result)
            problems.Push(
                {result.GetCode(), Format("{}: {}: {}", PlaceOfEntry(project, key, value), key, result.Message())});
    };
    const bool hasName = !config.name.empty() && config.name != ProjectConfig().name;
    GameDetails details{.name = hasName ? config.name.View() : FileName(project),
                        .author = SettingOr<String>(config, "author", ""),
                        .version = SettingOr<String>(config, "gameVersion", "1.0")};
    check("gameVersion", details.version, ParseVersion(details.version, details.versionNumbers));

    if (const String icon = SettingOr<String>(config, "icon", ""); !icon.empty()) {
        check("icon", icon, LoadIcon(project, icon, details));
    } else if (IsFile(JoinPath(project, kUsualIcon))) {
        // Only a warning, since nothing says that this file was meant as the program's icon.
        if (const Result<> loaded = LoadIcon(project, kUsualIcon, details); !loaded)
            problems.Push({Code::Ok, Format("the game has no icon: {}", loaded.Message())});
    }

    for (const String& entry : SettingOr<Array<String>>(config, "looseFiles", {})) {
        const Result<String> name = FindFile(project, entry);
        check("looseFiles", entry, name);
        if (name) details.looseFiles.Push(*name);
    }
    return details;
}

} // namespace xg::tool
