#pragma once

#include "mailbox.h"

#include <xg/runtime/module_access.h>

namespace xg::runtime {

class ModuleTree;

/// Plugins that hear of messages on behalf of modules.
class Listeners {
public:
    /// An empty listener removes the one with that key.
    void Set(const void* key, MessageListener listener);
    bool IsIdle() const { return entries.empty() && awaited.empty(); }

    void Hear(const Mailbox& round, const ModuleTree& tree);
    /// Whether a listener wanted this letter of the round last heard.
    bool WasAwaited(const Letter& letter) const { return std::ranges::binary_search(awaited, &letter); }

private:
    std::vector<std::pair<const void*, MessageListener>> entries;
    std::vector<const Letter*> awaited; ///< in the mailbox's order, which is that of their addresses
};

} // namespace xg::runtime
