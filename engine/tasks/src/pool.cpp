#include "pool.h"

#include <xg/base/log.h>
#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::tasks {
namespace {

/// A job that this thread has begun. They stack up when one waits for another.
struct JobFrame {
    const Pool* pool;
    const Job* job;
    const JobFrame* outer;
};

struct ThreadState {
    const Pool* pool = nullptr; ///< null on threads that no pool started
    uint32_t queue = 0;
    const Loop* loop = nullptr;
    const JobFrame* frame = nullptr;
    const Pool* draining = nullptr;
};
thread_local ThreadState thisThread;

/// Some tens of microseconds: long enough to span the gap between two loops of one tick.
constexpr int kSpinsBeforeSleep = 200;

} // namespace

void Signal::Raise() {
    ++epoch;
    if (sleepers == 0) return;
    const std::lock_guard lock(mutex);
    wake.notify_all();
}

void Signal::WaitPast(uint32_t seen, bool spinFirst) {
    for (int spin = 0; spinFirst && spin < kSpinsBeforeSleep; ++spin) {
        if (epoch != seen) return;
        std::this_thread::yield();
    }
    std::unique_lock lock(mutex);
    ++sleepers;
    wake.wait(lock, [&] { return epoch != seen; });
    --sleepers;
}

// Even a pool of one thread has a worker, which takes pinned jobs and nothing else.
Pool::Pool(uint32_t threads) : threadCount(threads), queues(std::max(threads, 2u)) {}

Pool::~Pool() {
    stopping = true;
    activity.Raise();
    backgroundActivity.Raise();
    for (std::thread& thread : workers) thread.join();
    for (std::thread& thread : backgroundThreads) thread.join();
}

void Pool::StartWorkers() {
    for (uint32_t number = 1; number < queues.size(); ++number) workers.emplace_back(&Pool::WorkerMain, this, number);
}

void Pool::StartBackgroundThreads() {
    while (backgroundThreads.size() < workers.size()) backgroundThreads.emplace_back(&Pool::BackgroundMain, this);
}

bool Pool::OwnsThisThread() const {
    for (const JobFrame* frame = thisThread.frame; frame; frame = frame->outer)
        if (frame->pool == this) return true;
    return thisThread.pool == this;
}

bool Pool::OnBackgroundThread() const { return thisThread.pool == this && thisThread.queue == 0; }

Queue& Pool::OwnQueue() { return queues[thisThread.pool == this ? thisThread.queue : 0]; }

void Pool::WorkerMain(uint32_t number) {
    thisThread = {this, number};
    xg_profile_name_thread(Format("Worker {}", number));
    for (uint32_t seen = activity.Now(); !stopping; seen = activity.Now())
        if (!RunAnything()) activity.WaitPast(seen, threadCount > 1);
}

void Pool::BackgroundMain() {
    thisThread = {this, 0};
    xg_profile_name_thread("Background");
    for (uint32_t seen = backgroundActivity.Now(); !stopping; seen = backgroundActivity.Now()) {
        if (JoinLoop(backgroundQueue, nullptr)) continue;
        if (Job* job = TakeJob(backgroundQueue)) {
            RunJob(*job);
        } else {
            backgroundActivity.WaitPast(seen, false);
        }
    }
}

bool Pool::RunAnything() {
    const auto own = static_cast<size_t>(&OwnQueue() - queues.data());
    for (size_t step = 0; step < (threadCount > 1 ? queues.size() : 1); ++step) {
        Queue& queue = queues[(own + step) % queues.size()];
        if (JoinLoop(queue, nullptr)) return true;
        if (Job* job = TakeJob(queue)) {
            RunJob(*job);
            return true;
        }
    }
    return false;
}

void Pool::ParallelFor(uint32_t count, Executor::Job body) {
    Loop loop{{}, body, count, thisThread.loop};
    if (threadCount == 1 || count <= 1) return RunIndices(loop);

    // A background job's loop must not occupy the workers either.
    const bool background = OnBackgroundThread();
    Queue& own = background ? backgroundQueue : OwnQueue();
    {
        const std::lock_guard lock(own.mutex);
        own.loops.Append(loop);
        ++own.size;
    }
    (background ? backgroundActivity : activity).Raise();
    RunIndices(loop);
    {
        const std::lock_guard lock(own.mutex);
        own.loops.Unlink(&loop);
        --own.size;
    }

    // While thieves finish, help only with loops nested in this one: anything else could outlast it.
    const auto joinNested = [&](Queue& queue) { return JoinLoop(queue, &loop); };
    for (uint32_t seen = activity.Now(); loop.thieves != 0; seen = activity.Now())
        if (std::none_of(queues.begin(), queues.end(), joinNested)) activity.WaitPast(seen, true);
}

bool Pool::JoinLoop(Queue& queue, const Loop* within) {
    if (queue.size == 0) return false;
    std::unique_lock lock(queue.mutex);
    Loop* loop = queue.loops.first;
    while (loop && !(loop->HasWork() && (!within || loop->IsInside(*within)))) loop = loop->next;
    if (!loop) return false;
    ++loop->thieves;
    lock.unlock();
    {
        XG_ZONE("Parallel for");
        RunIndices(*loop);
    }
    if (--loop->thieves == 0) activity.Raise(); // the loop may be gone by now
    return true;
}

void Pool::RunIndices(Loop& loop) {
    const Loop* outer = std::exchange(thisThread.loop, &loop);
    for (uint64_t index; (index = loop.nextIndex.fetch_add(1, std::memory_order_relaxed)) < loop.count;)
        loop.body(static_cast<uint32_t>(index));
    thisThread.loop = outer;
}

JobId Pool::Submit(FunctionRef<void()> work, void (*release)(void*), const JobOptions& options) {
    std::unique_lock lock(graphMutex);
    if (options.background) StartBackgroundThreads();
    if (spareJobs.empty()) {
        if (spareJobs.capacity() <= jobs.size()) spareJobs.reserve(2 * jobs.size() + 1); // finishing never allocates
        spareJobs.push_back(&jobs.emplace_back());
        jobs.back().slot = static_cast<uint32_t>(jobs.size() - 1);
    }
    Job& job = *spareJobs.back();
    spareJobs.pop_back();
    job.work = work;
    job.release = release;
    job.pinnedTo = options.pinnedTo;
    job.background = options.background;
    for (const JobId id : options.after) {
        Job* input = FindUnfinished(id);
        if (!input) continue;
        input->dependents.push_back(&job);
        job.inputs.push_back(id);
        ++job.unfinishedInputs;
    }
    job.inUse = true;
    ++unfinishedJobs;
    const JobId id{uint64_t{job.generation} << 32 | job.slot};
    if (job.unfinishedInputs == 0) MakeReady(job);
    lock.unlock();

    (options.background ? backgroundActivity : activity).Raise();
    RunQueuedJobsIfAlone();
    return id;
}

Job* Pool::FindUnfinished(JobId id) {
    const auto slot = static_cast<uint32_t>(id);
    if (slot >= jobs.size()) return nullptr;
    return jobs[slot].inUse && jobs[slot].generation == static_cast<uint64_t>(id) >> 32 ? &jobs[slot] : nullptr;
}

void Pool::MakeReady(Job& job) {
    const bool pinned = job.pinnedTo != kAnyWorker;
    Queue& shared = threadCount > 1 ? OwnQueue() : queues[0];
    job.queue = job.background ? &backgroundQueue : pinned ? &queues[1 + job.pinnedTo % workers.size()] : &shared;
    const std::lock_guard lock(job.queue->mutex);
    (pinned ? job.queue->pinned : job.queue->jobs).Append(job);
    ++job.queue->size;
}

Job* Pool::TakeJob(Queue& queue) {
    if (queue.size == 0) return nullptr;
    const bool isOwner = &queue == &OwnQueue() && &queue != queues.data();
    const std::lock_guard lock(queue.mutex);
    Job* job = isOwner ? queue.pinned.Unlink(queue.pinned.first) : nullptr;
    if (!job) job = queue.jobs.Unlink(isOwner ? queue.jobs.last : queue.jobs.first);
    if (job) --queue.size;
    return job;
}

void Pool::RunJob(Job& job) {
    {
        XG_ZONE("Job");
        const JobFrame frame{this, &job, thisThread.frame};
        const Loop* outerLoop = std::exchange(thisThread.loop, nullptr);
        thisThread.frame = &frame;
        if (Guard(job.work) != Code::Ok) LogError("a job failed: {}", xg_error_message());
        if (job.release) job.release(job.work.user);
        thisThread.frame = frame.outer;
        thisThread.loop = outerLoop;
    }

    bool freedBackgroundJob = false;
    {
        const std::lock_guard lock(graphMutex);
        for (Job* dependent : job.dependents) {
            if (--dependent->unfinishedInputs != 0) continue;
            freedBackgroundJob |= dependent->background;
            MakeReady(*dependent);
        }
        job.dependents.clear();
        job.inputs.clear();
        job.queue = nullptr;
        job.inUse = false;
        if (++job.generation != 0) spareJobs.push_back(&job); // a slot that has used every generation is never reused
    }
    --unfinishedJobs;
    if (freedBackgroundJob) backgroundActivity.Raise();
    activity.Raise();
    RunQueuedJobsIfAlone();
}

/// With one thread nobody would steal a job, so whoever makes it ready runs it.
void Pool::RunQueuedJobsIfAlone() {
    if (threadCount > 1 || thisThread.draining == this) return;
    const Pool* outer = std::exchange(thisThread.draining, this);
    while (Job* job = TakeJob(queues[0])) RunJob(*job);
    thisThread.draining = outer;
}

/// Takes a queued job that must run before `id` can finish, if this thread may run it.
Job* Pool::ClaimInputOf(JobId id) {
    const std::lock_guard graphLock(graphMutex);
    Job* job = FindUnfinished(id);
    while (job && job->unfinishedInputs != 0) {
        while (!FindUnfinished(job->inputs.back())) job->inputs.pop_back();
        job = FindUnfinished(job->inputs.back());
    }
    if (!job) return nullptr;
    Queue& queue = *job->queue;
    if (job->background ? !OnBackgroundThread() : job->pinnedTo != kAnyWorker && &queue != &OwnQueue()) return nullptr;

    const std::lock_guard lock(queue.mutex);
    if (!job->list) return nullptr; // it has begun
    --queue.size;
    return job->list->Unlink(job->list == &queue.pinned ? queue.pinned.first : job);
}

Code Pool::Wait(JobId id) {
    for (const JobFrame* frame = thisThread.frame; frame; frame = frame->outer)
        if (frame->pool == this && id == JobId{uint64_t{frame->job->generation} << 32 | frame->job->slot})
            return Fail(Code::Cycle, "a job cannot wait for itself");

    // An unrelated job, begun on top of other work, might wait for that work and so never return.
    const bool takesAnything = !thisThread.frame && !thisThread.loop;
    for (uint32_t seen = activity.Now(); !IsDone(id); seen = activity.Now()) {
        if (takesAnything && RunAnything()) continue;
        if (Job* job = takesAnything ? nullptr : ClaimInputOf(id)) {
            RunJob(*job);
        } else {
            activity.WaitPast(seen, true);
        }
    }
    return Code::Ok;
}

bool Pool::IsDone(JobId id) {
    const std::lock_guard lock(graphMutex);
    return !FindUnfinished(id);
}

void Pool::WaitForAll() {
    for (uint32_t seen = activity.Now(); unfinishedJobs != 0; seen = activity.Now())
        if (!RunAnything()) activity.WaitPast(seen, false);
}

} // namespace xg::tasks
