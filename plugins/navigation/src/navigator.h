// Navigation in one world: what the module's table calls.
#pragma once

#include "agents.h"

namespace xg::navigation {

class Navigator {
public:
    Navigator(ecs::WorldId home, const NavigationConfig& config, const NavigationDesc& desc)
        : level(home, config, desc), agents(home, level, desc.gravity), entities(home) {}

    Result<> Step(float seconds, FunctionRef<bool(Entity)> isRemote);
    Result<> Bake();
    /// Brings the surfaces up to date, and changes nothing in the world.
    Result<> Refresh();

    Result<NavPath> FindPath(StringView kind, Vec3 from, Vec3 to);
    Result<NavPath> PathOf(Entity entity);
    Result<NavPoint> NearestPoint(StringView kind, Vec3 point, float within);
    Result<NavHit> CastRay(StringView kind, Vec3 from, Vec3 travel);

    void Check(FunctionRef<void(StringView)> warn);
    Result<Array<uint8_t>> Cook();
    NavStatistics Statistics() const;

    Level level;
    Agents agents;

private:
    Result<> Attach(StringView kind, Span<const Vec3> points);
    NavPath Trace(Vec3 from, Vec3 to);

    ecs::Entities entities;
    Probe probe;
    Search search;
};

} // namespace xg::navigation
