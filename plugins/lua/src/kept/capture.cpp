// Writes the section that stored_form.h describes.
#include "entries.h"
#include "fields.h"
#include "stored_form.h"
#include "value_array.h"

#include <xg/ecs/observer_state.h>
#include <xg/runtime/host_support.h>

#include <algorithm>

namespace xg::lua {
namespace {

using stored::Sort;

struct Output {
    Array<uint8_t> bytes;

    void Number(uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes.Push(static_cast<uint8_t>(value | 0x80));
        bytes.Push(static_cast<uint8_t>(value));
    }
    void Fixed(uint64_t value) { bytes.Append(Bytes(reinterpret_cast<const uint8_t*>(&value), sizeof(value))); }
    void Name(StringView text) {
        Number(text.size());
        bytes.Append(AsBytes(text));
    }
    void Mark(stored::Tag tag) { bytes.Push(static_cast<uint8_t>(tag)); }

    Result<> WriteUnhashed(const SnapshotWriter& writer, StringView record) const {
        return writer.Write({record, DescOf<uint8_t>(), bytes.data(), bytes.size(), {}, RecordRole::Unhashed});
    }
};

const Object& WholeOf(const Object& part) {
    const Object* whole = &part;
    while (whole->place == Place::Field || whole->place == Place::Item) whole = whole->parent;
    return *whole;
}

class Encoder {
public:
    /// A survey leaves out what cannot be stored, and so does not fail.
    Encoder(Kept& state, lua_State* thread, bool surveys)
        : kept(state), L(thread), isSurvey(surveys),
          isForReload(xg_scripts_captures_for_reload(kept.vm.context.scripts)), things(lua_gettop(L) + 1),
          steps(things + 1), strays(things + 2) {
        for (int table = 0; table < 3; ++table) lua_newtable(L);
    }
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder() { lua_settop(L, things - 1); }

    Result<> Run() {
        const ScriptEngine tree(kept.vm.context.scripts);
        for (auto& [id, owner] : kept.owners) {
            const bool hasGone = owner.isStandIn && tree.Info(id.module).state == ScriptState::Missing;
            if (!hasGone) XG_TRY(WriteOwner(owner));
        }
        return {};
    }

    /// Returns whether there were any, which spoils what was written.
    bool NameStrays() {
        std::vector<std::pair<uint64_t, lua_Integer>> byAge;
        for (lua_Integer at = 1; at <= strayCount; ++at) {
            lua_rawgeti(L, strays, at);
            byAge.emplace_back(AgeOf(L, -1), at);
            lua_pop(L, 1);
        }
        std::sort(byAge.begin(), byAge.end());
        for (const auto& [age, at] : byAge) {
            lua_rawgeti(L, strays, at);
            if (!kept.OriginOf(L, -1)) kept.NameStray(L, -1);
            lua_pop(L, 1);
        }
        return strayCount > 0;
    }

    void MarkPooledValues() const {
        for (const auto& [name, group] : values)
            for (const Object* value : group)
                xg_pools_mark(kept.vm.context.pools, value->type->desc, value->address, 1);
    }

    Result<> Flush(const SnapshotWriter& writer) {
        if (keys.empty()) return {};
        for (size_t start = 0; const KeyRecord& key : keys) {
            XG_TRY(writer.WriteAll<uint8_t>(key.name, Bytes(out.bytes).Slice(start, key.end - start)));
            start = key.end;
        }
        for (const auto& [name, group] : values) {
            const TypeDesc& type = *group[0]->type->desc;
            ValueArray array(type);
            XG_TRY(array.Construct(HoldsValues(type) ? group.size() : 1));
            for (size_t at = 0; at < array.size(); ++at) xg_object_copy(&type, array.At(at), group[at]->address);
            const String record = Format("{}{}", stored::kValues, name);
            XG_TRY(writer.Write({record, &type, array.At(0), array.size(), kept.vm.context.pools}));
        }
        XG_TRY(writer.WriteAll<uint8_t>(stored::kPlaces, places.bytes));
        XG_TRY(writer.WriteAll<uint8_t>(stored::kAges, Ages().bytes));
        if (writer.hashOnly) return {};

        Output content;
        content.Number(kept.content.size());
        for (const auto& [name, hash] : kept.content) {
            content.Name(name);
            content.Fixed(hash);
        }
        for (const KeyRecord& key : keys) content.bytes.Push(FlagsOf(key));
        XG_TRY(content.WriteUnhashed(writer, stored::kContent));
        return Observers().WriteUnhashed(writer, stored::kObservers);
    }

private:
    static constexpr size_t kNoParent = SIZE_MAX;

    struct Node {
        size_t parent = kNoParent;
        /// It was met inside a module that has gone, with all that its Init made.
        bool mayLoseParts = false;
        bool isKey = false;
        /// Set if a restore makes it, and has to give it its place in the order of `pairs`.
        uint64_t age = 0;
        bool isTable = false, isModule = false;
    };
    struct KeyRecord {
        String name;
        size_t end;
        const Owner* owner;
        StringView key;
    };

    Result<> WriteOwner(Owner& owner) {
        const int now = lua_gettop(L) + 1, initial = now + 1;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        if (owner.copies == LUA_NOREF) {
            lua_pushnil(L);
        } else {
            kept.PushInitialKeys(L, owner);
        }

        std::vector<std::string_view> names; // the two tables keep these alive
        for (lua_pushnil(L); lua_next(L, now); lua_settop(L, initial + 1)) {
            const StringView key = ToText(L, -2);
            const bool isFromInit = lua_istable(L, initial) && GetRaw(L, initial, key) && lua_rawequal(L, -1, -2);
            if (!isFromInit || !kept.IsRemade(L, owner, key, -1)) names.push_back(key);
        }
        if (lua_istable(L, initial))
            for (lua_pushnil(L); lua_next(L, initial); lua_pop(L, 2))
                if (GetRaw(L, now, ToText(L, -2)) == LUA_TNIL) names.push_back(ToText(L, -3));
        std::sort(names.begin(), names.end());

        for (const std::string_view key : names) XG_TRY(WriteKey(owner, now, key));
        lua_settop(L, now - 1);
        return {};
    }

    Result<> WriteKey(const Owner& owner, int table, StringView key) {
        const OwnerId& id = owner.made.id;
        const ScriptEngine tree(kept.vm.context.scripts);
        out.Number(static_cast<uint64_t>(id.module));
        out.Name(id.name);
        out.Name(key);
        PushText(L, key);
        GetRaw(L, table, key);
        size_t next = nodes.size();
        WriteCell(-1, kNoParent, -2);
        lua_pop(L, 2);

        for (; next < nodes.size(); ++next) {
            lua_rawgeti(L, things, static_cast<lua_Integer>(next) + 1);
            const String objection = Objection(-1);
            if (objection.empty()) WriteNode(next, lua_gettop(L));
            lua_pop(L, 1);
            if (objection.empty() || isSurvey) continue;
            const String what = Format("{} of {} is {}", PathTo(next), DescribeOwner(kept.vm, id), objection);
            if (!isForReload) return Error{Code::Unsupported, what};
            WriteLeaf(Sort::LeftOut, 0, {}, what);
        }
        const String name =
            Format("{}#{}{}{}.{}", tree.Info(id.module).name, id.module, id.name.empty() ? "" : " ", id.name, key);
        keys.push_back({name, out.bytes.size(), &owner, key});
        return {};
    }

    /// What the value is, if it cannot be stored.
    String Objection(int index) {
        const Form form = kept.FormOf(L, index);
        if ((form != Form::Opaque && form != Form::Part) || kept.OriginOf(L, index)) return {};
        if (const Object* object = ToUserdata<Object>(L, index)) {
            const Object& whole = WholeOf(*object);
            if (whole.place == Place::Row) return "from a row of a query; keep its entity, or a Copy";
            if (form == Form::Part) return {};
            return Format("a copy of the system {}; keep the system", NameOf(*whole.type->desc));
        }
        if (lua_isfunction(L, index) && kept.MakerOf(L, index)) {
            lua_pushvalue(L, index);
            lua_rawseti(L, strays, ++strayCount);
            return {};
        }
        String what = lua_istable(L, index) ? "a transient table" : "a query, observer or other userdata";
        if (lua_isfunction(L, index)) {
            lua_Debug info;
            lua_pushvalue(L, index);
            lua_getinfo(L, ">S", &info);
            what = Format("a function ({}:{})", StringView(info.short_src), info.linedefined);
        }
        return Format("{} that cannot be saved; make it at the top level of a script, or in the Init of a module that "
                      "stays",
                      what);
    }

    String PathTo(size_t node) const {
        constexpr size_t kLongest = 200;
        String path;
        for (; node != kNoParent && path.size() < kLongest; node = nodes[node].parent) {
            lua_rawgeti(L, steps, static_cast<lua_Integer>(node) + 1);
            String step = lua_isnil(L, -1) ? String("<metatable>") : StepFor(L, -1);
            if (step.empty()) step = Format("[a {}]", luaL_typename(L, -1));
            if (lua_topointer(L, -1) == Thing(node)) step = "<a key>";
            if (step != ".") path = Format("{}{}", step, path);
            lua_pop(L, 1);
        }
        return Format("{}{}", node == kNoParent ? "self" : "self...", path);
    }

    const void* Thing(size_t node) const {
        lua_rawgeti(L, things, static_cast<lua_Integer>(node) + 1);
        const void* address = lua_topointer(L, -1);
        lua_pop(L, 1);
        return address;
    }

    /// `step` is the index of the key that led to it, or zero.
    void WriteCell(int index, size_t parent, int step) {
        switch (lua_type(L, index)) {
        case LUA_TNIL: return out.Mark(stored::Tag::Nil);
        case LUA_TBOOLEAN: return out.Mark(lua_toboolean(L, index) ? stored::Tag::True : stored::Tag::False);
        case LUA_TSTRING: out.Mark(stored::Tag::Text); return out.Name(ToText(L, index));
        case LUA_TNUMBER: return WriteNumber(index);
        default: break;
        }
        const auto [found, isNew] = numbers.try_emplace(lua_topointer(L, index), nodes.size());
        if (isNew) {
            nodes.push_back({parent, parent != kNoParent && nodes[parent].mayLoseParts});
            lua_pushvalue(L, index);
            lua_rawseti(L, things, static_cast<lua_Integer>(nodes.size()));
        }
        if (isNew && step) {
            lua_pushvalue(L, step);
            lua_rawseti(L, steps, static_cast<lua_Integer>(nodes.size()));
        }
        nodes[found->second].isKey |= index == step;
        out.Mark(stored::Tag::Node);
        out.Number(found->second);
    }

    void WriteNumber(int index) {
        if (lua_isinteger(L, index)) {
            const lua_Integer value = lua_tointeger(L, index);
            out.Mark(stored::Tag::Integer);
            out.Number((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
        } else {
            out.Mark(stored::Tag::Float);
            out.Fixed(BitCast<uint64_t>(lua_tonumber(L, index)));
        }
    }

    void WriteHead(Sort sort, uint64_t number, Origin origin, StringView name) {
        out.Number(static_cast<uint64_t>(sort));
        out.Number(number);
        out.Number(origin ? NumberOf(origin) : 0);
        out.Name(name);
    }

    /// For a node with no link and no cells.
    void WriteLeaf(Sort sort, uint64_t number, Origin origin, StringView name) {
        WriteHead(sort, number, origin, name);
        out.Mark(stored::Tag::Nil);
        out.Mark(stored::Tag::Nil);
    }

    void WriteNode(size_t node, int index) {
        const Form form = kept.FormOf(L, index);
        const Origin origin = kept.OriginOf(L, index);
        const bool isCoroutine = form == Form::Coroutine, hasEnded = isCoroutine && kept.HasEnded(L, index);
        const bool isLoaded = origin && origin.list->maker != Maker::Init;
        if (form == Form::Opaque || ((isLoaded || (origin && isCoroutine)) && !hasEnded))
            return WriteLeaf(Sort::Named, 0, origin, {});
        if (form == Form::Reference) return WriteReference(index);
        if (form == Form::Part) return WritePart(node, index);

        nodes[node].age = AgeOf(L, index);
        if (form == Form::Table) return WriteTable(node, index, origin);
        if (form == Form::Value) return WriteValue(node, index, origin);
        const uint64_t wrapped = lua_isfunction(L, index) ? stored::kIsWrapped : 0;
        WriteLeaf(Sort::Coroutine, wrapped | (hasEnded ? stored::kHasEnded : 0), {}, {});
    }

    void WriteTable(size_t node, int table, Origin origin) {
        // The keys of a module that has gone are in a table that no script sees.
        const size_t parent = nodes[node].parent;
        nodes[node].isTable = parent == kNoParent || !nodes[parent].isModule;
        const bool mayLoseParts = nodes[node].mayLoseParts;
        WriteHead(Sort::Table, 0, origin, {});
        if (!lua_getmetatable(L, table)) lua_pushnil(L);
        WriteCell(-1, node, 0);
        lua_pop(L, 1);

        const Entries entries(kept, L, table);
        for (size_t at = 0; at < entries.size(); ++at, lua_pop(L, 2)) {
            entries.Push(at);
            if (mayLoseParts && !(Objection(-2).empty() && Objection(-1).empty())) continue;
            WriteCell(-2, node, -2);
            WriteCell(-1, node, -2);
        }
        out.Mark(stored::Tag::Nil);
    }

    void WriteValue(size_t node, int index, Origin origin) {
        const Object& value = *ToUserdata<Object>(L, index);
        const auto [known, isNew] = typeNames.try_emplace(value.type);
        if (isNew) known->second = StoredNameOf(*value.type).c_str();
        std::vector<const Object*>& group = values[known->second];
        // Two libraries may give one name to types of different layouts.
        if (!group.empty() && group[0]->type != value.type) return WriteLeaf(Sort::Type, 0, {}, {});
        group.push_back(&value);

        WriteHead(Sort::Value, 0, origin, known->second);
        if (value.type->role == Role::Module && value.place == Place::Own) {
            nodes[node].mayLoseParts = nodes[node].isModule = true;
            lua_getiuservalue(L, index, kCompanion);
        } else {
            lua_pushnil(L);
        }
        PushText(L, "");
        WriteCell(-2, node, -1);
        lua_pop(L, 2);
        out.Mark(stored::Tag::Nil);
    }

    void WriteReference(int index) {
        const Object* view = ToUserdata<Object>(L, index);
        if (!view) return WriteLeaf(Sort::Type, 0, {}, StoredNameOf(*ToUserdata<TypeHandle>(L, index)->type));
        Sort sort = Sort::Module;
        if (view->place == Place::System) sort = Sort::System;
        if (view->place == Place::Component) sort = Sort::Component;
        if (view->place == Place::Resource) sort = Sort::Resource;
        WriteLeaf(sort, view->key, {}, view->type->desc->name);
    }

    void WritePart(size_t node, int index) {
        std::vector<const Object*> way;
        lua_pushvalue(L, index);
        while (kept.FormOf(L, -1) == Form::Part) {
            way.push_back(ToUserdata<Object>(L, -1));
            lua_getiuservalue(L, -1, kCompanion);
            lua_remove(L, -2);
        }
        WriteHead(Sort::Part, 0, {}, {});
        WriteWhole(node);
        for (auto step = way.rbegin(); step != way.rend(); ++step) {
            const Object& part = **step;
            const Span<const FieldDesc> fields = part.parent->type->desc->fields;
            if (part.place == Place::Item) {
                lua_pushinteger(L, static_cast<lua_Integer>(part.key));
            } else {
                const auto isThere = [&](const FieldDesc& field) { return field.offset == part.key; };
                PushText(L, std::find_if(fields.begin(), fields.end(), isThere)->name);
            }
            WriteCell(-1, node, 0);
            lua_pop(L, 1);
        }
        out.Mark(stored::Tag::Nil);
    }

    /// Takes it from the top of the stack. Which view of a component a part was first read through depends on the
    /// collector, so each part gets a node of its own for that.
    void WriteWhole(size_t node) {
        const Object& whole = *ToUserdata<Object>(L, -1);
        if (whole.place != Place::Own && whole.place != Place::Loose) {
            PushView(kept.vm, L, {.place = whole.place, .type = whole.type, .key = whole.key});
        } else {
            lua_pushvalue(L, -1);
        }
        PushText(L, "");
        WriteCell(-2, node, -1);
        lua_pop(L, 3);
    }

    size_t NumberOf(Origin origin) {
        std::vector<size_t>& known = placeNumbers[origin.list];
        const auto numberAt = [&](uint32_t place) -> size_t& {
            if (place >= known.size()) known.resize(size_t{place} + 1);
            return known[place];
        };
        const Origins& list = *origin.list;
        if (numberAt(Origins::kRoot) == 0) {
            places.Number(0);
            places.Name(list.id.name);
            places.Number(static_cast<uint64_t>(list.maker));
            places.Number(static_cast<uint64_t>(list.id.module));
            numberAt(Origins::kRoot) = ++placeCount;
        }
        std::vector<uint32_t> way;
        for (uint32_t place = origin.place; numberAt(place) == 0; place = list.ParentOf(place)) way.push_back(place);
        for (; !way.empty(); way.pop_back()) {
            places.Number(numberAt(list.ParentOf(way.back())));
            places.Name(list.StepTo(way.back()));
            numberAt(way.back()) = ++placeCount;
        }
        return numberAt(origin.place);
    }

    /// Any table may become a key later, so all have their order stored.
    Output Ages() const {
        std::vector<std::pair<uint64_t, size_t>> byAge;
        for (size_t node = 0; node < nodes.size(); ++node)
            if (nodes[node].age && (nodes[node].isTable || nodes[node].isKey))
                byAge.emplace_back(nodes[node].age, node);
        std::sort(byAge.begin(), byAge.end());
        Output ages;
        for (const auto& [age, node] : byAge) ages.Number(node);
        return ages;
    }

    Output Observers() const {
        Output all;
        for (const auto& [module, observer] : kept.vm.observers) {
            const auto ownerOf = [](const KeyRecord& key) { return key.owner->made.id.module; };
            if (!std::ranges::binary_search(keys, module, {}, ownerOf)) continue;
            Array<Entity> known;
            if (const auto owed = kept.owedRemovals.find(observer.Get()); owed != kept.owedRemovals.end()) {
                known = owed->second;
            } else {
                xg_ecs_observer_known(observer.Get(), &known);
            }
            all.Number(static_cast<uint64_t>(module));
            all.Number(known.size());
            all.bytes.Append(AsBytes(known));
        }
        return all;
    }

    uint8_t FlagsOf(const KeyRecord& key) const {
        const Owner& owner = *key.owner;
        uint8_t flags = owner.awaitsMerge ? stored::kAwaitsMerge : 0;
        if (owner.hasStarted && FieldForKey(kept.vm, owner.made.id, key.key)) flags |= stored::kIsBesideField;
        const auto constant = owner.constants.find(std::string_view(key.key));
        if (constant == owner.constants.end()) return flags;
        lua_rawgeti(L, LUA_REGISTRYINDEX, owner.keys);
        GetRaw(L, -1, key.key);
        if (kept.Fingerprint(L, -1) == constant->second.fingerprint) flags |= stored::kIsConstant;
        lua_pop(L, 2);
        return flags;
    }

    Kept& kept;
    lua_State* L;
    const bool isSurvey, isForReload;
    /// Lists on Lua's stack: what each node stands for, the key that led to it, and functions that need an origin.
    const int things, steps, strays;
    lua_Integer strayCount = 0;

    std::vector<Node> nodes;
    std::unordered_map<const void*, size_t> numbers;
    std::vector<KeyRecord> keys;
    Output out, places;
    std::unordered_map<const Origins*, std::vector<size_t>> placeNumbers;
    size_t placeCount = 0;
    std::unordered_map<const Type*, std::string> typeNames;
    std::map<std::string, std::vector<const Object*>> values;
};

} // namespace

Result<> Kept::Capture(const SnapshotWriter& writer) {
    const Entry L(vm, {});
    if (!writer.hashOnly) {
        locals.CheckSome(L);
        jumpsAtCapture = *xg_scripts_jump_count(vm.context.scripts);
    }
    while (true) {
        Encoder encoder(*this, L, false);
        XG_TRY(encoder.Run());
        if (!encoder.NameStrays()) return encoder.Flush(writer);
    }
}

void Kept::Survey(lua_State* L) {
    Encoder encoder(*this, L, true);
    (void)encoder.Run();
    encoder.NameStrays();
    encoder.MarkPooledValues();
}

} // namespace xg::lua
