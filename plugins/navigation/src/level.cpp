#include "level.h"

#include "config_check.h"

#include <xg/reflect/pools.h>
#include <xg/scene/membership.h>
#include <xg/scene/transforms.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr size_t kMostComplaints = 1000;

bool IsSamePose(const Transform& a, const Transform& b) { return a.position == b.position && a.rotation == b.rotation; }

Error OutOfWorld() { return Fail(Code::LimitExceeded, "it is not within {} m of the origin", kWorldReach); }

/// The sum turns -0 into 0.
float Round(float value, float steps) { return Floor(value * steps + 0.5f) / steps + 0.0f; }

/// Rounded to about a centimetre, so that a body that only trembles rebuilds no tile.
Volume VolumeOf(const Box& scaled, const Transform& pose, uint32_t area) {
    constexpr float kSteps = 64;
    const Vec3 center = pose.position + pose.rotation * scaled.Center(), half = scaled.HalfSize();
    const float turns = 2 * kSteps * Ceil(Max(Length(half), 1.0f));
    const Quat q = pose.rotation;
    return {.center = {Round(center.x, kSteps), Round(center.y, kSteps), Round(center.z, kSteps)},
            .halfSize = {Round(half.x, kSteps), Round(half.y, kSteps), Round(half.z, kSteps)},
            .rotation = Normalize(Quat{Round(q.x, turns), Round(q.y, turns), Round(q.z, turns), Round(q.w, turns)}),
            .area = area};
}

Entity EntityOf(uint64_t key) {
    return {.index = static_cast<uint32_t>(key >> 32), .generation = static_cast<uint32_t>(key)};
}

Box ScaledBox(Vec3 offset, Vec3 size, Vec3 scale) { return Box::Around(offset * scale, Abs(size * scale) / 2); }

} // namespace

Level::Level(ecs::WorldId home, const NavigationConfig& settings, const NavigationDesc& desc)
    : config(settings), executor(desc.pool == WorkerPoolId() ? Executor() : WorkerPoolRef(desc.pool).GetExecutor()),
      store(desc), world(home), entities(home) {
    for (const Kind& kind : KindsOf(config)) surfaces.emplace_back(kind);
    for (const uint8_t layer : config.ignoredLayers) ignoredLayers |= 1u << layer;
}

Result<size_t> Level::KindNamed(StringView name) const {
    if (name.empty()) return size_t{0};
    const size_t index = FindNamed(config.kinds, name);
    if (index == config.kinds.size()) return Fail(Code::NotFound, "navigation.kinds has no \"{}\"", name);
    return index;
}

void Level::Complain(const String& message, LogLevel severity) {
    if (complaints.size() >= kMostComplaints || !complaints.emplace(message.c_str()).second) return;
    if (listener) return listener(message);
    xg_log_write(severity, message);
}

Transform Level::PoseOf(Entity entity, const Transform& local) const {
    if (!entities.Has<Parent>(entity)) return local;
    if (const auto* placed = entities.Get<WorldTransform>(entity)) return Transform::FromMatrix(placed->matrix);
    const Result<Mat4> matrix = ComputeWorldMatrix(world, entity);
    return matrix ? Transform::FromMatrix(*matrix) : local;
}

/// Gives whether neither the entity nor an ancestor is something that moves.
bool Level::FindAncestors(KnownCollider& known) {
    const auto moves = [&](Entity entity) {
        return entities.Has<RigidBody>(entity) || entities.Has<Character>(entity) || entities.Has<NavAgent>(entity) ||
               entities.Has<NavObstacle>(entity);
    };
    std::vector<uint64_t> ancestors;
    bool isFixed = !moves(known.entity);
    for (Entity at = known.entity; isFixed && ancestors.size() <= entities.Count();) { // a game can write a cycle
        const auto* parent = entities.Get<const Parent>(at);
        if (!parent || !entities.IsAlive(parent->entity)) break;
        at = parent->entity;
        ancestors.push_back(KeyOf(at));
        isFixed = !moves(at);
    }
    if (ancestors == known.ancestors) return isFixed;
    for (const uint64_t ancestor : known.ancestors) collidersBelow.erase({ancestor, KeyOf(known.entity)});
    for (const uint64_t ancestor : ancestors) collidersBelow.emplace(ancestor, KeyOf(known.entity));
    known.ancestors = std::move(ancestors);
    return isFixed;
}

Result<std::shared_ptr<const Piece>> Level::MakePiece(const KnownCollider& known) {
    const Result<Array<Vec3>> corners = known.outline.Triangles(world, known.entity);
    if (!corners) return corners.GetError();
    auto piece = std::make_shared<Piece>();
    piece->isConvex = known.outline.IsConvex();
    piece->corners.reserve(corners->size());
    for (const Vec3 corner : *corners) {
        const Vec3 placed = known.pose.position + known.pose.rotation * corner + Vec3{};
        if (!IsInWorld(placed)) return OutOfWorld();
        piece->corners.push_back(placed);
        piece->bounds = Merge(piece->bounds, placed);
    }
    piece->hash = Hash(AsBytes(piece->corners), piece->isConvex);
    return std::shared_ptr<const Piece>(corners->empty() ? nullptr : std::move(piece));
}

void Level::ReplacePiece(KnownCollider& known, std::shared_ptr<const Piece> piece) {
    if (piece && known.piece ? piece->hash == known.piece->hash : piece == known.piece) return;
    for (Surface& surface : surfaces) {
        if (known.piece) surface.Remove(*known.piece);
        if (const Result<> added = piece ? surface.Add(piece) : Result<>(); !added)
            Complain(Format("navigation leaves out the collider of entity {}: {}", known.entity, added.Message()));
    }
    known.piece = std::move(piece);
    hasNewPieces = true;
}

void Level::Reconsider(Entity entity) {
    const auto* collider = entities.Get<const Collider>(entity);
    const auto* local = entities.Get<const Transform>(entity);
    const uint64_t key = KeyOf(entity);
    if (!collider || !local) {
        const auto found = colliders.find(key);
        if (found == colliders.end()) return;
        ReplacePiece(found->second, nullptr);
        for (const uint64_t ancestor : found->second.ancestors) collidersBelow.erase({ancestor, key});
        assetUsers.erase(key);
        colliders.erase(found);
        return;
    }

    KnownCollider& known = colliders[key];
    known.entity = entity;
    const bool wasStatic = std::exchange(known.isStatic, FindAncestors(known) && !IsIgnored(*collider));
    if (!known.isStatic) return ReplacePiece(known, nullptr);

    const Transform pose = PoseOf(entity, *local);
    const bool hasSameShape = known.outline.Matches(world, entity, *collider, pose.scale);
    if (wasStatic && hasSameShape && IsSamePose(pose, known.pose)) return;
    if (!hasSameShape) known.outline = Outline(world, entity, *collider, pose.scale);
    if (known.outline.UsesAssets()) assetUsers.insert(key);
    known.pose = pose;
    Result<std::shared_ptr<const Piece>> piece = MakePiece(known);
    if (!piece) Complain(Format("navigation leaves out the collider of entity {}: {}", entity, piece.Message()));
    ReplacePiece(known, piece ? std::move(*piece) : nullptr);
}

bool Level::IsIgnored(const Collider& collider) const {
    return collider.trigger || (ignoredLayers >> collider.layer % kPhysicsLayerCount & 1) != 0;
}

bool Level::IsBelowObstacle(Entity entity) const {
    const auto found = colliders.find(KeyOf(entity));
    if (found == colliders.end() || found->second.ancestors.empty()) return false;
    return entities.Has<NavObstacle>(EntityOf(found->second.ancestors.back()));
}

Box Level::BoundsOfCollider(Entity entity, Vec3 scale) {
    const auto* collider = entities.Get<const Collider>(entity);
    KnownObstacle& known = obstacles[KeyOf(entity)];
    const auto former = formerObstacles.find(KeyOf(entity));
    if (former != formerObstacles.end() && former->second.outline.Matches(world, entity, *collider, scale)) {
        known = std::move(former->second);
    } else {
        known.outline = Outline(world, entity, *collider, scale);
        if (const Result<Array<Vec3>> corners = known.outline.Triangles(world, entity))
            for (const Vec3 corner : *corners) known.bounds = Merge(known.bounds, corner);
    }
    return known.bounds;
}

std::vector<Volume> Level::VolumesOf(Entity entity, const NavObstacle& obstacle, const Transform& pose) {
    const auto ofSize = [&](Vec3 size) {
        return VolumeOf(ScaledBox(obstacle.offset, size, pose.scale), pose, kBlockedArea);
    };
    if (obstacle.size != Vec3{}) return {ofSize(obstacle.size)};

    std::vector<Volume> volumes;
    const auto addCollider = [&](Entity part) {
        Transform placed = PoseOf(part, *entities.Get<const Transform>(part));
        placed.position += pose.rotation * (obstacle.offset * pose.scale);
        volumes.push_back(VolumeOf(BoundsOfCollider(part, placed.scale), placed, kBlockedArea));
    };
    if (entities.Has<Collider>(entity)) addCollider(entity);
    const uint64_t key = KeyOf(entity);
    for (auto at = collidersBelow.lower_bound({key, 0}); at != collidersBelow.end() && at->first == key; ++at)
        if (const Entity part = EntityOf(at->second); !IsIgnored(*entities.Get<const Collider>(part)))
            addCollider(part);
    if (volumes.empty()) volumes.push_back(ofSize({1, 1, 1}));
    return volumes;
}

void Level::GatherMarkers() {
    std::vector<Volume> volumes;
    const auto add = [&](Entity entity, const Volume& volume) {
        if (IsInWorld(volume.center) && IsInWorld(volume.halfSize) && IsFinite(Dot(volume.rotation, volume.rotation))) {
            volumes.push_back(volume);
        } else {
            Complain(Format("navigation leaves out entity {}: its box is missing, or is not within {} m of the origin",
                            entity, kWorldReach));
        }
    };
    formerObstacles = std::exchange(obstacles, {});
    entities.ForEach([&](Entity entity, const NavObstacle& obstacle, const Transform& local) {
        if (!obstacle.enabled) return;
        for (const Volume& volume : VolumesOf(entity, obstacle, PoseOf(entity, local))) add(entity, volume);
    });
    entities.ForEach([&](Entity entity, const NavArea& area, const Transform& local) {
        const StringView name = world.Get<Pools>().Read(area.name);
        const auto index = static_cast<uint32_t>(FindNamed(config.areas, name));
        if (index == config.areas.size())
            return Complain(Format("a NavArea is named \"{}\", which navigation.areas does not list", name));
        const Transform pose = PoseOf(entity, local);
        if (area.enabled) add(entity, VolumeOf(ScaledBox(area.offset, area.size, pose.scale), pose, index + 1));
    });

    links.clear();
    entities.ForEach([&](Entity entity, const NavLink& link, const Transform& local) {
        if (!link.enabled) return;
        const Mat4 space = PoseOf(entity, local).ToMatrix();
        links.push_back({.entity = entity,
                         .from = TransformPoint(space, link.from) + Vec3{},
                         .to = TransformPoint(space, link.to) + Vec3{},
                         .height = Clamp(link.height, 0.01f, 100.0f),
                         .cost = Clamp(link.cost, 0.01f, 1000.0f),
                         .bothWays = link.bothWays});
    });
    std::ranges::sort(links, {}, [](const Link& link) { return link.entity.index; });
    for (Surface& surface : surfaces) {
        surface.SetVolumes(volumes);
        surface.SetLinks(links);
    }
}

void Level::Notice(bool isStep) {
    Changes changes;
    forQueries.Poll(changes);
    if (isStep) forSteps.Poll(changes);

    const AssetLibrary* library = world.Find<AssetLibrary>();
    if (library && library->Revision() != assetRevision) {
        assetRevision = library->Revision();
        changes.hasMarkers |= !obstacles.empty();
        for (const uint64_t key : assetUsers) changes.colliders.push_back(colliders.at(key).entity);
    }
    for (const Entity entity : changes.regrouped) {
        const uint64_t key = KeyOf(entity);
        changes.colliders.push_back(entity);
        changes.hasMarkers |=
            entities.Has<NavObstacle>(entity) || entities.Has<NavArea>(entity) || entities.Has<NavLink>(entity);
        for (auto at = collidersBelow.lower_bound({key, 0}); at != collidersBelow.end() && at->first == key; ++at)
            changes.colliders.push_back(colliders.at(at->second).entity);
    }
    std::ranges::sort(changes.colliders, {}, KeyOf);
    const auto repeats = std::ranges::unique(changes.colliders);
    changes.colliders.erase(repeats.begin(), repeats.end());
    for (const Entity entity : changes.colliders) {
        Reconsider(entity);
        changes.hasMarkers |= obstacles.contains(KeyOf(entity)) || IsBelowObstacle(entity);
    }
    if (changes.hasMarkers) GatherMarkers();
}

uint64_t Level::Name() {
    uint64_t name = 0;
    if (const auto* loaded = world.Find<LoadedScenes>())
        for (const LoadedScene& scene : loaded->scenes) name = Hash(AsBytes(scene.path), name);
    return name;
}

Result<> Level::Build() {
    XG_ZONE("Navigation mesh");
    if (hasNewPieces) store.SetLevel(Name());
    Result<> built;
    size_t tileCount = 0;
    for (Surface& surface : surfaces) {
        if (Result<> updated = surface.Update(store, executor); !updated) built = std::move(updated);
        tileCount += surface.TileCount();
    }
    if (std::exchange(hasNewPieces, false) && store.IsWriteDue(tileCount)) {
        TileSet tiles;
        for (const Surface& surface : surfaces) surface.CollectTiles(tiles);
        store.Write(tiles);
    }
    return built;
}

} // namespace xg::navigation
