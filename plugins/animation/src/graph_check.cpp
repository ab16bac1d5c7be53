#include "graph_check.h"

#include "clip_names.h"
#include "graph.h"

#include <xg/assets/library.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/render/model_parts.h>

#include <set>

namespace xg::gameplay {
namespace {

/// Compares a graph with the files that it names. With none, its clips and bones are those of whichever model plays it,
/// which the check of a scene knows.
class ClipChecker {
public:
    ClipChecker(const AssetLibrary& assets, GraphProblems& found) : library(assets), problems(found) {}

    void Run(const GraphFile& file, StringView folder) {
        bool hasAll = true;
        for (size_t index = 0; index < file.clipFiles.size(); ++index) {
            const Result<> added = Add(NormalizePath(JoinPath(folder, file.clipFiles[index])));
            if (!added) problems.Add(Format("clipFiles[{}]", index), added.Message(), added.GetCode());
            hasAll &= added.GetCode() == Code::Ok;
        }
        if (!hasAll) return;
        for (size_t index = 0; index < file.layers.size(); ++index)
            CheckLayer(file.layers[index], Format("layers[{}]", index));
    }

private:
    Result<> Add(StringView name) {
        XG_TRY_ASSIGN(Handle<const Model> model, library.Load(AssetRef<Model>(name)));
        clipsByFile.emplace_back(*model);
        for (const Clip& clip : model->clips) clips.Add(clip.name.Slice(std::string_view(clip.name).rfind('|') + 1));
        for (const ModelNode& node : model->nodes) {
            bones.Add(node.name);
            boneKeys.insert(xg_model_bone_key(node.name));
        }
        models.push_back(std::move(model));
        return {};
    }

    void CheckLayer(const GraphLayer& layer, StringView path) {
        CheckBones(layer.mask, Format("{}.mask", path));
        CheckBones(layer.except, Format("{}.except", path));
        for (size_t index = 0; index < layer.states.size(); ++index) {
            const GraphState& state = layer.states[index];
            const String place = Format("{}.states[{}]", path, index);
            if (state.reference.View() != kStar) CheckClip(state.reference, Format("{}.reference", place));
            CheckClip(state.clip, Format("{}.clip", place));
            for (size_t point = 0; state.clip.empty() && point < state.blend.size(); ++point)
                CheckClip(state.blend[point].clip, Format("{}.blend[{}].clip", place, point));
        }
    }

    /// Only a warning, since the model that plays the graph may have more bones than its clips do.
    void CheckBones(Span<const String> names, StringView path) {
        for (size_t index = 0; index < names.size() && !models.empty(); ++index)
            if (!boneKeys.contains(xg_model_bone_key(names[index])))
                problems.Add(Format("{}[{}]", path, index),
                             Format("in the clipFiles {}", bones.Missing("bone", names[index])), Code::Ok);
    }

    void CheckClip(StringView name, StringView path) {
        if (name.empty() || problems.HasEnough()) return;
        for (const ClipNames& names : clipsByFile)
            if (names.Find(name) != kNoIndex) return;
        const QualifiedClip qualified(name);
        if (qualified.file.empty()) {
            if (!models.empty()) problems.Add(path, Format("in the clipFiles {}", clips.Missing("clip", name)));
            return;
        }
        const Result<Handle<const Model>> model = library.Load(AssetRef<Model>(qualified.file));
        if (!model) return problems.Add(path, model.Message(), model.GetCode());
        if (ClipNames(**model).Find(qualified.clip) == kNoIndex)
            problems.Add(path, Format("{} has no clip \"{}\"", qualified.file, qualified.clip));
    }

    const AssetLibrary& library;
    GraphProblems& problems;
    std::vector<Handle<const Model>> models;
    std::vector<ClipNames> clipsByFile;
    NameIndex clips, bones;
    std::set<uint64_t> boneKeys;
};

} // namespace

Result<> CheckGraphs(const FileCheck& check, PluginCatalogId catalog) {
    const StringView project = xg_catalog_folder(catalog);
    const String root = JoinPath(project, "assets");
    if (project.empty() || !IsFolder(root)) return {};
    const AssetLibrary library({.root = root});
    XG_TRY(library.AddKindsOf(xg_catalog_asset_kinds(catalog)));
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(root));
    for (const String& name : names) {
        const bool isHidden = name.View().StartsWith(".") || name.View().Contains("/.");
        if (isHidden || library.KindOfFile(name) != kAssetKind<AnimationGraph>) continue;
        const String path = JoinPath(root, name);
        if (!check.file.empty() && AbsolutePath(path) != AbsolutePath(check.file)) continue;
        check.count(path);
        XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(path));
        GraphProblems problems(path, AsText(file.Contents()), check.report);
        const AnimationGraph graph = AnimationGraph::Read(problems);
        if (graph.states.size() == graph.file.layers.size())
            ClipChecker(library, problems).Run(graph.file, ParentPath(name));
    }
    return {};
}

} // namespace xg::gameplay
