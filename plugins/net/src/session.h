// What a server and a client have in common.
#pragma once

#include "connection.h"
#include "home.h"

#include <xg/reflect/dynamic_object.h>

namespace xg::net {

/// An RPC as it arrived. Its entities are looked up when it runs.
struct Invocation {
    const Rpc* rpc = nullptr;
    uint32_t subject = 0;
    std::vector<Values> arguments;
};

class Session {
public:
    Session(Home& game, Schema types, OwnedLink carrier)
        : home(game), schema(std::move(types)), link(std::move(carrier)) {}
    virtual ~Session() = default;

    virtual void Receive() = 0;
    virtual void NoteMoves(float /*seconds*/) {}
    virtual void Send() = 0;
    /// Tells the peers, and takes out of the world what the session put there.
    virtual void Stop() {}

    Result<> Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments);
    virtual bool Simulates(Entity) const { return true; }
    virtual bool IsSettled() const { return true; }
    virtual void Describe(NetStatistics& statistics) const = 0;
    virtual uint64_t Hash() const = 0;

protected:
    virtual Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) = 0;

    Result<Buffer> Encode(const Rpc& rpc, Entity subject, const void* const* arguments, const Context& context) const;
    /// False, and counted, for one that makes no sense.
    bool Decode(Bytes message, bool fromClient, Invocation& invocation, NetDrops& dropped) const;
    /// Calls use(holder, arguments).
    void WithArguments(const Invocation& invocation, const Context& context,
                       FunctionRef<void(Entity, const void* const*)> use) const;

    /// Of an entity or module as it is in this world. The hash of all is the sum of these.
    uint64_t HashOf(uint32_t id, Entity entity, ScriptId module, TypeIndex moduleType, const Context& context) const;
    void DescribeTraffic(const std::vector<uint64_t>& bitsByType, LinkStatistics& statistics) const;

    Home& home;
    const Schema schema;
    OwnedLink link;
    uint32_t ticks = 0; ///< since the session began
};

void Add(NetDrops& total, const NetDrops& more);

std::unique_ptr<Session> MakeServer(Home& home, Schema schema, OwnedLink link);
std::unique_ptr<Session> MakeClient(Home& home, Schema schema, OwnedLink link, StringView address);

} // namespace xg::net
