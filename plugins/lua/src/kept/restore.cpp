// Puts back what capture.cpp wrote, once every Init has run. Tables that Init made are filled in place, since its
// closures may hold them. If the scripts or data have changed, a constant that play left alone takes its new value.
#include "fields.h"
#include "renames.h"
#include "value_array.h"

#include <xg/runtime/host_support.h>

#include <algorithm>
#include <unordered_set>

namespace xg::lua {
namespace {

using stored::Cell;
using stored::Sort;

/// By what StoredNameOf gave. Null when there is none.
const Type* FindStoredType(Vm& vm, StringView name) {
    if (const Type* named = name.empty() || name.Contains(" ") ? nullptr : vm.FindType(name)) return named;
    for (const Type& type : vm.Types())
        if (StoredNameOf(type).View() == name) return &type;
    return name.Contains(" ") ? vm.FindType(name.Slice(0, name.Find(" "))) : nullptr;
}

/// (whole, step), where the step is the name of a field or the number of an item.
Result<int> PartOf(Vm& vm, lua_State* L) {
    Object* whole = ToUserdata<Object>(L, 1);
    if (!whole) return 0;
    if (const Field* field = whole->type->FindField(ToText(L, 2)); field && field->type->IsCompound()) {
        PushPart(vm, L, FieldOf(*whole, *field));
        return 1;
    }
    if (!lua_isinteger(L, 2) || !whole->type->IsSequence()) return 0;
    const Object item = ItemOf(*whole, static_cast<size_t>(lua_tointeger(L, 2)));
    if (!item.type->IsCompound()) return 0;
    PushPart(vm, L, item);
    return 1;
}

class Restorer {
public:
    Restorer(Kept& state, lua_State* thread, const SnapshotReader& from, const stored::State& read)
        : kept(state), vm(state.vm), L(thread), tree(vm.context.scripts), reader(from), saved(read),
          things(lua_gettop(L) + 1), isTaken(saved.nodes.size()) {
        lua_createtable(L, static_cast<int>(saved.nodes.size()), 0);
    }

    Result<> Run() {
        XG_TRY(ReadValues());
        FindOwners();
        RestoreObservers();
        FindPlaces();
        FindMovedMetatables();
        for (size_t node = 0; node < saved.nodes.size(); ++node)
            if (saved.nodes[node].sort != Sort::Part) Make(node);
        for (size_t node = 0; node < saved.nodes.size(); ++node)
            if (saved.nodes[node].sort == Sort::Part) Make(node);

        const bool isPatched = IsPatched();
        for (auto& [id, owner] : kept.owners) SetKeys(owner, keysOf[&owner], isPatched);
        for (size_t node = 0; node < saved.nodes.size(); ++node) Fill(node);
        for (size_t node = 0; node < saved.nodes.size(); ++node) Link(node);
        for (const size_t node : saved.ages) {
            PushNode(node);
            if (const Sort sort = saved.nodes[node].sort; sort <= Sort::Value || sort == Sort::Coroutine)
                SetAge(L, -1, vm.TakeAge());
            lua_pop(L, 1);
        }
        for (const auto& [owner, key, field] : keysOfFields) SetField(*owner, *key, *field);
        for (auto& [id, owner] : kept.owners) HoldConstants(owner);
        TakeLostFields(kept, L);
        return {};
    }

private:
    struct Values {
        const Type* type = nullptr;
        std::optional<ValueArray> array;
        size_t wanted = 0, used = 0;
    };

    bool IsPatched() const {
        const auto hasChanged = [&](const auto& file) {
            const auto present = kept.content.find(std::string_view(PresentDataName(vm, file.first).View()));
            return present != kept.content.end() && present->second != file.second;
        };
        return xg_scripts_is_patched(vm.context.scripts) || std::ranges::any_of(saved.content, hasChanged);
    }

    void Report(StringView line) {
        constexpr size_t kMostListed = 20;
        if (++leftOut > kMostListed) return;
        const StringView more = leftOut == kMostListed ? "; no more are listed" : "";
        xg_scripts_note_left_out(vm.context.scripts, Format("{}{}", line, more));
    }
    void LeaveOut(StringView what) { Report(Format("Lua's reference to {}, which no longer exists", what)); }

    const Type* TypeNamed(StringView name) {
        const auto [found, isNew] = types.try_emplace(name);
        if (!isNew) return found->second;
        found->second = FindStoredType(vm, name);
        if (!found->second) LeaveOut(Format("the type {}", name));
        return found->second;
    }

    Result<> ReadValues() {
        for (const stored::Node& node : saved.nodes)
            if (node.sort == Sort::Value) ++values[node.name].wanted;
        for (const auto& [name, record] : saved.values) {
            Values& group = values[name];
            const size_t count = reader.Record(record).count;
            const Type* type = TypeNamed(name);
            if (!type || !CanBeStored(*type) || group.type || count > group.wanted) continue;
            if (!group.array.emplace(*type->desc).Construct(count)) continue;
            XG_TRY(xg_snapshot_read(&reader, record, type->desc, group.array->At(0), vm.context.pools));
            group.type = type;
        }
        return {};
    }

    void FindOwners() {
        std::vector<OwnerId> standIns;
        for (const auto& [id, owner] : kept.owners)
            if (owner.isStandIn) standIns.push_back(id);
        for (const OwnerId& id : standIns) kept.RemoveOwner(L, id);
        for (const stored::Key& key : saved.keys) {
            Owner* owner = FindOwner(key.owner);
            const bool mayMove = owner && owner->hasStarted && !(key.flags & stored::kIsBesideField);
            if (const Field* field = mayMove ? FieldForKey(vm, owner->made.id, key.name) : nullptr) {
                keysOfFields.emplace_back(owner, &key, field);
            } else if (owner) {
                keysOf[owner].push_back(&key);
            } else {
                NoteGoneKey(vm, saved, key);
            }
        }
    }

    /// For a key that a patch has made a declared field. A constant gives way to the field's default.
    void SetField(const Owner& owner, const stored::Key& key, const Field& field) {
        if (key.flags & stored::kIsConstant) return;
        Result<> moved = Error{Code::AlreadyExists, "another saved key has gone to it"};
        if (!filledFields.contains({&owner, &field})) {
            PushCell(key.value);
            moved = MoveToField(vm, L, owner.made.id, field);
        }
        if (moved) {
            filledFields.emplace(&owner, &field);
            return;
        }
        Report(Format("self.{} of {}, which is now a field: {}", key.name, DescribeOwner(vm, owner.made.id),
                      moved.Message()));
        NoteGoneKey(vm, saved, key);
    }

    Owner* FindOwner(OwnerId id) {
        if (const TypeSchema* system = id.name.empty() ? nullptr : xg_types_find(vm.context.types, id.name))
            id.name = std::string(system->desc->name); // it may have been renamed
        if (const auto found = kept.owners.find(id); found != kept.owners.end()) return &found->second;
        if (tree.Info(id.module).state != ScriptState::Disabled) return nullptr;
        lua_newtable(L);
        Owner& owner = kept.AddOwner(L, id);
        owner.isStandIn = true;
        return &owner;
    }

    /// Whether `self` has, or is about to get, more than Init's constants.
    bool HasPlayedState(const Owner& owner) {
        for (const stored::Key* key : keysOf[&owner])
            if (!(key->flags & stored::kIsConstant)) return true;
        const int keys = lua_gettop(L) + 1;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        bool isPlayed = false;
        for (lua_pushnil(L); !isPlayed && lua_next(L, keys); lua_pop(L, 1)) {
            const StringView key = ToText(L, -2);
            const auto constant = owner.constants.find(std::string_view(key));
            isPlayed = constant == owner.constants.end() ? !kept.IsRemade(L, owner, key, -1)
                                                         : kept.Fingerprint(L, -1) != constant->second.fingerprint;
        }
        lua_settop(L, keys - 1);
        return isPlayed;
    }

    /// The observers of any other module keep their copies elsewhere, where a restore does not touch them.
    void RestoreObservers() {
        kept.owedRemovals.clear();
        for (const auto& [id, owner] : kept.owners) {
            auto [live, end] = vm.observers.equal_range(id.module);
            if (live == end || !HasPlayedState(owner)) continue;
            for (auto [known, last] = saved.observers.equal_range(id.module); live != end; ++live)
                kept.owedRemovals[live->second.Get()] = known == last ? Array<Entity>() : known++->second;
        }
    }

    Origins* FindMaker(const stored::Place& root) {
        if (root.maker == Maker::Scripts) return &kept.loaded;
        if (root.maker == Maker::Init) {
            Owner* owner = FindOwner({root.module, std::string(root.step)});
            return owner ? &owner->made : nullptr;
        }
        const String present = PresentDataName(vm, root.step);
        const std::string_view name = present.View();
        if (!kept.files.contains(name) && kept.pushFile) {
            const int top = lua_gettop(L);
            (void)kept.pushFile(L, name); // what refers to the file is then left out
            lua_settop(L, top);
        }
        const auto file = kept.files.find(name);
        return file == kept.files.end() ? nullptr : &file->second;
    }

    void FindPlaces() {
        bool hasSurveyed = false;
        for (const stored::Place& place : saved.places) {
            Origin& found = places.emplace_back();
            if (place.parent == 0) {
                found = {FindMaker(place), Origins::kRoot};
                continue;
            }
            const Origin parent = places[place.parent - 1];
            if (!parent) continue;
            Origins& list = *parent.list;
            const bool isOfInit = list.maker == Maker::Init;
            if (isOfInit && place.step.StartsWith("<function ") && !std::exchange(hasSurveyed, true)) kept.Survey(L);
            const String step =
                parent.place == Origins::kRoot ? PresentFirstStep(vm, list, place.step) : String(place.step);
            // An Init that runs again may make less. The saved table then takes the place, to keep the same hash.
            const uint32_t at = isOfInit ? list.FindOrAdd(parent.place, step) : list.Find(parent.place, step);
            if (at == Origins::kNone) continue;
            found = {&list, at};
            if (list.Push(L, at) != LUA_TNIL && kept.OriginOf(L, -1)) found = kept.OriginOf(L, -1);
            lua_pop(L, 1);
        }
    }

    /// A class may have gone to another script, which no rename of a file describes.
    void FindMovedMetatables() {
        std::optional<TablesByName> tables;
        const auto find = [&](const Cell& cell) {
            if (cell.tag != stored::Tag::Node) return;
            const stored::Node& node = saved.nodes[cell.bits];
            if (node.sort != Sort::Named || places[node.place - 1]) return;
            if (!tables) tables.emplace(kept, L);
            const uint32_t found = tables->Find(saved, node.place);
            if (found != Origins::kNone) places[node.place - 1] = {&kept.loaded, found};
        };
        for (const stored::Node& node : saved.nodes) {
            if (node.sort != Sort::Table) continue;
            find(node.link);
            for (size_t at = 0; at < node.cells.size(); at += 2)
                if (node.cells[at].text == "__index") find(node.cells[at + 1]);
        }
    }

    String DescribePlace(size_t number) const {
        constexpr size_t kLongest = 200;
        String path;
        const stored::Place* place = &saved.places[number - 1];
        for (; place->parent != 0 && path.size() < kLongest; place = &saved.places[place->parent - 1])
            path = Format("{}{}", place->step, path);
        if (place->parent != 0 || place->maker != Maker::Init) return path;
        return Format("self{} from the Init of {}", path, tree.PathOf(place->module));
    }

    /// Pushes what is at the node's place, or nil.
    Origin PushFromPlace(const stored::Node& node) const {
        const Origin origin = node.place ? places[node.place - 1] : Origin();
        if (origin && origin.place != Origins::kRoot) {
            origin.list->Push(L, origin.place);
            return origin;
        }
        lua_pushnil(L);
        return {};
    }

    /// Pushes the table, or the Value of that type, that Init made for the node; or else a new one.
    void PushBody(const stored::Node& node, const Type* type) {
        const Origin origin = PushFromPlace(node);
        const bool isOfInit = origin && origin.list->maker == Maker::Init, isFree = lua_isnil(L, -1);
        const Object* value = ToUserdata<Object>(L, -1);
        const bool fits = kept.FormOf(L, -1) == (type ? Form::Value : Form::Table) && (!value || value->type == type);
        if (isOfInit && fits && kept.OriginOf(L, -1).list == origin.list && bodies.insert(lua_topointer(L, -1)).second)
            return;
        lua_pop(L, 1);
        if (!type) {
            lua_newtable(L);
        } else if (!PushNew(vm, L, *type)) {
            lua_pop(L, 1);
            return lua_pushnil(L);
        }
        if (!isOfInit || !isFree) return;
        origin.list->Put(L, origin.place, -1);
        bodies.insert(lua_topointer(L, -1));
    }

    void PushNamed(const stored::Node& node) {
        const Origin origin = PushFromPlace(node);
        if (!lua_isnil(L, -1)) return;
        const auto owner =
            origin && origin.list->maker == Maker::Init ? kept.owners.find(origin.list->id) : kept.owners.end();
        if (owner == kept.owners.end() || owner->second.hasStarted) return LeaveOut(DescribePlace(node.place));
        // A transient table keeps the name, until an Init succeeds.
        lua_pop(L, 1);
        lua_newtable(L);
        origin.list->Put(L, origin.place, -1);
        lua_rawgeti(L, LUA_REGISTRYINDEX, kept.notes);
        lua_pushvalue(L, -2);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }

    void PushModule(const stored::Node& node) {
        const ScriptId id{node.number};
        if (const auto own = vm.modules.find(id); own != vm.modules.end()) {
            lua_rawgeti(L, LUA_REGISTRYINDEX, own->second);
            return;
        }
        const ScriptInfo info = tree.Info(id);
        const bool isThere = info.state != ScriptState::Missing;
        const Type* type = TypeNamed(isThere ? info.type : node.name);
        if (!type || type->desc->kind != Kind::Struct) return;
        if (!isThere && type->role == Role::Module) return LeaveOut(Format("a module of the type {}", node.name));
        PushView(vm, L, {.place = Place::Module, .type = type, .key = node.number});
    }

    void PushReference(const stored::Node& node) {
        const Type* type = TypeNamed(node.name);
        if (!type) return;
        const bool isStruct = type->desc->kind == Kind::Struct;
        const bool isRegistered = isStruct && type->schema && type->role == Role::Value;
        if (node.sort == Sort::Type) {
            lua_rawgeti(L, LUA_REGISTRYINDEX, type->handle);
        } else if (node.sort == Sort::System && isStruct) {
            PushView(vm, L, {.place = Place::System, .type = type, .key = node.number});
        } else if (node.sort == Sort::Resource && isRegistered && CanBeStored(*type)) {
            PushView(vm, L, {.place = Place::Resource, .type = type});
        } else if (node.sort == Sort::Component && isRegistered && CanBeStored(*type) &&
                   HasAny(type->desc->flags, TypeFlags::Trivial)) {
            PushView(vm, L, {.place = Place::Component, .type = type, .key = node.number});
        } else {
            LeaveOut(Format("a {} of that kind", node.name));
        }
    }

    void PushPartOf(const stored::Node& node) {
        PushCell(node.link);
        for (const Cell& step : node.cells) {
            if (lua_isnil(L, -1)) return;
            lua_pushcfunction(L, Contained<PartOf>);
            lua_insert(L, -2);
            PushCell(step);
            if (!vm.Call(2, 1)) return;
            if (lua_isnil(L, -1)) LeaveOut(Format("the field {}", step.text));
        }
    }

    /// A node that cannot be made stays nil.
    void Make(size_t number) {
        const stored::Node& node = saved.nodes[number];
        const int top = lua_gettop(L);
        switch (node.sort) {
        case Sort::Table: PushBody(node, nullptr); break;
        case Sort::Value:
            if (const Type* type = values[node.name].type) PushBody(node, type);
            break;
        case Sort::Named: PushNamed(node); break;
        case Sort::Module: PushModule(node); break;
        case Sort::Part: PushPartOf(node); break;
        case Sort::Coroutine:
            lua_rawgeti(L, LUA_REGISTRYINDEX, kept.makeEnded);
            lua_pushboolean(L, (node.number & stored::kIsWrapped) != 0);
            lua_pushboolean(L, (node.number & stored::kHasEnded) == 0);
            (void)vm.Call(2, 1);
            break;
        case Sort::LeftOut: Report(node.name); break;
        default: PushReference(node);
        }
        if (lua_gettop(L) > top) lua_rawseti(L, things, static_cast<lua_Integer>(number) + 1);
    }

    int PushNode(size_t number) const { return lua_rawgeti(L, things, static_cast<lua_Integer>(number) + 1); }

    void PushCell(const Cell& cell) const {
        switch (cell.tag) {
        case stored::Tag::Nil: return lua_pushnil(L);
        case stored::Tag::Integer: return lua_pushinteger(L, static_cast<lua_Integer>(cell.bits));
        case stored::Tag::Float: return lua_pushnumber(L, BitCast<double>(cell.bits));
        case stored::Tag::Text: return PushText(L, cell.text);
        case stored::Tag::Node: PushNode(cell.bits); return;
        default: return lua_pushboolean(L, cell.tag == stored::Tag::True);
        }
    }

    /// Notes that the saved contents of all that the cell leads to give way to Init's.
    void TakeFromInit(const Cell& start) {
        std::vector<const Cell*> waiting{&start};
        while (!waiting.empty()) {
            const Cell& cell = *waiting.back();
            waiting.pop_back();
            if (cell.tag != stored::Tag::Node || isTaken[cell.bits]) continue;
            isTaken[cell.bits] = true;
            waiting.push_back(&saved.nodes[cell.bits].link);
            for (const Cell& inner : saved.nodes[cell.bits].cells) waiting.push_back(&inner);
        }
    }

    /// Puts the value on top of the stack, and all that it leads to, back as Init left it.
    void Reset() {
        const Form first = kept.FormOf(L, -1);
        if (first != Form::Table && first != Form::Value) return;
        const int value = lua_gettop(L), queue = value + 1, thing = value + 2, copies = value + 3, copy = value + 4;
        lua_Integer waiting = 0;
        const auto reach = [&](int index) {
            const Form form = kept.FormOf(L, index);
            if ((form != Form::Table && form != Form::Value) || !wereReset.insert(lua_topointer(L, index)).second)
                return;
            lua_pushvalue(L, index);
            lua_rawseti(L, queue, ++waiting);
        };
        lua_newtable(L);
        for (reach(value); waiting > 0; lua_settop(L, queue)) {
            lua_rawgeti(L, queue, waiting--);
            const Origin origin = kept.OriginOf(L, thing);
            if (!origin || origin.list->maker != Maker::Init) continue;
            if (lua_rawgeti(L, LUA_REGISTRYINDEX, kept.owners.at(origin.list->id).copies) != LUA_TTABLE) continue;
            lua_pushvalue(L, thing);
            if (lua_rawget(L, copies) == LUA_TNIL) continue;
            if (const Object* to = ToUserdata<Object>(L, thing)) {
                CopyIntoLua(vm, L, *to->type, to->address, ToUserdata<Object>(L, copy)->address);
                continue;
            }
            ClearTable(L, thing);
            for (lua_pushnil(L); lua_next(L, copy);) {
                reach(-2);
                reach(-1);
                kept.Revive(L);
                lua_pushvalue(L, -2);
                kept.Revive(L);
                lua_insert(L, -2);
                lua_rawset(L, thing);
            }
            lua_pushvalue(L, copy);
            if (lua_rawget(L, copies) == LUA_TTABLE) reach(-1);
            lua_setmetatable(L, thing);
        }
        lua_settop(L, value);
    }

    /// Whether the present Init's value, which is on top of the stack, follows from the code and data alone.
    bool IsConstantNow(const Owner& owner, StringView key) const {
        if (lua_isnil(L, -1)) return true;
        return owner.constants.contains(std::string_view(key)) || kept.IsRemade(L, owner, key, -1);
    }

    void SetKeys(Owner& owner, Span<const stored::Key* const> keys, bool isPatched) {
        for (const stored::Key* key : keys) isPatched |= (key->flags & stored::kAwaitsMerge) != 0;
        owner.awaitsMerge = isPatched && !owner.hasStarted;
        const int now = lua_gettop(L) + 1, initial = now + 1;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        ClearTable(L, now);
        kept.PushInitialKeys(L, owner);

        std::unordered_set<std::string_view> settled;
        for (const stored::Key* key : keys) {
            const bool isFromInit = GetRaw(L, initial, key->name) != LUA_TNIL;
            const bool isRemoved = key->value.tag == stored::Tag::Nil;
            if (isPatched && owner.hasStarted && (key->flags & stored::kIsConstant) &&
                IsConstantNow(owner, key->name)) {
                TakeFromInit(key->value);
                if (!isFromInit) NoteGoneKey(vm, saved, *key);
            } else {
                PushCell(key->value);
                if (isRemoved || !lua_isnil(L, -1)) settled.insert(key->name);
                SetRaw(L, now, key->name);
            }
            if (isRemoved && !isFromInit && !(isPatched && owner.hasStarted)) { // so that it is still stored as removed
                lua_pushboolean(L, false);
                SetRaw(L, initial, key->name);
            }
            lua_settop(L, initial);
        }

        for (lua_pushnil(L); lua_next(L, initial); lua_settop(L, initial + 1)) {
            const StringView key = ToText(L, -2);
            kept.Revive(L);
            const Form form = kept.FormOf(L, -1);
            const Origin origin = form == Form::Plain ? Origin() : kept.OriginOf(L, -1);
            const bool isData = form <= Form::Value && (!origin || origin.list->maker == Maker::Init);
            const bool isSaved = std::ranges::binary_search(
                keys, std::string_view(key), {}, [](const stored::Key* each) { return std::string_view(each->name); });
            // With the same code, data that the snapshot lacks came only from Init's running again.
            if (isData && !isSaved && !keys.empty() && !isPatched) {
                lua_pushnil(L);
            } else if (!settled.contains(key)) {
                Reset();
                lua_pushvalue(L, -1);
                SetRaw(L, now, key);
            }
            SetRaw(L, initial, key);
        }
        lua_settop(L, now - 1);
    }

    /// Pushes the node's thing, and returns whether it is to have the saved contents.
    bool PushToFill(size_t number) const {
        if (PushNode(number) == LUA_TNIL || saved.nodes[number].sort > Sort::Value) return false;
        return !isTaken[number] || !wereReset.contains(lua_topointer(L, -1));
    }

    void Fill(size_t number) {
        const stored::Node& node = saved.nodes[number];
        const bool fills = PushToFill(number);
        const int thing = lua_gettop(L);
        if (node.sort == Sort::Value) {
            Values& group = values[node.name];
            const size_t at = group.used++;
            if (fills && at < group.array->size())
                CopyIntoLua(vm, L, *group.type, ToUserdata<Object>(L, thing)->address, group.array->At(at));
        } else if (fills) {
            FillTable(node.cells, thing);
        }
        lua_settop(L, thing - 1);
    }

    void FillTable(Span<const Cell> cells, int table) const {
        ClearTable(L, table);
        // A list closes up around what is left out, so that ipairs still reaches its end.
        size_t listed = 0;
        while (2 * listed < cells.size() && cells[2 * listed].tag == stored::Tag::Integer &&
               cells[2 * listed].bits == listed + 1)
            ++listed;
        const bool isList = 2 * listed == cells.size() || cells[2 * listed].tag == stored::Tag::Text;
        lua_Integer length = 0;
        for (size_t at = 0; at < cells.size(); at += 2) {
            PushCell(cells[at]);
            PushCell(cells[at + 1]);
            if (lua_isnil(L, -1) || lua_isnil(L, -2)) {
                lua_pop(L, 2);
            } else if (isList && at < 2 * listed) {
                lua_rawseti(L, table, ++length);
                lua_pop(L, 1);
            } else {
                lua_rawset(L, table);
            }
        }
    }

    /// Pushes the metatable that Init gave the table, or nil.
    void PushInitialMetatable(int table) const {
        const int copies = lua_gettop(L) + 1;
        const Origin origin = kept.OriginOf(L, table);
        if (!origin || origin.list->maker != Maker::Init) return lua_pushnil(L);
        if (lua_rawgeti(L, LUA_REGISTRYINDEX, kept.owners.at(origin.list->id).copies) != LUA_TTABLE) return;
        lua_pushvalue(L, table);
        if (lua_rawget(L, copies) != LUA_TNIL) lua_rawget(L, copies);
        lua_remove(L, copies);
    }

    /// Once the tables are full, since Lua looks into a metatable when it is set.
    void Link(size_t number) const {
        const int thing = lua_gettop(L) + 1;
        if (PushToFill(number)) {
            const Cell& link = saved.nodes[number].link;
            PushCell(link);
            if (link.tag == stored::Tag::Node && lua_isnil(L, -1) && lua_istable(L, thing)) {
                lua_pop(L, 1);
                PushInitialMetatable(thing);
            }
            const bool isTable = lua_istable(L, -1);
            if (const Object* value = ToUserdata<Object>(L, thing)) {
                const bool isModule = value->type->role == Role::Module && value->place == Place::Own;
                if (isModule && isTable) lua_setiuservalue(L, thing, kCompanion);
            } else {
                const bool usesCollector = isTable && (GetRaw(L, thing + 1, "__gc") || GetRaw(L, thing + 1, "__mode"));
                lua_settop(L, thing + 1);
                if (!isTable || (usesCollector && !vm.settings.trusted)) lua_pushnil(L);
                lua_setmetatable(L, thing);
            }
        }
        lua_settop(L, thing - 1);
    }

    /// So that the next capture still says which they are, though Init has failed or has seen other fields.
    void HoldConstants(Owner& owner) {
        if (!owner.hasStarted) owner.constants.clear();
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        for (const stored::Key* key : keysOf[&owner]) {
            if (!(key->flags & stored::kIsConstant)) continue;
            const auto known = owner.constants.find(std::string_view(key->name));
            if (owner.hasStarted && (known == owner.constants.end() || !known->second.isDerived)) continue;
            GetRaw(L, -1, key->name);
            if (const auto fingerprint = kept.Fingerprint(L, -1))
                owner.constants[std::string(key->name)].fingerprint = *fingerprint;
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }

    Kept& kept;
    Vm& vm;
    lua_State* L;
    const ScriptEngine tree;
    const SnapshotReader& reader;
    const stored::State& saved;
    /// A list on Lua's stack, of what each node has become.
    const int things;

    std::unordered_map<const Owner*, std::vector<const stored::Key*>> keysOf;
    std::vector<std::tuple<const Owner*, const stored::Key*, const Field*>> keysOfFields;
    std::set<std::pair<const Owner*, const Field*>> filledFields;
    std::vector<Origin> places;
    std::map<std::string_view, const Type*> types;
    std::map<std::string_view, Values> values;
    std::vector<bool> isTaken;
    std::unordered_set<const void*> bodies, wereReset;
    size_t leftOut = 0;
};

} // namespace

Result<> Kept::Prepare(const SnapshotReader& reader) {
    const Entry L(vm, {});
    prepared.reset();
    XG_TRY_ASSIGN(stored::State state, stored::Read(reader));
    for (const auto& [name, record] : state.values)
        if (const Type* type = FindStoredType(vm, name)) XG_TRY(xg_snapshot_check(&reader, record, type->desc));
    prepared = std::make_shared<stored::State>(std::move(state));
    return {};
}

Result<> Kept::Commit(const SnapshotReader& reader) {
    const Entry L(vm, {});
    const std::shared_ptr<stored::State> state = std::exchange(prepared, {});
    // The reload of another language has left all of this alone, with its coroutines.
    if (!state || (!reader.wasDecoded && jumpsAtCapture == *xg_scripts_jump_count(vm.context.scripts))) return {};
    return Restorer(*this, L, reader, *state).Run();
}

} // namespace xg::lua
