#include "nodes.h"

namespace xg::importer::fbx {
namespace {

constexpr Vec3 kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

Quat FromDegrees(Vec3 angles, int order = 0) {
    constexpr int kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    Quat rotation;
    for (const int axis : kOrders[order >= 0 && order < 6 ? order : 0])
        rotation = Quat::FromAxisAngle(kAxes[axis], Dot(angles, kAxes[axis]) * (kPi / 180)) * rotation;
    return rotation;
}

NodePose TurnToEngineAxes(const Properties& settings) {
    const auto direction = [&](const std::string& name, int usual) {
        const int axis = settings.Choice(name, usual);
        if (axis < 0 || axis > 2) Refuse(Code::InvalidData, "its {} is {}, and must be 0, 1 or 2", name, axis);
        const Vec3 along = kAxes[axis] * (settings.Choice(name + "Sign", 1) < 0 ? -1.0f : 1.0f);
        return Vec4{along.x, along.y, along.z, 0};
    };
    const Mat4 turn =
        Transpose({{direction("CoordAxis", 0), direction("UpAxis", 1), direction("FrontAxis", 2), {0, 0, 0, 1}}});
    if (Determinant3(turn) == 0) Refuse(Code::InvalidData, "two of its UpAxis, FrontAxis and CoordAxis are the same");
    NodePose pose;
    Decompose(turn, pose.position, pose.rotation, pose.scale);
    return pose;
}

bool IsOfSkeleton(const Object& model) {
    return model.variety == "LimbNode" || !model.Parts("Model", "LimbNode").empty();
}

/// The scale under which a child of a scaled parent keeps its own size along its own axes.
Vec3 WithoutParents(Vec3 scaling, Quat rotation, Vec3 parentScaling) {
    const auto stretch = [&](int axis) {
        const float length = Length(parentScaling * (rotation * kAxes[axis]));
        return length > 1e-12f ? length : 1.0f;
    };
    return {scaling.x / stretch(0), scaling.y / stretch(1), scaling.z / stretch(2)};
}

Vec3 Magnitudes(Vec3 v) { return Max(v, -v); }

} // namespace

Quat Node::RotationOf(Vec3 angles) const { return FromDegrees(angles, rotationOrder); }

Hierarchy::Hierarchy(Job& job, const Document& document) : document(document) {
    constexpr size_t kDeepest = 1024, kMostNodes = size_t{1} << 20;
    struct Waiting {
        const Object* model;
        uint32_t parent;
        size_t depth;
    };
    std::vector<Waiting> waiting = {{&document.Root(), kNoIndex, 0}};
    while (!waiting.empty()) {
        const auto [model, parent, depth] = waiting.back();
        waiting.pop_back();
        if (depth > kDeepest)
            Refuse(Code::LimitExceeded, "a node is its own ancestor, or is past the limit of {} deep", kDeepest);
        const auto index = static_cast<uint32_t>(nodes.size());
        job.Spend(model->parts.size() * sizeof(Object::Link)); // bounds the time, as a model may have many parents
        Add(*model, parent);
        const std::vector<const Object*> children = model->Parts("Model");
        for (size_t at = children.size(); at-- > 0;) {
            // Assimp leaves out these handles of a rig, and the two lists of nodes must agree.
            const bool isHandle = children[at]->variety == "IKEffector" || children[at]->variety == "FKEffector";
            if (!isHandle) waiting.push_back({children[at], index, depth + 1});
        }
        if (nodes.size() + waiting.size() > kMostNodes)
            Refuse(Code::LimitExceeded, "its nodes are past the limit of {}", kMostNodes);
    }
}

void Hierarchy::Add(const Object& model, uint32_t parent) {
    const Properties& properties = model.properties;
    Node node{.object = &model, .parent = parent};
    if (properties.Choice("RotationActive", 1)) {
        node.rotationOrder = properties.Choice("RotationOrder");
        node.preRotation = FromDegrees(properties.Vector("PreRotation"));
        node.postRotation = FromDegrees(properties.Vector("PostRotation"));
    }
    node.rotationOffset = properties.Vector("RotationOffset");
    node.rotationPivot = properties.Vector("RotationPivot");
    node.scalingOffset = properties.Vector("ScalingOffset");
    node.scalingPivot = properties.Vector("ScalingPivot");
    node.inheritance = static_cast<Node::Inheritance>(Clamp(properties.Choice("InheritType", 1), 0, 2));
    node.rest = {properties.Vector("Lcl Translation"), node.RotationOf(properties.Vector("Lcl Rotation")),
                 properties.Vector("Lcl Scaling", {1, 1, 1})};

    if (parent != kNoIndex && model.Parts("Geometry").empty()) {
        // In the file, a camera looks along +X and a light along -Y.
        if (!model.Parts("NodeAttribute", "Camera").empty()) node.reframing.turn = FromDegrees({0, -90, 0});
        if (!model.Parts("NodeAttribute", "Light").empty()) node.reframing.turn = FromDegrees({-90, 0, 0});
        const bool undoesUnit = Distance(node.rest.scaling * document.unit, {1, 1, 1}) < 1e-3f;
        const bool inheritsThat = nodes[parent].reframing.scale != 1 && node.inheritance != Node::Inheritance::None;
        if ((undoesUnit && IsOfSkeleton(model)) || inheritsThat) node.reframing.scale = document.unit;
    }
    places.emplace(&model, static_cast<uint32_t>(nodes.size()));
    nodes.push_back(node);
}

NodePose Hierarchy::PoseOf(uint32_t index, const Motion& motion, Vec3 parentScaling) const {
    const Node& node = nodes[index];
    const Quat rotation = Normalize(node.preRotation * motion.rotation * Inverse(node.postRotation));
    const Vec3 shiftByScaling = node.scalingOffset + node.scalingPivot - motion.scaling * node.scalingPivot;
    const Vec3 position = motion.translation + node.rotationOffset + node.rotationPivot +
                          rotation * (shiftByScaling - node.rotationPivot);
    Vec3 scale = motion.scaling;
    const bool isEven = parentScaling.x == parentScaling.y && parentScaling.y == parentScaling.z;
    if (node.inheritance == Node::Inheritance::None) scale = WithoutParents(scale, rotation, parentScaling);
    if (node.inheritance == Node::Inheritance::AlongOwnAxes && !isEven)
        scale = WithoutParents(scale * Magnitudes(parentScaling), rotation, parentScaling);

    const Reframing &own = node.reframing, &parents = nodes[node.parent].reframing;
    if (own.turn != Quat{}) scale = Magnitudes(Inverse(own.turn) * scale);
    return {Inverse(parents.turn) * position * (document.unit / parents.scale),
            Inverse(parents.turn) * rotation * own.turn, scale * (own.scale / parents.scale)};
}

NodePose Hierarchy::RestPoseOf(uint32_t index) const {
    const Node& node = nodes[index];
    if (node.parent == kNoIndex) return TurnToEngineAxes(document.settings);
    return PoseOf(index, node.rest, nodes[node.parent].rest.scaling);
}

Mat4 Hierarchy::PlacementOfMesh(uint32_t index) const {
    const Properties& properties = nodes[index].object->properties;
    return Mat4::Compose(properties.Vector("GeometricTranslation") * document.unit,
                         FromDegrees(properties.Vector("GeometricRotation")),
                         properties.Vector("GeometricScaling", {1, 1, 1}) * document.unit);
}

Mat4 Hierarchy::InverseBindOf(uint32_t joint, Mat4 transform) const {
    const Vec3 position = transform.Position() * document.unit;
    transform.columns[3] = {position.x, position.y, position.z, 1};
    const Reframing& reframing = nodes[joint].reframing;
    return Mat4::Compose({}, Inverse(reframing.turn), Vec3{1, 1, 1} / reframing.scale) * transform;
}

} // namespace xg::importer::fbx
