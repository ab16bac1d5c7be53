#include "scene_check.h"

#include <xg/base/log.h>
#include <xg/ecs.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/progress.h>
#include <xg/runtime/scene_cooking.h>
#include <xg/scene/held_assets.h>
#include <xg/scene/stable_ids.h>

namespace xg::tool {
namespace {

/// Takes the place of the log.
class Warnings {
public:
    Warnings() {
        const auto keep = [](void* self, LogLevel level, StringView text) {
            if (level >= LogLevel::Warning) static_cast<Warnings*>(self)->lines.Push(text);
        };
        xg_log_set_sink(keep, this);
    }
    ~Warnings() { xg_log_set_sink(nullptr, nullptr); }
    Warnings(const Warnings&) = delete;
    Warnings& operator=(const Warnings&) = delete;

    Array<String> lines;
};

Array<String> UnmetNeeds(ecs::World& world, Scenes& scenes, StringView path, const PluginCatalog& project) {
    Warnings warnings;
    const Result<SceneId> scene = scenes.Load(path);
    warnings.lines.Clear(); // Validate has listed these
    if (!scene) return {};

    const auto warn = [](StringView text) { LogWarning("{}", text); };
    if (const Result<> checked = project.CheckScene(world.Id(), warn); !checked) warn(checked.Message());
    (void)world.Get<HeldAssets>().Update();
    world.Get<AssetLibrary>().WaitForAll();
    (void)scenes.Unload(*scene);
    return std::move(warnings.lines);
}

Result<> WriteCooked(StringView folder, StringView name, Bytes contents) {
    if (!NormalizePath(name).View().StartsWith("cooked/"))
        return Fail(Code::InvalidArgument, "a plugin cooked {}, which is not in cooked/", name);
    const String path = JoinPath(folder, NormalizePath(name));
    XG_TRY(CreateFolders(ParentPath(path)));
    return WriteFile(path, contents, WriteMode::Cache);
}

} // namespace

Array<SceneProblem> CheckProjectScenes(StringView folder, const PluginCatalog& project, Span<const String> paths,
                                       StringView cookInto) {
    ecs::World world;
    world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = JoinPath(folder, "assets")});
    Scenes scenes(world, project.Types(), folder);
    Array<SceneProblem> problems;
    if (const Result<> added = world.Get<AssetLibrary>().AddKindsOf(project.AssetKinds().Id()); !added)
        problems.Push({added.GetCode(), added.Message()});
    const auto write = [&](StringView name, Bytes contents) -> Code {
        const Result<> written = WriteCooked(cookInto, name, contents);
        if (!written) problems.Push({written.GetCode(), written.Message()});
        return written.GetError();
    };
    SceneCooking* cooking = cookInto.empty() ? nullptr : &world.Emplace<SceneCooking>(SceneCooking{.write = write});
    Progress progress("checking", "scenes");
    for (const String& path : paths) {
        progress.Report(static_cast<uint64_t>(&path - paths.data()), paths.size());
        if (cooking) cooking->scene = path;
        problems.Append(scenes.Validate(path));
        problems.Append(CheckStableIds(scenes, path));
        for (const String& need : UnmetNeeds(world, scenes, path, project))
            problems.Push({Code::Ok, Format("{}: {}", JoinPath(folder, path), need)});
    }
    return problems;
}

Result<size_t> CheckPluginFiles(StringView folder, FileCheck request, Array<SceneProblem>& problems) {
    const Warnings unheard; // what the game logs is no finding
    XG_TRY_ASSIGN(const PluginCatalog catalog, PluginCatalog::Open(folder));
    size_t files = 0;
    const auto count = [&](StringView) { ++files; };
    const auto report = [&](Code code, StringView message) { problems.Push({code, message}); };
    request.count = count;
    request.report = report;
    XG_TRY(xg_catalog_check_files(catalog.Id(), &request));
    return files;
}

} // namespace xg::tool
