// A Lua state with budgets, and the two doors between it and C++.
//
// Lua raises errors with longjmp, which runs no destructors. So C++ enters Lua only through Call, and Lua enters C++
// only through RunNative. Between those doors nothing may raise: use the raw functions, which call no metamethod, and
// return a failure. Allocating is safe, since the memory budget refuses only the script's own requests.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>

#include <lua.hpp>

namespace xg::lua {

class State {
public:
    /// Zero is no limit.
    State(uint64_t instructionsPerCall, size_t bytes);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { Close(); }

    static State& Of(lua_State* L) { return **static_cast<State**>(lua_getextraspace(L)); }

    /// The coroutine that called the C++ now running, or else the main thread.
    lua_State* Thread() const { return thread; }

    /// As lua_pcall on Thread(). A failure's message has a traceback, and leaves nothing on the stack.
    Result<> Call(int arguments, int results);

    /// The body of a lua_CFunction: work returns how many results it pushed. A failure is raised from here, once
    /// every destructor has run.
    static int RunNative(lua_State* L, FunctionRef<Result<int>()> work);

    /// Whether a budget has run out in this call, so that the script may not catch the error.
    bool IsStopping() const { return stop != Stop::No; }
    /// Counts the calls from the engine, from 1. One that is made within another does not count.
    uint64_t CallNumber() const { return calls; }
    /// An age above all so far, and below all to come. See AgeOf.
    uint64_t TakeAge() { return ++latestAge; }

protected:
    void Close();

private:
    enum class Stop { No, Instructions, Memory };

    static void* Allocate(void* self, void* block, size_t oldSize, size_t newSize);
    static void Hook(lua_State* L, lua_Debug*);
    static int AddTraceback(lua_State* L);
    static int Finish(lua_State* L, FunctionRef<Result<int>()> work) noexcept;
    Result<int> CheckBudgets(lua_State* L);
    void SetUsualHook(lua_State* L) const;
    static void CheckAtNextInstruction(lua_State* L);
    Error OutOfMemory() const;

    const uint64_t instructionBudget;
    const size_t memoryBudget;
    uint64_t instructions = 0, calls = 0;
    size_t bytesUsed = 0;
    /// Of the latest block of each of Lua's types, and of a closure with no upvalues.
    size_t sizes[LUA_NUMTYPES] = {}, closureSize = 0;
    uint64_t latestAge = 0;
    Stop stop = Stop::No;
    bool inScript = false;
    uint32_t depth = 0;
    lua_State* main = nullptr;
    lua_State* thread = nullptr;

    friend void* PlaceOfAge(lua_State* L, int index);
};

/// Rises with the order in which tables, Lua functions, userdata and coroutines were made, whatever their addresses.
/// Zero for anything else.
uint64_t AgeOf(lua_State* L, int index);
void SetAge(lua_State* L, int index, uint64_t age);

/// Returns a reference in Lua's registry.
int NewTableReference(lua_State* L);
bool IsEmptyTable(lua_State* L, int table);
void ClearTable(lua_State* L, int table);
void CopyEntries(lua_State* L, int from, int to);

inline void PushText(lua_State* L, StringView text) { lua_pushlstring(L, text.data(), text.size()); }

/// Empty for anything but a string.
inline StringView ToText(lua_State* L, int index) {
    size_t size = 0;
    const char* text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : "";
    return {text, size};
}

/// Pushes table[name], and returns its type.
inline int GetRaw(lua_State* L, int table, StringView name) {
    table = lua_absindex(L, table);
    PushText(L, name);
    return lua_rawget(L, table);
}

/// Pops a value into table[name].
inline void SetRaw(lua_State* L, int table, StringView name) {
    table = lua_absindex(L, table);
    PushText(L, name);
    lua_insert(L, -2);
    lua_rawset(L, table);
}

} // namespace xg::lua
