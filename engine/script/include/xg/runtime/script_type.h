// What a script host gives the engine, in any language: module types, as tables of functions.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>
#include <xg/base/type_info.h>

namespace xg {

enum class ScriptEngineId : uint64_t {};

/// Local to one ScriptEngine, and the same in every run. The root has no code: it is the outermost scope.
XG_ENUM() enum class ScriptId : uint64_t { None = 0, Root = 1 };

XG_ENUM() enum class ThreadDomain : uint32_t {
    Main,      ///< the thread that ticks
    Worker,    ///< any thread of the pool
    Pinned,    ///< always the same thread of the pool
    Dedicated, ///< a thread of its own
};

/// Every function but `destroy` and `init` may be null.
struct ScriptType {
    uint32_t size = sizeof(ScriptType);
    ThreadDomain domain = ThreadDomain::Main;
    StringView name;
    StringView group = "Gameplay";
    /// Places a custom group that the engine has not met yet.
    StringView groupFollows;
    /// The type of what `fields` returns. If it is reflected, projects can set it and snapshots hold it.
    TypeInfo fieldsType;
    void* context = nullptr;
    Code (*create)(void* context, void** instance) = nullptr;
    void (*destroy)(void* instance) = nullptr;
    void* (*fields)(void* instance) = nullptr;
    Code (*init)(void* instance, ScriptEngineId engine, ScriptId id) = nullptr;
    Code (*update)(void* instance, float dt) = nullptr;
    Code (*draw)(void* instance, float blend) = nullptr;
    Code (*shutdown)(void* instance) = nullptr;
    bool (*isValid)(void* instance) = nullptr;
};

/// A source of module types, such as a language runtime. The engine destroys it after every module.
struct ScriptHost {
    uint32_t size = sizeof(ScriptHost);
    StringView name;
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;
    /// Visits every type. Each lives as long as the host.
    void (*forEachType)(void* self, FunctionRef<void(const ScriptType*)> visit) = nullptr;
};

/// An argument that names a module: its id, or a pointer to it such as `this`.
struct ScriptRef {
    ScriptId id;

    ScriptRef(ScriptId known) : id(known) {}
    template <class Module>
    ScriptRef(const Module* module) : id(module->Id()) {}
};

} // namespace xg

#include <xg/runtime/script_type.generated.h>

/// In a module's class: Input, Gameplay (the default), Animation, RenderPrep, Async, LateUpdate, or a custom group.
#define XG_DISPATCH_GROUP(Name) static constexpr ::xg::StringView kDispatchGroup = #Name;
/// The same for a custom group, with its place in the order.
#define XG_DISPATCH_GROUP_AFTER(Name, Earlier)                                                                         \
    XG_DISPATCH_GROUP(Name) static constexpr ::xg::StringView kGroupFollows = #Earlier;
/// In a module's class: Main (the default), Worker, Pinned or Dedicated.
#define XG_THREAD_DOMAIN(Name) static constexpr ::xg::ThreadDomain kThreadDomain = ::xg::ThreadDomain::Name;
