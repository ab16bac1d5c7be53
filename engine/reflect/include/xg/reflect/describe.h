// What a .generated.h includes: templates that turn C++ types into TypeDescs. It needs only the base layer to link.
#pragma once

#include <xg/base/array.h>
#include <xg/base/ids.h>
#include <xg/reflect/type_desc.h>

/// Marks a component as derived data without reflecting it. Snapshots note who has it and restore it to its default
/// value. Write it after the struct, in the struct's namespace.
#define XG_TRANSIENT(Type)                                                                                             \
    inline const ::xg::TypeDesc* XgDescribe(::xg::detail::TypeTag<Type>) {                                             \
        static const ::xg::TypeDesc desc = ::xg::detail::Native<Type>(::xg::Kind::Struct, ::xg::TypeFlags::Transient); \
        return &desc;                                                                                                  \
    }

namespace xg {

struct Vec2;
struct Vec3;
struct Vec4;
struct Quat;
struct Mat4;
struct Color;
struct Box;
struct Sphere;
struct Random;

/// The description of any type that can be a field. Anything else does not compile.
template <class T>
const TypeDesc* DescOf();

struct TypeMeta {
    TypeFlags flags = TypeFlags::None;
    StringView tooltip;
    StringView formerNames; ///< qualified, and separated by commas
    Reserved<16> reserved{};
};

struct BaseDesc {
    const TypeDesc* type = nullptr;
    uint32_t offset = 0;
};

namespace detail {
template <class T>
concept Described = requires { XgDescribe(TypeTag<T>{}); };
} // namespace detail

template <class T>
FieldDesc Field(StringView name, size_t offset, const FieldMeta& meta = {}) {
    static_assert(!std::is_const_v<T>, "a const field cannot be loaded, so it cannot be reflected");
    return {name, DescOf<T>(), static_cast<uint32_t>(offset), meta};
}

/// A base that is not reflected adds nothing.
template <class Derived, class Base>
BaseDesc BaseOf() {
    if constexpr (detail::Described<Base>) {
        static_assert(requires(Base* base) { static_cast<Derived*>(base); }, "a reflected base is public, not virtual");
        alignas(Derived) static uint8_t storage[sizeof(Derived)];
        const Base* base = reinterpret_cast<Derived*>(storage);
        return {DescOf<Base>(), static_cast<uint32_t>(reinterpret_cast<const uint8_t*>(base) - storage)};
    } else {
        return {};
    }
}

template <class Enum>
constexpr Enumerator EnumValue(StringView name, Enum value, StringView formerNames = {}) {
    return {name, static_cast<uint64_t>(value), formerNames};
}

namespace detail {

template <class T>
constexpr TypeDesc Bare(Kind kind, TypeFlags flags = TypeFlags::None) {
    return {.kind = kind,
            .flags = std::is_trivially_copyable_v<T> ? flags | TypeFlags::Trivial : flags,
            .size = sizeof(T),
            .align = alignof(T)};
}

template <class T>
constexpr TypeDesc Native(Kind kind, TypeFlags flags = TypeFlags::None) {
    TypeDesc desc = Bare<T>(kind, flags);
    desc.name = TypeName<T>();
    if constexpr (HasReserved<T>) desc.flags |= TypeFlags::Reserves;
    // A module or a scoped system may need arguments. Its fields can still be stored, and loaded in place.
    if constexpr (std::is_default_constructible_v<T>) desc.construct = [](void* memory) { new (memory) T(); };
    if constexpr (std::is_destructible_v<T> && !std::is_abstract_v<T> && !std::is_trivially_destructible_v<T>)
        desc.destroy = [](void* object) { static_cast<T*>(object)->T::~T(); };
    return desc;
}

template <class T>
constexpr Kind IntegerKind() {
    const int width = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
    // Plain char counts as signed everywhere, so that a file means the same on every machine.
    return Kind(int(std::is_signed_v<T> || std::is_same_v<T, char> ? Kind::Int8 : Kind::UInt8) + width);
}

template <class T, class Element>
constexpr TypeDesc Container(Kind kind, uint32_t count = 0) {
    TypeDesc desc = Bare<T>(kind);
    desc.element = {&DescOf<Element>};
    desc.count = count;
    return desc;
}

template <class T>
constexpr TypeDesc Builtin(TypeTag<AssetRef<T>>) {
    TypeDesc desc = Bare<AssetRef<T>>(Kind::Asset);
    desc.name = TypeName<T>();
    return desc;
}
template <class T>
constexpr TypeDesc Builtin(TypeTag<Array<T>>) {
    static_assert(std::is_default_constructible_v<T>, "the items of a reflected Array need a default constructor");
    TypeDesc desc = Container<Array<T>, T>(Kind::Array);
    desc.resize = [](void* array, size_t length) { static_cast<Array<T>*>(array)->Resize(length); };
    return desc;
}
template <class T>
constexpr TypeDesc Builtin(TypeTag<List<T>>) {
    static_assert(std::is_trivially_copyable_v<T>, "the items of a List are trivially copyable");
    return Container<List<T>, T>(Kind::List);
}
template <class T, size_t N>
constexpr TypeDesc Builtin(TypeTag<T[N]>) {
    return Container<T[N], T>(Kind::FixedArray, N);
}
template <class T>
    requires(std::is_integral_v<T> && sizeof(T) <= 8)
constexpr TypeDesc Builtin(TypeTag<T>) {
    return Bare<T>(std::is_same_v<T, bool> ? Kind::Bool : IntegerKind<T>());
}
constexpr TypeDesc Builtin(TypeTag<float>) { return Bare<float>(Kind::Float); }
constexpr TypeDesc Builtin(TypeTag<double>) { return Bare<double>(Kind::Double); }
constexpr TypeDesc Builtin(TypeTag<Entity>) { return Bare<Entity>(Kind::Entity); }
constexpr TypeDesc Builtin(TypeTag<ActorID>) { return Bare<ActorID>(Kind::Actor); }
constexpr TypeDesc Builtin(TypeTag<const char*>) { return Bare<const char*>(Kind::CString); }
constexpr TypeDesc Builtin(TypeTag<String>) { return Bare<String>(Kind::String); }
constexpr TypeDesc Builtin(TypeTag<Text>) { return Bare<Text>(Kind::Text); }
constexpr TypeDesc Builtin(TypeTag<RawJson>) { return Bare<RawJson>(Kind::Json); }

template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

template <class T>
concept MathType = OneOf<T, Vec2, Vec3, Vec4, Quat, Mat4, Color, Box, Sphere, Random>;

template <class T>
const TypeDesc* MathDesc();

template <class T>
inline constexpr bool kReflectable = Described<T> || MathType<T> || requires { Builtin(TypeTag<T>{}); };
template <class T>
inline constexpr bool kReflectable<Array<T>> = kReflectable<T>;
template <class T>
inline constexpr bool kReflectable<List<T>> = kReflectable<T>;
template <class T, size_t N>
inline constexpr bool kReflectable<T[N]> = kReflectable<T>;

} // namespace detail

/// Whether T can be a field. A struct or enum counts once its XgDescribe is declared.
template <class T>
concept Reflectable = detail::kReflectable<T>;

/// A struct's or enum's TypeDesc, with the tables that it points to.
class DescTables : public TypeDesc {
public:
    DescTables(const DescTables&) = delete;
    DescTables& operator=(const DescTables&) = delete;

protected:
    DescTables(const TypeDesc& desc, const TypeMeta& meta) : TypeDesc(desc) {
        flags |= meta.flags;
        tooltip = meta.tooltip;
        formerNames = meta.formerNames;
    }

    void SetMembers(Span<const BaseDesc> bases, Span<const FieldDesc> own, Span<const MethodDesc> ownMethods) {
        methodTable.Append(ownMethods);
        for (const BaseDesc& base : bases) {
            if (!base.type) continue;
            for (const FieldDesc& field : base.type->fields) fieldTable.Push(field).offset += base.offset;
            for (const MethodDesc& method : base.type->methods) methodTable.Push(method).selfOffset += base.offset;
        }
        fieldTable.Append(own);
        fields = fieldTable;
        methods = methodTable;
    }

    Array<FieldDesc> fieldTable;
    Array<MethodDesc> methodTable;
    Array<Enumerator> enumeratorTable;
};

template <class T>
struct StructDesc : DescTables {
    using Fields = std::initializer_list<FieldDesc>;

    explicit StructDesc(Fields own) : StructDesc({}, {}, own) {}
    StructDesc(const TypeMeta& meta, std::initializer_list<BaseDesc> bases, Fields own,
               std::initializer_list<MethodDesc> ownMethods = {})
        : DescTables(detail::Native<T>(Kind::Struct), meta) {
        SetMembers(bases, own, ownMethods);
    }
};

/// Methods for a system, from a struct that is marked XG_STRUCT(extends=System). It has the system's name.
template <class System>
struct ExtensionDesc : DescTables {
    ExtensionDesc(const TypeMeta& meta, std::initializer_list<MethodDesc> ownMethods)
        : DescTables({.size = sizeof(System), .align = alignof(System), .name = TypeName<System>()}, meta) {
        SetMembers({}, {}, ownMethods);
    }
};

template <class T>
struct EnumDesc : DescTables {
    EnumDesc(const TypeMeta& meta, std::initializer_list<Enumerator> values)
        : DescTables(detail::Native<T>(Kind::Enum), meta) {
        element = {&DescOf<std::underlying_type_t<T>>};
        enumeratorTable.Append(values);
        enumerators = enumeratorTable;
    }
};

template <class T>
const TypeDesc* DescOf() {
    if constexpr (detail::Described<T>) {
        return XgDescribe(detail::TypeTag<T>{});
    } else if constexpr (requires { detail::Builtin(detail::TypeTag<T>{}); }) {
        static TypeDesc desc = detail::Builtin(detail::TypeTag<T>{});
        return &desc;
    } else {
        static_assert(detail::MathType<T>,
                      "this type cannot be reflected. A field is a bool, a number, const char*, xg::String, xg::Text, "
                      "a maths type, Entity, ActorID, AssetRef, a struct or enum marked XG_STRUCT or XG_ENUM whose "
                      ".generated.h is included, or a fixed array, xg::Array or xg::List of these");
        return detail::MathDesc<T>();
    }
}

namespace detail {

template <class T>
struct MathTables : DescTables {
    MathTables(TypeFlags form, Span<const FieldDesc> own) : DescTables(Native<T>(Kind::Struct, form), {}) {
        SetMembers({}, own, {});
        if (std::is_same_v<T, Color>) count = 1; // alpha
    }
};

template <class T>
const TypeDesc* MathDesc() {
    static const MathTables<T> desc = []() -> MathTables<T> {
        if constexpr (std::is_same_v<T, Box>) {
            using Corner = decltype(T::min);
            return {{}, {Field<Corner>("min", offsetof(T, min)), Field<Corner>("max", offsetof(T, max))}};
        } else if constexpr (std::is_same_v<T, Sphere>) {
            return {{}, {Field<decltype(T::center)>("center", 0), Field<float>("radius", offsetof(T, radius))}};
        } else if constexpr (std::is_same_v<T, Random>) {
            return {{}, {Field<uint64_t>("state", 0)}};
        } else {
            using Part = std::conditional_t<std::is_same_v<T, Mat4>, Vec4, float>;
            const char* letters = std::is_same_v<T, Color> ? "rgba" : "xyzw";
            FieldDesc parts[sizeof(T) / sizeof(Part)];
            for (size_t i = 0; FieldDesc& part : parts) {
                part = Field<Part>({letters + i, 1}, i * sizeof(Part));
                ++i;
            }
            return {TypeFlags::Tuple, parts};
        }
    }();
    return &desc;
}

/// What a thunk's caller passes for a parameter, or receives for a result.
template <class T>
struct Passed {
    using Type = T;
};
template <>
struct Passed<StringView> {
    using Type = String;
};
template <class T>
struct Passed<Span<const T>> {
    using Type = Array<T>;
};
template <class T>
struct Passed<Result<T>> : Passed<T> {};
template <class T>
using PassedAs = typename Passed<std::remove_cvref_t<T>>::Type;

template <size_t Index, class First, class... Rest>
struct TypeAt : TypeAt<Index - 1, Rest...> {};
template <class First, class... Rest>
struct TypeAt<0, First, Rest...> : std::remove_cvref<First> {};

template <class T>
void StorePassed(void* passed, T value) {
    if constexpr (std::is_same_v<T, PassedAs<T>>) {
        *static_cast<T*>(passed) = std::move(value);
    } else {
        *static_cast<PassedAs<T>*>(passed) = PassedAs<T>(value);
    }
}

template <class Self, class Return, class... Parameters>
struct Callee {
    static constexpr uint32_t kCount = sizeof...(Parameters);

    template <size_t Index>
    static void SetArgument(void* argument, typename TypeAt<Index, Parameters..., void>::type value) {
        StorePassed(argument, std::move(value));
    }

    template <auto Function, size_t... Index>
    static Code Call([[maybe_unused]] void* self, [[maybe_unused]] void* const* arguments,
                     [[maybe_unused]] void* result, std::index_sequence<Index...>) {
        const auto invoke = [&]() -> Return {
            if constexpr (std::is_void_v<Self>) {
                return Function(*static_cast<PassedAs<Parameters>*>(arguments[Index])...);
            } else if constexpr (std::is_member_function_pointer_v<decltype(Function)>) {
                return (static_cast<Self*>(self)->*Function)(*static_cast<PassedAs<Parameters>*>(arguments[Index])...);
            } else {
                return Function(*static_cast<Self*>(self), *static_cast<PassedAs<Parameters>*>(arguments[Index])...);
            }
        };
        if constexpr (std::is_void_v<PassedAs<Return>>) {
            return Guard(invoke);
        } else {
            return Guard([&]() -> Result<> {
                XG_TRY_ASSIGN(auto value, Result<typename Unwrapped<std::remove_cvref_t<Return>>::type>(invoke()));
                if (result) StorePassed(result, std::move(value));
                return {};
            });
        }
    }

    template <auto Function>
    static MethodDesc Describe() {
        static const TypeRef parameters[] = {{&DescOf<PassedAs<Parameters>>}..., {}};
        MethodDesc method{.parameters = {parameters, sizeof...(Parameters)},
                          .isConst = std::is_const_v<Self>,
                          .isStatic = std::is_void_v<Self>};
        method.call = [](void* self, void* const* arguments, void* result) {
            return Call<Function>(self, arguments, result, std::index_sequence_for<Parameters...>());
        };
        if constexpr (!std::is_void_v<PassedAs<Return>>) method.result = {&DescOf<PassedAs<Return>>};
        return method;
    }

    template <class T>
    struct Unwrapped : std::type_identity<T> {};
    template <class T>
    struct Unwrapped<Result<T>> : std::type_identity<T> {};
};

template <class Return, class Self, class... Parameters>
Callee<Self, Return, Parameters...> CalleeOf(Return (Self::*)(Parameters...), ...);
template <class Return, class Self, class... Parameters>
Callee<const Self, Return, Parameters...> CalleeOf(Return (Self::*)(Parameters...) const, ...);
template <class Return, class... Parameters>
Callee<void, Return, Parameters...> CalleeOf(Return (*)(Parameters...), ...);
template <class Return, class Self, class... Parameters>
Callee<Self, Return, Parameters...> CalleeOf(Return (*)(Self&, Parameters...), TypeTag<std::remove_const_t<Self>>*);

/// A static function whose first parameter refers to an Extended is a method of that type.
template <class Function, class Extended>
using CalleeFor = decltype(CalleeOf(std::declval<Function>(), static_cast<TypeTag<Extended>*>(nullptr)));

} // namespace detail

/// Method<&Door::Open>("Open", "speed,silent?"). A StringView parameter or result is passed as a String, and a Span of
/// constant items as an Array.
template <auto Function, class Extended = void>
MethodDesc Method(StringView name, StringView parameterNames = {}, const FieldMeta& meta = {},
                  void (*setDefault)(uint32_t parameter, void* value) = nullptr) {
    MethodDesc method = detail::CalleeFor<decltype(Function), Extended>::template Describe<Function>();
    const bool namesItsObject = !method.isStatic && !std::is_member_function_pointer_v<decltype(Function)>;
    if (namesItsObject)
        parameterNames = method.parameters.empty() ? StringView() : parameterNames.Slice(parameterNames.Find(",") + 1);
    method.name = name;
    method.parameterNames = parameterNames;
    method.meta = meta;
    method.setDefault = setDefault;
    return method;
}

} // namespace xg
