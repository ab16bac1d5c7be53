// The Objects that stand for a field or an item. Each behaves as a reference to a Lua table does: it writes through
// while its value is in place, moves with it along an array, and keeps the value when something else takes the place.
// That needs every holder of a part to share one Object, which a weak table finds. An Object that nobody holds is
// never in a state that a new one would not have, so the collector's timing cannot be seen.
#include "objects.h"

#include <memory>

namespace xg::lua {
namespace {

/// Up to this size, a part has room for its value, so that coming loose allocates nothing.
constexpr size_t kLargestInlineValue = 64;

size_t RoomFor(const TypeDesc& type) {
    const bool isInline = HasAny(type.flags, TypeFlags::Trivial) && type.size <= kLargestInlineValue;
    return isInline ? type.size + (type.align > alignof(Object) ? type.align : 0) : 0;
}

/// The same for all Objects that share their parts.
enum class Identity : uint64_t {};

uint64_t Scramble(uint64_t bits) { return Random{bits}.Next(); }
Identity IdentityOf(const Type& type, uint64_t key) {
    return Identity{Scramble(reinterpret_cast<uintptr_t>(&type)) + key};
}

/// The highest module that has the same system in scope.
uint64_t OwnerOf(Vm& vm, const Object& system) {
    const ScriptEngine tree(vm.context.scripts);
    const uint64_t name = HashName(system.type->desc->name);
    ScriptId owner{system.key};
    const void* found = xg_system_get(tree.Id(), owner, name);
    for (ScriptId above; found && (above = tree.ParentOf(owner)) != ScriptId(); owner = above)
        if (xg_system_get(tree.Id(), above, name) != found) break;
    return static_cast<uint64_t>(owner);
}

Identity IdentityOf(Vm& vm, const Object& object) {
    switch (object.place) {
    case Place::Component:
    case Place::Module:
    case Place::Resource: return IdentityOf(*object.type, object.key);
    case Place::System: return IdentityOf(*object.type, OwnerOf(vm, object));
    default: return Identity{reinterpret_cast<uintptr_t>(&object)};
    }
}

/// The weak table, on the stack for as long as this lasts. An entry whose Object has another key is a claim: that
/// Object's value was copied here, and it will move here if its own place is taken.
class Parts {
public:
    Parts(Vm& owner, lua_State* thread) : vm(owner), L(thread), table(lua_gettop(L) + 1) {
        lua_checkstack(L, 8);
        lua_rawgeti(L, LUA_REGISTRYINDEX, vm.parts);
    }
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() { lua_settop(L, table - 1); }

    /// Valid until Lua next allocates.
    Object* Entry(Identity whole, uint64_t key) const {
        lua_rawgeti(L, table, Slot(whole, key));
        auto* found = static_cast<Object*>(lua_touserdata(L, -1));
        lua_pop(L, 1);
        return found;
    }
    /// Leaves it on the stack, unless there is none.
    Object* Push(Identity whole, uint64_t key, const Type& type) const {
        lua_rawgeti(L, table, Slot(whole, key));
        auto* found = static_cast<Object*>(lua_touserdata(L, -1));
        if (found && found->place != Place::Loose && found->key == key && found->type == &type) return found;
        lua_pop(L, 1);
        return nullptr;
    }
    void Set(Identity whole, uint64_t key, int index) const {
        lua_pushvalue(L, index);
        lua_rawseti(L, table, Slot(whole, key));
    }
    void Erase(Identity whole, uint64_t key) const {
        lua_pushnil(L);
        lua_rawseti(L, table, Slot(whole, key));
    }

    /// A query's rows have parts of their own, so one component may be reached in several ways.
    void ForEachIdentity(const Object& object, FunctionRef<void(Identity)> visit) const {
        if (object.place == Place::Field || object.place == Place::Item) {
            ForEachIdentity(*object.parent, [&](Identity whole) {
                const Object* same = lua_checkstack(L, 8) ? Push(whole, object.key, *object.type) : nullptr;
                if (!same) return;
                visit(IdentityOf(vm, *same));
                lua_pop(L, 1);
            });
        } else if (object.place == Place::Row || object.place == Place::Component) {
            visit(IdentityOf(*object.type, object.key));
            for (const Object* row : vm.runningRows)
                if (row->type == object.type && row->key == object.key) visit(IdentityOf(vm, *row));
        } else {
            visit(IdentityOf(vm, object));
        }
    }

    /// After a part has changed places: its fields must look their addresses up again.
    void ForgetAddresses(const Object& part) const {
        for (const Field& field : part.type->fields) {
            Object* inner = field.type->IsCompound() ? Entry(IdentityOf(vm, part), field.offset) : nullptr;
            if (!inner) continue;
            inner->base = &Object::kNowhere;
            ForgetAddresses(*inner);
        }
    }

    Result<> Vacate(Identity whole, const Object& place, uint8_t* value) const {
        Object* part = Push(whole, place.key, *place.type);
        Erase(whole, place.key);
        if (!part) return {};
        const size_t copy = std::exchange(part->copiedTo, Object::kNoItem);
        if (copy != Object::kNoItem && Entry(whole, copy) == part) {
            part->key = copy;
        } else {
            XG_TRY(Loosen(*part, value));
        }
        lua_pop(L, 1);
        return {};
    }

private:
    static lua_Integer Slot(Identity whole, uint64_t key) {
        return BitCast<lua_Integer>(Scramble(static_cast<uint64_t>(whole)) + key);
    }

    /// The part is on top of the stack.
    Result<> Loosen(Object& part, uint8_t* value) const {
        const Type& type = *part.type;
        if (size_t room = RoomFor(*type.desc)) {
            void* memory = &part + 1;
            part.address = static_cast<uint8_t*>(std::align(type.desc->align, type.desc->size, memory, room));
        } else {
            XG_TRY_ASSIGN(const Object* keeper, PushNew(vm, L, type));
            part.address = keeper->address;
            lua_setiuservalue(L, -2, kKeeper);
        }
        CopyIntoLua(vm, L, type, part.address, value);
        part.place = Place::Loose;
        part.base = &part.address;
        part.offset = 0;
        ForgetAddresses(part);
        return {};
    }

    Vm& vm;
    lua_State* L;
    int table;
};

/// Pushes a new part of the Object at that index.
void PushNewPart(Vm& vm, lua_State* L, int whole, const Object& place) {
    Object part = place;
    part.parent = static_cast<Object*>(lua_touserdata(L, whole));
    if (place.place == Place::Field) {
        part.keepsParts = part.parent->keepsParts;
        part.base = part.parent->base;
        part.offset = part.parent->offset + place.key;
    }
    PushView(vm, L, part, RoomFor(*place.type->desc));
    lua_pushvalue(L, whole);
    lua_setiuservalue(L, -2, kCompanion);
}

} // namespace

void PushPart(Vm& vm, lua_State* L, const Object& place) {
    lua_pushnil(L);
    const int result = lua_gettop(L);
    const Parts parts(vm, L);
    const Identity identity = IdentityOf(vm, *place.parent);
    if (Object* known = parts.Push(identity, place.key, *place.type)) {
        known->copiedTo = Object::kNoItem;
        return lua_replace(L, result);
    }
    int whole = 1;
    // Other modules will share the part and may outlive this one, so it belongs to the system's highest scope.
    if (place.parent->place == Place::System) {
        PushView(vm, L, {.place = Place::System, .type = place.parent->type, .key = OwnerOf(vm, *place.parent)});
        whole = lua_gettop(L);
    }
    PushNewPart(vm, L, whole, place);
    parts.Set(identity, place.key, -1);
    lua_replace(L, result);
}

Result<> Vacate(Vm& vm, lua_State* L, const Object& place, uint8_t* value) {
    if (!place.type->IsCompound()) return {};
    const Parts parts(vm, L);
    Result<> outcome;
    parts.ForEachIdentity(*place.parent, [&](Identity whole) {
        if (outcome) outcome = parts.Vacate(whole, place, value);
    });
    return outcome;
}

void NoteCopy(Vm& vm, lua_State* L, int source, const Object& item) {
    Object* part = item.type->IsCompound() ? ToUserdata<Object>(L, source) : nullptr;
    if (!part || part->parent != item.parent) return;
    const Parts parts(vm, L);
    parts.Set(IdentityOf(vm, *item.parent), item.key, source);
    if (part->place == Place::Item) {
        part->copiedTo = item.key;
        return;
    }
    part->place = Place::Item;
    part->key = item.key;
    part->base = &Object::kNowhere;
    parts.ForgetAddresses(*part);
    lua_pushnil(L);
    lua_setiuservalue(L, source, kKeeper);
}

void ShiftParts(Vm& vm, lua_State* L, const Object& array, size_t first, size_t end, int step) {
    const Type& element = ItemTypeOf(*array.type);
    if (!element.IsCompound()) return;
    const Parts parts(vm, L);
    parts.ForEachIdentity(array, [&](Identity whole) {
        for (size_t done = 0; first + done < end; ++done) {
            const size_t from = step < 0 ? first + done : end - 1 - done, to = from + static_cast<size_t>(step);
            if (!parts.Entry(whole, from)) continue;
            Object* part = parts.Push(whole, from, element);
            parts.Erase(whole, from);
            if (!part) continue;
            part->key = to;
            part->copiedTo = Object::kNoItem;
            parts.Set(whole, to, -1);
            lua_pop(L, 1);
        }
    });
}

} // namespace xg::lua
