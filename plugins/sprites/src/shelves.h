#pragma once

#include <xg/sprites/sheet.h>

#include <optional>
#include <vector>

namespace xg::sprites {

/// Packs rectangles in rows. Each starts at a multiple of the alignment, so that it has its first mips to itself.
class Shelves {
public:
    Shelves(uint32_t fullWidth, uint32_t fullHeight, uint32_t step)
        : width(fullWidth), height(fullHeight), alignment(step) {}

    /// Nothing when it does not fit.
    std::optional<PixelRect> Place(uint32_t wantedWidth, uint32_t wantedHeight) {
        const uint32_t across = Aligned(wantedWidth), down = Aligned(wantedHeight);
        Shelf* best = nullptr;
        for (Shelf& shelf : shelves)
            if (shelf.height >= down && shelf.used + across <= width && (!best || shelf.height < best->height))
                best = &shelf;
        const bool canOpen = across <= width && top + down <= height;
        if (canOpen && (!best || best->height > 2 * down)) {
            best = &shelves.emplace_back(Shelf{top, down});
            top += down;
        }
        if (!best) return std::nullopt;
        const PixelRect placed{uint16_t(best->used), uint16_t(best->y), uint16_t(wantedWidth), uint16_t(wantedHeight)};
        best->used += across;
        return placed;
    }

    uint32_t UsedHeight() const { return top; }

private:
    struct Shelf {
        uint32_t y = 0, height = 0, used = 0;
    };

    uint32_t Aligned(uint32_t size) const { return (size + alignment - 1) / alignment * alignment; }

    uint32_t width, height, alignment, top = 0;
    std::vector<Shelf> shelves;
};

} // namespace xg::sprites
