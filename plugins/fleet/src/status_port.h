#pragma once

#include "vitals.h"

#include <xg/base/result.h>

#include <httplib.h>

#include <thread>

namespace xg::fleet {

/// Answers GET /healthz, /readyz and /metrics. Nothing that it is sent changes the service.
class StatusPort {
public:
    explicit StatusPort(const Vitals& vitals);
    ~StatusPort();

    /// Gives the port that it got.
    Result<int32_t> Listen(StringView address, int32_t port);

private:
    /// One request a connection, bounded as a whole. The library bounds only each read and each line.
    class BoundedServer final : public httplib::Server {
        bool process_and_close_socket(socket_t socket) override;
    };

    BoundedServer server;
    std::thread listener;
};

} // namespace xg::fleet
