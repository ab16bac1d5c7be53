// The scheduler behind xg_pool_*.
#pragma once

#include <xg/tasks/worker_pool.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace xg::tasks {

/// A list threaded through its items, so that queueing never allocates.
template <class T>
struct List {
    T* first = nullptr;
    T* last = nullptr;

    void Append(T& item) {
        item.previous = last;
        item.next = nullptr;
        item.list = this;
        (last ? last->next : first) = &item;
        last = &item;
    }
    T* Unlink(T* item) {
        if (!item) return nullptr;
        (item->previous ? item->previous->next : first) = item->next;
        (item->next ? item->next->previous : last) = item->previous;
        item->list = nullptr;
        return item;
    }
};

template <class T>
struct Listed {
    T* previous = nullptr;
    T* next = nullptr;
    List<T>* list = nullptr;
};

/// A parallel-for in progress. It lives on its caller's stack, and thieves take indices from it.
struct Loop : Listed<Loop> {
    Executor::Job body;
    uint32_t count = 0;
    const Loop* outer = nullptr; ///< the loop whose body started this one
    std::atomic<uint64_t> nextIndex = 0;
    std::atomic<uint32_t> thieves = 0;

    bool HasWork() const { return nextIndex.load(std::memory_order_relaxed) < count; }
    bool IsInside(const Loop& other) const { return outer && (outer == &other || outer->IsInside(other)); }
};

struct Queue;

struct Job : Listed<Job> {
    FunctionRef<void()> work;
    void (*release)(void*) = nullptr;
    uint32_t slot = 0;
    uint32_t generation = 1; ///< rises when the job finishes, which is what makes its id read as done
    uint32_t pinnedTo = kAnyWorker;
    bool background = false;
    bool inUse = false;
    uint32_t unfinishedInputs = 0;
    Queue* queue = nullptr; ///< where it went once ready
    std::vector<JobId> inputs;
    std::vector<Job*> dependents;
};

/// One thread's work. The owner takes its newest job, and thieves the oldest.
struct alignas(64) Queue {
    std::mutex mutex;
    std::atomic<uint32_t> size = 0; ///< lets thieves pass an empty queue without locking it
    List<Loop> loops;
    List<Job> jobs;
    List<Job> pinned;
};

/// Lets threads sleep until something happens. Read Now, look for work, and only then call WaitPast.
class Signal {
public:
    uint32_t Now() const { return epoch.load(); }
    void Raise();
    void WaitPast(uint32_t seen, bool spinFirst);

private:
    std::atomic<uint32_t> epoch = 0;
    std::atomic<uint32_t> sleepers = 0;
    std::mutex mutex;
    std::condition_variable wake;
};

class Pool {
public:
    explicit Pool(uint32_t threads);
    ~Pool();

    /// Apart from the constructor, so that the destructor joins what had started if the system refuses a thread.
    void StartWorkers();
    uint32_t ThreadCount() const { return threadCount; }
    bool OwnsThisThread() const;

    /// The body must not throw.
    void ParallelFor(uint32_t count, Executor::Job body);
    JobId Submit(FunctionRef<void()> work, void (*release)(void*), const JobOptions& options);
    Code Wait(JobId id);
    bool IsDone(JobId id);
    void WaitForAll();

private:
    Queue& OwnQueue();
    bool OnBackgroundThread() const;
    void WorkerMain(uint32_t number);
    void BackgroundMain();
    void StartBackgroundThreads();

    bool RunAnything();
    bool JoinLoop(Queue& queue, const Loop* within);
    static void RunIndices(Loop& loop);

    Job* TakeJob(Queue& queue);
    Job* ClaimInputOf(JobId id);
    void RunJob(Job& job);
    void RunQueuedJobsIfAlone();
    // These two need graphMutex.
    Job* FindUnfinished(JobId id);
    void MakeReady(Job& job);

    const uint32_t threadCount;
    std::vector<Queue> queues; ///< the first is shared by all threads that are not workers
    Queue backgroundQueue;
    Signal activity;
    Signal backgroundActivity;
    std::atomic<bool> stopping = false;

    std::mutex graphMutex; ///< taken before a queue's
    std::deque<Job> jobs;
    std::vector<Job*> spareJobs;
    std::atomic<uint32_t> unfinishedJobs = 0;

    std::vector<std::thread> workers;
    std::vector<std::thread> backgroundThreads;
};

} // namespace xg::tasks
