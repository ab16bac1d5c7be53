#include "glyph_sheet.h"

#include <algorithm>

namespace xg::render {

GlyphSheet::Shelf* GlyphSheet::FindShelf(uint32_t width, uint32_t height) {
    height = (height + 7) / 8 * 8;
    for (Shelf& shelf : shelves)
        if (shelf.height == height && shelf.used + width <= side) return &shelf;
    const uint32_t top = shelves.empty() ? 0 : shelves.back().top + shelves.back().height;
    return top + height <= side && width <= side ? &shelves.emplace_back(Shelf{top, height, 0}) : nullptr;
}

std::optional<Vec2> GlyphSheet::Place(const GlyphBitmap& bitmap) {
    const uint32_t width = bitmap.width + 2, height = bitmap.height + 2;
    Shelf* shelf = FindShelf(width, height);
    full |= !shelf;
    if (!shelf) return {};

    const uint32_t left = std::exchange(shelf->used, shelf->used + width);
    for (size_t row = 0; row < bitmap.height; ++row)
        std::copy_n(&bitmap.coverage[row * bitmap.width * Channels()], bitmap.width * Channels(),
                    &texels[((shelf->top + 1 + row) * side + left + 1) * Channels()]);
    dirtyTop = Min(dirtyTop, shelf->top);
    dirtyBottom = Max(dirtyBottom, shelf->top + shelf->height);
    return Vec2{float(left), float(shelf->top)};
}

void GlyphSheet::Reset() {
    texels.assign(Channels() * side * side, 0);
    shelves.clear();
    full = false;
    dirtyTop = 0;
    dirtyBottom = side;
}

bool GlyphSheet::Grow() {
    constexpr uint32_t kLargestSide = 4096;
    if (side == kLargestSide) return false;
    side *= 2;
    return true;
}

Result<gpu::TextureId> GlyphSheet::Upload(gpu::DeviceRef device) {
    if (textureSide != side) {
        Release(device);
        XG_TRY_ASSIGN(
            texture,
            device.CreateTexture({.format = format, .width = side, .height = side, .data = texels, .name = "glyphs"}));
        textureSide = side;
    } else if (dirtyTop < dirtyBottom) {
        const uint32_t rows = dirtyBottom - dirtyTop;
        device.Update(texture, {.y = dirtyTop, .height = rows},
                      Bytes(texels).Slice(Channels() * dirtyTop * side, Channels() * rows * side));
    }
    dirtyTop = UINT32_MAX;
    dirtyBottom = 0;
    return texture;
}

void GlyphSheet::Release(gpu::DeviceRef device) {
    device.Destroy(std::exchange(texture, {}));
    textureSide = 0;
}

} // namespace xg::render
