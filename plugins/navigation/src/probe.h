// Detour's local queries on one surface. A thread needs a probe of its own.
#pragma once

#include "surface.h"

#include <DetourNavMeshQuery.h>

namespace xg::navigation {

/// Polygons that lead one to the next.
using Corridor = std::vector<dtPolyRef>;

struct Corners {
    std::vector<Vec3> points;        ///< the start is the first
    std::vector<dtPolyRef> polygons; ///< the one that the way enters at each point
    bool reachEnd = false;
};

class Probe {
public:
    /// How far a gap counts as, or infinity if it is too far.
    using Measure = FunctionRef<float(Vec3 gap)>;

    /// Call it again after the surface's Update.
    void Attach(const Surface& next);

    /// The ground that something at this point stands on or hangs over, at most `reach` to the side.
    Spot Under(Vec3 point, float reach) const;
    Spot Nearest(Vec3 point, float within) const;
    Vec3 NearestOn(dtPolyRef polygon, Vec3 point) const;
    float CostOf(dtPolyRef polygon) const;

    /// Moves straight toward the point, sliding along edges. If a corridor is given, its start follows.
    Spot Slide(const Spot& from, Vec3 toward, Corridor* corridor = nullptr) const;
    NavHit CastRay(const Spot& from, Vec3 travel);

    /// The shortest way inside the corridor, up to that many points. Valid until the next call.
    const Corners& FindCorners(const Corridor& corridor, Vec3 start, Vec3 end, size_t most = SIZE_MAX);
    /// Takes the bends out of the corridor's first few corners, where a straight way is open and costs no more.
    bool Straighten(Corridor& corridor, Vec3 start, Vec3 end, size_t mostCorners = SIZE_MAX);
    /// Whether the corridor still leads from the start to the end, after a change of the mesh.
    bool IsIntact(const Corridor& corridor, Vec3 start, Vec3 end) const;

    const Surface* surface = nullptr;
    dtNavMeshQuery query;
    const dtQueryFilter filter;

private:
    Spot Closest(Vec3 point, float reach, float rise, Measure distanceOf) const;
    Vec3 JustInside(dtPolyRef polygon, Vec3 point) const;
    bool Shortcut(Corridor& corridor, const Spot& from, const Spot& to);

    Corners corners;
    std::vector<unsigned char> cornerFlags;
    Corridor crossed;
};

} // namespace xg::navigation
