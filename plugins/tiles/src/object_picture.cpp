#include "object_picture.h"

namespace xg::tiles {
namespace {

/// Along one axis, going right or down: a stretch of the tile, and where in the box it is drawn.
struct Strip {
    float source = 0, sourceLength = 0, drawn = 0, drawnLength = 0;
};

/// The tile and the box meet at the pivot.
std::vector<Strip> ScaledStrip(float full, float box, float scale, float pivot, bool isCropped) {
    const float length = isCropped ? Min(full * scale, box) : full * scale;
    if (!(length > 0)) return {};
    const float shown = Clamp(Floor(length / scale + 0.5f), 1.0f, full);
    return {{Floor((full - shown) * Clamp(pivot, 0.0f, 1.0f)), shown, (box - length) * pivot, length}};
}

/// The borders stay as they are, and what is between them repeats.
std::vector<Strip> RepeatedStrips(float full, float box, float before, float after) {
    constexpr float kMostCopies = 256;
    before = Clamp(before, 0.0f, full);
    after = Clamp(after, 0.0f, full - before);
    const float middle = full - before - after, gap = Max(box - before - after, 0.0f);
    const float squeeze = before + after > box ? box / (before + after) : 1;
    std::vector<Strip> strips = {{0, before, 0, before * squeeze},
                                 {full - after, after, box - after * squeeze, after * squeeze}};
    const float period = Max(middle, gap / kMostCopies);
    for (int copy = 0; float(copy) * period < gap; ++copy) {
        const float start = float(copy) * period, length = Min(period, gap - start);
        strips.push_back({before, Min(Ceil(length), middle), before + start, length});
    }
    std::erase_if(strips, [](const Strip& strip) { return strip.sourceLength < 1 || strip.drawnLength <= 0; });
    return strips;
}

} // namespace

void VisitPictureParts(const FoundTile& tile, const MapObject& object,
                       FunctionRef<void(const FoundTile&, const Plane&)> visit) {
    const Vec2 full = SizeOf(tile.region), box = object.size;
    const auto find = [&](StringView name) {
        return tile.details ? FindProperty(tile.details->properties, name) : nullptr;
    };
    const MapProperty* mode = find("tileRenderMode");
    if (!mode || mode->text == "Stretch" || !(Min(full.x, full.y) > 0 && Min(box.x, box.y) > 0)) {
        const Plane whole = PlaceTile(tile, object.tile & ~kTileFlipDiagonal, box, false);
        return visit(tile, {whole.origin - box / 2, whole.xAxis, whole.yAxis});
    }
    const auto pointOf = [&](StringView name) {
        const MapProperty* property = find(name);
        return property ? property->point : Vec2();
    };

    std::vector<Strip> columns, rows;
    if (mode->text == "Repeat" || mode->text == "NineSlice") {
        const Vec2 before = pointOf("borderBefore"), after = pointOf("borderAfter");
        columns = RepeatedStrips(full.x, box.x, before.x, after.x);
        rows = RepeatedStrips(full.y, box.y, before.y, after.y);
    } else {
        const Vec2 fit = box / full, pivot = pointOf("pivot");
        float scale = 1;
        if (mode->text == "FitInside") scale = Min(fit.x, fit.y);
        if (mode->text == "Cover") scale = Max(fit.x, fit.y);
        const bool isCropped = mode->text != "FullSizeUncropped";
        columns = ScaledStrip(full.x, box.x, scale, pivot.x, isCropped);
        rows = ScaledStrip(full.y, box.y, scale, pivot.y, isCropped);
    }

    const Vec2 flip{object.tile & kTileFlipX ? -1.0f : 1.0f, object.tile & kTileFlipY ? -1.0f : 1.0f};
    for (const Strip& row : rows) {
        for (const Strip& column : columns) {
            FoundTile part = tile;
            part.region = {tile.region.picture, static_cast<uint16_t>(tile.region.x + int(column.source)),
                           static_cast<uint16_t>(tile.region.y + int(row.source)),
                           static_cast<uint16_t>(column.sourceLength), static_cast<uint16_t>(row.sourceLength)};
            const Vec2 size{column.drawnLength, row.drawnLength}, scale = size / SizeOf(part.region) * flip;
            const Vec2 middle = Vec2{column.drawn, row.drawn} + (size - box) / 2;
            visit(part, {Vec2{middle.x, -middle.y} * flip, {scale.x, 0}, {0, scale.y}});
        }
    }
}

} // namespace xg::tiles
