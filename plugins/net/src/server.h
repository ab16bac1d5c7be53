#pragma once

#include "feed.h"
#include "input_buffer.h"
#include "journal.h"
#include "session.h"

#include <optional>

namespace xg::net {

class Guest;
class Server;

/// A player's place, which outlasts a connection.
struct Seat {
    NetPlayer player;
    Token token;
    Guest* guest = nullptr;
    uint32_t emptySince = 0;

    /// Names the two runs of reliable calls below. A client that is restarted begins another.
    uint64_t conversation = 0;
    CallOutbox outbox;
    CallInbox inbox;
    /// The cost of this tick's calls to it alone, which are not in the outbox yet.
    size_t pendingBytes = 0;
    /// Calls to all are kept for it from the moment that it first has the scenes.
    bool hasPlayed = false;
    /// While it is away, the ids that it had in view, rising.
    std::vector<uint32_t> lastView;
};

/// One connection to the server, from its first packet on. Nothing that it sends is trusted.
class Guest final : private Connection::Listener {
public:
    enum class Phase { Greeting, Loading, Playing, Leaving, Gone };

    Guest(Server& host, const Peer& peer);

    void Receive(Bytes datagram);
    /// Runs its RPCs and plays its next frame of input.
    void Play();
    void Send();
    /// Sends the calls that are waiting, as far as it can, and no state.
    void Flush();
    void Post(Bytes message, bool reliable);
    void Dismiss(const Goodbye& goodbye);
    /// Its entities stand still, with their input at its defaults.
    void ReleaseControls();
    bool IsSettled() const;
    LinkStatistics Describe() const;

    Connection connection;
    Phase phase = Phase::Greeting;
    uint32_t phaseSince;
    Seat* seat = nullptr;
    std::optional<Feed> feed;

private:
    bool OnBody(Bytes body) override;
    void OnMessage(Bytes message) override;
    void OnGoodbye(const Goodbye& goodbye) override;
    void OnFate(uint32_t packet, bool arrived) override;

    void OnHello(Bytes message);
    void OnUnreliableCall(Bytes call);
    void OnReceipt(Bytes message);
    void Enter(Phase next);
    void Leave();
    void PostCalls();
    void SendMessages();
    /// Null unless the client has been sent it.
    Entity EntityOf(uint32_t id) const;
    /// The same, noted for a recording.
    Entity EntityOf(uint32_t id, NamedEntities& named) const;
    Rejection Run(const Invocation& invocation);
    void RunCalls();
    void WriteInput(const InputFrame& frame, bool released);

    Server& server;
    NetPlayer identity;
    Allowance datagrams{8, 256}, reliableRate{8, 512}, unreliableRate{8, 512};
    InputBuffer input;
    std::vector<Invocation> unreliableCalls;
    /// It has said goodbye, and its last calls have yet to run.
    bool hasLeft = false;
    /// How many messages the client must confirm, up to the last essential one. Receipts are not essential, since a
    /// client's calls may never stop.
    size_t messagesOwed = 0;
    Goodbye farewell;
};

class Server final : public Session {
public:
    Server(Home& game, Schema types, OwnedLink carrier);

    void Receive() override;
    void Send() override;
    void Stop() override;
    bool IsSettled() const override;
    Array<BodyPlace> PlacesSeenBy(uint32_t player, int32_t stamp) const override {
        return objects.hindsight.PlacesSeenBy(player, stamp, sentAt);
    }
    void Describe(NetStatistics& statistics) const override;
    uint64_t Hash() const override;

private:
    friend class Guest;

    struct PendingCall {
        const Rpc* rpc;
        uint32_t subject, owner;
        OutgoingCall call;
    };

    Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) override;

    /// Fails when a reliable call must be refused.
    Result<> MakeRoom(const Rpc& rpc, uint32_t owner, size_t cost);
    bool Sees(const Seat& seat, uint32_t subject);
    void Hand(Seat& seat, const Rpc& rpc, const SharedCall& call);
    void HandOutCalls();

    Guest* GuestAt(const Peer& peer);
    /// When no seat is available, dismisses the guest and returns null.
    Seat* FindSeat(Guest& guest, const Hello& hello);
    void Unseat(Guest& guest, bool keepSeat);
    void BeginConversation(Seat& seat);
    void RetireGuests();
    void PublishPlayers();
    void PublishTotals();
    void AnnounceScenes();

    Objects objects;
    Journal journal{home, schema};
    std::map<Peer, std::unique_ptr<Guest>, PeerOrder> guests;
    std::map<uint32_t, Seat> seats; ///< by player
    uint32_t lastPlayer = kHostPlayer, sentAt = 0;
    std::vector<PendingCall> pendingCalls;
    size_t pendingBytesForAll = 0;
    Buffer sceneList;
    Array<String> scenePaths;

    NetDrops droppedEarlier;
    uint64_t bytesSentEarlier = 0, bytesReceivedEarlier = 0;
    std::deque<LinkStatistics> departed;
};

} // namespace xg::net
