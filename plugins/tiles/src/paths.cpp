#include "paths.h"

#include <xg/scene/components.h>

#include <algorithm>
#include <queue>
#include <tuple>

namespace xg::tiles {
namespace {

constexpr int64_t kSideCost = 1000, kCornerCost = 1414;

/// What the cells of one layer cost, by all the layers of its map. Those may have other grids, and lie in other levels.
class Ground {
public:
    Ground(Layers& layers, LiveLayer& along, bool tileIsNeeded)
        : grid(along.content->data.grid), plane(layers.PlaneOf(along.entity)), needsTile(tileIsNeeded) {
        const Parent* root = layers.entities.Get<const Parent>(along.entity);
        layers.entities.ForEach([&](Entity entity, const TileLayer&, const Parent* parent) {
            if (entity != along.entity && (!root || !parent || parent->entity != root->entity)) return;
            const Result<LiveLayer*> layer = layers.Find(entity);
            if (!layer) return;
            const LayerContent& content = *(*layer)->content;
            const Plane place = layers.PlaneOf(entity);
            const auto depthOf = [](const LayerContent& of) { return of.map.levels[of.data.level].depth; };
            if (depthOf(content) != depthOf(*along.content)) return;
            for (const Piece& piece : content.objectPieces)
                if (piece.role.kind == Role::Solid) AddObstacle(piece, place);
            if (content.data.kind != MapLayerKind::Tiles) return;
            const MapArea extent = (*layer)->Extent();
            sheets.push_back({*layer, place, extent, place.Outward(BoundsOf(content.data.grid, extent)),
                              content.data.name == along.content->data.name});
        });
    }

    Vec2 PointOf(TileCell cell) const { return plane.Outward(MiddleOf(grid, cell.x, cell.y)); }
    TileCell CellOf(Vec2 point) const { return CellUnder(grid, plane.Inward(point)); }

    /// What a step into the cell is multiplied by. Zero where none can be taken.
    float CostOf(TileCell cell) const {
        const Vec2 point = PointOf(cell);
        bool isOnMap = false;
        float cost = 1;
        for (const Sheet& sheet : sheets) {
            if (!sheet.bounds.Touches({point, point})) continue;
            const TileCell own = CellUnder(sheet.layer->content->data.grid, sheet.plane.Inward(point));
            if (!sheet.extent.Contains(own.x, own.y)) continue;
            const uint32_t tile = sheet.layer->At(own.x, own.y);
            isOnMap |=
                needsTile ? sheet.isNamesake && tile != 0 : sheet.isNamesake || sheet.layer->content->data.isEndless;
            if (tile == 0) continue;
            const TileRules& rules = sheet.layer->content->RulesOf(tile);
            if (rules.blocks) return 0;
            cost = Max(cost, rules.cost);
        }
        for (const Obstacle& obstacle : obstacles)
            if (obstacle.bounds.Touches({point, point}) && IsInside(obstacle.points, point)) return 0;
        return isOnMap ? cost : 0;
    }

    const MapGrid& grid;

private:
    struct Sheet {
        LiveLayer* layer;
        Plane plane;
        MapArea extent;
        Rectangle bounds;
        bool isNamesake; ///< the given layer, or that layer of another level
    };
    struct Obstacle {
        std::vector<Vec2> points;
        Rectangle bounds;
    };

    void AddObstacle(const Piece& piece, const Plane& place) {
        Obstacle& obstacle = obstacles.emplace_back(Obstacle{piece.points});
        for (Vec2& point : obstacle.points) point = place.Outward(point);
        obstacle.bounds = {obstacle.points[0], obstacle.points[0]};
        for (const Vec2 point : obstacle.points) obstacle.bounds = obstacle.bounds.JoinedWith({point, point});
    }

    const Plane plane;
    const bool needsTile;
    std::vector<Sheet> sheets;
    std::vector<Obstacle> obstacles;
};

class PathSearch {
public:
    PathSearch(const Ground& walked, TileCell end, const TilePathOptions& chosen)
        : ground(walked), goal(end), options(chosen) {}

    TilePath Run(TileCell start) {
        uint32_t nearest = NodeAt(start);
        nodes[nearest].spent = 0;
        open.emplace(nodes[nearest].left, nodes[nearest].left, nearest);
        for (uint32_t closed = 0; !open.empty() && closed < options.maxCells && nodes[nearest].left > 0;) {
            const uint32_t next = std::get<2>(open.top());
            open.pop();
            if (std::exchange(nodes[next].isClosed, true)) continue;
            ++closed;
            if (nodes[next].left < nodes[nearest].left) nearest = next;
            Expand(next);
        }
        TilePath path{.found = nodes[nearest].left == 0, .cost = static_cast<float>(nodes[nearest].spent) / kSideCost};
        for (uint32_t at = nearest; at != kNoNode; at = nodes[at].from) path.cells.Push(nodes[at].cell);
        std::ranges::reverse(path.cells);
        for (const TileCell& cell : path.cells) path.points.Push(ground.PointOf(cell));
        return path;
    }

private:
    static constexpr uint32_t kNoNode = UINT32_MAX;

    struct Node {
        TileCell cell;
        float cost = 0;
        int64_t left = 0; ///< the least that the rest can cost
        int64_t spent = INT64_MAX;
        uint32_t from = kNoNode;
        bool isClosed = false;
    };

    uint32_t NodeAt(TileCell cell) {
        const uint64_t key = uint64_t{static_cast<uint32_t>(cell.y)} << 32 | static_cast<uint32_t>(cell.x);
        const auto [known, isNew] = indexes.try_emplace(key, static_cast<uint32_t>(nodes.size()));
        if (!isNew) return known->second;
        const GridDistance distance = DistanceOn(ground.grid, cell, goal);
        const int64_t saved = options.diagonal ? distance.diagonals * (2 * kSideCost - kCornerCost) : 0;
        nodes.push_back({cell, ground.CostOf(cell), distance.steps * kSideCost - saved});
        return known->second;
    }

    /// Returns whether the cell can be entered.
    bool Step(uint32_t from, TileCell cell, int64_t length) {
        const uint32_t to = NodeAt(cell);
        Node& node = nodes[to];
        if (node.cost == 0) return false;
        const int64_t spent = nodes[from].spent + static_cast<int64_t>(static_cast<double>(length) * node.cost);
        if (spent >= node.spent) return true;
        node.spent = spent;
        node.from = from;
        open.emplace(spent + node.left, node.left, to);
        return true;
    }

    void Expand(uint32_t node) {
        const Neighbours around = NeighboursOf(ground.grid, nodes[node].cell);
        bool isOpen[6] = {};
        for (uint32_t side = 0; side < around.sideCount; ++side)
            isOpen[side] = Step(node, around.sides[side], kSideCost);
        if (!options.diagonal || around.sideCount != 4) return;
        for (uint32_t side = 0; side < 4; ++side)
            if (isOpen[side] && isOpen[(side + 1) % 4]) Step(node, around.corners[side], kCornerCost);
    }

    using Candidate = std::tuple<int64_t, int64_t, uint32_t>;

    const Ground& ground;
    const TileCell goal;
    const TilePathOptions& options;
    std::vector<Node> nodes;
    std::unordered_map<uint64_t, uint32_t> indexes;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open;
};

} // namespace

TilePath FindPath(Layers& layers, LiveLayer& along, Vec2 from, Vec2 to, const TilePathOptions& options) {
    const Ground ground(layers, along, options.needsTile);
    return PathSearch(ground, ground.CellOf(to), options).Run(ground.CellOf(from));
}

} // namespace xg::tiles
