// What a language needs to run a project's scripts. See docs/scripting.md.
#pragma once

#include <xg/ecs/api.h>
#include <xg/reflect/type_registry.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/plugin_catalog.h>

namespace xg {

/// The engine's side of one host.
enum class HostId : uint64_t {};

/// All that it names outlives the host. The struct itself does not, so copy it.
struct HostContext {
    uint32_t size = sizeof(HostContext);
    HostId id{};
    /// The project's, as an absolute path.
    StringView folder;
    const RunOptions* options = nullptr;
    TypeRegistryId types{};
    ScriptEngineId scripts{};
    PoolsId pools{};
    /// Both null when the project is only checked or described: modules are then constructed, but never started.
    ecs::WorldId world{};
    EngineId engine{};
    PluginCatalogId catalog{};
};

/// A host holds up to two versions of a project's code: the running one, and a spare. The engine calls `swap`,
/// `declare` and `link` between ticks, when none of the host's modules exists. Only `forEachType` is required.
struct CodeHost {
    uint32_t size = sizeof(CodeHost);
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;

    /// Defines every type of the running version, and forgets every TypeInfo, TypeDesc and query kept from before.
    /// It is called again for each reload that concerns the host, with or without a swap. It must not use the world,
    /// which may still hold the old layouts.
    Code (*declare)(void* self) = nullptr;
    /// Follows once every host has declared: the time to find other languages' types.
    Code (*link)(void* self) = nullptr;
    /// Visits the module types of the running version. Each lives until the next `declare`.
    void (*forEachType)(void* self, FunctionRef<void(const ScriptType*)> visit) = nullptr;

    /// Whether a change to this file calls for a build. The path starts at the project, and has forward slashes.
    bool (*isSource)(void* self, StringView path) = nullptr;
    /// Makes the spare from the sources, on another thread while the game runs. A failure's message is shown to the
    /// user, and has a line "FILE:LINE: cause" for each error.
    Code (*build)(void* self) = nullptr;
    /// Exchanges the two versions. If the new one cannot take over the game, the engine swaps back.
    void (*swap)(void* self) = nullptr;
    /// Unloads the spare.
    void (*discard)(void* self) = nullptr;
    /// Visits files and folders outside the project that the last build read, for the engine to watch. These reach
    /// `isSource` as absolute paths. It is not called during a build.
    void (*forEachOutsideSource)(void* self, FunctionRef<void(StringView path)> visit) = nullptr;

    /// A number that differs when the running version's code does, and is the same in every run. It tells a load
    /// whether the game has been patched since the save.
    uint64_t (*fingerprint)(void* self) = nullptr;
    /// Makes a system of one of the host's types, and registers it for the module. A load or a reload asks for each
    /// one that was registered outside an Init.
    Code (*registerSystem)(void* self, ScriptId module, const TypeSchema* type) = nullptr;

    /// Makes a second host for local modules, which runs this one's running version on the world and tree of `context`.
    /// It adds nothing to snapshots, and is destroyed before each swap. Without it, the language has no local modules.
    Code (*fork)(void* self, const HostContext* context, CodeHost* twin) = nullptr;
};

/// The table of an engine module that project.json names under "hosts".
struct ScriptHostLibrary {
    static constexpr const char* kInterfaceName = "xg.ScriptHostLibrary";
    uint32_t size = sizeof(ScriptHostLibrary);
    /// Builds the project's code if need be, and loads it as the running version.
    Code (*create)(const HostContext* context, CodeHost* host) = nullptr;
};

struct MethodDef {
    StringView name;
    const TypeDesc* result = nullptr; ///< null for none
    Span<const TypeDesc* const> parameters;
    StringView parameterNames; ///< separated by commas
    StringView tooltip;
    Reserved<32> reserved{};
};

inline constexpr uint32_t kMaxScriptMethods = 128;

/// The host's side of one scoped system.
struct HostSystem {
    uint32_t size = sizeof(HostSystem);
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;
    /// The method is given by its place among the type's MethodDefs. The rest is as for MethodDesc::Thunk.
    Code (*call)(void* self, uint32_t method, void* const* arguments, void* result) = nullptr;
    /// For a host that works on a copy of the fields: before a snapshot reads them, and after one has written them.
    Code (*store)(void* self) = nullptr;
    Code (*load)(void* self) = nullptr;
};

} // namespace xg

/// Fills a reflected object from the host's key under "scripting" in project.json. Mistakes are the project's.
XG_API void xg_host_read_settings(xg::HostId host, const xg::TypeDesc* type, void* object);
/// True once the engine is closing, so that a `build` can give up. Any thread may ask.
XG_API bool xg_host_is_closing(xg::HostId host);

/// Inside `declare` only: a component, message, enum, system, or the fields of a module. Only a system has methods.
/// If another language has the name with the same layout, the result is that type.
XG_API xg::Code xg_host_define(xg::HostId host, const xg::TypeDef* def, xg::Span<const xg::MethodDef> methods,
                               const xg::TypeSchema** schema);
/// As xg_types_define_container, for the host's types.
XG_API xg::Code xg_host_define_container(xg::HostId host, xg::Kind kind, const xg::TypeDesc* element, uint32_t count,
                                         const xg::TypeDesc** desc);

/// By qualified name: a type of any language, a system of the engine or a plugin, what their methods take and return, a
/// maths type such as "xg::Vec3", or "bool", "int8" to "uint64", "float", "double", "string", "text", "entity",
/// "actor", "asset" or "asset<xg::Mesh>". Null when there is none.
XG_API const xg::TypeDesc* xg_host_find_type(xg::HostId host, xg::StringView name);
/// Visits the systems of the engine and the project's plugins, each as a type with methods. A parameter whose name ends
/// in '?' may be left out: see MethodDesc::SetDefault. A system with only static methods, such as xg::Math, needs no
/// object.
XG_API void xg_host_visit_engine_systems(xg::HostId host, xg::FunctionRef<void(const xg::TypeDesc* system)> visit);

/// Gives the module's scope a system of a type from xg_host_define, and takes it over even when it fails. The engine
/// owns `fields`, which start at their defaults, are kept by snapshots, and are what xg_system_get finds.
XG_API xg::Code xg_host_register_system(xg::HostId host, xg::ScriptId module, const xg::TypeSchema* type,
                                        const xg::HostSystem* system, void** fields);
/// The world's resource of a reflected type, which is made on first request.
XG_API xg::Code xg_host_resource(xg::HostId host, const xg::TypeSchema* type, void** object);
