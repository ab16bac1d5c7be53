#pragma once

#include <xg/net/sockets.h>
#include <xg/platform/module.h>

#include <memory>

namespace xg::rollback {

/// Owns a Transport, and the module that its code is in.
class Carrier {
public:
    explicit Carrier(const Transport& owned, Module code = {}) : library(std::move(code)), transport(owned) {}
    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;
    ~Carrier() {
        if (transport.destroy) transport.destroy(transport.self);
    }

    static Result<std::unique_ptr<Carrier>> Listen(const NetOptions& options, uint32_t& port);
    static Result<std::unique_ptr<Carrier>> Connect(const NetOptions& options, StringView address);

    uint32_t Poll(double now, PacketReceiver receive) const { return transport.poll(transport.self, now, receive); }
    void Send(const Peer& to, Bytes packet) const { transport.send(transport.self, &to, packet); }
    /// Not from inside Poll.
    void Close(const Peer& peer) const {
        if (transport.close) transport.close(transport.self, &peer);
    }

private:
    Module library;
    Transport transport;
};

/// Lets something happen at a steady rate, with bursts.
class Allowance {
public:
    Allowance(double eachSecond, double burst) : rate(eachSecond), most(burst), left(burst) {}

    bool IsLeft(double now) {
        left += (now - at) * rate;
        left = left < most ? left : most;
        at = now;
        return left > 0;
    }
    /// It may go into debt.
    void Spend(double amount) { left -= amount; }

private:
    double rate, most, left, at = 0;
};

} // namespace xg::rollback
