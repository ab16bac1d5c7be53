// Describes a system by lambdas, for classes whose own methods are overloaded, templates, or take spans.
#pragma once

#include <xg/reflect/describe.h>

namespace xg::runtime {

/// The first parameter of a lambda that needs no object.
struct Static {};

template <class T, class Out>
Code Deliver(T value, Out* result) {
    if (result) *result = std::move(value);
    return Code::Ok;
}
template <class T, class Out>
Code Deliver(Result<T> value, Out* result) {
    return value ? Deliver(std::move(*value), result) : Code(value.GetError());
}

template <class Lambda, class Signature = decltype(&Lambda::operator())>
struct Binder;

template <class Lambda, class Return, class Self, class... Parameters>
struct Binder<Lambda, Return (Lambda::*)(Self, Parameters...) const> {
    using Value = detail::PassedAs<Return>;
    static constexpr bool kIsStatic = std::is_same_v<Self, Static>;

    template <size_t... kIndex>
    static Return Invoke([[maybe_unused]] void* self, [[maybe_unused]] void* const* arguments,
                         std::index_sequence<kIndex...>) {
        if constexpr (kIsStatic) {
            return Lambda{}({}, *static_cast<detail::PassedAs<Parameters>*>(arguments[kIndex])...);
        } else {
            return Lambda{}(*static_cast<std::remove_reference_t<Self>*>(self),
                            *static_cast<detail::PassedAs<Parameters>*>(arguments[kIndex])...);
        }
    }

    static Code Thunk(void* self, void* const* arguments, [[maybe_unused]] void* result) {
        const auto invoke = [&] { return Invoke(self, arguments, std::index_sequence_for<Parameters...>()); };
        if constexpr (std::is_void_v<Value>) {
            return Guard(invoke);
        } else {
            return Guard([&] { return Deliver(invoke(), static_cast<Value*>(result)); });
        }
    }

    static MethodDesc Describe() {
        static const TypeRef parameters[] = {{&DescOf<detail::PassedAs<Parameters>>}..., {}};
        MethodDesc method{.call = Thunk,
                          .parameters = {parameters, sizeof...(Parameters)},
                          .isConst = std::is_const_v<std::remove_reference_t<Self>>,
                          .isStatic = kIsStatic};
        if constexpr (!std::is_void_v<Value>) method.result = {&DescOf<Value>};
        return method;
    }
};

class SystemDesc : public DescTables {
public:
    /// Scripts find one in their scope, and never make one.
    template <class T>
    SystemDesc(detail::TypeTag<T>, StringView purpose)
        : DescTables({.size = sizeof(T), .align = alignof(T), .name = TypeName<T>()}, {.tooltip = purpose}) {}

    /// The signature reads "Name(first,second?)", where a '?' marks a parameter that may be left at its type's default.
    /// The lambda takes the system, or Static, and then those parameters.
    template <class Lambda>
    void Add(StringView signature, StringView purpose, Lambda) {
        Add(signature, purpose, Binder<Lambda>::Describe());
    }

private:
    XG_NOINLINE void Add(StringView signature, StringView purpose, MethodDesc method) {
        const size_t open = signature.Find("(");
        method.name = signature.Slice(0, open);
        method.parameterNames = signature.Slice(open + 1, signature.size() - open - 2);
        method.meta.tooltip = purpose;
        methodTable.Push(method);
        methods = methodTable;
    }
};

} // namespace xg::runtime
