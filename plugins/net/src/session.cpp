#include "session.h"

#include "delta.h"

namespace xg::net {

Result<> Session::Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments) {
    for (const Rpc& rpc : schema.rpcs)
        if (rpc.type->name == type.name && (rpc.method ? rpc.method->name : StringView()) == method)
            return Dispatch(rpc, holder, arguments);
    XG_TRY_ASSIGN(const Rpc unlisted, Rpc::Find(type, method));
    return Fail(Code::NotFound, "the RPC {} was not registered when the session began", unlisted.name);
}

Result<Buffer> Session::Encode(const Rpc& rpc, Entity subject, const void* const* arguments,
                               const Context& context) const {
    Buffer message{static_cast<uint8_t>(MessageKind::Rpc)};
    PutNumber(message, static_cast<uint64_t>(&rpc - schema.rpcs.data()));
    PutNumber(message, subject ? context.idOf(subject) : 0);
    Encoder encoder(message);
    DeltaCoder coder(encoder, schema.strings);
    for (const Layout& layout : rpc.layouts) {
        Values values;
        layout.Read(*arguments++, context, values);
        coder.CodeValues(layout, values);
    }
    encoder.Finish();
    const size_t limit = rpc.Is(NetFlags::Unreliable) ? kMaxUnreliableBytes : kMaxMessageBytes;
    if (message.size() > limit)
        return Fail(Code::LimitExceeded, "the arguments of {} take {} bytes, and may take {}", rpc.name, message.size(),
                    limit);
    return message;
}

bool Session::Decode(Bytes message, bool fromClient, Invocation& invocation, NetDrops& dropped) const {
    ByteReader reader{message.Slice(1)};
    const uint64_t index = reader.Number();
    invocation.subject = static_cast<uint32_t>(reader.Number());
    if (reader.failed || index >= schema.rpcs.size()) return ++dropped.malformed, false;
    invocation.rpc = &schema.rpcs[index];
    Decoder decoder(reader.rest);
    DeltaCoder coder(decoder, schema.strings);
    bool valid = true;
    for (const Layout& layout : invocation.rpc->layouts) {
        Values& values = invocation.arguments.emplace_back();
        coder.CodeValues(layout, values);
        valid &= layout.IsValid(values.At(), fromClient);
    }
    if (!decoder.IsComplete()) return ++dropped.malformed, false;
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
