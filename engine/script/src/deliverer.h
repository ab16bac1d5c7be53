#pragma once

#include "lifecycle.h"
#include "listeners.h"

namespace xg::runtime {

/// Takes queued letters to their handlers, in rounds: what handlers send waits for the next round.
class Deliverer {
public:
    Deliverer(ErrorLog& log, ModuleTree& modules, Scopes& systems, Schedule& groups, MessageQueue& queue,
              Turns& offMain, Lifecycle& lives)
        : errors(log), tree(modules), scopes(systems), schedule(groups), messages(queue), turns(offMain),
          lifecycle(lives) {}

    /// Runs rounds until the queue is empty. Removed modules are destroyed before the first and after each.
    void DeliverAll();

    Listeners listeners;

private:
    void DeliverRound();
    /// The same, with the determinism check looking at the state after each letter.
    void DeliverRoundInSteps();
    void Deliver(const Letter& letter, Node* target);
    /// Everything but the common case of one enabled target that has a handler.
    void DeliverToOthers(const Letter& letter, Node* target);
    /// Returns whether the letter stops here: it was consumed, or will bubble on from the module's own turn.
    bool Offer(const Letter& letter, Node& node, const MessageHandler& handler);
    void RunTurnsForMail();
    void DropLoop(uint32_t rounds);

    ErrorLog& errors;
    ModuleTree& tree;
    Scopes& scopes;
    Schedule& schedule;
    MessageQueue& messages;
    Turns& turns;
    Lifecycle& lifecycle;

    Mailbox round;
    std::vector<Node*> recipients; ///< of the letter being delivered
    std::vector<Node*> withMail;   ///< off Main, and given letters in this round
};

} // namespace xg::runtime
