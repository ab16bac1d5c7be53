// What a character's pose takes from beyond its own clips: other files, targets in the world, and the game's writes.
#pragma once

#include <xg/assets/model.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/type_desc.h>
#include <xg/scene/components.h>

namespace xg {

/// On the root of a model: files to search, in order, for a clip that the model lacks. Bones are matched by name.
XG_STRUCT() struct ClipSources {
    XG_FIELD(meta=Replicated) List<AssetRef<Model>> files;
    Reserved<16> reserved{};
};

/// Beside an Animator with root motion: the turning is left here, and does not turn the entity.
XG_STRUCT() struct RootTurn {
    XG_FIELD() float angle = 0; ///< in the latest update, in radians about the entity's Y
    Reserved<16> reserved{};
};

/// How a LimbIk turns the hand or foot.
XG_ENUM() enum class LimbEnd : uint8_t {
    Follow, ///< it turns with the limb
    Keep,   ///< it points as the clip has it, so a foot stays flat
    Match,  ///< it takes the rotation of the target entity
};

/// Bends an arm or a leg so that its end reaches a point. It goes on the root of a model, or on a child of the root.
XG_STRUCT() struct LimbIk {
    XG_FIELD(meta=Replicated) Text bone; ///< the hand or foot
    XG_FIELD(meta=Replicated) Text middle;    ///< the bone that starts at the elbow or knee; none means the parent of `bone`
    XG_FIELD(meta=Replicated) Text upper; ///< the bone that starts at the shoulder or hip; none means the parent of `middle`
    XG_FIELD(meta=Replicated) Entity target;
    XG_FIELD(meta=Replicated) Vec3 position; ///< in the target's space, or with no target in the world
    XG_FIELD(meta=Replicated) Entity pole;   ///< the elbow or knee points at it; with none, it points as in the clip
    XG_FIELD(meta=Replicated, range=(0, 1)) float weight = 1;
    XG_FIELD(meta=Replicated) LimbEnd end = LimbEnd::Follow;
    Reserved<32> reserved{};
};

/// Turns a bone to face a point. It goes on the root of a model, or on a child of the root.
XG_STRUCT() struct LookIk {
    XG_FIELD(meta=Replicated) Text bone;
    XG_FIELD(meta=Replicated) Entity target;
    XG_FIELD(meta=Replicated) Vec3 position; ///< in the target's space, or with no target in the world
    XG_FIELD(meta=Replicated, range=(0, 1)) float weight = 1;
    XG_FIELD(meta=Replicated, range=(0, 3.1416)) float maxAngle = 1.4f; ///< in radians, from where the clip has it face
    XG_FIELD(meta=Replicated, range=(1, 16)) uint32_t boneCount = 1;    ///< the bone shares the turn with those above it
    XG_FIELD(meta=Replicated) Vec3 forward = {0, 0, 1}; ///< where the bone faces at rest, along the model's axes
    Reserved<32> reserved{};
};

/// The engine's, on a bone that no clip moves and that LateUpdate wrote to. The next tick's animation undoes that
/// write.
XG_STRUCT() struct LateBoneWrite {
    XG_FIELD() Transform before;
    XG_FIELD() Transform after;
    Reserved<8> reserved{};
};

} // namespace xg

#include <xg/gameplay/rigging.generated.h>
