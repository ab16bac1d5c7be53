#include "lighting/point_shadows.h"

#include "frame/mesh_drawing.h"
#include "graph/graph.h"

#include <algorithm>
#include <bit>

namespace xg::render {
namespace {

bool IsSameReach(const Sphere& a, const Sphere& b) { return a.center == b.center && a.radius == b.radius; }

float FarPlaneOf(const Sphere& light) { return Clamp(light.radius, 2 * kPointShadowNear, 1e4f); }

/// Depth has only 16 bits, so a light that reaches far starts further out.
float NearPlaneOf(const Sphere& light) { return Clamp(light.radius / 400, kPointShadowNear, 0.5f); }

} // namespace

GraphTexture PointShadows::AddPasses(const SceneFrame& scene, FrameGraphRef graph, const Frustum& camera,
                                     ViewLights& lights, LightingUniforms& uniforms) {
    const Span<const ViewLights::PointCaster> wanted = lights.PointCasters();
    Reserve(scene, wanted.size());
    NoteChanges(scene);
    if (wanted.empty() || !maps) return {};

    // Every light that has a slot keeps it, before any is given one.
    for (const ViewLights::PointCaster& caster : wanted)
        for (const auto& slot : slots)
            if (IsSameReach(slot->light, caster.reach)) slot->lastFrame = frame;
    const GraphTexture target = graph.Import("point shadows", maps.Get());
    for (const ViewLights::PointCaster& caster : wanted) {
        auto found =
            std::ranges::find_if(slots, [&](const auto& slot) { return IsSameReach(slot->light, caster.reach); });
        if (found == slots.end()) {
            found = std::ranges::min_element(slots, {}, [](const auto& slot) { return slot->lastFrame; });
            Aim(**found, caster.reach);
        }
        const auto firstLayer = static_cast<uint32_t>(6 * (found - slots.begin()));
        const auto isDue = [&](const Face& face) { return !face.isDrawn && Overlaps(camera, face.reach); };
        if (FindGraph(graph.Id())->IsHalfFull() && std::ranges::any_of((*found)->faces, isDue)) continue;
        for (uint32_t index = 0; index < 6; ++index)
            if (isDue((*found)->faces[index])) Draw(scene, graph, target, firstLayer + index);
        const float zNear = NearPlaneOf(caster.reach), zFar = FarPlaneOf(caster.reach);
        LocalLightData& data = lights.Local(caster.local);
        data.shadowMap = -2 - float(firstLayer);
        data.shadowTexel = 2 / (Inset() * float(side));
        data.depthBias = zFar / (zFar - zNear);
        data.depthScale = -zNear * data.depthBias;
    }
    uniforms.pointShadowTexel = 1 / float(side);
    uniforms.pointShadowInset = Inset();
    return target;
}

void PointShadows::Reserve(const SceneFrame& scene, size_t count) {
    const uint32_t wantedSide = Clamp(scene.settings.shadowMapSize / 2, 128U, 512U);
    if (count <= slots.size() && side == wantedSide && lodError == scene.settings.lodError) return;
    side = wantedSide;
    lodError = scene.settings.lodError;
    slots.clear();
    maps = {};
    if (count == 0) return;
    while (slots.size() < std::bit_ceil(count)) slots.push_back(std::make_unique<Slot>());
    maps = MakeTexture(scene.toolkit.device, {.format = kShadowFormat,
                                              .width = side,
                                              .height = side,
                                              .kind = gpu::TextureKind::Array,
                                              .layers = static_cast<uint32_t>(6 * slots.size()),
                                              .renderTarget = true,
                                              .name = "point shadows"});
    if (maps) ClearForReading(scene.toolkit.device, {.depth = {maps.Get()}, .name = "clear"});
}

void PointShadows::NoteChanges(const SceneFrame& scene) {
    const CasterChanges& changes = scene.instances.Changes();
    const bool missedAFrame = std::exchange(frame, changes.Frame()) + 1 != changes.Frame();
    for (const auto& slot : slots) {
        if (missedAFrame || changes.IsEverywhere()) {
            for (Face& face : slot->faces) face.isDrawn = false;
            continue;
        }
        for (const Box& box : changes.Boxes()) {
            if (!Overlaps(slot->light, box)) continue;
            for (Face& face : slot->faces) face.isDrawn = face.isDrawn && !Overlaps(face.frustum, box);
        }
    }
}

/// PointShadow in shadows.glsl has the same axes.
void PointShadows::Aim(Slot& slot, const Sphere& light) const {
    slot.light = light;
    slot.lastFrame = frame;
    const float zNear = NearPlaneOf(light), zFar = FarPlaneOf(light), scale = zFar / (zFar - zNear);
    for (int index = 0; index < 6; ++index) {
        const int axis = index / 2;
        const float sign = index % 2 == 0 ? 1.0f : -1.0f;
        Vec3 forward, right, up;
        forward[axis] = sign;
        right[(axis + 2) % 3] = sign;
        up[(axis + 1) % 3] = 1;
        const auto rowOf = [&](Vec3 direction) { return Extend(direction, -Dot(direction, light.center)); };
        const Vec4 depth = rowOf(forward);
        Face& face = slot.faces[index];
        face.view = {
            Transpose({{rowOf(right) * Inset(), rowOf(up) * Inset(), (depth - Vec4{0, 0, 0, zNear}) * scale, depth}}),
            {-1e30f}};
        face.frustum = Frustum::FromMatrix(face.view.viewProjection);
        face.reach = Box::Around(light.center + forward * (zFar / 2), (Abs(right) + up + Abs(forward) * 0.55f) * zFar);
        face.isDrawn = false;
    }
}

void PointShadows::Draw(const SceneFrame& scene, FrameGraphRef graph, GraphTexture target, uint32_t layer) {
    Slot& slot = *slots[layer / 6];
    Face& face = slot.faces[layer % 6];
    face.isDrawn = true;
    Vec3 forward;
    forward[int(layer % 6 / 2)] = layer % 2 == 0 ? 1.0f : -1.0f;
    // Detail is chosen from the light, since the map outlasts the camera's place. It is fine, so that the mesh that the
    // camera sees does not dip into its own shadow.
    const CullSettings cull{.view = {face.view.viewProjection, side, side, false, false, kShadowSlopeBias},
                            .viewer = {slot.light.center, forward, false, lodError > 0 ? float(side) : 0},
                            .shadow = true,
                            .occlusion = scene.settings.occlusionCulling};
    scene.statistics->instanceBytes += face.casters.Update(scene.toolkit.device, scene.instances, cull);
    scene.statistics->shadowTriangles += face.casters.TriangleCount();
    graph.AddPass({.name = "point shadow", .reads = scene.targets, .depth = {target, gpu::Load::Clear, 1, layer}},
                  [&scene, &face, camera = scene.camera](const PassContext& pass) {
                      DrawShadow(scene, pass, face.casters, face.view, *camera);
                  });
}

} // namespace xg::render
