// Shared, counted resources of any type, keyed by the values that construct them. Any thread may call any of this.
#pragma once

#include <xg/base/type_info.h>
#include <xg/tasks/worker_pool.h>

namespace xg {

enum class ResourceManagerId : uint64_t {};
enum class ResourceId : uint64_t {};

enum class ResourceState : uint32_t { Loading, Ready, Failed };

struct ResourceStatus {
    ResourceState state = ResourceState::Failed;
    uint32_t version = 0; ///< how many values it has had
    float progress = 0;   ///< of the latest load, from 0 to 1
};

/// The loads since the manager was last idle.
struct LoadProgress {
    uint32_t pending = 0;
    uint32_t finished = 0;
    float fraction = 1;
    Reserved<16> reserved{};
};

/// An object, and its maker's way to delete it.
struct ResourceValue {
    void* object = nullptr;
    void (*destroy)(void* object) = nullptr;
    void* owner = nullptr; ///< if the object is part of something else: what `destroy` is given in its place

    template <class T>
    static ResourceValue Of(T* adopted) {
        return {adopted, [](void* object) { delete static_cast<T*>(object); }};
    }
};

/// It is kept for reloads, so it owns what it needs. It may load other resources.
using ResourceLoader = Function<Code(ResourceId resource, ResourceValue* value)>;

struct ResourceKey {
    uint64_t type = 0;
    Bytes values;
};

} // namespace xg

XG_API xg::ResourceManagerId xg_resources_create(xg::WorkerPoolId pool);
/// Waits for the loads that have begun, and fails the others. Resources live on while they have handles.
XG_API xg::Code xg_resources_destroy(xg::ResourceManagerId manager);
/// Gives a new reference. It moves from the loader only if the resource is new. With wait, a failed load is an error.
XG_API xg::Code xg_resources_acquire(xg::ResourceManagerId manager, xg::ResourceKey key, xg::ResourceLoader* loader,
                                     bool wait, xg::ResourceId* resource);
/// A new reference, or null.
XG_API xg::ResourceId xg_resources_find(xg::ResourceManagerId manager, xg::ResourceKey key);
/// Takes over the value. A type's placeholder is set once.
XG_API xg::Code xg_resources_set_placeholder(xg::ResourceManagerId manager, uint64_t type, xg::ResourceValue value);
XG_API xg::Code xg_resources_update(xg::ResourceManagerId manager);
XG_API xg::Code xg_resources_wait(xg::ResourceManagerId manager);
XG_API xg::Code xg_resources_progress(xg::ResourceManagerId manager, xg::LoadProgress* progress);
XG_API size_t xg_resources_count(xg::ResourceManagerId manager);
XG_API uint64_t xg_resources_revision(xg::ResourceManagerId manager);

XG_API void xg_resource_retain(xg::ResourceId resource);
XG_API void xg_resource_release(xg::ResourceId resource);
/// The value, else its type's placeholder, else null. It takes no lock.
XG_API void* xg_resource_get(xg::ResourceId resource);
XG_API void xg_resource_status(xg::ResourceId resource, xg::ResourceStatus* status);
XG_API void xg_resource_set_progress(xg::ResourceId resource, float progress);
/// Waits for the first load, and returns its failure.
XG_API xg::Code xg_resource_wait(xg::ResourceId resource);
XG_API xg::Code xg_resource_reload(xg::ResourceId resource, bool wait);
/// Takes over the value.
XG_API xg::Code xg_resource_replace(xg::ResourceId resource, xg::ResourceValue value);

namespace xg {

/// A counted reference. The resource unloads when the last one goes.
template <class T>
class Handle {
public:
    Handle() = default;
    /// Takes over one reference.
    explicit Handle(ResourceId adopted) : id(adopted) {}
    Handle(const Handle& other) : id(other.id) { xg_resource_retain(id); }
    Handle(Handle&& other) noexcept : id(std::exchange(other.id, {})) {}
    Handle& operator=(Handle other) noexcept {
        std::swap(id, other.id);
        return *this;
    }
    ~Handle() {
        if (*this) xg_resource_release(id);
    }

    ResourceId Id() const { return id; }
    explicit operator bool() const { return id != ResourceId(); }
    friend bool operator==(const Handle& a, const Handle& b) { return a.id == b.id; }

    /// The value; until there is one, the type's placeholder or null. After a reload the old value lasts until the
    /// manager's next Update.
    T* Get() const { return static_cast<T*>(xg_resource_get(id)); }
    T* operator->() const {
        T* value = Get();
        XG_ASSERT(value, "the resource is not loaded, and its type has no placeholder");
        return value;
    }
    T& operator*() const { return *operator->(); }

    ResourceStatus Status() const {
        ResourceStatus status;
        xg_resource_status(id, &status);
        return status;
    }
    bool IsReady() const { return Status().state == ResourceState::Ready; }
    /// Zero until it has loaded; rises with each reload that succeeds.
    uint32_t Version() const { return Status().version; }
    /// Returns once it has loaded, or with the reason that it could not.
    Result<> Wait() const { return Check(xg_resource_wait(id)); }

    /// Runs the loader again, now. A failure keeps the old value.
    Result<> Reload() const { return Check(xg_resource_reload(id, true)); }
    /// Runs the loader again on the pool. The manager's Update puts the result in place, or logs the failure.
    Result<> RequestReload() const { return Check(xg_resource_reload(id, false)); }
    Result<> Replace(T value) const {
        return Check(xg_resource_replace(id, ResourceValue::Of(new T(std::move(value)))));
    }

private:
    ResourceId id{};
};

/// What a loader may take, to report how far it has come.
struct LoadContext {
    ResourceId resource{};

    void SetProgress(float fraction) const { xg_resource_set_progress(resource, fraction); }
};

namespace detail {

template <class T>
concept TextLike = std::is_convertible_v<const T&, StringView>;

/// Text is kept by content, so that a reload does not depend on the caller's buffer.
template <class T>
auto KeepArgument(const T& argument) {
    if constexpr (TextLike<T>) {
        return String(StringView(argument));
    } else {
        return argument;
    }
}

template <class T>
void AppendKey(Array<uint8_t>& key, const T& value) {
    const auto append = [&key](const auto& plain) { key.Append(AsBytes(Span(&plain, 1))); };
    if constexpr (TextLike<T>) {
        append(uint64_t{StringView(value).size()});
        key.Append(AsBytes(StringView(value)));
    } else if constexpr (requires { value.ResourceKeyParts([](const auto & ...) {}); }) {
        value.ResourceKeyParts([&key](const auto&... parts) { (AppendKey(key, parts), ...); });
    } else {
        static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>,
                      "a part of a key is text, a number, a struct with no padding or floats, or has a member "
                      "`void ResourceKeyParts(auto visit) const { visit(a, b); }`");
        append(TypeOf<T>().key);
        append(value);
    }
}

} // namespace detail

class ResourceManager {
public:
    /// With no pool, every load runs on the thread that asks for it.
    explicit ResourceManager(WorkerPoolId pool = {}) : manager(xg_resources_create(pool)) {}

    ResourceManagerId Id() const { return manager.Get(); }

    /// Shares the T that has these arguments, or makes it and waits. It comes from `static Result<T> T::Load`, which
    /// may take a LoadContext first, or else from a constructor. Text arguments arrive as xg::String.
    template <class T, class... Arguments>
    Result<Handle<T>> Load(const Arguments&... arguments) {
        return Acquire<T>(KeyOf(arguments...), Maker<T>(detail::KeepArgument(arguments)...), true);
    }
    /// Load, on the pool. A failure shows in the handle's Status and Wait.
    template <class T, class... Arguments>
    Handle<T> Request(const Arguments&... arguments) {
        return *Acquire<T>(KeyOf(arguments...), Maker<T>(detail::KeepArgument(arguments)...), false);
    }
    template <class T, class... Arguments>
    Handle<T> Find(const Arguments&... arguments) const {
        return FindKey<T>(KeyOf(arguments...));
    }

    /// The same three with a key of your own, and a loader that takes a LoadContext and returns Result<T>.
    template <class T, class Loader>
    Result<Handle<T>> LoadWith(Bytes key, Loader loader) {
        return Acquire<T>(key, Adapt<T>(std::move(loader)), true);
    }
    template <class T, class Loader>
    Handle<T> RequestWith(Bytes key, Loader loader) {
        return *Acquire<T>(key, Adapt<T>(std::move(loader)), false);
    }
    /// Allocates nothing.
    template <class T>
    Handle<T> FindKey(Bytes key) const {
        return Handle<T>(xg_resources_find(Id(), {TypeOf<T>().key, key}));
    }

    /// What a Handle<T> gives while its resource is loading or broken.
    template <class T>
    Result<> SetPlaceholder(T value) {
        return Check(xg_resources_set_placeholder(Id(), TypeOf<T>().key, ResourceValue::Of(new T(std::move(value)))));
    }

    /// Frees the values that were replaced, and puts finished reloads in place. Call it while no thread is using a
    /// pointer from a Handle, such as between frames.
    void Update() { (void)xg_resources_update(Id()); }
    /// Returns when nothing is loading. Not to be called from a loader.
    void WaitForAll() { (void)xg_resources_wait(Id()); }

    LoadProgress Progress() const {
        LoadProgress progress;
        (void)xg_resources_progress(Id(), &progress);
        return progress;
    }
    size_t Count() const { return xg_resources_count(Id()); }
    /// Rises whenever any resource gets a value.
    uint64_t Revision() const { return xg_resources_revision(Id()); }

private:
    template <class... Arguments>
    static Array<uint8_t> KeyOf(const Arguments&... arguments) {
        Array<uint8_t> key;
        (detail::AppendKey(key, arguments), ...);
        return key;
    }

    template <class T, class Loader>
    static ResourceLoader Adapt(Loader loader) {
        return [loader = std::move(loader)](ResourceId resource, ResourceValue* value) mutable {
            return Guard([&]() -> Result<> {
                XG_TRY_ASSIGN(T loaded, Result<T>(loader(LoadContext{resource})));
                *value = ResourceValue::Of(new T(std::move(loaded)));
                return {};
            });
        };
    }

    template <class T, class... Kept>
    static ResourceLoader Maker(Kept... kept) {
        if constexpr (requires { T::Load(LoadContext(), kept...); }) {
            return Adapt<T>([kept...](LoadContext context) { return T::Load(context, kept...); });
        } else if constexpr (requires { T::Load(kept...); }) {
            return Adapt<T>([kept...](LoadContext) { return T::Load(kept...); });
        } else {
            return [kept...](ResourceId, ResourceValue* value) {
                return Guard([&] { *value = ResourceValue::Of(new T{kept...}); });
            };
        }
    }

    template <class T>
    Result<Handle<T>> Acquire(Bytes key, ResourceLoader loader, bool wait) {
        ResourceId resource{};
        XG_TRY(xg_resources_acquire(Id(), {TypeOf<T>().key, key}, &loader, wait, &resource));
        return Handle<T>(resource);
    }

    Owned<ResourceManagerId, xg_resources_destroy> manager;
};

} // namespace xg
