// What peers say to each other besides state and RPCs.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg::net {

inline constexpr uint32_t kProtocolVersion = 1;
inline constexpr size_t kMaxNameBytes = 64;

/// The first byte of a message. A Hello goes on with the protocol's version.
enum class MessageKind : uint8_t { Hello, Welcome, Ready, SceneList, Rpc };

XG_STRUCT() struct SchemaEntry {
    XG_FIELD() String name;
    XG_FIELD() uint64_t hash = 0;
};

XG_STRUCT() struct Hello {
    XG_FIELD() String name;
    /// Random, and the same for as long as the client keeps trying.
    XG_FIELD() uint64_t token = 0;
    XG_FIELD() Array<SchemaEntry> schema;
};

/// Follows the first SceneList. The client answers Ready, and is sent no state until then.
XG_STRUCT() struct Welcome {
    XG_FIELD() uint32_t player = 0;
};

XG_STRUCT() struct SceneList {
    XG_FIELD() Array<String> paths;
};

/// How a client finds or makes an entity, with all that is not replicated. It travels as the first component.
XG_STRUCT() struct Origin {
    /// A member of this scene file, or a part of this prefab instance, by its key there.
    XG_FIELD(meta=Replicated) String scene;
    XG_FIELD(meta=Replicated) Entity instance;
    XG_FIELD(meta=Replicated) uint64_t key = 0;
    XG_FIELD(meta=Replicated) String prefab;
    /// For the fields of a module, in place of an entity: its path. For a resource, "/".
    XG_FIELD(meta=Replicated) String module;
};

} // namespace xg::net

#include "messages.generated.h"
