// The player's data on the disk: a JSON file with a checksum, and a second copy of it.
#pragma once

#include <xg/base/result.h>

#include <map>
#include <set>
#include <string>

namespace xg::runtime {

/// Each value is strict JSON on one line.
using PlayerValues = std::map<std::string, std::string, std::less<>>;

struct PlayerFile {
    enum class State {
        Missing,
        Whole,
        Recovered, ///< the values are the copy's
        Lost,      ///< both are damaged
        Closed,    ///< it is of a later version, or cannot be opened, and so must not be replaced
    };

    static PlayerFile Read(StringView path);

    State state = State::Missing;
    PlayerValues values;
    Error problem;
};

/// Writes the changed keys of `values`, and leaves the others as the file has them, since another run of the game may
/// have changed those. A damaged file is first set aside.
Result<> UpdatePlayerFile(StringView path, const PlayerValues& values, const std::set<std::string>& changed);

} // namespace xg::runtime
