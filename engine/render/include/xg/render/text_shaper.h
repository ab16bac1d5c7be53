// What the text module offers a Canvas.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>
#include <xg/math/vector.h>

namespace xg {

struct PlacedGlyph {
    uint32_t glyph = 0;
    Vec2 position; ///< of its origin, in ems from the top left of the block
};

struct TextLayout {
    Array<PlacedGlyph> glyphs;
    Vec2 size; ///< in ems
    ReservedOwning<32> reserved{};
};

struct GlyphBitmap {
    int32_t left = 0, top = 0; ///< from the origin, in pixels; Y runs down
    uint32_t width = 0, height = 0;
    Array<uint8_t> coverage;
};

/// A face is used by one thread at a time.
struct TextShaper {
    static constexpr const char* kInterfaceName = "xg.TextShaper";
    uint32_t size = sizeof(TextShaper);
    /// Copies the file. An empty one means the built-in font.
    Code (*open)(Bytes file, void** face) = nullptr;
    void (*close)(void* face) = nullptr;
    /// The width is in ems, or zero. Lines are aligned from 0, the left, to 1.
    Code (*shape)(void* face, StringView text, float wrapWidth, float align, TextLayout* layout) = nullptr;
    /// `shift` moves the glyph right by a fraction of a pixel.
    Code (*rasterize)(void* face, uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap* bitmap) = nullptr;
};

} // namespace xg
