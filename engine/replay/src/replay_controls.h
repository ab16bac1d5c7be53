// Plays a recording in an Engine's loop: its pace, its keys and its seek bar.
#pragma once

#include <xg/base/result.h>
#include <xg/platform/event.h>
#include <xg/platform/progress.h>

#include <optional>

namespace xg::runtime {

class History;
struct PlayedGame;

class ReplayControls {
public:
    ReplayControls(History& played, PlayedGame& parts) : history(played), game(parts) {}

    void Handle(const Event& event);
    /// Does the seek that was asked for, and the ticks that are due.
    Code Advance(double seconds);
    /// Goes back to where it was last sent, and plays from there.
    void PlayAgain();
    void Draw() const;

    /// In a window it waits at the end.
    bool IsDone() const;
    float Fraction() const { return IsMoving() ? static_cast<float>(owed) : 1; }

private:
    bool IsMoving() const;
    void Press(Key key);
    void MoveBy(int64_t ticks);
    void MoveToPointer();

    History& history;
    PlayedGame& game;
    bool isPaused = false;
    double speed = 1, owed = 0; ///< the second in ticks
    std::optional<uint64_t> target, mark;
    Progress progress{"replaying", "ticks"};
    Vec2 pointer;
    bool isDragging = false;
};

} // namespace xg::runtime
