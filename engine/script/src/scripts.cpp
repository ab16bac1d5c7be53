// Which thread may do what, and how the others' requests reach the Main domain.
#include <script/internal/scripts.h>

#include <base/internal/log_repeats.h>
#include <xg/base/log.h>

namespace xg::runtime {

Scripts::Scripts(const ScriptEngineDesc& desc)
    : settings(desc), codecsId(xg_codecs_create()), codecs(*CodecRegistries::Find(codecsId.Get())),
      poolExecutor(WorkerPoolRef(desc.pool).GetExecutor()) {
    for (const char* name : {"Input", "Gameplay", "Animation", "RenderPrep", "Async"}) groups.push_back({.name = name});
    root = new Node{.id = ScriptId{nextId++}, .state = ScriptState::Running, .scope = std::make_shared<Scope>()};
    root->engine = this;
    root->random = Random{desc.seed}.Split();
    nodes.Set(static_cast<uint64_t>(root->id), root);
}

void Scripts::Clear() {
    SetState(*root, ScriptState::Stopping);
    while (root->lastChild) DestroySubtree(*root->lastChild);
    DestroySystems(*root);
    DropOutside();
    internal::FlushLogRepeats();

    const std::lock_guard lock(structure);
    root->systems.clear();
    root->requiredSystems.clear();
    root->heldState.clear();
    root->state = ScriptState::Running;
    RefreshScopes(*root);
    queue.Clear();
}

void Scripts::DropOutside() {
    std::vector<Mailbox::Work> dropped;
    const std::lock_guard lock(structure);
    outside.Clear();
    dropped.swap(outsideWork);
}

bool Scripts::RunOutsideWork() {
    std::vector<Mailbox::Work> work;
    {
        const std::lock_guard lock(structure);
        work.swap(outsideWork);
    }
    for (const Mailbox::Work& piece : work) ReportIfFailed(piece());
    return std::exchange(lostFreeModule, false) || !work.empty();
}

Code Scripts::Enter(StringView action, FunctionRef<Code()> work) {
    if (OnMain()) return work();
    if (MustWait() || entered.exchange(true, std::memory_order_acquire))
        return Fail(Code::InvalidState, "only the Main domain may {}; use Defer", action);

    const ContextScope main({this, true, &queue});
    if (!holdOutside) TakeOutsideMessages();
    const Result<> outcome = Check(Guard(work));
    Settle();
    entered.store(false, std::memory_order_release);
    return outcome.GetError();
}

Code Scripts::EnterBetweenTicks(StringView action, FunctionRef<Code()> work) {
    if (InSimulation() || MustWait() || entered)
        return Fail(Code::InvalidState, "cannot {} while the engine is running modules", action);
    return Enter(action, work);
}

Code Scripts::Defer(Mailbox::Work work) {
    if (!work) return Report(Fail(Code::InvalidArgument, "the deferred work is empty"));
    if (OnMain()) return ReportIfFailed(work());
    if (InSimulation()) {
        Outbox().Post(std::move(work));
    } else {
        const std::lock_guard lock(structure);
        outsideWork.push_back(std::move(work));
    }
    return Code::Ok;
}

Code Scripts::Report(const Error& error) {
    if (InSimulation() && !OnMain()) {
        Outbox().Post([error]() -> Code { return error; }); // so that errors, too, come in tree order
        return error;
    }
    LogError("{}", error.message);
    const std::lock_guard lock(structure);
    ++errorCount;
    if (firstError.code == Code::Ok) firstError = error;
    return error;
}

Mailbox& Scripts::Outbox() {
    Mailbox*& outbox = ContextScope::current.outbox;
    if (outbox) return *outbox;
    const std::lock_guard lock(spareLock);
    if (spareMailboxes.empty()) return *(outbox = new Mailbox());
    outbox = spareMailboxes.back().release();
    spareMailboxes.pop_back();
    return *outbox;
}

Executor Scripts::GetExecutor() {
    const auto run = [](void* self, uint32_t count, Executor::Job job) {
        static_cast<Scripts*>(self)->RunJobs(count, job);
    };
    // With a count of one, Run would bypass the buffering, and deferred work would come earlier than with more.
    return {run, this, std::max(poolExecutor.threadCount, 2u)};
}

void Scripts::RunJobs(uint32_t count, Executor::Job job) {
    if (!InSimulation()) return poolExecutor.Run(count, job);

    Mailbox* first = nullptr; // of those that jobs used, in job order
    poolExecutor.Run(count, [&](uint32_t index) {
        const ContextScope scope({this});
        job(index);
        Mailbox* used = ContextScope::current.outbox;
        if (!used) return;
        const std::lock_guard lock(spareLock);
        Mailbox** place = &first;
        while (*place && (*place)->jobIndex < index) place = &(*place)->nextJob;
        used->jobIndex = index;
        used->nextJob = std::exchange(*place, used);
    });
    while (first) {
        std::unique_ptr<Mailbox> used(std::exchange(first, first->nextJob));
        Forward(*used);
        const std::lock_guard lock(spareLock);
        spareMailboxes.push_back(std::move(used));
    }
}

} // namespace xg::runtime
