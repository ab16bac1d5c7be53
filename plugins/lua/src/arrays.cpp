// The items of fixed arrays, Arrays and Lists, and table.insert and table.remove on them.
#include "objects.h"

#include <xg/reflect/pools.h>

#include <algorithm>
#include <cstring>

namespace xg::lua {
namespace {

/// The layout of every Array<T>.
struct RawArray {
    uint8_t* items;
    size_t count, capacity;
};
static_assert(sizeof(RawArray) == sizeof(Array<int>));

/// Keeps one assignment from taking more memory than any budget would notice.
constexpr size_t kMaxArrayBytes = 256 << 20;
constexpr size_t kMaxUnsharedLists = 8;
/// The pools round sizes up, and hold what was dropped until the tick ends, so they get this multiple of the budget.
constexpr uint64_t kPoolsHeadroom = 4;

/// An array of a type made at run time, which holds nothing that minds being moved.
void ResizeRaw(const TypeDesc& element, RawArray& array, size_t count) {
    while (array.count > count) xg_object_destroy(&element, array.items + --array.count * element.size);
    if (count > array.capacity) {
        array.capacity = std::max(count, array.capacity * 2);
        void* grown = xg_memory_allocate(array.capacity * element.size, element.align);
        if (array.items) std::memcpy(grown, array.items, array.count * element.size);
        if (array.items) xg_memory_free(array.items, element.align);
        array.items = static_cast<uint8_t*>(grown);
    }
    while (array.count < count) xg_object_construct(&element, array.items + array.count++ * element.size);
}

/// Removes the item at that place, inserts one there, or both.
Result<> SpliceList(Vm& vm, const Type& type, void* sequence, size_t at, bool removes, const void* inserted) {
    auto& list = *static_cast<ListId*>(sequence);
    const ListId before = list;
    if (inserted) XG_TRY(CheckPoolsBudget(vm));
    XG_TRY(xg_pools_splice(vm.context.pools, &list, at, removes, inserted, inserted ? 1 : 0, type.element->desc->size));
    if (list.index == before.index || list.count == 0) return {};
    if (vm.unsharedLists.size() == kMaxUnsharedLists) vm.unsharedLists.erase(vm.unsharedLists.begin());
    vm.unsharedLists.push_back(list.index);
    return {};
}

/// Whether items can be moved along it as plain bytes.
bool CanShift(const Type& type) {
    const TypeDesc& desc = *type.desc;
    if (desc.kind != Kind::Array) return desc.kind == Kind::List;
    return !desc.resize || HasAny(type.element->desc->flags, TypeFlags::Trivial);
}

/// Moves the last item to that place, or the item at that place to the end.
void Rotate(const Type& type, const Items& items, size_t at, bool toEnd) {
    const size_t size = type.element->desc->size, others = (items.count - at - 1) * size;
    uint8_t *first = items.first + at * size, *last = first + others;
    const std::vector<uint8_t> moved(toEnd ? first : last, (toEnd ? first : last) + size);
    toEnd ? std::memmove(first, first + size, others) : std::memmove(first + size, first, others);
    std::ranges::copy(moved, toEnd ? last : first);
}

Result<size_t> ToPosition(lua_State* L, size_t last) {
    const size_t at = static_cast<size_t>(lua_tointeger(L, 2)) - 1;
    if (at <= last) return at;
    return Fail(Code::InvalidArgument, "position {} is out of bounds", NameOf(L, 2));
}

Result<int> Insert(Vm& vm, lua_State* L) {
    Object& array = *ToUserdata<Object>(L, 1);
    XG_TRY_ASSIGN(const size_t count, CountOf(vm, array));
    XG_TRY_ASSIGN(const size_t at, ToPosition(L, count));
    XG_TRY(InsertItem(vm, L, array, at));
    return 0;
}

Result<int> RemoveElement(Vm& vm, lua_State* L) {
    Object& array = *ToUserdata<Object>(L, 1);
    XG_TRY_ASSIGN(const size_t count, CountOf(vm, array));
    size_t at = count - 1;
    if (!lua_isnoneornil(L, 2) && (count > 0 || lua_tointeger(L, 2) != 0)) {
        XG_TRY_ASSIGN(at, ToPosition(L, count));
    }
    if (at >= count) return 0;
    XG_TRY_ASSIGN(const uint8_t* item, Locate(vm, ItemOf(array, at), false));
    XG_TRY(PushCopy(vm, L, *array.type->element, item));
    XG_TRY(RemoveItem(vm, L, array, at));
    return 1;
}

bool IsGrowable(lua_State* L) {
    const Object* array = ToUserdata<Object>(L, 1);
    return array && array->type->desc->kind > Kind::FixedArray && !IsKeyed(*array->type->desc);
}

// Each of these has Lua's own function as its upvalue.

int TableInsert(lua_State* L) {
    if (lua_gettop(L) == 3 && IsGrowable(L)) return Contained<Insert>(L);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int TableRemove(lua_State* L) {
    return IsGrowable(L) ? Contained<RemoveElement>(L) : lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/// The same as Rotate, for any type of item.
Result<> Cycle(const Type& type, const Items& items, size_t at, bool toEnd) {
    if (CanShift(type)) {
        Rotate(type, items, at, toEnd);
        return {};
    }
    const TypeDesc* element = type.element->desc;
    const auto item = [&](size_t step) {
        return items.first + (toEnd ? at + step : items.count - 1 - step) * element->size;
    };
    const size_t steps = items.count - at - 1;
    Scratch moved;
    XG_TRY(moved.Construct(*type.element));
    xg_object_copy(element, moved.Data(), item(0));
    for (size_t step = 0; step < steps; ++step) xg_object_copy(element, item(step), item(step + 1));
    xg_object_copy(element, item(steps), moved.Data());
    return {};
}

} // namespace

Result<> CheckPoolsBudget(Vm& vm) {
    PoolsUsage usage;
    XG_TRY(xg_pools_usage(vm.context.pools, &usage));
    const uint64_t megabytes = vm.settings.megabytes * kPoolsHeadroom;
    if (megabytes == 0 || usage.bytes <= megabytes << 20) return {};
    return Fail(Code::LimitExceeded,
                "the text and arrays of components need more than {} megabytes, which is {} times "
                "the scripts' budget",
                megabytes, kPoolsHeadroom);
}

Result<> CheckCount(const Type& type, size_t count) {
    if (count <= kMaxArrayBytes / type.element->desc->size) return {};
    return Fail(Code::LimitExceeded, "an array may hold at most {} bytes", kMaxArrayBytes);
}

Items ItemsOf(Vm& vm, const Type& type, const void* sequence) {
    auto* bytes = static_cast<uint8_t*>(const_cast<void*>(sequence));
    if (type.desc->kind == Kind::FixedArray) return {bytes, type.desc->count};
    if (const auto* array = static_cast<const RawArray*>(sequence); type.desc->kind == Kind::Array)
        return {array->items, array->count};
    const ListId list = *static_cast<const ListId*>(sequence);
    const void* items = xg_pools_peek_list(vm.context.pools, list, type.element->desc->size);
    return {static_cast<uint8_t*>(const_cast<void*>(items)), items ? list.count : 0};
}

Result<size_t> CountOf(Vm& vm, const Object& array) {
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, array, false));
    return ItemsOf(vm, *array.type, address).count;
}

Result<uint8_t*> FindItem(Vm& vm, const Type& type, void* sequence, size_t at, bool toWrite) {
    const Items items = ItemsOf(vm, type, sequence);
    if (at >= items.count) return static_cast<uint8_t*>(nullptr);
    const size_t offset = at * type.element->desc->size;
    if (!toWrite || type.desc->kind != Kind::List) return items.first + offset;
    if (std::ranges::count(vm.unsharedLists, static_cast<ListId*>(sequence)->index)) return items.first + offset;
    // Replacing the item with itself gives a version that nothing else names, and saves the item for the older ones.
    XG_TRY(SpliceList(vm, type, sequence, at, true, items.first + offset));
    return ItemsOf(vm, type, sequence).first + offset;
}

Result<> ResizeArray(const Type& type, void* sequence, size_t count) {
    XG_TRY(CheckCount(type, count));
    auto& array = *static_cast<RawArray*>(sequence);
    if (!type.desc->resize) {
        ResizeRaw(*type.element->desc, array, count);
        return {};
    }
    // Array::Resize leaves no spare room, so adding items one at a time would copy them all each time.
    if (count > array.capacity && count < array.capacity * 2) type.desc->resize(sequence, array.capacity * 2);
    type.desc->resize(sequence, count);
    return {};
}

Result<> InsertItem(Vm& vm, lua_State* L, Object& array, size_t at) {
    const Type& type = *array.type;
    Scratch value;
    XG_TRY(value.Construct(vm, L, 3, *type.element));
    XG_TRY_ASSIGN(uint8_t* address, Locate(vm, array, true));
    const size_t count = ItemsOf(vm, type, address).count;
    if (type.desc->kind == Kind::List) {
        XG_TRY(CheckCount(type, count + 1));
        XG_TRY(SpliceList(vm, type, address, at, false, value.Data()));
    } else {
        XG_TRY(ResizeArray(type, address, count + 1));
        const Items items = ItemsOf(vm, type, address);
        xg_object_copy(type.element->desc, items.first + count * type.element->desc->size, value.Data());
        if (at < count) XG_TRY(Cycle(type, items, at, false));
    }
    ShiftParts(vm, L, array, at, count, 1);
    NoteCopy(vm, L, 3, ItemOf(array, at));
    return {};
}

Result<> RemoveItem(Vm& vm, lua_State* L, Object& array, size_t at) {
    const Type& type = *array.type;
    XG_TRY_ASSIGN(uint8_t* address, Locate(vm, array, true));
    const Items items = ItemsOf(vm, type, address);
    XG_TRY(Vacate(vm, L, ItemOf(array, at), items.first + at * type.element->desc->size));
    if (type.desc->kind == Kind::List) {
        XG_TRY(SpliceList(vm, type, address, at, true, nullptr));
    } else {
        if (at + 1 < items.count) XG_TRY(Cycle(type, items, at, true));
        XG_TRY(ResizeArray(type, address, items.count - 1));
    }
    ShiftParts(vm, L, array, at + 1, items.count, -1);
    return {};
}

void OpenArrays(Vm&, lua_State* L) {
    lua_getglobal(L, LUA_TABLIBNAME);
    for (const auto& [name, function] : {luaL_Reg{"insert", TableInsert}, luaL_Reg{"remove", TableRemove}}) {
        GetRaw(L, -1, name);
        lua_pushcclosure(L, function, 1);
        SetRaw(L, -2, name);
    }
    lua_pop(L, 1);
}

} // namespace xg::lua
