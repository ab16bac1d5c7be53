// One font file, open in HarfBuzz and FreeType.
#pragma once

#include <xg/render/text_shaper.h>

#include <freetype/freetype.h>
#include <hb.h>

#include <memory>
#include <vector>

namespace xg::text {

template <class T, auto Destroy>
struct Destroyer {
    void operator()(T* object) const { Destroy(object); }
};
template <class T, auto Destroy>
using Owner = std::unique_ptr<T, Destroyer<T, Destroy>>;

/// How much thicker and wider a bold letter is, in ems.
inline constexpr float kBoldGain = 0.035f;

class Face {
public:
    /// With no bytes, the built-in font.
    Result<> Open(Bytes given);

    /// Whether it can draw these characters, which a reader sees as one.
    bool Has(Span<const uint32_t> grapheme) const;
    Result<> Rasterize(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap);

    Owner<hb_font_t, hb_font_destroy> font;
    float emsPerUnit = 0, ascent = 0, lineHeight = 0;
    bool hasColor = false;

private:
    bool IsColored(uint32_t index) const;
    Result<> RasterizeOutline(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap);
    Result<> RasterizeColored(uint32_t index, uint32_t pixelsPerEm, GlyphBitmap& bitmap);

    std::vector<uint8_t> file;
    Owner<FT_LibraryRec_, FT_Done_FreeType> library;
    FT_Face outlines = nullptr; ///< freed along with the library
};

} // namespace xg::text
