#include "face.h"

#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <hb-ot.h>
#include <hb-raster.h>

namespace xg::text {
namespace {

constexpr char kDefaultFont[] =
#include <default_font.inc>
    ;

constexpr uint32_t kGlyphIndexMask = kBoldGlyph - 1;
/// A glyph that is larger is taken for damage.
constexpr uint32_t kLargestGlyphInEms = 8;
/// FreeType's lengths are in 64ths of a pixel.
constexpr int kSubpixels = 64;

/// Joiners, variation selectors, tags and the like, which need no glyph.
bool IsInvisible(uint32_t character) {
    const hb_unicode_general_category_t kind = hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    const bool isSelector = (character >= 0xFE00 && character <= 0xFE0F) || character >= 0xE0000;
    return isSelector || kind == HB_UNICODE_GENERAL_CATEGORY_FORMAT || kind == HB_UNICODE_GENERAL_CATEGORY_CONTROL ||
           kind == HB_UNICODE_GENERAL_CATEGORY_LINE_SEPARATOR ||
           kind == HB_UNICODE_GENERAL_CATEGORY_PARAGRAPH_SEPARATOR;
}

/// HarfBuzz makes any of these from the plain space.
bool IsSpace(uint32_t character) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character) ==
           HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR;
}

Error CannotDraw(uint32_t glyph) { return Fail(Code::InvalidData, "glyph {} cannot be drawn", glyph & kGlyphIndexMask); }

} // namespace

Result<> Face::Open(Bytes given) {
    file.assign(given.begin(), given.end());
    const Bytes bytes = given.empty() ? AsBytes(StringView(kDefaultFont, sizeof(kDefaultFont) - 1)) : Bytes(file);
    const Owner<hb_blob_t, hb_blob_destroy> blob(hb_blob_create(
        AsText(bytes).data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
    const Owner<hb_face_t, hb_face_destroy> tables(hb_face_create(blob.get(), 0));
    hasColor = hb_ot_color_has_png(tables.get()) || hb_ot_color_has_layers(tables.get()) ||
               hb_ot_color_has_paint(tables.get());

    FT_Library started = nullptr;
    if (FT_Init_FreeType(&started) != 0) return Fail(Code::Failed, "FreeType did not start");
    library.reset(started);
    if (FT_New_Memory_Face(started, bytes.data(), static_cast<FT_Long>(bytes.size()), 0, &outlines) != 0 ||
        !(FT_IS_SCALABLE(outlines) || hasColor))
        return Fail(Code::InvalidData, "not a valid TrueType or OpenType font");

    font.reset(hb_font_create(tables.get()));
    emsPerUnit = 1 / float(hb_face_get_upem(tables.get()));
    hb_font_extents_t extents{};
    hb_font_get_h_extents(font.get(), &extents);
    ascent = float(extents.ascender) * emsPerUnit;
    lineHeight = float(extents.ascender - extents.descender + extents.line_gap) * emsPerUnit;
    return {};
}

bool Face::Has(Span<const uint32_t> grapheme) const {
    const auto hasGlyph = [&](uint32_t character) {
        hb_codepoint_t glyph = 0;
        return hb_font_get_nominal_glyph(font.get(), character, &glyph) != 0;
    };
    uint32_t base = 0;
    for (const uint32_t character : grapheme) {
        // A font may have é and no accent of its own.
        hb_codepoint_t composed = 0;
        if (hb_unicode_compose(hb_unicode_funcs_get_default(), base, character, &composed) && hasGlyph(composed)) {
            base = composed;
            continue;
        }
        if (!hasGlyph(character) && !IsInvisible(character) && !(IsSpace(character) && hasGlyph(' '))) return false;
        if (base == 0) base = character;
    }
    return true;
}

bool Face::IsColored(uint32_t index) const {
    if (!hasColor) return false;
    hb_face_t* tables = hb_font_get_face(font.get());
    const Owner<hb_blob_t, hb_blob_destroy> picture(hb_ot_color_glyph_reference_png(font.get(), index));
    return hb_blob_get_length(picture.get()) > 0 || hb_ot_color_glyph_has_paint(tables, index) ||
           hb_ot_color_glyph_get_layers(tables, index, 0, nullptr, nullptr) > 0;
}

Result<> Face::Rasterize(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap) {
    bitmap.width = bitmap.height = 0;
    bitmap.coverage.Clear();
    if (!IsColored(glyph & kGlyphIndexMask)) return RasterizeOutline(glyph, pixelsPerEm, shift, bitmap);
    const bool wantsOutline = glyph >= kGlyphOutlineStep; // which a picture has none of
    return wantsOutline ? Result<>() : RasterizeColored(glyph & kGlyphIndexMask, pixelsPerEm, bitmap);
}

Result<> Face::RasterizeOutline(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap) {
    FT_Vector offset{static_cast<FT_Pos>(shift * kSubpixels), 0};
    FT_Set_Transform(outlines, nullptr, &offset);
    FT_GlyphSlotRec& slot = *outlines->glyph;
    // Light hinting moves outlines only vertically, so HarfBuzz's advances still hold.
    if (FT_Set_Pixel_Sizes(outlines, 0, pixelsPerEm) != 0 ||
        FT_Load_Glyph(outlines, glyph & kGlyphIndexMask, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0 ||
        Max(slot.bitmap.width, slot.bitmap.rows) > pixelsPerEm * kLargestGlyphInEms)
        return CannotDraw(glyph);
    if ((glyph & kBoldGlyph) != 0) {
        const auto gain = static_cast<FT_Pos>(kBoldGain * float(pixelsPerEm) * kSubpixels);
        FT_Outline_EmboldenXY(&slot.outline, gain, gain / 2);
    }

    FT_Glyph shape = nullptr;
    FT_Error error = FT_Get_Glyph(&slot, &shape);
    if (const uint32_t quarters = glyph / kGlyphOutlineStep; quarters > 0 && error == 0) {
        FT_Stroker stroker = nullptr;
        FT_Stroker_New(library.get(), &stroker);
        FT_Stroker_Set(stroker, static_cast<FT_Fixed>(quarters) * (kSubpixels / 4), FT_STROKER_LINECAP_ROUND,
                       FT_STROKER_LINEJOIN_ROUND, 0);
        error = FT_Glyph_StrokeBorder(&shape, stroker, false, true);
        FT_Stroker_Done(stroker);
    }
    if (error == 0) error = FT_Glyph_To_Bitmap(&shape, FT_RENDER_MODE_NORMAL, nullptr, true);
    const Owner<FT_GlyphRec, FT_Done_Glyph> owner(shape);
    if (error != 0) return CannotDraw(glyph);

    const FT_BitmapGlyphRec& drawn = *reinterpret_cast<FT_BitmapGlyph>(shape);
    bitmap.left = drawn.left;
    bitmap.top = -drawn.top;
    bitmap.width = drawn.bitmap.width;
    bitmap.height = drawn.bitmap.rows;
    for (ptrdiff_t row = 0; row < bitmap.height; ++row)
        bitmap.coverage.Append({drawn.bitmap.buffer + row * drawn.bitmap.pitch, bitmap.width});
    return {};
}

Result<> Face::RasterizeColored(uint32_t index, uint32_t pixelsPerEm, GlyphBitmap& bitmap) {
    // HarfBuzz samples a picture without averaging it, so small sizes are painted large and then reduced.
    constexpr uint32_t kPaintedPixelsPerEm = 128;
    const uint32_t factor = (kPaintedPixelsPerEm + pixelsPerEm - 1) / pixelsPerEm;
    const float pixelsPerUnit = float(pixelsPerEm) * emsPerUnit;

    hb_glyph_extents_t units{};
    hb_font_get_glyph_extents(font.get(), index, &units);
    const Vec2 low = Vec2{float(units.x_bearing), float(units.y_bearing) + float(units.height)} * pixelsPerUnit;
    const Vec2 high = Vec2{float(units.x_bearing) + float(units.width), float(units.y_bearing)} * pixelsPerUnit;
    const Vec2 corner{Floor(low.x), Floor(low.y)}, size = Vec2{Ceil(high.x), Ceil(high.y)} - corner;
    const auto largest = float(pixelsPerEm * kLargestGlyphInEms);
    if (!(Min(size.x, size.y) > 0) || Max(size.x, size.y) > largest || Max(Abs(corner.x), Abs(corner.y)) > largest)
        return CannotDraw(index);
    const auto width = static_cast<uint32_t>(size.x), height = static_cast<uint32_t>(size.y);

    const Owner<hb_raster_paint_t, hb_raster_paint_destroy> painter(hb_raster_paint_create_or_fail());
    if (!painter) return CannotDraw(index);
    const float scale = pixelsPerUnit * float(factor);
    hb_raster_paint_set_transform(painter.get(), scale, 0, 0, scale, 0, 0);
    hb_raster_extents_t extents{static_cast<int>(corner.x * float(factor)), static_cast<int>(corner.y * float(factor)),
                                width * factor, height * factor, 0};
    hb_raster_paint_set_extents(painter.get(), &extents);
    hb_raster_paint_glyph(painter.get(), font.get(), index);
    const Owner<hb_raster_image_t, hb_raster_image_destroy> image(hb_raster_paint_render(painter.get()));
    if (!image) return CannotDraw(index);
    hb_raster_image_get_extents(image.get(), &extents);
    const uint8_t* painted = hb_raster_image_get_buffer(image.get());
    if (!painted || extents.width != width * factor || extents.height != height * factor) return CannotDraw(index);

    bitmap.left = static_cast<int32_t>(corner.x);
    bitmap.top = -static_cast<int32_t>(corner.y + size.y);
    bitmap.width = width;
    bitmap.height = height;
    // Its rows run upward, and its channels are blue, green, red and alpha.
    for (size_t row = height; row-- > 0;)
        for (size_t column = 0; column < width; ++column)
            for (const size_t channel : {2, 1, 0, 3}) {
                uint32_t sum = 0;
                for (size_t y = row * factor; y < (row + 1) * factor; ++y)
                    for (size_t x = column * factor; x < (column + 1) * factor; ++x)
                        sum += painted[y * extents.stride + x * 4 + channel];
                bitmap.coverage.Push(static_cast<uint8_t>(sum / (factor * factor)));
            }
    return {};
}

} // namespace xg::text
