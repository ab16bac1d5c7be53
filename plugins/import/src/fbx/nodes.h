// FBX's hierarchy, and how its pivots, units and axes become a plain pose for each node.
#pragma once

#include "document.h"

#include <xg/assets/model.h>

namespace xg::importer::fbx {

/// What a take animates of a node, in the file's own terms.
struct Motion {
    Vec3 translation;
    Quat rotation;
    Vec3 scaling{1, 1, 1};
};

/// How the engine's axes of a node differ from the file's.
struct Reframing {
    Quat turn;       ///< makes a camera or light look along -Z
    float scale = 1; ///< cancels the scale by which Blender makes metres of centimetres, so that bones have none
};

struct Node {
    /// How the parent's scale reaches it. These are the values of InheritType.
    enum class Inheritance { AlongOwnAxes, Whole, None };

    const Object* object = nullptr;
    uint32_t parent = kNoIndex;
    Motion rest;
    Reframing reframing;
    Inheritance inheritance = Inheritance::Whole;
    int rotationOrder = 0;
    Quat preRotation, postRotation;
    Vec3 rotationOffset, rotationPivot, scalingOffset, scalingPivot;

    /// From "Lcl Rotation", in degrees.
    Quat RotationOf(Vec3 angles) const;
};

class Hierarchy {
public:
    Hierarchy(Job& job, const Document& document);

    NodePose PoseOf(uint32_t index, const Motion& motion, Vec3 parentScaling) const;
    NodePose RestPoseOf(uint32_t index) const;
    /// From the file's vertices to the node's space, in metres. Children do not inherit it.
    Mat4 PlacementOfMesh(uint32_t index) const;
    /// From a cluster's Transform, which leads from the space of the mesh's node to that of the joint.
    Mat4 InverseBindOf(uint32_t joint, Mat4 transform) const;

    /// Each before its children. The first is the root, which turns the file's axes into the engine's.
    std::vector<Node> nodes;
    std::map<const Object*, uint32_t> places;

private:
    void Add(const Object& model, uint32_t parent);

    const Document& document;
};

} // namespace xg::importer::fbx
