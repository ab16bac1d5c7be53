// The GPU's time in each pass.
#include "checked_device.h"

namespace xg::gpu {
namespace {

constexpr uint32_t kTimestampsOfAFrame = backend::kTimestamps / backend::kFramesInFlight;

} // namespace

uint32_t CheckedDevice::FirstTimestamp(const Frame& frame) const {
    return static_cast<uint32_t>(&frame - frames) * kTimestampsOfAFrame;
}

void CheckedDevice::StartTiming() {
    Frame& frame = CurrentFrame();
    const auto used = static_cast<uint32_t>(2 * frame.timed.nameEnds.size());
    pass.isTimed = timesPasses && used < kTimestampsOfAFrame;
    if (pass.isTimed) api.writeTimestamp(api.self, FirstTimestamp(frame) + used);
}

void CheckedDevice::StopTiming() {
    if (!pass.isTimed) return;
    Frame& frame = CurrentFrame();
    auto& [names, nameEnds] = frame.timed;
    api.writeTimestamp(api.self, FirstTimestamp(frame) + static_cast<uint32_t>(2 * nameEnds.size() + 1));
    names.insert(names.end(), passName.data(), passName.data() + passName.size());
    nameEnds.push_back(names.size());
}

/// Of a frame that the GPU has finished.
void CheckedDevice::CollectTimes(Frame& frame) {
    if (frame.timed.nameEnds.empty()) return;
    std::swap(finishedPasses, frame.timed);
    frame.timed.names.clear();
    frame.timed.nameEnds.clear();
    passTimes.clear();
    if (lost) return;

    const auto& [names, nameEnds] = finishedPasses;
    timestamps.assign(2 * nameEnds.size(), 0);
    api.readTimestamps(api.self, FirstTimestamp(frame), timestamps);
    for (size_t index = 0; index < nameEnds.size(); ++index) {
        const size_t nameStart = index == 0 ? 0 : nameEnds[index - 1];
        const uint64_t start = timestamps[2 * index], end = timestamps[2 * index + 1];
        passTimes.push_back({StringView(names.data() + nameStart, nameEnds[index] - nameStart),
                             end > start ? static_cast<double>(end - start) * 1e-6 : 0});
    }
    if (timesListener) timesListener(passTimes);
}

Result<Span<const PassTime>> CheckedDevice::PassTimes(bool wait) {
    Frame& lastEnded = frames[(frameCount + backend::kFramesInFlight - 1) % backend::kFramesInFlight];
    if (wait && !lastEnded.timed.nameEnds.empty()) {
        XG_TRY(RequirePass(false, "waiting for the times of passes"));
        XG_TRY(api.submit(api.self, nullptr, {}, true));
        CollectTimes(lastEnded);
    }
    return Span<const PassTime>(passTimes);
}

} // namespace xg::gpu
