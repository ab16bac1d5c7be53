#include "agones.h"
#include "status_port.h"

#include <xg/net/supervisor.h>

namespace xg::fleet {
namespace {

struct Supervisor {
    Vitals vitals;
    std::optional<StatusPort> status;
    std::optional<AgonesReporter> agones;
};

Result<> OpenSupervisor(const SupervisorDesc& desc, void*& opened, int32_t& port) {
    auto supervisor = std::make_unique<Supervisor>();
    if (desc.port >= 0) {
        XG_TRY_ASSIGN(port, supervisor->status.emplace(supervisor->vitals).Listen(desc.address, desc.port));
    }
    if (desc.agonesPort != 0) supervisor->agones.emplace(supervisor->vitals, desc.agonesPort);
    opened = supervisor.release();
    return {};
}

constexpr SupervisorTable kSupervisor{
    .open = [](const SupervisorDesc* desc, void** supervisor,
               int32_t* port) { return Guard([&] { return OpenSupervisor(*desc, *supervisor, *port); }); },
    .publish = [](void* supervisor, bool isReady,
                  StringView metrics) { static_cast<Supervisor*>(supervisor)->vitals.Publish(isReady, metrics); },
    .close = [](void* supervisor) { delete static_cast<Supervisor*>(supervisor); },
};

} // namespace
} // namespace xg::fleet

XG_MODULE(fleet, xg::fleet::kSupervisor)
