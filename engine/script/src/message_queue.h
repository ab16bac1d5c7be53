#pragma once

#include "codecs.h"
#include "module_tree.h"

namespace xg::runtime {

/// Turns what modules send into letters, and keeps them, and deferred work, until their time. It calls no handler.
///
/// Main posts straight to the queue. A turn or a job posts to its own outbox, which is forwarded after the join. Any
/// other thread is outside the simulation, and what it posts waits to be admitted.
class MessageQueue {
public:
    MessageQueue(Threads& engineThreads, ErrorLog& log, const ModuleTree& modules, Codecs& registry, size_t limit)
        : byteLimit(limit), threads(engineThreads), errors(log), tree(modules), codecs(registry) {}

    Code Send(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message);
    Code SendEncoded(ScriptId sender, const Route& route, const Payload& payload);
    /// Sends a copy of a letter to another module. The caller has locked to read.
    void PassOn(const Letter& letter, ScriptId target);
    /// On Main, the work runs at once.
    Code Defer(Mailbox::Work work);

    /// Reports a mailbox that is full.
    XG_INLINE Code Post(Mailbox& to, const Letter& letter, const uint8_t* contents) {
        return to.Post(letter, contents, byteLimit) ? Code::Ok : Overflow(to, letter);
    }
    /// Empties a mailbox, as if the calling thread had sent its letters and deferred its work.
    void Forward(Mailbox& from);
    /// Reports a letter that has nowhere to go.
    Code Undeliverable(const Letter& letter, ScriptId target, StringView cause);

    /// The letters of the next round of delivery.
    Mailbox& Waiting() { return queue; }
    size_t ByteLimit() const { return byteLimit; }

    /// Queues the letters from outside, and shows each to `note` first.
    void AdmitOutsideMessages(FunctionRef<void(const Letter&)> note = {});
    /// Returns whether there was any.
    bool RunOutsideWork();
    void DropOutside();

private:
    Mailbox& MailboxOfThisThread() { return threads.InSimulation() ? threads.Outbox() : outside; }
    Code Address(ScriptId sender, const Route& route, const Payload& payload, Mailbox& to);
    Code Overflow(Mailbox& full, const Letter& letter);

    const size_t byteLimit;
    Threads& threads;
    ErrorLog& errors;
    const ModuleTree& tree;
    Codecs& codecs;

    Mailbox queue;
    /// These two are guarded by the lock of `threads`.
    Mailbox outside;
    std::vector<Mailbox::Work> outsideWork;
};

} // namespace xg::runtime
