// Tiles that need no building: those shipped with the game, those of its last run, and those built lately. Each is
// found by a hash of all that it was made from, so none is ever stale.
#pragma once

#include "tile_data.h"

#include <xg/navigation/navigation.h>

#include <map>
#include <unordered_map>

namespace xg::navigation {

using SharedTile = std::shared_ptr<const TileData>;
using TileSet = std::map<uint64_t, SharedTile>;

Array<uint8_t> EncodeTiles(const TileSet& tiles);

class TileStore {
public:
    explicit TileStore(const NavigationDesc& desc)
        : cookedFolder(desc.cookedFolder), cacheFolder(desc.cacheFolder), cacheName(desc.cacheName) {}

    /// Each level has a file of its own in the cache.
    void SetLevel(uint64_t name);

    /// Null when it must be built.
    SharedTile Find(uint64_t key);
    void NoteBuilt(uint64_t key, const SharedTile& tile);
    uint64_t BuiltCount() const { return built; }

    /// Whether enough of a level of that many tiles was built to be worth a write.
    bool IsWriteDue(size_t tileCount) const;
    void Write(const TileSet& tiles);

private:
    struct File {
        Array<uint8_t> contents;
        std::unordered_map<uint64_t, Bytes> tiles;
    };
    using Recent = std::unordered_map<uint64_t, SharedTile>;

    static Result<File> Read(StringView path);
    String CachePath() const;
    void ReadFiles();

    const String cookedFolder, cacheFolder, cacheName;
    uint64_t level = 0;
    std::vector<File> cooked;
    File cached;
    bool hasReadCooked = false, hasReadCache = false;
    /// The older is dropped when the newer is full.
    Recent newer, older;
    size_t newerBytes = 0;
    uint64_t built = 0, builtAtWrite = 0;
    uint32_t writes = 0;
};

} // namespace xg::navigation
