#include "status_port.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace xg::fleet {
namespace {

constexpr size_t kUsualThreads = 2, kMostThreads = 32, kMostWaiting = 64;
constexpr time_t kRequestSeconds = 2;
constexpr size_t kMostRequestBytes = 16 << 10;

/// Reading fails once a request has taken its time or its bytes.
class RequestStream final : public httplib::Stream {
public:
    explicit RequestStream(socket_t connection)
        : whole(connection, kRequestSeconds, 0, kRequestSeconds, 0, kRequestSeconds * 1000,
                std::chrono::steady_clock::now()) {}

    ssize_t read(char* to, size_t size) override {
        if (bytesLeft == 0) return -1;
        const ssize_t count = whole.read(to, std::min(size, bytesLeft));
        if (count > 0) bytesLeft -= static_cast<size_t>(count);
        return count;
    }

    ssize_t write(const char* from, size_t size) override { return whole.write(from, size); }
    bool is_readable() const override { return whole.is_readable(); }
    bool wait_readable() const override { return whole.wait_readable(); }
    bool wait_writable() const override { return whole.wait_writable(); }
    bool is_peer_alive() const override { return whole.is_peer_alive(); }
    void get_remote_ip_and_port(std::string& ip, int& port) const override { whole.get_remote_ip_and_port(ip, port); }
    void get_local_ip_and_port(std::string& ip, int& port) const override { whole.get_local_ip_and_port(ip, port); }
    socket_t socket() const override { return whole.socket(); }
    time_t duration() const override { return whole.duration(); }

private:
    httplib::detail::SocketStream whole;
    size_t bytesLeft = kMostRequestBytes;
};

void Answer(httplib::Response& response, bool isGood, const char* otherwise) {
    response.status = isGood ? httplib::OK_200 : httplib::ServiceUnavailable_503;
    response.set_content(isGood ? "ok\n" : otherwise, "text/plain");
}

} // namespace

bool StatusPort::BoundedServer::process_and_close_socket(socket_t socket) {
    RequestStream stream(socket);
    bool isClosed = false;
    const bool isStopping = svr_sock_ == INVALID_SOCKET;
    const bool wasAnswered = !isStopping && process_request(stream, "", 0, "", 0, true, isClosed, nullptr);
    httplib::detail::shutdown_socket(socket);
    httplib::detail::close_socket(socket);
    return wasAnswered;
}

StatusPort::StatusPort(const Vitals& vitals) {
    using httplib::Request, httplib::Response;
    server.new_task_queue = [] { return new httplib::ThreadPool(kUsualThreads, kMostThreads, kMostWaiting); };
    server.set_read_timeout(kRequestSeconds).set_write_timeout(kRequestSeconds).set_payload_max_length(0);
    // The library's default lets two servers share a port, and each would then answer for the other.
    server.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });

    server.Get("/healthz", [&](const Request&, Response& out) { Answer(out, vitals.IsHealthy(), "stuck\n"); });
    server.Get("/readyz", [&](const Request&, Response& out) { Answer(out, vitals.IsReady(), "not ready\n"); });
    server.Get("/metrics", [&](const Request&, Response& out) {
        out.set_content(vitals.Metrics(), "text/plain; version=0.0.4; charset=utf-8");
    });
}

StatusPort::~StatusPort() {
    if (!listener.joinable()) return;
    server.stop();
    listener.join();
}

Result<int32_t> StatusPort::Listen(StringView address, int32_t port) {
    const std::string host(address);
    errno = 0;
    const int32_t bound = port == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, port) ? port : -1;
    if (bound < 0)
        return Fail(Code::Io, "cannot open the status port {} on {}: {}", port, address,
                    errno == EADDRINUSE || errno == EACCES ? std::strerror(errno) : "this machine has no such address");
    listener = std::thread([this] { server.listen_after_bind(); });
    server.wait_until_ready(); // or a stop that came first would be lost
    return bound;
}

} // namespace xg::fleet
