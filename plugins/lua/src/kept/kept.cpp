#include "kept.h"

#include "naming.h"

#include <xg/base/log.h>
#include <xg/reflect/binary.h>
#include <xg/runtime/host_support.h>

#include <unordered_set>

namespace xg::lua {
namespace {

uint64_t Mix(uint64_t bits) { return Random{bits}.Next(); }

Result<int> MarkTransient(Vm& vm, lua_State* L) {
    if (!lua_istable(L, 1)) return Fail(Code::InvalidArgument, "xg.Transient takes a table, not {}", NameOf(L, 1));
    lua_settop(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.kept->notes);
    lua_pushvalue(L, 1);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return 1;
}

Result<int> CountJumps(Vm& vm, lua_State* L) {
    lua_pushinteger(L, static_cast<lua_Integer>(*xg_scripts_jump_count(vm.context.scripts)));
    return 1;
}

/// The module that is in its Init, true at the top level of a script, and otherwise nothing.
Result<int> Starting(Vm& vm, lua_State* L) {
    if (vm.isLoading) {
        lua_pushboolean(L, true);
    } else if (vm.starting != ScriptId()) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, vm.modules.at(vm.starting));
    } else {
        lua_pushnil(L);
    }
    return 1;
}

Result<int> NoteCoroutine(Vm& vm, lua_State* L) {
    vm.kept->NoteMade(L, 1, "coroutine");
    return 0;
}

/// (module, whether)
Result<int> RestartAtJumps(Vm& vm, lua_State* L) {
    if (const Result<ScriptId> module = ToSelf(L))
        xg_script_restart_at_jumps(vm.context.scripts, *module, lua_toboolean(L, 2));
    return 0;
}

} // namespace

uint64_t HashOf(lua_State* L, int index) {
    const int type = lua_type(L, index);
    uint64_t bits = reinterpret_cast<uintptr_t>(lua_topointer(L, index));
    if (type == LUA_TSTRING) bits = HashName(ToText(L, index));
    if (type == LUA_TBOOLEAN) bits = static_cast<uint64_t>(lua_toboolean(L, index));
    if (type == LUA_TNUMBER) bits = BitCast<uint64_t>(lua_tonumber(L, index)) + Mix(lua_tointeger(L, index));
    // A restore may make a module, or the view of a system, again.
    const Object* object = ToUserdata<Object>(L, index);
    if (object && object->key && (object->place == Place::Own || object->place == Place::System))
        bits = Mix(object->key) + reinterpret_cast<uintptr_t>(object->type);
    return Mix(Mix(bits) + static_cast<uint64_t>(type));
}

uint64_t HashOfContents(lua_State* L, int index, size_t& entries) {
    if (const Object* value = ToUserdata<Object>(L, index)) {
        const TypeDesc& type = *value->type->desc;
        if (value->place != Place::Own && value->place != Place::Loose) return 0;
        if (HasAny(type.flags, TypeFlags::Trivial)) return HashName(AsText(Bytes(value->address, type.size)));
        Array<uint8_t> packed;
        xg_binary_pack(&type, value->address, Vm::Of(L).context.pools, &packed);
        return HashName(AsText(packed));
    }
    index = lua_absindex(L, index);
    uint64_t sum = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), ++entries) sum += Mix(3 * HashOf(L, -2) + HashOf(L, -1));
    if (!lua_getmetatable(L, index)) return sum;
    sum += HashOf(L, -1);
    lua_pop(L, 1);
    return sum;
}

String StoredNameOf(const Type& type) {
    const TypeDesc& desc = *type.desc;
    if (desc.kind == Kind::Struct || desc.kind == Kind::Enum) return desc.name;
    return Format("{} {} {}", NameOf(desc), desc.kind, desc.count);
}

bool CanBeStored(const Type& type) {
    const TypeDesc& desc = *type.desc;
    const bool isSystem = !desc.methods.empty() && (desc.prototype || desc.fields.empty());
    return type.IsCompound() && type.role != Role::System && !isSystem;
}

void Kept::BeginLoading(Span<const Chunk> chunks) {
    hostAge = vm.TakeAge();
    uint64_t& hash = content[""];
    for (const Chunk& chunk : chunks) hash = Mix(hash + HashName(chunk.bytecode));
}

void Kept::EndLoading(lua_State* L) {
    NameLoadedThings(*this, L, lua_gettop(L));
    lua_pop(L, 1);
}

void Kept::AddFile(lua_State* L, StringView name, uint64_t hash) {
    const std::string key(name);
    const auto [file, isNew] = files.try_emplace(key, origins, Maker::File, OwnerId{{}, key});
    if (!isNew || !lua_checkstack(L, LUA_MINSTACK)) return;
    content[key] = hash;
    NameFileTables(*this, L, file->second);
    // As keys, its tables must have the same order whenever the file is loaded. The sign puts them before all others.
    constexpr int kPlaceBits = 28;
    const uint64_t firstAge = (HashName(name) << kPlaceBits) | uint64_t{1} << 63;
    for (uint32_t place = 1; file->second.Push(L, place) != LUA_TNIL; ++place) {
        if (lua_istable(L, -1) && OriginOf(L, -1).list == &file->second) SetAge(L, -1, firstAge + place);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

Owner& Kept::AddOwner(lua_State* L, const OwnerId& id) {
    RemoveOwner(L, id);
    Owner& owner = owners.try_emplace(id, origins, id).first->second;
    owner.keys = luaL_ref(L, LUA_REGISTRYINDEX);
    return owner;
}

void Kept::RemoveOwner(lua_State* L, const OwnerId& id) {
    jumpsAtCapture.reset();
    const auto found = owners.find(id);
    if (found == owners.end()) return;
    Owner& owner = found->second;
    owner.made.Clear(L);
    luaL_unref(L, LUA_REGISTRYINDEX, owner.keys);
    luaL_unref(L, LUA_REGISTRYINDEX, owner.copies);
    owners.erase(found);
}

void Kept::BeginInit(lua_State* L, ScriptId module) {
    lua_getiuservalue(L, -1, kCompanion);
    AddOwner(L, {module});
    ForgetPeriod(module);
    const uint64_t start = periodStarts[module] = vm.TakeAge();
    periods[start] = {.outer = inits.empty() ? 0 : inits.back().start, .module = module};
    inits.push_back({.start = start, .owners = {{module}}});
    vm.watchesReads = true;
}

void Kept::FindConstants(lua_State* L, const RunningInit& init) {
    lua_checkstack(L, LUA_MINSTACK);
    for (const OwnerId& id : init.owners) {
        const auto owner = owners.find(id);
        if (owner == owners.end()) continue;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner->second.keys);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (ToUserdata<Object>(L, -1) && FormOf(L, -1) == Form::Reference) continue;
            const std::optional<uint64_t> fingerprint = Fingerprint(L, -1);
            if (!fingerprint) continue;
            const auto [constant, isNew] = owner->second.constants.try_emplace(std::string(ToText(L, -2)));
            if (isNew || constant->second.fingerprint != *fingerprint)
                constant->second = {*fingerprint, init.hasReadFields};
        }
        lua_pop(L, 1);
    }
}

void Kept::NoteRead(lua_State* L) {
    vm.watchesReads = false;
    for (RunningInit& init : inits) // all of them, since a child may write to its parent's tables
        if (!std::exchange(init.hasRead, true)) FindConstants(L, init);
}

void Kept::NoteOwnFieldRead(lua_State* L) {
    RunningInit& own = inits.back();
    if (own.hasReadFields) return;
    for (RunningInit& init : inits) {
        if (!init.hasRead) FindConstants(L, init);
        init.hasRead |= &init != &own;
    }
    own.hasReadFields = true;
}

void Kept::NoteMade(lua_State* L, int index, StringView what) {
    if (inits.empty() || OriginOf(L, index)) return;
    lua_pushvalue(L, index);
    inits.back().made.emplace_back(what, luaL_ref(L, LUA_REGISTRYINDEX));
}

void Kept::EndInit(lua_State* L, bool hasSucceeded) {
    const RunningInit init = std::move(inits.back());
    inits.pop_back();
    vm.watchesReads = !inits.empty() && !inits.back().hasRead;
    periods[init.start].end = vm.TakeAge();
    if (!init.hasRead && hasSucceeded) FindConstants(L, init);

    for (const OwnerId& id : init.owners) {
        const auto found = owners.find(id);
        if (found == owners.end()) continue;
        Owner& owner = found->second;
        owner.hasStarted = hasSucceeded;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        if (!hasSucceeded) ClearTable(L, -1); // what a failed Init has left is not state
        std::erase_if(owner.constants, [&](const auto& constant) {
            if (!init.hasRead && !init.hasReadFields) return false;
            GetRaw(L, -1, constant.first);
            const bool hasChanged = Fingerprint(L, -1) != constant.second.fingerprint;
            lua_pop(L, 1);
            return hasChanged;
        });
        lua_pop(L, 1);
        Span<const std::pair<String, int>> others;
        if (id.name.empty()) others = init.made;
        if (hasSucceeded) NameWhatInitMade(*this, L, owner, init.start, others);
    }
    for (const auto& [what, reference] : init.made) luaL_unref(L, LUA_REGISTRYINDEX, reference);
}

/// A period stays while the one around it does. Otherwise its functions would pass for those of the outer Init.
void Kept::ForgetPeriod(ScriptId module) {
    const auto start = periodStarts.extract(module);
    if (!start) return;
    auto period = periods.find(start.mapped());
    period->second.module = ScriptId();
    const uint64_t end = period->second.end;
    while (period != periods.end() && period->first < end) {
        const bool isNeeded = period->second.module != ScriptId() || periods.contains(period->second.outer);
        if (isNeeded && period->first == start.mapped()) return;
        period = isNeeded ? std::next(period) : periods.erase(period);
    }
}

void Kept::RemoveModule(lua_State* L, ScriptId module) {
    if (formerIds == LUA_NOREF) formerIds = MakeWeakTable(L, "k");
    lua_rawgeti(L, LUA_REGISTRYINDEX, formerIds);
    lua_pushvalue(L, -2);
    lua_pushinteger(L, static_cast<lua_Integer>(module));
    lua_rawset(L, -3);
    lua_pop(L, 1);
    RemoveOwner(L, {module});
    ForgetPeriod(module);
}

void Kept::Revive(lua_State* L) const {
    if (formerIds == LUA_NOREF || !ToUserdata<Object>(L, -1)) return;
    const int value = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, formerIds);
    lua_pushvalue(L, value);
    lua_rawget(L, -2);
    const auto module = vm.modules.find(static_cast<ScriptId>(lua_tointeger(L, -1)));
    if (module != vm.modules.end()) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, module->second);
        lua_replace(L, value);
    }
    lua_settop(L, value);
}

void Kept::AddSystem(lua_State* L, const OwnerId& id, const void* fields) {
    if (const auto old = owners.find(id); old != owners.end() && !old->second.isStandIn)
        std::erase_if(systems, [&](const auto& system) { return system.second == &old->second; });
    lua_newtable(L);
    Owner& owner = *(systems[fields] = &AddOwner(L, id));
    owner.hasStarted = inits.empty();
    if (!inits.empty()) inits.back().owners.push_back(id);
}

void Kept::RemoveSystem(lua_State* L, const void* fields) {
    if (const auto system = systems.extract(fields)) RemoveOwner(L, OwnerId(system.mapped()->made.id));
}

bool Kept::PushSystemKeys(lua_State* L, const void* fields) const {
    const auto system = systems.find(fields);
    if (system != systems.end()) lua_rawgeti(L, LUA_REGISTRYINDEX, system->second->keys);
    return system != systems.end();
}

void Kept::CheckSpelling(const Type& type, StringView key) {
    constexpr size_t kMostKeysChecked = 10'000; // a script may use `self` as a dictionary
    if (type.fields.empty() || checkedKeys.size() == kMostKeysChecked) return;
    if (!checkedKeys.emplace(&type, HashName(key)).second || !inits.empty()) return;
    std::vector<StringView> names;
    for (const FieldDesc& field : type.desc->fields) names.push_back(field.name);
    if (const size_t nearest = xg_name_nearest(key, names); nearest != SIZE_MAX)
        LogWarning(R"({} has a new key "{}"; did you mean its field "{}"?)", NameOf(*type.desc), key, names[nearest]);
}

int Kept::PushNote(lua_State* L, int index) const {
    index = lua_absindex(L, index);
    lua_rawgeti(L, LUA_REGISTRYINDEX, notes);
    lua_pushvalue(L, index);
    const int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type;
}

bool Kept::HasEnded(lua_State* L, int coroutine) const {
    const int top = lua_gettop(L);
    if (PushNote(L, coroutine) == LUA_TTHREAD) PushNote(L, -1);
    const bool hasEnded = lua_isboolean(L, -1);
    lua_settop(L, top);
    return hasEnded;
}

Form Kept::FormOf(lua_State* L, int index) const {
    const int type = lua_type(L, index);
    if (type == LUA_TTABLE || type == LUA_TFUNCTION) {
        const bool isNoted = PushNote(L, index) != LUA_TNIL;
        lua_pop(L, 1);
        if (type == LUA_TTABLE) return isNoted ? Form::Opaque : Form::Table;
        return isNoted ? Form::Coroutine : Form::Opaque;
    }
    if (type == LUA_TTHREAD) return Form::Coroutine;
    if (!lua_isuserdata(L, index)) return Form::Plain;
    const Object* object = ToUserdata<Object>(L, index);
    if (!object) return ToUserdata<TypeHandle>(L, index) ? Form::Reference : Form::Opaque;
    switch (object->place) {
    case Place::Own: return object->key ? Form::Reference : CanBeStored(*object->type) ? Form::Value : Form::Opaque;
    case Place::Loose: return CanBeStored(*object->type) ? Form::Value : Form::Opaque;
    case Place::Field:
    case Place::Item: return Form::Part;
    case Place::Row: return Form::Opaque;
    default: return Form::Reference;
    }
}

Origin Kept::OriginOf(lua_State* L, int index) const {
    const auto found = origins.find(lua_topointer(L, index));
    return found == origins.end() ? Origin() : found->second;
}

bool Kept::IsRemade(lua_State* L, const Owner& owner, StringView key, int index) const {
    const Form form = FormOf(L, index);
    if (form == Form::Plain) return false;
    const Object* object = ToUserdata<Object>(L, index);
    if (form == Form::Reference && object) return object->place != Place::Component;
    const Origin origin = OriginOf(L, index);
    // An Init that has read the game may pick another of these when it runs again.
    if (form == Form::Reference || (origin && origin.list->maker != Maker::Init)) {
        const auto constant = owner.constants.find(std::string_view(key));
        return constant != owner.constants.end() && !constant->second.isDerived;
    }
    // Another module's Init may run again while this one does not.
    if (!origin || origin.list->id.module != owner.made.id.module) return false;
    return form == Form::Opaque || (form == Form::Coroutine && !HasEnded(L, index));
}

std::optional<uint64_t> Kept::Fingerprint(lua_State* L, int index) const {
    const int top = lua_gettop(L), queue = top + 1;
    index = lua_absindex(L, index);
    uint64_t sum = HashOf(L, index);
    bool mayHoldId = false;
    std::unordered_set<const void*> seen;
    lua_pushnil(L);
    const auto reach = [&](int value) {
        const Form form = FormOf(L, value);
        // Entities and actors are integers that use their upper half.
        mayHoldId |= lua_isinteger(L, value) && lua_tointeger(L, value) > lua_Integer{UINT32_MAX};
        if (form != Form::Table && form != Form::Value) return;
        const Origin origin = OriginOf(L, value);
        if ((origin && origin.list->maker != Maker::Init) || !seen.insert(lua_topointer(L, value)).second) return;
        lua_pushvalue(L, value);
        if (lua_isnil(L, queue)) {
            lua_newtable(L);
            lua_replace(L, queue);
        }
        lua_rawseti(L, queue, static_cast<lua_Integer>(seen.size()));
    };
    reach(index);
    for (size_t done = 0, entries = 0; done < seen.size() && !mayHoldId; lua_settop(L, queue)) {
        lua_rawgeti(L, queue, static_cast<lua_Integer>(++done));
        sum += Mix(HashOf(L, -1) + HashOfContents(L, -1, entries));
        if (const Object* value = ToUserdata<Object>(L, -1)) {
            mayHoldId |= value->type->mayHoldIds;
            continue;
        }
        for (lua_pushnil(L); lua_next(L, queue + 1); lua_pop(L, 1)) {
            reach(-2);
            reach(-1);
        }
        if (lua_getmetatable(L, queue + 1)) reach(-1);
    }
    lua_settop(L, top);
    return mayHoldId ? std::nullopt : std::optional(sum);
}

Owner* Kept::MakerOf(lua_State* L, int function) {
    const uint64_t age = AgeOf(L, function);
    auto period = periods.upper_bound(age);
    if (period == periods.begin()) return nullptr;
    --period;
    while (period != periods.end() && age >= period->second.end) period = periods.find(period->second.outer);
    const auto owner = period == periods.end() ? owners.end() : owners.find({period->second.module});
    return owner == owners.end() || !owner->second.hasStarted ? nullptr : &owner->second;
}

/// It goes by its line, counted from that of Init where it can be, and by its turn among those from that line.
void Kept::NameStray(lua_State* L, int function) {
    Origins& made = MakerOf(L, function)->made;
    const int top = lua_gettop(L);
    function = lua_absindex(L, function);
    lua_Debug stray, init;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &stray);
    int line = stray.linedefined;
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.modules.at(made.id.module));
    lua_rawgeti(L, LUA_REGISTRYINDEX, ToUserdata<Object>(L, -1)->type->members);
    if (GetRaw(L, -1, "Init") == LUA_TFUNCTION && lua_getinfo(L, ">S", &init))
        if (StringView(init.source) == StringView(stray.source)) line -= init.linedefined;

    const uint32_t site = made.FindOrAdd(Origins::kRoot, Format("<function {}:{}>", StringView(stray.source), line));
    // The first free turn, by doubling and halving, since a loop may have made very many.
    const auto isTaken = [&](size_t turn) {
        const uint32_t place = made.Find(site, Format("[{}]", turn));
        if (place == Origins::kNone) return false;
        const bool holdsOne = made.Push(L, place) != LUA_TNIL;
        lua_pop(L, 1);
        return holdsOne;
    };
    size_t taken = 0, unused = 1;
    while (isTaken(unused)) taken = std::exchange(unused, 2 * unused);
    while (taken + 1 < unused) {
        const size_t middle = (taken + unused) / 2;
        (isTaken(middle) ? taken : unused) = middle;
    }
    made.Put(L, made.FindOrAdd(site, Format("[{}]", unused)), function);
    lua_settop(L, top);
}

void Kept::PushInitialKeys(lua_State* L, Owner& owner) {
    if (owner.copies == LUA_NOREF) owner.copies = NewTableReference(L);
    const int copies = lua_gettop(L) + 1;
    lua_rawgeti(L, LUA_REGISTRYINDEX, owner.copies);
    lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
    if (lua_rawget(L, copies) == LUA_TNIL) {
        lua_newtable(L);
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        lua_pushvalue(L, -2);
        lua_rawset(L, copies);
    }
    lua_replace(L, copies);
    lua_settop(L, copies);
}

void OpenKept(Vm& vm, lua_State* L) {
    AddFunctions(L, {{"Transient", Contained<MarkTransient>},
                     {"CountJumps", Contained<CountJumps>},
                     {"Starting", Contained<Starting>},
                     {"NoteCoroutine", Contained<NoteCoroutine>},
                     {"RestartAtJumps", Contained<RestartAtJumps>}});
    vm.kept->notes = MakeWeakTable(L, "k");
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.kept->notes);
    SetRaw(L, -2, "notes");
}

} // namespace xg::lua
