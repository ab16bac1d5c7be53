#define AL_ALEXT_PROTOTYPES
#include "output.h"

#include <AL/alext.h>
#include <xg/base/log.h>

#include <atomic>

namespace xg::audio {
namespace {

constexpr float kSecondsBetweenTries = 1;

std::atomic<uint32_t> defaultDeviceChanges;

/// The library exports only its older extensions.
template <class Pointer>
Pointer Find(const char* name) {
    return reinterpret_cast<Pointer>(alcGetProcAddress(nullptr, name));
}

void WatchDefaultDevice() {
    const auto note = [](ALCenum, ALCenum deviceType, ALCdevice*, ALCsizei, const ALCchar*, void*) noexcept {
        if (deviceType == ALC_PLAYBACK_DEVICE_SOFT) ++defaultDeviceChanges;
    };
    constexpr ALCenum kEvent = ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT;
    Find<LPALCEVENTCALLBACKSOFT>("alcEventCallbackSOFT")(note, nullptr);
    Find<LPALCEVENTCONTROLSOFT>("alcEventControlSOFT")(1, &kEvent, ALC_TRUE);
}

} // namespace

Output::Output(AudioOutput wanted) : kind(wanted) {
    if (kind == AudioOutput::Silent) return;
    if (kind == AudioOutput::Device) WatchDefaultDevice();
    Open();
    changesSeen = defaultDeviceChanges;
    if (!context) LogInfo("there is no audio device, so the game is silent");
}

Output::~Output() {
    if (context) {
        alcSetThreadContext(nullptr);
        alcDestroyContext(context);
    }
    if (device) alcCloseDevice(device);
}

void Output::Open() {
    const bool isOffline = kind == AudioOutput::Offline;
    const ALCint offline[] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,       ALC_FORMAT_TYPE_SOFT,
                              ALC_FLOAT_SOFT,           ALC_FREQUENCY,         kOfflineSampleRate,
                              ALC_OUTPUT_MODE_SOFT,     ALC_STEREO_BASIC_SOFT, 0};
    if (!device) device = isOffline ? alcLoopbackOpenDeviceSOFT(nullptr) : alcOpenDevice(nullptr);
    if (device) context = alcCreateContext(device, isOffline ? offline : nullptr);
    Choose();
}

void Output::Choose() const {
    if (context) alcSetThreadContext(context);
}

bool Output::IsConnected() const {
    ALCint isConnected = ALC_FALSE;
    alcGetIntegerv(device, ALC_CONNECTED, 1, &isConnected);
    return isConnected != ALC_FALSE;
}

bool Output::FollowDevice(float seconds) {
    if (kind != AudioOutput::Device) return false;
    const uint32_t changes = defaultDeviceChanges;
    const bool hasNewDefault = std::exchange(changesSeen, changes) != changes;
    if (!context) {
        if (hasNewDefault) Open();
        return false;
    }
    const bool wasLost = std::exchange(isLost, !IsConnected());
    if (isLost && !wasLost) LogInfo("the audio device is lost");
    secondsToRetry -= seconds;
    if (hasNewDefault || (isLost && secondsToRetry <= 0)) {
        secondsToRetry = kSecondsBetweenTries;
        if (Find<LPALCREOPENDEVICESOFT>("alcReopenDeviceSOFT")(device, nullptr, nullptr)) {
            LogInfo("sound now plays on {}", alcGetString(device, ALC_ALL_DEVICES_SPECIFIER));
            isLost = false;
            return true;
        }
    }
    return isLost != wasLost;
}

void Output::SetListener(const Mat4& ears) const {
    const Vec3 position = ears.Position();
    const Vec3 facing[] = {-Normalize(ears.Axis(2)), Normalize(ears.Axis(1))};
    alListenerfv(AL_POSITION, &position.x);
    alListenerfv(AL_ORIENTATION, &facing[0].x);
}

Result<> Output::Mix(Span<float> samples) const {
    if (kind != AudioOutput::Offline || !context) return Fail(Code::InvalidState, "only AudioOutput::Offline can mix");
    alcRenderSamplesSOFT(device, samples.data(), static_cast<ALCsizei>(samples.size() / 2));
    return {};
}

} // namespace xg::audio
