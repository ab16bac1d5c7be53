// The names that meta= takes for the network, besides Replicated and Interpolated.
#pragma once

#include <xg/reflect/type_desc.h>

namespace xg {

struct NetFlags {
    // One of these three makes a method an RPC.
    static constexpr FieldFlags ToServer{1 << 8};
    static constexpr FieldFlags ToOwner{1 << 9};
    static constexpr FieldFlags ToAll{1 << 10};
    /// The call may be lost, or overtake another.
    static constexpr FieldFlags Unreliable{1 << 11};
    /// Any client may make this call to the server, and not only the owner of its subject.
    static constexpr FieldFlags FromAnyone{1 << 12};
    /// On a field: input, which the entity's owner writes and the server reads.
    static constexpr FieldFlags FromOwner{1 << 13};

    static constexpr FieldFlags kAnyTarget = ToServer | ToOwner | ToAll;
};

} // namespace xg
