#include "surface.h"

#include "probe.h"
#include "tile_builder.h"

#include <xg/base/log.h>

#include <algorithm>
#include <iterator>

namespace xg::navigation {
namespace {

/// Counting a triangle once for each tile that its box touches.
constexpr uint64_t kMaxTrianglesOfPiece = 1 << 25;

bool Precedes(const Volume& a, const Volume& b) {
    static_assert(sizeof(Volume) == 11 * sizeof(float), "it is compared and hashed as bytes");
    using Words = std::array<uint32_t, 11>;
    return a.area != b.area ? a.area < b.area : BitCast<Words>(a) < BitCast<Words>(b);
}

uint64_t CountBetween(TilePlace first, TilePlace last) {
    return static_cast<uint64_t>(last.x - first.x + 1) * static_cast<uint64_t>(last.z - first.z + 1);
}

dtPolyRef StartOf(const Jump& jump) { return jump.from.polygon; }

} // namespace

TilePlace Surface::PlaceOf(Vec3 point, float borders) const {
    const float shift = borders * static_cast<float>(kind.BorderCells()) * kind.cell;
    const auto tileOf = [&](float coordinate) {
        return static_cast<int32_t>(Floor((Clamp(coordinate, -kWorldReach, kWorldReach) + shift) / kind.TileWidth()));
    };
    return {.z = tileOf(point.z), .x = tileOf(point.x)};
}

template <class Visit>
void Surface::ForEachTileNear(const Box& box, Visit visit) {
    const TilePlace first = PlaceOf(box.min, -1), last = PlaceOf(box.max, 1);
    for (auto at = tiles.lower_bound(first); at != tiles.end() && at->first <= last;) {
        const TilePlace place = at->first;
        if (place.x < first.x || place.x > last.x) {
            at = tiles.lower_bound({.z = place.x < first.x ? place.z : place.z + 1, .x = first.x});
        } else {
            visit(*at++);
        }
    }
}

void Surface::MarkDirty(Entry& entry) {
    if (!std::exchange(entry.second.isDirty, true)) dirty.push_back(entry.first);
}

Result<> Surface::Add(const std::shared_ptr<const Piece>& piece) {
    const auto forEachTriangle = [&](auto visit) {
        for (uint32_t triangle = 0; triangle < piece->corners.size() / 3; ++triangle) {
            const Vec3* corners = &piece->corners[size_t{triangle} * 3];
            visit(triangle, PlaceOf(Min(corners[0], Min(corners[1], corners[2])), -1),
                  PlaceOf(Max(corners[0], Max(corners[1], corners[2])), 1));
        }
    };
    uint64_t total = 0, widest = 0;
    forEachTriangle([&](uint32_t, TilePlace first, TilePlace last) {
        total += CountBetween(first, last);
        widest = Max(widest, CountBetween(first, last));
    });
    if (widest > kMaxTiles || total > kMaxTrianglesOfPiece)
        return Fail(Code::LimitExceeded, "it is too large: a navigation mesh has at most {} tiles of {:.1} m",
                    kMaxTiles, kind.TileWidth());

    forEachTriangle([&](uint32_t triangle, TilePlace first, TilePlace last) {
        for (int32_t z = first.z; z <= last.z; ++z) {
            for (int32_t x = first.x; x <= last.x; ++x) {
                Entry& entry = *tiles.try_emplace({.z = z, .x = x}).first;
                std::vector<Share>& shares = entry.second.shares;
                if (shares.empty() || shares.back().piece != piece) shares.push_back({piece});
                shares.back().triangles.push_back(triangle);
                MarkDirty(entry);
            }
        }
    });
    return {};
}

void Surface::Remove(const Piece& piece) {
    ForEachTileNear(piece.bounds, [&](Entry& entry) {
        const auto isOfPiece = [&](const Share& share) { return share.piece.get() == &piece; };
        if (std::erase_if(entry.second.shares, isOfPiece) > 0) MarkDirty(entry);
    });
}

void Surface::SetVolumes(std::vector<Volume> next) {
    for (Volume& volume : next)
        if (kind.blocks[volume.area]) volume.area = kBlockedArea;
    std::ranges::sort(next, Precedes);
    std::vector<Volume> changed;
    std::ranges::set_symmetric_difference(volumes, next, std::back_inserter(changed), Precedes);
    for (const Volume& volume : changed) ForEachTileNear(volume.Bounds(), [&](Entry& entry) { MarkDirty(entry); });
    volumes = std::move(next);
}

void Surface::SetLinks(const std::vector<Link>& next) {
    if (!kind.jumps || links == next) return;
    links = next;
    linksChanged = true;
}

std::vector<Surface::Entry*> Surface::Rebuild(TileStore& store, const Executor& executor) {
    // The same test as marks a tile dirty, so that a tile holds a volume only if it follows its changes.
    std::map<TilePlace, std::vector<Volume>> volumesOf;
    for (const Volume& volume : volumes)
        ForEachTileNear(volume.Bounds(), [&](Entry& entry) {
            if (entry.second.isDirty) volumesOf[entry.first].push_back(volume);
        });

    struct Job {
        Entry* entry;
        Span<const Volume> volumes;
        Error failure;
    };
    std::vector<Entry*> changed;
    std::vector<Job> jobs;
    for (const TilePlace place : std::exchange(dirty, {})) {
        Entry& entry = *tiles.find(place);
        Tile& tile = entry.second;
        tile.isDirty = false;
        std::ranges::sort(tile.shares, {}, [](const Share& share) { return share.piece->hash; });
        const Span<const Volume> nearby = volumesOf[place];
        uint64_t key = Hash(AsBytes(nearby), HashOf(place, kind.hash));
        for (const Share& share : tile.shares) key = HashOf(share.piece->hash, key);
        if (tile.data && tile.key == key) continue;
        tile.key = key;
        tile.data = store.Find(key);
        changed.push_back(&entry);
        if (!tile.data) jobs.push_back({&entry, nearby});
    }

    executor.Run(static_cast<uint32_t>(jobs.size()), [&](uint32_t index) {
        Job& job = jobs[index];
        Tile& tile = job.entry->second;
        Result<TileData> built = BuildTile(kind, job.entry->first, tile.shares, job.volumes);
        job.failure = built.GetError();
        tile.data = std::make_shared<const TileData>(built ? std::move(*built) : TileData());
    });
    for (const Job& job : jobs) {
        if (job.failure.code != Code::Ok) LogError("{}", job.failure.message);
        store.NoteBuilt(job.entry->second.key, job.entry->second.data);
    }
    return changed;
}

void Surface::Install(Entry& entry) {
    auto& [place, tile] = entry;
    if (const dtTileRef old = mesh->getTileRefAt(place.x, place.z, 0)) mesh->removeTile(old, nullptr, nullptr);
    tileStamps ^= std::exchange(tile.stamp, 0);
    tile.live = {};
    if (tile.data->empty()) return;

    tile.stamp = Hash(*tile.data, tile.number);
    tileStamps ^= tile.stamp;
    tile.live = LiveTile(*tile.data, place);
    // Detour's salt tells a polygon from an earlier one of the same number. Taken from the contents, it has no history.
    const auto salt = static_cast<unsigned>(tile.stamp % UINT16_MAX + 1);
    mesh->addTile(tile.live.Data(), tile.live.Size(), 0, mesh->encodePolyId(salt, tile.number, 0), nullptr);
}

// Detour lists a polygon's neighbours in the order that their tiles came, and breaks ties by that order.
void Surface::OrderLinks(TilePlace place) {
    const dtMeshTile* tile = mesh->getTileAt(place.x, place.z, 0);
    std::vector<unsigned> chain;
    for (int index = 0; tile && index < tile->header->polyCount; ++index) {
        dtPoly& polygon = tile->polys[index];
        chain.clear();
        for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
            chain.push_back(link);
        std::ranges::sort(chain, std::greater(),
                          [&](unsigned link) { return std::pair(tile->links[link].edge, tile->links[link].ref); });
        polygon.firstLink = DT_NULL_LINK;
        for (const unsigned link : chain) tile->links[link].next = std::exchange(polygon.firstLink, link);
    }
}

Result<> Surface::Assemble() {
    if (tiles.empty()) return {};
    const dtNavMeshParams layout{.tileWidth = kind.TileWidth(),
                                 .tileHeight = kind.TileWidth(),
                                 .maxTiles = static_cast<int>(tiles.size()),
                                 .maxPolys = UINT16_MAX};
    auto made = std::make_unique<dtNavMesh>();
    if (dtStatusFailed(made->init(&layout))) return Fail(Code::Failed, "there is no memory for a navigation mesh");
    mesh = std::move(made);
    uint32_t number = 0;
    for (Entry& entry : tiles) {
        entry.second.number = number++;
        Install(entry);
    }
    for (const Entry& entry : tiles) OrderLinks(entry.first);
    return {};
}

void Surface::PlaceJumps() {
    Probe probe;
    probe.Attach(*this);
    jumps.clear();
    for (const Link& link : links) {
        const Spot from = probe.Under(link.from, kind.Reach()), to = probe.Under(link.to, kind.Reach());
        if (!from || !to) continue;
        jumps.push_back({link.entity, from, to, link.height, link.cost});
        if (link.bothWays) jumps.push_back({link.entity, to, from, link.height, link.cost});
    }
    std::ranges::stable_sort(jumps, {}, StartOf);

    stamp = HashOf(kind.costs, mesh ? tileStamps : 0);
    leastCost = kind.leastCost;
    for (const Jump& jump : jumps) {
        stamp = HashOf(std::array{jump.from.position, jump.to.position, Vec3{jump.height, jump.cost}},
                       stamp ^ KeyOf(jump.link));
        leastCost = Min(leastCost, jump.cost);
    }
}

Result<> Surface::Update(TileStore& store, const Executor& executor) {
    const size_t erased = std::erase_if(dirty, [&](TilePlace place) {
        const auto found = tiles.find(place);
        if (!found->second.shares.empty()) return false;
        mesh.reset(); // it points into the tile, and the others get new numbers
        tileStamps ^= found->second.stamp;
        tiles.erase(found);
        return true;
    });
    if (tiles.size() > kMaxTiles) {
        mesh.reset();
        linksChanged = true;
        PlaceJumps();
        return Fail(Code::LimitExceeded, "the level is too large: a navigation mesh has at most {} tiles of {:.1} m",
                    kMaxTiles, kind.TileWidth());
    }
    if (dirty.empty() && erased == 0 && !linksChanged) return {};

    const std::vector<Entry*> changed = Rebuild(store, executor);
    const auto isNew = [](const Entry* entry) { return entry->second.number == kUnnumbered; };
    if (!mesh || std::ranges::any_of(changed, isNew)) {
        XG_TRY(Assemble());
    } else {
        for (Entry* entry : changed) Install(*entry);
        for (const Entry* entry : changed) {
            const auto [z, x] = entry->first;
            for (const TilePlace place : {entry->first, {z - 1, x}, {z + 1, x}, {z, x - 1}, {z, x + 1}})
                OrderLinks(place);
        }
    }
    PlaceJumps();
    linksChanged = false;
    return {};
}

Span<const Jump> Surface::JumpsFrom(dtPolyRef polygon) const {
    const auto found = std::ranges::equal_range(jumps, polygon, {}, StartOf);
    return {std::to_address(found.begin()), found.size()};
}

void Surface::CollectTiles(TileSet& all) const {
    for (const auto& [place, tile] : tiles)
        if (tile.data) all.emplace(tile.key, tile.data);
}

} // namespace xg::navigation
