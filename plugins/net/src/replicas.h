// A client's copies of the server's objects: the states that have arrived, and the entities that show them.
#pragma once

#include "home.h"
#include "packet_contents.h"

#include <deque>
#include <optional>
#include <set>

namespace xg::net {

struct Sample {
    uint32_t tick = 0;
    SharedState state;
};

struct Replica {
    uint32_t id = 0;
    /// By rising tick. It is the baselines that the server may still use, and the jitter buffer.
    std::vector<Sample> history;
    uint32_t removedAt = 0;

    Entity entity;
    ScriptId module{};
    /// What the world holds; null when that is not known.
    SharedState applied;
    bool isSpawned = false; ///< rather than found in a scene or prefab
    /// It comes from a scene that is not loaded here, so no entity can be made for it.
    bool lacksScene = false;
    bool isPredicted = false, isActive = false, isBlended = false;

    bool IsPresent() const { return !history.empty() && history.back().tick > removedAt; }
    const SharedState& Newest() const { return history.back().state; }
    const State* At(uint32_t tick) const;
};

/// The moment that Interpolated fields show, in the server's ticks.
struct Playhead {
    double tick = 0;
    float delay = 0;
};

class Replicas {
public:
    Replicas(Home& game, const Schema& types);

    /// False, with nothing changed, for entries that make no sense.
    bool Take(uint32_t tick, Bytes entries);
    /// Brings the world in line, except for what is predicted and what has to go.
    void Apply(const Playhead& at);
    void Despawn();
    /// Undoes what this machine's own code or physics has done to what it does not predict.
    void Enforce();
    /// Destroys what the scenes, or an earlier game, left here and the server does not have.
    void DestroyStrays();
    /// Shows the newest of everything, predicted or not.
    void Settle();
    /// Destroys what it spawned, and forgets the rest.
    void Clear();

    /// Writes the newest state, whatever is there.
    void Overwrite(Replica& replica);

    Replica* Find(uint32_t id);
    const Replica* Find(Entity entity) const;
    Context GetContext() const;
    double ShownTick() const { return playhead.tick; }

    std::map<uint32_t, Replica> all;
    std::map<uint32_t, Replica*> owned;
    std::vector<uint64_t> bitsByType;

private:
    void Record(const EntryHeader& header, Sample sample);
    void Activate(Replica& replica);
    void Unbind(Replica& replica);
    Entity FindMember(const Origin& origin);
    /// False while what it needs has not arrived.
    bool Bind(Replica& replica);
    void Reshape(const Replica& replica);
    void* Locate(const Replica& replica, TypeIndex type) const;
    void Write(Replica& replica);
    void Interpolate(Replica& replica);
    /// Activates what others have written or destroyed since the last look.
    bool FindDisturbed();
    void IgnoreOwnWrites();

    Home& home;
    const Schema& schema;
    ComponentWatch watch;
    Playhead playhead;
    std::vector<Replica*> active, leaving;
    std::unordered_map<uint64_t, Replica*> byEntity;
    std::set<Replica*> modules;
    /// For an id, the replicas that have referred to it since it last got an entity.
    std::multimap<uint32_t, uint32_t> referrers;
    std::deque<std::pair<uint32_t, uint32_t>> graves; ///< ticks and ids
    std::optional<std::unordered_map<uint64_t, Entity>> members;
};

/// Whether a path from the server stays inside the project.
bool IsInsideProject(StringView path);

} // namespace xg::net
