#include "project_files.h"

#include "asset_files.h"
#include "export/layout.h"

#include <xg/assets/recognizer.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/pack.h>
#include <xg/platform/path.h>
#include <xg/platform/walk.h>

namespace xg::tool {
namespace {

Result<> Copy(StringView from, StringView to) {
    XG_TRY_ASSIGN(const Array<uint8_t> contents, ReadFile(from));
    XG_TRY(CreateFolders(ParentPath(to)));
    return WriteFile(to, contents, WriteMode::Cache);
}

Result<> Gather(StringView project, const Selection& selection, StringView target) {
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(project));
    Array<String> toCook;
    for (const StringView file : selection.files) {
        if (!IsCookedAsset(catalog.AssetKinds(), file)) {
            XG_TRY(Copy(JoinPath(project, file), JoinPath(target, file)));
            continue;
        }
        const StringView asset = file.Slice(kAssetsFolder.size());
        toCook.Push(asset);
        // A picture has a second cooked form, as data. Materials ask for it by themselves; scenes and code spell it
        // out.
        if (const String linear = Format("{}#linear", asset); selection.linear.contains(linear.c_str()))
            toCook.Push(linear);
    }

    const AssetLibrary library({.root = JoinPath(project, "assets")});
    XG_TRY(library.AddKindsOf(catalog.AssetKinds().Id()));
    Array<StringView> names;
    for (const StringView name : toCook) names.Push(name);
    size_t count = 0;
    const auto mayName = [&](StringView picture) { return selection.MayName(picture); };
    const auto announce = [&](StringView file) { LogInfo("cooking {} of {}: {}", ++count, names.size(), file); };
    XG_TRY(library.Ship(names, JoinPath(target, "assets"), mayName, announce));

    // The game may read these by itself, so they stay as they are too, and one that cannot be cooked stops nothing.
    for (const StringView file : selection.files) {
        if (!file.StartsWith(kAssetsFolder) || IsCookedAsset(catalog.AssetKinds(), file)) continue;
        const StringView asset = file.Slice(kAssetsFolder.size());
        if (KindOfSource(library, asset) == AssetKind()) continue;
        if (const Result<> cooked = library.Cook({asset}, JoinPath(target, "assets")); !cooked)
            LogWarning("{}; it is packed, but will not load as an asset", cooked.Message());
    }
    return {};
}

/// Scenes, scripts and assets in their own folders are counted. Every other file is named.
String DescribePacked(const Selection& selection) {
    std::map<std::string, size_t> counts;
    String lines;
    for (const StringView file : selection.files) {
        const bool isContent = selection.content.contains(std::string(file));
        const bool isUsual = file.StartsWith("scripts/")
                                 ? file.EndsWith(".lua")
                                 : isContent && (file.StartsWith("scenes/") || file.StartsWith(kAssetsFolder));
        if (isUsual) {
            ++counts[std::string(file.Slice(0, file.Find("/")))];
        } else {
            lines += Format("  {}\n", file);
        }
    }
    for (const auto& [folder, count] : counts)
        lines += Format("  {}/: {} {}\n", StringView(folder), count,
                        StringView(folder).Slice(0, folder.size() - (count == 1 ? 1 : 0)));
    return lines;
}

/// The first few files, for a folder that may hold a great many.
String SampleOf(StringView folder) {
    constexpr size_t kShown = 3;
    String names;
    size_t count = 0;
    (void)WalkFolder(folder, [&](StringView name, EntryKind kind) {
        if (IsHidden(name)) return false;
        if (kind == EntryKind::File && ++count <= kShown) names += Format("{}{}", count > 1 ? ", " : "", name);
        return count <= kShown;
    });
    return count == 0 ? String() : Format(" ({}{})", names, count > kShown ? " and more" : "");
}

String DescribeLeftOut(StringView project, const Selection& selection) {
    String lines;
    (void)WalkFolder(project, [&](StringView path, EntryKind kind) {
        const std::string name(path);
        if (FileName(path).StartsWith(".") || selection.files.contains(name) || name == "code") return false;
        if (selection.withheld.contains(name)) return false;
        const bool isFolder = kind == EntryKind::Folder || kind == EntryKind::LinkedFolder;
        const auto below = selection.files.lower_bound(name + '/');
        if (isFolder && below != selection.files.end() && below->starts_with(name + '/')) return true;
        lines += isFolder ? Format("  {}/{}\n", path, SampleOf(JoinPath(project, path))) : Format("  {}\n", path);
        return false;
    });
    for (const auto& [name, reason] : selection.withheld)
        lines += Format("  {}: {}\n", StringView(name), StringView(reason));
    return lines;
}

} // namespace

Result<> PackProject(StringView project, const Selection& selection, StringView scratch, StringView pack) {
    XG_TRY(Gather(project, selection, JoinPath(scratch, kPackedProject)));
    XG_TRY(WritePack(scratch, pack));
    return RemovePath(scratch);
}

String DescribeSelection(StringView project, const Selection& selection) {
    String text = Format("Packed:\n{}", DescribePacked(selection));
    if (const String leftOut = DescribeLeftOut(project, selection); !leftOut.empty())
        text += Format("Left out; to pack one, name it under \"include\" in project.json:\n{}", leftOut);
    return text;
}

} // namespace xg::tool
