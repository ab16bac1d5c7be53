#include "files.h"

#include "components.h"
#include "references.h"

#include <xg/assets/library.h>
#include <xg/assets/recognizer.h>
#include <xg/platform.h>

#include <algorithm>

namespace xg::editor {
namespace {

FileType TypeOfFile(const AssetLibrary& library, StringView path) {
    const std::string name = Lowered(Str(path));
    if (name.ends_with(".scene.json")) return FileType::Scene;
    if (name.ends_with(".xrec")) return FileType::Recording;
    const AssetKind kind = library.KindOfFile(path);
    if (kind == kAssetKind<Model>) return FileType::Model;
    if (kind == kAssetKind<Material>) return FileType::Material;
    if (kind == kAssetKind<Texture>) return FileType::Texture;
    if (kind == kAssetKind<Environment>) return FileType::Environment;
    if (kind == kAssetKind<Font>) return FileType::Font;
    return kind == AssetKind() ? FileType::Other : FileType::Asset;
}

bool IsHidden(StringView path) { return path.StartsWith(".") || path.Contains("/."); }

} // namespace

FilesState Files::State() const {
    const LoadProgress progress = session.World().Get<AssetLibrary>().Progress();
    return {session.FilesRevision(), progress.pending, progress.fraction};
}

Array<FileView> Files::List(StringView folder, StringView search) const {
    const Result<Array<String>> names =
        search.empty() ? ListFolder(session.FileOf(folder)) : ListFilesBelow(session.FileOf(""));
    Array<FileView> files;
    if (!names) return files;
    const AssetLibrary& library = SystemOf<AssetLibrary>(session.Stage());
    for (const String& name : *names) {
        const String path = search.empty() ? JoinPath(folder, name) : name;
        if (!IsHidden(path) && Lowered(Str(path)).find(Lowered(Str(search))) != std::string::npos)
            files.Push({path, IsFolder(session.FileOf(path)) ? FileType::Folder : TypeOfFile(library, path)});
    }
    std::stable_partition(files.begin(), files.end(),
                          [](const FileView& file) { return file.type == FileType::Folder; });
    return files;
}

Result<> Files::CreateFolder(StringView path) {
    XG_TRY(session.CheckNewPath(path, ""));
    return CreateFolders(session.FileOf(path));
}

Array<String> Files::AssetNames(StringView type, StringView file) const {
    const AssetLibrary& library = SystemOf<AssetLibrary>(session.Stage());
    const AssetKind wanted = AssetKindOfType(type);
    const bool wantsMesh = wanted == kAssetKind<Mesh>;
    const bool takesAnyFile = !library.HasKind(wanted);
    Array<String> names;
    if (wantsMesh && file.empty())
        for (const char* shape : {"cube", "sphere", "cylinder", "cone", "capsule", "plane", "quad"})
            names.Push(Format("builtin:{}", shape));
    for (const FileView& found : List("", file.empty() ? StringView(kAssetsFolder) : file)) {
        if (!found.path.View().StartsWith(kAssetsFolder)) continue;
        const StringView name = found.path.View().Slice(kAssetsFolder.size());
        if (takesAnyFile || KindOfSource(library, name) == wanted) names.Push(name);
        if (!wantsMesh || found.type != FileType::Model) continue;
        (void)library.List(name, [&](AssetId id, AssetKind kind) {
            if (kind == wanted) names.Push(xg_asset_id_name(id));
        });
    }
    return names;
}

} // namespace xg::editor
