#include "delta.h"
#include "journal.h"
#include "session.h"
#include "socket_table.h"

#include <xg/base/log.h>
#include <xg/base/utf8.h>
#include <xg/scene/smoothing.h>

namespace xg::net {
namespace {

/// The handles of one kind of object.
template <class Id, class T>
struct Handles {
    static constexpr uint64_t kKind = TypeOf<Id>().key;

    static Id Adopt(T* object) { return Id{xg_handle_create(kKind, object)}; }
    static void Destroy(Id id) { delete static_cast<T*>(xg_handle_destroy(kKind, static_cast<uint64_t>(id))); }

    template <class Work>
    static Code With(Id id, Work work) {
        auto* object = static_cast<T*>(xg_handle_find(kKind, static_cast<uint64_t>(id)));
        if (!object) return Fail(Code::InvalidHandle, "the {} is null or destroyed", TypeName<Id>());
        return Guard([&] { return work(*object); });
    }
};

class ForeignLink final : public Link {
public:
    explicit ForeignLink(const Transport& table) : transport(table) {}
    ~ForeignLink() override {
        if (transport.destroy) transport.destroy(transport.self);
    }

    uint32_t Poll(double now, PacketReceiver receive) override { return transport.poll(transport.self, now, receive); }
    void Send(const Peer& to, Bytes packet) override { transport.send(transport.self, &to, packet); }
    void Close(const Peer& peer) override {
        if (transport.close) transport.close(transport.self, &peer);
    }

private:
    Transport transport;
};

/// The state behind a Network.
struct Station : Home {
    explicit Station(const NetworkDesc& desc) : Home(desc) { GoOffline(); }
    ~Station() { Stop(); }

    void GoOffline() {
        status = {};
        if (!options.dedicated) status.players.Push({kHostPlayer, options.name});
    }

    Result<OwnedLink> OpenUdp(Side side, StringView address) {
        uint32_t port = options.port < 0 ? config.port : static_cast<uint32_t>(options.port);
        if (port > UINT16_MAX) return Fail(Code::InvalidArgument, "a port is at most 65535, not {}", port);
        if (!key) {
            XG_TRY_ASSIGN(key, StretchSecret(options.secret));
        }
        XG_TRY_ASSIGN(OwnedLink udp,
                      side == Side::Server ? ListenUdp(options.listen, port) : ConnectUdp(address, config.port));
        if (side == Side::Server)
            LogInfo("listening on {} port {}", options.listen.empty() ? "127.0.0.1" : options.listen,
                    status.port = port);
        return Secure(Simulate(std::move(udp), options.link), side, *key);
    }

    Result<> Start(Side side, const Transport* transport, StringView address) {
        OwnedLink link = transport ? Simulate(std::make_unique<ForeignLink>(*transport), options.link) : nullptr;
        if (status.state >= NetState::Ended) Stop();
        if (session) return Fail(Code::InvalidState, "the network is in a session already; stop that first");
        if (options.name.size() > kMaxNameBytes || !IsUtf8(options.name))
            return Fail(Code::InvalidArgument, "a player's name is at most {} bytes of UTF-8", kMaxNameBytes);
        XG_TRY_ASSIGN(Schema schema, Schema::Build(types, config, tickRate));
        const auto open = [&]() -> Result<> {
            if (link) return {};
            XG_TRY_ASSIGN(link, OpenUdp(side, address));
            return {};
        };
        XG_TRY(side == Side::Server ? tape.Outcome(TapeNames::kHost, open) : open());
        if (side == Side::Server && tape.IsPlaying()) {
            session = MakeReplayedServer(*this, std::move(schema));
            return {};
        }
        tape.RecordSession(side == Side::Server);
        session = side == Side::Server ? MakeServer(*this, std::move(schema), std::move(link))
                                       : MakeClient(*this, std::move(schema), std::move(link), address, tokens);
        return {};
    }

    /// An RPC may ask for this, while the session is running it.
    void Stop() {
        stopIsDue = depth > 0;
        if (stopIsDue || !session) return;
        session->Stop();
        session.reset();
        tape.RecordSession(false);
        GoOffline();
    }

    /// A replay may start or land anywhere, so each tick says whether it was a server's.
    Result<> FollowTheTape() {
        const Array<uint8_t> entry = tape.IsPlaying() ? tape.Take(TapeNames::kTick) : Array<uint8_t>();
        if (entry.empty()) {
            if (status.isReplayed) Stop();
            return {};
        }
        if (!session) {
            XG_TRY_ASSIGN(Schema schema, Schema::Build(types, config, tickRate));
            session = MakeReplayedServer(*this, std::move(schema));
        }
        ReadTickEntry(entry, status);
        return {};
    }

    Code CastRayAsSeen(uint32_t player, int32_t stamp, Vec3 from, Vec3 travel, const PhysicsFilter& filter,
                       PhysicsHit& hit) const {
        if (!physics) return Fail(Code::InvalidState, "CastRayAsSeen needs \"physics\" to be enabled in project.json");
        if (status.state != NetState::Serving) {
            hit = physics->CastRay(from, travel, filter);
            return Code::Ok;
        }
        // The answer is recorded, since a replay that has just sought knows no earlier places.
        const auto cast = [&] {
            hit = physics->CastRayAmong(session->PlacesSeenBy(player, stamp), from, travel, filter);
        };
        return tape.Value(TapeNames::kRay, *DescOf<PhysicsHit>(), &hit, cast).GetError();
    }

    template <class Work>
    Code InSession(Work work) {
        if (!session) return Code::Ok;
        ++depth;
        const Code code = Guard([&] { return work(*session); });
        if (--depth == 0 && stopIsDue) Stop();
        return code;
    }

    Code Call(const TypeDesc& type, StringView method, Entity holder, const void* const* arguments) {
        if (session) return InSession([&](Session& live) { return live.Call(type, method, holder, arguments); });
        XG_TRY_ASSIGN(const Rpc rpc, Rpc::Find(type, method));
        return Run(rpc, holder, arguments, kHostPlayer).GetError();
    }

    std::optional<JoinKey> key;
    TokenStore tokens{options.tokenFolder, options.name};
    std::unique_ptr<Session> session;
    int depth = 0;
    bool stopIsDue = false;
};
using Stations = Handles<NetworkId, Station>;

template <class Work>
Code InSession(NetworkId id, Work work) {
    return Stations::With(id, [&](Station& station) { return station.InSession(work); });
}

constexpr NetworkTable kNetwork{
    .create =
        [](Sized<const NetworkDesc> given, NetworkId* id) {
            return Guard([&]() -> Code {
                const NetworkDesc desc = given.Read();
                if (!xg_ecs_world_executor(desc.world) || desc.types == TypeRegistryId() || !(desc.tickRate > 0))
                    return Fail(Code::InvalidArgument, "a Network needs a world, a TypeRegistry and a tick rate");
                *id = Stations::Adopt(new Station(desc));
                return Code::Ok;
            });
        },
    .destroy = Stations::Destroy,
    .status =
        [](NetworkId id) {
            static const NetStatus kOffline;
            const NetStatus* status = &kOffline;
            Stations::With(id, [&](Station& station) { status = &station.status; });
            return status;
        },
    .host =
        [](NetworkId id, const Transport* transport) {
            return Stations::With(id, [&](Station& station) { return station.Start(Side::Server, transport, {}); });
        },
    .connect =
        [](NetworkId id, const Transport* transport, StringView address) {
            return Stations::With(id,
                                  [&](Station& station) { return station.Start(Side::Client, transport, address); });
        },
    .stop = [](NetworkId id) { return Stations::With(id, [](Station& station) { station.Stop(); }); },
    .receive =
        [](NetworkId id) {
            return Stations::With(id, [](Station& station) -> Code {
                XG_TRY(station.FollowTheTape());
                return station.InSession([](Session& session) { session.Receive(); });
            });
        },
    .noteMoves = [](NetworkId id,
                    float seconds) { return InSession(id, [&](Session& session) { session.NoteMoves(seconds); }); },
    .send = [](NetworkId id) { return InSession(id, [](Session& session) { session.Send(); }); },
    .call =
        [](NetworkId id, const TypeDesc* type, StringView method, Entity holder, const void* const* arguments) {
            return Stations::With(id, [&](Station& station) { return station.Call(*type, method, holder, arguments); });
        },
    .simulates =
        [](NetworkId id, Entity entity) {
            bool simulates = true;
            InSession(id, [&](Session& session) { simulates = session.Simulates(entity); });
            return simulates;
        },
    .onResimulate =
        [](NetworkId id, Resimulate* step) {
            Stations::With(id, [&](Station& station) { station.resimulate = std::move(*step); });
        },
    .statistics =
        [](NetworkId id, Sized<NetStatistics> result) {
            return Stations::With(id, [&](Station& station) -> Code {
                if (!station.session) return Code::Ok;
                NetStatistics statistics;
                XG_TRY(station.tape.Value(TapeNames::kStatistics, *DescOf<NetStatistics>(), &statistics,
                                          [&] { station.session->Describe(statistics); }));
                result.Write(std::move(statistics));
                return Code::Ok;
            });
        },
    .hash = [](NetworkId id,
               uint64_t* hash) { return InSession(id, [&](Session& session) { *hash = session.Hash(); }); },
    .isSettled =
        [](NetworkId id) {
            bool settled = true;
            InSession(id, [&](Session& session) { settled = session.IsSettled(); });
            return settled;
        },
    .stopRunningCalls =
        [](NetworkId id) { return InSession(id, [](Session& session) { session.StopRunningCalls(); }); },
    .drain =
        [](NetworkId id) {
            return Stations::With(id, [](Station& station) -> Code {
                if (station.status.state != NetState::Serving) return Fail(Code::InvalidState, "only a server drains");
                station.status.isDraining = true;
                return Code::Ok;
            });
        },
    .viewStamp =
        [](NetworkId id) {
            int32_t stamp = 0;
            InSession(id, [&](Session& session) { stamp = session.ViewStamp(); });
            return stamp;
        },
    .castRayAsSeen =
        [](NetworkId id, uint32_t player, int32_t stamp, Vec3 from, Vec3 travel, const PhysicsFilter* filter,
           PhysicsHit* hit) {
            return Stations::With(id, [&](Station& station) {
                return station.CastRayAsSeen(player, stamp, from, travel, *filter, *hit);
            });
        },
    .correctionOf =
        [](NetworkId id, Entity entity, Vec3* offset) {
            Stations::With(id, [&](Station& station) {
                if (station.status.state <= NetState::Serving) return;
                *offset = SmoothedPose(station.entities, entity, Mat4()).Position();
            });
        },
};

/// The state behind a DeltaCodec.
struct Codec {
    Values Read(const void* object, const DeltaContext& context) const {
        Values values;
        if (object) layout.Read(object, {context}, values);
        return values;
    }

    void Encode(const void* baseline, const void* value, const DeltaContext& context, Array<uint8_t>& out) const {
        Buffer bytes;
        Encoder encoder(bytes);
        const Values before = Read(baseline, context);
        DeltaCoder(encoder, strings).CodeValues(layout, Read(value, context), baseline ? before.At() : View());
        encoder.Finish();
        out.Append(bytes);
    }

    Result<> Decode(const void* baseline, Bytes bytes, const DeltaContext& context, void* value) const {
        Decoder decoder(bytes);
        const Values before = Read(baseline, context);
        Values values;
        DeltaCoder(decoder, strings).CodeValues(layout, values, baseline ? before.At() : View());
        if (!decoder.IsComplete()) return Fail(Code::InvalidData, "the bytes are not a delta of {}", name);
        if (!layout.IsValid(values.At(), false))
            return Fail(Code::InvalidData, "the delta of {} has a number that is out of range or not finite", name);
        layout.Write(values.At(), {context}, value);
        return {};
    }

    StringView name;
    Layout layout;
    KnownStrings strings;
};
using Codecs = Handles<DeltaCodecId, Codec>;

constexpr DeltaCodecTable kCodec{
    .create =
        [](const TypeDesc* type, const NetConfig* config, DeltaCodecId* id) {
            return Guard([&]() -> Code {
                XG_TRY_ASSIGN(Layout layout, Layout::OfFields(*type, Form::Rounded, *config));
                XG_TRY_ASSIGN(KnownStrings strings, KnownStrings::From(*config));
                *id = Codecs::Adopt(new Codec{type->name, std::move(layout), std::move(strings)});
                return Code::Ok;
            });
        },
    .destroy = Codecs::Destroy,
    .encode =
        [](DeltaCodecId id, const void* baseline, const void* value, const DeltaContext* context, Array<uint8_t>* out) {
            return Codecs::With(id, [&](const Codec& codec) { codec.Encode(baseline, value, *context, *out); });
        },
    .decode =
        [](DeltaCodecId id, const void* baseline, Bytes bytes, const DeltaContext* context, void* value) {
            return Codecs::With(id, [&](const Codec& codec) { return codec.Decode(baseline, bytes, *context, value); });
        },
};

} // namespace
} // namespace xg::net

XG_MODULE(net, xg::net::kNetwork, xg::net::kCodec, xg::net::kSockets)
