// Where a client keeps the tokens that give it its places back.
#pragma once

#include "messages.h"

#include <xg/platform/file_lock.h>

#include <optional>

namespace xg::net {

/// Each token has a folder of its own, which one client at a time holds locked. A client that starts takes up only a
/// token of its own server and name that no running client holds.
class TokenStore {
public:
    /// With no folder, a token lasts as long as this does.
    TokenStore(StringView tokenFolder, StringView playerName) : folder(tokenFolder), name(playerName) {}

    /// Zero when there is none for that address.
    Token Recall(StringView server);
    void Keep(StringView server, const Token& token);
    /// Keeps the token, in case the goodbye was lost. A new client prefers the tokens of clients that were cut off.
    void NoteLeaving();

private:
    void Save();
    Result<> Write();
    void RemoveOldest() const;

    String folder, name;
    std::optional<KeptToken> kept;
    String ownFolder;
    std::optional<FileLock> lock;
};

} // namespace xg::net
