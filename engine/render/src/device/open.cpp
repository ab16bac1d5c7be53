// Chooses a backend and a driver.
#include "open.h"

#include "null_backend.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>

namespace xg::gpu {
namespace {

using Opened = Result<std::unique_ptr<CheckedDevice>>;

#if XG_WINDOWS
constexpr StringView kPreferredBackends[] = {"d3d12", "vulkan", "opengl"};
#else
constexpr StringView kPreferredBackends[] = {"vulkan", "opengl"};
#endif

Opened OpenWith(Module module, const backend::Factory& factory, const DeviceDesc& desc) {
    backend::Table table;
    XG_TRY(factory.open(&desc, &table));
    constexpr size_t kLeastSize = offsetof(backend::Table, describeAdapter);
    if (table.size < kLeastSize) {
        table.destroy(table.self);
        return Fail(Code::VersionMismatch, "its device table has {} bytes, not {}", table.size, kLeastSize);
    }
    return std::make_unique<CheckedDevice>(std::move(module), table, desc);
}

struct Candidate {
    StringView name;
    bool loadable = true;
    Error failure;

    /// Why no GPU would do matters more than that there is no software driver either, so both are kept.
    void NoteFailure(const Error& latest) {
        const bool isNews = failure.code != Code::Ok && failure.message != latest.message;
        failure = {latest.code, isNews ? xg::Format("{}, and {}", failure.message, latest.message) : latest.message};
    }
};

Opened Try(Candidate& candidate, DeviceDesc desc) {
    candidate.loadable = false;
    XG_TRY_ASSIGN(Module module, Module::Load(candidate.name));
    XG_TRY_ASSIGN(const backend::Factory* factory, module.Find<backend::Factory>());
    candidate.loadable = true;
    desc.backend = candidate.name;
    return OpenWith(std::move(module), *factory, desc);
}

void LogChoice(const CheckedDevice& device, Span<const Candidate> candidates, bool lastResort) {
    for (const Candidate& other : candidates)
        if (other.failure.code != Code::Ok && other.name != StringView(device.BackendName()))
            LogInfo("renderer {} is not used: {}", other.name, other.failure.message);
    if (lastResort)
        LogWarning("no usable GPU was found, so {} runs on the slow software driver {}", device.BackendName(),
                   device.AdapterName());
    else
        LogDebug("renderer {} runs on {}", device.BackendName(), device.AdapterName());
}

} // namespace

Opened OpenDevice(const DeviceDesc& wanted) {
    DeviceDesc desc = wanted;
    if (desc.backend == "none") {
        desc.driver = Driver::Best;
        return OpenWith({}, backend::Adapter<NullBackend>::kFactory, desc);
    }
    std::vector<Candidate> candidates;
    for (const StringView name : desc.backend.empty() ? kPreferredBackends : Span<const StringView>(&wanted.backend, 1))
        candidates.push_back({name});

    // Every backend is tried on a real GPU before any is tried on a software driver.
    const bool forced = wanted.driver == Driver::Best && GetEnvironment("XGE_SOFTWARE_DRIVER") == "1";
    const Driver choice = forced ? Driver::Software : wanted.driver;
    for (const Driver driver : {Driver::Hardware, Driver::Software}) {
        if (choice != Driver::Best && choice != driver) continue;
        desc.driver = driver;
        for (Candidate& candidate : candidates) {
            if (!candidate.loadable) continue;
            Opened device = Try(candidate, desc);
            if (device) {
                LogChoice(**device, candidates, choice == Driver::Best && driver == Driver::Software);
                return device;
            }
            candidate.NoteFailure(device.GetError());
        }
    }

    String reasons;
    for (const Candidate& candidate : candidates)
        reasons += xg::Format("{}{}: {}", reasons.empty() ? "" : "; ", candidate.name, candidate.failure.message);
    return Fail(candidates.size() == 1 ? candidates[0].failure.code : Code::Unsupported, "no usable renderer ({})",
                reasons);
}

} // namespace xg::gpu
