#pragma once

#include "wire/protocol.h"

#include <xg/platform/file_lock.h>

namespace xg::rollback {

/// The token that gives a player the same seats back at once, even after a crash. Its file stays locked while the game
/// runs, so several games on one machine each have their own.
class SeatKey {
public:
    /// `place` names the relay, the room and the player. With no folder, the token lasts as long as this does.
    SeatKey(StringView folder, StringView place);

    /// After leaving on purpose.
    void Discard();

    SeatToken token{};

private:
    bool Claim(StringView folder, StringView place, bool wantsUsed);

    String path;
    std::optional<FileLock> lock;
};

} // namespace xg::rollback
