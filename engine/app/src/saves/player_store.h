// The player's data as a running game has it, and when it is written.
#pragma once

#include "player_file.h"
#include "write_queue.h"

namespace xg::runtime {

class PlayerStore {
public:
    /// It reads nothing until a value is wanted.
    void Open(StringView file, bool leaveDiskAlone);

    const PlayerValues& Values();
    /// Empty JSON removes the key.
    void Set(StringView key, StringView json);

    /// A value that changes in every tick is written once a second.
    bool IsDue() const;
    /// What a write failed to store stays unwritten, for the next change or the end of the game.
    bool HasUnwritten() const { return hasChanged || !unwritten.empty(); }
    void Write(WriteQueue& queue, WriteQueue::Done done);

private:
    String path;
    bool leavesDiskAlone = false, isRead = false, hasChanged = false;
    double nextWrite = 0;
    PlayerValues values;
    std::set<std::string> unwritten;
};

} // namespace xg::runtime
