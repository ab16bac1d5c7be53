// A whole model as one component of a scene's entity. <xg/render/model_parts.h> makes the entities for it.
#pragma once

#include <xg/base/growth.h>
#include <xg/base/ids.h>
#include <xg/math/color.h>
#include <xg/reflect/type_desc.h>

namespace xg {

struct Model;

/// Shows a whole model here. The engine gives this entity a ModelInstance, and keeps an entity for each node below it.
XG_STRUCT() struct PlacedModel {
    XG_FIELD(meta=Replicated) AssetRef<Model> model;
    XG_FIELD(meta=Replicated) Color tint; ///< of all its meshes
    Reserved<32> reserved{};
};

/// Makes this entity a child of a bone. Its parent must be the model's root, and its Transform is then relative to the
/// bone.
XG_STRUCT() struct BoneAttachment {
    XG_FIELD(meta=Replicated) Text bone;
    Reserved<16> reserved{};
};

/// The engine's, beside a PlacedModel: what the nodes were made from.
XG_STRUCT() struct PlacedNodes {
    XG_FIELD() uint64_t digest = 0; ///< of the model's nodes
    XG_FIELD() Color tint;
    Reserved<16> reserved{};
};

/// The engine's, on each node of a PlacedModel. The node is destroyed with its root.
XG_STRUCT() struct PlacedNode {
    XG_FIELD() Entity root;
    Reserved<8> reserved{};
};

} // namespace xg

#include <xg/scene/placed_model.generated.h>
