// What a server and a client have in common.
#pragma once

#include "calls.h"
#include "home.h"
#include "token_store.h"

#include <xg/reflect/dynamic_object.h>

namespace xg::net {

/// An RPC as it arrived. Its entities are looked up when it runs.
struct Invocation {
    const Rpc* rpc = nullptr;
    uint32_t subject = 0;
    /// When the server made it, if it has a subject.
    uint32_t tick = 0;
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
    void StopRunningCalls() { runsCalls = false; }

    Result<> Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments);
    virtual bool Simulates(Entity) const { return true; }
    virtual bool IsSettled() const { return true; }
    virtual int32_t ViewStamp() const { return 0; }
    /// The bodies that a player saw elsewhere than they are now.
    virtual Array<BodyPlace> PlacesSeenBy(uint32_t /*player*/, int32_t /*stamp*/) const { return {}; }
    virtual void Describe(NetStatistics& statistics) const = 0;
    virtual uint64_t Hash() const = 0;

protected:
    virtual Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) = 0;

    /// Calls `post` if the RPC is for any client, and runs it here if it is for the server too.
    Result<> DispatchAsServer(const Rpc& rpc, Entity holder, const void* const* arguments,
                              FunctionRef<Result<>()> post);

    Result<Buffer> Encode(const Rpc& rpc, Entity subject, const void* const* arguments, const Context& context);
    /// False, and counted, for one that makes no sense.
    bool Decode(Bytes call, bool fromClient, Invocation& invocation, NetDrops& dropped) const;
    /// For a call that could not be decoded, gives an index past the last RPC.
    uint32_t IndexOf(const Rpc* rpc) const;
    /// Calls use(holder, arguments).
    void WithArguments(const Invocation& invocation, const Context& context,
                       FunctionRef<void(Entity, const void* const*)> use) const;

    /// Runs a peer's call on this machine.
    Rejection RunHere(const Rpc& rpc, Entity holder, const void* const* arguments, uint32_t caller);
    /// For a call that the state of the network turns down. It is logged too, since a script may ignore the result.
    Error Refuse(Error error);
    /// Takes a peer's receipt, and reports the calls that did not run there.
    void Confirm(CallOutbox& outbox, const Receipt& receipt, uint32_t player, CallVisitor onDone = {});
    /// Reports the calls that will now never be confirmed.
    void Abandon(CallOutbox& outbox, uint32_t player, StringView cause);

    /// Of an entity or module as it is in this world. The hash of all is the sum of these.
    uint64_t HashOf(uint32_t id, Entity entity, ScriptId module, TypeIndex moduleType, const Context& context) const;
    void DescribeTraffic(const std::vector<uint64_t>& bitsByType, LinkStatistics& statistics) const;

    Home& home;
    const Schema schema;
    OwnedLink link;
    uint32_t ticks = 0; ///< since the session began
    uint64_t undelivered = 0;
    bool runsCalls = true;

private:
    String lastRefusal;
    uint32_t lastRefusalAt = 0;
};

Buffer UnreliableMessage(Bytes call);

void Add(NetDrops& total, const NetDrops& more);

std::unique_ptr<Session> MakeServer(Home& home, Schema schema, OwnedLink link);
std::unique_ptr<Session> MakeClient(Home& home, Schema schema, OwnedLink link, StringView address, TokenStore& tokens);

} // namespace xg::net
