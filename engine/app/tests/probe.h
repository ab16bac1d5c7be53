// A module that a test fills in with lambdas, and the reflected types that the suite shares.
#pragma once

#include "test.h"

#include <xg/runtime/script_module.h>

#include <functional>

namespace fixture {

XG_STRUCT() struct Ping {
    XG_FIELD(range=(0, 1000000)) int32_t value = 0;
};

XG_STRUCT() struct Letter {
    XG_FIELD() xg::String text;
    XG_FIELD() xg::Array<float> numbers;
};

using Journal = std::vector<std::string>;

/// The entries so far, separated by spaces. It empties the log.
inline std::string Take(Journal& log) {
    std::string joined;
    for (const std::string& entry : log) joined += (joined.empty() ? "" : " ") + entry;
    log.clear();
    return joined;
}

class Probe : public xg::ScriptModule {
public:
    struct Hooks {
        std::function<xg::Result<>(Probe&)> init;
        std::function<void(Probe&)> update, shutdown;
    };

    explicit Probe(Hooks given) : hooks(std::move(given)) {}

    xg::Result<> Init(xg::ScriptEngine*) override { return hooks.init ? hooks.init(*this) : xg::Result<>(); }
    void Update(float) override {
        if (hooks.update) hooks.update(*this);
    }
    void Shutdown() override {
        if (hooks.shutdown) hooks.shutdown(*this);
    }
    std::string Name() const { return std::string(Scripts().Info(this).name); }

    Hooks hooks;
};

struct Placement {
    xg::ScriptId parent = xg::ScriptId::Root;
    xg::ThreadDomain domain = xg::ThreadDomain::Main;
    xg::StringView group = "Gameplay";
};

inline xg::ScriptId AddProbe(xg::ScriptEngine& engine, xg::StringView name, Probe::Hooks hooks = {},
                             Placement at = {}) {
    xg::ScriptType type = xg::ScriptTypeOf<Probe>();
    type.domain = at.domain;
    type.group = at.group;
    return UNWRAP(engine.Add({at.parent, name, {}, &type, new Probe(std::move(hooks))}));
}

/// Logs "+name" for Init, "name" for Update and "-name" for Shutdown.
inline Probe::Hooks Logging(Journal& log) {
    return {[&](Probe& self) {
                log.push_back("+" + self.Name());
                return xg::Result<>();
            },
            [&](Probe& self) { log.push_back(self.Name()); }, [&](Probe& self) { log.push_back("-" + self.Name()); }};
}

/// Handles Ping with a lambda.
inline Probe::Hooks OnPing(std::function<void(Probe&, const Ping&, xg::Delivery&)> handle) {
    return {[handle](Probe& self) -> xg::Result<> {
        return self.On<Ping>(
            [&self, handle](const Ping& ping, xg::Delivery& delivery) { handle(self, ping, delivery); });
    }};
}

inline constexpr xg::ThreadDomain kDomains[] = {xg::ThreadDomain::Main, xg::ThreadDomain::Worker,
                                                xg::ThreadDomain::Pinned, xg::ThreadDomain::Dedicated};

} // namespace fixture

#include "probe.generated.h"
