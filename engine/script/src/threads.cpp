#include "threads.h"

namespace xg::runtime {

Code Threads::RunAsMain(StringView action, Mailbox& queue, FunctionRef<Code()> work) {
    if (MustWait() || hasMain.exchange(true, std::memory_order_acquire))
        return Fail(Code::InvalidState, "only the Main domain may {}; use Defer", action);

    const RoleScope main({.simulates = this, .isMain = true, .outbox = &queue});
    const Code code = Guard(work);
    hasMain.store(false, std::memory_order_release);
    return code;
}

Mailbox& Threads::Outbox() {
    if (current.outbox) return *current.outbox;
    const std::lock_guard lock(spareLock);
    if (spareOutboxes.empty()) spareOutboxes.push_back(std::make_unique<Mailbox>());
    current.outbox = spareOutboxes.back().release(); // RunJobs takes it back
    spareOutboxes.pop_back();
    return *current.outbox;
}

void Threads::RunJobs(const Executor& pool, uint32_t count, Executor::Job job, FunctionRef<void(Mailbox&)> empty) {
    if (!InSimulation()) return pool.Run(count, job);

    Mailbox* first = nullptr; // a list of the outboxes that jobs used, in job order
    pool.Run(count, [&](uint32_t index) {
        const RoleScope inJob({.simulates = this});
        job(index);
        Mailbox* used = current.outbox;
        if (!used) return;
        const std::lock_guard lock(spareLock);
        Mailbox** place = &first;
        while (*place && (*place)->jobIndex < index) place = &(*place)->nextJob;
        used->jobIndex = index;
        used->nextJob = std::exchange(*place, used);
    });
    while (first) {
        std::unique_ptr<Mailbox> used(std::exchange(first, first->nextJob));
        empty(*used);
        const std::lock_guard lock(spareLock);
        spareOutboxes.push_back(std::move(used));
    }
}

} // namespace xg::runtime
