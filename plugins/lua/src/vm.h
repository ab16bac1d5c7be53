// One version of a project's Lua, running. A reload makes a new one.
#pragma once

#include "sources.h"
#include "specs.h"
#include "state.h"

#include <xg/runtime/script_host.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace xg::lua {

struct Type;
struct Object;
class Kept;

struct Field {
    /// The name as Lua interned it, so that a lookup compares addresses.
    const void* key = nullptr;
    uint32_t offset = 0;
    bool isFloat = false;
    const Type* type = nullptr;
};

/// What Lua keeps about a reflected type.
struct Type {
    const TypeDesc* desc = nullptr;
    /// Null unless it is in the project's registry, as components, messages and resources are.
    const TypeSchema* schema = nullptr;
    Role role = Role::Value;
    std::vector<Field> fields;
    /// The place of each field, or of each enumerator, by its name.
    std::unordered_map<std::string_view, size_t> places;
    /// The first name for each value of an enum.
    std::unordered_map<uint64_t, StringView> valueNames;
    bool mayHoldLists = true, mayHoldIds = true;
    const Type* element = nullptr;
    /// References in Lua's registry: what scripts see as the type, and the table of its methods.
    int handle = LUA_NOREF, members = LUA_NOREF;
    /// For a Lua system, whose members go through reflection like any other's: the functions behind them.
    int implementations = LUA_NOREF;

    /// Null when there is none.
    const Field* FindField(StringView name) const {
        const auto found = desc->kind == Kind::Struct ? places.find(name) : places.end();
        return found == places.end() ? nullptr : &fields[found->second];
    }
    bool IsSequence() const { return desc->kind >= Kind::FixedArray; }
    bool IsCompound() const { return desc->kind >= Kind::Struct; }
};

class Vm;

struct ModuleType {
    Vm& vm;
    const Type& type;
    String group, after;
    ScriptType table;
};

class Vm : public State {
public:
    Vm(const HostContext& hostContext, const Settings& hostSettings);
    ~Vm();

    static Vm& Of(lua_State* L) { return static_cast<Vm&>(State::Of(L)); }

    /// Runs every script, which declares its types.
    Result<> Load(Span<const Chunk> chunks);

    const Type& TypeFor(const TypeDesc& desc) { return Learn(desc); }
    /// By a name such as "float", "game.Ball" or "xg::Vec3". Null when there is none.
    const Type* FindType(StringView name);
    Result<const Type*> ExpectType(StringView name);
    Type& Learn(const TypeDesc& desc);
    const std::deque<Type>& Types() const { return types; }

    /// Call it before giving a script anything that depends on the state of the game. What an Init sets after that
    /// is no constant, so no patch replaces it.
    void NoteRead(lua_State* L) {
        if (watchesReads) [[unlikely]]
            NoteFirstRead(L);
    }

    /// In place of that, for a field of the module that is in its Init.
    void NoteOwnFieldRead(lua_State* L);

    const HostContext context;
    const Settings& settings;
    std::deque<ModuleType> moduleTypes;
    std::unordered_map<std::string_view, ModuleType*> moduleTypesByName;
    /// The `self` of each module that has started, as a reference in Lua's registry.
    std::map<ScriptId, int> modules;
    /// Each ends with the module that made it, whenever Lua collects the object that scripts hold.
    std::multimap<ScriptId, Owned<ecs::ObserverId, xg_ecs_observer_destroy>> observers;

    /// What is on `self` besides the fields.
    const std::unique_ptr<Kept> kept;

    bool isLoading = true, isDrawing = false, watchesReads = false;
    /// The module whose code runs, and the one inside its Init.
    ScriptId running{}, starting{};
    /// For the top level of scripts, which has no module, and for Draw, which must leave its module's stream alone.
    Random spareRandom;
    lua_Number pendingExponent = 0;
    /// Metatables, as references in Lua's registry.
    int objectMeta = LUA_NOREF, finalizedObjectMeta = LUA_NOREF, typeMeta = LUA_NOREF, queryMeta = LUA_NOREF;
    int observerMeta = LUA_NOREF, startingMeta = LUA_NOREF;
    /// The first few rows of running queries each have a slot, and a metatable that knows it. That saves a call into
    /// Lua's library at every use of a field.
    static constexpr size_t kRowSlots = 4;
    Object* rows[kRowSlots] = {};
    int rowMetas[kRowSlots] = {};
    std::vector<Object*> runningRows;
    /// Weak tables, as references in Lua's registry: see parts.cpp and order.cpp.
    int parts = LUA_NOREF, walks = LUA_NOREF;
    uint64_t callOfWalks = 0;
    /// Entries of the pools that this Vm has made, and whose ids cannot have been copied since. Their items can be
    /// written with no thought for older versions. Whatever may copy an id must empty this.
    std::vector<uint32_t> unsharedLists;
    /// A module of another language may call a Lua system from any thread.
    std::recursive_mutex lock;

private:
    void NoteFirstRead(lua_State* L);

    std::deque<Type> types;
    /// Each library has its own description of a type such as Vec3, so those with a name go by it.
    std::map<std::string, Type*, std::less<>> typesByName;
    std::map<const TypeDesc*, Type*> typesByAddress;
};

/// The engine's way into a Vm, on behalf of a module. It leaves the stack as it found it.
class Entry {
public:
    Entry(Vm& entered, ScriptId module)
        : guard(entered.lock), vm(entered), L(vm.Thread()), top(lua_gettop(L)),
          outer(std::exchange(vm.running, module)) {
        lua_checkstack(L, 2 * LUA_MINSTACK);
        vm.unsharedLists.clear();
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
        lua_settop(L, top);
        vm.running = outer;
        vm.unsharedLists.clear();
    }

    operator lua_State*() const { return L; }

private:
    std::lock_guard<std::recursive_mutex> guard;
    Vm& vm;
    lua_State* L;
    int top;
    ScriptId outer;
};

/// Makes a lua_CFunction of one that returns how many results it pushed, or a failure.
template <Result<int> (*kWork)(Vm&, lua_State*)>
int Native(lua_State* L) {
    return State::RunNative(L, [L] {
        Result<int> results = kWork(Vm::Of(L), L);
        Vm::Of(L).unsharedLists.clear();
        return results;
    });
}

/// The same for work that runs no code of the engine's or the game's that might copy a component.
template <Result<int> (*kWork)(Vm&, lua_State*)>
int Contained(lua_State* L) {
    return State::RunNative(L, [L] { return kWork(Vm::Of(L), L); });
}

/// Adds them to the table on top of the stack.
void AddFunctions(lua_State* L, std::initializer_list<luaL_Reg> functions);
/// Returns a reference to a metatable that scripts cannot get at.
int MakeMetatable(lua_State* L, const char* name, std::initializer_list<luaL_Reg> functions);
/// Returns a reference. The mode is that of __mode.
int MakeWeakTable(lua_State* L, const char* mode);

// Each adds its functions to the table on top of the stack, which sandbox.lua and prelude.lua receive.
void OpenLibrary(Vm& vm, lua_State* L);
void OpenOrder(Vm& vm, lua_State* L);
void OpenObjects(Vm& vm, lua_State* L);
void OpenArrays(Vm& vm, lua_State* L);
void OpenTypes(Vm& vm, lua_State* L);
void OpenEntities(Vm& vm, lua_State* L);
void OpenQueries(Vm& vm, lua_State* L);
void OpenModules(Vm& vm, lua_State* L);
void OpenObservers(Vm& vm, lua_State* L);
void OpenSystems(Vm& vm, lua_State* L);
void OpenKept(Vm& vm, lua_State* L);

/// Once the scripts have run: fills in a module type's table from the functions that they gave it.
void FinishModuleType(ModuleType& module, lua_State* L);

/// The engine's API and the project's types, for the Lua language server.
String DescribeForEditors(Vm& vm);

} // namespace xg::lua
