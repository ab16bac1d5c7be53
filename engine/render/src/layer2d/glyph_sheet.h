// One texture that glyphs are packed into.
#pragma once

#include <xg/render/device.h>
#include <xg/render/text_shaper.h>

#include <optional>
#include <vector>

namespace xg::render {

class GlyphSheet {
public:
    /// R8 or Rgba8.
    explicit GlyphSheet(gpu::Format texelFormat) : format(texelFormat) { Reset(); }

    /// Copies it in with a clear border of one texel, and gives the border's corner. None when there is no room.
    std::optional<Vec2> Place(const GlyphBitmap& bitmap);
    bool IsFull() const { return full; }
    void Reset();
    /// False when it is as large as it gets. Reset it afterwards.
    bool Grow();

    /// Sends what has changed.
    Result<gpu::TextureId> Upload(gpu::DeviceRef device);
    void Release(gpu::DeviceRef device);

private:
    struct Shelf {
        uint32_t top, height, used;
    };

    Shelf* FindShelf(uint32_t width, uint32_t height);
    size_t Channels() const { return format == gpu::Format::R8 ? 1 : 4; }

    const gpu::Format format;
    uint32_t side = 256;
    std::vector<uint8_t> texels;
    std::vector<Shelf> shelves;
    bool full = false;

    gpu::TextureId texture{};
    uint32_t textureSide = 0;
    uint32_t dirtyTop = UINT32_MAX, dirtyBottom = 0;
};

} // namespace xg::render
