#include "rig.h"

#include <xg/base/log.h>
#include <xg/render/model_parts.h>

#include <algorithm>

namespace xg::gameplay {
namespace {

uint64_t KeyWith(uint64_t key, Rig::Files files) {
    for (const AssetRef<Model> file : files) key = key * 0x9e3779b97f4a7c15 + static_cast<uint64_t>(file.id);
    return key;
}

} // namespace

template <class T>
const T* Rig::Hold(AssetRef<T> asset) {
    Result<Handle<const T>> loaded = library.Load(asset);
    // A request logs the failure, and follows the file in case it is mended.
    const Handle<const T> handle = loaded ? std::move(*loaded) : library.Request(asset);
    xg_resource_retain(handle.Id());
    held.push_back({Handle<const char>(handle.Id()), loaded ? handle.Version() : 0});
    return loaded ? handle.Get() : nullptr;
}

Rig::Rig(AssetLibraryRef assets, AssetRef<Model> modelName) : library(assets), name(modelName) {
    const Source* own = SourceFor(name);
    if (!own) return;
    model = &own->model;
    for (const ModelNode& node : model->nodes) {
        rest.push_back(node.pose);
        restInModel.push_back(node.parent == kNoIndex ? node.pose : Combine(restInModel[node.parent], node.pose));
    }
    std::set<uint32_t> inSkins;
    for (const Skin& skin : model->skins) inSkins.insert(skin.joints.begin(), skin.joints.end());
    joints.assign(inSkins.begin(), inSkins.end());
}

bool Rig::IsStale() const {
    return std::ranges::any_of(held,
                               [](const Held& each) { return each.handle && each.handle.Version() != each.version; });
}

void Rig::WarnOnce(StringView message) {
    if (warnings.insert(HashName(message)).second) LogWarning("{}", message);
}

Rig::Source* Rig::SourceFor(AssetRef<Model> file) {
    const auto [at, isNew] = sources.try_emplace(file.id);
    if (const Model* loaded = isNew && file ? Hold(file) : nullptr) {
        at->second = std::make_unique<Source>(Source{*loaded, ClipNames(*loaded)});
        at->second->clips.resize(loaded->clips.size());
    }
    return at->second.get();
}

BoundClip* Rig::ClipOf(Source* source, StringView clip) {
    const uint32_t index = source ? source->names.Find(clip) : kNoIndex;
    if (index == kNoIndex) return nullptr;
    if (&source->model != model && !source->retarget) source->retarget.emplace(source->model, *model);
    std::unique_ptr<BoundClip>& bound = source->clips[index];
    if (!bound)
        bound = std::make_unique<BoundClip>(source->model, source->model.clips[index], *model,
                                            source->retarget ? &*source->retarget : nullptr);
    return bound.get();
}

BoundClip* Rig::Search(StringView clip, Files files, Entity player) {
    String searched;
    for (const AssetRef<Model> file : files) {
        if (BoundClip* found = ClipOf(SourceFor(file), clip)) return found;
        searched += Format("{}{}", searched.empty() ? "" : ", ", file.Name());
    }
    if (const QualifiedClip qualified(clip); !qualified.file.empty()) {
        if (BoundClip* found = ClipOf(SourceFor(qualified.file), qualified.clip)) return found;
        searched = qualified.file;
    }
    if (warnings.insert(KeyWith(HashName(clip), files)).second)
        LogWarning("the model of entity {} has no animation named '{}', in {}", player, clip, searched);
    return nullptr;
}

BoundClip* Rig::FindClip(StringView clip, Files files, Entity player) {
    if (clip.empty()) return nullptr;
    const auto [at, isNew] = clips.try_emplace(KeyWith(HashName(clip), files));
    if (!isNew) return at->second;
    std::vector<AssetRef<Model>> all{name};
    all.insert(all.end(), files.begin(), files.end());
    return at->second = Search(clip, all, player);
}

/// It ranks nodes as FindBone does.
uint32_t Rig::FindNode(StringView node, StringView user) {
    const auto [at, isNew] = nodes.try_emplace(HashName(node), kNoIndex);
    if (!isNew) return at->second;
    const uint64_t key = xg_model_bone_key(node);
    NameIndex names;
    int bestRank = 0;
    for (uint32_t index = 0; index < model->nodes.size(); ++index) {
        const ModelNode& each = model->nodes[index];
        names.Add(each.name);
        if (each.name.empty() || xg_model_bone_key(each.name) != key) continue;
        const int rank = 1 + (each.name == node ? 2 : 0) + (each.mesh ? 0 : 1);
        if (rank <= bestRank) continue;
        at->second = index;
        bestRank = rank;
    }
    if (at->second == kNoIndex) LogWarning("{}, for {}: {}", name.Name(), user, names.Missing("bone", node));
    return at->second;
}

/// A bone follows the nearest bone at or above it that either list has.
Mask Rig::MaskOf(const GraphLayer& layer, StringView graphName) {
    constexpr uint8_t kUnsaid = 2;
    Mask mask(model->nodes.size(), kUnsaid);
    const String user = Format("the layer \"{}\" of {}", layer.name, graphName);
    const auto mark = [&](Span<const String> bones, uint8_t value) {
        for (const String& bone : bones)
            if (const uint32_t node = FindNode(bone, user); node != kNoIndex) mask[node] = value;
    };
    mark(layer.mask, 1);
    mark(layer.except, 0);
    for (size_t node = 0; node < mask.size(); ++node) {
        const uint32_t parent = model->nodes[node].parent;
        if (mask[node] == kUnsaid) mask[node] = parent == kNoIndex ? layer.mask.empty() : mask[parent];
    }
    return mask;
}

std::unique_ptr<BoundGraph> Rig::Bind(AssetRef<AnimationGraph> graphName, Files files, Entity player) {
    const AnimationGraph* graph = Hold(graphName);
    if (!graph) return nullptr;
    auto bound = std::make_unique<BoundGraph>(BoundGraph{.graph = graph, .moved = Mask(model->nodes.size())});
    const auto find = [&](StringView clip) {
        BoundClip* found =
            graph->clipFiles.empty() ? FindClip(clip, files, player) : Search(clip, graph->clipFiles, player);
        if (found) found->Bake();
        return found;
    };
    std::set<uint32_t> morphed;
    for (const GraphLayer& layer : graph->file.layers) {
        BoundGraph::Layer& boundLayer = bound->layers.emplace_back();
        const Mask& mask = boundLayer.mask = MaskOf(layer, graphName.Name());
        boundLayer.isMasked = !layer.mask.empty();
        for (const GraphState& state : layer.states) {
            BoundGraph::State& boundState = boundLayer.states.emplace_back();
            boundState.addsToRest = state.reference.View() == kStar;
            if (!state.reference.empty() && !boundState.addsToRest) boundState.reference = find(state.reference);
            for (const GraphPoint& point : state.blend) {
                const BoundClip* clip = boundState.clips.emplace_back(find(point.clip));
                if (!clip) continue;
                for (const BakedClip::Bone& bone : clip->Baked().Bones()) bound->moved[bone.node] |= mask[bone.node];
                for (const Channel& channel : clip->Morphs())
                    if (mask[channel.node]) morphed.insert(channel.node);
            }
        }
    }
    bound->morphed.assign(morphed.begin(), morphed.end());
    return bound;
}

const BoundGraph* Rig::FindGraph(AssetRef<AnimationGraph> graph, Files files, Entity player) {
    if (!graph) return nullptr;
    const auto [at, isNew] = graphs.try_emplace(KeyWith(static_cast<uint64_t>(graph.id), files));
    if (isNew) at->second = Bind(graph, files, player);
    return at->second.get();
}

} // namespace xg::gameplay
