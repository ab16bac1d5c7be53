// Two-dimensional drawing: shapes, sprites, meshes and text. X runs right and Y runs down.
//
//     Canvas& canvas = world.Get<Canvas>();
//     canvas.SetView({.anchor = {1, 0}, .height = 720});
//     canvas.AddText("Score 12", {-20, 20}, {.size = 32, .pivot = {1, 0}});
#pragma once

#include <xg/assets/font.h>
#include <xg/assets/library.h>
#include <xg/assets/material.h>
#include <xg/assets/texture.generated.h>
#include <xg/render/layer.h>
#include <xg/render/text.h>

namespace xg {

enum class CanvasId : uint64_t {};

/// The place of the layer "2d" among the screen layers.
inline constexpr int32_t kCanvasLayer = 100;

/// Where a canvas's coordinates lie on the screen. The default is pixels from the top left.
XG_STRUCT(unregistered) struct CanvasView {
    XG_FIELD() Vec2 anchor;        ///< a point of the screen, from (0, 0) at the top left to (1, 1)
    XG_FIELD() float height = 0;   ///< how many units tall the screen is, whatever its size; zero for pixels
    XG_FIELD() Vec2 origin;        ///< the coordinates that land on the anchor, which makes this a 2D camera
    XG_FIELD() float rotation = 0; ///< of what is drawn, clockwise about the anchor
    Reserved<16> reserved{};
};

XG_STRUCT(unregistered) struct Sprite {
    XG_FIELD() AssetRef<Texture> texture; ///< none for a plain colour
    XG_FIELD() Vec2 position;
    XG_FIELD() Vec2 size{1, 1};
    XG_FIELD() Vec2 pivot;         ///< the point of the sprite that is at `position`, from (0, 0) to (1, 1)
    XG_FIELD() float rotation = 0; ///< clockwise about the pivot
    XG_FIELD() Vec2 uvMin, uvMax{1, 1};
    XG_FIELD() Color color;
    XG_FIELD() TextureFilter filter = TextureFilter::Linear;
};

XG_STRUCT(unregistered) struct CanvasVertex {
    XG_FIELD() Vec2 position;
    XG_FIELD() Vec2 uv; ///< from (0, 0) at the top left of the texture to (1, 1)
    XG_FIELD() Color color;
};

/// Of one path or polygon.
inline constexpr uint32_t kMaxCanvasPoints = 65536;
inline constexpr uint32_t kCanvasShaderParameters = 8;

XG_STRUCT(unregistered) struct TextStyle {
    XG_FIELD() AssetRef<Font> font; ///< none for the built-in one
    XG_FIELD() float size = 16;     ///< of an em
    XG_FIELD() Color color;
    XG_FIELD() Vec2 pivot;          ///< the point of the block that is at the position. Its x also aligns the lines
    XG_FIELD() float wrapWidth = 0; ///< lines break to fit this; zero breaks only at '\n'
    Reserved<32> reserved{};
};

XG_STRUCT(unregistered) struct TextEffects {
    /// Reads [b]bold[/b], [color=#ff8000]colour[/color] and [icon=coin.png] in the text. [[ is a bracket.
    XG_FIELD() bool markup = false;
    XG_FIELD() bool bold = false;
    /// How far the outline reaches from the letters, in the units of the text's size. Zero for none.
    XG_FIELD(min=0) float outline = 0;
    XG_FIELD() Color outlineColor = {0, 0, 0, 1};
    /// Where the shadow falls from the letters. Zero for none.
    XG_FIELD() Vec2 shadow;
    XG_FIELD() Color shadowColor = {0, 0, 0, 0.7f};
    Reserved<32> reserved{};
};

} // namespace xg

// clang-format off
XG_API xg::Code xg_canvas_create(xg::AssetLibraryId library, xg::CanvasId* canvas);
XG_API xg::Code xg_canvas_destroy(xg::CanvasId canvas);
XG_API xg::Code xg_canvas_clear(xg::CanvasId canvas);
XG_API xg::Code xg_canvas_set_view(xg::CanvasId canvas, const xg::CanvasView* view);
XG_API xg::Code xg_canvas_add_sprites(xg::CanvasId canvas, xg::Span<const xg::Sprite> sprites);
XG_API xg::Code xg_canvas_add_mesh(xg::CanvasId canvas, xg::Span<const xg::CanvasVertex> vertices, xg::Span<const uint32_t> indices, xg::AssetId texture);
/// With a null position it only measures.
XG_API xg::Code xg_canvas_add_text(xg::CanvasId canvas, xg::StringView text, const xg::Vec2* position, const xg::TextStyle* style, xg::Vec2* size);
XG_API xg::Code xg_canvas_add_text_with(xg::CanvasId canvas, xg::StringView text, const xg::Vec2* position, const xg::TextStyle* style, const xg::TextEffects* effects, xg::Vec2* size);
XG_API xg::Code xg_canvas_map_text(xg::CanvasId canvas, xg::StringView text, const xg::TextStyle* style, xg::TextMap* map);
XG_API bool xg_canvas_has_glyphs(xg::CanvasId canvas, xg::StringView text, xg::AssetId font);
XG_API xg::Code xg_canvas_set_fallback_fonts(xg::CanvasId canvas, xg::Span<const xg::AssetRef<xg::Font>> fonts);
XG_API xg::Code xg_canvas_set_language(xg::CanvasId canvas, xg::StringView language);
XG_API xg::Code xg_canvas_push_clip(xg::CanvasId canvas, const xg::Vec2* topLeft, const xg::Vec2* size);
XG_API xg::Code xg_canvas_pop_clip(xg::CanvasId canvas);
XG_API xg::Code xg_canvas_add_path(xg::CanvasId canvas, xg::Span<const xg::Vec2> points, const xg::Color* color, float width, bool closed);
XG_API xg::Code xg_canvas_add_polygon(xg::CanvasId canvas, xg::Span<const xg::Vec2> points, const xg::Color* color);
XG_API xg::Code xg_canvas_add_circle(xg::CanvasId canvas, const xg::Vec2* center, float radius, const xg::Color* color, float outline);
XG_API xg::Code xg_canvas_push_shader(xg::CanvasId canvas, xg::AssetId shader, xg::Span<const xg::Vec4> parameters, xg::AssetId extra);
XG_API xg::Code xg_canvas_pop_shader(xg::CanvasId canvas);
/// With a null `clear` it draws over what the target holds.
XG_API xg::Code xg_canvas_push_target(xg::CanvasId canvas, xg::AssetId target, uint32_t width, uint32_t height, const xg::Color* clear);
XG_API xg::Code xg_canvas_pop_target(xg::CanvasId canvas);
XG_API xg::Code xg_canvas_remove_target(xg::CanvasId canvas, xg::AssetId target);
XG_API xg::Code xg_canvas_texture_size(xg::CanvasId canvas, xg::AssetId texture, xg::Vec2* size);
XG_API xg::Code xg_canvas_add_layer(xg::CanvasId canvas, xg::RendererId renderer, xg::Sized<const xg::LayerDesc> desc, xg::LayerId* layer);
// clang-format on

namespace xg {

/// Later things cover earlier ones, and everything stays until Clear. A world's Canvas is no part of its state: the
/// renderer's layer "2d" shows it, and an Engine clears it before each frame's Draw. For one thread at a time.
class Canvas {
public:
    /// Fonts come from the library.
    explicit Canvas(AssetLibraryRef library) {
        CanvasId created{};
        xg_canvas_create(library.Id(), &created);
        id = decltype(id)(created);
    }
    template <class World>
        requires requires(World& world) { world.template Get<AssetLibrary>(); }
    explicit Canvas(World& world) : Canvas(world.template Get<AssetLibrary>()) {}

    CanvasId Id() const { return id.Get(); }

    /// Also goes back to the default view, and ends every clip, shader and target. Targets keep their pictures.
    void Clear() { xg_canvas_clear(Id()); }
    /// For what is added from now on.
    void SetView(const CanvasView& view) { xg_canvas_set_view(Id(), &view); }
    /// Until PopClip, hides what is added outside this rectangle, and outside those of earlier clips. In a view that is
    /// turned, the clip is the upright box around the rectangle.
    void PushClip(Vec2 topLeft, Vec2 size) { xg_canvas_push_clip(Id(), &topLeft, &size); }
    void PopClip() { xg_canvas_pop_clip(Id()); }

    /// Until PopShader, a fragment shader of your own colours what is added. It reads the parameters and `extra`.
    Result<> PushShader(AssetRef<Shader> shader, Span<const Vec4> parameters = {}, AssetRef<Texture> extra = {}) {
        return Check(xg_canvas_push_shader(Id(), shader.id, parameters, extra.id));
    }
    void PopShader() { xg_canvas_pop_shader(Id()); }

    /// Until PopTarget, what is added goes into a texture, such as "target:map", and not to the screen. Sprites and
    /// materials can show it from this frame on. Only a world's own canvas has targets.
    Result<> PushTarget(AssetRef<Texture> target, uint32_t width, uint32_t height, Color clear = {0, 0, 0, 0}) {
        return Check(xg_canvas_push_target(Id(), target.id, width, height, &clear));
    }
    /// The same, over what a target holds already.
    Result<> PushTargetAgain(AssetRef<Texture> target) {
        return Check(xg_canvas_push_target(Id(), target.id, 0, 0, nullptr));
    }
    void PopTarget() { xg_canvas_pop_target(Id()); }
    void RemoveTarget(AssetRef<Texture> target) { xg_canvas_remove_target(Id(), target.id); }

    /// In pixels. It waits for the texture to load.
    Result<Vec2> TextureSize(AssetRef<Texture> texture) {
        Vec2 size;
        XG_TRY(xg_canvas_texture_size(Id(), texture.id, &size));
        return size;
    }

    void AddLine(Vec2 from, Vec2 to, Color color, float width = 1) { (void)AddPath({from, to}, color, width); }
    /// Joined lines through the points, and back to the first if `closed`.
    Result<> AddPath(Span<const Vec2> points, Color color, float width = 1, bool closed = false) {
        return Check(xg_canvas_add_path(Id(), points, &color, width, closed));
    }
    /// Filled. It may be concave, and wound either way, but its sides must not cross.
    Result<> AddPolygon(Span<const Vec2> points, Color color) {
        return Check(xg_canvas_add_polygon(Id(), points, &color));
    }
    /// Filled, or with an `outline` above zero a ring of that width.
    void AddCircle(Vec2 center, float radius, Color color, float outline = 0) {
        xg_canvas_add_circle(Id(), &center, radius, &color, outline);
    }
    void AddRect(Vec2 topLeft, Vec2 size, Color color) {
        AddSprite({.position = topLeft, .size = size, .color = color});
    }
    void AddSprite(const Sprite& sprite) { AddSprites({&sprite, 1}); }
    void AddSprites(Span<const Sprite> sprites) { xg_canvas_add_sprites(Id(), sprites); }
    /// Triangles, wound either way.
    Result<> AddMesh(Span<const CanvasVertex> vertices, Span<const uint32_t> indices, AssetRef<Texture> texture = {}) {
        return Check(xg_canvas_add_mesh(Id(), vertices, indices, texture.id));
    }

    /// Shapes UTF-8 text, and returns the size of its block. A font that does not load is logged once, and the built-in
    /// one stands in.
    Vec2 AddText(StringView text, Vec2 position, const TextStyle& style = {}, const TextEffects& effects = {}) {
        return Shape(text, &position, style, effects);
    }
    Vec2 MeasureText(StringView text, const TextStyle& style = {}, const TextEffects& effects = {}) {
        return Shape(text, nullptr, style, effects);
    }
    /// Where AddText would put each character of a text with no markup.
    TextMap MapText(StringView text, const TextStyle& style = {}) {
        TextMap map;
        xg_canvas_map_text(Id(), text, &style, &map);
        return map;
    }

    /// For characters that a text's own font lacks. They are tried in order, and then the built-in font. An Engine
    /// gives its canvas the project's "fallbackFonts", and the player's language.
    void SetFallbackFonts(Span<const AssetRef<Font>> fonts) { xg_canvas_set_fallback_fonts(Id(), fonts); }
    /// Such as "ja". It chooses among the forms of a letter, and among the rules for breaking lines.
    void SetLanguage(StringView language) { xg_canvas_set_language(Id(), language); }
    /// Whether the font and the fallbacks have every character of the text between them.
    bool CanDraw(StringView text, AssetRef<Font> font = {}) { return xg_canvas_has_glyphs(Id(), text, font.id); }

    /// Shows a canvas of your own as one more screen layer, for as long as the canvas lives.
    Result<LayerId> AddAsLayer(RendererId renderer, const LayerDesc& desc) const {
        LayerId layer{};
        XG_TRY(xg_canvas_add_layer(Id(), renderer, &desc, &layer));
        return layer;
    }

private:
    Vec2 Shape(StringView text, const Vec2* position, const TextStyle& style, const TextEffects& effects) {
        Vec2 size;
        xg_canvas_add_text_with(Id(), text, position, &style, &effects, &size);
        return size;
    }

    Owned<CanvasId, xg_canvas_destroy> id;
};

} // namespace xg

#include <xg/render/canvas.generated.h>
