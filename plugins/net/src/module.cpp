#include "delta.h"
#include "journal.h"
#include "room_desk.h"
#include "session.h"
#include "socket_table.h"

#include <xg/base/log.h>
#include <xg/base/utf8.h>
#include <xg/net/server_rooms.h>
#include <xg/scene/smoothing.h>

#include <mutex>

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

    void UseOptions(const NetOptions& wanted) {
        if (wanted.secret != options.secret) key.reset();
        if (wanted.name != options.name) tokens.emplace(wanted.tokenFolder, wanted.name);
        options = wanted;
    }

    void GoOffline() {
        UseOptions(launched);
        lobby = {};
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

    OwnedLink Adopt(const Transport* transport) const {
        return transport ? Simulate(std::make_unique<ForeignLink>(*transport), options.link) : nullptr;
    }

    Result<> ClearForSession() {
        if (status.state >= NetState::Ended) Stop();
        if (session) return Fail(Code::InvalidState, "the network is in a session already; stop that first");
        return {};
    }

    Result<> Start(Side side, OwnedLink link, StringView address) {
        XG_TRY(ClearForSession());
        if (options.name.size() > kMaxNameBytes || !IsUtf8(options.name))
            return Fail(Code::InvalidArgument, "a player's name is at most {} bytes of UTF-8", kMaxNameBytes);
        XG_TRY_ASSIGN(Schema schema, Schema::Build(types, config, tickRate));
        const auto open = [&]() -> Result<> {
            if (link) return {};
            XG_TRY_ASSIGN(link, OpenUdp(side, address));
            return {};
        };
        XG_TRY(side == Side::Server ? tape.Outcome(TapeNames::kHost, open) : open());
        desk.Reset(RoomState::Joining);
        if (side == Side::Server && tape.IsPlaying()) {
            session = MakeReplayedServer(*this, std::move(schema));
            return {};
        }
        tape.RecordSession(side == Side::Server);
        session = side == Side::Server ? MakeServer(*this, std::move(schema), std::move(link))
                                       : MakeClient(*this, std::move(schema), std::move(link), address, *tokens);
        return {};
    }

    /// The room's password takes the place of the join secret, so it never leaves this machine.
    Result<> StartFromMenu(Side side, OwnedLink link, StringView address, uint32_t port, const RoomOptions& room) {
        XG_TRY(ClearForSession());
        NetOptions wanted = launched;
        if (!room.name.empty()) wanted.name = room.name;
        if (!room.password.empty()) wanted.secret = room.password;
        wanted.listen = side == Side::Server ? address : StringView();
        wanted.port = static_cast<int32_t>(Min<uint32_t>(port, INT32_MAX));
        UseOptions(wanted);
        lobby = {.isFromMenu = true,
                 .isFollowed = true,
                 .isReady = room.ready,
                 .roster = {.room = room.room, .playersToStart = room.players, .isPlaying = false}};
        Result<> started = Start(side, std::move(link), address);
        if (!started) GoOffline();
        return started;
    }

    Result<> Browse(StringView addresses) {
        XG_TRY(ClearForSession());
        return desk.Browse(addresses, [&](StringView address) { return OpenUdp(Side::Client, address); });
    }

    /// An RPC may ask for this, while the session is running it.
    void Stop() {
        stopIsDue = depth > 0;
        if (stopIsDue || !session) return;
        desk.NoteEnding();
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
    const NetOptions launched = options;
    std::optional<TokenStore> tokens{std::in_place, options.tokenFolder, options.name};
    RoomDesk desk{*this};
    std::unique_ptr<Session> session;
    int depth = 0;
    bool stopIsDue = false;
};
using Stations = Handles<NetworkId, Station>;

/// The Network of each Engine that has one.
class EngineNetworks {
public:
    void Add(EngineId engine, NetworkId id) {
        const std::lock_guard guard(lock);
        if (engine != EngineId()) all.emplace(engine, id);
    }
    void Remove(NetworkId id) {
        const std::lock_guard guard(lock);
        std::erase_if(all, [id](const auto& entry) { return entry.second == id; });
    }
    NetworkId Find(EngineId engine) {
        const std::lock_guard guard(lock);
        const auto found = all.find(engine);
        return found == all.end() ? NetworkId() : found->second;
    }

    /// It is never destroyed, since an Engine may outlast this module's statics.
    static EngineNetworks& Get() {
        static auto* const kOnly = new EngineNetworks;
        return *kOnly;
    }

private:
    std::mutex lock;
    std::map<EngineId, NetworkId> all;
};

template <class Work>
Code WithStationOf(EngineId engine, Work work) {
    return Stations::With(EngineNetworks::Get().Find(engine), work);
}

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
                EngineNetworks::Get().Add(desc.engine, *id);
                return Code::Ok;
            });
        },
    .destroy =
        [](NetworkId id) {
            EngineNetworks::Get().Remove(id);
            Stations::Destroy(id);
        },
    .status =
        [](NetworkId id) {
            static const NetStatus kOffline;
            const NetStatus* status = &kOffline;
            Stations::With(id, [&](Station& station) { status = &station.status; });
            return status;
        },
    .host =
        [](NetworkId id, const Transport* transport) {
            return Stations::With(
                id, [&](Station& station) { return station.Start(Side::Server, station.Adopt(transport), {}); });
        },
    .connect =
        [](NetworkId id, const Transport* transport, StringView address) {
            return Stations::With(
                id, [&](Station& station) { return station.Start(Side::Client, station.Adopt(transport), address); });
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

constexpr ServerRoomsTable kServerRooms{
    .terms =
        [](EngineId engine, RoomTerms* terms) {
            return WithStationOf(engine, [&](const Station& station) {
                const int32_t asked = station.launched.port;
                *terms = {true, asked < 0 ? station.config.port : static_cast<uint32_t>(asked),
                          station.config.maxPlayers};
            });
        },
    .browse =
        [](EngineId engine, StringView addresses) {
            return WithStationOf(engine, [&](Station& station) { return station.Browse(addresses); });
        },
    .join =
        [](EngineId engine, const Transport* transport, StringView address, const RoomOptions* options) {
            return WithStationOf(engine, [&](Station& station) {
                return station.StartFromMenu(Side::Client, station.Adopt(transport), address, 0, *options);
            });
        },
    .host =
        [](EngineId engine, StringView listen, uint32_t* port, const RoomOptions* options) {
            return WithStationOf(engine, [&](Station& station) -> Result<> {
                XG_TRY(station.StartFromMenu(Side::Server, nullptr, listen, *port, *options));
                *port = station.status.port;
                return {};
            });
        },
    .setReady =
        [](EngineId engine, bool isReady) {
            return WithStationOf(engine, [&](Station& station) { station.lobby.isReady = isReady; });
        },
    .start =
        [](EngineId engine) {
            return WithStationOf(engine, [](Station& station) { station.lobby.startsEarly = true; });
        },
    .leave =
        [](EngineId engine) {
            return WithStationOf(engine, [](Station& station) {
                station.desk.StopBrowsing();
                station.Stop();
            });
        },
    .follow =
        [](EngineId engine, RoomStatus* status) {
            bool hasChanged = false;
            WithStationOf(engine, [&](Station& station) {
                // The game has had one tick to see that it is over.
                if (station.lobby.isFromMenu && station.status.state >= NetState::Ended) station.Stop();
                hasChanged = station.desk.Follow(*status);
            });
            return hasChanged;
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

XG_MODULE(net, xg::net::kNetwork, xg::net::kCodec, xg::net::kSockets, xg::net::kServerRooms)
