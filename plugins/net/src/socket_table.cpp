#include "socket_table.h"

#include "transports.h"

namespace xg::net {
namespace {

Code MakeSecureTransport(Result<OwnedLink> udp, Side side, const NetOptions& options, Transport& transport) {
    XG_TRY(udp);
    XG_TRY_ASSIGN(const JoinKey key, StretchSecret(options.secret));
    XG_TRY_ASSIGN(OwnedLink link, Secure(Simulate(std::move(*udp), options.link), side, key));
    transport.self = link.release();
    transport.destroy = [](void* self) { delete static_cast<Link*>(self); };
    transport.poll = [](void* self, double now, PacketReceiver receive) {
        return static_cast<Link*>(self)->Poll(now, receive);
    };
    transport.send = [](void* self, const Peer* to, Bytes packet) { static_cast<Link*>(self)->Send(*to, packet); };
    transport.close = [](void* self, const Peer* peer) { static_cast<Link*>(self)->Close(*peer); };
    return Code::Ok;
}

} // namespace

constinit const SocketsTable kSockets{
    .listen =
        [](const NetOptions* options, uint32_t* port, Transport* transport) {
            return Guard([&] {
                return MakeSecureTransport(ListenUdp(options->listen, *port), Side::Server, *options, *transport);
            });
        },
    .connect =
        [](const NetOptions* options, StringView address, uint16_t defaultPort, Transport* transport) {
            return Guard([&] {
                return MakeSecureTransport(ConnectUdp(address, defaultPort), Side::Client, *options, *transport);
            });
        },
};

} // namespace xg::net
