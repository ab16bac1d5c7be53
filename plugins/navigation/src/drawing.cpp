#include "drawing.h"

#include <algorithm>

namespace xg::navigation {
namespace {

/// Above the floor, which would otherwise hide the lines.
constexpr Vec3 kLift{0, 0.06f, 0};
constexpr Color kKindColors[] = {{0.1f, 0.8f, 1}, {0.75f, 0.4f, 1}, {0.2f, 1, 0.6f}, {1, 0.45f, 0.75f}};
constexpr Color kAreaColor{1, 0.5f, 0.05f}, kLinkColor{1, 1, 1}, kPathColor{1, 0.95f, 0.1f}, kFaultColor{1, 0.1f, 0.1f};

/// Borders are solid, and the edges between polygons faint.
void DrawTile(const dtMeshTile& tile, Color ground, DebugDraw& lines) {
    for (const dtPoly& polygon : Span<const dtPoly>(tile.polys, static_cast<size_t>(tile.header->polyCount))) {
        const bool isPlain = polygon.getArea() == kPlainArea;
        uint32_t joined = 0;
        for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile.links[link].next)
            joined |= 1u << tile.links[link].edge;
        const auto corner = [&](int at) { return VectorAt(&tile.verts[polygon.verts[at % polygon.vertCount] * 3]); };
        for (int edge = 0; edge < polygon.vertCount; ++edge) {
            Color color = isPlain ? ground : kAreaColor;
            if (isPlain && (joined >> edge & 1) != 0) color.a = 0.15f;
            const Vec3 lift = isPlain ? kLift : kLift * 1.5f;
            lines.Line(corner(edge) + lift, corner(edge + 1) + lift, color);
        }
    }
}

void DrawArc(Vec3 from, Vec3 to, float height, Color color, DebugDraw& lines) {
    constexpr int kSegments = 12;
    const float bulge = 4 * height + 2 * Abs(to.y - from.y);
    const auto point = [&](int at) {
        const float share = static_cast<float>(at) / kSegments;
        return Lerp(from, to, share) + kLift + kUp * (bulge * share * (1 - share));
    };
    for (int at = 0; at < kSegments; ++at) lines.Line(point(at), point(at + 1), color);
    lines.Outline(Sphere{to, 0.1f}, color);
}

void DrawLinks(const Level& level, DebugDraw& lines) {
    std::set<uint64_t> placed;
    for (const Surface& surface : level.surfaces) {
        for (const Jump& jump : surface.Jumps()) {
            DrawArc(jump.from.position, jump.to.position, jump.height, kLinkColor, lines);
            placed.insert(KeyOf(jump.link));
        }
    }
    for (const Link& link : level.links)
        if (!placed.contains(KeyOf(link.entity))) DrawArc(link.from, link.to, link.height, kFaultColor, lines);
}

void DrawPaths(const Level& level, const Crowd& crowd, DebugDraw& lines) {
    Probe probe;
    for (const Walker& walker : crowd.walkers) {
        if (!walker.hasPath || walker.kind >= level.surfaces.size()) continue;
        const Surface& surface = level.surfaces[walker.kind];
        if (!surface.Mesh() || surface.Stamp() != walker.surfaceStamp) continue;
        probe.Attach(surface);
        const std::vector<Vec3>& points = probe.FindCorners(walker.corridor, walker.position, walker.end).points;
        for (size_t at = 1; at < points.size(); ++at)
            lines.Line(points[at - 1] + kLift * 2, points[at] + kLift * 2, walker.isPartial ? kFaultColor : kPathColor);
    }
}

} // namespace

void Draw(const Level& level, const Crowd& crowd, DebugDraw& lines) {
    DrawPaths(level, crowd, lines);
    DrawLinks(level, lines);
    for (size_t kind = 0; kind < level.surfaces.size(); ++kind) {
        const dtNavMesh* mesh = level.surfaces[kind].Mesh();
        for (int index = 0; mesh && index < mesh->getMaxTiles(); ++index)
            if (const dtMeshTile* tile = mesh->getTile(index); tile->header)
                DrawTile(*tile, kKindColors[kind % std::size(kKindColors)], lines);
    }
}

} // namespace xg::navigation
