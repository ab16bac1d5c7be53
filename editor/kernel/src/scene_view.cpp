#include "scene_view.h"

#include "flat_world.h"
#include "overlays.h"
#include "picking.h"

#include <xg/assets/library.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/placed_model.h>
#include <xg/scene/transforms.h>

namespace xg::editor {
namespace {

constexpr float kRadiansPerPixel = 0.006f, kClickPixels = 4, kMarkerPixels = 6;
constexpr size_t kMostMarkers = 64;

/// The one that a game shows on top.
std::optional<Lens> GameLens(const ecs::Entities& entities, Entity except) {
    std::optional<Lens> found;
    entities.ForEach([&](Entity entity, const Camera& camera, const WorldTransform& place) {
        if (entity != except && camera.active && !camera.target && (!found || camera.order > found->camera.order))
            found = Lens{place.matrix, camera};
    });
    return found;
}

} // namespace

Lens SceneView::GetLens() const {
    const Quat turn = Quat::FromEuler(yaw, pitch);
    Lens lens{Mat4::Compose(focus - turn * kForward * distance, turn),
              {.verticalFieldOfView = 0.9f, .zNear = Clamp(distance / 200, 0.01f, 1.0f), .zFar = 20000}};
    if (session.Game()) lens = GameLens(ecs::Entities(session.World().Id()), {}).value_or(lens);
    lens.size = Max(latest.size, Vec2{1, 1});
    return lens;
}

void SceneView::StartAtSceneCamera() {
    const std::optional<Lens> lens = GameLens(ecs::Entities(session.World().Id()), session.EditorCamera());
    if (!lens && IsFlatWorld(session.World())) {
        yaw = pitch = 0;
        const std::optional<Box> shown = ViewOfCamera2D(session.World());
        if (!shown) return FrameSelection();
        focus = shown->Center();
        distance = Min(shown->HalfSize().y * 2.8f, 10000.0f);
        return;
    }
    if (!lens) {
        session.World().Get<AssetLibrary>().WaitForAll(); // framing needs the bounds of the loaded meshes
        return FrameSelection();
    }
    const Vec3 eye = lens->pose.Position(), forward = lens->Forward();
    yaw = Atan2(-forward.x, -forward.z);
    pitch = Asin(Clamp(forward.y, -1.0f, 1.0f));
    distance = Clamp(Length(HitPlane({eye, forward}, {}, kUp).value_or(eye + forward * 10) - eye), 1.0f, 50.0f);
    focus = eye + forward * distance;
}

void SceneView::FrameSelection() {
    session.Settle();
    Box bounds;
    const auto include = [&](const Hierarchy::Node& node) {
        const auto* place = ecs::Entities(session.World().Id()).Get<const WorldTransform>(node.entity);
        const Box own = Merge(MeshBounds(session.World(), node.entity), FlatSpriteBounds(session.World(), node.entity));
        if (place) bounds = own.IsEmpty() ? Merge(bounds, place->matrix.Position()) : Merge(bounds, own);
    };
    for (const Hierarchy::Node* root : session.SelectedRoots())
        for (const Hierarchy::Node* node : session.Tree().Subtree(*root)) include(*node);
    if (session.Selection().empty())
        for (const Hierarchy::Node& node : session.Tree().Nodes()) include(node);
    if (bounds.IsEmpty() || !IsFinite(bounds.HalfSize())) return;
    focus = bounds.Center();
    distance = Max(Length(bounds.HalfSize()), 0.7f) * 2.8f;
}

void SceneView::Steer(const ViewportInput& input) {
    const bool orbits = input.left && latest.left && input.alt, flies = input.right && latest.right;
    const Vec2 moved = input.pointer - latest.pointer;
    const Lens before = GetLens();
    if (orbits || flies) {
        yaw -= moved.x * kRadiansPerPixel;
        pitch = Clamp(pitch - moved.y * kRadiansPerPixel, -1.55f, 1.55f);
    }
    if (flies) {
        const Quat turn = Quat::FromEuler(yaw, pitch);
        const float speed = Max(distance, 2.0f) * (input.shift ? 3.0f : 0.8f);
        focus = before.pose.Position() + turn * (kForward * distance + input.fly * (speed * Min(input.seconds, 0.1f)));
    }
    if (input.middle && latest.middle)
        focus += (before.pose.Axis(1) * moved.y - before.pose.Axis(0) * moved.x) * before.PixelSizeAt(focus);
    if (input.wheel != 0) distance = Clamp(distance * Pow(0.85f, input.wheel), 0.05f, 10000.0f);
}

std::vector<SceneView::Marker> SceneView::Markers() const {
    std::vector<Marker> markers;
    if (session.Game() || !settings.lights) return markers;
    const auto add = [&](Entity entity, const WorldTransform& place, uint32_t color) {
        if (markers.size() < kMostMarkers && entity != session.EditorCamera())
            markers.push_back({entity, place.matrix.Position(), color});
    };
    const ecs::Entities entities(session.World().Id());
    entities.ForEach(
        [&](Entity entity, const Camera&, const WorldTransform& place) { add(entity, place, 0xfff0d2a0); });
    entities.ForEach([&](Entity entity, const Light&, const WorldTransform& place) { add(entity, place, 0xff64e1ff); });
    return markers;
}

const Hierarchy::Node& SceneView::WholeOf(const Hierarchy::Node& node) const {
    const ecs::Entities entities(session.World().Id());
    if (const auto* member = entities.Get<SceneMember>(node.entity); member && session.Tree().Find(member->instance))
        return *session.Tree().Find(member->instance);
    for (const Hierarchy::Node* above = &node; above; above = session.Tree().ParentOf(*above)) {
        const auto* model = entities.Get<ModelInstance>(above->entity);
        for (const Entity part : session.World().Get<Pools>().Read(model ? model->nodes : List<Entity>()))
            if (part == node.entity) return WholeOf(*above);
    }
    return node;
}

std::string SceneView::Pick(Vec2 pixel) const {
    const Lens lens = GetLens();
    Entity found = PickMesh(session.World(), lens.RayThrough(pixel)).entity;
    if (!found) found = PickFlatSprite(session.World(), lens.RayThrough(pixel));
    for (const Marker& marker : Markers())
        if (const std::optional<Vec2> at = lens.Project(marker.position))
            if (Length(*at - pixel) <= (kMarkerPixels + 2) * settings.scale) found = marker.entity;
    if (const auto* part = ecs::Entities(session.World().Id()).Get<const PlacedNode>(found)) found = part->root;
    const Hierarchy::Node* node = session.Tree().Find(found);
    if (!node) return {};
    const std::string& whole = WholeOf(*node).id;
    // The first click selects a whole model or prefab, and a second click selects the part.
    return session.IsSelected(whole) && !latest.control ? node->id : whole;
}

Array<String> SceneView::PickBox(Vec2 a, Vec2 b) const {
    const Lens lens = GetLens();
    const ecs::Entities entities(session.World().Id());
    Array<String> ids;
    for (const Hierarchy::Node& node : session.Tree().Nodes()) {
        const auto* place = entities.Get<WorldTransform>(node.entity);
        const std::optional<Vec2> at = place ? lens.Project(place->matrix.Position()) : std::nullopt;
        if (at && Min(Max(*at, Min(a, b)), Max(a, b)) == *at) ids.Push(StringView(WholeOf(node).id));
    }
    return ids;
}

void SceneView::FollowClick(const ViewportInput& input, bool isPress, Array<Figure>& figures) {
    if (isPress) pressedAt = input.pointer;
    if (!pressedAt) return;
    const Vec2 a = *pressedAt, b = input.pointer;
    const bool isBox = Length(b - a) > kClickPixels * settings.scale;
    if (input.left) {
        if (!isBox) return;
        figures.Push({Stroke::Fill, 0x28ffb45a, 1, {a, {b.x, a.y}, b, {a.x, b.y}}});
        figures.Push({Stroke::Line, 0xffffb45a, 1, {a, {b.x, a.y}, b, {a.x, b.y}, a}});
        return;
    }
    pressedAt.reset();
    if (isBox) return session.Select(PickBox(a, b), input.shift || input.control);
    const std::string id = Pick(b);
    input.control ? session.Toggle(id) : session.Select({StringView(id)}, input.shift);
}

Array<Figure> SceneView::Update(const ViewportInput& input, const ViewportSettings& chosen) {
    session.Settle();
    settings = chosen;
    isShown = true;
    if (!session.Game() && std::exchange(opened, session.Opened()) != session.Opened()) StartAtSceneCamera();
    if (!session.Game()) Steer(input);
    if (Playback* game = session.Game()) {
        game->SetScreenSize(input.size);
        if (latest.isFocused && !input.isFocused) game->Push(Event::Of(EventKind::FocusLost));
    }
    const bool isGamesTurn = session.Game() && !session.Game()->IsPaused();
    const bool isPress = input.left && !latest.left && !input.alt && !isGamesTurn;
    latest = input;

    const Lens lens = GetLens();
    Array<Figure> figures;
    for (const Marker& marker : Markers())
        if (const std::optional<Vec2> at = lens.Project(marker.position))
            figures.Push({Stroke::Dot, marker.color, kMarkerPixels * settings.scale, {*at}});
    if (!gizmo.Update(lens, input, settings, isPress, figures)) FollowClick(input, isPress, figures);
    return figures;
}

Vec3 SceneView::PointUnder(Vec2 pixel) const {
    const Ray ray = GetLens().RayThrough(pixel);
    const OctreeHit hit = PickMesh(session.World(), ray);
    const std::optional<Vec3> ground = HitPlane(ray, {}, kUp);
    Vec3 point = hit.entity                                               ? ray.At(hit.distance)
                 : ground && Length(*ground - ray.origin) < 10 * distance ? *ground
                                                                          : ray.At(distance);
    for (const int axis : {0, 2})
        if (settings.snap && settings.steps.x > 0)
            point[axis] = Floor(point[axis] / settings.steps.x + 0.5f) * settings.steps.x;
    return point;
}

void SceneView::Forward(Event event) {
    if (event.kind == EventKind::MouseMove) gamePointer = event.position = event.position - latest.origin;
    const bool isInside = Min(Max(gamePointer, Vec2()), latest.size) == gamePointer;
    const bool needsPointer =
        event.kind == EventKind::Wheel || (event.kind == EventKind::KeyDown && event.key >= Key::MouseLeft);
    if (session.Game() && latest.isFocused && (isInside || !needsPointer)) session.Game()->Push(event);
}

bool SceneView::TakeChange() {
    if (!std::exchange(isShown, false)) return false;
    const Look now{session.Revision(), session.World().Get<AssetLibrary>().Revision(),
                   GetLens().pose,     latest.size,
                   settings.grid,      settings.lights,
                   settings.octree,    {settings.flippedOverlays.begin(), settings.flippedOverlays.end()}};
    return std::exchange(drawn, now) != now || (session.Game() && !session.Game()->IsPaused());
}

Array<OverlayView> SceneView::Overlays() const {
    Array<OverlayView> declared;
    PluginCatalog(session.Stage()).ForEachOverlay([&](const OverlayDesc& overlay) {
        declared.Push({overlay.name, overlay.tooltip, overlay.startsOn});
    });
    return declared;
}

Result<> SceneView::AddOverlays() const { return DrawOverlays(session, settings, focus, distance); }

} // namespace xg::editor
