// Keeps one world the same on a server and its clients. Annotations are the interface; this adds joining and players.
#pragma once

#include <xg/ecs/world.h>
#include <xg/net/components.h>
#include <xg/net/config.h>
#include <xg/net/statistics.h>
#include <xg/net/transport.h>
#include <xg/physics/physics.h>
#include <xg/platform/module.h>
#include <xg/reflect/type_registry.h>
#include <xg/runtime/script_type.h>

namespace xg {

class Scenes;

enum class EngineId : uint64_t;
enum class NetworkId : uint64_t {};

XG_ENUM() enum class NetState : uint8_t {
    Offline,
    Serving,
    Joining, ///< also after a lost connection
    Joined,
    Ended,  ///< the server has stopped, and the world is as it left it
    Failed, ///< refused, or there was no answer
};

XG_STRUCT() struct NetPlayer {
    XG_FIELD() uint32_t id = kHostPlayer;
    XG_FIELD() String name;
    XG_FIELD() bool connected = true; ///< false while the place is kept for a return
    ReservedOwning<32> reserved{};
};

struct NetStatus {
    NetState state = NetState::Offline;
    uint32_t player = kHostPlayer;
    uint32_t caller = kHostPlayer; ///< while an RPC runs on the server
    uint32_t tick = 0;             ///< the server's, or the latest that a client has heard of
    uint32_t port = 0;             ///< on which it listens
    /// What a client's loop should multiply its tick rate by, to keep to the server's clock.
    float pace = 1;
    String problem; ///< why it Ended or Failed
    Array<NetPlayer> players;
    /// The server lets no new player in.
    bool isDraining = false;
    /// It is a server whose clients come from a recording.
    bool isReplayed = false;
    // A server's totals, since it began to serve.
    uint64_t bytesSent = 0, bytesReceived = 0, packetsDropped = 0;
};

/// All of these must outlive the Network. Only the world and the types are needed.
struct NetworkDesc {
    ecs::WorldId world{};
    TypeRegistryId types{};
    NetConfig config;
    NetOptions options;
    float tickRate = 60;
    Scenes* scenes = nullptr;   ///< for prefabs and scene files
    Physics* physics = nullptr; ///< for predicting characters
    ScriptEngineId scripts{};   ///< for the fields and RPCs of modules
    EngineId engine{};          ///< for recording a server, and replaying it
};

using Resimulate = Function<void(Entity entity, float dt)>;

/// What the net module offers.
struct NetworkTable {
    static constexpr const char* kInterfaceName = "xg.Network";
    uint32_t size = sizeof(NetworkTable);
    Code (*create)(Sized<const NetworkDesc> desc, NetworkId* network) = nullptr;
    void (*destroy)(NetworkId network) = nullptr;
    const NetStatus* (*status)(NetworkId network) = nullptr;
    /// These two take the transport over, even on failure. With none they use DTLS over UDP.
    Code (*host)(NetworkId network, const Transport* transport) = nullptr;
    Code (*connect)(NetworkId network, const Transport* transport, StringView address) = nullptr;
    Code (*stop)(NetworkId network) = nullptr;
    Code (*receive)(NetworkId network) = nullptr;
    Code (*noteMoves)(NetworkId network, float seconds) = nullptr;
    Code (*send)(NetworkId network) = nullptr;
    /// An empty method means that the type is a message, and the one argument.
    Code (*call)(NetworkId network, const TypeDesc* type, StringView method, Entity holder,
                 const void* const* arguments) = nullptr;
    bool (*simulates)(NetworkId network, Entity entity) = nullptr;
    void (*onResimulate)(NetworkId network, Resimulate* step) = nullptr;
    Code (*statistics)(NetworkId network, Sized<NetStatistics> statistics) = nullptr;
    Code (*hash)(NetworkId network, uint64_t* hash) = nullptr;
    bool (*isSettled)(NetworkId network) = nullptr;
    Code (*stopRunningCalls)(NetworkId network) = nullptr;
    Code (*drain)(NetworkId network) = nullptr;
    int32_t (*viewStamp)(NetworkId network) = nullptr;
    Code (*castRayAsSeen)(NetworkId network, uint32_t player, int32_t stamp, Vec3 from, Vec3 travel,
                          const PhysicsFilter* filter, PhysicsHit* hit) = nullptr;
    void (*correctionOf)(NetworkId network, Entity entity, Vec3* offset) = nullptr;
};

/// Until it hosts or connects it is offline: a server with one player and no clients. For the Main domain only.
XG_STRUCT() class Network {
public:
    Network(Network&& other) noexcept
        : module(std::move(other.module)), table(other.table), id(std::exchange(other.id, {})), world(other.world) {}
    ~Network() {
        if (id != NetworkId()) table->destroy(id);
    }

    static Result<Network> Create(const NetworkDesc& desc) {
        Network network(desc.world);
        XG_TRY_ASSIGN(network.module, Module::Load("net"));
        XG_TRY_ASSIGN(network.table, network.module.Find<NetworkTable>());
        XG_TRY(network.table->create(&desc, &network.id));
        return network;
    }

    // These use the port, secret, name and link conditions of the NetOptions, and return at once. The first to use a
    // secret takes a fraction of a second to stretch it.

    /// Becomes a server that other machines can join.
    XG_METHOD() Result<> Host() { return Check(table->host(id, nullptr)); }
    /// Joins the server at "HOST:PORT" or "[IPv6]:PORT". A host alone means the project's port. It waits only for the
    /// name's lookup.
    XG_METHOD() Result<> Connect(StringView address) { return Check(table->connect(id, nullptr, address)); }
    Result<> HostOn(const Transport& transport) { return Check(table->host(id, &transport)); }
    Result<> ConnectThrough(const Transport& transport) { return Check(table->connect(id, &transport, {})); }
    /// Says goodbye and goes offline. A client loses the entities that the server spawned.
    XG_METHOD() Result<> Stop() { return Check(table->stop(id)); }

    /// From now on the server refuses new players. Those who have a place play on, and may come back to it.
    Result<> Drain() { return Check(table->drain(id)); }
    /// Whether this server has been told to stop, and is waiting for its players to leave.
    XG_METHOD() bool IsDraining() const { return Status().isDraining; }

    const NetStatus& Status() const { return *table->status(id); }
    /// Whether this machine is offline, a server, or a client, and how far it has got with joining.
    XG_METHOD() NetState State() const { return Status().state; }
    /// Whether this machine decides what happens: it is a server, or offline.
    XG_METHOD() bool HasAuthority() const { return State() <= NetState::Serving; }
    /// The number of this machine's player.
    XG_METHOD() uint32_t LocalPlayer() const { return Status().player; }
    /// Who is in the game. Empty on a client, which knows the others by what they own.
    XG_METHOD() Array<NetPlayer> Players() const { return Status().players; }
    /// Who made the RPC that is running.
    XG_METHOD() uint32_t Caller() const { return Status().caller; }

    /// Whether the entity is this machine's player's. One that is not Networked belongs to the machine with authority.
    XG_METHOD() bool Owns(Entity entity) const {
        const auto* networked = ecs::Entities(world).Get<const Networked>(entity);
        return networked ? networked->owner == LocalPlayer() && (HasAuthority() || State() == NetState::Joined)
                         : HasAuthority();
    }
    /// Whether this machine should move the entity: it has authority, or predicts it.
    XG_METHOD() bool Simulates(Entity entity) const { return table->simulates(id, entity); }
    /// How a client repeats a tick for an entity that it owns, after the server has corrected it. The step should read
    /// the entity's FromOwner fields, and write only to that entity. Pass an empty one before its code is unloaded.
    void OnResimulate(Resimulate step) { table->onResimulate(id, &step); }

    /// How far from its real place an entity is drawn, while a correction is smoothed. Add it to what a camera follows.
    /// It is zero wherever there is authority.
    XG_METHOD() Vec3 CorrectionOf(Entity entity) const {
        Vec3 offset;
        table->correctionOf(id, entity, &offset);
        return offset;
    }

    /// Names the moment of the server's world that this client has in this tick. Send it with a shot, for
    /// CastRayAsSeen. Wherever there is authority it is zero, which means the present.
    XG_METHOD() int32_t ViewStamp() const { return table->viewStamp(id); }
    /// Casts a ray with the replicated bodies where that player had them when its ViewStamp was `stamp`. Anywhere but
    /// on a server it is an ordinary cast. It fails in a game that has no physics.
    XG_METHOD() Result<PhysicsHit> CastRayAsSeen(uint32_t player, int32_t stamp, Vec3 from, Vec3 travel,
                                                 const PhysicsFilter& filter = {}) const {
        PhysicsHit hit;
        XG_TRY(table->castRayAsSeen(id, player, stamp, from, travel, &filter, &hit));
        return hit;
    }

    /// Makes an RPC by name; the generated stubs do so with checked types. The holder is a component's entity.
    /// It fails with LimitExceeded when the call is too large or too many wait, and with Io when its receiver has gone.
    Result<> Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments) {
        return Check(table->call(id, &type, method, holder, arguments));
    }

    /// Measurements of the traffic and the connections.
    XG_METHOD() NetStatistics Statistics() const {
        NetStatistics statistics;
        table->statistics(id, &statistics);
        return statistics;
    }
    /// Of every replicated field in this world, as rounded for sending. It is the same on a server and on a client
    /// that has all of it, once nothing changes.
    Result<uint64_t> ReplicatedHash() const {
        uint64_t hash = 0;
        XG_TRY(table->hash(id, &hash));
        return hash;
    }
    /// On a server: every connected client has acknowledged all that there is to send. On a client: the server has
    /// confirmed all its reliable calls.
    bool IsSettled() const { return table->isSettled(id); }
    /// For a game that has played its last tick and waits to be settled. Calls that arrive are no longer run, and so
    /// are not confirmed to their senders.
    Result<> StopRunningCalls() { return Check(table->stopRunningCalls(id)); }

    // An Engine calls these three in each tick: before the game's code, before the physics step, and after it.
    Result<> Receive() { return Check(table->receive(id)); }
    Result<> NoteMoves(float stepSeconds) { return Check(table->noteMoves(id, stepSeconds)); }
    Result<> Send() { return Check(table->send(id)); }

private:
    explicit Network(ecs::WorldId home) : world(home) {}

    Module module;
    const NetworkTable* table = nullptr;
    NetworkId id{};
    ecs::WorldId world;
};

} // namespace xg

#include <xg/net/network.generated.h>
