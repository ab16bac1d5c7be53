// Where the pieces of <xg/physics/terrain2d.h> are kept.
#pragma once

#include "pieces.h"

#include <map>
#include <memory>

namespace xg::physics {

/// In the entity's pixels. Each chunk is listed in the cells of a grid, so a search costs the same in a map of any
/// size.
class Terrain {
public:
    bool IsEmpty() const { return chunks.empty(); }

    void Set(uint64_t chunk, std::vector<Piece> pieces) {
        if (const auto found = chunks.find(chunk); found != chunks.end()) {
            ForEachHome(found->second.Bounds(), [&](Cell cell) {
                std::erase(cells[cell], chunk);
                if (cells[cell].empty()) cells.erase(cell);
            });
            chunks.erase(found);
        }
        if (pieces.empty()) return;
        const PieceSet& added = chunks[chunk] = PieceSet(std::move(pieces));
        ForEachHome(added.Bounds(), [&](Cell cell) { cells[cell].push_back(chunk); });
    }

    /// Calls `visit(id, piece)`. The order and the ids do not depend on the order in which the chunks were set.
    template <class Visit>
    void ForEachIn(const Area& area, Visit visit) const {
        const auto search = [&](uint64_t chunk, const PieceSet& set) {
            if (!set.Bounds().Overlaps(area)) return;
            const auto first = static_cast<uint32_t>((chunk * 0x9E3779B97F4A7C15ull) >> 32);
            set.ForEachIn(area, [&](uint32_t index, const Piece& piece) { visit(first + index, piece); });
        };
        if (!(CellCount(area) < float(chunks.size()))) {
            for (const auto& [chunk, set] : chunks) search(chunk, set);
            return;
        }
        std::vector<uint64_t> nearby;
        const auto gather = [&](Cell cell) {
            if (const auto found = cells.find(cell); found != cells.end())
                nearby.insert(nearby.end(), found->second.begin(), found->second.end());
        };
        gather(kEverywhere);
        ForEachCell(area, gather);
        std::ranges::sort(nearby);
        nearby.erase(std::unique(nearby.begin(), nearby.end()), nearby.end());
        for (const uint64_t chunk : nearby) search(chunk, chunks.at(chunk));
    }

private:
    using Cell = std::pair<int32_t, int32_t>;
    static constexpr float kCellSize = 512, kMostCells = 256;
    static constexpr Cell kEverywhere{INT32_MAX, INT32_MAX}; ///< lists the chunks that cover too many cells

    static float CellCount(const Area& area) {
        const Vec2 size = (area.max - area.min) / kCellSize;
        return (size.x + 2) * (size.y + 2);
    }
    template <class Visit>
    static void ForEachCell(const Area& area, Visit visit) {
        const auto cellOf = [](float at) { return static_cast<int32_t>(Floor(Clamp(at / kCellSize, -1e9f, 1e9f))); };
        for (int32_t y = cellOf(area.min.y); y <= cellOf(area.max.y); ++y)
            for (int32_t x = cellOf(area.min.x); x <= cellOf(area.max.x); ++x) visit(Cell{x, y});
    }
    template <class Visit>
    static void ForEachHome(const Area& bounds, Visit visit) {
        if (CellCount(bounds) > kMostCells) {
            visit(kEverywhere);
        } else {
            ForEachCell(bounds, visit);
        }
    }

    std::map<uint64_t, PieceSet> chunks;
    std::map<Cell, std::vector<uint64_t>> cells;
};

/// A resource of the world, and no part of its state. A body shares its entity's Terrain, and so sees each change.
class Terrains {
public:
    const std::shared_ptr<Terrain>& Of(Entity entity) {
        std::shared_ptr<Terrain>& terrain = all[{entity.index, entity.generation}];
        if (!terrain) terrain = std::make_shared<Terrain>();
        return terrain;
    }
    const Terrain* Find(Entity entity) const {
        const auto found = all.find({entity.index, entity.generation});
        return found == all.end() ? nullptr : found->second.get();
    }
    void Clear(Entity entity) {
        *Of(entity) = {};
        std::erase_if(all, [](const auto& entry) { return entry.second.use_count() == 1 && entry.second->IsEmpty(); });
    }

private:
    std::map<std::pair<uint32_t, uint32_t>, std::shared_ptr<Terrain>> all;
};

} // namespace xg::physics
