// What a project's C++ offers the engine.
//
//     XG_GAME(arena::Game, arena::Player, arena::Bot)
#pragma once

#include <xg/platform/module.h>
#include <xg/runtime/script_module.h>

namespace xg {

/// The table of a project's library.
struct GameLibrary {
    static constexpr const char* kInterfaceName = "xg.GameLibrary";
    uint32_t size = sizeof(GameLibrary);
    void (*forEachModuleType)(FunctionRef<void(const ScriptType*)> visit) = nullptr;
    void (*forEachReflectedType)(FunctionRef<void(const TypeInfo*)> visit) = nullptr;
};

namespace detail {

/// Stands in for a TypeRegistry in a generated registration function.
struct TypeVisitor {
    FunctionRef<void(const TypeInfo*)> visit;

    template <class... Types>
    Result<> Add(uint64_t /*owner*/) {
        (visit(&TypeOf<Types>()), ...);
        return {};
    }
};

template <class... Modules>
void ForEachScriptType([[maybe_unused]] FunctionRef<void(const ScriptType*)> visit) {
    (visit(&ScriptTypeOf<Modules>()), ...);
}

} // namespace detail
} // namespace xg

/// Written by the build, from the annotated headers of the code folder.
void XgForEachGameType(xg::FunctionRef<void(const xg::TypeInfo*)> visit);

/// Once in a project, outside any namespace: the modules that project.json may name. Reflected types need no listing.
#define XG_GAME(...)                                                                                                   \
    static constexpr ::xg::GameLibrary kXgGame{.forEachModuleType = ::xg::detail::ForEachScriptType<__VA_ARGS__>,      \
                                               .forEachReflectedType = XgForEachGameType};                             \
    XG_MODULE(game, kXgGame)
