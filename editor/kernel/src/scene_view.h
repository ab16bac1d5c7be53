// The viewport without its picture: the camera, selection by pointer, and the gizmo.
#pragma once

#include "gizmo.h"

#include <xg/platform/event.h>

namespace xg::editor {

XG_STRUCT() class SceneView {
public:
    SceneView(Session& open, const Properties& values) : session(open), gizmo(open, values) {}

    /// Once in each frame that shows the viewport.
    XG_METHOD() Array<Figure> Update(const ViewportInput& input, const ViewportSettings& chosen);
    /// With nothing selected, frames everything.
    XG_METHOD() void FrameSelection();
    /// Where something dropped on that pixel lands: on a mesh, or else on the ground.
    XG_METHOD() Vec3 PointUnder(Vec2 pixel) const;
    XG_METHOD() Vec3 Focus() const { return focus; }
    /// Those that the project's plugins declare.
    XG_METHOD() Array<OverlayView> Overlays() const;

    /// Gives the game an event of the desktop, if the viewport has the keyboard.
    void Forward(Event event);
    /// Whether the picture must be drawn again. Asking clears it.
    bool TakeChange();
    Result<> AddOverlays() const;
    Vec2 Size() const { return latest.size; }
    Lens GetLens() const;

private:
    struct Marker {
        Entity entity;
        Vec3 position;
        uint32_t color = 0;
    };
    /// All that the picture depends on.
    struct Look {
        uint64_t world = 0, assets = 0;
        Mat4 pose;
        Vec2 size;
        bool grid = false, lights = false, octree = false;
        std::vector<String> flippedOverlays;

        friend bool operator==(const Look&, const Look&) = default;
    };

    void StartAtSceneCamera();
    void Steer(const ViewportInput& input);
    void FollowClick(const ViewportInput& input, bool isPress, Array<Figure>& figures);
    std::string Pick(Vec2 pixel) const;
    Array<String> PickBox(Vec2 a, Vec2 b) const;
    /// The outermost model or prefab instance that the node is part of, or else itself.
    const Hierarchy::Node& WholeOf(const Hierarchy::Node& node) const;
    /// Lights and cameras, which have no mesh to click on.
    std::vector<Marker> Markers() const;

    Session& session;
    Gizmo gizmo;
    ViewportInput latest;
    ViewportSettings settings;
    Vec3 focus;
    float yaw = 0.6f, pitch = -0.5f, distance = 12;
    std::optional<Vec2> pressedAt;
    uint64_t opened = 0;
    Look drawn;
    bool isShown = false;
    Vec2 gamePointer;
};

} // namespace xg::editor

#include "scene_view.generated.h"
