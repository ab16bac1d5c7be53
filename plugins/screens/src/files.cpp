#include "files.h"

#include "texts.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::screens {
namespace {

constexpr StringView kEnding = ".scene.json", kSheet = "screens.csv";

struct File {
    const char *name, *text;
};

constexpr File kFiles[] = {
#include <files.inc>
};

String PathOf(StringView prefab) { return Format("scenes/screens/{}{}", prefab, kEnding); }
StringView TextOf(StringView prefab) { return BuiltInFile(Format("{}{}", prefab, kEnding)); }

Array<String> PrefabNames() {
    Array<String> names;
    for (const File& file : kFiles)
        if (const StringView name = file.name; name.EndsWith(kEnding)) names.Push(name.Slice(0, name.Find(".")));
    return names;
}

Result<> WriteNew(StringView project, StringView name, StringView text) {
    const String path = JoinPath(project, name);
    if (PathExists(path)) {
        LogInfo("kept {}, which is there already", path);
        return {};
    }
    XG_TRY(CreateFolders(ParentPath(path)));
    XG_TRY(WriteTextFile(path, text));
    LogInfo("wrote {}", path);
    return {};
}

} // namespace

StringView BuiltInFile(StringView name) {
    for (const File& file : kFiles)
        if (name == StringView(file.name)) return file.text;
    return {};
}

Result<SceneId> LoadPrefab(Scenes& scenes, StringView project, StringView name) {
    const String path = PathOf(name);
    return IsFile(JoinPath(project, path)) ? scenes.Load(path) : scenes.LoadText(path, TextOf(name));
}

bool AnyPrefabHas(StringView project, StringView id) {
    const String quoted = Format("\"{}\"", id);
    return std::ranges::any_of(PrefabNames(), [&](const String& name) {
        const Result<String> own = ReadTextFile(JoinPath(project, PathOf(name)));
        return TextOf(name).Contains(quoted) || (own && own->View().Contains(quoted));
    });
}

Result<> CopyFiles(StringView project, Span<const String> names) {
    if (!IsFile(JoinPath(project, "project.json"))) return Fail(Code::NotFound, "{} has no project.json", project);
    const Array<String> all = PrefabNames();
    for (const String& name : names) {
        if (!TextOf(name).empty()) continue;
        String known;
        for (const String& each : all) known += Format("{}{}", known.empty() ? "" : ", ", each);
        return Fail(Code::InvalidArgument, "no prefab is named '{}'; there are {}", name, known);
    }
    for (const String& name : names.empty() ? Span<const String>(all) : names)
        XG_TRY(WriteNew(project, PathOf(name), TextOf(name)));
    return names.empty() ? WriteNew(project, kSheet, SheetForTranslators()) : Result<>();
}

} // namespace xg::screens
