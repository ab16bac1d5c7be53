// Turns a drawing into triangles in pixels, and into as few draws as its order allows.
#pragma once

#include "drawing.h"
#include "glyph_atlas.h"

namespace xg::render {

struct BatchVertex {
    /// What layer2d.frag multiplies the colour by.
    static constexpr float kPlain = 0, kPicture = 1, kGlyph = 2, kColorGlyph = 3;

    Vec2 position, uv;
    Color color;
    float source;
};

/// Plain colours and glyphs join any batch; only a change of picture, filter, clip or shader starts another.
struct CanvasBatch {
    AssetRef<Texture> picture;
    TextureFilter filter{};
    gpu::Rect clip;
    const Marks::Shading* shading = nullptr;
    uint32_t firstIndex = 0, indexCount = 0;
};

class Batcher {
public:
    void Clear();
    /// Appends batches of their own for these marks, which must outlast them.
    void Build(const Marks& marks, Vec2 screenSize, GlyphAtlas& atlas);

    std::vector<BatchVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<CanvasBatch> batches;

private:
    /// Scales, rotates and moves.
    struct Placement {
        Vec2 axis{1, 0}; ///< where the X axis goes
        Vec2 offset;

        Vec2 Turn(Vec2 v) const { return axis * v.x + Vec2{-axis.y, axis.x} * v.y; }
        Vec2 Apply(Vec2 point) const { return Turn(point) + offset; }
    };

    /// One pass over a text's glyphs.
    struct Coat {
        Vec2 offset;
        float outline = 0;
        /// For a shadow or an outline. None for the letters themselves.
        std::optional<Color> color;
    };
    /// In pixels.
    struct Bounds {
        Vec2 low, high;
    };

    void AddMarks(const Marks& marks, Vec2 screenSize, GlyphAtlas& atlas);
    void SetView(const CanvasView& view, Vec2 screenSize);
    void AddSprite(const Sprite& sprite);
    void AddTriangles(const Marks& drawing, const Drawing::Triangles& mesh);
    void AddText(const Drawing::TextBlock& block, GlyphAtlas& atlas);
    void AddGlyphs(const Drawing::TextBlock& block, const Coat& coat, GlyphAtlas& atlas);
    void AddIcons(const Drawing::TextBlock& block);
    void PushClip(const Drawing::Clip& clip);
    void PopClip();
    void PushShading(const Marks::Shading& shading);
    void PopShading();
    void StartBatch();
    void EndBatch();
    /// `corner` is the top left one, and the quad spans `size` in the placement's axes.
    void AddQuad(BatchVertex corner, const Placement& axes, Vec2 size, Vec2 uvMax);
    float UsePicture(AssetRef<Texture> picture, TextureFilter filter);

    void AddPath(const Marks& marks, const Marks::Path& path);
    void AddPolygon(const Marks& marks, const Marks::Polygon& polygon);
    void AddCircle(const Marks::Circle& circle);
    void PlaceOutline(Span<const Vec2> points);
    void StrokeOutline(Color color, float width, bool isClosed);
    /// Adds an inner and an outer vertex for each point of the outline, and returns the first.
    uint32_t AddFadingEdge(Color color);
    /// Joins two rows of `count` vertices.
    void AddStrip(uint32_t from, uint32_t to, uint32_t count);

    Placement toScreen;
    std::vector<Vec2> outline; ///< of the shape in hand, in pixels
    std::vector<const Marks::Shading*> shadings;
    size_t firstBatch = 0;     ///< of the marks in hand
    std::vector<Bounds> clips; ///< the first is the screen
};

} // namespace xg::render
