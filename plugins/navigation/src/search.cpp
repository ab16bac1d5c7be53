#include "search.h"

#include <algorithm>

namespace xg::navigation {
namespace {

struct Portal {
    Vec3 left, right;
};

/// On a tile's border, a link may have only a part of its edge.
Portal PortalOf(const dtMeshTile& tile, const dtPoly& polygon, const dtLink& link) {
    const Vec3 left = VectorAt(&tile.verts[polygon.verts[link.edge] * 3]);
    const Vec3 right = VectorAt(&tile.verts[polygon.verts[(link.edge + 1) % polygon.vertCount] * 3]);
    if (link.side == UINT8_MAX || (link.bmin == 0 && link.bmax == UINT8_MAX)) return {left, right};
    return {Lerp(left, right, link.bmin / 255.0f), Lerp(left, right, link.bmax / 255.0f)};
}

/// The point of the portal on the shortest way between the two that touches it.
Vec3 Crossing(const Portal& portal, Vec3 from, Vec3 to) {
    const Vec3 along = Flat(portal.right - portal.left);
    const float before = Abs(Side(portal.left, portal.right, from)), after = Abs(Side(portal.left, portal.right, to));
    const Vec3 met = Lerp(from, to, before + after > 0 ? before / (before + after) : 0);
    const float share = LengthSquared(along) > 0 ? Dot(met - portal.left, along) / LengthSquared(along) : 0;
    return Lerp(portal.left, portal.right, Clamp(share, 0.0f, 1.0f));
}

} // namespace

void Search::Funnel::Narrow(Vec3 nextLeft, Vec3 nextRight) {
    const bool turnsRight = Side(apex, right, nextLeft) > 0 && Side(apex, right, nextRight) > 0;
    const bool turnsLeft = Side(apex, left, nextLeft) < 0 && Side(apex, left, nextRight) < 0;
    if (turnsRight || turnsLeft) {
        const auto turnAt = [&](Vec3 corner) {
            cost += Distance(apex, corner) * costOfMetre;
            apex = corner;
        };
        const bool isRight = turnsRight && (!turnsLeft || Distance(right, nextRight) < Distance(left, nextLeft));
        turnAt(isRight ? right : left);
        // From there the portal may be seen from behind, and then the way turns at its own end too.
        if (Side(apex, nextLeft, nextRight) <= 0) turnAt(isRight ? nextRight : nextLeft);
        left = nextLeft;
        right = nextRight;
        return;
    }
    if (Side(apex, left, nextLeft) >= 0) left = nextLeft;
    if (Side(apex, right, nextRight) <= 0) right = nextRight;
}

float Search::Funnel::CostTo(Vec3 point) const {
    const auto through = [&](Vec3 corner) { return Distance(apex, corner) + Distance(corner, point); };
    const bool isRight = Side(apex, right, point) > 0, isLeft = Side(apex, left, point) < 0;
    if (isRight && isLeft) return cost + Min(through(left), through(right)) * costOfMetre;
    return cost + through(isRight ? right : isLeft ? left : apex) * costOfMetre;
}

uint32_t& Search::SlotOf(Door door) {
    const auto [group, index] = door;
    if (group >= slots.size()) slots.resize(size_t{group} + 1);
    if (index >= slots[group].size()) slots[group].resize(size_t{index} + 1, kNone);
    return slots[group][index];
}

Search::Node Search::Standing(const Spot& spot, float cost) const {
    const Vec3 here = spot.position;
    return {.polygon = spot.polygon,
            .funnel = {here, here, here, cost, probe->CostOf(spot.polygon)},
            .entry = here,
            .cost = cost};
}

void Search::Offer(Node node) {
    node.estimate = node.polygon == aim.polygon
                        ? node.funnel.CostTo(aim.position)
                        : node.cost + Distance(node.entry, aim.position) * probe->surface->LeastCost();
    if (!IsFinite(node.estimate)) return;
    uint32_t& slot = SlotOf(node.door);
    if (slot >= nodes.size() || nodes[slot].door != node.door) {
        slot = static_cast<uint32_t>(nodes.size());
        nodes.push_back(node);
    } else if (!nodes[slot].isClosed && node.estimate < nodes[slot].estimate) {
        nodes[slot] = node;
    } else {
        return;
    }
    open.emplace(node.estimate, slot);
}

// The funnel cannot measure a way that circles a corner, so a way must not come back to where it lately was.
bool Search::HasJustLeft(const Node& node, dtPolyRef polygon) const {
    constexpr int kRemembered = 8;
    uint32_t at = node.parent;
    for (int count = 0; count < kRemembered && at != kNone; ++count, at = nodes[at].parent)
        if (nodes[at].polygon == polygon) return true;
    return false;
}

void Search::Expand(uint32_t index) {
    const Node node = nodes[index];
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    probe->surface->Mesh()->getTileAndPolyByRefUnsafe(node.polygon, &tile, &polygon);
    const uint32_t group = probe->surface->Mesh()->decodePolyIdTile(node.polygon) + 1;

    for (unsigned at = polygon->firstLink; at != DT_NULL_LINK; at = tile->links[at].next) {
        const dtLink& link = tile->links[at];
        if (HasJustLeft(node, link.ref)) continue;
        const Portal portal = PortalOf(*tile, *polygon, link);
        Node next{.door = {group, at}, .polygon = link.ref, .funnel = node.funnel, .parent = index};
        next.funnel.Narrow(portal.left, portal.right);
        next.entry = Crossing(portal, next.funnel.apex, aim.position);
        next.cost = next.funnel.CostTo(next.entry);
        if (const float costOfMetre = probe->CostOf(link.ref); costOfMetre != node.funnel.costOfMetre)
            next.funnel = {next.entry, next.entry, next.entry, next.cost, costOfMetre};
        Offer(next);
    }
    for (const Jump& jump : probe->surface->JumpsFrom(node.polygon)) {
        const float flight = Distance(jump.from.position, jump.to.position) * jump.cost;
        Node next = Standing(jump.to, node.funnel.CostTo(jump.from.position) + flight);
        next.door = {0, static_cast<uint32_t>(&jump - probe->surface->Jumps().data()) + 1};
        next.parent = index;
        next.jump = &jump;
        Offer(next);
    }
}

uint32_t Search::NearestNode(Vec3 goal) const {
    constexpr float kWeightOfCost = 1e-4f; // of two places that are as near, the one that is sooner reached
    uint32_t nearest = 0;
    float least = kInfinity;
    for (uint32_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        const float score = Distance(probe->NearestOn(node.polygon, goal), goal) + node.cost * kWeightOfCost;
        if (!(score < least)) continue;
        least = score;
        nearest = index;
    }
    return nearest;
}

std::vector<Leg> Search::LegsTo(uint32_t last, Vec3 end) {
    constexpr int kMostPasses = 4;
    std::vector<Leg> legs{{.end = end}};
    for (uint32_t index = last; index != kNone; index = nodes[index].parent) {
        const Node& node = nodes[index];
        legs.back().corridor.push_back(node.polygon);
        legs.back().start = node.entry;
        if (node.jump) legs.push_back({.end = node.jump->from.position, .jump = node.jump});
    }
    std::ranges::reverse(legs);
    for (Leg& leg : legs) {
        std::ranges::reverse(leg.corridor);
        for (int pass = 0; pass < kMostPasses; ++pass)
            if (!probe->Straighten(leg.corridor, leg.start, leg.end)) break;
    }
    return legs;
}

Route Search::Find(Probe& on, const Spot& from, Vec3 goal) {
    probe = &on;
    const Kind& kind = on.surface->kind;
    aim = on.Under(goal, kind.Margin());
    const bool isOnMesh = static_cast<bool>(aim);
    // Aiming at the place nearest to such a goal saves a search of the whole level.
    if (!aim) aim = on.Nearest(goal, 4 * kind.TileWidth());
    if (!aim) aim.position = goal;

    nodes.clear();
    open = {};
    Offer(Standing(from, 0));
    if (nodes.empty()) return {{{{from.polygon}, from.position, from.position}}, true};
    while (!open.empty()) {
        const uint32_t index = open.top().second;
        open.pop();
        if (std::exchange(nodes[index].isClosed, true)) continue;
        if (nodes[index].polygon == aim.polygon) return {LegsTo(index, aim.position), !isOnMesh, nodes.size()};
        Expand(index);
    }
    const uint32_t nearest = NearestNode(goal);
    return {LegsTo(nearest, on.NearestOn(nodes[nearest].polygon, goal)), true, nodes.size()};
}

} // namespace xg::navigation
