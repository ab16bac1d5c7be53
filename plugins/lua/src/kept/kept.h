// The state that scripts keep on `self` outside declared fields: who owns it, and what each Init left there.
// capture.cpp and restore.cpp make a snapshot section of it.
#pragma once

#include "../objects.h"
#include "origins.h"

#include <xg/reflect/snapshot_section.h>

#include <functional>
#include <optional>
#include <set>

namespace xg::lua {

namespace stored {
struct State;
}

/// How a snapshot can hold a Lua value.
enum class Form : uint8_t {
    Plain,     ///< nil, a boolean, a number or a string
    Table,     ///< by its contents
    Value,     ///< a struct or array that Lua owns, by its contents
    Part,      ///< a field or item, by the way to it
    Reference, ///< a module, system, component, resource or type, by its id or name
    Coroutine, ///< only as one that has ended
    Opaque,    ///< only by its origin
};

/// A key that Init set before it had read anything of the game but its module's fields.
struct Constant {
    uint64_t fingerprint = 0;
    /// It may depend on those fields, so the same code may give it another value when Init runs again.
    bool isDerived = false;
};

/// The `self` of a module or a system.
struct Owner {
    Owner(OriginMap& all, const OwnerId& id) : made(all, Maker::Init, id) {}

    Origins made;
    /// References in Lua's registry. The first is the table of the keys of `self`. The second leads from that table,
    /// and from each table and Value in `made`, to a shallow copy of it as Init left it; and from a copy to its
    /// metatable.
    int keys = LUA_NOREF, copies = LUA_NOREF;
    std::map<std::string, Constant, std::less<>> constants;
    /// Until Init succeeds, a restore has nothing to merge with, and what Init would make is missing.
    bool hasStarted = false;
    bool awaitsMerge = false;
    /// It only holds the state of a disabled module or its system, which no script can reach.
    bool isStandIn = false;
};

/// Finds out when something that the top level of a script made, and no snapshot holds, has changed.
class FileLocals {
public:
    /// A table or a Value.
    void WatchContents(lua_State* L, Origin origin);
    void WatchUpvalue(lua_State* L, Origin function, int upvalue, String name);
    void WatchGlobal(lua_State* L, StringView name);
    /// Warns of each change once. Large tables are shared out between the calls, so that none takes long.
    void CheckSome(lua_State* L);
    /// Looks at what the last call had no time for.
    void CheckRest(lua_State* L);

private:
    struct Watched {
        Origin origin; ///< none for a global
        int upvalue = 0;
        String name;
        uint64_t hash = 0;
        size_t entries = 1;
        bool hasChanged = false;
    };

    void Check(lua_State* L, Watched& watched);

    std::vector<Watched> variables, contents;
    size_t next = 0, warnings = 0;
    ptrdiff_t allowance = 0;
    bool isBehind = false;
};

class Kept {
public:
    explicit Kept(Vm& running) : vm(running) {}

    // What the scripts and the data files make.

    /// Before any script runs.
    void BeginLoading(Span<const Chunk> chunks);
    /// Takes the table of what each script returned from the top of the stack.
    void EndLoading(lua_State* L);
    /// The table of a data file is on top of the stack, and stays there. It and the tables in it are stored by name.
    void AddFile(lua_State* L, StringView name, uint64_t hash);
    /// Pushes the table of a data file, after AddFile if it is new. The name comes from a snapshot.
    std::function<Result<>(lua_State* L, StringView name)> pushFile;

    // Modules and systems.

    /// The module's `self` is on top of the stack, and stays there.
    void BeginInit(lua_State* L, ScriptId module);
    void EndInit(lua_State* L, bool hasSucceeded);
    /// Init is about to read something that may differ when it runs again.
    void NoteRead(lua_State* L);
    /// The same for a field of its own module.
    void NoteOwnFieldRead(lua_State* L);
    /// Names a function or coroutine that Init has made, though `self` may not lead to it.
    void NoteMade(lua_State* L, int index, StringView what);
    /// The module's `self` is on top of the stack, and stays there.
    void RemoveModule(lua_State* L, ScriptId module);
    void AddSystem(lua_State* L, const OwnerId& id, const void* fields);
    void RemoveSystem(lua_State* L, const void* fields);
    /// Pushes the table of the other keys of a Lua system, or returns false.
    bool PushSystemKeys(lua_State* L, const void* fields) const;
    /// Warns once if the new key looks like a misspelt field.
    void CheckSpelling(const Type& type, StringView key);

    // The snapshot section. See capture.cpp and restore.cpp.

    Result<> Capture(const SnapshotWriter& writer);
    Result<> Prepare(const SnapshotReader& reader);
    Result<> Commit(const SnapshotReader& reader);
    /// Walks all the state, and stores nothing. It names the functions that Inits have put in others' tables, and
    /// keeps the texts and lists of Values through the pools' next sweep.
    void Survey(lua_State* L);

    // For the files of this folder.

    Form FormOf(lua_State* L, int index) const;
    Origin OriginOf(lua_State* L, int index) const;
    /// Pushes what coroutines.lua or xg.Transient has noted of a value, and returns its type.
    int PushNote(lua_State* L, int index) const;
    bool HasEnded(lua_State* L, int coroutine) const;
    /// Whether a key that Init gave this value can be left out of snapshots, since Init will give it the same again.
    bool IsRemade(lua_State* L, const Owner& owner, StringView key, int index) const;
    /// Of a value and all that it leads to. None if an entity or actor may be among that.
    std::optional<uint64_t> Fingerprint(lua_State* L, int index) const;
    /// The module whose Init made the function, if it is still there.
    Owner* MakerOf(lua_State* L, int function);
    /// For a function that has a maker and no origin.
    void NameStray(lua_State* L, int function);
    /// Pushes the copy of `self` as Init left it. It is made if there is none.
    void PushInitialKeys(lua_State* L, Owner& owner);
    /// If the value on top of the stack is a module that has been made again, replaces it by the new one.
    void Revive(lua_State* L) const;
    /// Takes the table of its keys from the top of the stack.
    Owner& AddOwner(lua_State* L, const OwnerId& id);
    void RemoveOwner(lua_State* L, const OwnerId& id);

    Vm& vm;
    OriginMap origins;
    Origins loaded{origins, Maker::Scripts, {}};
    std::map<std::string, Origins, std::less<>> files;
    std::map<OwnerId, Owner> owners;
    FileLocals locals;
    /// A restore has put back the copy that such an observer keeps on `self`. Its next poll reports as removed what
    /// that copy holds, and not what the abandoned game did.
    std::map<ecs::ObserverId, Array<Entity>> owedRemovals;
    /// A hash of each data file that is loaded, and under the empty name one of the scripts.
    std::map<std::string, uint64_t, std::less<>> content;
    /// Tables up to this age are the host's own.
    uint64_t hostAge = 0;
    /// References in Lua's registry: a weak table (see PushNote), and a function of coroutines.lua.
    int notes = LUA_NOREF, makeEnded = LUA_NOREF;

private:
    /// The ages of all that one Init made, with the Inits that ran inside it.
    struct Period {
        uint64_t end = UINT64_MAX;
        uint64_t outer = 0;
        ScriptId module{}; ///< None once it has gone
    };
    struct RunningInit {
        uint64_t start = 0;
        std::vector<OwnerId> owners; ///< the module, and the systems that it has registered
        std::vector<std::pair<String, int>> made;
        bool hasReadFields = false, hasRead = false;
    };

    void FindConstants(lua_State* L, const RunningInit& init);
    void ForgetPeriod(ScriptId module);

    std::map<uint64_t, Period> periods; ///< by their starts
    std::map<ScriptId, uint64_t> periodStarts;
    std::vector<RunningInit> inits;
    std::unordered_map<const void*, Owner*> systems; ///< by their fields
    std::set<std::pair<const Type*, uint64_t>> checkedKeys;
    /// A weak table, from the `self` of each module that has gone to its id.
    int formerIds = LUA_NOREF;
    /// The count of jumps at the last capture, unless an owner has come or gone since.
    std::optional<uint64_t> jumpsAtCapture;
    std::shared_ptr<stored::State> prepared;
};

/// The value of a table, a function or the like is its address.
uint64_t HashOf(lua_State* L, int index);
/// Of the keys and values of a table, or of the fields of a Value. Adds how many there are to `entries`.
uint64_t HashOfContents(lua_State* L, int index, size_t& entries);

/// The name under which a snapshot holds a type.
String StoredNameOf(const Type& type);
/// Whether a copy of it makes sense by itself, as that of a system does not.
bool CanBeStored(const Type& type);

} // namespace xg::lua
