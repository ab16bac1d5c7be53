// Calls any reflected method. This is all that binds physics, audio, input, scenes and the rest.
#include "objects.h"

#include <xg/platform/path.h>

namespace xg::lua {
namespace {

/// A method with what its calls need, as the upvalue of a closure.
struct Binding {
    const Type* owner;
    const MethodDesc* method;
    const Type* result;
    const Type* parameters[kMaxParameters];
    /// A bit for each parameter.
    uint32_t optional, paths, projectFiles;
};

/// Some methods read or write the file that a parameter named `path` gives.
Result<> CheckPath(Vm& vm, StringView path) {
    const String saves = Format("{}/", AbsolutePath(ParentPath(Engine(vm.context.engine).SavePath())));
    if (AbsolutePath(path).View().StartsWith(saves) && !path.Contains({"", 1})) return {};
    return Fail(Code::Unsupported, "a script that is not trusted may name only a file from Engine:SavePath, not \"{}\"",
                path);
}

Result<void*> FindSelf(Vm& vm, lua_State* L, const Binding& binding) {
    const Object* self = ToUserdata<Object>(L, 1);
    if (!self || self->type != binding.owner)
        return Fail(Code::InvalidArgument, "expected {} first, got {}; call it with a colon",
                    NameOf(*binding.owner->desc), NameOf(L, 1));
    XG_TRY_ASSIGN(uint8_t* address, Locate(vm, *self, !binding.method->isConst));
    return static_cast<void*>(address);
}

Result<int> Invoke(Vm& vm, lua_State* L, const Binding& binding) {
    const MethodDesc& method = *binding.method;
    const size_t count = method.parameters.size();
    const int first = method.isStatic ? 1 : 2, given = lua_gettop(L) - first + 1;
    void* self = nullptr;
    if (!method.isStatic) {
        XG_TRY_ASSIGN(self, FindSelf(vm, L, binding));
    }
    if (given > static_cast<int>(count)) return Fail(Code::InvalidArgument, "takes {} arguments, not {}", count, given);

    Scratch values[kMaxParameters], result;
    void* arguments[kMaxParameters];
    lua_settop(L, first - 1 + static_cast<int>(count));
    for (size_t at = 0; at < count; ++at) {
        const int index = first + static_cast<int>(at);
        const Type& type = *binding.parameters[at];
        const bool isLeftOut = binding.optional >> at & 1 && lua_isnil(L, index);
        Result<> made = isLeftOut ? values[at].Construct(type) : values[at].Construct(vm, L, index, type);
        if (made && isLeftOut) method.SetDefault(static_cast<uint32_t>(at), values[at].Data());
        if (made && binding.paths >> at & 1) made = CheckPath(vm, ToText(L, index));
        if (made && binding.projectFiles >> at & 1) made = CheckInProject(vm, ToText(L, index));
        if (!made) return Fail(made.GetCode(), "{}: {}", ParameterOf(method, at).name, made.Message());
        arguments[at] = values[at].Data();
    }
    if (binding.result) XG_TRY(result.Construct(*binding.result));
    XG_TRY(method.Call(self, arguments, result.Data()));
    if (!binding.result) return 0;
    if (self && ToUserdata<Object>(L, 1)->place == Place::System) vm.NoteRead(L);
    XG_TRY(PushCopy(vm, L, *binding.result, result.Data()));
    return 1;
}

Result<int> CallMethod(Vm& vm, lua_State* L) {
    const auto& binding = *static_cast<const Binding*>(lua_touserdata(L, lua_upvalueindex(1)));
    Result<int> results = Invoke(vm, L, binding);
    if (results) return results;
    return Fail(results.GetCode(), "{}.{}: {}", NameOf(*binding.owner->desc), binding.method->name, results.Message());
}

} // namespace

Result<> CheckInProject(Vm& vm, StringView name) {
    const bool mayLeave = name.Contains("..") && NormalizePath(name).View().StartsWith("..");
    if (vm.settings.trusted || !(mayLeave || IsAbsolutePath(name))) return {};
    return Fail(Code::Unsupported, "a script that is not trusted may not name \"{}\", outside the project", name);
}

Parameter ParameterOf(const MethodDesc& method, size_t index) {
    StringView names = method.parameterNames;
    for (; index > 0; --index) names = names.Slice(Min(names.Find(","), names.size()) + 1);
    const StringView name = names.Slice(0, names.Find(","));
    return {name.empty() ? "value" : name.Slice(0, name.Find("?")), name.EndsWith("?")};
}

void AddMethod(Vm& vm, lua_State* L, const Type& type, const MethodDesc& method) {
    if (method.parameters.size() > kMaxParameters) return;
    Binding binding{&type, &method, method.result ? &vm.TypeFor(*method.result) : nullptr, {}, 0, 0, 0};
    const bool isConfined = !vm.settings.trusted && type.desc->name.StartsWith("xg::");
    for (size_t at = 0; at < method.parameters.size(); ++at) {
        const Parameter parameter = ParameterOf(method, at);
        binding.parameters[at] = &vm.TypeFor(*method.parameters[at]);
        binding.optional |= uint32_t{parameter.isOptional} << at;
        binding.paths |= uint32_t{isConfined && parameter.name == "path"} << at;
        binding.projectFiles |= uint32_t{isConfined && (parameter.name == "file" || parameter.name == "prefab")} << at;
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, type.members);
    new (lua_newuserdatauv(L, sizeof(Binding), 0)) Binding(binding);
    lua_pushcclosure(L, Native<CallMethod>, 1);
    SetRaw(L, -2, method.name);
    lua_pop(L, 1);
}

} // namespace xg::lua
