// How C++ uses the systems of other languages, and offers them its ECS systems. See docs/scripting.md.
#pragma once

#include <xg/runtime/script_module.h>

namespace xg {

/// A scoped system that is known by name only, such as one that a script declares.
class DynamicSystem {
public:
    /// As ScriptModule::Require, so the result may be kept.
    static Result<DynamicSystem> Require(ScriptModule& module, StringView name) {
        TypeRegistry* types = nullptr;
        XG_TRY(module.Require(types));
        const TypeSchema* schema = types->Find(name);
        if (!schema) return Fail(Code::NotFound, "no language declares a system named {}", name);
        DynamicSystem system;
        system.type = schema->desc;
        XG_TRY(xg_system_require(module.Scripts().Id(), module.Id(), {}, {&schema->info, 1}, &system.object));
        return system;
    }

    /// Null unless it has such a field, of this type.
    template <class T>
    T* Find(StringView path) const {
        const TypeDesc* found = type;
        void* value = type ? xg_object_find(&found, object, path) : nullptr;
        return value && xg_type_same(found, DescOf<T>()) ? static_cast<T*>(value) : nullptr;
    }

    /// The types must be exactly the method's; text is a String. With no Return, any result is dropped.
    template <class Return = void, class... Arguments>
    Result<Return> Call(StringView name, Arguments... arguments) const {
        const TypeDesc* types[] = {DescOf<Arguments>()..., nullptr};
        void* values[] = {&arguments..., nullptr};
        XG_TRY_ASSIGN(const MethodDesc* method, Match(name, {types, sizeof...(Arguments)}));
        if constexpr (std::is_void_v<Return>) {
            DynamicObject dropped = method->result ? DynamicObject(*method->result) : DynamicObject();
            return method->Call(object, values, dropped.Data());
        } else {
            if (!method->result || !xg_type_same(&*method->result, DescOf<Return>()))
                return Fail(Code::InvalidArgument, "{}::{} does not return {}", type->name, name, TypeName<Return>());
            Return result{};
            XG_TRY(method->Call(object, values, &result));
            return result;
        }
    }

private:
    Result<const MethodDesc*> Match(StringView name, Span<const TypeDesc* const> given) const {
        const MethodDesc* method = type ? type->FindMethod(name) : nullptr;
        if (!method) return Fail(Code::NotFound, "{} has no method {}", type ? type->name : "a null system", name);
        bool matches = method->parameters.size() == given.size();
        for (size_t index = 0; matches && index < given.size(); ++index)
            matches = xg_type_same(&*method->parameters[index], given[index]);
        if (matches) return method;
        return Fail(Code::InvalidArgument, "the arguments are not of the types that {}::{}({}) takes", type->name, name,
                    method->parameterNames);
    }

    const TypeDesc* type = nullptr;
    void* object = nullptr;
};

/// ECS systems as a module, which any language can add by name once XG_GAME lists it:
///
///     struct Movement : xg::EcsModule<Gravity, Integrate> {};
template <class... Systems>
struct EcsModule : ScriptModule {
    Result<> Init(ScriptEngine*) override { return AddSystems<Systems...>(); }
};

} // namespace xg
