// What the module `fleet` offers: the HTTP by which an orchestrator watches a server or a relay. See docs/fleets.md.
#pragma once

#include <xg/platform/module.h>

namespace xg {

struct SupervisorDesc {
    uint32_t size = sizeof(SupervisorDesc);
    /// Where to answer health checks. A negative port means nowhere, and zero lets the system choose.
    StringView address;
    int32_t port = -1;
    /// That of Agones' sidecar, on loopback. Zero means that there is none.
    uint32_t agonesPort = 0;
};

/// It works on threads of its own.
struct SupervisorTable {
    static constexpr const char* kInterfaceName = "xg.Supervisor";
    uint32_t size = sizeof(SupervisorTable);
    Code (*open)(const SupervisorDesc* desc, void** supervisor, int32_t* port) = nullptr;
    /// Shows that the service is alive. If these calls begin and then stop, it is no longer healthy.
    void (*publish)(void* supervisor, bool isReady, StringView metrics) = nullptr;
    /// Tells Agones that the service has shut down.
    void (*close)(void* supervisor) = nullptr;
};

} // namespace xg
