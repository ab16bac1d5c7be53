#include "drawing.h"

#include <xg/render/kept_drawing.h>

using namespace xg;
using render::Drawing, render::Drawings, render::Marks;

namespace {

struct Keeper {
    Marks::Kept marks;
};
using Keepers = internal::Handles<KeptDrawingId, Keeper>;

} // namespace

Code xg_canvas_keep(CanvasId canvas, FunctionRef<Code()> draw, KeptDrawingId* kept) {
    return Drawings::With(canvas, [&](Drawing& drawing) -> Code {
        auto marks = std::make_shared<Marks>();
        std::swap<Marks>(drawing, *marks);
        const Code code = draw();
        std::swap<Marks>(drawing, *marks);
        if (code == Code::Ok) *kept = Keepers::Adopt(std::make_unique<Keeper>(Keeper{std::move(marks)}));
        return code;
    });
}

Code xg_canvas_add_kept(CanvasId canvas, KeptDrawingId kept) {
    const Keeper* keeper = Keepers::Find(kept);
    if (!keeper) return Keepers::Invalid();
    return Drawings::With(canvas, [&](Drawing& drawing) { drawing.commands.emplace_back(keeper->marks); });
}

Code xg_kept_drawing_destroy(KeptDrawingId kept) { return Keepers::Take(kept) ? Code::Ok : Keepers::Invalid(); }
