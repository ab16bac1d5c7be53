#include "drawing.h"
#include "layer2d.h"
#include "triangulate.h"

#include <xg/render/renderer.h>

#include <algorithm>

namespace xg::render {
namespace {

template <class T>
Drawing::Range Append(std::vector<T>& list, Span<const T> items) {
    list.insert(list.end(), items.begin(), items.end());
    return {list.size() - items.size(), items.size()};
}

/// A point that repeats the one before has no direction, and is left out.
Result<Drawing::Range> AppendPoints(std::vector<Vec2>& list, Span<const Vec2> points, bool isLoop) {
    if (points.size() > kMaxCanvasPoints)
        return Fail(Code::LimitExceeded, "{} points are past the limit of {}", points.size(), kMaxCanvasPoints);
    for (size_t index = 0; index < points.size(); ++index)
        if (!IsFinite(points[index].x + points[index].y))
            return Fail(Code::InvalidArgument, "point {} of {} is not finite", index + 1, points.size());
    const size_t first = list.size();
    std::unique_copy(points.begin(), points.end(), std::back_inserter(list));
    if (isLoop && list.size() > first + 1 && list.back() == list[first]) list.pop_back();
    return Drawing::Range{first, list.size() - first};
}

} // namespace
} // namespace xg::render

using namespace xg;
using render::Append, render::Drawing, render::Drawings;

Code xg_canvas_create(AssetLibraryId library, CanvasId* canvas) {
    return Guard([&] { *canvas = Drawings::Adopt(std::make_unique<Drawing>(AssetLibraryRef(library))); });
}

Code xg_canvas_destroy(CanvasId canvas) { return Drawings::Take(canvas) ? Code::Ok : Drawings::Invalid(); }

Code xg_canvas_clear(CanvasId canvas) {
    return Drawings::With(canvas, [](Drawing& drawing) {
        drawing.CloseTargets();
        drawing.commands.clear();
        drawing.sprites.clear();
        drawing.vertices.clear();
        drawing.indices.clear();
        drawing.points.clear();
        std::swap(drawing.measured, drawing.measuredBefore);
        drawing.measured.clear();
        drawing.typesetter.EndFrame();
    });
}

Code xg_canvas_set_view(CanvasId canvas, const CanvasView* view) {
    return Drawings::With(canvas, [&](Drawing& drawing) { drawing.commands.emplace_back(*view); });
}

Code xg_canvas_add_sprites(CanvasId canvas, Span<const Sprite> sprites) {
    return Drawings::With(canvas, [&](Drawing& drawing) {
        const Drawing::Range added = Append(drawing.sprites, sprites);
        if (auto* run = drawing.commands.empty() ? nullptr : std::get_if<Drawing::Sprites>(&drawing.commands.back())) {
            run->sprites.count += added.count;
        } else {
            drawing.commands.emplace_back(Drawing::Sprites{added});
        }
    });
}

Code xg_canvas_add_mesh(CanvasId canvas, Span<const CanvasVertex> vertices, Span<const uint32_t> indices,
                        AssetId texture) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        if (indices.size() % 3 != 0)
            return Fail(Code::InvalidArgument, "{} indices do not make whole triangles", indices.size());
        for (const uint32_t index : indices)
            if (index >= vertices.size())
                return Fail(Code::InvalidArgument, "index {} is past the {} vertices", index, vertices.size());
        drawing.commands.emplace_back(Drawing::Triangles{Append(drawing.vertices, vertices),
                                                         Append(drawing.indices, indices), AssetRef<Texture>(texture)});
        return {};
    });
}

Code xg_canvas_add_path(CanvasId canvas, Span<const Vec2> points, const Color* color, float width, bool closed) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        XG_TRY_ASSIGN(const Drawing::Range added, render::AppendPoints(drawing.points, points, closed));
        if (added.count >= 2 && width > 0)
            drawing.commands.emplace_back(Drawing::Path{added, *color, width, closed && added.count > 2});
        return {};
    });
}

Code xg_canvas_add_polygon(CanvasId canvas, Span<const Vec2> points, const Color* color) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        XG_TRY_ASSIGN(const Drawing::Range added, render::AppendPoints(drawing.points, points, true));
        if (added.count < 3) return {};
        const size_t firstIndex = drawing.indices.size();
        render::Triangulate({&drawing.points[added.first], added.count}, drawing.indices);
        drawing.commands.emplace_back(
            Drawing::Polygon{added, {firstIndex, drawing.indices.size() - firstIndex}, *color});
        return {};
    });
}

Code xg_canvas_add_circle(CanvasId canvas, const Vec2* center, float radius, const Color* color, float outline) {
    return Drawings::With(canvas, [&](Drawing& drawing) {
        if (radius > 0) drawing.commands.emplace_back(Drawing::Circle{*center, radius, outline, *color});
    });
}

Code xg_canvas_push_shader(CanvasId canvas, AssetId shader, Span<const Vec4> parameters, AssetId extra) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        if (parameters.size() > kCanvasShaderParameters)
            return Fail(Code::LimitExceeded, "{}: {} parameters are past the limit of {}", xg_asset_id_name(shader),
                        parameters.size(), kCanvasShaderParameters);
        Drawing::Shading shading{AssetRef<Shader>(shader), AssetRef<Texture>(extra)};
        std::ranges::copy(parameters, shading.parameters);
        drawing.commands.emplace_back(shading);
        return {};
    });
}

Code xg_canvas_pop_shader(CanvasId canvas) {
    return Drawings::With(canvas, [](Drawing& drawing) { drawing.commands.emplace_back(Drawing::EndShading{}); });
}

Code xg_canvas_texture_size(CanvasId canvas, AssetId texture, Vec2* size) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        if (const auto target = drawing.targets.find(texture); target != drawing.targets.end()) {
            *size = {float(target->second.width), float(target->second.height)};
            return {};
        }
        XG_TRY_ASSIGN(const Handle<const Texture> picture, drawing.library.Load(AssetRef<Texture>(texture)));
        drawing.measured[texture] = picture;
        *size = {float(picture->width), float(picture->height)};
        return {};
    });
}

Code xg_canvas_add_text(CanvasId canvas, StringView text, const Vec2* position, const TextStyle* style, Vec2* size) {
    const TextEffects none;
    return xg_canvas_add_text_with(canvas, text, position, style, &none, size);
}

Code xg_canvas_add_text_with(CanvasId canvas, StringView text, const Vec2* position, const TextStyle* style,
                             const TextEffects* effects, Vec2* size) {
    *size = {};
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        if (!(style->size > 0)) return {};
        XG_TRY_ASSIGN(auto set, drawing.typesetter.Set(text, *style, *effects));
        *size = set->size * style->size;
        if (position)
            drawing.commands.emplace_back(Drawing::TextBlock{std::move(set), *position - *size * style->pivot,
                                                             style->size, style->color, *effects});
        return {};
    });
}

Code xg_canvas_map_text(CanvasId canvas, StringView text, const TextStyle* style, TextMap* map) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        if (!(style->size > 0)) return Fail(Code::InvalidArgument, "a text's size must be above zero");
        return drawing.typesetter.Map(text, *style, *map);
    });
}

bool xg_canvas_has_glyphs(CanvasId canvas, StringView text, AssetId font) {
    bool hasAll = false;
    Drawings::With(canvas, [&](Drawing& drawing) { hasAll = drawing.typesetter.CanDraw(text, AssetRef<Font>(font)); });
    return hasAll;
}

Code xg_canvas_set_fallback_fonts(CanvasId canvas, Span<const AssetRef<Font>> fonts) {
    return Drawings::With(canvas, [&](Drawing& drawing) { drawing.typesetter.SetFallbacks(fonts); });
}

Code xg_canvas_set_language(CanvasId canvas, StringView language) {
    return Drawings::With(canvas, [&](Drawing& drawing) { drawing.typesetter.SetLanguage(language); });
}

Code xg_canvas_push_clip(CanvasId canvas, const Vec2* topLeft, const Vec2* size) {
    return Drawings::With(canvas,
                          [&](Drawing& drawing) { drawing.commands.emplace_back(Drawing::Clip{*topLeft, *size}); });
}

Code xg_canvas_pop_clip(CanvasId canvas) {
    return Drawings::With(canvas, [](Drawing& drawing) { drawing.commands.emplace_back(Drawing::EndClip{}); });
}

Code xg_canvas_add_layer(CanvasId canvas, RendererId renderer, Sized<const LayerDesc> given, LayerId* layer) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        const LayerDesc desc = given.Read();
        if (desc.space != LayerSpace::Screen) return Fail(Code::InvalidArgument, "a canvas is a screen layer");
        XG_TRY_ASSIGN(*layer, RendererRef(renderer).AddLayer(desc, render::MakeLayer2D(canvas).release()));
        drawing.isLayer = true;
        return {};
    });
}
