#include "outline.h"

namespace xg::tiles {

void SolidOutline::Add(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
        if (piece.role.kind != Role::Solid) continue;
        const std::vector<Vec2>& points = piece.points;
        float area = 0;
        for (size_t at = 2; at < points.size(); ++at) {
            const Vec2 a = points[at - 1] - points[0], b = points[at] - points[0];
            area += a.x * b.y - a.y * b.x;
        }
        for (size_t at = 0; at < points.size(); ++at) {
            const Vec2 a = points[at], b = points[(at + 1) % points.size()];
            if (area > 0) AddEdge(a, b);
            if (area < 0) AddEdge(b, a);
            if (area == 0) thin.push_back({a, b});
        }
    }
}

void SolidOutline::AddEdge(Vec2 from, Vec2 to) {
    if (from.y == to.y) {
        ++level[{from.y, from.x}];
        --level[{to.y, to.x}];
    } else if (from.x == to.x) {
        ++upright[{from.x, from.y}];
        --upright[{to.x, to.y}];
    } else if (from.x < to.x) {
        ++slanted[{from.x, from.y, to.x, to.y}];
    } else {
        --slanted[{to.x, to.y, from.x, from.y}];
    }
}

std::vector<ShadowEdge> SolidOutline::Edges() const {
    std::vector<ShadowEdge> edges = thin;
    const auto add = [&](Vec2 first, Vec2 second, int forward) {
        if (forward != 0) edges.push_back(forward > 0 ? ShadowEdge{first, second} : ShadowEdge{second, first});
    };
    for (const Lines* lines : {&level, &upright}) {
        Vec2 start;
        int forward = 0; // zero again at the end of each line
        for (const auto& [place, change] : *lines) {
            if (change == 0) continue;
            const Vec2 point = lines == &level ? Vec2{place.second, place.first} : Vec2{place.first, place.second};
            add(start, point, forward);
            start = point;
            forward += change;
        }
    }
    for (const auto& [ends, forward] : slanted) add({ends[0], ends[1]}, {ends[2], ends[3]}, forward);
    return edges;
}

} // namespace xg::tiles
