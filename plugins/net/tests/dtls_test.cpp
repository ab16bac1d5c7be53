// The real transport, watched through a relay. Every socket is on loopback, at a port that the system chooses.
#include "party.h"

#include <xg/platform/system.h>

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>

using namespace test;

namespace {

class Socket {
public:
    Socket() {
        socklen_t size = sizeof own;
        REQUIRE(bind(descriptor, reinterpret_cast<sockaddr*>(&own), size) == 0);
        getsockname(descriptor, reinterpret_cast<sockaddr*>(&own), &size);
    }
    ~Socket() { close(descriptor); }

    uint32_t Port() const { return ntohs(own.sin_port); }
    void Send(uint32_t port, const std::string& bytes) const {
        const sockaddr_in to = Loopback(port);
        sendto(descriptor, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
    }
    /// Returns the sender's port, or zero when nothing is waiting.
    uint32_t Receive(std::string& bytes) const {
        sockaddr_in from{};
        socklen_t size = sizeof from;
        bytes.resize(4096);
        const ssize_t length =
            recvfrom(descriptor, bytes.data(), bytes.size(), 0, reinterpret_cast<sockaddr*>(&from), &size);
        bytes.resize(static_cast<size_t>(std::max<ssize_t>(length, 0)));
        return ntohs(from.sin_port);
    }

private:
    static sockaddr_in Loopback(uint32_t port) {
        return {AF_INET, htons(static_cast<uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    }

    int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    sockaddr_in own = Loopback(0);
};

} // namespace

TEST_CASE(
    "DTLS asks for a cookie, sends only its own records, keeps under the MTU, and rejects what is replayed or forged") {
    const Setup setup{.config = {.timeoutSeconds = 600}, .options = {.port = 0, .secret = "sesame"}};
    Machine server(setup), client(setup);
    const Socket relay, stranger;
    REQUIRE_OK(server.network->Host());
    REQUIRE_OK(client.network->Connect(Format("127.0.0.1:{}", relay.Port())));
    const uint32_t serverPort = server.network->Status().port;
    uint32_t clientPort = 0;
    std::vector<std::string> up, down;
    const auto runUntil = [&](const std::function<bool()>& isDone) {
        for (int tick = 0; tick < 5000 && !isDone(); ++tick, SleepSeconds(0.001)) {
            server.Tick();
            client.Tick();
            std::string bytes;
            while (const uint32_t from = relay.Receive(bytes)) {
                if (from != serverPort) clientPort = from;
                relay.Send(from == serverPort ? clientPort : serverPort, bytes);
                (from == serverPort ? down : up).push_back(bytes);
            }
        }
        REQUIRE(isDone());
    };
    runUntil([&] { return server.network->Players().size() == 2; });
    constexpr size_t kHandshakeType = 13;
    constexpr char kHelloVerifyRequest = 3;
    CHECK((down[0][kHandshakeType] == kHelloVerifyRequest && down[0].size() < up[0].size()));

    server.chat->topic = std::string(5000, 'a').c_str();
    REQUIRE_OK(ChatRpc::Say(*client.network, "once"));
    runUntil([&] { return client.chat->topic == server.chat->topic && !server.chat->heard.empty(); });
    for (const std::string& datagram : down) {
        constexpr char kFirstRecordType = 20, kApplicationData = 23;
        CHECK((datagram[0] >= kFirstRecordType && datagram[0] <= kApplicationData && datagram.size() <= 1280 - 48));
    }

    const auto rejected = [&] { return server.network->Statistics().dropped.insecure; };
    const uint64_t before = rejected();
    const std::string latest = up.back();
    std::string forged = latest;
    forged[10] += 50; // a sequence number that has not been used
    for (const std::string& datagram : {latest, forged, std::string("nonsense")}) {
        relay.Send(serverPort, datagram);
        stranger.Send(serverPort, datagram);
    }
    runUntil([&] { return rejected() >= before + 6; });

    // A cookie is good only at the address that it was sent to.
    stranger.Send(serverPort, up[1]);
    std::string answer;
    runUntil([&] { return !answer.empty() || stranger.Receive(answer); });
    CHECK(answer[kHandshakeType] == kHelloVerifyRequest);

    REQUIRE_OK(ChatRpc::Say(*client.network, "twice"));
    runUntil([&] { return server.chat->heard.size() == 2; });
    CHECK(server.chat->heard == std::vector<std::string>{"1: once", "1: twice"});
}

TEST_CASE("a server begins 4 handshakes in a tick, and has 128 under way") {
    const Setup setup{.options = {.port = 0}};
    Machine server(setup), client(setup);
    const Socket relay;
    REQUIRE_OK(server.network->Host());
    REQUIRE_OK(client.network->Connect(Format("127.0.0.1:{}", relay.Port())));
    const uint32_t serverPort = server.network->Status().port;
    uint32_t sender = 0;
    const auto await = [&](Machine& machine, const Socket& socket) {
        std::string bytes;
        for (int tick = 0; tick < 1000 && bytes.empty(); ++tick) {
            machine.Tick();
            if (!(sender = socket.Receive(bytes))) SleepSeconds(0.001);
        }
        REQUIRE(!bytes.empty());
        return bytes;
    };

    // One real client's two hellos serve for every socket, each with its own cookie.
    constexpr size_t kCookie = 28;
    const std::string hello = await(client, relay);
    const uint32_t clientPort = sender;
    relay.Send(serverPort, hello);
    const std::string challenge = await(server, relay);
    relay.Send(clientPort, challenge);
    std::string reply;
    while (reply.size() <= hello.size()) reply = await(client, relay); // the first may have been sent again
    const size_t place = reply.find(challenge.substr(kCookie));
    REQUIRE(place != std::string::npos);
    const std::deque<Socket> sockets(130);
    std::vector<std::string> replies;
    for (const Socket& socket : sockets) {
        socket.Send(serverPort, hello);
        const std::string cookie = await(server, socket).substr(kCookie);
        replies.push_back(reply.replace(place, cookie.size(), cookie));
    }

    size_t next = 0;
    const auto refusedAfter = [&](int count) {
        for (; count > 0; --count, ++next) sockets[next].Send(serverPort, replies[next]);
        server.Tick();
        return server.network->Statistics().dropped.insecure;
    };
    CHECK(refusedAfter(5) == 1);
    for (int begun = 4; begun < 128; begun += 4) REQUIRE(refusedAfter(4) == 1);
    CHECK(refusedAfter(1) == 2);
}
