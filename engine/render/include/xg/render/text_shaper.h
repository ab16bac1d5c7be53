// What the text module offers a Canvas.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>
#include <xg/render/text.h>

namespace xg {

/// A glyph's number in its face is 16 bits. These higher ones say how it is drawn.
inline constexpr uint32_t kBoldGlyph = 1 << 16;
/// Multiply by the width of an outline, in quarters of a pixel, up to 255.
inline constexpr uint32_t kGlyphOutlineStep = 1 << 17;

/// In a text, it leaves a gap for an icon.
inline constexpr StringView kIconCharacter = "\xEF\xBF\xBC";
/// How wide that gap is, in ems.
inline constexpr float kIconAdvance = 1.1f;

struct PlacedGlyph {
    uint32_t glyph = 0;
    Vec2 position; ///< of its origin, in ems from the top left of the block
};

struct GlyphSource {
    static constexpr uint32_t kIcon = UINT32_MAX;

    uint32_t face = 0;   ///< as TextRequest::face counts them, or kIcon
    uint32_t offset = 0; ///< of its character, in bytes of the text
};

struct TextLayout {
    Array<PlacedGlyph> glyphs;
    Vec2 size; ///< in ems
    /// One for each glyph.
    Array<GlyphSource> sources;
    ReservedOwning<8> reserved{};
};

struct TextRequest {
    uint32_t size = sizeof(TextRequest);
    StringView text;
    /// In ems, or zero.
    float wrapWidth = 0;
    /// From 0, the left, to 1.
    float align = 0;
    /// Such as "ja". It chooses among the forms of a letter, and among the rules for breaking lines.
    StringView language;
    /// The offsets at which bold text starts and stops, in turn.
    Span<const uint32_t> boldEdges;
    /// The faces to try, and null after the last. The first sets the height of a line.
    FunctionRef<void*(uint32_t index)> face;
    /// If given, it is filled in too, in ems.
    TextMap* map = nullptr;
};

struct GlyphBitmap {
    int32_t left = 0, top = 0; ///< from the origin, in pixels; Y runs down
    uint32_t width = 0, height = 0;
    /// A byte a pixel, or for a glyph with colours of its own, four: sRGB times alpha, and alpha.
    Array<uint8_t> coverage;
};

/// A face is used by one thread at a time.
struct TextShaper {
    static constexpr const char* kInterfaceName = "xg.TextShaper";
    uint32_t size = sizeof(TextShaper);
    /// Copies the file. An empty one means the built-in font.
    Code (*open)(Bytes file, void** face) = nullptr;
    void (*close)(void* face) = nullptr;
    /// `layOut`, for plain text in one face.
    Code (*shape)(void* face, StringView text, float wrapWidth, float align, TextLayout* layout) = nullptr;
    /// `shift` moves the glyph right by a fraction of a pixel.
    Code (*rasterize)(void* face, uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap* bitmap) = nullptr;
    Code (*layOut)(const TextRequest* request, TextLayout* layout) = nullptr;
};

} // namespace xg
