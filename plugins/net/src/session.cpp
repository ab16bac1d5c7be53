#include "session.h"

#include "delta.h"
#include "journal.h"

#include <xg/base/log.h>

namespace xg::net {
namespace {

constexpr float kRepeatRefusalSeconds = 10;

String NameOfPeer(uint32_t player) {
    return player == kHostPlayer ? String("the server") : Format("player {}", player);
}

String CountOfCalls(uint64_t count) { return Format("{} reliable call{}", count, count == 1 ? "" : "s"); }

StringView Explain(Rejection why) {
    if (why == Rejection::Forbidden) return "it is not this player's to make, or its subject has gone";
    if (why == Rejection::NoSubject) return "its entity or component is not there";
    if (why == Rejection::NoRoom) return "the message queue is full";
    return "an argument is out of range, not finite or not UTF-8";
}

} // namespace

Result<> Session::Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments) {
    for (const Rpc& rpc : schema.rpcs)
        if (rpc.type->name == type.name && (rpc.method ? rpc.method->name : StringView()) == method)
            return Dispatch(rpc, holder, arguments);
    XG_TRY_ASSIGN(const Rpc unlisted, Rpc::Find(type, method));
    return Fail(Code::NotFound, "the RPC {} was not registered when the session began", unlisted.name);
}

Result<> Session::DispatchAsServer(const Rpc& rpc, Entity holder, const void* const* arguments,
                                   FunctionRef<Result<>()> post) {
    const bool isForClient = rpc.Is(NetFlags::ToOwner) && home.OwnerOf(rpc.SubjectOf(holder, arguments)) != kHostPlayer;
    if (isForClient || rpc.Is(NetFlags::ToAll)) XG_TRY(home.tape.Outcome(TapeNames::kCall, post));
    return isForClient ? Result<>() : home.Run(rpc, holder, arguments, kHostPlayer);
}

Result<Buffer> Session::Encode(const Rpc& rpc, Entity subject, const void* const* arguments, const Context& context) {
    Buffer message;
    const uint32_t id = subject ? context.idOf(subject) : 0;
    PutNumber(message, IndexOf(&rpc));
    PutNumber(message, id);
    if (id != 0 && !rpc.Is(NetFlags::ToServer)) PutNumber(message, ticks);
    bool isClamped = false;
    const auto onClamped = [&] { isClamped = true; };
    Context watched = context;
    watched.onClamped = onClamped;
    Encoder encoder(message);
    DeltaCoder coder(encoder, schema.strings);
    for (const Layout& layout : rpc.layouts) {
        Values values;
        layout.Read(*arguments++, watched, values);
        coder.CodeValues(layout, values);
    }
    encoder.Finish();
    if (isClamped)
        return Refuse(Fail(Code::LimitExceeded, "{} is not sent: an argument is out of its range", rpc.name));
    const size_t limit = rpc.Is(NetFlags::Unreliable) ? kMaxUnreliableBytes : kMaxMessageBytes;
    if (message.size() > limit)
        return Refuse(Fail(Code::LimitExceeded, "the arguments of {} take {} bytes, and may take {}", rpc.name,
                           message.size(), limit));
    return message;
}

Buffer UnreliableMessage(Bytes call) {
    Buffer message = StartMessage(MessageKind::UnreliableCall);
    PutBytes(message, call);
    return message;
}

uint32_t Session::IndexOf(const Rpc* rpc) const {
    return rpc ? static_cast<uint32_t>(rpc - schema.rpcs.data()) : static_cast<uint32_t>(schema.rpcs.size());
}

Rejection Session::RunHere(const Rpc& rpc, Entity holder, const void* const* arguments, uint32_t caller) {
    if (!home.CanRun(rpc, holder)) return Rejection::NoSubject;
    const Result<> ran = home.Run(rpc, holder, arguments, caller);
    if (ran) return Rejection::None;
    LogError("{}, called by {}: {}", rpc.name, NameOfPeer(caller), ran.Message());
    // A method that fails has run, but a message that fails was never delivered.
    return rpc.method ? Rejection::None : Rejection::NoRoom;
}

Error Session::Refuse(Error error) {
    if (error.message == lastRefusal && ticks - lastRefusalAt < home.Ticks(kRepeatRefusalSeconds)) return error;
    LogError("{}", error.message);
    lastRefusal = error.message;
    lastRefusalAt = ticks;
    return error;
}

void Session::Confirm(CallOutbox& outbox, const Receipt& receipt, uint32_t player, CallVisitor onDone) {
    const uint64_t count = outbox.Confirm(receipt, onDone);
    if (count == 0) return;
    undelivered += count;
    const StringView name = receipt.rpc < schema.rpcs.size() ? StringView(schema.rpcs[receipt.rpc].name) : "unknown";
    LogError("{} did not run {}; the latest is {}: {}", NameOfPeer(player), CountOfCalls(count), name,
             Explain(receipt.why));
}

void Session::Abandon(CallOutbox& outbox, uint32_t player, StringView cause) {
    const size_t count = outbox.Abandon();
    if (count == 0) return;
    undelivered += count;
    LogWarning("{} may not have run the last {}: {}", NameOfPeer(player), CountOfCalls(count), cause);
}

bool Session::Decode(Bytes call, bool fromClient, Invocation& invocation, NetDrops& dropped) const {
    ByteReader reader{call};
    const uint64_t index = reader.Number();
    invocation.subject = static_cast<uint32_t>(reader.Number());
    if (!reader.Ok() || index >= schema.rpcs.size()) {
        ++dropped.malformed;
        return false;
    }
    invocation.rpc = &schema.rpcs[index];
    if (invocation.subject != 0 && !invocation.rpc->Is(NetFlags::ToServer))
        invocation.tick = static_cast<uint32_t>(reader.Number());
    Decoder decoder(reader.Rest());
    DeltaCoder coder(decoder, schema.strings);
    bool valid = true;
    for (const Layout& layout : invocation.rpc->layouts) {
        Values& values = invocation.arguments.emplace_back();
        coder.CodeValues(layout, values);
        valid &= layout.IsValid(values.At(), fromClient);
    }
    if (!decoder.IsComplete()) {
        ++dropped.malformed;
        return false;
    }
    dropped.invalidValues += !valid;
    return valid;
}

void Session::WithArguments(const Invocation& invocation, const Context& context,
                            FunctionRef<void(Entity, const void* const*)> use) const {
    const Rpc& rpc = *invocation.rpc;
    std::vector<DynamicObject> objects;
    std::vector<const void*> pointers;
    for (size_t index = 0; index < rpc.parameters.size(); ++index) {
        void* object = objects.emplace_back(*rpc.parameters[index]).Data();
        rpc.layouts[index].Write(invocation.arguments[index].At(), context, object);
        pointers.push_back(object);
    }
    use(rpc.IsOfComponent() ? context.entityOf(invocation.subject) : Entity(), pointers.data());
}

uint64_t Session::HashOf(uint32_t id, Entity entity, ScriptId module, TypeIndex moduleType,
                         const Context& context) const {
    State state;
    if (entity) schema.AppendComponents(state, home.world, entity, context);
    if (const void* fields = module != ScriptId::None ? home.FieldsOf(module, schema.types[moduleType]) : nullptr)
        schema.Append(state, moduleType, fields, context);
    uint64_t hash = Mix(id, state);
    for (const TypeIndex type : state.types) hash = Mix(hash, type);
    return hash;
}

void Session::DescribeTraffic(const std::vector<uint64_t>& bitsByType, LinkStatistics& statistics) const {
    for (size_t type = 0; type < bitsByType.size(); ++type)
        if (bitsByType[type] >= 8) statistics.components.Push({schema.types[type].desc->name, bitsByType[type] / 8});
    std::ranges::stable_sort(statistics.components, std::greater(), &ComponentTraffic::bytes);
}

void Add(NetDrops& total, const NetDrops& more) {
    for (const FieldDesc& field : DescOf<NetDrops>()->fields)
        *static_cast<uint64_t*>(field.In(&total)) += *static_cast<const uint64_t*>(field.In(&more));
}

} // namespace xg::net
