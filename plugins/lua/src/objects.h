// Structs and arrays as scripts hold them, and the conversion of any reflected value to and from Lua.
#pragma once

#include "vm.h"

#include <xg/reflect/keyed.h>

namespace xg::lua {

/// Starts each of the host's userdata. A trusted script can also have other libraries'.
enum class Tag : uint32_t { Object = 0x7867'4f62, Type, Query, Observer };

/// Null unless the value is a userdata that starts with T::kTag.
template <class T>
T* ToUserdata(lua_State* L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || lua_rawlen(L, index) < sizeof(T)) return nullptr;
    T* found = static_cast<T*>(lua_touserdata(L, index));
    return found->tag == T::kTag ? found : nullptr;
}

/// Where an Object's value is. Anything that can move or die is looked up again at each use, so none can dangle.
enum class Place : uint8_t {
    Own,       ///< in the userdata itself
    Row,       ///< the current row of a query
    Component, ///< of the entity `key`
    System,    ///< in the scope of the module `key`
    Module,    ///< the fields of the module `key`, of another language
    Resource,
    Field, ///< `key` bytes into the parent
    Item,  ///< the parent's item number `key`
    Loose, ///< it was a Field or an Item, and kept its value when another took the place
};

struct Object {
    static constexpr Tag kTag = Tag::Object;
    static constexpr uint8_t* kNowhere = nullptr;
    static constexpr size_t kNoItem = SIZE_MAX;

    Tag tag = kTag;
    Place place = Place::Own;
    bool isReadOnly = false;
    /// It is used again and again, so it keeps the Objects that stand for its fields.
    bool keepsParts = false;
    const Type* type = nullptr;
    /// Unless it points to null, the value is at *base + offset and needs no lookup.
    uint8_t* const* base = &kNowhere;
    size_t offset = 0;
    uint8_t* address = nullptr; ///< of Own, Row and Loose
    Object* parent = nullptr;
    /// See Place. For a Lua module, whose fields are its Own, its id. For a Row, its entity.
    uint64_t key = 0;
    /// Where else in its array an Item's value is, until either is written.
    mutable size_t copiedTo = kNoItem;
};

/// The user values of an Object: its parent, or what else a module has stored in `self`; the Object that owns a large
/// Loose value; and the parts that it keeps.
inline constexpr int kCompanion = 1, kKeeper = 2, kFirstPart = 3;

inline Object FieldOf(Object& whole, const Field& field) {
    return {.place = Place::Field,
            .isReadOnly = whole.isReadOnly,
            .type = field.type,
            .parent = &whole,
            .key = field.offset};
}
/// In a map, an Item is the value of an entry.
inline const Type& ItemTypeOf(const Type& array) {
    return IsMap(*array.desc) ? *array.element->fields[1].type : *array.element;
}
inline Object ItemOf(Object& array, size_t at) {
    const Type* type = &ItemTypeOf(*array.type);
    return {.place = Place::Item, .isReadOnly = array.isReadOnly, .type = type, .parent = &array, .key = at};
}

struct TypeHandle {
    static constexpr Tag kTag = Tag::Type;
    Tag tag = kTag;
    Type* type = nullptr;
};

Object& PushView(Vm& vm, lua_State* L, const Object& view, size_t extraBytes = 0);
/// Pushes an Object whose address a query will set. End each, the latest first.
void PushRow(Vm& vm, lua_State* L, const Type& type, bool isReadOnly);
void EndRow(Vm& vm, lua_State* L, int index);
/// Pushes a default value that Lua owns.
Result<Object*> PushNew(Vm& vm, lua_State* L, const Type& type);
Result<uint8_t*> Locate(Vm& vm, const Object& object, bool toWrite);

/// A type, or its name.
Result<const Type*> ToType(Vm& vm, lua_State* L, int index);
/// The same, or the type of an Object, if it is a struct in the project's registry.
Result<const Type*> ToRegisteredType(Vm& vm, lua_State* L, int index);
/// The same, if it can be a component.
Result<const Type*> ToComponentType(Vm& vm, lua_State* L, int index);
/// Fails at the top level of a script, when the world may be absent or of another version.
Result<> ExpectWorld(Vm& vm);
/// The module that the first argument is, or in whose scope a Lua system lives.
Result<ScriptId> ToSelf(lua_State* L);

// parts.cpp

/// Pushes the Object for a place from FieldOf or ItemOf, whose parent is the first argument.
void PushPart(Vm& vm, lua_State* L, const Object& place);
/// Before the value in a place is replaced or removed, so that whoever holds it keeps it.
Result<> Vacate(Vm& vm, lua_State* L, const Object& place, uint8_t* value);
/// After the Lua value at `source` was stored in an item. If it came from the same array, its holders will follow it.
void NoteCopy(Vm& vm, lua_State* L, int source, const Object& item);
/// After the items from `first` up to `end` have moved by a step of 1 or -1.
void ShiftParts(Vm& vm, lua_State* L, const Object& array, size_t first, size_t end, int step);

// values.cpp

/// As Lua spells it: "game.Ball", "float[]".
String NameOf(const TypeDesc& type);
/// What the value is, for an error.
String NameOf(lua_State* L, int index);
Error NoSuchMember(const Type& type, StringView name);

inline lua_Integer ToInteger(Entity entity) { return BitCast<lua_Integer>(entity); }
/// Booleans, numbers, entities and actors.
constexpr bool IsPlain(Kind kind) { return kind <= Kind::Actor; }
void PushPlain(lua_State* L, Kind kind, const void* from);
/// False when the Lua value is of another type, or does not fit.
bool StorePlain(lua_State* L, int index, Kind kind, void* to);

/// A struct becomes an Object that Lua owns, and an array a table.
Result<> PushCopy(Vm& vm, lua_State* L, const Type& type, const void* from, uint32_t depth = 0);
/// Copies to memory that a userdata owns.
void CopyIntoLua(Vm& vm, lua_State* L, const Type& type, void* to, const void* from);
/// Fills in a value that nothing else refers to. A table sets the fields that it names; a failure may leave some set.
Result<> Store(Vm& vm, lua_State* L, int index, const Type& type, void* to, uint32_t depth = 0);

/// A value that lasts for a call.
class Scratch {
public:
    Scratch() {} // leaves `storage` alone
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    Result<> Construct(const Type& of);
    /// From the Lua value.
    Result<> Construct(Vm& vm, lua_State* L, int index, const Type& of);
    /// From an Object, or with its defaults from a type.
    Result<> CopyOrDefault(Vm& vm, lua_State* L, int index, const Type& of) {
        return ToUserdata<Object>(L, index) ? Construct(vm, L, index, of) : Construct(of);
    }
    void* Data() const { return memory; }

private:
    const TypeDesc* type = nullptr;
    void* memory = nullptr;
    alignas(16) uint8_t storage[112];
};

// arrays.cpp

/// The items of any kind of array. Those of a List are not for writing, and last until the pools change.
struct Items {
    uint8_t* first = nullptr;
    size_t count = 0;
};
Items ItemsOf(Vm& vm, const Type& type, const void* sequence);
Result<size_t> CountOf(Vm& vm, const Object& array);
/// Null past the end.
Result<uint8_t*> FindItem(Vm& vm, const Type& type, void* sequence, size_t at, bool toWrite);
Result<> CheckCount(const Type& type, size_t count);
/// Before adding to the pools.
Result<> CheckPoolsBudget(Vm& vm);
/// Only for an Array. New items have their default value.
Result<> ResizeArray(const Type& type, void* sequence, size_t count);
/// Not for a fixed array. The new item is the third argument.
Result<> InsertItem(Vm& vm, lua_State* L, Object& array, size_t at);
Result<> RemoveItem(Vm& vm, lua_State* L, Object& array, size_t at);

// methods.cpp

inline constexpr size_t kMaxParameters = 16;

struct Parameter {
    StringView name;
    bool isOptional = false;
};
Parameter ParameterOf(const MethodDesc& method, size_t index);
/// For the name of a scene or an asset.
Result<> CheckInProject(Vm& vm, StringView name);
/// Makes a reflected method a member of the type.
void AddMethod(Vm& vm, lua_State* L, const Type& type, const MethodDesc& method);

// vectors.cpp

/// What the maths types can do, as static methods. One that works on a value takes it as `self`.
Span<const MethodDesc> VectorMethods(StringView typeName);
enum class Operator { Add, Subtract, Multiply, Divide, Negate };
Result<int> Calculate(Vm& vm, lua_State* L, Operator operation);

} // namespace xg::lua
