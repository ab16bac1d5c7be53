// A node hierarchy with its skins, clips, cameras and lights. Everything refers to a node by index: names may repeat.
#pragma once

#include <xg/assets/mesh.h>

namespace xg {

inline constexpr uint32_t kNoIndex = UINT32_MAX;

struct NodePose {
    Vec3 position;
    Quat rotation;
    Vec3 scale{1, 1, 1};

    constexpr Mat4 Matrix() const { return Mat4::Compose(position, rotation, scale); }
};

struct ModelNode {
    StringView name;
    uint32_t parent = kNoIndex; ///< always less than the node's own index
    NodePose pose;              ///< at rest, relative to the parent
    AssetRef<Mesh> mesh;
    uint32_t skin = kNoIndex, camera = kNoIndex, light = kNoIndex;
    uint32_t firstWeight = 0, weightCount = 0; ///< the node's share of Model::morphWeights
};

/// A skinned vertex is placed by world(joints[j]) * inverseBinds[j] alone; its own node's transform is ignored.
struct Skin {
    Span<const uint32_t> joints;
    Span<const Mat4> inverseBinds;
};

enum class ChannelTarget : uint32_t { Position, Rotation, Scale, MorphWeights };
enum class Interpolation : uint32_t { Linear, Step, CubicSpline };

struct Channel {
    uint32_t node = 0;
    ChannelTarget target = ChannelTarget::Position;
    Interpolation interpolation = Interpolation::Linear;
    Span<const float> times; ///< seconds, in order
    /// One value a key; for a spline, its in-tangent, value and out-tangent.
    Span<const float> values;
};

struct Clip {
    StringView name;
    float duration = 0;
    Span<const Channel> channels;
};

/// Looks along its node's -Z.
struct ModelCamera {
    bool orthographic = false;
    float verticalFieldOfView = 1; ///< radians
    float halfHeight = 1;          ///< when orthographic
    float aspect = 0;              ///< zero for the window's
    float zNear = 0.1f, zFar = kInfinity;
};

/// Shines along its node's -Z.
struct ModelLight {
    enum class Kind : uint32_t { Directional, Point, Spot };
    Kind kind = Kind::Point;
    Color color;
    float intensity = 1; ///< lux for a directional light, otherwise candela
    float range = kInfinity;
    float innerAngle = 0, outerAngle = kPi / 4; ///< from the axis
};

struct Model {
    Span<const ModelNode> nodes;
    Span<const Skin> skins;
    Span<const Clip> clips;
    Span<const ModelCamera> cameras;
    Span<const ModelLight> lights;
    Span<const float> morphWeights; ///< at rest
    Box bounds;                     ///< of the meshes at rest, skinned
    Reserved<64> reserved{};

    /// The first clip of that name, or null.
    const Clip* FindClip(StringView name) const {
        for (const Clip& clip : clips)
            if (clip.name == name) return &clip;
        return nullptr;
    }
};

} // namespace xg

/// Overwrites what the clip animates, and leaves the rest. The spans match Model::nodes and Model::morphWeights; what
/// a shorter one has no room for is skipped. A time outside the clip holds its first or last key. Allocates nothing.
XG_API void xg_clip_sample(const xg::Model* model, const xg::Clip* clip, float time, xg::Span<xg::NodePose> poses,
                           xg::Span<float> morphWeights);

namespace xg {

inline void SampleClip(const Model& model, const Clip& clip, float time, Span<NodePose> poses,
                       Span<float> morphWeights = {}) {
    xg_clip_sample(&model, &clip, time, poses, morphWeights);
}

/// Each node's matrix relative to the model, from a pose for every node.
inline void ComposeNodes(const Model& model, Span<const NodePose> poses, Span<Mat4> matrices) {
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        const uint32_t parent = model.nodes[node].parent;
        matrices[node] = parent == kNoIndex ? poses[node].Matrix() : matrices[parent] * poses[node].Matrix();
    }
}

} // namespace xg
