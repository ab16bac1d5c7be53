// What peers say to each other besides state and RPCs, and what a client stores.
#pragma once

#include "bytes.h"

#include <xg/reflect/annotations.h>

namespace xg::net {

inline constexpr uint32_t kProtocolVersion = 2, kKeptTokenVersion = 1;
inline constexpr size_t kMaxNameBytes = 64;

/// The first byte of a message. A Hello goes on with the protocol's version.
enum class MessageKind : uint8_t {
    Hello,
    Welcome,
    Ready,
    SceneList,
    UnreliableCall,
    CallPiece,
    CallEnd,
    Receipt,
    Token
};

inline Buffer StartMessage(MessageKind kind) { return {static_cast<uint8_t>(kind)}; }

/// Proves that a seat is its holder's. The server sends it first, since loading the scenes may take long.
XG_STRUCT() struct Token {
    XG_FIELD() uint64_t high = 0;
    XG_FIELD() uint64_t low = 0;
};

/// A client's token.json.
XG_STRUCT() struct KeptToken {
    XG_FIELD() uint32_t version = 0;
    XG_FIELD() String server;
    XG_FIELD() String name;
    XG_FIELD() Token token;
    XG_FIELD() bool hasLeft = false;
};

XG_ENUM() enum class Rejection : uint8_t { None, Invalid, Forbidden, NoSubject, NoRoom };

/// What has become of the reliable calls that a peer has received, over all its connections.
XG_STRUCT() struct Receipt {
    XG_FIELD() uint64_t finished = 0;
    /// Those of them that did not run, and of the latest, which RPC it was and why.
    XG_FIELD() uint64_t rejected = 0;
    XG_FIELD() uint32_t rpc = 0;
    XG_FIELD() Rejection why = Rejection::None;
};

XG_STRUCT() struct SchemaEntry {
    XG_FIELD() String name;
    XG_FIELD() uint64_t hash = 0;
};

XG_STRUCT() struct Hello {
    XG_FIELD() String name;
    /// Zero from a client that has none.
    XG_FIELD() Token token;
    /// That of the latest Welcome, if this client has had one since it started.
    XG_FIELD() uint64_t conversation = 0;
    XG_FIELD() Receipt receipt;
    XG_FIELD() Array<SchemaEntry> schema;
};

/// Follows the first SceneList. The client answers Ready, and is sent no state until then.
XG_STRUCT() struct Welcome {
    XG_FIELD() uint32_t player = 0;
    /// The same as the Hello's when the reliable calls go on from where they stopped.
    XG_FIELD() uint64_t conversation = 0;
    XG_FIELD() Receipt receipt;
    /// How many of the server's calls came before the next that it will send.
    XG_FIELD() uint64_t pastCalls = 0;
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
    /// For the fields of a module or of its system, in place of an entity: its path. For a resource, "/".
    XG_FIELD(meta=Replicated) String module;
};

} // namespace xg::net

#include "messages.generated.h"
