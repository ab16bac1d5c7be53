#include <base/internal/handles.h>
#include <xg/assets/resource_manager.h>
#include <xg/base/log.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

using namespace xg;

namespace {

using Lock = std::unique_lock<std::mutex>;

struct Deleter {
    void (*destroy)(void*) = nullptr;
    void* owner = nullptr;
    void operator()(void* object) const {
        if (destroy) destroy(owner ? owner : object);
    }
};
using Value = std::unique_ptr<void, Deleter>;

Value Adopt(ResourceValue value) { return {value.object, {value.destroy, value.owner}}; }

struct Resource;

/// The resources of one type.
struct Shelf {
    std::unordered_map<std::string_view, std::shared_ptr<Resource>> byKey;
    Value placeholder;
    std::atomic<void*> placeholderObject = nullptr;
};

/// What a manager's resources share, and keep alive.
struct Cache {
    std::mutex mutex;
    std::condition_variable loadEnded;
    WorkerPoolId pool{};
    bool closed = false;
    std::map<uint64_t, Shelf> shelves;
    size_t count = 0;
    std::atomic<uint64_t> revision = 0;

    std::vector<Resource*> pending;
    uint32_t finished = 0;
    uint32_t jobsRunning = 0; ///< a job outlasts its load, to report and to destroy what it dropped
    std::vector<std::shared_ptr<Resource>> awaitingUpdate;
    std::map<std::thread::id, const Resource*> waiters;
};

/// Users' destructors may use the manager, so what is dropped under the lock is destroyed after it.
struct Dropped {
    std::vector<Value> values;
    std::vector<ResourceLoader> loaders;
    std::vector<std::shared_ptr<Resource>> resources;
};

enum class Phase { Idle, Queued, Running };

/// The atomics can be read at any time. The rest is under the cache's mutex.
struct Resource : std::enable_shared_from_this<Resource> {
    std::shared_ptr<Cache> cache;
    Shelf* shelf = nullptr;
    std::string key;
    ResourceId id{};
    ResourceLoader loader;

    std::atomic<uint32_t> references = 1;
    std::atomic<void*> object = nullptr;
    std::atomic<ResourceState> state = ResourceState::Loading;
    std::atomic<uint32_t> version = 0;
    std::atomic<float> progress = 0;

    Phase phase = Phase::Idle;
    size_t pendingIndex = 0;
    std::thread::id runner;
    bool reloadAgain = false;
    Error failure; ///< of the first load, while the state is Failed
    Value value;
    Value reloaded;
    std::vector<Value> replaced;
};

struct Manager {
    std::shared_ptr<Cache> cache = std::make_shared<Cache>();
};

using Managers = internal::Handles<ResourceManagerId, Manager>;
using Resources = internal::Handles<ResourceId, Resource>;

void SetPhase(Resource& resource, Phase phase) {
    Cache& cache = *resource.cache;
    if (resource.phase == Phase::Idle && phase != Phase::Idle) {
        if (cache.pending.empty()) cache.finished = 0;
        resource.pendingIndex = cache.pending.size();
        cache.pending.push_back(&resource);
        resource.progress = 0;
    } else if (resource.phase != Phase::Idle && phase == Phase::Idle) {
        cache.pending.back()->pendingIndex = resource.pendingIndex;
        cache.pending[resource.pendingIndex] = cache.pending.back();
        cache.pending.pop_back();
        ++cache.finished;
        resource.progress = 1;
    }
    resource.phase = phase;
    cache.loadEnded.notify_all();
}

void AwaitUpdate(Resource& resource) {
    if (!resource.cache->closed) resource.cache->awaitingUpdate.push_back(resource.shared_from_this());
}

void Publish(Resource& resource, Value value) {
    if (resource.value) {
        resource.replaced.push_back(std::move(resource.value));
        AwaitUpdate(resource);
    }
    // A reload that is still waiting to be published is older than this value, so it is dropped.
    if (resource.reloaded) resource.replaced.push_back(std::move(resource.reloaded));
    resource.value = std::move(value);
    resource.object = resource.value.get();
    ++resource.version;
    resource.state = ResourceState::Ready;
    ++resource.cache->revision;
}

void Release(Resource& resource, Dropped& dropped) {
    if (--resource.references > 0) return;
    SetPhase(resource, Phase::Idle); // a queued load is never begun
    xg_handle_destroy(Resources::kKind, static_cast<uint64_t>(resource.id));
    for (Value& old : resource.replaced) dropped.values.push_back(std::move(old));
    dropped.values.push_back(std::move(resource.reloaded));
    dropped.values.push_back(std::move(resource.value));
    dropped.loaders.push_back(std::move(resource.loader));
    dropped.resources.push_back(resource.shared_from_this());
    resource.shelf->byKey.erase(resource.key);
    --resource.cache->count;
}

/// Runs the loader on this thread, with the lock released meanwhile. Unless urgent, a reload waits for Update.
Error RunLoader(Resource& resource, bool urgent, Lock& lock, Dropped& dropped) {
    ++resource.references;
    resource.runner = std::this_thread::get_id();
    SetPhase(resource, Phase::Running);
    Error error;
    do {
        resource.reloadAgain = false;
        lock.unlock();
        ResourceValue made;
        error = Check(Guard([&] { return resource.loader(resource.id, &made); })).GetError();
        if (error.code == Code::Ok && !made.object) error = Fail(Code::Failed, "the loader made nothing");
        Value value = Adopt(made);
        lock.lock();

        if (error.code != Code::Ok) {
            dropped.values.push_back(std::move(value));
            if (!resource.value) {
                resource.failure = error;
                resource.state = ResourceState::Failed;
            }
        } else if (urgent || !resource.value) {
            Publish(resource, std::move(value));
        } else {
            dropped.values.push_back(std::exchange(resource.reloaded, std::move(value)));
            AwaitUpdate(resource);
        }
    } while (resource.reloadAgain);
    SetPhase(resource, Phase::Idle);
    Release(resource, dropped);
    return error;
}

void RunIfQueued(Resource& resource) {
    Cache& cache = *resource.cache;
    Lock lock(cache.mutex);
    if (resource.phase != Phase::Queued) return;
    ++cache.jobsRunning;
    {
        Dropped dropped;
        const bool isReload = resource.state != ResourceState::Loading;
        const Error error = RunLoader(resource, false, lock, dropped);
        lock.unlock();
        if (isReload && error.code != Code::Ok) LogError("a reload failed, so the old value stays: {}", error.message);
    }
    lock.lock();
    --cache.jobsRunning;
    cache.loadEnded.notify_all();
}

void WaitUntilIdle(Cache& cache, Lock& lock) {
    cache.loadEnded.wait(lock, [&] { return cache.pending.empty() && cache.jobsRunning == 0; });
}

void Enqueue(Resource& resource, Lock& lock) {
    SetPhase(resource, Phase::Queued);
    const WorkerPoolRef pool = resource.cache->pool;
    const auto job = [shared = resource.shared_from_this()] { RunIfQueued(*shared); };
    lock.unlock();
    if (pool.Id() == WorkerPoolId() || !pool.Submit(job, {.background = true})) job();
}

/// Fails in place of waiting for a load that is itself waiting for this thread.
Result<> WaitWhileRunning(const Resource& resource, Lock& lock) {
    Cache& cache = *resource.cache;
    const std::thread::id self = std::this_thread::get_id();
    for (const Resource* next = &resource; next && next->phase == Phase::Running;) {
        if (next->runner == self) return Fail(Code::Cycle, "a resource needs itself in order to load");
        const auto waiter = cache.waiters.find(next->runner);
        next = waiter != cache.waiters.end() ? waiter->second : nullptr;
    }
    cache.waiters[self] = &resource;
    cache.loadEnded.wait(lock, [&] { return resource.phase != Phase::Running; });
    cache.waiters.erase(self);
    return {};
}

Code WaitForFirstLoad(Resource& resource) {
    if (resource.state == ResourceState::Ready) return Code::Ok;
    RunIfQueued(resource); // on this thread, since the pool's threads may all be waiting too
    Lock lock(resource.cache->mutex);
    if (resource.state == ResourceState::Loading) XG_TRY(WaitWhileRunning(resource, lock));
    return resource.state == ResourceState::Ready ? Code::Ok : resource.failure;
}

Resource* Share(Shelf& shelf, Bytes key) {
    const auto found = shelf.byKey.find(AsText(key));
    if (found == shelf.byKey.end()) return nullptr;
    ++found->second->references;
    return found->second.get();
}

Resource& Acquire(const std::shared_ptr<Cache>& cache, ResourceKey key, ResourceLoader& loader, bool wait) {
    Lock lock(cache->mutex);
    Shelf& shelf = cache->shelves[key.type];
    if (Resource* shared = Share(shelf, key.values)) return *shared;

    const auto resource = std::make_shared<Resource>();
    resource->cache = cache;
    resource->shelf = &shelf;
    resource->key.assign(key.values.begin(), key.values.end());
    resource->loader = std::move(loader);
    resource->id = ResourceId{xg_handle_create(Resources::kKind, resource.get())};
    shelf.byKey.emplace(resource->key, resource);
    ++cache->count;
    wait ? SetPhase(*resource, Phase::Queued) : Enqueue(*resource, lock);
    return *resource;
}

template <class Work>
Code WithLock(ResourceManagerId id, Work&& work) {
    return Managers::With(id, [&](Manager& manager) {
        Dropped dropped;
        Lock lock(manager.cache->mutex);
        return work(*manager.cache, lock, dropped);
    });
}

} // namespace

ResourceManagerId xg_resources_create(WorkerPoolId pool) {
    auto manager = std::make_unique<Manager>();
    manager->cache->pool = pool;
    return Managers::Adopt(std::move(manager));
}

Code xg_resources_destroy(ResourceManagerId manager) {
    XG_TRY(WithLock(manager, [](Cache& cache, Lock& lock, Dropped& dropped) {
        cache.closed = true;
        cache.pool = {};
        for (Resource* resource : std::vector(cache.pending)) {
            if (resource->phase != Phase::Queued) continue;
            SetPhase(*resource, Phase::Idle);
            if (resource->value) continue;
            resource->failure = Fail(Code::InvalidState, "its ResourceManager was destroyed before it loaded");
            resource->state = ResourceState::Failed;
        }
        WaitUntilIdle(cache, lock);
        dropped.resources = std::move(cache.awaitingUpdate);
        for (auto& [type, shelf] : cache.shelves) { // a placeholder may hold handles, which would keep the cache alive
            shelf.placeholderObject = nullptr;
            dropped.values.push_back(std::move(shelf.placeholder));
        }
    }));
    Managers::Take(manager);
    return Code::Ok;
}

Code xg_resources_acquire(ResourceManagerId id, ResourceKey key, ResourceLoader* loader, bool wait, ResourceId* out) {
    return Managers::With(id, [&](Manager& manager) -> Result<> {
        if (!loader || !*loader) return Fail(Code::InvalidArgument, "a resource needs a loader");
        Resource& resource = Acquire(manager.cache, key, *loader, wait);
        Result<> loaded = wait ? Check(WaitForFirstLoad(resource)) : Result<>();
        if (loaded) {
            *out = resource.id;
        } else {
            xg_resource_release(resource.id);
        }
        return loaded;
    });
}

ResourceId xg_resources_find(ResourceManagerId manager, ResourceKey key) {
    const Resource* found = nullptr;
    WithLock(manager, [&](Cache& cache, Lock&, Dropped&) { found = Share(cache.shelves[key.type], key.values); });
    return found ? found->id : ResourceId();
}

Code xg_resources_set_placeholder(ResourceManagerId manager, uint64_t type, ResourceValue value) {
    Value placeholder = Adopt(value);
    return WithLock(manager, [&](Cache& cache, Lock&, Dropped&) -> Result<> {
        Shelf& shelf = cache.shelves[type];
        if (shelf.placeholder) return Fail(Code::AlreadyExists, "this type already has a placeholder");
        shelf.placeholder = std::move(placeholder);
        shelf.placeholderObject = value.object;
        return {};
    });
}

Code xg_resources_update(ResourceManagerId manager) {
    return WithLock(manager, [](Cache& cache, Lock&, Dropped& dropped) {
        dropped.resources.swap(cache.awaitingUpdate);
        for (const std::shared_ptr<Resource>& resource : dropped.resources) {
            if (resource->reloaded) Publish(*resource, std::move(resource->reloaded));
            for (Value& old : std::exchange(resource->replaced, {})) dropped.values.push_back(std::move(old));
        }
        cache.awaitingUpdate.clear();
    });
}

Code xg_resources_wait(ResourceManagerId manager) {
    return WithLock(manager, [](Cache& cache, Lock& lock, Dropped&) { WaitUntilIdle(cache, lock); });
}

Code xg_resources_progress(ResourceManagerId manager, LoadProgress* progress) {
    return WithLock(manager, [&](Cache& cache, Lock&, Dropped&) {
        *progress = {static_cast<uint32_t>(cache.pending.size()), cache.finished};
        if (cache.pending.empty()) return;
        auto done = static_cast<float>(cache.finished);
        for (const Resource* resource : cache.pending) done += resource->progress;
        progress->fraction = done / static_cast<float>(progress->pending + progress->finished);
    });
}

size_t xg_resources_count(ResourceManagerId manager) {
    size_t count = 0;
    WithLock(manager, [&](Cache& cache, Lock&, Dropped&) { count = cache.count; });
    return count;
}

uint64_t xg_resources_revision(ResourceManagerId id) {
    const Manager* manager = Managers::Find(id);
    return manager ? manager->cache->revision.load() : 0;
}

void xg_resource_retain(ResourceId id) {
    if (Resource* resource = Resources::Find(id)) ++resource->references;
}

void xg_resource_release(ResourceId id) {
    Resource* resource = Resources::Find(id);
    if (!resource) return;
    for (uint32_t count = resource->references; count > 1;)
        if (resource->references.compare_exchange_weak(count, count - 1)) return;
    // The last reference is released under the lock, since another thread may be about to acquire the resource.
    Dropped dropped;
    const std::shared_ptr<Cache> cache = resource->cache;
    const Lock lock(cache->mutex);
    Release(*resource, dropped);
}

void* xg_resource_get(ResourceId id) {
    const Resource* resource = Resources::Find(id);
    if (!resource) return nullptr;
    void* object = resource->object;
    return object ? object : resource->shelf->placeholderObject.load();
}

void xg_resource_status(ResourceId id, ResourceStatus* status) {
    const Resource* resource = Resources::Find(id);
    *status = resource ? ResourceStatus{resource->state, resource->version, resource->progress} : ResourceStatus();
}

void xg_resource_set_progress(ResourceId id, float progress) {
    if (Resource* resource = Resources::Find(id)) resource->progress = progress > 0 ? std::min(progress, 1.0f) : 0;
}

Code xg_resource_wait(ResourceId id) { return Resources::With(id, WaitForFirstLoad); }

Code xg_resource_reload(ResourceId id, bool wait) {
    return Resources::With(id, [&](Resource& resource) -> Result<> {
        Dropped dropped;
        Lock lock(resource.cache->mutex);
        if (resource.cache->closed) return Fail(Code::InvalidState, "its ResourceManager was destroyed");
        if (wait) {
            XG_TRY(WaitWhileRunning(resource, lock));
            return RunLoader(resource, true, lock, dropped);
        }
        resource.reloadAgain = resource.phase == Phase::Running; // it may have read its source already
        if (resource.phase == Phase::Idle) Enqueue(resource, lock);
        return {};
    });
}

Code xg_resource_replace(ResourceId id, ResourceValue value) {
    Value adopted = Adopt(value);
    return Resources::With(id, [&](Resource& resource) -> Result<> {
        if (!adopted) return Fail(Code::InvalidArgument, "a resource cannot be replaced with nothing");
        const Lock lock(resource.cache->mutex);
        if (resource.phase == Phase::Queued) SetPhase(resource, Phase::Idle);
        Publish(resource, std::move(adopted));
        return {};
    });
}
