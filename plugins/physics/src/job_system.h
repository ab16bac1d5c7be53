#pragma once

#include "jolt.h"

#include <Jolt/Core/FixedSizeFreeList.h>
#include <Jolt/Core/JobSystemWithBarrier.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <thread>

namespace xg::physics {

/// Runs Jolt's jobs on the engine's pool. The stepping thread also runs them as it waits, so it needs no worker.
class PoolJobSystem final : public JPH::JobSystemWithBarrier {
public:
    explicit PoolJobSystem(WorkerPoolRef workers)
        : JobSystemWithBarrier(JPH::cMaxPhysicsBarriers), pool(workers), threadCount(workers.ThreadCount()) {
        jobs.Init(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsJobs);
    }
    ~PoolJobSystem() override {
        while (queued > 0) std::this_thread::yield(); // the pool may still hold jobs that the stepping thread ran
    }

    int GetMaxConcurrency() const override { return static_cast<int>(threadCount); }

    JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& work,
                        JPH::uint32 dependencies) override {
        JPH::uint32 index = 0;
        while ((index = jobs.ConstructObject(name, color, this, work, dependencies)) == Jobs::cInvalidObjectIndex)
            std::this_thread::yield();
        JobHandle handle(&jobs.Get(index));
        if (dependencies == 0) QueueJob(handle.GetPtr());
        return handle;
    }

private:
    using Jobs = JPH::FixedSizeFreeList<Job>;

    void QueueJob(Job* job) override {
        if (threadCount == 1 || queued > JPH::cMaxPhysicsJobs / 4) return; // busy workers must not use up the list
        job->AddRef();
        ++queued;
        const auto release = [](void* self) {
            auto& system = *static_cast<PoolJobSystem*>(static_cast<Job*>(self)->GetJobSystem());
            static_cast<Job*>(self)->Release();
            --system.queued;
        };
        const JobOptions options;
        JobId submitted{};
        xg_pool_submit(pool.Id(), {[](void* self) { static_cast<Job*>(self)->Execute(); }, job}, release, &options,
                       &submitted);
    }
    void QueueJobs(Job** list, JPH::uint count) override {
        for (Job* job : Span(list, count)) QueueJob(job);
    }
    void FreeJob(Job* job) override { jobs.DestructObject(job); }

    WorkerPoolRef pool;
    uint32_t threadCount;
    Jobs jobs;
    std::atomic<int> queued = 0;
};

} // namespace xg::physics
