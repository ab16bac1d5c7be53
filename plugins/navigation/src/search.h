// A* over a surface's polygons and jumps. Detour's own search cannot take a jump that skips a tile, gives up after
// 65,535 polygons, and measures from the middles of edges, which misjudges ways across open ground.
#pragma once

#include "probe.h"

#include <queue>

namespace xg::navigation {

/// A walk, and the jump that follows it.
struct Leg {
    Corridor corridor;
    Vec3 start, end;
    const Jump* jump = nullptr; ///< null for the last
};

struct Route {
    std::vector<Leg> legs; ///< at least one
    bool isPartial = false;
    size_t visited = 0; ///< ways into polygons
};

class Search {
public:
    Route Find(Probe& on, const Spot& from, Vec3 goal);

private:
    static constexpr uint32_t kNone = UINT32_MAX;

    /// The last corner of the way so far, and the two that bound what can be seen from it.
    struct Funnel {
        Vec3 apex, left, right;
        float cost = 0; ///< up to the apex
        float costOfMetre = 1;

        void Narrow(Vec3 nextLeft, Vec3 nextRight);
        float CostTo(Vec3 point) const;
    };
    /// A way into a polygon: a tile's number plus one and one of its links, or zero and a jump's number plus one. One
    /// node for a whole polygon would settle on the first way in, which may be the worse one for going on.
    using Door = std::pair<uint32_t, uint32_t>;
    struct Node {
        Door door;
        dtPolyRef polygon = 0;
        Funnel funnel;
        Vec3 entry;     ///< where the way comes into the polygon
        float cost = 0; ///< up to there
        float estimate = 0;
        uint32_t parent = kNone;
        const Jump* jump = nullptr; ///< that led here
        bool isClosed = false;
    };
    using Open = std::pair<float, uint32_t>;

    uint32_t& SlotOf(Door door);
    Node Standing(const Spot& spot, float cost) const;
    void Offer(Node node);
    bool HasJustLeft(const Node& node, dtPolyRef polygon) const;
    void Expand(uint32_t index);
    uint32_t NearestNode(Vec3 goal) const;
    std::vector<Leg> LegsTo(uint32_t last, Vec3 end);

    Probe* probe = nullptr;
    Spot aim;
    std::vector<Node> nodes;
    std::priority_queue<Open, std::vector<Open>, std::greater<>> open;
    /// For each door, where its node may be. What earlier searches left does no harm.
    std::vector<std::vector<uint32_t>> slots;
};

} // namespace xg::navigation
