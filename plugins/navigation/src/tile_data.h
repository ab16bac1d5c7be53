// A tile as it is stored: Detour's own layout, less the links, which Detour works out as it takes the tile.
#pragma once

#include "parts.h"

namespace xg::navigation {

/// Empty for a tile with nowhere to stand.
using TileData = std::vector<uint8_t>;

TileData WithoutLinks(Bytes detourTile);

/// Whether Detour can use it without leaving its memory.
bool IsSoundTile(Bytes tile);

/// A sound tile, with room for links, for Detour to use in place.
class LiveTile {
public:
    LiveTile() = default;
    LiveTile(const TileData& tile, TilePlace place);

    unsigned char* Data() { return reinterpret_cast<unsigned char*>(words.data()) + offset; }
    int Size() const { return static_cast<int>(size); }

private:
    std::vector<uint64_t> words;
    size_t offset = 0, size = 0;
};

} // namespace xg::navigation
