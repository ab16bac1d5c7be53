// What generated headers need besides describe.h: the checks behind their error messages.
#pragma once

#include <xg/reflect/describe.h>

/// Lets XG_FIELD and XG_METHOD mark members that are not public. Write it anywhere in the class.
#define XG_REFLECT_PRIVATE(Type) friend inline const ::xg::TypeDesc* XgDescribe(::xg::detail::TypeTag<Type>)

namespace xg::detail {

/// The open end of a range that has only a min or a max.
inline constexpr double kUnbounded = 1.7976931348623157e308;

template <class Self, class Return, class... Parameters>
auto CanPass(Callee<Self, Return, Parameters...>)
    -> std::bool_constant<(std::is_void_v<PassedAs<Return>> || kReflectable<PassedAs<Return>>) &&
                          (kReflectable<PassedAs<Parameters>> && ...)>;
template <class Function, class Extended = void>
inline constexpr bool kCallable = requires { requires decltype(CanPass(CalleeFor<Function, Extended>()))::value; };

/// It is an XG_STRUCT, or derives from one.
template <class T>
concept HasFields = Described<T> || requires(const T* object) { XgReflected(object); };
template <class T>
concept PassesOnFields = Described<T> || !HasFields<T>;

} // namespace xg::detail
