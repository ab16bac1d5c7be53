// The C form of an ECS system and of a Dispatcher, and the adapter that derives the first from a plain struct.
#pragma once

#include <xg/base/array.h>
#include <xg/ecs/world.h>

namespace xg::ecs {

enum class DispatcherId : uint64_t {};

enum class Reach : uint32_t {
    Declared,      ///< only what it lists
    AllComponents, ///< also reads every component
    Everything,    ///< runs alone, on the thread that updates the Dispatcher
};

struct SystemDesc {
    uint32_t size = sizeof(SystemDesc);
    Reach reach = Reach::Declared;
    const TypeInfo* type = nullptr;
    Terms components;
    Terms resources;
    Types dependencies;
    void* self = nullptr;
    void* system = nullptr; ///< what the setup of a dependent system receives
    Code (*setup)(void* self, WorldId world, void* const* dependencies) = nullptr;
    Code (*update)(void* self) = nullptr;
    Code (*teardown)(void* self, WorldId world) = nullptr;
    void (*destroy)(void* self) = nullptr;
};

/// The resource that holds the length of this tick, in seconds.
struct DeltaTime {
    float seconds = 0;
    float operator()() const { return seconds; }
};

/// The resource that ends Dispatcher::Loop.
struct Quit {
    bool requested = false;
    void operator()() { requested = true; }
};

struct LoopOptions {
    float tickRate = 60;
    uint64_t ticks = 0;   ///< stops after this many; zero never does
    bool realTime = true; ///< false runs as fast as it can
};

} // namespace xg::ecs

XG_API xg::ecs::DispatcherId xg_ecs_dispatcher_create();
/// Tears the systems down in reverse.
XG_API void xg_ecs_dispatcher_destroy(xg::ecs::DispatcherId dispatcher);
/// Copies the lists, and takes the system over even on failure.
XG_API xg::Code xg_ecs_dispatcher_add(xg::ecs::DispatcherId dispatcher, const xg::ecs::SystemDesc* system);
/// Orders the systems and sets them up. With `checkAccess`, an update fails when a system uses what it did not declare.
XG_API xg::Code xg_ecs_dispatcher_start(xg::ecs::DispatcherId dispatcher, xg::ecs::WorldId world, bool checkAccess);
XG_API xg::Code xg_ecs_dispatcher_update(xg::ecs::DispatcherId dispatcher, float seconds);
XG_API xg::Code xg_ecs_dispatcher_loop(xg::ecs::DispatcherId dispatcher, xg::Sized<const xg::ecs::LoopOptions> options);
XG_API void* xg_ecs_dispatcher_find(xg::ecs::DispatcherId dispatcher, const xg::TypeInfo* type);
/// Appends one line a stage, naming the systems that run together in it.
XG_API void xg_ecs_dispatcher_describe(xg::ecs::DispatcherId dispatcher, xg::String* text);

namespace xg::ecs::detail {

struct DeclaredAccess {
    Reach reach = Reach::Declared;
    Array<Term> components, resources;
};

/// One parameter of an Update: by default, a resource.
template <class T>
struct Argument {
    using Resource = std::remove_const_t<T>;
    T& value;

    explicit Argument(World& world) : value(world.Get<Resource>()) {}

    static void Declare(DeclaredAccess& access) {
        if constexpr (std::is_same_v<Resource, World> || std::is_same_v<T, Entities>) {
            access.reach = Reach::Everything;
        } else if constexpr (std::is_same_v<T, const Entities>) {
            if (access.reach == Reach::Declared) access.reach = Reach::AllComponents;
        } else if constexpr (!std::is_same_v<T, Commands>) {
            access.resources.Push({&TypeOf<T>(), std::is_const_v<T> ? Use::Read : Use::Write});
        }
    }
};

template <class... T>
struct Argument<Query<T...>> {
    Query<T...> value;

    explicit Argument(World& world) : value(world) {}
    static void Declare(DeclaredAccess& access) { access.components.Append(TermTable<T...>::kTerms); }
};
template <class... T>
struct Argument<const Query<T...>> : Argument<Query<T...>> {
    using Argument<Query<T...>>::Argument;
};

template <class System>
auto SetupParameters() {
    if constexpr (requires { &System::Setup; }) {
        return decltype(ParameterList(&System::Setup))();
    } else {
        return List<World&>();
    }
}

template <class System, class Update = decltype(ParameterList(&System::Update)),
          class Setup = decltype(SetupParameters<System>())>
struct SystemAdapter {
    static_assert(sizeof(System) == 0, "Update takes only references, and Setup a World& and then other systems");
};

template <class System, class... Parameters, class... Dependencies>
struct SystemAdapter<System, List<Parameters&...>, List<World&, Dependencies&...>> {
    System system;
    Function<Code()> update;

    template <class... Arguments>
    static Code AddTo(DispatcherId dispatcher, Arguments&&... arguments) {
        DeclaredAccess access;
        (Argument<Parameters>::Declare(access), ...);
        if constexpr (requires { requires System::kRunsAlone; }) access.reach = Reach::Everything;
        const TypeInfo* const dependencies[] = {&TypeOf<Dependencies>()..., nullptr};
        auto* self = new SystemAdapter{Construct(std::forward<Arguments>(arguments)...), {}};
        const SystemDesc desc{
            .reach = access.reach,
            .type = &TypeOf<System>(),
            .components = access.components,
            .resources = access.resources,
            .dependencies = {dependencies, sizeof...(Dependencies)},
            .self = self,
            .system = &self->system,
            .setup =
                [](void* adapter, WorldId world, void* const* others) {
                    return Guard([&] { return From(adapter).Setup(World(world).Get<World>(), others); });
                },
            .update = [](void* adapter) { return From(adapter).update(); },
            .teardown = [](void* adapter,
                           WorldId world) { return Guard([&] { From(adapter).Teardown(World(world).Get<World>()); }); },
            .destroy = [](void* adapter) { delete &From(adapter); }};
        return xg_ecs_dispatcher_add(dispatcher, &desc);
    }

private:
    static SystemAdapter& From(void* adapter) { return *static_cast<SystemAdapter*>(adapter); }

    template <class... Arguments>
    static System Construct(Arguments&&... arguments) {
        if constexpr (std::is_aggregate_v<System>) {
            return System{std::forward<Arguments>(arguments)...};
        } else {
            return System(std::forward<Arguments>(arguments)...);
        }
    }

    Code Setup([[maybe_unused]] World& world, [[maybe_unused]] void* const* others) {
        if constexpr (requires { &System::Setup; }) {
            XG_TRY([&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
                return Guard([&] { return system.Setup(world, *static_cast<Dependencies*>(others[kIndex])...); });
            }(std::index_sequence_for<Dependencies...>()));
        }
        // After Setup, which may create a resource with arguments of its own.
        update = [this, ... arguments = Argument<Parameters>(world)]() mutable {
            return Guard([&] { return system.Update(arguments.value...); });
        };
        return Code::Ok;
    }

    void Teardown([[maybe_unused]] World& world) {
        if constexpr (requires { &System::Teardown; }) system.Teardown(world);
    }
};

} // namespace xg::ecs::detail
