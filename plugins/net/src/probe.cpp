#include "probe.h"

namespace xg::net {
namespace {

constexpr double kProbeTickSeconds = 1.0 / 60, kProbePatience = 5, kSecondsToSeemLocked = 1.5;
/// A server keeps a failed handshake for a while, so a locked one is asked less often.
constexpr double kProbePause = 1, kProbePauseWhenLocked = 8;

} // namespace

void Probe::Ask() {
    Buffer message = StartMessage(MessageKind::Inquiry);
    PutNumber(message, kProtocolVersion);
    PutNumber(message, schema);
    connection.emplace(*link, Peer(), static_cast<Listener&>(*this)).Post(message, true);
}

void Probe::EndRound(double now, std::optional<RoomInfo> found, double pause) {
    if (connection) connection->SayGoodbye({});
    connection.reset();
    answer.reset();
    link->Close({});
    link->ForgetDiagnosis();
    room = std::move(found);
    roundBegins = now + pause;
    unlockedAt = roundBegins;
}

bool Probe::Advance(double now) {
    if (now < roundBegins || now < lastTick + kProbeTickSeconds) return false;
    lastTick = now;
    link->Poll(now, [&](const Peer&, Bytes datagram) {
        if (connection) connection->Receive(datagram);
    });
    if (link->Diagnosis().empty()) unlockedAt = now;

    if (answer) {
        RoomInfo found = InfoOf(*answer);
        found.address = address;
        EndRound(now, std::move(found), kProbePause);
    } else if (now > unlockedAt + kSecondsToSeemLocked) {
        // It tells nothing to those who lack its password.
        const RoomInfo locked{.name = address, .address = address, .hasPassword = true, .compatible = true};
        EndRound(now, locked, kProbePauseWhenLocked);
    } else if (now > roundBegins + kProbePatience) {
        EndRound(now, std::nullopt, 0);
    } else {
        if (!connection && link->IsReady()) Ask();
        if (!connection) return false;
        connection->Begin();
        connection->Finish();
        connection->Tick();
        return false;
    }
    return true;
}

} // namespace xg::net
