#include "pool.h"

#include <base/internal/handles.h>
#include <xg/base/log.h>

#include <algorithm>

using namespace xg;
using tasks::Pool;
using Pools = internal::Handles<WorkerPoolId, Pool>;

namespace {

/// Keeps the error of the lowest failing index, so that what is reported does not depend on timing.
Code RunGuarded(Pool& pool, uint32_t count, Executor::Job body) {
    std::mutex mutex;
    Error first;
    uint32_t firstIndex = UINT32_MAX;
    pool.ParallelFor(count, [&](uint32_t index) {
        const Code code = Guard([&] { body(index); });
        if (code == Code::Ok) return;
        const std::lock_guard lock(mutex);
        if (index < firstIndex) {
            firstIndex = index;
            first = {code, xg_error_message()};
        }
    });
    return first;
}

} // namespace

Code xg_pool_create(uint32_t threadCount, WorkerPoolId* pool) {
    if (threadCount > kMaxPoolThreads)
        return Fail(Code::LimitExceeded, "a pool has at most {} threads, not {}", kMaxPoolThreads, threadCount);
    if (threadCount == 0) threadCount = std::clamp(std::thread::hardware_concurrency(), 1u, kMaxPoolThreads);
    return Guard([&] {
        auto created = std::make_unique<Pool>(threadCount);
        created->StartWorkers();
        *pool = Pools::Adopt(std::move(created));
    });
}

Code xg_pool_destroy(WorkerPoolId id) {
    return Pools::With(id, [&](Pool& pool) -> Code {
        if (pool.OwnsThisThread()) return Fail(Code::InvalidState, "a pool cannot be destroyed by one of its jobs");
        pool.WaitForAll(); // while the handle lives, since jobs may submit more
        Pools::Take(id);
        return Code::Ok;
    });
}

Code xg_pool_get_executor(WorkerPoolId id, Executor* executor) {
    return Pools::With(id, [&](Pool& pool) {
        const auto run = [](void* self, uint32_t count, Executor::Job job) {
            if (RunGuarded(*static_cast<Pool*>(self), count, job) != Code::Ok)
                LogError("a parallel job failed: {}", xg_error_message());
        };
        *executor = {run, &pool, pool.ThreadCount()};
    });
}

Code xg_pool_parallel_for(WorkerPoolId id, uint32_t count, FunctionRef<void(uint32_t)> body) {
    return Pools::With(id, [&](Pool& pool) { return RunGuarded(pool, count, body); });
}

Code xg_pool_submit(WorkerPoolId id, FunctionRef<void()> work, void (*release)(void*), const JobOptions* options,
                    JobId* job) {
    const JobOptions given = options ? *options : JobOptions();
    const Code code = Pools::With(id, [&](Pool& pool) -> Code {
        if (!work) return Fail(Code::InvalidArgument, "the job has no work");
        if (given.background && given.pinnedTo != kAnyWorker)
            return Fail(Code::InvalidArgument, "a background job cannot be pinned to a worker");
        *job = pool.Submit(work, release, given);
        return Code::Ok;
    });
    if (code != Code::Ok && release) release(work.user);
    return code;
}

Code xg_pool_wait(WorkerPoolId id, JobId job) {
    return Pools::With(id, [&](Pool& pool) { return pool.Wait(job); });
}

bool xg_pool_is_done(WorkerPoolId id, JobId job) {
    Pool* pool = Pools::Find(id);
    return !pool || pool->IsDone(job);
}
