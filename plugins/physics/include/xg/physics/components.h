// What makes an entity physical. Each also needs a Transform, whose scale applies to the shape.
#pragma once

#include <xg/assets/mesh.h>
#include <xg/reflect/annotations.h>

namespace xg {

inline constexpr uint32_t kPhysicsLayerCount = 32;

XG_ENUM() enum class Shape : uint8_t {
    Box,
    Sphere,
    Capsule, ///< upright
    Convex,  ///< the hull of a mesh
    Mesh,    ///< a mesh's own triangles; not for dynamic bodies
};

/// Alone, it makes a static body.
XG_STRUCT() struct Collider {
    XG_FIELD() Shape shape = Shape::Box;
    XG_FIELD() Vec3 size = {1, 1, 1}; ///< of a box
    XG_FIELD() float radius = 0.5f;   ///< of a sphere or capsule
    XG_FIELD() float height = 2;      ///< of a capsule, with its ends
    XG_FIELD() AssetRef<Mesh> mesh;
    XG_FIELD() Vec3 offset;
    XG_FIELD(range=(0, 10)) float friction = 0.5f;
    XG_FIELD(range=(0, 1)) float bounce = 0;
    XG_FIELD(range=(0, 31)) uint8_t layer = 0;
    XG_FIELD() bool trigger = false;        ///< stops nothing, and reports what enters and leaves
    XG_FIELD() bool reportContacts = false; ///< a pair is reported when either asks
    Reserved<16> reserved{};

    friend bool operator==(const Collider&, const Collider&) = default;
};

XG_ENUM() enum class Motion : uint8_t {
    Dynamic,
    Kinematic, ///< follows its Transform, pushing and carrying others
};

/// Lets a Collider move. Writing the Transform of a dynamic body teleports it.
XG_STRUCT() struct RigidBody {
    XG_FIELD() Motion motion = Motion::Dynamic;
    XG_FIELD(range=(0.001, 1000000)) float mass = 1;
    XG_FIELD() float gravityScale = 1;
    XG_FIELD(range=(0, 100)) float drag = 0.05f;
    XG_FIELD(range=(0, 100)) float angularDrag = 0.05f;
    XG_FIELD() bool lockRotation = false;
    XG_FIELD() bool fast = false; ///< sweeps its path, so that it cannot pass through thin things

    // In world space. Each step writes these two, and a game may too.
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 velocity;
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 angularVelocity;
    // Applied over the next step, then cleared.
    XG_FIELD() Vec3 force;
    XG_FIELD() Vec3 torque;
    Reserved<16> reserved{};

    friend bool operator==(const RigidBody&, const RigidBody&) = default;
};

/// An upright capsule that walks, with its feet at the Transform's position. It takes the place of a Collider, and
/// ignores rotation and scale.
XG_STRUCT() struct Character {
    XG_FIELD(range=(0.01, 100)) float radius = 0.35f;
    XG_FIELD(range=(0.02, 200)) float height = 1.8f;
    XG_FIELD(range=(0, 1.571)) float maxSlope = 0.8f; ///< in radians
    XG_FIELD(range=(0, 100)) float stepHeight = 0.35f;
    XG_FIELD() float gravityScale = 1;
    XG_FIELD(range=(0, 1000000)) float strength = 400; ///< the most force with which it pushes bodies
    XG_FIELD(range=(0, 31)) uint8_t layer = 0;

    // What the game asks for.
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 move; ///< level velocity, relative to the ground
    XG_FIELD() float jump = 0;                         ///< an upward speed to take at the next step, which clears it

    // What the latest step found.
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 velocity;
    XG_FIELD(meta=Replicated) bool grounded = false;
    XG_FIELD() Entity ground;
    Reserved<16> reserved{};
};

XG_ENUM() enum class JointKind : uint8_t { Fixed, Hinge, Distance };

/// Joins two bodies as they stand when it is added or changed. It may be on any entity.
XG_STRUCT() struct Joint {
    XG_FIELD() JointKind kind = JointKind::Fixed;
    XG_FIELD() Entity body;
    XG_FIELD() Entity other;     ///< null for the world itself
    XG_FIELD() Vec3 anchor;      ///< in metres, along the body's axes
    XG_FIELD() Vec3 axis = kUp;  ///< of a hinge, likewise
    XG_FIELD() Vec3 otherAnchor; ///< the far end of a distance joint, along the other's axes
    XG_FIELD() bool limited = false;
    XG_FIELD() float min = 0; ///< when limited: a hinge's angle, or a distance, which otherwise stays as it is
    XG_FIELD() float max = 0;
    XG_FIELD() bool collide = false; ///< whether the two still hit each other
    Reserved<64> reserved{};

    friend bool operator==(const Joint&, const Joint&) = default;
};

XG_STRUCT() struct LayerPair {
    XG_FIELD(range=(0, 31)) uint8_t a = 0;
    XG_FIELD(range=(0, 31)) uint8_t b = 0;
};

/// The "physics" of project.json.
XG_STRUCT() struct PhysicsConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD() Vec3 gravity = {0, -9.81f, 0};
    XG_FIELD(range=(1, 4000000)) uint32_t maxBodies = 16384;
    XG_FIELD() Array<LayerPair> passThrough; ///< layers that ignore each other
};

XG_ENUM() enum class ContactKind : uint8_t { Began, Ended };

XG_STRUCT() struct Contact {
    XG_FIELD() ContactKind kind = ContactKind::Began;
    XG_FIELD() bool trigger = false;
    XG_FIELD() Entity a; ///< the one with the lower index; either may be dead when a contact has ended
    XG_FIELD() Entity b;
    // When it began:
    XG_FIELD() Vec3 point;
    XG_FIELD() Vec3 normal;     ///< from a toward b
    XG_FIELD() float speed = 0; ///< at which they were closing

    /// The one that is not `entity`; null when neither is.
    Entity Other(Entity entity) const { return entity == a ? b : entity == b ? a : Entity(); }
};

} // namespace xg

#include <xg/physics/components.generated.h>
