// Shaping with HarfBuzz and rasterising with FreeType.
#include "runs.h"

#include <xg/platform/module.h>
#include <xg/render/text_shaper.h>

#include <freetype/freetype.h>

#include <algorithm>
#include <memory>

namespace xg::text {
namespace {

constexpr char kDefaultFont[] =
#include <default_font.inc>
    ;

template <class T, auto Destroy>
using Owner = std::unique_ptr<T, decltype([](T* object) { Destroy(object); })>;

using Characters = Span<const uint32_t>;

class Face {
public:
    Result<> Open(Bytes given) {
        file.assign(given.begin(), given.end());
        const Bytes bytes = given.empty() ? AsBytes(StringView(kDefaultFont, sizeof(kDefaultFont) - 1)) : Bytes(file);
        FT_Library started = nullptr;
        if (FT_Init_FreeType(&started) != 0) return Fail(Code::Failed, "FreeType did not start");
        library.reset(started);
        if (FT_New_Memory_Face(started, bytes.data(), static_cast<FT_Long>(bytes.size()), 0, &outlines) != 0 ||
            !FT_IS_SCALABLE(outlines))
            return Fail(Code::InvalidData, "not a valid TrueType or OpenType font");

        const Owner<hb_blob_t, hb_blob_destroy> blob(hb_blob_create(
            AsText(bytes).data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
        const Owner<hb_face_t, hb_face_destroy> tables(hb_face_create(blob.get(), 0));
        font.reset(hb_font_create(tables.get()));
        emsPerUnit = 1 / float(hb_face_get_upem(tables.get()));
        hb_font_extents_t extents{};
        hb_font_get_h_extents(font.get(), &extents);
        ascent = float(extents.ascender) * emsPerUnit;
        lineHeight = float(extents.ascender - extents.descender + extents.line_gap) * emsPerUnit;
        return {};
    }

    Result<> Shape(StringView text, float wrapWidth, float align, TextLayout& layout) {
        if (text.size() > 1 << 20) return Fail(Code::LimitExceeded, "a block of text is limited to 1 MiB");
        Decode(text);
        layout.glyphs.Clear();
        layout.size = {};
        for (size_t start = 0; start <= characters.size();) {
            const Characters rest = Characters(characters).Slice(start);
            Characters paragraph = rest.Slice(0, size_t(std::find(rest.begin(), rest.end(), '\n') - rest.begin()));
            start += paragraph.size() + 1;
            const bool rightToLeft = StartsRightToLeft(paragraph);
            do {
                const size_t length = wrapWidth > 0 ? FitLine(paragraph, rightToLeft, wrapWidth) : paragraph.size();
                AddLine(paragraph.Slice(0, length), rightToLeft, align, layout);
                paragraph = paragraph.Slice(SkipSpaces(paragraph, length));
            } while (!paragraph.empty());
        }
        for (PlacedGlyph& glyph : layout.glyphs) glyph.position.x += layout.size.x * align;
        return {};
    }

    Result<> Rasterize(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap) {
        FT_Vector offset{static_cast<FT_Pos>(shift * 64), 0};
        FT_Set_Transform(outlines, nullptr, &offset);
        const FT_GlyphSlotRec& slot = *outlines->glyph;
        // Light hinting moves outlines only vertically, so HarfBuzz's advances still hold.
        if (FT_Set_Pixel_Sizes(outlines, 0, pixelsPerEm) != 0 ||
            FT_Load_Glyph(outlines, glyph, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0 ||
            Max(slot.bitmap.width, slot.bitmap.rows) > pixelsPerEm * 8 ||
            FT_Render_Glyph(outlines->glyph, FT_RENDER_MODE_NORMAL) != 0)
            return Fail(Code::InvalidData, "glyph {} cannot be drawn", glyph);
        bitmap.left = slot.bitmap_left;
        bitmap.top = -slot.bitmap_top;
        bitmap.width = slot.bitmap.width;
        bitmap.height = slot.bitmap.rows;
        bitmap.coverage.Clear();
        for (ptrdiff_t row = 0; row < bitmap.height; ++row)
            bitmap.coverage.Append({slot.bitmap.buffer + row * slot.bitmap.pitch, bitmap.width});
        return {};
    }

private:
    static size_t SkipSpaces(Characters text, size_t at) {
        while (at < text.size() && text[at] == ' ') ++at;
        return at;
    }

    /// HarfBuzz replaces what is not valid UTF-8.
    void Decode(StringView text) {
        hb_buffer_clear_contents(buffer.get());
        hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, static_cast<int>(text.size()));
        characters.clear();
        for (const hb_glyph_info_t& info : Infos())
            if (info.codepoint != '\r') characters.push_back(info.codepoint == '\t' ? ' ' : info.codepoint);
    }

    Span<const hb_glyph_info_t> Infos() const {
        return {hb_buffer_get_glyph_infos(buffer.get(), nullptr), hb_buffer_get_length(buffer.get())};
    }

    /// Returns the width. With no list it only measures.
    float ShapeLine(Characters line, bool rightToLeft, float baseline, Array<PlacedGlyph>* glyphs) {
        FindRuns(line, rightToLeft, runs);
        float pen = 0;
        for (const Run& run : runs) {
            hb_buffer_clear_contents(buffer.get());
            hb_buffer_add_utf32(buffer.get(), line.data(), static_cast<int>(line.size()),
                                static_cast<unsigned>(run.first), static_cast<int>(run.count));
            hb_buffer_set_script(buffer.get(), run.script);
            hb_buffer_set_direction(buffer.get(), run.level % 2 == 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
            hb_shape(font.get(), buffer.get(), nullptr, 0);
            const hb_glyph_position_t* position = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
            for (const hb_glyph_info_t& info : Infos()) {
                const Vec2 offset = Vec2{float(position->x_offset), float(-position->y_offset)} * emsPerUnit;
                if (glyphs) glyphs->Push({info.codepoint, Vec2{pen, baseline} + offset});
                pen += float(position++->x_advance) * emsPerUnit;
            }
        }
        return pen;
    }

    /// How many characters of whole words fit; always at least one word.
    size_t FitLine(Characters text, bool rightToLeft, float wrapWidth) {
        size_t length = 0;
        for (float width = 0; length < text.size();) {
            const auto end = size_t(std::find(text.begin() + SkipSpaces(text, length), text.end(), ' ') - text.begin());
            width += ShapeLine(text.Slice(length, end - length), rightToLeft, 0, nullptr);
            if (width > wrapWidth && length > 0) break;
            length = end;
        }
        return length;
    }

    void AddLine(Characters line, bool rightToLeft, float align, TextLayout& layout) {
        const size_t first = layout.glyphs.size();
        const float width = ShapeLine(line, rightToLeft, layout.size.y + ascent, &layout.glyphs);
        for (PlacedGlyph& glyph : Span<PlacedGlyph>(layout.glyphs).Slice(first)) glyph.position.x -= width * align;
        layout.size = {Max(layout.size.x, width), layout.size.y + lineHeight};
    }

    std::vector<uint8_t> file;
    Owner<FT_LibraryRec_, FT_Done_FreeType> library;
    FT_Face outlines = nullptr; ///< freed along with the library
    Owner<hb_font_t, hb_font_destroy> font;
    float emsPerUnit = 0, ascent = 0, lineHeight = 0;

    Owner<hb_buffer_t, hb_buffer_destroy> buffer{hb_buffer_create()};
    std::vector<uint32_t> characters;
    std::vector<Run> runs;
};

Code Open(Bytes file, void** opened) {
    return Guard([&]() -> Result<> {
        auto face = std::make_unique<Face>();
        XG_TRY(face->Open(file));
        *opened = face.release();
        return {};
    });
}

Code Shape(void* face, StringView text, float wrapWidth, float align, TextLayout* layout) {
    return Guard([&] { return static_cast<Face*>(face)->Shape(text, wrapWidth, align, *layout); });
}

Code Rasterize(void* face, uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap* bitmap) {
    return Guard([&] { return static_cast<Face*>(face)->Rasterize(glyph, pixelsPerEm, shift, *bitmap); });
}

constexpr TextShaper kShaper{
    .open = Open, .close = [](void* face) { delete static_cast<Face*>(face); }, .shape = Shape, .rasterize = Rasterize};

} // namespace
} // namespace xg::text

XG_MODULE(text, xg::text::kShaper)
