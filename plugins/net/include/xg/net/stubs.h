// What the generator makes of an RPC. For a method Chat::Say(StringView), it is ChatRpc::Say(network, "hello").
#pragma once

#include <xg/net/flags.h>
#include <xg/net/network.h>

namespace xg {

template <class Type, class Method>
struct RpcStub {
    static_assert(sizeof(Type) == 0, "an RPC is a method that is not const or static, and returns void or Result<>");
};

template <class Type, class Return, class Self, class... Parameters>
    requires std::is_void_v<detail::PassedAs<Return>>
struct RpcStub<Type, Return (Self::*)(Parameters...)> {
    StringView name;

    /// Of a module: it runs on every module of that type.
    Result<> operator()(Network& network, const detail::PassedAs<Parameters>&... arguments) const
        requires(!ecs::Component<Type>)
    {
        const void* pointers[] = {&arguments..., nullptr};
        return network.Call(*DescOf<Type>(), name, {}, pointers);
    }

    /// Of a component: it runs on that entity's.
    Result<> operator()(Network& network, Entity holder, const detail::PassedAs<Parameters>&... arguments) const
        requires ecs::Component<Type>
    {
        const void* pointers[] = {&arguments..., nullptr};
        return network.Call(*DescOf<Type>(), name, holder, pointers);
    }
};

} // namespace xg
