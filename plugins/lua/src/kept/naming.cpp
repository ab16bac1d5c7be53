#include "naming.h"

#include "entries.h"

#include <unordered_set>

namespace xg::lua {
namespace {

/// Breadth first, so that a thing's origin is a short way to it.
class NamingWalk {
public:
    NamingWalk(Kept& state, lua_State* thread, Origins& list) : kept(state), L(thread), into(list) {}
    virtual ~NamingWalk() = default;

    /// Takes the thing from the top of the stack. Returns false if another has that place.
    bool Reach(uint32_t parent, StringView step) {
        const Form form = kept.FormOf(L, -1);
        const bool hasIdentity = form != Form::Plain && form != Form::Reference;
        const bool isFree = !hasIdentity || into.Find(parent, step) == Origins::kNone;
        if (hasIdentity && isFree) {
            const Origin known = kept.OriginOf(L, -1);
            const bool isNew = !known && IsMine(form);
            if (isNew || (known && (into.maker != Maker::Init || known.list->maker == Maker::Init))) {
                const uint32_t place = into.FindOrAdd(parent, step);
                into.Put(L, place, -1);
                if (isNew) queue.push_back(place);
            }
        }
        lua_pop(L, 1);
        return isFree;
    }

    void ReachEntries(uint32_t place, int table) {
        const Entries entries(kept, L, table);
        for (size_t at = 0, unnamed = 0; at < entries.size(); ++at) {
            entries.Push(at);
            const bool hasPlainKey = kept.FormOf(L, -2) == Form::Plain;
            if (hasPlainKey && kept.FormOf(L, -1) == Form::Plain) {
                lua_pop(L, 2);
                continue;
            }
            if (const String row = RowStep(); !row.empty() && into.Find(place, row) == Origins::kNone) {
                lua_pushvalue(L, -1);
                Reach(place, row);
            }
            const String step = StepFor(L, -2);
            unnamed += step.empty();
            Reach(place, step.empty() ? Format("[key {}]", unnamed) : step);
            Reach(place, hasPlainKey ? String() : Format("<key {}>", unnamed));
        }
    }

    void Finish() {
        for (size_t at = 0; at < queue.size(); ++at) {
            const uint32_t place = queue[at];
            into.Push(L, place);
            const int thing = lua_gettop(L);
            const Form form = kept.FormOf(L, thing);
            if (form == Form::Table || form == Form::Value) NoteContents(place, thing);
            if (form == Form::Table) ReachEntries(place, thing);
            if (form == Form::Table && lua_getmetatable(L, thing)) Reach(place, "<metatable>");
            if (lua_isfunction(L, thing) && !lua_iscfunction(L, thing)) ReachUpvalues(place, thing);
            lua_settop(L, thing - 1);
        }
        queue.clear();
    }

protected:
    /// Of the thing on top of the stack, which has no origin.
    virtual bool IsMine(Form) { return true; }
    virtual void NoteContents(uint32_t place, int) { kept.locals.WatchContents(L, {&into, place}); }
    /// Takes its value from the top of the stack.
    virtual void ReachUpvalue(uint32_t function, int, int, StringView, StringView name) {
        Reach(function, Format("<{}>", name));
    }

    Kept& kept;
    lua_State* L;
    Origins& into;

private:
    /// An item of a list goes by its id or name, if it has one, so that a patch may put others before it. Its key and
    /// itself are on top of the stack.
    String RowStep() const {
        if (into.maker == Maker::Init || !lua_isinteger(L, -2) || !lua_istable(L, -1)) return {};
        String step;
        for (const StringView key : {"NAME", "Name", "name", "ID", "Id", "id"}) {
            if (GetRaw(L, -1, key) == LUA_TSTRING) step = Format("[{} = {}]", key, ToText(L, -1));
            if (lua_isinteger(L, -1)) step = Format("[{} = {}]", key, lua_tointeger(L, -1));
            lua_pop(L, 1);
        }
        return step;
    }

    void ReachUpvalues(uint32_t place, int function) {
        lua_Debug info;
        lua_pushvalue(L, function);
        lua_getinfo(L, ">S", &info);
        const StringView source = info.source;
        for (int upvalue = 1; const char* name = lua_getupvalue(L, function, upvalue); ++upvalue) {
            if (!source.StartsWith("=xg.")) {
                ReachUpvalue(place, function, upvalue, source.Slice(1), name);
            } else if (lua_isfunction(L, -1) && !lua_iscfunction(L, -1)) {
                Reach(place, Format("<{}>", name)); // the host's own Lua may hold a script's, as an ECS system does
            } else {
                lua_pop(L, 1);
            }
        }
    }

    std::vector<uint32_t> queue;
};

class LoadedWalk : public NamingWalk {
public:
    using NamingWalk::NamingWalk;

private:
    void NoteContents(uint32_t place, int thing) override {
        if (AgeOf(L, thing) > kept.hostAge) NamingWalk::NoteContents(place, thing);
    }

    /// A local goes by its file and name, whichever function uses it.
    void ReachUpvalue(uint32_t place, int function, int upvalue, StringView file, StringView name) override {
        if (name != "_ENV" && variables.insert(lua_upvalueid(L, function, upvalue)).second) {
            const String local = Format("{}:{}", file, name);
            kept.locals.WatchUpvalue(L, {&into, place}, upvalue, local);
            lua_pushvalue(L, -1);
            if (!Reach(Origins::kRoot, local)) return NamingWalk::ReachUpvalue(place, function, upvalue, file, name);
        }
        lua_pop(L, 1);
    }

    std::unordered_set<const void*> variables;
};

class InitWalk : public NamingWalk {
public:
    InitWalk(Kept& state, lua_State* thread, Owner& self, uint64_t firstAge)
        : NamingWalk(state, thread, self.made), owner(self), start(firstAge) {}

    void NoteContents(uint32_t, int thing) override {
        if (owner.copies == LUA_NOREF) owner.copies = NewTableReference(L);
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.copies);
        const int copies = lua_gettop(L);
        lua_pushvalue(L, thing);
        if (const Object* value = ToUserdata<Object>(L, thing)) {
            if (PushCopyOf(*value)) lua_rawset(L, copies);
        } else {
            lua_createtable(L, static_cast<int>(lua_rawlen(L, thing)), 0);
            const int copy = lua_gettop(L);
            CopyEntries(L, thing, copy);
            lua_pushvalue(L, copy);
            if (lua_getmetatable(L, thing)) lua_rawset(L, copies);
            lua_settop(L, copy);
            lua_rawset(L, copies);
        }
        lua_settop(L, copies - 1);
    }

private:
    bool IsMine(Form form) override {
        if (lua_iscfunction(L, -1) || lua_islightuserdata(L, -1)) return true; // these have no age
        if (form == Form::Part || AgeOf(L, -1) <= start) return false;
        const Owner* maker = lua_isfunction(L, -1) ? kept.MakerOf(L, -1) : &owner;
        return maker && maker->made.id.module == into.id.module;
    }

    bool PushCopyOf(const Object& value) const {
        const Result<Object*> copy = PushNew(kept.vm, L, *value.type);
        if (copy) CopyIntoLua(kept.vm, L, *value.type, (*copy)->address, value.address);
        return static_cast<bool>(copy);
    }

    Owner& owner;
    uint64_t start;
};

/// A save could otherwise name one of these in place of a callback.
bool ReachesOutside(StringView global) {
    return StringView(" io os debug package require dofile loadfile load collectgarbage ")
        .Contains(Format(" {} ", global));
}

} // namespace

void NameLoadedThings(Kept& kept, lua_State* L, int results) {
    const int top = lua_gettop(L);
    Origins& loaded = kept.loaded;
    LoadedWalk walk(kept, L, loaded);
    lua_pushglobaltable(L);
    const int globals = lua_gettop(L);
    loaded.Put(L, loaded.FindOrAdd(Origins::kRoot, "_G"), globals);

    for (const int table : {results, globals}) {
        const Entries entries(kept, L, table);
        for (size_t at = 0; at < entries.size(); ++at) {
            entries.Push(at);
            const StringView name = ToText(L, -2);
            if (table == results) {
                walk.Reach(Origins::kRoot, Format("require(\"{}\")", name));
            } else if (name.empty() || (ReachesOutside(name) && AgeOf(L, -1) <= kept.hostAge)) {
                lua_pop(L, 1);
            } else {
                kept.locals.WatchGlobal(L, name);
                walk.Reach(Origins::kRoot, name);
            }
            lua_pop(L, 1);
        }
    }

    std::map<std::string, int> members;
    for (const Type& type : kept.vm.Types()) {
        if (type.desc->kind != Kind::Struct) continue;
        members.emplace(Format("the type {}", NameOf(*type.desc)).c_str(), type.members);
        if (type.implementations != LUA_NOREF)
            members.emplace(Format("the system {}", NameOf(*type.desc)).c_str(), type.implementations);
    }
    for (const auto& [name, table] : members) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, table);
        walk.ReachEntries(loaded.FindOrAdd(Origins::kRoot, name), lua_gettop(L));
        lua_pop(L, 1);
    }
    walk.Finish();
    lua_settop(L, top);
}

void NameFileTables(Kept& kept, lua_State* L, Origins& file) {
    NamingWalk walk(kept, L, file);
    lua_pushvalue(L, -1);
    walk.Reach(Origins::kRoot, file.id.name);
    walk.Finish();
}

void NameWhatInitMade(Kept& kept, lua_State* L, Owner& owner, uint64_t start,
                      Span<const std::pair<String, int>> others) {
    InitWalk walk(kept, L, owner, start);
    lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
    if (const int keys = lua_gettop(L); !IsEmptyTable(L, keys)) {
        walk.NoteContents(Origins::kRoot, keys);
        walk.ReachEntries(Origins::kRoot, keys);
    }
    lua_pop(L, 1);
    walk.Finish();

    std::map<std::string_view, size_t> counts;
    for (const auto& [what, reference] : others) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
        walk.Reach(Origins::kRoot, Format("<{} {}>", what, ++counts[what.View()]));
    }
    walk.Finish();
}

} // namespace xg::lua
