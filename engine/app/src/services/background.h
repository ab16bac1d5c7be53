// Work for the pool's background threads that the ticking thread can also finish itself.
#pragma once

#include <xg/assets/library.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace xg::runtime {

class BackgroundTask {
public:
    virtual ~BackgroundTask() = default;

    /// Does the work, or waits for the thread that is doing it.
    void Finish();
    /// What the work wrote may be read once this holds.
    bool IsDone() const { return isDone; }

    Error failure;

private:
    virtual Result<> Work() = 0;

    std::mutex working;
    std::atomic<bool> isDone = false;
};

class Background {
public:
    explicit Background(WorkerPoolId workers) : pool(workers) {}
    ~Background() { Stop(); }
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// A task that its owner drops before it has begun is never done.
    void Start(const std::shared_ptr<BackgroundTask>& task);
    /// Waits for the tasks that have begun, and leaves the others undone. New ones may be started afterwards.
    void Stop();

private:
    struct Gate {
        std::shared_mutex running;
        std::atomic<bool> isClosed = false;
    };

    WorkerPoolRef pool;
    std::shared_ptr<Gate> gate;
};

/// Loads an asset of whatever kind its file says, and holds it.
class AssetTask final : public BackgroundTask {
public:
    AssetTask(AssetLibraryId from, AssetId name) : library(from), asset(name) {}

private:
    Result<> Work() override;

    AssetLibraryRef library;
    AssetId asset;
    Handle<const char> held;
};

} // namespace xg::runtime
