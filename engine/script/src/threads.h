// Only code on the Main domain changes the tree, and never while a group's other modules run, so those read it with no
// lock. Any other thread, an Async module's included, locks to read; Main locks to write.
#pragma once

#include "mailbox.h"

#include <xg/base/executor.h>

#include <atomic>
#include <memory>
#include <mutex>

namespace xg::runtime {

/// Knows what each thread is doing for one engine, and so what it may touch and where its messages go.
class Threads {
    struct Role {
        /// Set on Main, and in a turn or job that Main waits for.
        const Threads* simulates = nullptr;
        bool isMain = false;
        /// A job gets one when it first needs it.
        Mailbox* outbox = nullptr;
        /// Set instead, for a module that runs free of the ticks.
        const Threads* runsFreeOf = nullptr;
    };

public:
    /// Gives the calling thread a role until the end of a scope.
    class [[nodiscard]] RoleScope {
    public:
        explicit RoleScope(const Role& role) : outer(std::exchange(current, role)) {}
        ~RoleScope() { current = outer; }
        RoleScope(const RoleScope&) = delete;
        RoleScope& operator=(const RoleScope&) = delete;

    private:
        Role outer;
    };

    bool OnMain() const { return current.simulates == this && current.isMain; }
    /// On Main, or in a turn or job that Main waits for.
    bool InSimulation() const { return current.simulates == this; }
    /// Whether a change to the tree has to be deferred.
    bool MustWait() const { return (InSimulation() && !OnMain()) || current.runsFreeOf == this; }
    /// Whether no thread is Main, and the caller is not a module.
    bool IsBetweenTicks() const { return !InSimulation() && !MustWait() && !hasMain; }

    /// Makes the calling thread Main while work runs, with the queue as its outbox. Fails if another thread is Main.
    Code RunAsMain(StringView action, Mailbox& queue, FunctionRef<Code()> work);
    RoleScope InJoinedTurn(Mailbox& outbox) const { return RoleScope({.simulates = this, .outbox = &outbox}); }
    RoleScope InFreeTurn() const { return RoleScope({.runsFreeOf = this}); }
    /// Runs jobs that each have an outbox of their own, and then hands those that were used to `empty`, in job order.
    void RunJobs(const Executor& pool, uint32_t count, Executor::Job job, FunctionRef<void(Mailbox&)> empty);

    /// The calling thread's. It must be in the simulation.
    Mailbox& Outbox();
    /// The same, or null for a thread that is outside the simulation or has none yet.
    Mailbox* OutboxIfAny() const { return current.simulates == this ? current.outbox : nullptr; }

    [[nodiscard]] std::unique_lock<std::recursive_mutex> LockToRead() {
        return InSimulation() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(structure);
    }
    [[nodiscard]] std::lock_guard<std::recursive_mutex> LockToWrite() { return std::lock_guard(structure); }

private:
    static thread_local constinit Role current;

    std::recursive_mutex structure;
    std::atomic<bool> hasMain = false;
    std::mutex spareLock;
    std::vector<std::unique_ptr<Mailbox>> spareOutboxes;
};

inline thread_local constinit Threads::Role Threads::current{};

} // namespace xg::runtime
