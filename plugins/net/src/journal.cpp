// tick       the tick, the port, whether it is draining
// players    Effect, and for each its id, whether it is connected, and its name
// input      Effect, entity, the type's name, its layout's hash, named entities, values
// call       Effect, caller, subject, the RPC's name, its layouts' hash, named entities, arguments
// networked  Effect, entity
#include "journal.h"

#include "delta.h"

#include <xg/base/log.h>

#include <set>

namespace xg::net {
namespace {

enum class Effect : uint8_t { Players, Input, Call, Networked };

Buffer StartEffect(Effect effect) { return {static_cast<uint8_t>(effect)}; }

void PutTapedName(Buffer& out, StringView name) {
    PutNumber(out, name.size());
    PutBytes(out, AsBytes(name));
}

void PutTapedEntity(Buffer& out, Entity entity) {
    PutNumber(out, entity.index);
    PutNumber(out, entity.generation);
}

Entity ReadTapedEntity(ByteReader& in) {
    Entity entity;
    entity.index = static_cast<uint32_t>(in.Number());
    entity.generation = static_cast<uint32_t>(in.Number());
    return entity;
}

void PutNamedEntities(Buffer& out, const NamedEntities& named) {
    PutNumber(out, named.size());
    for (const auto& [id, entity] : named) {
        PutNumber(out, id);
        PutTapedEntity(out, entity);
    }
}

NamedEntities ReadNamedEntities(ByteReader& in) {
    NamedEntities named;
    for (size_t left = in.Length(); left > 0; --left) {
        const auto id = static_cast<uint32_t>(in.Number());
        named[id] = ReadTapedEntity(in);
    }
    return named;
}

uint64_t HashOfLayouts(Span<const Layout> layouts) {
    uint64_t hash = 0;
    for (const Layout& layout : layouts) hash = Mix(hash, layout.hash);
    return hash;
}

/// With no known strings, so that a change to that list leaves a recording as it was.
void PutTapedValues(Buffer& out, Span<const Layout> layouts, Span<const Values> values) {
    const KnownStrings none;
    Encoder encoder(out);
    DeltaCoder coder(encoder, none);
    for (size_t index = 0; index < layouts.size(); ++index) coder.CodeValues(layouts[index], values[index]);
    encoder.Finish();
}

bool ReadTapedValues(Bytes bytes, Span<const Layout> layouts, std::vector<Values>& values) {
    const KnownStrings none;
    Decoder decoder(bytes);
    DeltaCoder coder(decoder, none);
    for (const Layout& layout : layouts) {
        coder.CodeValues(layout, values.emplace_back());
        if (decoder.Failed() || !layout.IsValid(values.back().At(), false)) return false;
    }
    return decoder.IsComplete();
}

class ReplayedServer final : public Session {
public:
    ReplayedServer(Home& game, Schema types) : Session(game, std::move(types), nullptr) {
        home.status.state = NetState::Serving;
        home.status.isReplayed = true;
    }

    void Receive() override { Play(TapeNames::kReceiving); }
    void Send() override { Play(TapeNames::kSending); }
    void Stop() override { Play(TapeNames::kStopping); }
    void Describe(NetStatistics&) const override {}
    uint64_t Hash() const override { return 0; }

private:
    Result<> Dispatch(const Rpc& rpc, Entity holder, const void* const* arguments) override {
        return DispatchAsServer(rpc, holder, arguments, [] { return Result<>(); });
    }

    void Play(StringView part) {
        for (Array<uint8_t> entry = home.tape.Take(part); !entry.empty(); entry = home.tape.Take(part)) {
            ByteReader in{entry};
            switch (static_cast<Effect>(in.Fixed<uint8_t>())) {
            case Effect::Players: PlayPlayers(in); break;
            case Effect::Input: PlayInput(in); break;
            case Effect::Call: PlayCall(in); break;
            case Effect::Networked: PlayNetworked(in); break;
            default: LeaveOut("entries of an unknown kind");
            }
        }
    }

    void PlayPlayers(ByteReader& in) {
        home.status.players.Clear();
        while (in.Remaining() > 0) {
            NetPlayer& player = home.status.players.Push({static_cast<uint32_t>(in.Number())});
            player.connected = in.Number() != 0;
            player.name = in.Name();
        }
    }

    void PlayInput(ByteReader& in) {
        const Entity entity = ReadTapedEntity(in);
        const StringView name = in.Name();
        const uint64_t hash = in.Number();
        NamedEntities named = ReadNamedEntities(in);
        const auto type = std::ranges::find(schema.types, name, [](const auto& each) { return each.desc->name; });
        std::vector<Values> values;
        if (type == schema.types.end() || !type->isComponent || type->In(Form::Input).hash != hash ||
            !ReadTapedValues(in.Rest(), {&type->In(Form::Input), 1}, values))
            return LeaveOut(Format("the input in {}", name));
        const auto entityOf = [&](uint32_t id) { return named[id]; };
        const Context context{{home.resources.Get<Pools>().Id(), {}, entityOf}, true};
        if (void* component = xg_ecs_write(home.world, entity, type->info))
            type->In(Form::Input).Write(values[0].At(), context, component);
    }

    void PlayCall(ByteReader& in) {
        const auto caller = static_cast<uint32_t>(in.Number());
        Invocation call{.subject = static_cast<uint32_t>(in.Number())};
        const StringView name = in.Name();
        const uint64_t hash = in.Number();
        NamedEntities named = ReadNamedEntities(in);
        const auto rpc = std::ranges::find(schema.rpcs, std::string(name), &Rpc::name);
        if (rpc == schema.rpcs.end() || HashOfLayouts(rpc->layouts) != hash ||
            !ReadTapedValues(in.Rest(), rpc->layouts, call.arguments))
            return LeaveOut(Format("the calls of {}", name));
        call.rpc = &*rpc;
        const auto entityOf = [&](uint32_t id) { return named[id]; };
        const Context context{{home.resources.Get<Pools>().Id(), {}, entityOf}, true};
        WithArguments(call, context,
                      [&](Entity holder, const void* const* arguments) { RunHere(*rpc, holder, arguments, caller); });
    }

    void PlayNetworked(ByteReader& in) {
        const Entity entity = ReadTapedEntity(in);
        if (home.entities.IsAlive(entity) && !home.entities.Has<Networked>(entity))
            home.entities.Add(entity, Networked{});
    }

    void LeaveOut(StringView what) {
        if (leftOut.emplace(what).second)
            LogWarning("the replay leaves out {}, which this game's code does not match", what);
    }

    std::set<std::string> leftOut;
};

} // namespace

void Journal::BeginTick() {
    part = TapeNames::kReceiving;
    if (!IsOn()) return;
    Buffer entry;
    PutNumber(entry, home.status.tick);
    PutNumber(entry, home.status.port);
    PutNumber(entry, home.status.isDraining);
    home.tape.Put(TapeNames::kTick, entry);
}

void ReadTickEntry(Bytes entry, NetStatus& status) {
    ByteReader in{entry};
    status.tick = static_cast<uint32_t>(in.Number());
    status.port = static_cast<uint32_t>(in.Number());
    status.isDraining = in.Number() != 0;
}

/// In every tick, so that a replay has them wherever it starts.
void Journal::NotePlayers() const {
    if (!IsOn()) return;
    Buffer entry = StartEffect(Effect::Players);
    for (const NetPlayer& player : home.status.players) {
        PutNumber(entry, player.id);
        PutNumber(entry, player.connected);
        PutTapedName(entry, player.name);
    }
    home.tape.Put(part, entry);
}

void Journal::NoteInput(Entity entity, TypeIndex index, View values, const NamedEntities& named) const {
    if (!IsOn()) return;
    const ReplicatedType& type = schema.types[index];
    const Layout& layout = type.In(Form::Input);
    Buffer entry = StartEffect(Effect::Input);
    PutTapedEntity(entry, entity);
    PutTapedName(entry, type.desc->name);
    PutNumber(entry, layout.hash);
    PutNamedEntities(entry, named);
    Values copy;
    copy.lanes.assign(values.lanes, values.lanes + layout.lanes.size());
    copy.blobs.assign(values.blobs, values.blobs + layout.blobCount);
    PutTapedValues(entry, {&layout, 1}, {&copy, 1});
    home.tape.Put(part, entry);
}

void Journal::NoteCall(const Invocation& call, uint32_t caller, const NamedEntities& named) const {
    if (!IsOn()) return;
    Buffer entry = StartEffect(Effect::Call);
    PutNumber(entry, caller);
    PutNumber(entry, call.subject);
    PutTapedName(entry, call.rpc->name);
    PutNumber(entry, HashOfLayouts(call.rpc->layouts));
    PutNamedEntities(entry, named);
    PutTapedValues(entry, call.rpc->layouts, call.arguments);
    home.tape.Put(part, entry);
}

void Journal::NoteNetworked(Entity entity) const {
    if (!IsOn()) return;
    Buffer entry = StartEffect(Effect::Networked);
    PutTapedEntity(entry, entity);
    home.tape.Put(part, entry);
}

std::unique_ptr<Session> MakeReplayedServer(Home& home, Schema schema) {
    return std::make_unique<ReplayedServer>(home, std::move(schema));
}

} // namespace xg::net
