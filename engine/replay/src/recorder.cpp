#include "recorder.h"

#include <platform/internal/append.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>

#include <chrono>

namespace xg::runtime {
namespace {

/// The most play that a killed process loses, if the disk keeps up.
constexpr std::chrono::milliseconds kWriteInterval{250};
/// Bytes of snapshots waiting to be written: kBatchBytes wakes the thread early, and kMaxWaitingBytes stalls the game.
constexpr size_t kBatchBytes = 1 << 20, kMaxWaitingBytes = 64 << 20;

} // namespace

Result<std::unique_ptr<Recorder>> Recorder::Start(StringView path, const RecordingHeader& header) {
    RecordingWriter writer;
    XG_TRY(writer.Start(header));
    XG_TRY(WriteFile(path, writer.bytes, WriteMode::Cache));
    auto recorder = std::make_unique<Recorder>();
    recorder->path = path;
    recorder->thread = std::thread(&Recorder::Work, recorder.get());
    return recorder;
}

Result<> Recorder::Finish() {
    std::unique_lock lock(mutex);
    isEnding = isUrgent = true;
    lock.unlock();
    wanted.notify_one();
    if (thread.joinable()) thread.join();
    return failure;
}

Result<> Recorder::Add(Keyframe keyframe) {
    keyframe.tick = tickCount;
    ticksSinceKeyframe = 0;
    const size_t bytes = keyframe.BytesBeyond(nullptr);
    std::unique_lock lock(mutex);
    written.wait(lock, [&] { return waitingBytes < kMaxWaitingBytes; });
    waitingBytes += bytes;
    waiting.emplace_back(std::move(keyframe));
    if (waitingBytes >= kBatchBytes) {
        isUrgent = true;
        wanted.notify_one();
    }
    return failure;
}

Result<> Recorder::Add(const TickLog& ticks) {
    if (tickCount + ticks.size() > kMaxRecordedTicks)
        return Fail(Code::LimitExceeded, "a recording holds at most {} ticks", kMaxRecordedTicks);
    tickCount += ticks.size();
    ticksSinceKeyframe += ticks.size();
    const std::lock_guard lock(mutex);
    if (waiting.empty() || !std::holds_alternative<TickLog>(waiting.back())) waiting.emplace_back(TickLog());
    std::get<TickLog>(waiting.back()).Append(ticks);
    return failure;
}

Result<> Recorder::Flush() {
    std::unique_lock lock(mutex);
    isUrgent = true;
    wanted.notify_one();
    written.wait(lock, [&] { return waiting.empty() && !isWriting; });
    return failure;
}

void Recorder::Work() {
    SetThreadName("recorder");
    std::unique_lock lock(mutex);
    for (bool isLast = false; !isLast;) {
        wanted.wait_for(lock, kWriteInterval, [&] { return isUrgent; });
        const std::vector<Part> parts = std::exchange(waiting, {});
        const bool hasFailed = failure.code != Code::Ok;
        waitingBytes = 0;
        isLast = isEnding;
        isUrgent = false;
        isWriting = true;
        lock.unlock();

        const auto write = [&]() -> Result<> {
            RecordingWriter writer;
            for (const Part& part : parts) XG_TRY(std::visit([&](const auto& one) { return writer.Add(one); }, part));
            if (isLast) XG_TRY(writer.End());
            return writer.bytes.empty() ? Result<>() : Check(internal::AppendToFile(path, writer.bytes));
        };
        const Result<> outcome = hasFailed ? Result<>() : write();

        lock.lock();
        if (!outcome) failure = outcome.GetError();
        isWriting = false;
        written.notify_all();
    }
}

} // namespace xg::runtime
