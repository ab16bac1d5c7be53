// `xge view SHEET`: every frame in rows, or one clip playing.
#include "sheets/sheets.h"
#include "simulation.h"

#include <xg/render/pixel_art.h>

namespace xg::sprites {
namespace {

constexpr float kViewerGap = 2;

float ZoomToFit(Vec2 size, Vec2 screen) {
    const float zoom = Min(screen.x / size.x, screen.y / size.y);
    return zoom >= 1 ? Floor(zoom) : zoom;
}

/// The number of columns with which the frames are largest.
uint32_t BestColumns(uint32_t frames, Vec2 cell, Vec2 screen) {
    const auto fit = [&](uint32_t columns) {
        const uint32_t rows = (frames + columns - 1) / columns;
        return Min(screen.x / (cell.x * float(columns)), screen.y / (cell.y * float(rows)));
    };
    uint32_t best = 1;
    for (uint32_t columns = 2; columns <= frames; ++columns)
        if (fit(columns) > fit(best)) best = columns;
    return best;
}

} // namespace

Result<> ShowSheet(const ViewRequest& request) {
    ecs::World world(request.world);
    ecs::Entities entities(request.world);
    const AssetRef<SpriteSheet> name(request.asset);
    XG_TRY_ASSIGN(const Handle<const SpriteSheet> sheet, world.Get<AssetLibrary>().Load(name));
    Vec2 cell;
    for (uint32_t frame = 0; frame < sheet->frameCount; ++frame) cell = Max(cell, sheet->frames[frame].fullSize);
    cell += Vec2{kViewerGap, kViewerGap};

    const bool plays = !request.clip.empty() || request.hasTime;
    const uint32_t count = plays ? 1 : sheet->frameCount;
    const uint32_t columns = BestColumns(count, cell, request.screenSize);
    Entity shown;
    for (uint32_t frame = 0; frame < count; ++frame) {
        const uint32_t column = frame % columns, row = frame / columns;
        shown = entities.Create(Transform{{cell.x * float(column), -cell.y * float(row), 0}},
                                SpriteRenderer{.sheet = name, .frame = frame, .pivot = {0, 1}});
    }
    if (plays) XG_TRY(PlaySprite(world, shown, request.clip));
    if (request.hasTime) {
        std::vector<SpriteEvent> ignored;
        for (const float seconds : {0.0f, request.time}) AnimateSprites(world, seconds, ignored);
        entities.Get<SpriteAnimator>(shown)->speed = 0;
    }

    const uint32_t rows = (count + columns - 1) / columns;
    const Vec2 size = cell * Vec2{float(columns), float(rows)};
    const float zoom = ZoomToFit(size, request.screenSize);
    world.Get<PixelArt>().isOn = zoom >= 1;
    const Vec2 center = (size - Vec2{kViewerGap, kViewerGap}) * Vec2{0.5f, -0.5f};
    XG_TRY_ASSIGN(const Entity camera, AddViewerCamera(request.world, center, zoom));
    entities.Get<Camera2D>(camera)->background = Color::FromSrgb(0x808080);
    return {};
}

} // namespace xg::sprites
