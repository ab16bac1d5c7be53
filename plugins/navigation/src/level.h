// Keeps each kind's surface in step with a world's static colliders, obstacles, areas and links.
#pragma once

#include "outline.h"
#include "surface.h"
#include "watch.h"

#include <xg/base/log.h>

#include <deque>
#include <set>
#include <string>

namespace xg::navigation {

class Level {
public:
    Level(ecs::WorldId home, const NavigationConfig& settings, const NavigationDesc& desc);

    /// Notes what has changed in the world, and builds nothing.
    void Notice(bool isStep);
    /// Brings the surfaces up to what has been noticed.
    Result<> Build();

    /// An empty name means the first.
    Result<size_t> KindNamed(StringView name) const;
    /// Logs it once.
    void Complain(const String& message, LogLevel severity = LogLevel::Error);

    /// In world space. For a child, as of the latest update of world transforms.
    Transform PoseOf(Entity entity, const Transform& local) const;

    const NavigationConfig config;
    const Executor executor;
    std::deque<Surface> surfaces;
    TileStore store;
    std::vector<Link> links; ///< by entity
    /// Takes the complaints in place of the log, while it is set.
    FunctionRef<void(StringView)> listener;

private:
    struct KnownCollider {
        Entity entity;
        std::vector<uint64_t> ancestors;
        bool isStatic = false;
        Outline outline;
        Transform pose;
        std::shared_ptr<const Piece> piece;
    };
    struct KnownObstacle {
        Outline outline;
        Box bounds;
    };

    void Reconsider(Entity entity);
    bool FindAncestors(KnownCollider& known);
    void ReplacePiece(KnownCollider& known, std::shared_ptr<const Piece> piece);
    Result<std::shared_ptr<const Piece>> MakePiece(const KnownCollider& known);

    bool IsIgnored(const Collider& collider) const;
    bool IsBelowObstacle(Entity entity) const;
    Box BoundsOfCollider(Entity entity, Vec3 scale);
    std::vector<Volume> VolumesOf(Entity entity, const NavObstacle& obstacle, const Transform& pose);
    void GatherMarkers();
    uint64_t Name();

    ecs::World world;
    ecs::Entities entities;
    /// A query can come between a game's taking a component and its writing to it. The step's watch still sees that.
    Watch forQueries{world}, forSteps{world};
    uint64_t assetRevision = 0;
    uint32_t ignoredLayers = 0;

    // By KeyOf their entities.
    std::map<uint64_t, KnownCollider> colliders;
    std::set<uint64_t> assetUsers;
    std::set<std::pair<uint64_t, uint64_t>> collidersBelow; ///< an ancestor, and a collider
    std::map<uint64_t, KnownObstacle> obstacles, formerObstacles;

    bool hasNewPieces = false;
    std::set<std::string> complaints;
};

} // namespace xg::navigation
