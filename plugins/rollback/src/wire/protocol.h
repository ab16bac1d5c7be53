// What a machine and a relay say to each other.
//
// A packet to the relay:  flags; the token, if kResumes; the time in ms (16 bits); the stream's header; if kHasInput,
//                         the first tick (16 bits), a count and that many Changes; then the stream's bytes.
// A packet from it:       flags; that time; how many ms it was held (8 bits); the room's clock when it came, in
//                         sixteenths of a tick (32 bits); the next tick whose input it lacks (16 bits); the stream.
//
// Input is unreliable, since late input is of no use. All else is a message in the reliable stream.
#pragma once

#include <xg/base/byte_reader.h>
#include <xg/base/string.h>

#include <array>
#include <optional>
#include <vector>

namespace xg::rollback {

using Buffer = std::vector<uint8_t>;
using SeatToken = std::array<uint64_t, 2>;

inline constexpr uint32_t kProtocolVersion = 1;
inline constexpr uint32_t kSeats = 8;
inline constexpr size_t kMaxFrameBytes = 1024, kMaxTextBytes = 64, kMaxNoteBytes = 8192, kPartBytes = 8192;
inline constexpr size_t kMaxMessageBytes = 48 << 10, kMaxRoomsListed = 256;
/// How long the relay waits for the input of a machine that has been keeping up.
inline constexpr double kGraceSeconds = 0.2;

// The flags of a packet. The top three bits say what it is, so that other traffic is not mistaken for it.
inline constexpr uint8_t kMarkBits = 0xE0, kMark = 0xA0;
inline constexpr uint8_t kHasInput = 1;
inline constexpr uint8_t kFromNothing = 2; ///< the first Changes are from zeros, and not from the tick before
inline constexpr uint8_t kResumes = 4;     ///< the sender has a new address
inline constexpr uint8_t kClockRuns = 1;
inline constexpr uint8_t kLacksInput = 2; ///< send it from nothing
inline constexpr uint8_t kUnknown = 4;    ///< there is nothing to resume; the packet ends here

enum class ToRelay : uint8_t {
    Browse, ///< the game, its sources
    Join,   ///< a JoinRequest
    Ready,  ///< a flag
    Start,
    Note,     ///< whether a tick can hold only one such; the bytes
    Hashes,   ///< the first tick, then 16 bits of the hash of each
    Part,     ///< the transfer, whether it is the last part, the bytes
    Restored, ///< the tick
    Finish,   ///< the tick at which this machine stops
    Leave,
};

enum class FromRelay : uint8_t {
    Rooms,   ///< a count; for each its name, players, players to start, capacity and flags
    Refused, ///< a Refusal
    Roster,  ///< the receiver's id, the lead's, a count; for each its id, name, seats and flags
    Begin,   ///< the tick; whether a state follows; headless; autoplay; Changes that make the row before that tick
    Tick,    ///< Changes to the row; a count of notes, and the bytes of each
    Wanted,  ///< the transfer, a Cargo, the tick, and the name of who is to get it
    Part,    ///< the transfer, its Cargo, whether it is the last part, the bytes
    Differs, ///< the tick
    Settled, ///< all who play have been compared up to the receiver's last tick
};

enum class Cargo : uint8_t { State, Correction, Sources };

enum class Refusal : uint8_t {
    OtherVersion,
    BadRequest,
    Draining,
    TooManyRooms,
    WrongPassword,
    OtherSources,
    NameTaken,
    Full,
    Over,
};

// The flags in a Roster, and in Rooms.
inline constexpr uint8_t kIsReady = 1, kIsAway = 2;
inline constexpr uint8_t kHasPassword = 1, kIsPlaying = 2, kIsCompatible = 4;

class Writer {
public:
    Writer() = default;
    explicit Writer(ToRelay kind) { Fixed(kind); }
    explicit Writer(FromRelay kind) { Fixed(kind); }

    Writer& Raw(Bytes more) {
        bytes.insert(bytes.end(), more.begin(), more.end());
        return *this;
    }
    template <class T>
    Writer& Fixed(const T& value) {
        return Raw(AsBytes(Span<const T>(&value, 1)));
    }
    Writer& Number(uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<uint8_t>(value | 0x80));
        bytes.push_back(static_cast<uint8_t>(value));
        return *this;
    }
    Writer& Block(Bytes block) { return Number(block.size()).Raw(block); }
    Writer& Name(StringView text) { return Block(AsBytes(text)); }

    Buffer bytes;
};

inline bool ReadFlag(ByteReader& reader) { return reader.CountUpTo(1) != 0; }

/// Short UTF-8 with no control characters, so that it is one line of text in any log or list.
bool IsPlainName(StringView text);
/// Fails the reader for any other text.
String ReadPlainName(ByteReader& reader);

/// Changes are a count, and for each byte that differs its distance from the last and its value. An empty `before` is
/// all zeros.
void WriteChanges(Writer& writer, Bytes before, Bytes after);
/// With `applies` false it only steps over them.
void ReadChanges(ByteReader& reader, Span<uint8_t> row, bool applies = true);

/// The number nearest to `close` that has these low bits.
uint64_t Widen(uint64_t low, uint32_t bits, uint64_t close);

struct JoinRequest {
    uint32_t version = kProtocolVersion;
    String room, password, name;
    SeatToken token{};
    uint64_t game = 0, sources = 0;
    /// Of a game that stands still until the room starts, and otherwise zero.
    uint64_t stateHash = 0;
    float tickRate = 60;
    /// The size of one player's input for one tick. A row has a frame for each of the seats.
    uint32_t frameBytes = 1;
    uint32_t seats = 1, playersToStart = 2, capacity = kSeats;
    bool isReady = true, isHeadless = false, hasBot = false;
    /// It has been playing in this room, so a room that has not started is not the one it means.
    bool returns = false;

    void Write(Writer& writer) const;
    static std::optional<JoinRequest> Read(ByteReader& reader);
};

} // namespace xg::rollback
