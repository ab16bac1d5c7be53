#include "baking/tracer.h"

#include "scene/lights.h"

namespace xg::render::baking {
namespace {

Vec4 ReadMapAt(const Paint::Map& map, const Vec2 (&uvs)[2]) {
    if (!map.picture) return {1, 1, 1, 1};
    const Vec3 uv{uvs[map.uvSet].x, uvs[map.uvSet].y, 1};
    return map.picture->At({Dot(map.rowU, uv), Dot(map.rowV, uv)}, map.sampler);
}

Vec3 WithinZeroAnd(float most, Vec3 color) {
    return IsFinite(color) ? Min(Max(color, Vec3{}), Vec3{most, most, most}) : Vec3{};
}

} // namespace

Tracer::Tracer(const Level& level) : lift(level.settings.spacing * 0.01f) {
    std::vector<Box> boxes;
    for (const Piece& piece : level.pieces) {
        const Shape& shape = *piece.look->shape;
        const auto [entry, isNew] = bodies.try_emplace(&shape);
        Body& body = entry->second;
        if (isNew) {
            std::vector<Box> faceBoxes;
            for (const Shape::Face& face : shape.faces) {
                const Vec3 a = shape.corners[face.corners[0]].position, b = shape.corners[face.corners[1]].position;
                const Vec3 c = shape.corners[face.corners[2]].position;
                body.triangles.push_back({a, b - a, c - a});
                faceBoxes.push_back({Min(a, Min(b, c)), Max(a, Max(b, c))});
            }
            body.tree = BoxTree(faceBoxes);
        }
        // A flat mesh may have been given no thickness at all, and such a pose has no inverse.
        Mat4 pose = piece.pose;
        for (int axis = 0; axis < 3; ++axis)
            if (pose.Axis(axis) == Vec3{})
                pose.columns[axis] =
                    Extend(Normalize(xg::Cross(pose.Axis((axis + 1) % 3), pose.Axis((axis + 2) % 3))) * lift);
        placed.push_back({&piece, &body, Inverse(pose)});
        boxes.push_back(piece.bounds);
    }
    tree = BoxTree(boxes);
}

Vec4 Tracer::ColorAt(const Crossing& crossing, Vec3* emission) {
    const Piece& piece = *crossing.placed->piece;
    const Shape& shape = *piece.look->shape;
    const Shape::Face& face = shape.faces[crossing.face];
    const Paint& paint = piece.look->paints[face.primitive];
    const float shares[] = {1 - crossing.second - crossing.third, crossing.second, crossing.third};
    Vec2 uvs[2];
    Vec4 color;
    for (int index = 0; index < 3; ++index) {
        const Shape::Corner& corner = shape.corners[face.corners[index]];
        uvs[0] += corner.uv[0] * shares[index];
        uvs[1] += corner.uv[1] * shares[index];
        color += corner.color * shares[index];
    }
    if (emission) *emission = paint.emission * Rgb(piece.tint) * ReadMapAt(paint.emissionMap, uvs).Xyz();
    return color * Extend(Rgb(paint.base) * Rgb(piece.tint), paint.base.a * piece.tint.a) *
           ReadMapAt(paint.baseMap, uvs);
}

/// A shadow's ray stops at the first crossing, and heeds only what a shadow map would hold.
bool Tracer::Cross(const Ray& ray, float& limit, bool isShadow, Crossing& nearest) const {
    constexpr float kOverlap = 1e-5f; // so that no ray slips between two triangles
    tree.Walk(ray, limit, [&](uint32_t index) {
        const Placed& one = placed[index];
        if (isShadow && !one.piece->castsShadows) return false;
        const Look& look = *one.piece->look;
        const Ray local{TransformPoint(one.toLocal, ray.origin), TransformVector(one.toLocal, ray.direction)};
        return one.body->tree.Walk(local, limit, [&](uint32_t face) {
            const Triangle& triangle = one.body->triangles[face];
            const Vec3 across = xg::Cross(local.direction, triangle.toThird), from = local.origin - triangle.corner;
            const float determinant = Dot(triangle.toSecond, across);
            if (determinant == 0) return false;
            const float second = Dot(from, across) / determinant;
            if (!(second >= -kOverlap && second <= 1 + kOverlap)) return false;
            const Vec3 along = xg::Cross(from, triangle.toSecond);
            const float third = Dot(local.direction, along) / determinant;
            const float distance = Dot(triangle.toThird, along) / determinant;
            if (!(third >= -kOverlap && second + third <= 1 + kOverlap && distance >= 0 && distance < limit))
                return false;

            const Crossing crossing{&one, face, second, third, determinant < 0};
            const Paint& paint = look.paints[look.shape->faces[face].primitive];
            // The ray runs towards the light, so it meets the back of what faces the light.
            if (paint.isClear || (isShadow && !crossing.isBehind && !paint.doubleSided)) return false;
            if (paint.cutoff > 0 && ColorAt(crossing, nullptr).w < paint.cutoff) return false;
            nearest = crossing;
            limit = distance;
            return isShadow;
        });
    });
    return nearest.placed != nullptr;
}

std::optional<Hit> Tracer::Cast(const Ray& ray, float limit) const {
    constexpr float kBrightestAlbedo = 0.95f, kBrightestEmission = 1000;
    Crossing crossing;
    if (!Cross(ray, limit, false, crossing)) return {};
    const Placed& one = *crossing.placed;
    const Look& look = *one.piece->look;
    const Paint& paint = look.paints[look.shape->faces[crossing.face].primitive];
    const Triangle& triangle = one.body->triangles[crossing.face];
    const Vec3 local = Normalize(xg::Cross(triangle.toSecond, triangle.toThird));
    const Vec3 normal = Normalize(
        Vec3{Dot(one.toLocal.Axis(0), local), Dot(one.toLocal.Axis(1), local), Dot(one.toLocal.Axis(2), local)});

    Hit hit{.distance = limit,
            .position = ray.At(limit),
            .normal = crossing.isBehind ? -normal : normal,
            .isBehind = crossing.isBehind,
            .isUnseen = crossing.isBehind && !paint.doubleSided};
    if (hit.isUnseen) return hit;
    Vec3 emission;
    const Vec3 color = ColorAt(crossing, &emission).Xyz();
    hit.albedo = paint.unlit ? Vec3{} : WithinZeroAnd(kBrightestAlbedo, color);
    hit.emission = WithinZeroAnd(kBrightestEmission, paint.unlit ? color : emission);
    return hit;
}

/// The same curves as LocalLighting in lighting.glsl.
float Tracer::Lighting(const Source& source, Vec3 position, Vec3 normal, float nearest) const {
    Vec3 toLight = -source.direction;
    float distance = 1e9f, strength = 1 / kPi;
    if (source.light.kind != LightKind::Directional) {
        const float squared = Max(LengthSquared(source.position - position), 1e-8f);
        const float reach = squared / (source.light.range * source.light.range), window = 1 - reach * reach;
        if (reach >= 1) return 0;
        distance = Sqrt(squared);
        toLight = (source.position - position) / distance;
        const LocalLightData data = DescribeLocalLight({source.light, source.position, source.direction});
        const float inside = Clamp(data.coneBias - Dot(source.direction, toLight) * data.coneScale, 0.0f, 1.0f);
        strength *= inside * inside * window * window / Max(squared, nearest * nearest);
    }
    strength *= Dot(normal, toLight);
    if (!(strength > 0)) return 0;
    if (!source.light.castShadows) return strength;
    Crossing crossing;
    distance -= kPointShadowNear;
    return Cross({position + normal * lift, toLight}, distance, true, crossing) ? 0 : strength;
}

} // namespace xg::render::baking
