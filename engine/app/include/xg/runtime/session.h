// How one run takes part in a game with other machines. The network plugin acts on it.
#pragma once

#include <xg/base/string.h>

namespace xg {

/// A simulated bad link, in each direction.
struct LinkConditions {
    float delay = 0;  ///< in seconds
    float jitter = 0; ///< up to this much more
    // Shares of the packets, from 0 to 1.
    float loss = 0, duplication = 0, reordering = 0;
    uint64_t seed = 1;
    Reserved<16> reserved{};
};

struct NetOptions {
    /// What an Engine does as it starts: serve, or join "HOST:PORT".
    bool host = false;
    String connect;
    /// The server has no player of its own.
    bool dedicated = false;
    /// An address of this machine. Empty means loopback.
    String listen;
    /// Zero lets the system choose, and a negative one the project.
    int32_t port = -1;
    String secret;
    /// No two players have the same name, unless it is empty.
    String name;
    LinkConditions link;
    /// Where a client keeps the tokens that give it its place back. An Engine uses its data folder if this is empty.
    String tokenFolder;
    ReservedOwning<128> reserved{};
};

} // namespace xg
