#pragma once

#include "node.h"
#include "threads.h"

namespace xg::runtime {

/// The systems that each module can see, and their construction from what they need.
class Scopes {
public:
    Scopes(Threads& engineThreads, const PoolsId& textPools) : threads(engineThreads), pools(textPools) {}

    /// Owns the system from here on, even if it fails.
    static Result<std::unique_ptr<SystemEntry>> Adopt(const SystemTable& offered);
    /// Moves from `made`, unless the module refuses it.
    Code Register(Node& owner, std::unique_ptr<SystemEntry>& made);

    /// The closest one, or null. On Main, it constructs one that is still pending.
    void* Get(const Node& user, uint64_t key) {
        SystemEntry* entry = user.scope->Find(key);
        if (!entry) return nullptr;
        if (entry->state == SystemEntry::State::Pending) BuildIfOnMain(*entry);
        return entry->state == SystemEntry::State::Ready ? entry->table.system : nullptr;
    }
    /// The same for several, which the user may then keep. `asker` begins the chain in an error.
    Code Require(Node& user, StringView asker, Span<const TypeInfo> needs, void** systems);

    Code BuildPending(Node& owner);
    /// In the reverse of their construction.
    void DestroySystems(Node& owner);
    /// Takes out those of the owner's systems that pass.
    void DropSystems(Node& owner, FunctionRef<bool(const SystemEntry&)> isLeaving);
    /// Makes way for a system whose Init runs again, unless a module still holds the one that it registered before.
    void DropOrphan(Node& owner, uint64_t key);
    /// Works out the scopes of a subtree again, after it has moved or lost a system.
    void Refresh(Node& top);

private:
    void NoteBuilt(SystemEntry& entry) const;
    void AddToScopes(SystemEntry& added);
    Result<void*> Resolve(Node& user, const Node* from, const SystemEntry::Need& need, StringView chain);
    Code Build(SystemEntry& entry, StringView chain);
    void BuildIfOnMain(SystemEntry& entry);
    void SetState(SystemEntry& entry, SystemEntry::State state);

    Threads& threads;
    const PoolsId& pools;
};

} // namespace xg::runtime
