// What a server's session does to its game, as entries of a Tape. A Journal writes them, and the session that
// MakeReplayedServer gives does the same again.
#pragma once

#include "session.h"

namespace xg::net {

/// The names of entries. A new form of one needs a new name.
struct TapeNames {
    /// Each tick of a server begins with this.
    static constexpr StringView kTick = "xg.server.tick";
    /// Effects, by the part of the tick in which they happened.
    static constexpr StringView kReceiving = "xg.server.receive", kSending = "xg.server.send",
                                kStopping = "xg.server.stop";
    /// Answers that the game was given.
    static constexpr StringView kHost = "xg.server.host", kCall = "xg.server.call", kRay = "xg.server.ray",
                                kStatistics = "xg.server.statistics";
};

/// The entities that some values' ids stood for.
using NamedEntities = std::map<uint32_t, Entity>;

/// It does nothing unless the tape is recording.
class Journal {
public:
    Journal(const Home& game, const Schema& types) : home(game), schema(types) {}

    void BeginTick();
    void NotePlayers() const;
    void NoteInput(Entity entity, TypeIndex type, View values, const NamedEntities& named) const;
    /// Before it runs, since it may make entries of its own.
    void NoteCall(const Invocation& call, uint32_t caller, const NamedEntities& named) const;
    void NoteNetworked(Entity entity) const;

    bool IsOn() const { return home.tape.IsRecording(); }

    StringView part = TapeNames::kReceiving;

private:
    const Home& home;
    const Schema& schema;
};

/// A server with no clients and no link, whose ticks come from the tape.
std::unique_ptr<Session> MakeReplayedServer(Home& home, Schema schema);
/// Sets the status from the entry that begins a tick.
void ReadTickEntry(Bytes entry, NetStatus& status);

} // namespace xg::net
