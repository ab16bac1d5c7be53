#include "kept.h"

#include <xg/base/log.h>

namespace xg::lua {
namespace {

constexpr ptrdiff_t kEntriesInEachCheck = 50'000;
constexpr size_t kMostWarnings = 20;

} // namespace

void FileLocals::WatchContents(lua_State* L, Origin origin) {
    Watched& watched = contents.emplace_back(Watched{origin});
    origin.list->Push(L, origin.place);
    watched.hash = HashOfContents(L, -1, watched.entries);
    lua_pop(L, 1);
}

/// Its value is on top of the stack, as is that of a global.
void FileLocals::WatchUpvalue(lua_State* L, Origin function, int upvalue, String name) {
    variables.push_back({function, upvalue, std::move(name), HashOf(L, -1)});
}

void FileLocals::WatchGlobal(lua_State* L, StringView name) { variables.push_back({{}, 0, name, HashOf(L, -1)}); }

void FileLocals::Check(lua_State* L, Watched& watched) {
    if (watched.hasChanged || warnings == kMostWarnings) return;
    const int top = lua_gettop(L);
    const Origin origin = watched.origin;
    if (origin) {
        origin.list->Push(L, origin.place);
    } else {
        lua_pushglobaltable(L);
        GetRaw(L, -1, watched.name);
    }
    if (watched.upvalue) lua_getupvalue(L, -1, watched.upvalue);
    const bool isVariable = !watched.name.empty();
    size_t entries = 0;
    watched.hasChanged = watched.hash != (isVariable ? HashOf(L, -1) : HashOfContents(L, -1, entries));
    lua_settop(L, top);
    if (!watched.hasChanged) return;

    const StringView kind = !origin ? "global" : origin.list->maker == Maker::File ? "data" : "file-level local";
    LogWarning("the {} {} has changed, and no save, rewind or reload keeps that; keep it on self{}", kind,
               isVariable ? watched.name : origin.list->Describe(origin.place),
               ++warnings == kMostWarnings ? ". No more are listed" : "");
}

void FileLocals::CheckSome(lua_State* L) {
    for (Watched& variable : variables) Check(L, variable);
    allowance = Min(allowance + kEntriesInEachCheck, kEntriesInEachCheck);
    size_t checked = 0;
    for (; checked < contents.size() && allowance > 0; ++checked) {
        next = (next + 1) % contents.size();
        allowance -= static_cast<ptrdiff_t>(contents[next].entries);
        Check(L, contents[next]);
    }
    isBehind = checked < contents.size();
}

void FileLocals::CheckRest(lua_State* L) {
    if (!std::exchange(isBehind, false)) return;
    for (Watched& watched : contents) Check(L, watched);
}

} // namespace xg::lua
