#include "state.h"

#include <cstdlib>
#include <cstring>

namespace xg::lua {
namespace {

constexpr int kHookInterval = 1000;
/// Past its budget a script is stopped at its next instruction, which gives a traceback. Until then it may have this
/// multiple of the budget: enough for a table or string that has just doubled.
constexpr size_t kMemoryHeadroom = 3;
constexpr StringView kTraceback = "\nstack traceback:";

/// "FILE:LINE: " of the innermost function of the project's own.
String PlaceInScript(lua_State* L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); ++level)
        if (lua_getinfo(L, "Sl", &frame); frame.source[0] == '@')
            return Format("{}:{}: ", frame.source + 1, frame.currentline);
    return {};
}

} // namespace

State::State(uint64_t instructionsPerCall, size_t bytes) : instructionBudget(instructionsPerCall), memoryBudget(bytes) {
    main = thread = lua_newstate(Allocate, this);
    *static_cast<State**>(lua_getextraspace(main)) = this;
    luaL_loadstring(main, ""); // a chunk has one upvalue
    closureSize = sizes[LUA_TFUNCTION] - sizeof(void*);
    lua_pop(main, 1);
}

void State::Close() {
    if (main) lua_close(std::exchange(main, nullptr));
}

void* State::Allocate(void* self, void* block, size_t oldSize, size_t newSize) {
    State& state = *static_cast<State*>(self);
    const size_t type = block ? LUA_TNIL : oldSize; // for a new block, Lua passes its type in oldSize
    const bool hasAge = type >= LUA_TTABLE && type <= LUA_TTHREAD;
    if (!block) oldSize = 0;
    const size_t used = state.bytesUsed - oldSize + newSize;
    if (state.memoryBudget && used > state.memoryBudget && newSize > oldSize && state.depth > 0) [[unlikely]] {
        if (state.inScript && used > state.memoryBudget * kMemoryHeadroom) return nullptr;
        CheckAtNextInstruction(state.thread);
    }
    if (newSize == 0) {
        std::free(block);
        state.bytesUsed = used;
        return nullptr;
    }

    void* grown = std::realloc(block, newSize + (hasAge ? sizeof(uint64_t) : 0));
    XG_ASSERT(grown || state.inScript, "out of memory");
    if (!grown) return nullptr;
    state.bytesUsed = used;
    if (hasAge) {
        state.sizes[type] = newSize;
        std::memcpy(static_cast<char*>(grown) + newSize, &++state.latestAge, sizeof(uint64_t));
    }
    return grown;
}

/// Just past the block that Lua asked for. Null if the value has no age.
void* PlaceOfAge(lua_State* L, int index) {
    const State& state = State::Of(L);
    char* const start = static_cast<char*>(const_cast<void*>(lua_topointer(L, index)));
    switch (lua_type(L, index)) {
    case LUA_TTABLE: return start + state.sizes[LUA_TTABLE];
    case LUA_TUSERDATA: return start + lua_rawlen(L, index);
    case LUA_TTHREAD:
        return lua_tothread(L, index) == state.main ? nullptr : start - LUA_EXTRASPACE + state.sizes[LUA_TTHREAD];
    case LUA_TFUNCTION: break;
    default: return nullptr;
    }
    if (lua_iscfunction(L, index)) return nullptr;
    lua_Debug info;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">u", &info);
    return start + state.closureSize + info.nups * sizeof(void*);
}

uint64_t AgeOf(lua_State* L, int index) {
    uint64_t age = 0;
    if (const void* place = PlaceOfAge(L, index)) std::memcpy(&age, place, sizeof(age));
    return age;
}

void SetAge(lua_State* L, int index, uint64_t age) {
    if (void* place = PlaceOfAge(L, index)) std::memcpy(place, &age, sizeof(age));
}

int NewTableReference(lua_State* L) {
    lua_newtable(L);
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

bool IsEmptyTable(lua_State* L, int table) {
    table = lua_absindex(L, table);
    lua_pushnil(L);
    if (!lua_next(L, table)) return true;
    lua_pop(L, 2);
    return false;
}

void ClearTable(lua_State* L, int table) {
    table = lua_absindex(L, table);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

void CopyEntries(lua_State* L, int from, int to) {
    from = lua_absindex(L, from);
    to = lua_absindex(L, to);
    for (lua_pushnil(L); lua_next(L, from);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, to);
    }
}

void State::SetUsualHook(lua_State* L) const {
    lua_sethook(L, Hook, instructionBudget ? LUA_MASKCOUNT : 0, kHookInterval);
}

/// Setting a hook walks the whole call stack, so it is done only for a change.
void State::CheckAtNextInstruction(lua_State* L) {
    if (lua_gethookcount(L) != 1) lua_sethook(L, Hook, LUA_MASKCOUNT, 1);
}

Error State::OutOfMemory() const {
    return Fail(Code::LimitExceeded, "the scripts need more than their budget of {} megabytes", memoryBudget >> 20);
}

Result<int> State::CheckBudgets(lua_State* L) {
    instructions += static_cast<uint64_t>(lua_gethookcount(L));
    if (stop == Stop::No && instructionBudget && instructions > instructionBudget) stop = Stop::Instructions;
    if (stop == Stop::No && memoryBudget && bytesUsed > memoryBudget) {
        lua_gc(L, LUA_GCCOLLECT);
        if (bytesUsed > memoryBudget) stop = Stop::Memory;
    }
    if (stop == Stop::No) {
        if (lua_gethookcount(L) == 1) SetUsualHook(L);
        return 0;
    }
    CheckAtNextInstruction(L); // so that no pcall gets a step further
    if (stop == Stop::Memory) return OutOfMemory();
    return Fail(Code::LimitExceeded, "stopped after the budget of {} instructions; is this an endless loop?",
                instructionBudget);
}

void State::Hook(lua_State* L, lua_Debug*) {
    RunNative(L, [L] { return Of(L).CheckBudgets(L); });
}

int State::AddTraceback(lua_State* L) {
    if (ToText(L, 1).Contains(kTraceback)) return 1; // a nested call has added one already
    const char* message = luaL_tolstring(L, 1, nullptr);
    luaL_traceback(L, L, message, 1);
    return 1;
}

Result<> State::Call(int arguments, int results) {
    lua_State* L = thread;
    if (depth == 0) {
        ++calls;
        instructions = 0;
        stop = Stop::No;
        SetUsualHook(L);
    }
    const int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, AddTraceback);
    lua_insert(L, handler);
    ++depth;
    inScript = true;
    const int status = lua_pcall(L, arguments, results, handler);
    inScript = false;
    --depth;
    lua_remove(L, handler);
    if (status == LUA_OK) return {};

    Error error = status == LUA_ERRMEM && memoryBudget ? OutOfMemory() : Error{Code::Failed, ToText(L, -1)};
    lua_pop(L, 1);
    if (depth == 0 && memoryBudget && bytesUsed > memoryBudget) lua_gc(L, LUA_GCCOLLECT);
    return error;
}

int State::Finish(lua_State* L, FunctionRef<Result<int>()> work) noexcept {
    State& state = Of(L);
    lua_State* const outer = std::exchange(state.thread, L);
    const bool wasInScript = std::exchange(state.inScript, false);
    const Result<int> outcome = [&]() -> Result<int> {
        try {
            return work();
        } catch (...) {
            return Error{xg_error_from_exception(), xg_error_message()};
        }
    }();
    if (!outcome) {
        const StringView cause = outcome.Message();
        lua_checkstack(L, 1);
        PushText(L, Format("{}{}", cause.Contains(kTraceback) ? String() : PlaceInScript(L), cause));
    }
    state.inScript = wasInScript;
    state.thread = outer;
    return outcome ? *outcome : -1;
}

int State::RunNative(lua_State* L, FunctionRef<Result<int>()> work) {
    const int results = Finish(L, work);
    return results < 0 ? lua_error(L) : results;
}

} // namespace xg::lua
