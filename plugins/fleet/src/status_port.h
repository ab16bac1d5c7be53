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
    httplib::Server server;
    std::thread listener;
};

} // namespace xg::fleet
