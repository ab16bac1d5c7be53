// Root motion: the level travel and the turning of one node of a clip.
#pragma once

#include "baked_clip.h"

#include <optional>

namespace xg::gameplay {

class BoundClip;

/// Which node carries the entity, when none is named.
enum class RootSearch : uint8_t {
    HighestPositioned, ///< the highest with keys for its position, whether or not they differ
    HighestMoving,     ///< the highest, down to where the skeleton branches, that ends elsewhere or turned
};

struct RootStep {
    Vec3 travel;    ///< along the axes that the entity has after the turn
    float turn = 0; ///< in radians about Y
};

class RootPath {
public:
    static std::optional<RootPath> Find(BoundClip& clip, StringView name, RootSearch search);

    uint32_t Node() const { return node; }
    /// Between two times, with so many ends of the clip between them.
    RootStep Step(float from, float to, float laps) const;
    /// Takes out of the node's pose at that time what the entity has been given.
    void Pin(NodePose& pose, float time) const;

private:
    RootPath(BoundClip& clip, uint32_t carrier, RootSearch search);

    NodePose PoseAt(float time) const;
    Vec3 LevelAt(float time) const;
    float YawAt(float time) const;
    void FindYaws();
    bool Travels() const;

    const Model* model;
    float duration;
    uint32_t node;
    /// A borrowed clip is sampled from the first, and the model's own from the node's channels, renamed to node 0.
    const BakedClip* baked = nullptr;
    std::vector<Channel> channels;

    Mat4 toModel, fromModel; ///< of the node's parent
    Quat parentRotation;
    Vec3 start, stride;
    std::vector<float> times, yaws; ///< empty for a clip that ends facing as it began
};

} // namespace xg::gameplay
