#include "deliverer.h"

#include <ecs/internal/steps.h>
#include <xg/runtime/message_watcher.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

constexpr uint32_t kMaxRounds = 1024;
/// A loop that multiplies its messages would take too long to reach the last round, so the bytes are limited too.
constexpr size_t kMaxQueuefuls = 8;

} // namespace

XG_INLINE bool Deliverer::Offer(const Letter& letter, Node& node, const MessageHandler& handler) {
    if (node.domain != ThreadDomain::Main) {
        if (node.inbox.empty() && !node.runsFree) withMail.push_back(&node);
        messages.Post(node.inbox, letter, letter.Contents());
        return true;
    }
    const Payload payload = letter.Open();
    Delivery delivery{letter.sender};
    if (const Code code = handler(&payload, &delivery); code != Code::Ok) [[unlikely]] {
        const Error cause{code, xg_error_message()};
        tree.Disable(node, letter.HandlerName(), cause);
    }
    return delivery.consumed;
}

XG_INLINE void Deliverer::Deliver(const Letter& letter, Node* target) {
    if (target && letter.reach == Reach::Direct && target->IsEnabled()) [[likely]] {
        if (const MessageHandler* handler = target->HandlerFor(letter.type->key)) [[likely]] {
            Offer(letter, *target, *handler);
            return;
        }
    }
    DeliverToOthers(letter, target);
}

void Deliverer::DeliverAll() {
    lifecycle.DestroyRemoved();
    Mailbox& queue = messages.Waiting();
    size_t bytes = 0;
    for (uint32_t rounds = 0; !queue.empty(); ++rounds) {
        XG_ZONE("Messages");
        bytes += queue.ByteCount();
        if (rounds == kMaxRounds || bytes > kMaxQueuefuls * messages.ByteLimit()) return DropLoop(rounds);

        std::swap(queue, round);
        DeliverRound();
        round.Clear();
        // The queue gets its own buffer back, so that only one of the two has to grow large.
        if (queue.empty() && rounds == 0) std::swap(queue, round);

        if (!withMail.empty()) RunTurnsForMail();
        lifecycle.DestroyRemoved();
    }
    queue.overflowed = false;
}

void Deliverer::DeliverRound() {
    const ModuleTree& modules = tree; // a local stays in a register across the handlers
    if (const auto* watcher = static_cast<MessageWatcher*>(scopes.Get(tree.Root(), TypeOf<MessageWatcher>().key)))
        round.ForEach([&](const Letter& letter) { watcher->hear(letter.type->name, letter.sender); });
    if (!listeners.IsIdle()) [[unlikely]]
        listeners.Hear(round, tree);
    if (internal::Steps::probe) [[unlikely]]
        return DeliverRoundInSteps();
    round.ForEach([&](const Letter& letter) { Deliver(letter, modules.Find(letter.target)); });
}

XG_NOINLINE void Deliverer::DeliverRoundInSteps() {
    round.ForEach([&](const Letter& letter) {
        recipients.clear();
        Deliver(letter, tree.Find(letter.target));
        if (Node* target = tree.Find(letter.target); target && recipients.empty()) recipients.push_back(target);
        internal::Steps::End([&](StringView record) {
            return Format("{} in {}", letter.HandlerName(), Node::DescribeSuspects(recipients, record));
        });
    });
}

XG_NOINLINE void Deliverer::DeliverToOthers(const Letter& letter, Node* target) {
    if (letter.reach == Reach::Direct || (!target && letter.reach != Reach::Offered)) {
        const bool present = target && target->IsEnabled();
        if (present && listeners.WasAwaited(letter)) return;
        messages.Undeliverable(letter, letter.target,
                               present ? "it has no handler for that" : "it is disabled or removed");
        return;
    }
    if (!target) return;

    // Handlers may change the tree, so the recipients are listed first.
    const uint64_t key = letter.type->key;
    recipients.clear();
    const auto consider = [&](Node& node) {
        if (node.id != letter.except && node.HandlerFor(key)) recipients.push_back(&node);
    };
    if (letter.reach == Reach::Offered) {
        consider(*target);
    } else if (letter.reach == Reach::Children) {
        for (Node* child = target->firstChild; child; child = child->next) consider(*child);
    } else if (letter.reach == Reach::Upwards) {
        for (Node* above = target; above; above = above->parent) consider(*above);
    } else {
        for (Node* below = target->firstChild; below; below = below->NextWithin(*target))
            if (letter.reach != Reach::Domain || below->domain == ThreadDomain(letter.domain)) consider(*below);
    }
    for (Node* node : recipients)
        if (node->IsEnabled() && Offer(letter, *node, *node->HandlerFor(key)) && letter.reach == Reach::Upwards) return;
}

void Deliverer::RunTurnsForMail() {
    schedule.Refresh();
    std::ranges::sort(withMail, {}, &Node::order);
    turns.ReadMailTogether(withMail);
    withMail.clear();
}

void Deliverer::DropLoop(uint32_t rounds) {
    Letter first;
    size_t count = 0;
    messages.Waiting().ForEach([&](const Letter& letter) {
        if (count++ == 0) first = letter;
    });
    messages.Waiting().Clear();
    errors.Report(Fail(Code::Cycle,
                       "an endless message loop was stopped after {} rounds; {} dropped, the first a {} from {} to {}",
                       rounds, count, first.type->name, tree.PathOf(first.sender), tree.PathOf(first.target)));
}

} // namespace xg::runtime
