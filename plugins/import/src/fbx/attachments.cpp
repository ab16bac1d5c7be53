#include "attachments.h"

#include <cmath>

namespace xg::importer::fbx {
namespace {

constexpr float kRadiansPerDegree = kPi / 180, kMillimetresPerInch = 25.4f;

/// The tangent of half of the vertical field of view.
float HalfHeightOfView(const Properties& camera, float aspect) {
    enum ApertureMode { BothAngles, HorizontalAngle, VerticalAngle };
    enum GateFit { Horizontal = 2, Fill, Overscan };
    const auto halfOf = [&](std::string_view angle) { return Tan(camera.Float(angle, 40) * kRadiansPerDegree / 2); };
    switch (camera.Choice("ApertureMode", VerticalAngle)) {
    case BothAngles: return halfOf("FieldOfViewY");
    case HorizontalAngle: return halfOf("FieldOfView") / aspect;
    case VerticalAngle: return halfOf("FieldOfView");
    }
    const float perInch = kMillimetresPerInch / 2 / camera.Float("FocalLength", 35);
    const float byHeight = camera.Float("FilmHeight", 0.612f) * perInch;
    const float byWidth = camera.Float("FilmWidth", 0.816f) * perInch / aspect;
    switch (camera.Choice("GateFit")) {
    case Horizontal: return byWidth;
    case Fill: return Min(byWidth, byHeight);
    case Overscan: return Max(byWidth, byHeight);
    default: return byHeight;
    }
}

} // namespace

ModelCamera ReadCamera(const Document& document, const Properties& camera) {
    const auto positiveOr = [](float value, float fallback) { return IsFinite(value) && value > 0 ? value : fallback; };
    const float aspect = positiveOr(camera.Float("AspectWidth", 320) / camera.Float("AspectHeight", 200), 1);
    // Blender writes the view's longer side in metres, and Autodesk's programs a thirtieth of it in the file's units.
    const float longerSide = camera.Float("OrthoZoom", 1) * (document.isFromBlender ? 1 : 30 * document.unit);
    const float zNear = positiveOr(camera.Float("NearPlane", 10) * document.unit, 0.1f);
    return {.orthographic = camera.Choice("CameraProjectionType") == 1,
            .verticalFieldOfView = positiveOr(2 * std::atan(HalfHeightOfView(camera, aspect)), 1),
            .halfHeight = positiveOr(longerSide / 2 / Max(aspect, 1.0f), 1),
            .aspect = aspect,
            .zNear = zNear,
            .zFar = Max(camera.Float("FarPlane", 4000) * document.unit, 2 * zNear)};
}

ModelLight ReadLight(const Document& document, const Properties& light) {
    using Kind = ModelLight::Kind;
    const int type = light.Choice("LightType");
    const Kind kind = type == 1 ? Kind::Directional : type == 2 ? Kind::Spot : Kind::Point;
    float intensity = Max(light.Float("Intensity", 100) / 100, 0.0f);
    // Since 2.80, Blender's lamps are in watts, which spread over a sphere.
    const bool isInWatts = document.isFromBlender && document.creator.find(") - 2.7") == std::string_view::npos;
    if (isInWatts && kind != Kind::Directional) intensity /= 4 * kPi;

    const auto fromAxis = [&](std::string_view cone, float usual) {
        return Clamp(light.Float(cone, usual), 0.0f, 180.0f) * kRadiansPerDegree / 2;
    };
    const Vec3 color = Max(light.Vector("Color", {1, 1, 1}), Vec3{});
    const float outer = fromAxis("OuterAngle", 45);
    return {.kind = kind,
            .color = {color.x, color.y, color.z},
            .intensity = intensity,
            .innerAngle = Min(fromAxis("InnerAngle", 0), outer),
            .outerAngle = outer};
}

} // namespace xg::importer::fbx
