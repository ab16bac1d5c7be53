#pragma once

#include "feed.h"
#include "input_buffer.h"
#include "session.h"

#include <optional>

namespace xg::net {

class Server;

/// One connection to the server, from its first packet on. Nothing that it sends is trusted.
class Guest final : private Connection::Listener {
public:
    enum class Phase { Greeting, Loading, Playing, Leaving, Gone };

    Guest(Server& host, const Peer& peer);

    void Receive(Bytes datagram);
    /// Runs its RPCs and plays its next frame of input.
    void Play();
    void Send();
    void Post(Bytes message, bool reliable);
    void Dismiss(const Goodbye& goodbye);
    /// Its entities stand still, with their input at its defaults.
    void ReleaseControls();
    LinkStatistics Describe() const;

    Connection connection;
    Phase phase = Phase::Greeting;
    uint32_t phaseSince;
    uint32_t player = kHostPlayer; ///< while it has a seat
    std::optional<Feed> feed;

private:
    bool OnBody(Bytes body) override;
    void OnMessage(Bytes message) override;
    void OnGoodbye(const Goodbye& goodbye) override;
    void OnFate(uint32_t packet, bool arrived) override;

    void OnHello(Bytes message);
    void Enter(Phase next);
    /// Null unless the client has been sent it.
    Entity EntityOf(uint32_t id) const;
    void Run(const Invocation& invocation);
    void WriteInput(const InputFrame& frame, bool released);

    Server& server;
    NetPlayer identity;
    Allowance datagrams{8, 256}, calls{8, 512};
    InputBuffer input;
    std::vector<Invocation> invocations;
    Goodbye farewell;
};

class Server final : public Session {
public:
    Server(Home& game, Schema types, OwnedLink carrier);

    void Receive() override;
    void Send() override;
    void Stop() override;
    bool IsSettled() const override;
    void Describe(NetStatistics& statistics) const override;
    uint64_t Hash() const override;

private:
    friend class Guest;

    /// A player's place, which outlasts a connection.
    struct Seat {
        NetPlayer player;
        uint64_t token = 0;
        Guest* guest = nullptr;
        uint32_t emptySince = 0;
    };
    struct PendingCall {
        const Rpc* rpc;
        uint32_t subject, owner;
        Buffer message;
    };

    Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) override;

    Guest* GuestAt(const Peer& peer);
    /// Null, with the guest dismissed, when there is none to be had.
    const NetPlayer* FindSeat(Guest& guest, const Hello& hello);
    void Unseat(Guest& guest, bool keepSeat);
    uint32_t TicksAway(const Seat& seat) const;
    void RetireGuests();
    void PublishPlayers();
    void AnnounceScenes();

    Objects objects;
    std::map<Peer, std::unique_ptr<Guest>, PeerOrder> guests;
    std::vector<Seat> seats;
    uint32_t lastPlayer = kHostPlayer, sentAt = 0;
    std::vector<PendingCall> pendingCalls;
    Buffer sceneList;
    Array<String> scenePaths;

    NetDrops droppedEarlier;
    std::deque<LinkStatistics> departed;
};

} // namespace xg::net
