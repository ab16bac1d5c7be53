#include "message_queue.h"

namespace xg::runtime {

Code MessageQueue::Undeliverable(const Letter& letter, ScriptId target, StringView cause) {
    return errors.Report(Fail(Code::NotFound, "{} from {} cannot reach {}: {}", letter.type->name,
                              tree.PathOf(letter.sender), tree.PathOf(target), cause));
}

Code MessageQueue::Overflow(Mailbox& full, const Letter& letter) {
    const Error error = Fail(Code::LimitExceeded, "{} from {} is dropped: the message queue is full ({} bytes)",
                             letter.type->name, tree.PathOf(letter.sender), byteLimit);
    return std::exchange(full.overflowed, true) ? error : errors.Report(error);
}

Code MessageQueue::Send(ScriptId sender, const Route& route, const TypeInfo& type, bool trivial, const void* message) {
    const auto lock = threads.LockToRead();
    Mailbox& to = MailboxOfThisThread();
    Array<uint8_t> storage = std::move(to.scratch); // an encoder or a filter may itself send
    Payload payload;
    Code code = errors.ReportIfFailed(codecs.Encode(type, trivial, message, storage, payload));
    if (code == Code::Ok) code = Address(sender, route, payload, to);
    to.scratch = std::move(storage);
    return code;
}

Code MessageQueue::SendEncoded(ScriptId sender, const Route& route, const Payload& payload) {
    if (!payload.type) return errors.Report(Fail(Code::InvalidArgument, "the payload has no type"));
    const Result<const TypeInfo*> type = codecs.Intern(payload.type->name);
    if (!type) return errors.Report(type.GetError());
    const auto lock = threads.LockToRead();
    return Address(sender, route, {*type, payload.encoding, payload.bytes}, MailboxOfThisThread());
}

Code MessageQueue::Address(ScriptId sender, const Route& route, const Payload& payload, Mailbox& to) {
    using Kind = Route::Kind;
    const uint8_t* contents = payload.bytes.data();
    Letter letter{.type = payload.type, .sender = sender, .encoding = static_cast<uint8_t>(payload.encoding)};
    if (payload.bytes.size() > byteLimit) return Overflow(to, letter);
    letter.size = static_cast<uint32_t>(payload.bytes.size());

    const ScriptId start = route.module == ScriptId() && route.kind != Kind::Direct ? sender : route.module;
    Node* node = tree.Find(start);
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
    case Kind::All: return post(Reach::Descendants, tree.Root());
    case Kind::Domain: letter.domain = static_cast<uint8_t>(route.domain); return post(Reach::Domain, tree.Root());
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
        return errors.Report(Fail(Code::NotFound, "{} from {} cannot reach \"{}\": there is no such module",
                                  letter.type->name, tree.PathOf(sender), route.path));
    case Kind::Filter:
        for (const Node* at = tree.Root().firstChild; at && route.filter; at = at->NextWithin(tree.Root()))
            if (at->IsEnabled() && route.filter(at->id)) XG_TRY(post(Reach::Offered, *at));
        return Code::Ok;
    }
    return errors.Report(Fail(Code::InvalidArgument, "{} is not a kind of route", route.kind));
}

Code MessageQueue::Defer(Mailbox::Work work) {
    if (!work) return errors.Report(Fail(Code::InvalidArgument, "the deferred work is empty"));
    if (threads.OnMain()) return errors.ReportIfFailed(work());
    if (threads.InSimulation()) {
        threads.Outbox().Post(std::move(work));
    } else {
        const auto lock = threads.LockToWrite();
        outsideWork.push_back(std::move(work));
    }
    return Code::Ok;
}

void MessageQueue::Forward(Mailbox& from) {
    from.ForEach([&](const Letter& letter) {
        if (letter.reach == Reach::Work) {
            Defer(from.TakeWork());
        } else {
            Post(threads.Outbox(), letter, letter.Contents());
        }
    });
    from.Clear();
}

void MessageQueue::PassOn(const Letter& letter, ScriptId target) {
    Letter onward = letter;
    onward.target = target;
    Post(MailboxOfThisThread(), onward, letter.Contents());
}

void MessageQueue::AdmitOutsideMessages(FunctionRef<void(const Letter&)> note) {
    const auto lock = threads.LockToWrite();
    if (note) outside.ForEach(note);
    Forward(outside);
}

bool MessageQueue::RunOutsideWork() {
    std::vector<Mailbox::Work> work;
    {
        const auto lock = threads.LockToWrite();
        work.swap(outsideWork);
    }
    for (const Mailbox::Work& piece : work) errors.ReportIfFailed(piece());
    return !work.empty();
}

void MessageQueue::DropOutside() {
    std::vector<Mailbox::Work> dropped; // destroyed after the lock is released
    const auto lock = threads.LockToWrite();
    outside.Clear();
    dropped.swap(outsideWork);
}

} // namespace xg::runtime
