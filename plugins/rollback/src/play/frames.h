#pragma once

#include "wire/protocol.h"

#include <xg/gameplay/resolved_actions.h>

namespace xg::rollback {

/// What a player does in one tick, as bytes: a frame. It has the player's actions and gamepad, and no key. A frame
/// counts presses and does not mark them. So repeating it means "still the same", and a press that comes late is not
/// lost.
class Frames {
public:
    explicit Frames(const Actions& ofGame) : actions(ofGame), names(ofGame.Names()) {}

    size_t FrameBytes() const;
    size_t RowBytes() const { return FrameBytes() * kSeats; }

    /// Turns a frame into the next one, from what this machine's devices have for one of its own players.
    void Sample(const Input& devices, uint32_t player, Span<uint8_t> frame) const;
    /// Whether that player of this machine is doing anything.
    bool IsActive(const Input& devices, uint32_t player) const;
    /// Turns a frame into the next one, of a player who presses things by chance.
    void Scramble(uint64_t chance, Span<uint8_t> frame) const;

    /// What a tick is given, from its row and the one before. Any bytes are a row.
    void Resolve(Bytes before, Bytes row, Input& input, Array<ResolvedAction>& resolved) const;

private:
    ActionState Read(const Input& devices, size_t action, uint32_t player) const;

    const Actions& actions;
    const Array<String> names;
};

} // namespace xg::rollback
