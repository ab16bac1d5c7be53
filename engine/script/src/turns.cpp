#include "turns.h"

#include "update.h"

namespace xg::runtime {

using internal::Steps;

void Turns::UpdateTogether(Span<Node* const> modules, float dt) {
    for (Node* node : modules) {
        node->updateDue = true;
        node->dt = dt;
    }
    RunTogether(modules);
}

void Turns::ReadMailTogether(Span<Node* const> modules) {
    for (Node* node : modules) std::swap(node->inbox, node->reading);
    RunTogether(modules);
}

void Turns::RunTogether(Span<Node* const> modules) {
    if (modules.empty()) return;
    // This thread takes some of the turns, and the determinism check must not look while the others run.
    const internal::StepProbe probe = std::exchange(Steps::probe, {});
    byWave.clear();
    for (Node* node : modules)
        if (node->IsEnabled()) byWave.push_back(node);
    std::sort(byWave.begin(), byWave.end(), [](const Node* a, const Node* b) {
        return a->wave != b->wave ? a->wave < b->wave : a->order < b->order;
    });
    for (size_t first = 0, last = 0; first < byWave.size(); first = last) {
        while (last < byWave.size() && byWave[last]->wave == byWave[first]->wave) ++last;
        RunWave({&byWave[first], last - first});
    }
    for (Node* node : modules) {
        node->updateDue = false;
        node->reading.Clear();
        messages.Forward(node->outbox);
        DisableIfFailed(*node);
    }
    Steps::probe = probe;
    Steps::End([&](StringView record) { return Node::DescribeSuspects(modules, record); });
}

void Turns::RunWave(Span<Node* const> wave) {
    onAnyWorker.clear();
    const bool hasPool = pool != WorkerPoolId();
    for (Node* node : wave) {
        if (node->domain == ThreadDomain::Dedicated || (node->domain == ThreadDomain::Pinned && hasPool)) {
            Start(*node);
        } else {
            onAnyWorker.push_back(node);
        }
    }
    executor.Run(static_cast<uint32_t>(onAnyWorker.size()), [&](uint32_t index) { Take(*onAnyWorker[index]); });
    if (onAnyWorker.size() < wave.size())
        for (Node* node : wave) WaitFor(*node);
}

void Turns::LaunchIfIdle(Node& node, float dt) {
    if (pauses > 0) return node.inbox.Clear();
    node.idleSeconds += dt;
    const bool isBusy = node.thread ? !node.thread->IsIdle() : node.job != JobId() && !xg_pool_is_done(pool, node.job);
    if (isBusy) return;
    WaitFor(node);
    freeModuleFailed |= node.failure.code != Code::Ok;
    DisableIfFailed(node);
    if (!node.IsEnabled() || (!node.Updates() && node.inbox.empty())) return;
    node.reading.Clear();
    std::swap(node.inbox, node.reading);
    node.updateDue = node.Updates();
    node.dt = std::exchange(node.idleSeconds, 0);
    Start(node);
}

void Turns::Start(Node& node) {
    node.runner = this;
    const auto take = [](void* user) {
        Node& module = *static_cast<Node*>(user);
        module.runner->Take(module);
    };
    const FunctionRef<void()> turn(+take, &node);
    // A module that runs free may block. As a Worker it is a background job; pinned, it would stall its worker, so it
    // gets a thread instead.
    const ThreadDomain pooled = node.runsFree ? ThreadDomain::Worker : ThreadDomain::Pinned;
    const Code code = Guard([&] {
        if (node.domain == pooled && pool != WorkerPoolId()) {
            const JobOptions options{.pinnedTo = node.runsFree ? kAnyWorker : static_cast<uint32_t>(node.id),
                                     .background = node.runsFree};
            return xg_pool_submit(pool, turn, nullptr, &options, &node.job);
        }
        if (!node.thread) node.thread = std::make_unique<DedicatedThread>(node.name, turn);
        node.thread->Start();
        return Code::Ok;
    });
    if (code != Code::Ok) node.Fail("starting its thread", code);
}

void Turns::Take(Node& node) {
    const Threads::RoleScope role = node.runsFree ? threads.InFreeTurn() : threads.InJoinedTurn(node.outbox);
    ReadMail(node);
    if (!node.updateDue || node.failure.code != Code::Ok) return;
    if (const Code code = UpdateModule(node, node.dt); code != Code::Ok) node.Fail("Update", code);
}

void Turns::ReadMail(Node& node) {
    node.reading.ForEach([&](const Letter& letter) {
        Delivery delivery{letter.sender};
        if (node.failure.code == Code::Ok) {
            const Payload payload = letter.Open();
            if (const Code code = (*node.HandlerFor(letter.type->key))(&payload, &delivery); code != Code::Ok)
                node.Fail(letter.HandlerName(), code);
        }
        if (letter.reach != Reach::Upwards || delivery.consumed) return;
        const auto lock = threads.LockToRead();
        messages.PassOn(letter, node.parent->id);
    });
}

void Turns::WaitFor(Node& node) {
    if (node.thread) node.thread->Wait();
    if (node.job != JobId()) (void)xg_pool_wait(pool, std::exchange(node.job, {}));
}

void Turns::DisableIfFailed(Node& node) {
    if (node.failure.code != Code::Ok) tree.Disable(node, node.failedIn, std::exchange(node.failure, {}));
}

void Turns::Retire(Node& node) {
    WaitFor(node);
    node.thread.reset();
}

Executor Turns::OrderedExecutor() {
    const auto run = [](void* user, uint32_t count, Executor::Job job) {
        Turns& self = *static_cast<Turns*>(user);
        self.threads.RunJobs(self.executor, count, job, [&](Mailbox& outbox) { self.messages.Forward(outbox); });
    };
    // An executor of one thread runs its jobs directly, with no outboxes. Deferred work would then run earlier than on
    // more threads, so this one always claims at least two.
    return {run, this, std::max(executor.threadCount, 2u)};
}

} // namespace xg::runtime
