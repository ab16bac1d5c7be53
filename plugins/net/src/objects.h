// The server's record of what is replicated. It is brought up to date once a tick, however many clients there are.
#pragma once

#include "hindsight.h"
#include "home.h"

#include <xg/scene/octree.h>

#include <set>

namespace xg::net {

struct Version {
    SharedState state;
    uint32_t since = 0; ///< the tick in which it last changed
};

/// An entity as it was when a call was made about it. A client can be sent this after the entity has gone.
struct Portrait {
    uint32_t id = 0, owner = kHostPlayer;
    SharedState rounded, exact;
    /// For a part of a prefab, the root without which a client cannot make it.
    std::shared_ptr<const Portrait> instance;

    const SharedState& For(uint32_t player) const { return owner == player ? exact : rounded; }
};

/// An entity, a resource, or the fields of a module or a scoped system.
struct Object {
    uint32_t id = 0; ///< the same on every peer, and never used again
    Version rounded, exact;
    Networked settings;
    Vec3 position;

    Entity entity, parent;
    ScriptId module{};
    TypeIndex moduleType = 0;
    Values origin;
    std::shared_ptr<const Portrait> portrait; ///< made when asked for, and dropped at each change
    uint32_t addedAt = 0, seenAt = 0;
    /// It came from a scene file. A client could not make it again, and so is never told to drop it.
    bool isFixture = false;
    bool hasPlace = false, isStale = false;
    /// These two are kept only when there is an interest radius.
    Object* above = nullptr;
    std::vector<Object*> below;

    bool IsEverywhere() const { return settings.everywhere || (!hasPlace && !above); }
    const Version& For(uint32_t player) const { return settings.owner == player ? exact : rounded; }
};

class Objects {
public:
    Objects(Home& game, const Schema& types);

    void Update(uint32_t now);

    Object* Find(uint32_t id);
    Object* Find(Entity entity) const;
    /// Replicates the entity from now on, if it was not already.
    uint32_t Adopt(Entity entity);
    /// Adopts the entity too. Null for one that died before it was replicated.
    std::shared_ptr<const Portrait> Portray(Entity entity, uint32_t depth = 0);
    Span<Object* const> OwnedBy(uint32_t player) const;

    std::map<uint32_t, Object> all;
    // What the latest update found. A new object has changed.
    std::vector<Object*> changed;
    std::vector<uint32_t> removed;
    /// The entities that it gave a Networked.
    std::vector<Entity> marked;
    Hindsight hindsight;

    // For interest management: the places of the objects that have no parent, and the objects that every client has.
    Octree places;
    std::vector<Object*> everywhere;

private:
    Object& Add();
    void Remove(Object& object);
    void MarkStale(Object* object);
    void FindStaleEntities();
    void FindModules();
    Origin OriginOf(const Object& object) const;
    uint32_t AdoptIfAlive(Entity entity) { return home.entities.IsAlive(entity) ? Adopt(entity) : 0; }
    void ReadOrigin(Object& object, const Context& context);
    void ReportClamping(TypeIndex type);
    void Capture(Object& object);
    bool Renew(Object& object, Form form, Version& version, const Context& context);
    void Place(Object& object);
    void Regroup();

    Home& home;
    const Schema& schema;
    ComponentWatch watch;
    std::unordered_map<uint64_t, Object*> byEntity;
    std::map<std::pair<ScriptId, TypeIndex>, Object*> byModule;
    std::unordered_map<uint32_t, std::vector<Object*>> byOwner;
    std::vector<uint32_t> stale;
    State scratch;
    std::set<TypeIndex> clampedTypes;
    uint32_t lastId = 0, tick = 0;
    bool needsRegrouping = false;
};

} // namespace xg::net
