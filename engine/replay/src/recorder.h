// Writes a recording as the game runs. A thread of its own does the encoding, compressing and writing.
#pragma once

#include "recording.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>
#include <vector>

namespace xg::runtime {

class Recorder {
public:
    /// Replaces the file, and writes its header.
    static Result<std::unique_ptr<Recorder>> Start(StringView path, const RecordingHeader& header);
    ~Recorder() { (void)Finish(); }

    /// Ticks are counted from the file's start, and go only forward. Both return an earlier write's failure.
    Result<> Add(Keyframe keyframe);
    Result<> Add(const TickLog& ticks);
    /// Waits until all that was added is in the file.
    Result<> Flush();
    /// Writes the rest and the end, unless something has failed. Nothing may be added afterwards.
    Result<> Finish();

    uint64_t TickCount() const { return tickCount; }
    /// UINT64_MAX before the first.
    uint64_t TicksSinceKeyframe() const { return ticksSinceKeyframe; }

private:
    using Part = std::variant<Keyframe, TickLog>;

    void Work();

    String path;
    uint64_t tickCount = 0, ticksSinceKeyframe = UINT64_MAX;

    std::mutex mutex;
    std::condition_variable wanted, written;
    std::vector<Part> waiting;
    size_t waitingBytes = 0;
    bool isWriting = false, isUrgent = false, isEnding = false;
    Error failure;
    std::thread thread;
};

} // namespace xg::runtime
