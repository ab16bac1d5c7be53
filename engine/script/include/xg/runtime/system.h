// Scoped systems: services that a module registers, and that it and its descendants find by type.
#pragma once

#include <xg/base/array.h>
#include <xg/runtime/script_type.h>

namespace xg {

/// The base of a service that its scope owns. Snapshots hold the reflected fields of the implementation.
class System {
public:
    virtual ~System() = default;

    /// For state that reflected fields cannot hold. Equal states must give equal bytes.
    virtual Result<> Save(Array<uint8_t>& /*bytes*/) const { return {}; }
    virtual Result<> Load(Bytes /*bytes*/) { return {}; }
};

struct SystemTable {
    uint32_t size = sizeof(SystemTable);
    /// What lookups ask for, and what it really is.
    TypeInfo type, implementation;
    /// Both null for a system that `create` makes: the object as `type`, and as `implementation`.
    void* system = nullptr;
    void* self = nullptr;
    Span<const TypeInfo> needs;
    /// Receives one pointer for each need.
    Code (*create)(void* const* needs, void** system, void** self) = nullptr;
    /// All null for an object that the scope only shares.
    void (*destroy)(void* self) = nullptr;
    Code (*save)(const void* self, Array<uint8_t>* bytes) = nullptr;
    Code (*load)(void* self, Bytes bytes) = nullptr;
};

namespace detail {

template <class... Types>
struct Needs {
    static constexpr TypeInfo kTypes[] = {TypeOf<Types>()..., TypeInfo{}};
    static constexpr size_t kCount = sizeof...(Types);

    /// Calls use(Types&...).
    template <class Use>
    static auto Apply([[maybe_unused]] void* const* systems, Use&& use) {
        return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
            return use(*static_cast<Types*>(systems[kIndex])...);
        }(std::index_sequence_for<Types...>());
    }
};

template <class T>
struct NeedsOf : Needs<> {};
template <class T>
    requires requires { typename T::InjectedNeeds; }
struct NeedsOf<T> : T::InjectedNeeds {};

template <class T>
struct LookupType {
    using Type = T;
};
template <class T>
    requires requires { typename T::BaseSystem; }
struct LookupType<T> {
    using Type = typename T::BaseSystem;
};

template <class Impl>
SystemTable OwnedSystemTable(Impl* system) {
    using Base = typename Impl::BaseSystem;
    static_assert(std::is_base_of_v<System, Base> && std::is_base_of_v<Base, Impl>);
    SystemTable table{.type = TypeOf<Base>(), .implementation = TypeOf<Impl>()};
    table.system = static_cast<Base*>(system);
    table.self = system;
    table.destroy = [](void* self) { delete static_cast<Impl*>(self); };
    table.save = [](const void* self, Array<uint8_t>* bytes) {
        return Guard([&] { return static_cast<const System&>(*static_cast<const Impl*>(self)).Save(*bytes); });
    };
    table.load = [](void* self, Bytes bytes) {
        return Guard([&] { return static_cast<System&>(*static_cast<Impl*>(self)).Load(bytes); });
    };
    return table;
}

template <class Impl>
SystemTable InjectedSystemTable() {
    SystemTable table = OwnedSystemTable<Impl>(nullptr);
    table.needs = {NeedsOf<Impl>::kTypes, NeedsOf<Impl>::kCount};
    table.create = [](void* const* needs, void** system, void** self) {
        return Guard([&] {
            Impl* made = NeedsOf<Impl>::Apply(needs, [](auto&... found) { return new Impl(found...); });
            *system = static_cast<typename Impl::BaseSystem*>(made);
            *self = made;
        });
    };
    return table;
}

} // namespace detail
} // namespace xg

/// In the public part of the class that lookups ask for. It may be its own implementation.
#define XG_DECLARE_BASE_SYSTEM(Type) using BaseSystem = Type;
/// In the public part of a class that implements Type.
#define XG_DECLARE_SYSTEM(Impl, Type)                                                                                  \
    using BaseSystem = Type;                                                                                           \
    Type* AsBaseSystem() { return static_cast<Impl*>(this); }
/// In the public part of a system or entity factory: the systems that its constructor takes, by reference.
#define XG_INJECT(...) using InjectedNeeds = ::xg::detail::Needs<__VA_ARGS__>;
