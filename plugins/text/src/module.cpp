// Text: ordered by FriBidi, broken by libunibreak, shaped by HarfBuzz and rasterised by FreeType.
#include "face.h"
#include "lines.h"

#include <xg/platform/module.h>

namespace xg::text {
namespace {

Code Open(Bytes file, void** opened) {
    return Guard([&]() -> Result<> {
        auto face = std::make_unique<Face>();
        XG_TRY(face->Open(file));
        *opened = face.release();
        return {};
    });
}

Code LayOutRequest(const TextRequest* request, TextLayout* layout) {
    return Guard([&] { return LayOut(*request, *layout); });
}

Code Shape(void* face, StringView text, float wrapWidth, float align, TextLayout* layout) {
    const auto onlyFace = [face](uint32_t index) { return index == 0 ? face : nullptr; };
    const TextRequest request{.text = text, .wrapWidth = wrapWidth, .align = align, .face = onlyFace};
    return LayOutRequest(&request, layout);
}

Code Rasterize(void* face, uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap* bitmap) {
    return Guard([&] { return static_cast<Face*>(face)->Rasterize(glyph, pixelsPerEm, shift, *bitmap); });
}

constexpr TextShaper kShaper{.open = Open,
                             .close = [](void* face) { delete static_cast<Face*>(face); },
                             .shape = Shape,
                             .rasterize = Rasterize,
                             .layOut = LayOutRequest};

} // namespace
} // namespace xg::text

XG_MODULE(text, xg::text::kShaper)
