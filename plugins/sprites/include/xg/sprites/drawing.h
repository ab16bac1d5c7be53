// For a plugin that draws in the 2D world, among the sprites. See docs/2d.md.
#pragma once

#include <xg/assets/material.h>
#include <xg/base/array.h>
#include <xg/base/function.h>
#include <xg/base/result.h>
#include <xg/ecs/api.h>

namespace xg {

/// A parallelogram that shows a region of a picture. To flip or turn the picture, choose other corners and sides.
struct SpriteQuad {
    Vec2 corner;    ///< where the region's bottom left goes
    Vec2 right, up; ///< from there to its bottom right, and to its top left
    /// In pixels from the picture's top left. Nothing outside this region is ever shown.
    uint16_t x = 0, y = 0, width = 0, height = 0;
    Color color;
};

enum class SpriteFilter : uint8_t { Project, Smooth, Crisp };

/// Quads of one picture, which are drawn in their order and take one place among the sprites.
struct QuadBatch {
    uint32_t size = sizeof(QuadBatch);
    AssetRef<Texture> texture; ///< none for plain colours
    AssetRef<Material> material;

    /// Quads for this frame alone, which are copied. Or leave it empty, and give the next three.
    Span<const SpriteQuad> quads;
    /// Names quads that the renderer keeps on the GPU, until they go undrawn for a while. Each source has its own keys.
    uint64_t key = 0;
    /// Change it when the quads do.
    uint64_t revision = 0;
    /// Appends the quads. Draw calls it only if the renderer does not have this key at this revision.
    FunctionRef<void(Array<SpriteQuad>& quads)> fill;
    /// The part of the quads to draw, such as one row.
    uint32_t first = 0, count = UINT32_MAX;

    /// Where the quads' origin and axes lie in the world.
    Vec2 position, xAxis{1, 0}, yAxis{0, 1};
    Color tint;

    /// As for a SpriteRenderer. Among equals, batches come in the order given, and before sprites.
    int32_t layer = 0;
    bool sortByHeight = false;
    /// The Y that it is sorted by, or else its Z.
    float sortValue = 0;
    bool lit = true;
    SpriteFilter filter = SpriteFilter::Project;
};

/// Blocks light that comes from its left, going from `from` to `to`. So an anticlockwise outline is lit itself, and
/// casts a shadow behind it.
struct ShadowEdge {
    Vec2 from, to;
};

/// What one camera asks of a source in one frame.
struct SpriteView {
    uint32_t size = sizeof(SpriteView);
    ecs::WorldId world{}; ///< to read only
    /// The middle of the view, and the corners of the upright box around it.
    Vec2 center, min, max;
    float pixelsPerUnit = 1;
    /// The game's time, for what is animated only in the picture.
    float seconds = 0;
    /// Whether to wait for assets, as when drawing offscreen. Otherwise draw what has loaded.
    bool waitsForAssets = false;
    /// The box in which lights need to know of shadow edges. Edges outside it are allowed, and do nothing.
    bool wantsShadows = false;
    Vec2 shadowMin, shadowMax;

    FunctionRef<void(const QuadBatch& batch)> draw;
    /// In world coordinates. They are copied.
    FunctionRef<void(Span<const ShadowEdge> edges)> castShadows;
    /// Sets the batch's position and axes to the entity's, as this frame shows it between two ticks.
    FunctionRef<void(Entity entity, QuadBatch& batch)> place;

    /// What to add to the position of something that scrolls by this factor: 1 with the world, 0 with the camera. There
    /// is no shift while the view's middle is at `origin`.
    Vec2 ParallaxShift(Vec2 factor, Vec2 origin = {}) const { return (center - origin) * (Vec2{1, 1} - factor); }
};

using SpriteSource = Function<Code(const SpriteView* view)>;

} // namespace xg

XG_API xg::Code xg_sprites_add_source(xg::ecs::WorldId world, xg::SpriteSource* source);

namespace xg {

/// Calls `draw(view)` at least once for each camera in each frame, while the world lasts. Call it in a plugin's Create.
template <class Draw>
Result<> AddSpriteSource(ecs::WorldId world, Draw draw) {
    SpriteSource boxed(
        [work = std::move(draw)](const SpriteView* view) mutable { return Guard([&] { return work(*view); }); });
    return Check(xg_sprites_add_source(world, &boxed));
}

} // namespace xg
