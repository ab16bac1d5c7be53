// A part of a 2D picture that seldom changes. See docs/canvas.md.
#pragma once

#include <xg/render/canvas.h>

namespace xg {
enum class KeptDrawingId : uint64_t {};
} // namespace xg

XG_API xg::Code xg_canvas_keep(xg::CanvasId canvas, xg::FunctionRef<xg::Code()> draw, xg::KeptDrawingId* kept);
XG_API xg::Code xg_canvas_add_kept(xg::CanvasId canvas, xg::KeptDrawingId kept);
XG_API xg::Code xg_kept_drawing_destroy(xg::KeptDrawingId kept);

namespace xg {

/// What was once added to a Canvas. Adding it again costs the same whatever it holds.
class KeptDrawing {
public:
    /// Keeps what `draw()` adds to the canvas, in place of what it kept before. The canvas does not get it.
    template <class Draw>
    Result<> Record(Canvas& canvas, Draw draw) {
        KeptDrawingId made{};
        XG_TRY(xg_canvas_keep(canvas.Id(), [&] { return Guard(draw); }, &made));
        id = decltype(id)(made);
        return {};
    }
    void AddTo(Canvas& canvas) const {
        if (id) xg_canvas_add_kept(canvas.Id(), id.Get());
    }

private:
    Owned<KeptDrawingId, xg_kept_drawing_destroy> id;
};

} // namespace xg
