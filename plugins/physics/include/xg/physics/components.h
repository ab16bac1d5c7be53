// What makes an entity physical. Each also needs a Transform, whose scale applies to the shape.
#pragma once

#include <xg/assets/model.h>
#include <xg/reflect/annotations.h>

namespace xg {

inline constexpr uint32_t kPhysicsLayerCount = 32;

XG_ENUM() enum class Shape : uint8_t {
    Box,
    Sphere,
    Capsule,     ///< upright
    Convex,      ///< the hull of a mesh or model
    Mesh,        ///< the triangles of a mesh or model; not for dynamic bodies
    HeightField, ///< ground, from the entity's HeightField; not for dynamic bodies
};

/// Alone, it makes a static body. Below a dynamic body it is a part of that, and below a kinematic one it is kinematic.
XG_STRUCT() struct Collider {
    XG_FIELD() Shape shape = Shape::Box;
    XG_FIELD() Vec3 size = {1, 1, 1}; ///< of a box or height field
    XG_FIELD() float radius = 0.5f;   ///< of a sphere or capsule
    XG_FIELD() float height = 2;      ///< of a capsule, with its ends
    XG_FIELD() AssetRef<Mesh> mesh;
    XG_FIELD() Vec3 offset;
    XG_FIELD(range=(0, 10)) float friction = 0.5f;
    XG_FIELD(range=(0, 1)) float bounce = 0;
    XG_FIELD(range=(0, 31)) uint8_t layer = 0;
    XG_FIELD() bool trigger = false;        ///< stops nothing, and reports what enters and leaves
    XG_FIELD() bool reportContacts = false; ///< a pair is reported when either asks
    /// Fits the shape to this whole model, at rest, in place of `size`, `radius`, `height` and `mesh`.
    XG_FIELD() AssetRef<Model> model;
    Reserved<8> reserved{};

    friend bool operator==(const Collider&, const Collider&) = default;
};

/// The heights of a Collider whose shape is HeightField: a grid that covers its `size.x` and `size.z`, centred on the
/// entity. Each height is multiplied by `size.y`. Rows run along +X, and the first is at -Z.
XG_STRUCT() struct HeightField {
    XG_FIELD() AssetRef<Texture> picture;          ///< its red gives heights from 0 to 1, in place of the next two
    XG_FIELD(range=(0, 4096)) uint32_t columns = 0; ///< how many heights are in a row; zero for a square
    XG_FIELD() List<float> heights;
    Reserved<16> reserved{};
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
    XG_FIELD() bool fast = false; ///< it cannot pass through thin things; if kinematic, no move is taken for a teleport

    // In world space. Each step writes these two, and a game may too.
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 velocity;
    XG_FIELD(meta=Replicated, quantize=0.01) Vec3 angularVelocity;
    // Applied over the next step, then cleared.
    XG_FIELD() Vec3 force;
    XG_FIELD() Vec3 torque;

    XG_FIELD() alignas(8) bool lockX = false; ///< it does not move along the world's X
    XG_FIELD() bool lockY = false;            ///< it does not move along the world's Y
    XG_FIELD() bool lockZ = false;            ///< it does not move along the world's Z
    XG_FIELD() bool lockRotationX = false;    ///< it does not turn about the world's X
    XG_FIELD() bool lockRotationY = false;    ///< it does not turn about the world's Y
    XG_FIELD() bool lockRotationZ = false;    ///< it does not turn about the world's Z
    Reserved<8> reserved{};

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
    /// The velocity of what it stands on. In the air it keeps the level part, until it meets a wall.
    XG_FIELD(meta=Replicated, quantize=0.01) alignas(8) Vec3 carried;

    XG_FIELD(meta=Replicated) bool crouch = false;     ///< asks it to crouch
    XG_FIELD(meta=Replicated) bool crouching = false;  ///< whether it does; it stands up only where there is room
    XG_FIELD(range=(0, 100)) uint8_t crouchPercent = 0; ///< of its height, while it crouches; zero means 50
    XG_FIELD() bool reportContacts = false;            ///< reports all that it touches, the ground included
};

XG_ENUM() enum class JointKind : uint8_t {
    Fixed,
    Hinge, ///< turns about the axis
    Distance,
    Slider, ///< slides along the axis, and does not turn
    Cone,   ///< a ball and socket: the axis leans, and the body twists about it
};

XG_ENUM() enum class JointMotor : uint8_t {
    Off,
    Speed,    ///< keeps `target` radians or metres a second
    Position, ///< goes to `target` radians or metres, and holds it
};

/// Joins two bodies as they stand when it is added, or when more than its motor is changed. It may be on any entity.
XG_STRUCT() struct Joint {
    XG_FIELD() JointKind kind = JointKind::Fixed;
    XG_FIELD() Entity body;
    XG_FIELD() Entity other;     ///< null for the world itself
    XG_FIELD() Vec3 anchor;      ///< in metres, along the body's axes
    XG_FIELD() Vec3 axis = kUp;  ///< of a hinge, slider or cone, likewise
    XG_FIELD() Vec3 otherAnchor; ///< the far end of a distance joint, along the other's axes
    XG_FIELD() bool limited = false;
    XG_FIELD() float min = 0;        ///< when limited: a hinge's angle, a slider's travel, or a distance
    XG_FIELD() float max = 0;        ///< likewise, or the angle by which a cone's axis may lean
    XG_FIELD() bool collide = false; ///< whether the two still hit each other
    XG_FIELD(range=(0, 3.142)) alignas(8) float twist = 0; ///< how far a cone may twist each way; zero for no limit

    XG_FIELD() JointMotor motor = JointMotor::Off; ///< of a hinge, slider or cone
    XG_FIELD() float target = 0;   ///< about or along the axis; positions count from where the bodies were joined
    XG_FIELD() float strength = 0; ///< the motor's greatest force or torque; zero for no limit
    XG_FIELD() Vec3 aim; ///< where a cone's Position motor points the axis, along the other's axes; zero for as joined
    Reserved<32> reserved{};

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
