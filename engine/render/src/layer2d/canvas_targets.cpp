// Collects what a canvas is given for its targets. TargetPainter draws it.
#include "drawing.h"

namespace xg::render {
namespace {

/// Where nothing is being shown, as in a hidden window, the oldest go.
constexpr size_t kMostUnpainted = 4096;
constexpr size_t kDeepestTargets = 64;

void LoadPictures(const Marks& marks, AssetLibraryRef library, std::map<AssetId, Handle<const Texture>>& loaded) {
    const auto load = [&](AssetRef<Texture> picture) {
        if (!picture || loaded.contains(picture.id)) return;
        (void)(loaded[picture.id] = library.Request(picture)).Wait(); // the library logs a failure
    };
    for (const Sprite& sprite : marks.sprites) load(sprite.texture);
    for (const Marks::Command& command : marks.commands) {
        if (const auto* mesh = std::get_if<Marks::Triangles>(&command)) load(mesh->texture);
        if (const auto* shading = std::get_if<Marks::Shading>(&command)) load(shading->extra);
        if (const auto* kept = std::get_if<Marks::Kept>(&command)) LoadPictures(**kept, library, loaded);
        if (const auto* block = std::get_if<Marks::TextBlock>(&command))
            for (const SetGlyph& glyph : block->text->glyphs) load(glyph.icon);
    }
}

void DropPaintings(Drawing& drawing, AssetId target) {
    std::erase_if(drawing.unpainted, [&](const Painting& painting) { return painting.target.id == target; });
}

Result<> CheckTarget(StringView name, uint32_t width, uint32_t height) {
    if (!name.StartsWith("target:"))
        return Fail(Code::InvalidArgument, "'{}' cannot be a target: its name must start with \"target:\"", name);
    if (Min(width, height) == 0 || Max(width, height) > gpu::kMaxTextureSize)
        return Fail(Code::InvalidArgument, "{} cannot be {}x{}: a side is from 1 to {}", name, width, height,
                    gpu::kMaxTextureSize);
    return {};
}

} // namespace

void Drawing::CloseTargets() {
    if (!openTargets.empty()) std::swap<Marks>(*this, openTargets.front().outer);
    openTargets.clear();
}

} // namespace xg::render

using namespace xg;
using render::Drawing, render::Drawings, render::Marks, render::Painting;

Code xg_canvas_push_target(CanvasId canvas, AssetId target, uint32_t width, uint32_t height, const Color* clear) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Result<> {
        const StringView name = xg_asset_id_name(target);
        if (drawing.isLayer) return Fail(Code::Unsupported, "{}: only a world's own canvas has targets", name);
        if (drawing.openTargets.size() == render::kDeepestTargets)
            return Fail(Code::LimitExceeded, "{}: {} targets are open; is a PopTarget missing?", name,
                        render::kDeepestTargets);
        Painting painting{AssetRef<Texture>(target)};
        if (clear) {
            XG_TRY(render::CheckTarget(name, width, height));
            painting.clear = *clear;
            drawing.targets[target].width = width;
            drawing.targets[target].height = height;
        } else if (!drawing.targets.contains(target)) {
            return Fail(Code::NotFound, "'{}' is no target of this canvas: PushTarget makes one", name);
        }
        drawing.openTargets.push_back({std::move(painting), std::exchange<Marks>(drawing, {})});
        return {};
    });
}

Code xg_canvas_pop_target(CanvasId canvas) {
    return Drawings::With(canvas, [](Drawing& drawing) {
        if (drawing.openTargets.empty()) return;
        Drawing::OpenTarget open = std::move(drawing.openTargets.back());
        drawing.openTargets.pop_back();
        Painting& painting = open.painting;
        painting.marks = std::make_shared<const Marks>(std::exchange<Marks>(drawing, std::move(open.outer)));
        const auto target = drawing.targets.find(painting.target.id);
        if (target == drawing.targets.end()) return;

        std::map<AssetId, Handle<const Texture>> pictures;
        render::LoadPictures(*painting.marks, drawing.library, pictures);
        for (const auto& [name, picture] : pictures) painting.pictures.push_back(picture);
        if (painting.clear) target->second.base = painting;
        if (drawing.unpainted.size() == render::kMostUnpainted) drawing.unpainted.pop_front();
        drawing.unpainted.push_back(std::move(painting));
    });
}

Code xg_canvas_remove_target(CanvasId canvas, AssetId target) {
    return Drawings::With(canvas, [&](Drawing& drawing) {
        drawing.targets.erase(target);
        render::DropPaintings(drawing, target);
    });
}
