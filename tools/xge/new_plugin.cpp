// A small plugin to start from, copied from share/xge/templates/plugin, where it is named "starter".
#include "new_plugin.h"

#include <xg/base/replace.h>
#include <xg/platform.h>
#include <xg/runtime/plugin_catalog.h>

#include <algorithm>
#include <cctype>

namespace xg::tool {
namespace {

/// The folder of the engine's headers, and targets that CMake keeps for itself.
constexpr StringView kReservedNames[] = {"xg", "xge", "all", "clean", "help", "install", "package", "test"};

/// "My wind-2" gives "my_wind_2" and "MyWind2".
struct Spellings {
    String name, inCode;

    explicit Spellings(StringView text) {
        bool startsWord = true;
        for (const unsigned char letter : text) {
            if (letter >= 128 || !std::isalnum(letter)) {
                startsWord = true;
                continue;
            }
            const char lower = char(std::tolower(letter)), upper = char(std::toupper(letter));
            if (startsWord && !name.empty()) name += "_";
            name += StringView(&lower, 1);
            inCode += StringView(startsWord ? &upper : &lower, 1);
            startsWord = false;
        }
    }

    /// A mark stands in between the two steps, since the name may itself hold "starter".
    String PutInto(StringView text) const {
        return Replace(Replace(Replace(text, "Starter", "\x01"), "starter", name), "\x01", inCode);
    }
};

Result<> CheckName(StringView name) {
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])))
        return Fail(Code::InvalidArgument,
                    "a plugin is named after its folder, which must start with a letter, A to Z");
    const String module = Format("{}/lib/xge/libxge_{}{}", GetFolder(KnownFolder::Install), name, kModuleExtension);
    bool isTaken = std::ranges::count(kReservedNames, name) > 0 || IsFile(module);
    if (DescOf<ProjectConfig>()->FindField(name)) isTaken = true;
    XG_TRY_ASSIGN(const PluginCatalog engine, PluginCatalog::Open());
    engine.ForEachPlugin([&](const PluginInfo& plugin) { isTaken |= plugin.name == name; });
    engine.ForEachSettings([&](StringView key, const TypeDesc*) { isTaken |= key == name; });
    if (isTaken) return Fail(Code::AlreadyExists, "a plugin is named after its folder, and the name {} is taken", name);
    return {};
}

} // namespace

Result<String> MakePlugin(StringView folder) {
    const Spellings spellings(FileName(folder));
    XG_TRY(CheckName(spellings.name));
    const String templates = JoinPath(GetFolder(KnownFolder::Install), "share/xge/templates/plugin");
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(templates));
    for (const String& file : files) {
        XG_TRY_ASSIGN(const String text, ReadTextFile(JoinPath(templates, file)));
        const String target = JoinPath(folder, spellings.PutInto(Replace(file, "dot.", ".")));
        XG_TRY(CreateFolders(ParentPath(target)));
        XG_TRY(WriteTextFile(target, spellings.PutInto(text)));
    }
    return spellings.name;
}

} // namespace xg::tool
