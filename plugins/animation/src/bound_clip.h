// A clip as one model plays it, whichever file it is from.
#pragma once

#include "baked_clip.h"
#include "root_path.h"

#include <list>
#include <optional>

namespace xg::gameplay {

class BoundClip {
public:
    /// `onto` is null for one of the target's own clips. All of these must outlive it.
    BoundClip(const Model& owner, const Clip& played, const Model& target, Retarget* onto);

    const Clip& Source() const { return clip; }
    const Model& Target() const { return target; }
    bool IsOwn() const { return !retarget; }
    /// Its channels of morph weights, naming the target's nodes.
    Span<const Channel> Morphs() const { return morphs; }

    /// Makes Baked usable. Not for parallel jobs.
    const BakedClip& Bake() { return baked ? *baked : BakeNow(); }
    const BakedClip& Baked() const { return *baked; }

    /// Null when no node of the clip can carry the entity. Not for parallel jobs.
    const RootPath* RootPathFor(StringView node, RootSearch search);

private:
    struct KnownRoot {
        String node;
        RootSearch search;
        std::optional<RootPath> path;
    };

    const BakedClip& BakeNow();

    const Model &model, &target;
    const Clip& clip;
    Retarget* retarget;
    std::vector<Channel> morphs;
    std::optional<BakedClip> baked;
    std::list<KnownRoot> roots;
};

} // namespace xg::gameplay
