#include "carrier.h"

#include <xg/net/relay.h>

namespace xg::rollback {
namespace {

Result<std::unique_ptr<Carrier>> OpenSocket(FunctionRef<Code(const SocketsTable&, Transport*)> open) {
    Result<Module> library = Module::Load("net");
    if (!library)
        return Fail(
            library.GetCode(),
            R"(this copy cannot play online; export it with "rollback": {{"enabled": true}} in project.json: {})",
            library.Message());
    XG_TRY_ASSIGN(const SocketsTable* sockets, library->Find<SocketsTable>());
    Transport transport;
    XG_TRY(open(*sockets, &transport));
    return std::make_unique<Carrier>(transport, std::move(*library));
}

} // namespace

Result<std::unique_ptr<Carrier>> Carrier::Listen(const NetOptions& options, uint32_t& port) {
    if (port > UINT16_MAX) return Fail(Code::InvalidArgument, "a port is at most 65535, not {}", port);
    return OpenSocket(
        [&](const SocketsTable& sockets, Transport* made) { return sockets.listen(&options, &port, made); });
}

Result<std::unique_ptr<Carrier>> Carrier::Connect(const NetOptions& options, StringView address) {
    return OpenSocket([&](const SocketsTable& sockets, Transport* made) {
        return sockets.connect(&options, address, kRelayPort, made);
    });
}

} // namespace xg::rollback
