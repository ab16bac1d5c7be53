// Which passes run, and in what order.
#include "graph/graph.h"

namespace xg::render {

Result<> Graph::Schedule() {
    edges.clear();
    order.clear();
    path.clear();
    for (Pass& pass : passes) {
        pass.firstEdge = static_cast<uint32_t>(edges.size());
        for (uint32_t use = 0; use < pass.useCount; ++use) XG_TRY(Connect(pass.firstUse + use));
        pass.edgeCount = static_cast<uint32_t>(edges.size()) - pass.firstEdge;
    }
    for (const Use& use : uses)
        if (use.Writes() && use.nextWrite == kNone && resources[use.resource].imported) KeepAlive(passes[use.pass]);
    for (uint32_t index = 0; index < passes.size(); ++index) XG_TRY(Visit(index));
    return {};
}

/// Adds the edges to the passes that one use must follow.
Result<> Graph::Connect(uint32_t index) {
    const Use& use = uses[index];
    const Resource& resource = resources[use.resource];
    if (use.Writes()) {
        for (uint32_t at = use.earlier; at != kNone; at = uses[at].earlier) {
            const Use& other = uses[at];
            if (other.pass == use.pass || !other.Overlaps(use) || other.awaitsLaterWrites) continue;
            edges.push_back({other.pass, other.Writes() && other.nextWrite >= index && use.access != Access::Replace});
        }
        return {};
    }

    const size_t edgesBefore = edges.size();
    const uint32_t seenFrom = use.awaitsLaterWrites ? resource.latestUse : index;
    for (uint32_t at = seenFrom; at != kNone; at = uses[at].earlier) {
        const Use& other = uses[at];
        if (other.Writes() && other.Overlaps(use)) edges.push_back({other.pass, other.nextWrite > seenFrom});
    }
    if (edges.size() == edgesBefore && !resource.imported)
        return Fail(Code::InvalidState, "pass '{}' reads '{}', which no pass {}", View(passes[use.pass].name),
                    View(resource.name), resource.kind == Kind::Buffer ? "writes" : "draws");
    return {};
}

void Graph::KeepAlive(Pass& pass) {
    if (pass.live) return;
    pass.live = true;
    for (const Edge& edge : EdgesOf(pass))
        if (edge.consumes) KeepAlive(passes[edge.pass]);
}

/// Passes keep the order they were added in, except that what one needs is pulled in front of it.
Result<> Graph::Visit(uint32_t index) {
    Pass& pass = passes[index];
    if (!pass.live || pass.step != kNone) return {};
    if (pass.visiting) return DescribeCycle(index);
    pass.visiting = true;
    path.push_back(index);
    for (const Edge& edge : EdgesOf(pass)) XG_TRY(Visit(edge.pass));
    path.pop_back();
    pass.step = static_cast<uint32_t>(order.size());
    order.push_back(index);
    return {};
}

Error Graph::DescribeCycle(uint32_t index) const {
    String chain;
    for (const uint32_t waiting : path)
        if (waiting == index || !chain.empty()) chain += Format("'{}' needs ", View(passes[waiting].name));
    return Fail(Code::Cycle, "passes wait for each other: {}'{}'", chain, View(passes[index].name));
}

} // namespace xg::render
