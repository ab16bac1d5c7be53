// Modules: libraries that offer the engine named tables of function pointers.
//
//     struct Greeter {
//         static constexpr const char* kInterfaceName = "game.Greeter";
//         uint32_t size = sizeof(Greeter); // always first; a table grows only at its end
//         void (*greet)() = nullptr;
//     };
//     constexpr Greeter kGreeter{.greet = Greet};
//     XG_MODULE(hello, kGreeter)
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>

namespace xg {

/// Rises with every change to the public headers that breaks modules already built.
inline constexpr uint32_t kModuleAbiVersion = 2;

enum class ModuleId : uint64_t {};
enum class LibraryId : uint64_t {};

struct ModuleInterface {
    template <class Table>
    constexpr ModuleInterface(const Table& offered) : name(Table::kInterfaceName), table(&offered) {}

    const char* name;
    const void* table;
};

/// What a module's xg_module_entry returns. The loader reads nothing else until the version has matched.
struct ModuleInfo {
    uint32_t abiVersion = kModuleAbiVersion;
    const char* name = "";
    Span<const ModuleInterface> interfaces;
};

using ModuleEntry = const ModuleInfo* (*)();

} // namespace xg

// Several modules in one program each define xg_module_entry; the linker keeps one, and nothing calls it.
#if XG_MSVC
#define XG_MODULE_ENTRY XG_EXPORT inline
#elif XG_WINDOWS
#define XG_MODULE_ENTRY XG_EXPORT __attribute__((used)) inline
#else
#define XG_MODULE_ENTRY XG_EXPORT __attribute__((weak))
#endif

/// Once in a module, outside any namespace: its name, then the tables it offers, which must live as long as it does.
#define XG_MODULE(name, ...)                                                                                           \
    XG_DECLARE_MODULE(name) {                                                                                          \
        static const ::xg::ModuleInterface interfaces[] = {__VA_ARGS__};                                               \
        static const ::xg::ModuleInfo info{::xg::kModuleAbiVersion, #name, interfaces};                                \
        return &info;                                                                                                  \
    }                                                                                                                  \
    XG_MODULE_ENTRY const ::xg::ModuleInfo* xg_module_entry() { return xg_module_entry_##name(); }

/// Declares xg_module_entry_NAME, to give to LinkModule.
#define XG_DECLARE_MODULE(name) extern "C" const ::xg::ModuleInfo* xg_module_entry_##name()

XG_API xg::Code xg_module_load(xg::StringView nameOrPath, xg::ModuleId* module);
XG_API xg::Code xg_module_unload(xg::ModuleId module);
XG_API xg::Code xg_module_link(xg::ModuleEntry entry);
/// Null for a dead handle.
XG_API const char* xg_module_name(xg::ModuleId module);
/// NotFound when the module has no such table; VersionMismatch when its table is smaller than minimumSize.
XG_API xg::Code xg_module_find(xg::ModuleId module, xg::StringView name, uint32_t minimumSize, const void** table);

XG_API xg::Code xg_library_open(xg::StringView nameOrPath, xg::LibraryId* library);
XG_API xg::Code xg_library_close(xg::LibraryId library);
XG_API void* xg_library_symbol(xg::LibraryId library, const char* name);

namespace xg {

inline constexpr StringView kModuleExtension = XG_WINDOWS ? ".dll" : ".so";

/// Keeps a module's code loaded. Destroy all that the module made before this goes.
class Module {
public:
    /// A name such as "vulkan" means a module linked into the program, or else lib/xge/libxge_vulkan.so (.dll) in the
    /// engine's folder. Anything with a '/' or a '.' is a path.
    static Result<Module> Load(StringView nameOrPath) {
        ModuleId id{};
        XG_TRY(xg_module_load(nameOrPath, &id));
        Module module;
        module.id = decltype(module.id)(id);
        return module;
    }

    /// Pass a smaller size to accept older tables, and check `size` before using their later members.
    template <class Table>
    Result<const Table*> Find(uint32_t minimumSize = sizeof(Table)) const {
        const void* table = nullptr;
        XG_TRY(xg_module_find(id.Get(), Table::kInterfaceName, minimumSize, &table));
        return static_cast<const Table*>(table);
    }

    StringView Name() const { return xg_module_name(id.Get()); }
    ModuleId Id() const { return id.Get(); }
    explicit operator bool() const { return static_cast<bool>(id); }

private:
    Owned<ModuleId, xg_module_unload> id;
};

/// Lets Module::Load find by name a module that is part of this program. Those in xge::static need no such call.
inline Result<> LinkModule(ModuleEntry entry) { return Check(xg_module_link(entry)); }

/// Any shared library, such as a driver's.
class SharedLibrary {
public:
    /// A bare file name, such as "libEGL.so.1", is searched for as the system does.
    static Result<SharedLibrary> Open(StringView nameOrPath) {
        LibraryId id{};
        XG_TRY(xg_library_open(nameOrPath, &id));
        SharedLibrary library;
        library.id = decltype(library.id)(id);
        return library;
    }

    /// Null when it has no such symbol.
    void* Symbol(const char* name) const { return xg_library_symbol(id.Get(), name); }
    /// Leaves it loaded until the process ends, which many drivers need.
    void Keep() { id.Release(); }

private:
    Owned<LibraryId, xg_library_close> id;
};

} // namespace xg
