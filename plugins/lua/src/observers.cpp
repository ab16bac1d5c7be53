// Observers, which a module makes and polls.
#include "kept/kept.h"
#include "objects.h"

namespace xg::lua {
namespace {

/// What a script holds. The Vm owns the observer itself.
struct Observer {
    static constexpr Tag kTag = Tag::Observer;
    Tag tag = kTag;
    ecs::ObserverId id{};
};

/// From the names of events that are the arguments from `first` on. With none, it is all of them.
Result<ecs::Events> ToEvents(lua_State* L, int first) {
    if (lua_gettop(L) < first) return ecs::Events::All;
    ecs::Events events{};
    for (int index = first; index <= lua_gettop(L); ++index) {
        const StringView name = ToText(L, index);
        if (name == "Added") {
            events = events | ecs::Events::Added;
        } else if (name == "Removed") {
            events = events | ecs::Events::Removed;
        } else if (name == "Changed") {
            events = events | ecs::Events::Changed;
        } else {
            return Fail(Code::InvalidArgument, R"(an observer hears "Added", "Removed" or "Changed", not {})",
                        name.empty() ? String(NameOf(L, index)) : Format("\"{}\"", name));
        }
    }
    return events;
}

Result<int> PushObserver(Vm& vm, lua_State* L, ScriptId owner, const TypeInfo& type, int firstEvent) {
    XG_TRY_ASSIGN(const ecs::Events events, ToEvents(L, firstEvent));
    ecs::ObserverId id{};
    XG_TRY(xg_ecs_observer_create(vm.context.world, &type, events, nullptr, &id));
    vm.observers.emplace(owner, id);
    new (lua_newuserdatauv(L, sizeof(Observer), 0)) Observer{.id = id};
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.observerMeta);
    lua_setmetatable(L, -2);
    return 1;
}

/// (component, events...)
Result<int> Observe(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, 2));
    return PushObserver(vm, L, self, type->schema->info, 3);
}

/// (events...)
Result<int> ObserveEntities(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    return PushObserver(vm, L, self, TypeOf<Entity>(), 2);
}

/// Sets a key of the table on top of the stack.
void SetList(lua_State* L, StringView key, Span<const Entity> entities) {
    lua_createtable(L, static_cast<int>(entities.size()), 0);
    for (lua_Integer count = 0; const Entity entity : entities) {
        lua_pushinteger(L, ToInteger(entity));
        lua_rawseti(L, -2, ++count);
    }
    SetRaw(L, -2, key);
}

Result<int> Poll(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    const Observer* observer = ToUserdata<Observer>(L, 1);
    if (!observer) return Fail(Code::InvalidArgument, "call an observer's Poll with a colon");
    ecs::Changes changes;
    const Code code = xg_ecs_observer_poll(observer->id, &changes);
    if (code == Code::InvalidHandle) return Fail(code, "this observer has ended with the module that made it");
    XG_TRY(code);
    lua_createtable(L, 0, 3);
    const auto owed = vm.kept->owedRemovals.extract(observer->id);
    SetList(L, "removed", owed ? Span<const Entity>(owed.mapped()) : changes.removed);
    SetList(L, "added", changes.added);
    SetList(L, "changed", changes.changed);
    return 1;
}

} // namespace

void OpenObservers(Vm& vm, lua_State* L) {
    vm.observerMeta = MakeMetatable(L, "xg.Observer", {});
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.observerMeta);
    lua_newtable(L);
    AddFunctions(L, {{"Poll", Native<Poll>}});
    SetRaw(L, -2, "__index");
    lua_pop(L, 1);

    GetRaw(L, -1, "module");
    AddFunctions(L, {{"Observe", Native<Observe>}, {"ObserveEntities", Native<ObserveEntities>}});
    lua_pop(L, 1);
}

} // namespace xg::lua
