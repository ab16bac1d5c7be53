#include "desktop_thread.h"

#include <xg/platform/system.h>

#include <SDL3/SDL_events.h>
#include <SDL3/SDL_init.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace xg::sdl {
namespace {

thread_local bool isDesktopThread = false;

class DesktopThread {
public:
    /// It is never destroyed, since video stays started until the process ends.
    static DesktopThread& Get() {
        static auto* thread = new DesktopThread;
        return *thread;
    }

    uint64_t Post(std::function<void()> work, Timing timing) {
        const std::lock_guard lock(mutex);
        queue.push_back({++posted, std::move(work), timing});
        unfinished.push_back(posted);
        hasWork.notify_one();
        return posted;
    }

    bool Await(uint64_t job, double seconds) {
        std::unique_lock lock(mutex);
        const auto isDone = [&] { return std::ranges::count(unfinished, job) == 0; };
        return seconds > 0 ? hasFinished.wait_for(lock, std::chrono::duration<double>(seconds), isDone) : isDone();
    }

    void RunDuringDrag() {
        if (std::exchange(isDuringDrag, true)) return;
        std::unique_lock lock(mutex);
        while (!queue.empty() && queue.front().timing == Timing::AnyTime) RunFirst(lock);
        isDuringDrag = false;
    }

    bool isDuringDrag = false;

private:
    struct Job {
        uint64_t number;
        std::function<void()> work;
        Timing timing;
    };

    DesktopThread() {
        std::thread([this] { Serve(); }).detach();
    }

    void Serve() {
        isDesktopThread = true;
        SetThreadName("xge desktop");
        std::unique_lock lock(mutex);
        for (;;) {
            if (queue.empty())
                Idle(lock);
            else
                RunFirst(lock);
        }
    }

    /// On Windows, other threads send messages to a window and wait for the answer, as a graphics driver does.
    void Idle(std::unique_lock<std::mutex>& lock) {
        constexpr std::chrono::milliseconds kBetweenAnswers(8);
        if (!XG_WINDOWS) return hasWork.wait(lock);
        if (hasWork.wait_for(lock, kBetweenAnswers, [&] { return !queue.empty(); })) return;
        lock.unlock();
        if (SDL_WasInit(SDL_INIT_VIDEO)) SDL_PumpEvents();
        lock.lock();
    }

    void RunFirst(std::unique_lock<std::mutex>& lock) {
        const Job job = std::move(queue.front());
        queue.erase(queue.begin());
        lock.unlock();
        (void)Guard(job.work);
        lock.lock();
        std::erase(unfinished, job.number);
        hasFinished.notify_all();
    }

    std::mutex mutex;
    std::condition_variable hasWork, hasFinished;
    std::vector<Job> queue;
    std::vector<uint64_t> unfinished; ///< during a drag, later jobs finish before the one that is held up
    uint64_t posted = 0;
};

} // namespace

uint64_t Post(std::function<void()> job, Timing timing) { return DesktopThread::Get().Post(std::move(job), timing); }

bool Await(uint64_t job, double seconds) { return DesktopThread::Get().Await(job, seconds); }

void Run(FunctionRef<void()> work, Timing timing) {
    if (isDesktopThread) return work();
    const uint64_t job = Post(work, timing);
    while (!Await(job, 3600)) continue;
}

void RunJobsDuringDrag() { DesktopThread::Get().RunDuringDrag(); }

bool IsDuringDrag() { return DesktopThread::Get().isDuringDrag; }

} // namespace xg::sdl
