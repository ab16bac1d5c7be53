// What makes an entity physical in a 2D game. Lengths are in pixels, Y is up, and angles are radians, anticlockwise.
// Each also needs a Transform, of which physics ignores the z.
#pragma once

#include <xg/physics/components.h>

namespace xg {

XG_ENUM() enum class Shape2D : uint8_t {
    Box,
    Circle,
    Capsule, ///< upright
    Polygon, ///< convex or concave
    Terrain, ///< the pieces that a tile map, or other code, gave the entity; not for dynamic bodies
};

/// Alone, it makes a static body. Below a dynamic body it is a part of that, and below a kinematic one it is kinematic.
XG_STRUCT() struct Collider2D {
    XG_FIELD() Shape2D shape = Shape2D::Box;
    XG_FIELD() Vec2 size = {16, 16}; ///< of a box
    XG_FIELD() float radius = 8;     ///< of a circle or capsule
    XG_FIELD() float height = 32;    ///< of a capsule, with its ends
    XG_FIELD() List<Vec2> points;    ///< the corners of a polygon, either way round; its sides may not cross
    XG_FIELD() Vec2 offset;
    XG_FIELD(range=(0, 10)) float friction = 0.5f;
    XG_FIELD(range=(0, 1)) float bounce = 0;
    XG_FIELD(range=(0, 31)) uint8_t layer = 0;
    XG_FIELD() bool oneWay = false;         ///< stops only what comes down on its top
    XG_FIELD() bool trigger = false;        ///< stops nothing, and reports what enters and leaves
    XG_FIELD() bool reportContacts = false; ///< a pair is reported when either asks
    Reserved<24> reserved{};
};

/// Lets a Collider2D move. Writing the Transform of a dynamic body teleports it.
XG_STRUCT() struct RigidBody2D {
    XG_FIELD() Motion motion = Motion::Dynamic;
    XG_FIELD(range=(0.001, 1000000)) float mass = 1;
    XG_FIELD() float gravityScale = 1;
    XG_FIELD(range=(0, 100)) float drag = 0;
    XG_FIELD(range=(0, 100)) float angularDrag = 0.05f;
    XG_FIELD() bool lockRotation = false;
    XG_FIELD() bool lockX = false; ///< it does not move sideways
    XG_FIELD() bool lockY = false; ///< it does not move up or down
    XG_FIELD() bool fast = false;  ///< for a kinematic body: no move is taken for a teleport

    // Each step writes these two, and a game may too.
    XG_FIELD(meta=Replicated, quantize=0.1) Vec2 velocity;              ///< in pixels a second
    XG_FIELD(meta=Replicated, quantize=0.01) float angularVelocity = 0; ///< in radians a second
    // Applied over the next step, then cleared.
    XG_FIELD() Vec2 force;
    XG_FIELD() float torque = 0;
    Reserved<24> reserved{};
};

/// An upright box that runs and jumps, with the middle of its feet at the Transform's position. It takes the place of
/// a Collider2D, and ignores rotation and scale.
XG_STRUCT() struct Character2D {
    XG_FIELD() Vec2 size = {12, 24};
    XG_FIELD(range=(0, 1.5)) float maxSlope = 0.87f;   ///< the steepest ground that it stands on, in radians
    XG_FIELD(range=(0, 10000)) float stepHeight = 2;   ///< the highest ledge that it walks onto
    XG_FIELD(meta=Replicated) float gravityScale = 1; ///< with no gravity it follows `move` in both directions
    XG_FIELD(range=(0, 1000000)) float maxFall = 0;    ///< its greatest downward speed; zero for no limit
    XG_FIELD(range=(0, 1000000)) float mass = 1;       ///< with which it weighs on a dynamic body
    XG_FIELD(min=0) float strength = 20000;           ///< the most force with which it pushes bodies
    XG_FIELD(range=(0, 31)) uint8_t layer = 0;
    XG_FIELD() bool reportContacts = false; ///< reports all that it touches, the ground included

    // What the game asks for.
    XG_FIELD(meta=Replicated, quantize=0.1) Vec2 move; ///< velocity, relative to the ground; y counts only with no gravity
    XG_FIELD() float jump = 0;        ///< an upward speed to take at the next step, which clears it
    XG_FIELD() bool drop = false;     ///< falls through the one-way platform that it is on; the next step clears it

    // What the latest step found.
    XG_FIELD(meta=Replicated, quantize=0.1) Vec2 velocity; ///< in the air, a game may write its y to cut a jump short
    XG_FIELD(meta=Replicated) bool grounded = false;
    XG_FIELD(meta=Replicated) bool ceiling = false; ///< whether it hit its head
    XG_FIELD(meta=Replicated) int32_t wall = 0;     ///< -1 if a wall on its left stopped it, and 1 if one on its right
    XG_FIELD() Entity ground;
    XG_FIELD() Vec2 groundNormal; ///< zero in the air
    /// The velocity of what it stands on. In the air it keeps the level part, until it meets a wall.
    XG_FIELD(meta=Replicated, quantize=0.1) Vec2 carried;
    Reserved<32> reserved{};
};

XG_ENUM() enum class JointKind2D : uint8_t {
    Fixed,
    Hinge,    ///< turns about the anchor
    Distance, ///< a rod, or with limits a rope
    Slider,   ///< slides along the axis, and does not turn
};

/// Joins two bodies as they stand when it is added, or when more than its motor is changed. It may be on any entity.
XG_STRUCT() struct Joint2D {
    XG_FIELD() JointKind2D kind = JointKind2D::Fixed;
    XG_FIELD() Entity body;
    XG_FIELD() Entity other;       ///< null for the world itself
    XG_FIELD() Vec2 anchor;        ///< in pixels, along the body's axes
    XG_FIELD() Vec2 axis = {1, 0}; ///< of a slider, likewise
    XG_FIELD() Vec2 otherAnchor;   ///< the far end of a distance joint, along the other's axes
    XG_FIELD() bool limited = false;
    XG_FIELD() float min = 0;        ///< when limited: a hinge's angle, a slider's travel, or a distance
    XG_FIELD() float max = 0;        ///< likewise
    XG_FIELD() bool collide = false; ///< whether the two still hit each other

    XG_FIELD() JointMotor motor = JointMotor::Off; ///< of a hinge or slider
    XG_FIELD() float target = 0;   ///< radians or pixels, or those a second; positions count from where it was joined
    XG_FIELD() float strength = 0; ///< the motor's greatest force or torque; zero for no limit
    Reserved<32> reserved{};
};

/// The "physics2d" of project.json.
XG_STRUCT() struct Physics2DConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD() Vec2 gravity = {0, -980}; ///< in pixels a second, each second
    /// About the size of a person or a crate. It sets how exact contacts are, and changes no speed or distance.
    XG_FIELD(range=(0.01, 10000)) float pixelsPerMetre = 32;
    XG_FIELD(range=(1, 4000000)) uint32_t maxBodies = 16384;
    XG_FIELD() Array<LayerPair> passThrough; ///< layers that ignore each other
};

XG_STRUCT(unregistered) struct Contact2D {
    XG_FIELD() ContactKind kind = ContactKind::Began;
    XG_FIELD() bool trigger = false;
    XG_FIELD() Entity a; ///< the one with the lower index; either may be dead when a contact has ended
    XG_FIELD() Entity b;
    // When it began:
    XG_FIELD() Vec2 point;
    XG_FIELD() Vec2 normal;     ///< from a toward b
    XG_FIELD() float speed = 0; ///< at which they were closing
    Reserved<8> reserved{};

    /// The one that is not `entity`; null when neither is.
    Entity Other(Entity entity) const { return entity == a ? b : entity == b ? a : Entity(); }
};

XG_STRUCT(unregistered) struct PhysicsHit2D {
    XG_FIELD() Entity entity; ///< null for a miss
    XG_FIELD() Vec2 point, normal;
    XG_FIELD() float distance = 0;
    XG_FIELD() Entity part; ///< the entity with the Collider2D, which in a compound body may be a child
    Reserved<8> reserved{};

    explicit operator bool() const { return static_cast<bool>(entity); }
};

} // namespace xg

#include <xg/physics/components2d.generated.h>
