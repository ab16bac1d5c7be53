#include "timers.h"

#include "objects.h"

#include <xg/gameplay/timers.h>

namespace xg::lua {
namespace {

Result<int> PushJson(Vm& vm, lua_State* L, const Type& type, const Scratch& value) {
    String json;
    XG_TRY(xg_timers_write_value(vm.context.scripts, type.desc, value.Data(), &json));
    PushText(L, json);
    return 1;
}

/// (field, value): the JSON of the value, read as the field's type.
Result<int> ValueToJson(Vm& vm, lua_State* L) {
    FieldRef field;
    XG_TRY(Store(vm, L, 1, vm.TypeFor(*DescOf<FieldRef>()), &field));
    const TypeDesc* desc = nullptr;
    XG_TRY(xg_timers_field_type(vm.context.scripts, &field, &desc));
    if (!desc) return 0;
    const Type& type = vm.TypeFor(*desc);
    Scratch value;
    if (const Result<> read = value.Construct(vm, L, 2, type); !read)
        return Fail(read.GetCode(), "the value for {}: {}", field.path.empty() ? field.type : field.path,
                    read.Message());
    return PushJson(vm, L, type, value);
}

/// (message or its type): its JSON.
Result<int> MessageToJson(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 1));
    Scratch message;
    XG_TRY(message.CopyOrDefault(vm, L, 1, *type));
    return PushJson(vm, L, *type, message);
}

/// (type, its name or a value of it): the engine's name for it.
Result<int> QualifiedName(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Type* type, ToRegisteredType(vm, L, 1));
    PushText(L, type->desc->name);
    return 1;
}

} // namespace

void OpenTimers(Vm&, lua_State* L) {
    AddFunctions(L, {{"ValueToJson", Native<ValueToJson>},
                     {"MessageToJson", Native<MessageToJson>},
                     {"QualifiedName", Native<QualifiedName>}});
}

void OfferMethods(Vm& vm, ScriptId module, const Type& type) {
    MethodCaller caller = [&vm, &type, module](StringView method, bool onlyCheck, bool* exists) {
        return Guard([&]() -> Result<> {
            const Entry L(vm, module);
            lua_rawgeti(L, LUA_REGISTRYINDEX, type.members);
            *exists = GetRaw(L, -1, method) == LUA_TFUNCTION;
            if (onlyCheck || !*exists) return {};
            lua_rawgeti(L, LUA_REGISTRYINDEX, vm.modules.at(module));
            return vm.Call(1, 0);
        });
    };
    xg_timers_offer_methods(vm.context.scripts, module, &caller);
}

void WithdrawMethods(Vm& vm, ScriptId module) {
    if (module != ScriptId::None) xg_timers_offer_methods(vm.context.scripts, module, nullptr);
}

} // namespace xg::lua
