// The one kind of shape that 2D bodies have in Jolt, which solves their contacts and joints and keeps their trees.
#pragma once

#include "flat_geometry.h"
#include "shapes.h"
#include "terrain.h"

#include <Jolt/Physics/PhysicsSystem.h>

namespace xg::physics {

/// A 2D collider's record is a Collider in metres. It has no depth, so its size.z says whether it is one-way.
Collider RecordOf(const Collider2D& collider, float pixelsPerMetre);
inline bool IsTerrain(const Collider& record) { return record.shape == Shape::HeightField; }
/// `corners` are those of a polygon.
Result<std::vector<Piece>> PiecesOf(const Collider& record, Span<const Vec2> corners, Vec2 scale);

class FlatShape final : public JPH::Shape {
public:
    /// Teaches Jolt to collide and cast two of these, which is how contacts are sensed.
    static void Register();
    static Result<ShapeRef> Make(const BodyRecord& record, const SharedDetails& details, ecs::World& world,
                                 float pixelsPerMetre);
    static const FlatShape& Of(const JPH::Body& body) { return static_cast<const FlatShape&>(*body.GetShape()); }

    /// Visits the pieces that may reach into `area`, when the centre of mass is at `frame`. Each has an id.
    void ForEachIn(const Frame2D& frame, const Area& area, FunctionRef<void(uint32_t, const Piece&)> visit) const;
    /// About the centre of mass. A terrain has none.
    const std::vector<Piece>& Pieces() const { return pieces.All(); }
    uint32_t PartOf(uint32_t id) const { return id < Pieces().size() ? Pieces()[id].part : 0; }

    JPH::Vec3 GetCenterOfMass() const override { return ToJolt(Deep(centre)); }
    JPH::AABox GetLocalBounds() const override;
    float GetInnerRadius() const override { return innerRadius; }
    JPH::MassProperties GetMassProperties() const override;
    float GetVolume() const override { return surface; }

    // Nothing asks a 2D body these.
    JPH::uint GetSubShapeIDBitsRecursive() const override { return 0; }
    const JPH::PhysicsMaterial* GetMaterial(const JPH::SubShapeID&) const override { return nullptr; }
    JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID&, JPH::Vec3Arg) const override { return JPH::Vec3::sAxisY(); }
    void GetSubmergedVolume(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::Plane&, float&, float&, JPH::Vec3&) const override {
    }
    bool CastRay(const JPH::RayCast&, const JPH::SubShapeIDCreator&, JPH::RayCastResult&) const override {
        return false;
    }
    void CastRay(const JPH::RayCast&, const JPH::RayCastSettings&, const JPH::SubShapeIDCreator&,
                 JPH::CastRayCollector&, const JPH::ShapeFilter&) const override {}
    void CollidePoint(JPH::Vec3Arg, const JPH::SubShapeIDCreator&, JPH::CollidePointCollector&,
                      const JPH::ShapeFilter&) const override {}
    void CollideSoftBodyVertices(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::CollideSoftBodyVertexIterator&, JPH::uint,
                                 int) const override {}
    void GetTrianglesStart(GetTrianglesContext&, const JPH::AABox&, JPH::Vec3Arg, JPH::QuatArg,
                           JPH::Vec3Arg) const override {}
    int GetTrianglesNext(GetTrianglesContext&, int, JPH::Float3*, const JPH::PhysicsMaterial**) const override {
        return 0;
    }
    Stats GetStats() const override { return {sizeof(*this), 0}; }

private:
    FlatShape() : Shape(JPH::EShapeType::User1, JPH::EShapeSubType::User1) {}
    void TakePieces(std::vector<Piece> all);

    PieceSet pieces;
    Vec2 centre;
    float surface = 1, inertia = 1, innerRadius = 0.05f;
    std::shared_ptr<const Terrain> terrain;
    Vec2 terrainScale, terrainOffset;
    bool isTerrainOneWay = false;
};

inline Vec2 Flat(JPH::Vec3Arg v) { return {v.GetX(), v.GetY()}; }
inline Frame2D FrameOf(JPH::Mat44Arg matrix) { return {Flat(matrix.GetTranslation()), Flat(matrix.GetAxisX())}; }
/// Of its centre of mass, as seen from `origin`. Small numbers keep contacts exact far out in a map.
inline Frame2D FrameOf(const JPH::Body& body, Vec2 origin) {
    return Frame2D::Of(Flat(body.GetCenterOfMassPosition()) - origin, FromJolt(body.GetRotation()));
}
inline JPH::SubShapeID PieceId(uint32_t value) {
    JPH::SubShapeID id;
    id.SetValue(value);
    return id;
}

/// The bodies whose bounds reach into an area about `origin`, by rising id.
std::vector<JPH::Body*> BodiesIn(const JPH::PhysicsSystem& system, const Area& area, Vec2 origin,
                                 const JPH::ObjectLayerFilter& layers = {});

/// Whether one is a character that stands on the other. It rides and weighs on that by itself, and as a kinematic body
/// it would hold it down.
inline bool IsRiding(Span<const BodyRecord> records, const JPH::Body& first, const JPH::Body& second) {
    const BodyRecord &a = records[first.GetID().GetIndex()], &b = records[second.GetID().GetIndex()];
    return a.character.ground == b.entity || b.character.ground == a.entity;
}

/// Gives the system the tolerances of a 2D game, and makes it collide bodies in the plane.
void HoldToPlane(JPH::PhysicsSystem& system, const Array<BodyRecord>& records);

} // namespace xg::physics
