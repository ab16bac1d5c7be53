#include "glyph_atlas.h"

namespace xg::render {

AtlasGlyph GlyphAtlas::Get(const Typeface& face, GlyphKey key) {
    const uint64_t packed = uint64_t{face.serial} << 36 | uint64_t{key.glyph} << 11 | key.pixelsPerEm << 2 | key.phase;
    const auto [entry, isNew] = glyphs.try_emplace(packed);
    if (!isNew || !face.Rasterize(key.glyph, key.pixelsPerEm, float(key.phase) / GlyphKey::kPhases, bitmap) ||
        bitmap.coverage.empty())
        return entry->second;

    const bool hasColor = bitmap.coverage.size() > size_t{bitmap.width} * bitmap.height;
    if (const std::optional<Vec2> corner = (hasColor ? colors : coverage).Place(bitmap))
        entry->second = {*corner, Vec2{float(bitmap.width + 2), float(bitmap.height + 2)},
                         Vec2{float(bitmap.left - 1), float(bitmap.top - 1)}, hasColor};
    return entry->second;
}

void GlyphAtlas::Reset() {
    glyphs.clear();
    coverage.Reset();
    colors.Reset();
}

bool GlyphAtlas::Grow() {
    if (!(coverage.IsFull() && coverage.Grow()) && !(colors.IsFull() && colors.Grow())) return false;
    Reset();
    return true;
}

} // namespace xg::render
