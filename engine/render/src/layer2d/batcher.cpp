#include "batcher.h"

namespace xg::render {
namespace {

Vec2 Direction(float angle) {
    if (angle == 0) return {1, 0};
    const auto [sine, cosine] = SinCos(angle);
    return {cosine, sine};
}

float Round(float value) { return Floor(value + 0.5f); }

} // namespace

void Batcher::Clear() {
    vertices.clear();
    indices.clear();
    batches.clear();
}

void Batcher::Build(const Marks& marks, Vec2 screenSize, GlyphAtlas& atlas) {
    firstBatch = batches.size();
    clips.assign(1, {{}, screenSize});
    shadings.assign(1, nullptr);
    StartBatch();
    toScreen = {};
    AddMarks(marks, screenSize, atlas);
    EndBatch();
}

void Batcher::AddMarks(const Marks& marks, Vec2 screenSize, GlyphAtlas& atlas) {
    for (const Drawing::Command& command : marks.commands) {
        if (const auto* view = std::get_if<CanvasView>(&command)) SetView(*view, screenSize);
        if (const auto* mesh = std::get_if<Drawing::Triangles>(&command)) AddTriangles(marks, *mesh);
        if (const auto* text = std::get_if<Drawing::TextBlock>(&command)) AddText(*text, atlas);
        if (const auto* clip = std::get_if<Drawing::Clip>(&command)) PushClip(*clip);
        if (std::holds_alternative<Drawing::EndClip>(command)) PopClip();
        if (const auto* path = std::get_if<Drawing::Path>(&command)) AddPath(marks, *path);
        if (const auto* polygon = std::get_if<Drawing::Polygon>(&command)) AddPolygon(marks, *polygon);
        if (const auto* circle = std::get_if<Drawing::Circle>(&command)) AddCircle(*circle);
        if (const auto* shading = std::get_if<Drawing::Shading>(&command)) PushShading(*shading);
        if (std::holds_alternative<Drawing::EndShading>(command)) PopShading();
        if (const auto* kept = std::get_if<Drawing::Kept>(&command)) AddMarks(**kept, screenSize, atlas);
        if (const auto* run = std::get_if<Drawing::Sprites>(&command))
            for (const Sprite& sprite : run->sprites.Of(marks.sprites)) AddSprite(sprite);
    }
}

void Batcher::SetView(const CanvasView& view, Vec2 screenSize) {
    toScreen = {Direction(view.rotation) * (view.height > 0 ? screenSize.y / view.height : 1)};
    toScreen.offset = view.anchor * screenSize - toScreen.Turn(view.origin);
}

void Batcher::EndBatch() {
    if (batches.size() == firstBatch) return;
    batches.back().indexCount = static_cast<uint32_t>(indices.size()) - batches.back().firstIndex;
    if (batches.back().indexCount == 0) batches.pop_back();
}

void Batcher::StartBatch() {
    EndBatch();
    const auto [low, high] = clips.back();
    const gpu::Rect clip{static_cast<int32_t>(low.x), static_cast<int32_t>(low.y),
                         static_cast<uint32_t>(high.x - low.x), static_cast<uint32_t>(high.y - low.y)};
    batches.push_back({.clip = clip, .shading = shadings.back(), .firstIndex = static_cast<uint32_t>(indices.size())});
}

void Batcher::PushClip(const Drawing::Clip& clip) {
    const Bounds outer = clips.back();
    Bounds inner{outer.high, outer.low};
    for (const Vec2 share : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
        const Vec2 corner = toScreen.Apply(clip.topLeft + Max(clip.size, Vec2{}) * share);
        if (!IsFinite(corner.x + corner.y)) continue;
        const Vec2 pixel = Min(Max(Vec2{Round(corner.x), Round(corner.y)}, outer.low), outer.high);
        inner = {Min(inner.low, pixel), Max(inner.high, pixel)};
    }
    clips.push_back({inner.low, Max(inner.low, inner.high)});
    StartBatch();
}

void Batcher::PopClip() {
    if (clips.size() == 1) return;
    clips.pop_back();
    StartBatch();
}

void Batcher::PushShading(const Marks::Shading& shading) {
    shadings.push_back(&shading);
    StartBatch();
}

void Batcher::PopShading() {
    if (shadings.size() == 1) return;
    shadings.pop_back();
    StartBatch();
}

float Batcher::UsePicture(AssetRef<Texture> picture, TextureFilter filter) {
    if (!picture) return BatchVertex::kPlain;
    if (const CanvasBatch& current = batches.back();
        current.picture && (current.picture != picture || current.filter != filter))
        StartBatch();
    batches.back().picture = picture;
    batches.back().filter = filter;
    return BatchVertex::kPicture;
}

void Batcher::AddQuad(BatchVertex corner, const Placement& axes, Vec2 size, Vec2 uvMax) {
    const auto first = static_cast<uint32_t>(vertices.size());
    const Vec2 right = axes.Turn({size.x, 0}), down = axes.Turn({0, size.y});
    const auto [position, uv, color, source] = corner;
    vertices.insert(vertices.end(), {corner,
                                     {position + right, {uvMax.x, uv.y}, color, source},
                                     {position + down, {uv.x, uvMax.y}, color, source},
                                     {position + right + down, uvMax, color, source}});
    indices.insert(indices.end(), {first, first + 2, first + 1, first + 1, first + 2, first + 3});
}

void Batcher::AddSprite(const Sprite& sprite) {
    const float source = UsePicture(sprite.texture, sprite.filter);
    const Placement placement{toScreen.Turn(Direction(sprite.rotation)), toScreen.Apply(sprite.position)};
    AddQuad({placement.Apply(-sprite.pivot * sprite.size), sprite.uvMin, sprite.color, source}, placement, sprite.size,
            sprite.uvMax);
}

void Batcher::AddTriangles(const Marks& drawing, const Drawing::Triangles& mesh) {
    const float source = UsePicture(mesh.texture, TextureFilter::Linear);
    const auto first = static_cast<uint32_t>(vertices.size());
    for (const CanvasVertex& vertex : mesh.vertices.Of(drawing.vertices))
        vertices.push_back({toScreen.Apply(vertex.position), vertex.uv, vertex.color, source});
    for (const uint32_t index : mesh.indices.Of(drawing.indices)) indices.push_back(first + index);
}

void Batcher::AddText(const Drawing::TextBlock& block, GlyphAtlas& atlas) {
    const TextEffects& effects = block.effects;
    const float outline = effects.outline > 0 ? effects.outline : 0;
    if (effects.shadow != Vec2{}) AddGlyphs(block, {effects.shadow, outline, effects.shadowColor}, atlas);
    if (outline > 0) AddGlyphs(block, {{}, outline, effects.outlineColor}, atlas);
    AddGlyphs(block, {}, atlas);
    AddIcons(block);
}

void Batcher::AddGlyphs(const Drawing::TextBlock& block, const Coat& coat, GlyphAtlas& atlas) {
    constexpr float kWidestOutline = 255; // in quarters of a texel
    const float wanted = block.size * Length(toScreen.axis);
    if (!(wanted >= 0.5f && IsFinite(wanted))) return;
    const float pixelsPerEm = Min(Round(wanted), float(GlyphKey::kLargest));
    // Upright text at its rasterised size sits on whole pixels, which keeps it sharp.
    const bool snaps = toScreen.axis.y == 0 && toScreen.axis.x > 0 && wanted <= GlyphKey::kLargest;
    const Placement texelAxes{snaps ? Vec2{1, 0} : toScreen.axis * (block.size / pixelsPerEm)};
    const auto outline = static_cast<uint32_t>(Min(Ceil(coat.outline / block.size * pixelsPerEm * 4), kWidestOutline));

    for (const SetGlyph& set : block.text->glyphs) {
        Vec2 origin = toScreen.Apply(block.topLeft + coat.offset + set.position * block.size);
        if (!set.face || !IsFinite(origin.x)) continue;
        GlyphKey key{set.glyph + outline * kGlyphOutlineStep, static_cast<uint32_t>(pixelsPerEm), 0};
        if (snaps) {
            key.phase =
                Min(static_cast<uint32_t>((origin.x - Floor(origin.x)) * GlyphKey::kPhases), GlyphKey::kPhases - 1);
            origin = {Floor(origin.x), Round(origin.y)};
        }
        const AtlasGlyph glyph = atlas.Get(*set.face, key);
        if (glyph.size.x == 0) continue;
        // The style's alpha fades the whole text.
        Color color = coat.color       ? *coat.color
                      : glyph.hasColor ? Color()
                                       : set.color.value_or(Color{block.color.r, block.color.g, block.color.b});
        color.a *= block.color.a;
        const float source = glyph.hasColor ? BatchVertex::kColorGlyph : BatchVertex::kGlyph;
        AddQuad({origin + texelAxes.Turn(glyph.offset), glyph.corner, color, source}, texelAxes, glyph.size,
                glyph.corner + glyph.size);
    }
}

void Batcher::AddIcons(const Drawing::TextBlock& block) {
    // An em square, in the middle of its gap and of a capital letter.
    constexpr Vec2 kFromOrigin{(kIconAdvance - 1) / 2, -0.85f};
    for (const SetGlyph& set : block.text->glyphs)
        if (set.icon)
            AddSprite({.texture = set.icon,
                       .position = block.topLeft + (set.position + kFromOrigin) * block.size,
                       .size = {block.size, block.size},
                       .color = {1, 1, 1, block.color.a}});
}

} // namespace xg::render
