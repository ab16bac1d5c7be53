#include "status_port.h"

#include <cstring>

namespace xg::fleet {
namespace {

constexpr size_t kUsualThreads = 2, kMostThreads = 32, kMostWaiting = 64;
constexpr time_t kRequestSeconds = 2;

void Answer(httplib::Response& response, bool isGood, const char* otherwise) {
    response.status = isGood ? httplib::OK_200 : httplib::ServiceUnavailable_503;
    response.set_content(isGood ? "ok\n" : otherwise, "text/plain");
}

} // namespace

StatusPort::StatusPort(const Vitals& vitals) {
    using httplib::Request, httplib::Response;
    server.new_task_queue = [] { return new httplib::ThreadPool(kUsualThreads, kMostThreads, kMostWaiting); };
    server.set_keep_alive_max_count(1).set_keep_alive_timeout(kRequestSeconds).set_payload_max_length(0);
    server.set_read_timeout(kRequestSeconds).set_write_timeout(kRequestSeconds);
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
