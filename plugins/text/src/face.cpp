#include "face.h"

#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <hb-ot.h>

#include <algorithm>
#include <cmath>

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

Error CannotDraw(uint32_t glyph) {
    return Fail(Code::InvalidData, "glyph {} cannot be drawn", glyph & kGlyphIndexMask);
}

/// Each pixel is the mean of those that it covers.
void AppendResized(const FT_Bitmap& from, GlyphBitmap& to) {
    const auto covered = [](size_t at, size_t count, size_t sourceCount) {
        const size_t first = at * sourceCount / count;
        return std::pair(first, Max(first + 1, (at + 1) * sourceCount / count));
    };
    for (size_t row = 0; row < to.height; ++row)
        for (size_t column = 0; column < to.width; ++column) {
            const auto [top, bottom] = covered(row, to.height, from.rows);
            const auto [left, right] = covered(column, to.width, from.width);
            for (const size_t channel : {2, 1, 0, 3}) { // FreeType has blue first
                size_t sum = 0;
                for (size_t y = top; y < bottom; ++y)
                    for (size_t x = left; x < right; ++x) sum += from.buffer[y * from.pitch + x * 4 + channel];
                to.coverage.Push(static_cast<uint8_t>(sum / ((bottom - top) * (right - left))));
            }
        }
}

} // namespace

Result<> Face::Open(Bytes given) {
    file.assign(given.begin(), given.end());
    const Bytes bytes = given.empty() ? AsBytes(StringView(kDefaultFont, sizeof(kDefaultFont) - 1)) : Bytes(file);
    const Owner<hb_blob_t, hb_blob_destroy> blob(hb_blob_create(
        AsText(bytes).data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
    const Owner<hb_face_t, hb_face_destroy> tables(hb_face_create(blob.get(), 0));
    hasColor = hb_ot_color_has_png(tables.get()) || hb_ot_color_has_layers(tables.get());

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
    return hb_blob_get_length(picture.get()) > 0 ||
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
    // Pictures come at a few sizes, of which the largest is scaled.
    const Span<const FT_Bitmap_Size> sizes(outlines->available_sizes, static_cast<size_t>(outlines->num_fixed_sizes));
    const auto* largest = std::ranges::max_element(sizes, {}, &FT_Bitmap_Size::y_ppem);
    FT_Set_Transform(outlines, nullptr, nullptr);
    const FT_Error error = sizes.empty() ? FT_Set_Pixel_Sizes(outlines, 0, pixelsPerEm)
                                         : FT_Select_Size(outlines, static_cast<FT_Int>(largest - sizes.data()));
    if (error != 0 || FT_Load_Glyph(outlines, index, FT_LOAD_COLOR | FT_LOAD_NO_HINTING) != 0) return CannotDraw(index);
    const FT_GlyphSlotRec& slot = *outlines->glyph;
    const uint32_t drawnPerEm = outlines->size->metrics.y_ppem;
    const auto isTooLarge = [&] { return Max(slot.bitmap.width, slot.bitmap.rows) > drawnPerEm * kLargestGlyphInEms; };
    if (drawnPerEm == 0 || isTooLarge() || FT_Render_Glyph(outlines->glyph, FT_RENDER_MODE_NORMAL) != 0 ||
        isTooLarge() || slot.bitmap.pixel_mode != FT_PIXEL_MODE_BGRA)
        return CannotDraw(index);

    const float scale = float(pixelsPerEm) / float(drawnPerEm);
    bitmap.left = static_cast<int32_t>(std::lround(float(slot.bitmap_left) * scale));
    bitmap.top = -static_cast<int32_t>(std::lround(float(slot.bitmap_top) * scale));
    bitmap.width = static_cast<uint32_t>(Ceil(float(slot.bitmap.width) * scale));
    bitmap.height = static_cast<uint32_t>(Ceil(float(slot.bitmap.rows) * scale));
    AppendResized(slot.bitmap, bitmap);
    return {};
}

} // namespace xg::text
