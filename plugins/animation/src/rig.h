// What all the instances of one model share: its clips and graphs, as it plays them. None of it is state.
#pragma once

#include "bound_clip.h"
#include "clip_names.h"
#include "graph.h"
#include "retarget.h"

#include <xg/assets/library.h>

#include <map>
#include <memory>
#include <set>

namespace xg::gameplay {

/// By node, whether a layer moves it.
using Mask = std::vector<uint8_t>;

struct BoundGraph {
    struct State {
        std::vector<BoundClip*> clips; ///< by point of the blend; null for one that is missing
        BoundClip* reference = nullptr;
        bool addsToRest = false;
    };
    struct Layer {
        Mask mask;
        bool isMasked = false;
        std::vector<State> states;
    };

    const AnimationGraph* graph = nullptr;
    std::vector<Layer> layers;
    /// The nodes that any state moves or morphs. Each tick sets them all, so a state that ends leaves nothing behind.
    Mask moved;
    std::vector<uint32_t> morphed;
};

/// Not for parallel jobs, apart from its const members.
class Rig {
public:
    using Files = Span<const AssetRef<Model>>;

    Rig(AssetLibraryRef assets, AssetRef<Model> modelName);

    /// Null when it did not load, which is logged. Nothing else may then be called but IsStale.
    const Model* GetModel() const { return model; }
    /// Whether a file that it has read has changed since.
    bool IsStale() const;
    /// Whether it would be slow to make again.
    bool HasBorrowed() const { return held.size() > 1; }

    const std::vector<NodePose>& RestPose() const { return rest; }
    const std::vector<NodePose>& RestInModel() const { return restInModel; }
    /// The nodes of its skins.
    const std::vector<uint32_t>& Joints() const { return joints; }

    // Each of these logs once what it cannot find.

    /// The model's own clip, or else that of the first of the files to have one, or null.
    BoundClip* FindClip(StringView clip, Files files, Entity player);
    /// kNoIndex when there is none. `user` says what wanted it.
    uint32_t FindNode(StringView node, StringView user);
    const BoundGraph* FindGraph(AssetRef<AnimationGraph> graph, Files files, Entity player);
    void WarnOnce(StringView message);

private:
    struct Source {
        const Model& model;
        ClipNames names;
        std::optional<Retarget> retarget;
        std::vector<std::unique_ptr<BoundClip>> clips;
    };
    struct Held {
        Handle<const char> handle;
        uint32_t version;
    };

    template <class T>
    const T* Hold(AssetRef<T> asset);
    Source* SourceFor(AssetRef<Model> file);
    BoundClip* ClipOf(Source* source, StringView clip);
    BoundClip* Search(StringView clip, Files files, Entity player);
    Mask MaskOf(const GraphLayer& layer, StringView graphName);
    std::unique_ptr<BoundGraph> Bind(AssetRef<AnimationGraph> graphName, Files files, Entity player);

    AssetLibraryRef library;
    AssetRef<Model> name;
    std::vector<Held> held;
    const Model* model = nullptr;
    std::vector<NodePose> rest, restInModel;
    std::vector<uint32_t> joints;

    std::map<AssetId, std::unique_ptr<Source>> sources;
    /// By the hash of a name and of the files searched.
    std::unordered_map<uint64_t, BoundClip*> clips;
    std::unordered_map<uint64_t, std::unique_ptr<BoundGraph>> graphs;
    std::unordered_map<uint64_t, uint32_t> nodes;
    std::set<uint64_t> warnings;
};

} // namespace xg::gameplay
