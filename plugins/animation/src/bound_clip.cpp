#include "bound_clip.h"

#include <xg/base/log.h>
#include <xg/render/model_parts.h>

#include <map>

namespace xg::gameplay {

BoundClip::BoundClip(const Model& owner, const Clip& played, const Model& onModel, Retarget* onto)
    : model(owner), target(onModel), clip(played), retarget(onto) {
    std::map<std::pair<uint64_t, uint32_t>, uint32_t> morphedNodes; // by name and count of targets
    for (uint32_t node = 0; retarget && node < target.nodes.size(); ++node)
        if (const ModelNode& each = target.nodes[node]; each.weightCount > 0)
            morphedNodes.try_emplace({xg_model_bone_key(each.name), each.weightCount}, node);
    for (Channel channel : clip.channels) {
        if (channel.target != ChannelTarget::MorphWeights) continue;
        if (retarget) {
            const ModelNode& node = model.nodes[channel.node];
            const auto same = morphedNodes.find({xg_model_bone_key(node.name), node.weightCount});
            if (same == morphedNodes.end()) continue;
            channel.node = same->second;
        }
        morphs.push_back(channel);
    }
}

const BakedClip& BoundClip::BakeNow() {
    Result<BakedClip> made = BakedClip::Make(model, clip, target, retarget);
    if (!made) LogError("{}", made.Message());
    if (made && retarget && made->Bones().empty() && morphs.empty())
        LogWarning("the animation '{}' moves no bone of the model that plays it: their names differ", clip.name);
    return baked.emplace(made ? std::move(*made) : BakedClip());
}

const RootPath* BoundClip::RootPathFor(StringView node, RootSearch search) {
    for (const KnownRoot& known : roots)
        if (known.node.View() == node && known.search == search) return known.path ? &*known.path : nullptr;
    roots.push_back({node, search, RootPath::Find(*this, node, search)});
    return roots.back().path ? &*roots.back().path : nullptr;
}

} // namespace xg::gameplay
