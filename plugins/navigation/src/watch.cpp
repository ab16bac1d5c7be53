#include "watch.h"

namespace xg::navigation {

void Watch::Poll(Changes& changes) {
    const auto noteMarker = [&](Entity) { changes.hasMarkers = true; };
    colliders.Poll([&](Entity entity) { changes.colliders.push_back(entity); });
    obstacles.Poll(noteMarker);
    areas.Poll(noteMarker);
    links.Poll(noteMarker);
    reshapedObstacles.ForEach(noteMarker);
    for (const ecs::Changes& heard : {heightFields.Poll(), bodies.Poll(), characters.Poll(), agents.Poll(),
                                      blockers.Poll(), parents.Poll(), transforms.Poll(), entities.Poll()})
        for (const Span<const Entity>& some : {heard.removed, heard.added, heard.changed})
            changes.regrouped.insert(changes.regrouped.end(), some.begin(), some.end());
}

} // namespace xg::navigation
