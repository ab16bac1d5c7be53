// Sending turns a route into a letter. Delivery reads the queue in rounds: what handlers send waits for the next.
#include <script/internal/scripts.h>

#include <ecs/internal/steps.h>
#include <xg/runtime/message_watcher.h>
#include <xg/tasks/profile.h>

namespace xg::runtime {
namespace {

constexpr uint32_t kMaxRounds = 1024;
/// A loop that multiplies its messages would take too long to reach the last round.
constexpr size_t kMaxQueuefuls = 8;

String HandlerName(const Letter& letter) { return Format("the handler of {}", letter.type->name); }

} // namespace

String Scripts::PathOf(ScriptId module) const {
    const Node* node = Find(module);
    return node ? node->Path() : Format("module {}", module);
}

XG_NOINLINE Code Scripts::Undeliverable(const Letter& letter, ScriptId target, StringView cause) {
    return Report(Fail(Code::NotFound, "{} from {} cannot reach {}: {}", letter.type->name, PathOf(letter.sender),
                       PathOf(target), cause));
}

XG_NOINLINE Code Scripts::Overflow(Mailbox& full, const Letter& letter) {
    const Error error = Fail(Code::LimitExceeded, "{} from {} is dropped: the message queue is full ({} bytes)",
                             letter.type->name, PathOf(letter.sender), settings.queueBytes);
    return std::exchange(full.overflowed, true) ? error : Report(error);
}

Code Scripts::Send(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message) {
    // The common case on its own: a plain value, from a module, straight to a running module.
    const Context& context = ContextScope::current;
    if (context.engine == this && context.outbox && route.kind == Route::Kind::Direct) {
        const Codec* codec = codecs.FindRaw(type);
        const Node* target = Find(route.module);
        if (codec && target && target->state == ScriptState::Running)
            return Post(*context.outbox, {&codec->type, sender, route.module, {}, type.size},
                        static_cast<const uint8_t*>(message));
    }
    return EncodeAndSend(sender, route, type, trivial, message);
}

XG_NOINLINE Code Scripts::EncodeAndSend(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial,
                                        const void* message) {
    const auto lock = LockToRead();
    Mailbox& to = InSimulation() ? Outbox() : outside;
    Array<uint8_t> storage = std::move(to.scratch); // an encoder or a filter may itself send
    Payload payload;
    Code code = ReportIfFailed(codecs.Encode(type, trivial, message, storage, payload));
    if (code == Code::Ok) code = Address(sender, route, payload, to);
    to.scratch = std::move(storage);
    return code;
}

Code Scripts::SendEncoded(ScriptId sender, const Route& route, const Payload& payload) {
    if (!payload.type) return Report(Fail(Code::InvalidArgument, "the payload has no type"));
    const Result<const TypeInfo*> type = codecs.Intern(payload.type->name);
    if (!type) return Report(type.GetError());
    const auto lock = LockToRead();
    return Address(sender, route, {*type, payload.encoding, payload.bytes}, InSimulation() ? Outbox() : outside);
}

Code Scripts::Address(ScriptId sender, const Route& route, const Payload& payload, Mailbox& to) {
    using Kind = Route::Kind;
    const uint8_t* contents = payload.bytes.data();
    Letter letter{.type = payload.type, .sender = sender, .encoding = static_cast<uint8_t>(payload.encoding)};
    if (payload.bytes.size() > settings.queueBytes) return Overflow(to, letter);
    letter.size = static_cast<uint32_t>(payload.bytes.size());

    const ScriptId start = route.module == ScriptId() && route.kind != Kind::Direct ? sender : route.module;
    Node* node = Find(start);
    if (!node) return Undeliverable(letter, start, "there is no such module");
    const auto post = [&](Reach reach, const Node& target) {
        if (reach == Reach::Direct && !target.IsEnabled())
            return Undeliverable(letter, target.id, "it is disabled or removed");
        letter.reach = reach;
        letter.target = target.id;
        return Post(to, letter, contents);
    };

    switch (route.kind) {
    case Kind::Direct: return post(Reach::Direct, *node);
    case Kind::Children: return post(Reach::Children, *node);
    case Kind::Descendants: return post(Reach::Descendants, *node);
    case Kind::All: return post(Reach::Descendants, *root);
    case Kind::Domain: letter.domain = static_cast<uint8_t>(route.domain); return post(Reach::Domain, *root);
    case Kind::Parent:
    case Kind::Ancestors:
    case Kind::Siblings:
        if (!node->parent) return Undeliverable(letter, start, "the root has no parent or siblings");
        if (route.kind != Kind::Siblings)
            return post(route.kind == Kind::Parent ? Reach::Direct : Reach::Upwards, *node->parent);
        letter.except = start;
        return post(Reach::Children, *node->parent);
    case Kind::Path:
        if (const Node* found = node->Follow(route.path)) return post(Reach::Direct, *found);
        return Report(Fail(Code::NotFound, "{} from {} cannot reach \"{}\": there is no such module", letter.type->name,
                           PathOf(sender), route.path));
    case Kind::Filter:
        for (const Node* at = root->firstChild; at && route.filter; at = at->NextWithin(*root))
            if (at->IsEnabled() && route.filter(at->id)) XG_TRY(post(Reach::Offered, *at));
        return Code::Ok;
    }
    return Report(Fail(Code::InvalidArgument, "{} is not a kind of route", route.kind));
}

void Scripts::Forward(Mailbox& from) {
    from.ForEach([&](const Letter& letter) {
        if (letter.reach == Reach::Work) {
            Defer(from.TakeWork());
        } else {
            Post(Outbox(), letter, letter.Contents());
        }
    });
    from.Clear();
}

void Scripts::TakeOutsideMessages(FunctionRef<void(const Letter&)> note) {
    const std::lock_guard lock(structure);
    if (note) outside.ForEach(note);
    Forward(outside);
}

void Scripts::DeliverAll() {
    Settle();
    size_t bytes = 0;
    for (uint32_t round = 0; !queue.empty(); ++round) {
        XG_ZONE("Messages");
        bytes += queue.ByteCount();
        if (round == kMaxRounds || bytes > kMaxQueuefuls * settings.queueBytes) return DropLoop(round);

        std::swap(queue, delivering);
        if (const auto* watcher = static_cast<MessageWatcher*>(GetSystem(ScriptId::Root, TypeOf<MessageWatcher>().key)))
            delivering.ForEach([&](const Letter& letter) { watcher->hear(letter.type->name, letter.sender); });
        if (internal::Steps::probe) [[unlikely]] {
            DeliverInSteps();
        } else {
            delivering.ForEach([&](const Letter& letter) { Deliver(letter); });
        }
        delivering.Clear();
        // Back to the same buffer each tick, so that only one has to grow large.
        if (queue.empty() && round == 0) std::swap(queue, delivering);

        if (!withMail.empty()) {
            RefreshSchedule();
            std::sort(withMail.begin(), withMail.end(),
                      [](const Node* a, const Node* b) { return a->order < b->order; });
            for (Node* node : withMail) std::swap(node->inbox, node->reading);
            RunTogether(withMail);
            withMail.clear();
        }
        Settle();
    }
    queue.overflowed = false;
}

void Scripts::DropLoop(uint32_t rounds) {
    Letter first;
    size_t count = 0;
    queue.ForEach([&](const Letter& letter) {
        if (count++ == 0) first = letter;
    });
    queue.Clear();
    Report(Fail(Code::Cycle,
                "an endless message loop was stopped after {} rounds; {} dropped, the first a {} from {} to {}", rounds,
                count, first.type->name, PathOf(first.sender), PathOf(first.target)));
}

XG_INLINE bool Scripts::Offer(const Letter& letter, Node& node, const MessageHandler& handler) {
    if (node.domain != ThreadDomain::Main) {
        if (node.inbox.empty() && !node.runsFree) withMail.push_back(&node);
        Post(node.inbox, letter, letter.Contents());
        return true;
    }
    const Payload payload = letter.Open();
    Delivery delivery{letter.sender};
    if (const Code code = handler(&payload, &delivery); code != Code::Ok) [[unlikely]] {
        const Error cause{code, xg_error_message()};
        Disable(node, HandlerName(letter), cause);
    }
    return delivery.consumed;
}

XG_INLINE void Scripts::Deliver(const Letter& letter) {
    Node* target = Find(letter.target);
    if (target && letter.reach == Reach::Direct && target->IsEnabled()) [[likely]] {
        if (const MessageHandler* handler = target->HandlerFor(letter.type->key)) [[likely]] {
            Offer(letter, *target, *handler);
            return;
        }
    }
    DeliverToOthers(letter, target);
}

XG_NOINLINE void Scripts::DeliverInSteps() {
    delivering.ForEach([&](const Letter& letter) {
        recipients.clear();
        Deliver(letter);
        if (Node* target = Find(letter.target); target && recipients.empty()) recipients.push_back(target);
        internal::Steps::End([&](StringView record) {
            return Format("{} in {}", HandlerName(letter), Node::DescribeSuspects(recipients, record));
        });
    });
}

XG_NOINLINE void Scripts::DeliverToOthers(const Letter& letter, Node* target) {
    if (letter.reach == Reach::Direct || (!target && letter.reach != Reach::Offered)) {
        const bool present = target && target->IsEnabled();
        Undeliverable(letter, letter.target, present ? "it has no handler for that" : "it is disabled or removed");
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

void Scripts::ReadMail(Node& node) {
    node.reading.ForEach([&](const Letter& letter) {
        Delivery delivery{letter.sender};
        if (node.failure.code == Code::Ok) {
            const Payload payload = letter.Open();
            if (const Code code = (*node.HandlerFor(letter.type->key))(&payload, &delivery); code != Code::Ok)
                node.Fail(HandlerName(letter), code);
        }
        if (letter.reach != Reach::Upwards || delivery.consumed) return;
        const auto lock = LockToRead();
        Letter onward = letter;
        onward.target = node.parent->id;
        Post(InSimulation() ? Outbox() : outside, onward, letter.Contents());
    });
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

// Here, so that the common case is one function.
Code xg_message_send(ScriptEngineId engine, ScriptId sender, const Route* route, const TypeInfo* type, bool trivial,
                     const void* message) {
    return ScriptEngines::With(engine,
                               [&](Scripts& self) { return self.Send(sender, *route, *type, trivial, message); });
}

Code xg_message_send_encoded(ScriptEngineId engine, ScriptId sender, const Route* route, const Payload* message) {
    return ScriptEngines::With(engine, [&](Scripts& self) { return self.SendEncoded(sender, *route, *message); });
}
