// Lua modules as the engine runs them, and what they can do with the tree and with messages.
#include "kept/kept.h"
#include "objects.h"
#include "timers.h"

#include <xg/net/send.h>

#include <memory>

namespace xg::lua {
namespace {

/// One module. Its fields are in the userdata that scripts know as `self`.
struct Instance {
    Vm& vm;
    const Type& type;
    Object& self;
    int reference;

    ScriptId Id() const { return ScriptId{self.key}; }

    /// Pushes the module's function of that name and `self`, or returns false.
    bool PushMethod(lua_State* L, StringView name) const {
        lua_rawgeti(L, LUA_REGISTRYINDEX, type.members);
        if (GetRaw(L, -1, name) == LUA_TNIL) return false;
        lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
        return true;
    }
};

Code CallInstance(void* instance, StringView name, const float* argument = nullptr) {
    return Guard([&]() -> Result<> {
        const Instance& module = *static_cast<Instance*>(instance);
        const Entry L(module.vm, module.Id());
        if (!module.PushMethod(L, name)) return {};
        if (argument) lua_pushnumber(L, *argument);
        return module.vm.Call(argument ? 2 : 1, 0);
    });
}

Code CreateInstance(void* context, void** instance) {
    return Guard([&]() -> Result<> {
        const ModuleType& module = *static_cast<const ModuleType*>(context);
        const Entry L(module.vm, {});
        XG_TRY_ASSIGN(Object * self, PushNew(module.vm, L, module.type));
        *instance = new Instance{module.vm, module.type, *self, luaL_ref(L, LUA_REGISTRYINDEX)};
        return {};
    });
}

void DestroyInstance(void* instance) {
    const std::unique_ptr<Instance> module(static_cast<Instance*>(instance));
    const Entry L(module->vm, {});
    lua_rawgeti(L, LUA_REGISTRYINDEX, module->reference);
    if (module->self.key) module->vm.kept->RemoveModule(L, module->Id());
    module->vm.modules.erase(module->Id());
    module->vm.observers.erase(module->Id());
    WithdrawMethods(module->vm, module->Id());
    module->self.key = 0;
    luaL_unref(L, LUA_REGISTRYINDEX, module->reference);
}

Code Init(void* instance, ScriptEngineId, ScriptId id) {
    const Instance& module = *static_cast<Instance*>(instance);
    const Entry L(module.vm, id);
    module.self.key = static_cast<uint64_t>(id);
    module.vm.modules[id] = module.reference;
    OfferMethods(module.vm, id, module.type);
    const ScriptId outer = std::exchange(module.vm.starting, id);
    lua_rawgeti(L, LUA_REGISTRYINDEX, module.reference);
    module.vm.kept->BeginInit(L, id);
    lua_getmetatable(L, -1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, module.vm.startingMeta);
    lua_setmetatable(L, -3);
    const Result<> outcome = Check(CallInstance(instance, "Init"));
    lua_setmetatable(L, -2);
    module.vm.kept->EndInit(L, static_cast<bool>(outcome));
    module.vm.starting = outer;
    return outcome.GetError();
}

Code Draw(void* instance, float blend) {
    Vm& vm = static_cast<Instance*>(instance)->vm;
    const Entry entry(vm, {});
    vm.isDrawing = true;
    const Code code = CallInstance(instance, "Draw", &blend);
    vm.isDrawing = false;
    return code;
}

// The tree.

ScriptEngine TreeOf(Vm& vm) { return ScriptEngine(vm.context.scripts); }

/// A module's id, or a Lua module itself.
Result<ScriptId> ToModule(lua_State* L, int index) {
    if (lua_isinteger(L, index)) return static_cast<ScriptId>(lua_tointeger(L, index));
    const Object* object = ToUserdata<Object>(L, index);
    if (object && (object->place == Place::Module || (object->place == Place::Own && object->key)))
        return ScriptId{object->key};
    return Fail(Code::InvalidArgument, "expected a module that is in the tree, or its id, got {}", NameOf(L, index));
}

/// The same, for an argument that defaults to `self`.
Result<ScriptId> ToModuleOrSelf(lua_State* L, int index) {
    return lua_isnoneornil(L, index) ? ToSelf(L) : ToModule(L, index);
}

int PushId(lua_State* L, ScriptId id) {
    Vm::Of(L).NoteRead(L);
    id == ScriptId() ? lua_pushnil(L) : lua_pushinteger(L, static_cast<lua_Integer>(id));
    return 1;
}

Result<int> Id(Vm&, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    return PushId(L, self);
}

Result<int> ParentModule(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId module, ToModuleOrSelf(L, 2));
    return PushId(L, TreeOf(vm).ParentOf(module));
}

Result<int> Children(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const ScriptId module, ToModuleOrSelf(L, 2));
    lua_newtable(L);
    for (lua_Integer count = 0; const ScriptId child : TreeOf(vm).ChildrenOf(module)) {
        PushId(L, child);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

Result<int> Path(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const ScriptId module, ToModuleOrSelf(L, 2));
    PushText(L, TreeOf(vm).PathOf(module));
    return 1;
}

Result<int> IsEnabled(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const ScriptId module, ToModuleOrSelf(L, 2));
    lua_pushboolean(L, TreeOf(vm).IsEnabled(module));
    return 1;
}

Result<int> Find(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    return PushId(L, TreeOf(vm).Find(ToText(L, 2), self));
}

/// (id or path): a Lua module itself, or the reflected fields of another language's.
Result<int> GetModule(Vm& vm, lua_State* L) {
    vm.NoteRead(L);
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const ScriptId id,
                  lua_type(L, 2) == LUA_TSTRING ? TreeOf(vm).Find(ToText(L, 2), self) : ToModule(L, 2));
    if (const auto own = vm.modules.find(id); own != vm.modules.end()) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, own->second);
    } else if (const Type* type = vm.FindType(TreeOf(vm).Info(id).type)) {
        PushView(vm, L, {.place = Place::Module, .type = type, .key = static_cast<uint64_t>(id)});
    } else {
        lua_pushnil(L);
    }
    return 1;
}

/// (type name, name?, fields?)
Result<int> AddChild(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    ScriptDesc desc{self, ToText(L, 3), ToText(L, 2)};
    if (!lua_isnoneornil(L, 4)) {
        const auto found = vm.moduleTypesByName.find(desc.typeName);
        if (found == vm.moduleTypesByName.end())
            return Fail(Code::Unsupported, "{} is not a Lua module, so AddChild cannot set its fields", desc.typeName);
        XG_TRY(CreateInstance(found->second, &desc.instance));
        std::unique_ptr<void, decltype(&DestroyInstance)> made(desc.instance, DestroyInstance);
        XG_TRY(Store(vm, L, 4, found->second->type, static_cast<Instance*>(desc.instance)->self.address));
        desc.instance = made.release();
    }
    XG_TRY_ASSIGN(const ScriptId added, TreeOf(vm).Add(desc));
    return PushId(L, added);
}

Result<int> RemoveModule(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId module, ToModuleOrSelf(L, 2));
    XG_TRY(xg_script_remove(vm.context.scripts, module));
    return 0;
}

Result<int> Move(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId module, ToModule(L, 2));
    XG_TRY_ASSIGN(const ScriptId parent, ToModule(L, 3));
    XG_TRY(xg_script_move(vm.context.scripts, module, parent));
    return 0;
}

// Messages.

/// Calls a Lua function for each message of one type.
class Handler {
public:
    /// Takes the function from the top of the stack.
    Handler(Vm& owner, lua_State* L, ScriptId receiver, const Type& message)
        : vm(owner), type(message), module(receiver), function(luaL_ref(L, LUA_REGISTRYINDEX)) {}
    Handler(Handler&& other) noexcept
        : vm(other.vm), type(other.type), module(other.module), function(std::exchange(other.function, LUA_NOREF)) {}
    ~Handler() { luaL_unref(Entry(vm, {}), LUA_REGISTRYINDEX, function); }

    Code operator()(const Payload* payload, Delivery* delivery) const {
        return Guard([&]() -> Result<> {
            const Entry L(vm, module);
            lua_rawgeti(L, LUA_REGISTRYINDEX, function);
            lua_rawgeti(L, LUA_REGISTRYINDEX, vm.modules.at(module));
            XG_TRY_ASSIGN(const Object* message, PushNew(vm, L, type));
            XG_TRY(
                xg_codecs_decode(xg_scripts_codecs(vm.context.scripts), payload, &type.schema->info, message->address));
            PushId(L, delivery->sender);
            XG_TRY(vm.Call(3, 1));
            if (lua_toboolean(L, -1)) delivery->Consume();
            return {};
        });
    }

private:
    Vm& vm;
    const Type& type;
    ScriptId module;
    int function;
};

Result<int> On(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    if (!lua_isfunction(L, 3))
        return Fail(Code::InvalidArgument, "the handler of {} is {}", NameOf(*type->desc), NameOf(L, 3));
    lua_settop(L, 3);
    if (vm.starting != ScriptId()) vm.kept->NoteMade(L, 3, Format("handler of {}", NameOf(*type->desc)));
    MessageHandler handler(Handler(vm, L, self, *type));
    XG_TRY(xg_message_handle(vm.context.scripts, self, type->desc->name, &handler));
    return 0;
}

/// (message, kind, what that kind of route needs). As in C++, the engine logs a message that it cannot deliver, and
/// the sender carries on.
Result<int> Send(Vm& vm, lua_State* L) {
    using RouteKind = Route::Kind;
    XG_TRY_ASSIGN(const ScriptId self, ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    Scratch message;
    XG_TRY(message.CopyOrDefault(vm, L, 2, *type));

    Result<> filtered;
    const auto filter = [&](ScriptId candidate) {
        if (!filtered) return false;
        lua_settop(L, 4);
        lua_pushvalue(L, 4);
        PushId(L, candidate);
        return (filtered = vm.Call(1, 1)) && lua_toboolean(L, -1);
    };
    Route route{.kind = static_cast<RouteKind>(lua_tointeger(L, 3))};
    if (route.kind == RouteKind::Domain) {
        XG_TRY(Store(vm, L, 4, vm.TypeFor(*DescOf<ThreadDomain>()), &route.domain));
    } else if (route.kind == RouteKind::Path) {
        route.path = ToText(L, 4);
    } else if (route.kind == RouteKind::Filter) {
        route.filter = filter;
    } else if (!lua_isnoneornil(L, 4)) {
        XG_TRY_ASSIGN(route.module, ToModule(L, 4));
    }
    const bool isTrivial = HasAny(type->desc->flags, TypeFlags::Trivial);
    const Code code = xg_message_send(vm.context.scripts, self, &route, &type->schema->info, isTrivial, message.Data());
    XG_TRY(filtered);
    lua_pushboolean(L, code == Code::Ok);
    return 1;
}

Result<int> SendRpc(Vm& vm, lua_State* L) {
    XG_TRY(ToSelf(L));
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 2));
    Scratch call;
    XG_TRY(call.CopyOrDefault(vm, L, 2, *type));
    const Code code = xg_net_send(vm.context.scripts, type->desc, call.Data());
    const bool isRefused = code == Code::LimitExceeded || code == Code::Io;
    if (!isRefused) XG_TRY(code);
    lua_pushboolean(L, !isRefused);
    return 1;
}

} // namespace

Result<ScriptId> ToSelf(lua_State* L) {
    const Object* self = ToUserdata<Object>(L, 1);
    if (!self || (self->type->role != Role::Module && self->type->role != Role::System))
        return Fail(Code::InvalidArgument, "expected a module first, got {}; call it with a colon", NameOf(L, 1));
    if (!self->key) return Fail(Code::InvalidState, "this {} is not in the tree", NameOf(L, 1));
    return ScriptId{self->key};
}

void FinishModuleType(ModuleType& module, lua_State* L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, module.type.members);
    const bool updates = GetRaw(L, -1, "Update") != LUA_TNIL, draws = GetRaw(L, -2, "Draw") != LUA_TNIL;
    lua_pop(L, 3);
    ScriptType& table = module.table;
    table = {.name = module.type.desc->name,
             .group = module.group,
             .groupFollows = module.after,
             .fieldsType = module.type.schema->info,
             .context = &module,
             .create = CreateInstance,
             .destroy = DestroyInstance,
             .fields = [](void* instance) -> void* { return static_cast<Instance*>(instance)->self.address; },
             .init = Init,
             .shutdown = [](void* instance) { return CallInstance(instance, "Shutdown"); }};
    if (updates) table.update = [](void* instance, float dt) { return CallInstance(instance, "Update", &dt); };
    if (draws) table.draw = Draw;
}

void OpenModules(Vm&, lua_State* L) {
    AddFunctions(L, {{"AddChild", Native<AddChild>}, {"Send", Native<Send>}});
    lua_newtable(L);
    AddFunctions(L, {{"Id", Native<Id>},
                     {"Parent", Native<ParentModule>},
                     {"Children", Native<Children>},
                     {"Path", Native<Path>},
                     {"IsEnabled", Native<IsEnabled>},
                     {"Find", Native<Find>},
                     {"GetModule", Native<GetModule>},
                     {"Remove", Native<RemoveModule>},
                     {"Move", Native<Move>},
                     {"On", Native<On>},
                     {"SendRpc", Native<SendRpc>}});
    SetRaw(L, -2, "module");
}

} // namespace xg::lua
