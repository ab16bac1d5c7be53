#include "gizmo.h"

#include "edits.h"

#include <xg/scene/transforms.h>

namespace xg::editor {
namespace {

constexpr float kHandlePixels = 90, kGrabPixels = 8;
constexpr uint32_t kAxisColors[] = {0xff4b4bf0, 0xff50d264, 0xffff963c}, kHotColor = 0xff3cdcff;

float Snap(float value, float step) { return step > 0 ? Floor(value / step + 0.5f) * step : value; }
float Cross2(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

float DistanceTo(const Figure& figure, Vec2 point) {
    const Array<Vec2>& points = figure.points;
    if (figure.stroke == Stroke::Dot) return Max(Length(point - points[0]) - figure.width, 0.0f);
    float nearest = kInfinity;
    size_t onLeft = 0;
    const size_t edges = points.size() - (figure.stroke == Stroke::Line);
    for (size_t at = 0; at < edges; ++at) {
        const Vec2 edge = points[(at + 1) % points.size()] - points[at], offset = point - points[at];
        nearest =
            Min(nearest, Length(offset - edge * Clamp(Dot(offset, edge) / Max(Dot(edge, edge), 1e-6f), 0.0f, 1.0f)));
        onLeft += Cross2(edge, offset) > 0;
    }
    if (figure.stroke == Stroke::Line) return nearest;
    return onLeft == 0 || onLeft == edges ? 0 : kInfinity;
}

/// An arrowhead or a block at the end of an axis.
Figure TipOf(const Figure& axis, Tool tool, float scale) {
    const Vec2 end = axis.points[1], along = Normalize(end - axis.points[0]) * 5 * scale, side{-along.y, along.x};
    if (tool == Tool::Move)
        return {Stroke::Fill, axis.color, 1, {end + along * 2, end - along + side, end - along - side}};
    return {
        Stroke::Fill, axis.color, 1, {end + along + side, end - along + side, end - along - side, end + along - side}};
}

} // namespace

std::optional<Gizmo::Frame> Gizmo::Place(const Lens& lens, const ViewportSettings& settings) const {
    if (session.Game() || session.Selection().empty()) return std::nullopt;
    const ecs::Entities entities(session.World().Id());
    const Entity primary = session.Tree().EntityOf(session.Selection().back());
    const Result<Mat4> matrix = ComputeWorldMatrix(entities, primary);
    if (!entities.Has<Transform>(primary) || !matrix || !lens.Project(matrix->Position())) return std::nullopt;
    const Quat turn = settings.local || settings.tool == Tool::Scale ? Transform::FromMatrix(*matrix).rotation : Quat();
    return Frame{matrix->Position(),
                 {turn * kRight, turn * kUp, turn * -kForward},
                 lens.PixelSizeAt(matrix->Position()) * kHandlePixels * settings.scale};
}

std::optional<Figure> Gizmo::Draw(int grip, const Lens& lens, const Frame& frame, const ViewportSettings& settings) {
    const Vec3 axis = frame.axes[grip % 3], u = frame.axes[(grip + 1) % 3], v = frame.axes[(grip + 2) % 3];
    const float facing = Abs(Dot(axis, Normalize(frame.pivot - lens.pose.Position())));
    Figure figure{Stroke::Line, kAxisColors[grip % 3], 3 * settings.scale};
    std::vector<Vec3> offsets;
    if (grip == kUniform) {
        if (settings.tool == Tool::Scale) {
            figure = {Stroke::Dot, 0xffe6e6e6, 7 * settings.scale};
            offsets = {{}};
        }
    } else if (grip >= kFirstPlane) {
        figure = {Stroke::Fill, figure.color & 0x90ffffff};
        if (settings.tool == Tool::Move && facing > 0.15f)
            offsets = {(u + v) * 0.25f, u * 0.45f + v * 0.25f, (u + v) * 0.45f, u * 0.25f + v * 0.45f};
    } else if (settings.tool == Tool::Rotate) {
        constexpr int kSegments = 48;
        for (int at = 0; at <= kSegments; ++at)
            offsets.push_back(Quat::FromAxisAngle(axis, 2 * kPi * (float(at) / kSegments + 0.125f)) * u);
    } else if (facing < 0.98f) {
        offsets = {axis * 0.12f, axis};
    }
    for (const Vec3 offset : offsets) {
        const std::optional<Vec2> point = lens.Project(frame.pivot + offset * frame.length);
        if (!point) return std::nullopt;
        figure.points.Push(*point);
    }
    if (grip < kFirstPlane) figure.name = StringView(&"xyz"[grip], 1);
    return offsets.empty() ? std::nullopt : std::optional(std::move(figure));
}

void Gizmo::Begin(int grip, Tool tool, const Frame& frame, Vec2 pointer) {
    drag = Drag{grip, tool, frame, pointer, pointer};
    const ecs::Entities entities(session.World().Id());
    for (const Hierarchy::Node* node : session.SelectedRoots()) {
        const Parent* above = entities.Get<Parent>(node->entity); // it may be a bone, which the tree leaves out
        const Result<Mat4> parent = above ? ComputeWorldMatrix(entities, above->entity) : Mat4();
        if (const Transform* start = entities.Get<Transform>(node->entity))
            drag->held.push_back({node->id, *start, parent ? *parent : Mat4()});
    }
    session.BeginGesture();
}

Vec3 Gizmo::Offset(const Lens& lens, Vec2 pointer, float step) const {
    const Frame& frame = drag->frame;
    const bool isAxis = drag->grip < kFirstPlane;
    const Vec3 axis = frame.axes[drag->grip % 3], sight = frame.pivot - lens.pose.Position();
    const Vec3 normal = isAxis ? Normalize(sight - axis * Dot(sight, axis)) : axis;
    const std::optional<Vec3> from = HitPlane(lens.RayThrough(drag->from), frame.pivot, normal);
    const std::optional<Vec3> to = HitPlane(lens.RayThrough(pointer), frame.pivot, normal);
    Vec3 offset;
    for (int at = 0; at < 3 && from && to; ++at)
        if ((at == drag->grip % 3) == isAxis) offset += frame.axes[at] * Snap(Dot(*to - *from, frame.axes[at]), step);
    return offset;
}

Quat Gizmo::Turn(const Lens& lens, Vec2 pointer, float step) {
    const Vec3 axis = drag->frame.axes[drag->grip];
    const Vec2 centre = lens.Project(drag->frame.pivot).value_or(Vec2()), a = drag->latest - centre,
               b = pointer - centre;
    const float away = Dot(axis, drag->frame.pivot - lens.pose.Position()) > 0 ? 1.0f : -1.0f;
    drag->angle += away * Atan2(Cross2(a, b), Dot(a, b));
    return Quat::FromAxisAngle(axis, Snap(drag->angle, Radians(step)));
}

Vec3 Gizmo::Growth(const Lens& lens, Vec2 pointer, float step) const {
    const bool isUniform = drag->grip == kUniform;
    const Vec2 moved = pointer - drag->from;
    const float gain = isUniform ? (moved.x - moved.y) / kHandlePixels
                                 : Dot(Offset(lens, pointer, 0), drag->frame.axes[drag->grip]) / drag->frame.length;
    Vec3 growth{1, 1, 1};
    for (int axis = 0; axis < 3; ++axis)
        if (isUniform || axis == drag->grip) growth[axis] = Max(1 + Snap(gain, step), 0.01f);
    return growth;
}

Result<> Gizmo::Follow(const Lens& lens, Vec2 pointer, Vec3 steps) {
    const Tool tool = drag->tool;
    const Vec3 offset = tool == Tool::Move ? Offset(lens, pointer, steps.x) : Vec3();
    const Quat turn = tool == Tool::Rotate ? Turn(lens, pointer, steps.y) : Quat();
    const Vec3 growth = tool == Tool::Scale ? Growth(lens, pointer, steps.z) : Vec3();
    drag->latest = pointer;
    XG_TRY_ASSIGN(const TypeSchema* type, properties.TypeNamed(TypeName<Transform>()));
    const char* label = tool == Tool::Move ? "Move" : tool == Tool::Rotate ? "Rotate" : "Scale";
    return session.Edit(label, Session::Shown::ByCaller, [&](Document& document) -> Result<> {
        for (const auto& [id, start, parent] : drag->held) {
            if (tool == Tool::Scale) {
                XG_TRY(properties.Write(&document, id, *type, {"scale"}, TidyJson(start.scale * growth)));
                continue;
            }
            const Vec3 place = drag->frame.pivot + turn * (TransformPoint(parent, start.position) - drag->frame.pivot);
            const Vec3 position = TransformPoint(Inverse(parent), place + offset);
            if (IsFinite(position)) XG_TRY(properties.Write(&document, id, *type, {"position"}, TidyJson(position)));
            if (tool == Tool::Move) continue;
            const Quat above = Transform::FromMatrix(parent).rotation;
            XG_TRY(properties.Write(&document, id, *type, {"rotation"},
                                    TidyJson(Normalize(Inverse(above) * turn * above * start.rotation))));
        }
        return {};
    });
}

bool Gizmo::Update(const Lens& lens, const ViewportInput& input, const ViewportSettings& settings, bool isPress,
                   Array<Figure>& figures) {
    const bool wasDragging = drag.has_value();
    if (drag && input.left && input.pointer != drag->latest) {
        const Result<> followed = Follow(lens, input.pointer, settings.snap != input.control ? settings.steps : Vec3());
        if (!followed) LogError("{}", followed.Message());
    }
    if (drag && (!input.left || input.escape)) {
        input.escape ? session.CancelGesture() : session.EndGesture();
        drag.reset();
    }
    const std::optional<Frame> frame = Place(lens, settings);
    if (!frame) return wasDragging;

    std::map<int, Figure> grips;
    int hot = drag ? drag->grip : kNoGrip;
    float nearest = drag || !input.isHovered ? 0 : kGrabPixels * settings.scale;
    for (int grip = kUniform; grip >= 0; --grip)
        if (std::optional<Figure> figure = Draw(grip, lens, *frame, settings)) {
            if (const float distance = DistanceTo(*figure, input.pointer); distance < nearest) {
                nearest = distance;
                hot = grip;
            }
            grips[grip] = std::move(*figure);
        }
    for (auto& [grip, figure] : grips) {
        if (grip == hot) figure.color = kHotColor;
        if (grip < kFirstPlane && settings.tool != Tool::Rotate)
            figures.Push(TipOf(figure, settings.tool, settings.scale));
        figures.Push(std::move(figure));
    }
    if (isPress && hot != kNoGrip) Begin(hot, settings.tool, *frame, input.pointer);
    return wasDragging || drag;
}

} // namespace xg::editor
