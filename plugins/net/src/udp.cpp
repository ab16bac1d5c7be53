// The only file that knows Asio.
#include "transports.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include <charconv>
#include <cstring>
#include <optional>

namespace xg::net {
namespace {

using asio::ip::udp;

/// Sixteen bytes of address, then the port, the IPv6 scope and whether it is IPv6.
Peer PeerAt(const udp::endpoint& endpoint) {
    Peer peer;
    const asio::ip::address address = endpoint.address();
    peer.words[2] = endpoint.port();
    if (address.is_v4()) {
        peer.words[0] = address.to_v4().to_uint();
    } else {
        std::memcpy(peer.words, address.to_v6().to_bytes().data(), 16);
        peer.words[2] |= uint64_t{address.to_v6().scope_id()} << 16 | uint64_t{1} << 63;
    }
    return peer;
}

udp::endpoint EndpointOf(const Peer& peer) {
    const auto port = static_cast<uint16_t>(peer.words[2]);
    if (!(peer.words[2] >> 63)) return {asio::ip::address_v4(static_cast<uint32_t>(peer.words[0])), port};
    asio::ip::address_v6::bytes_type bytes;
    std::memcpy(bytes.data(), peer.words, bytes.size());
    return {asio::ip::address_v6(bytes, static_cast<uint32_t>(peer.words[2] >> 16)), port};
}

/// More packets may be waiting behind such an error. Windows reports a peer that has gone as a reset, even to a server,
/// and a packet that is too long as an error, where Linux cuts it short.
bool ConcernsOnePacket(const asio::error_code& error) {
    return error == asio::error::connection_refused || error == asio::error::connection_reset ||
           error == asio::error::network_reset || error == asio::error::message_size;
}

class UdpLink final : public Link {
public:
    /// A client's socket is connected, so that it hears only from its server.
    asio::error_code Open(const udp::endpoint& endpoint, Side side) {
        constexpr int kBufferBytes = 4 << 20;
        asio::error_code error, ignored;
        socket.close(ignored);
        socket.open(endpoint.protocol(), error);
        socket.set_option(udp::socket::receive_buffer_size(kBufferBytes), ignored);
        if (!error) socket.non_blocking(true, error);
        if (!error && side == Side::Server) socket.bind(endpoint, error);
        if (!error && side == Side::Client) socket.connect(server.emplace(endpoint), error);
        return error;
    }

    uint32_t Poll(double, PacketReceiver receive) override {
        constexpr int kMostInATick = 8192; // a flood must not stop the game
        uint8_t bytes[2048];
        for (int count = 0; count < kMostInATick; ++count) {
            udp::endpoint from;
            asio::error_code error;
            const size_t size = socket.receive_from(asio::buffer(bytes), from, 0, error);
            if (error && !ConcernsOnePacket(error)) break;
            if (!error) receive(server ? Peer() : PeerAt(from), {bytes, size});
        }
        return 0;
    }

    /// A packet that cannot be sent is lost like any other.
    void Send(const Peer& to, Bytes packet) override {
        asio::error_code ignored;
        const auto bytes = asio::buffer(packet.data(), packet.size());
        server ? socket.send(bytes, 0, ignored) : socket.send_to(bytes, EndpointOf(to), 0, ignored);
    }

    void Close(const Peer&) override {
        if (server) Open(udp::endpoint(*server), Side::Client);
    }

    asio::io_context context;
    udp::socket socket{context};

private:
    std::optional<udp::endpoint> server;
};

} // namespace

Result<OwnedLink> ListenUdp(StringView address, uint32_t& port) {
    asio::error_code error;
    const std::string text = address.empty() ? "127.0.0.1" : std::string(address);
    const asio::ip::address local = asio::ip::make_address(text, error);
    if (error) return Fail(Code::InvalidArgument, "cannot listen on \"{}\": it is not an IP address", text);
    auto link = std::make_unique<UdpLink>();
    if ((error = link->Open({local, static_cast<uint16_t>(port)}, Side::Server)))
        return Fail(Code::Io, "cannot listen on {} port {}: {}", text, port, error.message());
    port = link->socket.local_endpoint().port();
    return OwnedLink(std::move(link));
}

Result<OwnedLink> ConnectUdp(StringView hostAndPort, uint16_t port) {
    std::string_view host = hostAndPort;
    const size_t colon = host.rfind(':');
    if (colon != host.npos && (host.find(':') == colon || (colon > 0 && host[colon - 1] == ']'))) {
        const auto [end, problem] = std::from_chars(host.data() + colon + 1, host.data() + host.size(), port);
        if (problem != std::errc() || end != host.data() + host.size()) port = 0;
        host = host.substr(0, colon);
    }
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    if (host.empty() || port == 0)
        return Fail(Code::InvalidArgument, "\"{}\" is not HOST:PORT, with a port from 1 to 65535", hostAndPort);

    auto link = std::make_unique<UdpLink>();
    asio::error_code error;
    udp::endpoint chosen;
    // IPv4 where there is a choice, which is what a server listens on by default.
    for (const auto& entry : udp::resolver(link->context).resolve(host, std::to_string(port), {}, error))
        if (chosen.port() == 0 || (!chosen.address().is_v4() && entry.endpoint().address().is_v4())) chosen = entry;
    if (!error) error = link->Open(chosen, Side::Client);
    if (error) return Fail(Code::Io, "cannot reach {}: {}", hostAndPort, error.message());
    return OwnedLink(std::move(link));
}

} // namespace xg::net
