// What the simulation was last told. Comparing with these finds real changes, and a snapshot rebuilds from them.
#pragma once

#include "fitting.h"

#include <xg/physics/components.h>
#include <xg/scene/components.h>

namespace xg::physics {

XG_ENUM() enum class BodyKind : uint8_t { Static, Kinematic, Dynamic, Character };

/// A move that the game wrote.
XG_STRUCT() struct Stride {
    XG_FIELD() Vec3 shift;
    XG_FIELD() float turn = 0;
    XG_FIELD() float change = 0; ///< in metres, from the stride before; set once a kinematic body has taken it
};

/// Its place in the list, and its sequence number, are Jolt's id for it.
XG_STRUCT() struct BodyRecord {
    XG_FIELD() Entity entity; ///< null in a free slot
    XG_FIELD() uint8_t sequence = 0;
    XG_FIELD() BodyKind kind = BodyKind::Static;
    XG_FIELD() Collider collider;
    XG_FIELD() RigidBody body;
    XG_FIELD() Character character;
    XG_FIELD() Transform local;
    XG_FIELD() Transform pose;         ///< in world space
    XG_FIELD() uint32_t teleports = 0; ///< its own and its ancestors'
    XG_FIELD() Stride stride;          ///< for the coming step
    XG_FIELD() Stride lastStride;
};

/// Jolt has no dynamic body that is locked in every way, so such a one is kinematic.
inline bool IsWhollyLocked(const RigidBody& body) {
    const bool cannotTurn = body.lockRotation || (body.lockRotationX && body.lockRotationY && body.lockRotationZ);
    return cannotTurn && body.lockX && body.lockY && body.lockZ;
}

/// What a slot holds once that body has gone.
inline BodyRecord VacancyAfter(const BodyRecord& gone) { return {.sequence = static_cast<uint8_t>(gone.sequence + 1)}; }

XG_STRUCT() struct PartRecord {
    XG_FIELD() uint32_t slot = 0; ///< of its body; only in a snapshot
    XG_FIELD() Entity entity;
    XG_FIELD() Collider collider;
    XG_FIELD() Transform place; ///< in the space of the body's entity
};

/// Of a 2D polygon, in metres.
XG_STRUCT() struct CornerRecord {
    XG_FIELD() uint32_t slot = 0; ///< of its body; only in a snapshot
    XG_FIELD() uint32_t part = 0;
    XG_FIELD() Vec2 point;
};

/// In a snapshot, where the heights of all fields are in one list.
XG_STRUCT() struct FieldRecord {
    XG_FIELD() uint32_t slot = 0;
    XG_FIELD() AssetRef<Texture> picture;
    XG_FIELD() uint32_t columns = 0;
    XG_FIELD() uint32_t heightCount = 0;
};

/// Relative to a body's centre of mass.
XG_STRUCT() struct JointEnd {
    XG_FIELD() uint32_t body = 0; ///< Jolt's id, which is invalid for the world
    XG_FIELD() Vec3 point;
    XG_FIELD() Vec3 axis;
    XG_FIELD() Vec3 normal;
};

XG_STRUCT() struct JointRecord {
    XG_FIELD() Entity entity;
    XG_FIELD() Joint joint;
    XG_FIELD() JointEnd ends[2];
    XG_FIELD() float length = 0;
};

/// Two bodies that have been reported as touching.
XG_STRUCT() struct TouchRecord {
    XG_FIELD() uint64_t bodies = 0; ///< both ids, the lower first
    XG_FIELD() int32_t parts = 0;   ///< how many pairs of parts Jolt's solver holds; none while both sleep
    XG_FIELD() Contact began;
};

} // namespace xg::physics

#include "records.generated.h"
