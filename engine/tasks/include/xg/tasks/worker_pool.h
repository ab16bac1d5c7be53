// The work-stealing pool that a whole engine shares. Any thread may call any of this, jobs included.
#pragma once

#include <xg/base/executor.h>
#include <xg/base/handle.h>
#include <xg/base/result.h>

namespace xg {

enum class WorkerPoolId : uint64_t {};
/// Local to one pool. The null job counts as finished.
enum class JobId : uint64_t {};

inline constexpr uint32_t kAnyWorker = UINT32_MAX;
inline constexpr uint32_t kMaxPoolThreads = 256;

struct JobOptions {
    /// The job starts once all of these have finished.
    Span<const JobId> after;
    /// Jobs with the same number run on the same thread, in the order in which they become ready. Any number will do.
    uint32_t pinnedTo = kAnyWorker;
    /// For slow or blocking work. It runs on threads apart from the workers, so nothing else ever queues behind it.
    bool background = false;
    Reserved<8> reserved{};
};

} // namespace xg

/// The count includes the caller's thread. Zero means one for each core.
XG_API xg::Code xg_pool_create(uint32_t threadCount, xg::WorkerPoolId* pool);
/// Finishes every job first. Not to be called from one.
XG_API xg::Code xg_pool_destroy(xg::WorkerPoolId pool);
XG_API xg::Code xg_pool_get_executor(xg::WorkerPoolId pool, xg::Executor* executor);
XG_API xg::Code xg_pool_parallel_for(xg::WorkerPoolId pool, uint32_t count, xg::FunctionRef<void(uint32_t)> body);
/// `release` may be null. It is given work.user after the work has run, or at once if the job is refused.
XG_API xg::Code xg_pool_submit(xg::WorkerPoolId pool, xg::FunctionRef<void()> work, void (*release)(void* user),
                               const xg::JobOptions* options, xg::JobId* job);
XG_API xg::Code xg_pool_wait(xg::WorkerPoolId pool, xg::JobId job);
XG_API bool xg_pool_is_done(xg::WorkerPoolId pool, xg::JobId job);

namespace xg {

/// Calls body(begin, end) on consecutive ranges of `grain` items, which do not depend on the number of threads.
template <class Body>
void ParallelRanges(const Executor& executor, size_t count, size_t grain, Body&& body) {
    executor.Run(static_cast<uint32_t>((count + grain - 1) / grain), [&](uint32_t range) {
        const size_t begin = range * grain;
        body(begin, count - begin < grain ? count : begin + grain);
    });
}

/// A pool that someone else owns. Calls on a destroyed pool fail.
class WorkerPoolRef {
public:
    WorkerPoolRef() = default;
    WorkerPoolRef(WorkerPoolId pool) : id(pool) {}

    WorkerPoolId Id() const { return id; }
    uint32_t ThreadCount() const { return GetExecutor().threadCount; }

    /// The pool as the ECS and other parts take it. Valid as long as the pool.
    Executor GetExecutor() const {
        Executor executor;
        (void)xg_pool_get_executor(id, &executor);
        return executor;
    }

    /// Runs body(0) to body(count - 1) and returns when all have. It nests, and allocates nothing. If bodies throw,
    /// the rest still run, and the lowest index's error is returned.
    Result<> ParallelFor(uint32_t count, FunctionRef<void(uint32_t index)> body) const {
        return Check(xg_pool_parallel_for(id, count, body));
    }

    /// Runs work() later. If it throws, that is logged, and it counts as finished.
    template <class Work>
    Result<JobId> Submit(Work work, const JobOptions& options = {}) const {
        return Enqueue(*new Work(std::move(work)), [](void* self) { delete static_cast<Work*>(self); }, options);
    }

    /// Submit with no allocation: the caller keeps `work` alive until the job has finished.
    template <class Work>
    Result<JobId> SubmitBorrowed(Work& work, const JobOptions& options = {}) const {
        return Enqueue(work, nullptr, options);
    }

    /// Helps with the pool's work until the job has finished.
    Result<> Wait(JobId job) const { return Check(xg_pool_wait(id, job)); }
    bool IsDone(JobId job) const { return xg_pool_is_done(id, job); }

protected:
    WorkerPoolId id{};

private:
    Result<JobId> Enqueue(FunctionRef<void()> work, void (*release)(void*), const JobOptions& options) const {
        JobId job{};
        XG_TRY(xg_pool_submit(id, work, release, &options, &job));
        return job;
    }
};

class WorkerPool : public WorkerPoolRef {
public:
    /// The count includes the caller's thread. Zero means one for each core.
    static Result<WorkerPool> Create(uint32_t threadCount = 0) {
        WorkerPool pool;
        XG_TRY(xg_pool_create(threadCount, &pool.id));
        pool.owner = Owner(pool.id);
        return pool;
    }

private:
    using Owner = Owned<WorkerPoolId, xg_pool_destroy>;
    Owner owner;
};

} // namespace xg
