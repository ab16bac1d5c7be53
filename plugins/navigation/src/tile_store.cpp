#include "tile_store.h"

#include <xg/base/byte_reader.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr StringView kMagic = "XGNV", kExtension = ".navmesh";
constexpr uint32_t kVersion = 1;
constexpr size_t kRecentBytes = 16 << 20, kBytesOfEntry = 128;
constexpr size_t kMostCachedFiles = 128;
constexpr uint64_t kMostCachedBytes = 512 << 20;

template <class T>
void Append(Array<uint8_t>& file, T value) {
    file.Append({reinterpret_cast<const uint8_t*>(&value), sizeof(T)});
}

bool IsCacheFile(StringView name) {
    constexpr size_t kDigits = 16;
    const auto isDigit = [](char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'); };
    return name.Slice(kDigits) == kExtension && std::ranges::all_of(name.Slice(0, kDigits), isDigit);
}

/// Keeps the newest files.
Result<> Trim(StringView folder) {
    std::vector<std::pair<FileInfo, String>> files;
    XG_TRY_ASSIGN(const Array<String> names, ListFolder(folder));
    for (const String& name : names)
        if (const String path = JoinPath(folder, name); IsCacheFile(name) && IsFile(path))
            files.emplace_back(GetFileInfo(path), path);
    std::ranges::sort(files, std::greater(), [](const auto& file) { return file.first.modified; });
    uint64_t bytes = 0;
    for (size_t index = 1; index < files.size(); ++index) {
        bytes += files[index].first.size;
        if (index >= kMostCachedFiles || bytes > kMostCachedBytes) XG_TRY(RemovePath(files[index].second));
    }
    return {};
}

} // namespace

Array<uint8_t> EncodeTiles(const TileSet& tiles) {
    Array<uint8_t> body;
    for (const auto& [key, tile] : tiles) {
        Append(body, key);
        Append(body, static_cast<uint32_t>(tile->size()));
        body.Append(*tile);
    }
    Array<uint8_t> file(AsBytes(kMagic));
    Append(file, kVersion);
    Append(file, Hash(body));
    file.Append(body);
    return file;
}

Result<TileStore::File> TileStore::Read(StringView path) {
    File file;
    XG_TRY_ASSIGN(file.contents, ReadFile(path));
    ByteReader reader(file.contents);
    if (AsText(reader.Raw(kMagic.size())) != kMagic) return Fail(Code::InvalidData, "{}: not a navigation mesh", path);
    if (const auto version = reader.Fixed<uint32_t>(); version != kVersion)
        return Fail(Code::VersionMismatch, "{}: this engine reads version {}, not {}", path, kVersion, version);
    const auto checksum = reader.Fixed<uint64_t>();
    if (checksum != Hash(reader.Rest())) reader.Invalidate();
    while (reader.Remaining() > 0) {
        const auto key = reader.Fixed<uint64_t>();
        file.tiles[key] = reader.Raw(reader.Fixed<uint32_t>());
    }
    if (!reader.Ok()) return Fail(Code::InvalidData, "{}: the file is damaged", path);
    return file;
}

String TileStore::CachePath() const {
    return Format("{}/{:x}{}", cacheFolder, Hash(AsBytes(cacheName), level), kExtension);
}

void TileStore::SetLevel(uint64_t name) {
    if (std::exchange(level, name) == name) return;
    hasReadCache = false;
    writes = 0;
    builtAtWrite = built;
}

void TileStore::ReadFiles() {
    const auto read = [](StringView path) {
        Result<File> file = Read(path);
        if (!file && file.GetCode() != Code::NotFound) LogWarning("{}; building its tiles again", file.Message());
        return file ? std::move(*file) : File();
    };
    if (!std::exchange(hasReadCooked, true) && !cookedFolder.empty())
        if (const Result<Array<String>> names = ListFolder(cookedFolder))
            for (const String& name : *names)
                if (FileExtension(name) == kExtension) cooked.push_back(read(JoinPath(cookedFolder, name)));
    if (!std::exchange(hasReadCache, true) && !cacheFolder.empty()) cached = read(CachePath());
}

SharedTile TileStore::Find(uint64_t key) {
    for (const Recent* recent : {&newer, &older})
        if (const auto found = recent->find(key); found != recent->end()) return found->second;
    ReadFiles();
    const auto take = [&](const File& file) -> SharedTile {
        const auto found = file.tiles.find(key);
        if (found == file.tiles.end() || !IsSoundTile(found->second)) return nullptr;
        return std::make_shared<const TileData>(found->second.begin(), found->second.end());
    };
    for (const File& file : cooked)
        if (SharedTile tile = take(file)) return tile;
    return take(cached);
}

void TileStore::NoteBuilt(uint64_t key, const SharedTile& tile) {
    ++built;
    if (newerBytes > kRecentBytes) {
        older = std::exchange(newer, {});
        newerBytes = 0;
    }
    newer[key] = tile;
    newerBytes += tile->size() + kBytesOfEntry;
}

// The first build of a level is always kept. One that goes on changing is written ever more rarely.
bool TileStore::IsWriteDue(size_t tileCount) const {
    constexpr uint32_t kMostDoublings = 20;
    const uint64_t enough = writes == 0 ? 1 : uint64_t{tileCount / 4 + 1} << Min(writes, kMostDoublings);
    return !cacheFolder.empty() && built - builtAtWrite >= enough;
}

void TileStore::Write(const TileSet& tiles) {
    ++writes;
    builtAtWrite = built;
    const auto write = [&]() -> Result<> {
        XG_TRY(CreateFolders(cacheFolder));
        XG_TRY(WriteFile(CachePath(), EncodeTiles(tiles), WriteMode::Cache));
        return Trim(cacheFolder);
    };
    if (const Result<> written = write(); !written && writes == 1)
        LogWarning("navigation meshes are not being cached: {}", written.Message());
}

} // namespace xg::navigation
