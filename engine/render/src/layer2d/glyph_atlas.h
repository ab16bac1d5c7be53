// The glyphs in use, rasterised at the sizes at which they appear.
#pragma once

#include "glyph_sheet.h"
#include "typefaces.h"

namespace xg::render {

struct GlyphKey {
    static constexpr uint32_t kPhases = 4; ///< positions within a pixel
    static constexpr uint32_t kLargest = 256;

    uint32_t glyph, pixelsPerEm, phase;
};

/// In texels, with a clear border.
struct AtlasGlyph {
    Vec2 corner, size;
    Vec2 offset; ///< of the corner from the glyph's origin
    bool hasColor = false;
};

class GlyphAtlas {
public:
    /// An empty glyph when there is no room, and then IsFull.
    AtlasGlyph Get(const Typeface& face, GlyphKey key);
    bool IsFull() const { return coverage.IsFull() || colors.IsFull(); }
    /// Each drops every glyph. Grow is false when the atlas is as large as it gets.
    void Reset();
    bool Grow();

    GlyphSheet coverage{gpu::Format::R8}, colors{gpu::Format::Rgba8};

private:
    std::unordered_map<uint64_t, AtlasGlyph> glyphs;
    GlyphBitmap bitmap;
};

} // namespace xg::render
