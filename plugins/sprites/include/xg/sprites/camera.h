// The camera of a 2D game. See docs/2d.md.
#pragma once

#include <xg/ecs/api.h>
#include <xg/render/components.h>
#include <xg/runtime/local.h>

namespace xg {

XG_ENUM() enum class CameraScaling : uint8_t {
    Project, ///< Whole if the project is pixel art, and otherwise Any
    Whole,   ///< each pixel of the world is a whole number of the screen's
    Any,     ///< as large as fits
};

/// Shows the 2D world, with its entity at the middle.
XG_STRUCT() struct Camera2D {
    /// How much of the world it shows, whatever the window's size. Zero on one axis fits the other; zero on both makes
    /// each unit one pixel of the window.
    XG_FIELD() Vec2 size;
    XG_FIELD() CameraScaling scaling = CameraScaling::Project;
    /// Leaves black bars where the window is larger than the size. Otherwise more of the world shows there.
    XG_FIELD() bool letterbox = true;
    /// 2 shows things twice as large.
    XG_FIELD(range=(0.001, 1000)) float zoom = 1;
    /// With an alpha below 1, it is drawn over the cameras before it, 3D ones included.
    XG_FIELD() Color background = {0, 0, 0, 1};
    XG_FIELD() bool active = true;
    /// Higher ones are drawn later, on top.
    XG_FIELD() int32_t order = 0;
    XG_FIELD() Viewport viewport;

    /// The entity that it moves to. It is a shared one even for a local camera.
    XG_FIELD() Entity follow;
    /// While `follow` is null or gone, it follows the entity with this Name.
    XG_FIELD() Text followName;
    XG_FIELD() Vec2 followOffset;
    /// The time in which it covers about two thirds of the way. Zero keeps up exactly.
    XG_FIELD(min=0) float followSeconds = 0.15f;
    /// The size of a box at the middle, in which the entity moves without the camera.
    XG_FIELD() Vec2 deadZone;

    /// The bottom left of what it may show. An axis on which this is not below limitMax has no limit.
    XG_FIELD() Vec2 limitMin;
    /// The top right of what it may show.
    XG_FIELD() Vec2 limitMax;

    /// The most pixels that the view strays by. It dies away.
    XG_FIELD(min=0) float shake = 0;
    /// How long that will take from now.
    XG_FIELD(min=0) float shakeSeconds = 0;

    /// Until this is set, it jumps to the entity that it follows.
    XG_FIELD() bool hasArrived = false;
    /// How often that entity had been teleported. The camera jumps with it.
    XG_FIELD() uint32_t teleports = 0;
    Reserved<32> reserved{};
};

} // namespace xg

// A null camera is the first that is drawn: of `world`, or else of `shared`.
XG_API xg::Code xg_camera2d_screen_to_world(xg::ecs::WorldId world, xg::ecs::WorldId shared, xg::Entity camera,
                                            const xg::Vec2* pixel, xg::Vec2* point);
XG_API xg::Code xg_camera2d_world_to_screen(xg::ecs::WorldId world, xg::ecs::WorldId shared, xg::Entity camera,
                                            const xg::Vec2* point, xg::Vec2* pixel);
XG_API xg::Code xg_camera2d_shake(xg::ecs::WorldId world, xg::Entity camera, float pixels, float seconds);
XG_API xg::Code xg_camera2d_add_viewer(xg::ecs::WorldId world, const xg::Vec2* center, float zoom, xg::Entity* camera);

namespace xg {

/// Works with a Camera2D, which is the first that is drawn unless you name one. Pixels count from the top left of the
/// screen, as the mouse's do.
XG_STRUCT(unregistered) class Cameras2D {
public:
    /// The world's Input resource gives the size of the screen. With an engine, its local cameras come first.
    explicit Cameras2D(ecs::WorldId world, EngineId withLocal = {}) : shared(world), engine(withLocal) {}

    /// The point of the world that shows at the pixel.
    XG_METHOD() Result<Vec2> ScreenToWorld(Vec2 pixel, Entity camera = {}) const {
        Vec2 point;
        XG_TRY(xg_camera2d_screen_to_world(Home(), shared, camera, &pixel, &point));
        return point;
    }
    /// Where the point shows.
    XG_METHOD() Result<Vec2> WorldToScreen(Vec2 point, Entity camera = {}) const {
        Vec2 pixel;
        XG_TRY(xg_camera2d_world_to_screen(Home(), shared, camera, &point, &pixel));
        return pixel;
    }
    /// Shakes the view by up to this many pixels of the world, unless it is shaking more already.
    XG_METHOD() Result<> Shake(float pixels, float seconds = 0.3f, Entity camera = {}) {
        return Check(xg_camera2d_shake(Home(), camera, pixels, seconds));
    }

private:
    ecs::WorldId Home() const { return engine == EngineId() ? shared : xg_local_world(engine); }

    ecs::WorldId shared;
    EngineId engine;
};

/// For `xge view`: makes a Camera2D that the left button drags and the wheel zooms.
inline Result<Entity> AddViewerCamera(ecs::WorldId world, Vec2 center, float zoom) {
    Entity camera;
    XG_TRY(xg_camera2d_add_viewer(world, &center, zoom, &camera));
    return camera;
}

} // namespace xg

#include <xg/sprites/camera.generated.h>
