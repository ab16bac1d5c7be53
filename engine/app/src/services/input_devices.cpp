#include "control_labels.h"
#include "service.h"

#include <xg/runtime/input_devices.h>

namespace xg::runtime {
namespace {

using internal::PadModel;

Result<> CheckPad(uint32_t pad) {
    if (pad < internal::kMaxPluggedPads) return {};
    return Fail(Code::InvalidArgument, "there is no gamepad {}: the last is {}", pad, internal::kMaxPluggedPads - 1);
}

PadKind KindOf(PadModel model) {
    switch (model) {
    case PadModel::None: return PadKind::None;
    case PadModel::Xbox360:
    case PadModel::Xbox: return PadKind::Xbox;
    case PadModel::PlayStation3:
    case PadModel::PlayStation4:
    case PadModel::PlayStation5: return PadKind::PlayStation;
    case PadModel::Nintendo: return PadKind::Nintendo;
    default: return PadKind::Generic;
    }
}

class DeviceService : public Service<InputDevices, InputDevicesId, DeviceService> {
public:
    DeviceService(PluginSetup& setup, EngineAccess access) : Service(access), hasWindow(setup.Find<Window>()) {}

    static Result<> Attach(PluginSetup&) { return {}; }

    Code ReadKeyLabel(Key key, String* label) const {
        return engine.Recorded("key label", label, [&] {
            const String printed = SeesDevices() ? internal::PrintedOnKey(key) : String();
            return printed.empty() ? UsualLabel(key) : printed;
        });
    }

    Code ReadPadLabel(PadControl control, uint32_t pad, String* label) const {
        return engine.Recorded("gamepad label", label, [&] { return LabelOn(ModelOf(pad), control); });
    }

    Code ReadPadKind(uint32_t pad, PadKind* kind) const {
        return engine.Recorded("gamepad kind", kind, [&] { return KindOf(ModelOf(pad)); });
    }

    Result<> Rumble(float low, float high, float seconds, uint32_t pad) const {
        constexpr float kLongest = 60;
        XG_TRY(CheckPad(pad));
        if (!(low >= 0 && high >= 0 && seconds >= 0))
            return Fail(Code::InvalidArgument, "a rumble takes numbers from 0 up, not {}, {} and {}", low, high,
                        seconds);
        if (const std::optional<uint32_t> held = hasWindow ? engine.PadToRumble(pad) : std::nullopt)
            internal::RumblePad(*held, Min(low, 1.0f), Min(high, 1.0f), Min(seconds, kLongest));
        return {};
    }

private:
    bool SeesDevices() const { return hasWindow && !engine.IsHidingMachine(); }
    PadModel ModelOf(uint32_t pad) const { return SeesDevices() ? internal::ModelOfPad(pad) : PadModel::None; }

    const bool hasWindow;
};

} // namespace

AddedService AddInputDevices(PluginSetup& setup, EngineAccess engine) { return DeviceService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::DeviceService;

Code xg_input_devices_key_label(InputDevicesId devices, Key key, String* label) {
    *label = runtime::UsualLabel(key);
    if (label->empty()) return Fail(Code::InvalidArgument, "{} is not a Key", uint32_t(key));
    if (devices == InputDevicesId()) return Code::Ok;
    return DeviceService::With(devices, [&](const DeviceService& self) { return self.ReadKeyLabel(key, label); });
}

Code xg_input_devices_pad_label(InputDevicesId devices, PadControl control, uint32_t pad, String* label) {
    XG_TRY(runtime::CheckPad(pad));
    if (uint32_t(control) >= kPadControlCount)
        return Fail(Code::InvalidArgument, "{} is not a PadControl", uint32_t(control));
    *label = runtime::LabelOn(internal::PadModel::None, control);
    if (devices == InputDevicesId()) return Code::Ok;
    return DeviceService::With(devices,
                               [&](const DeviceService& self) { return self.ReadPadLabel(control, pad, label); });
}

Code xg_input_devices_pad_kind(InputDevicesId devices, uint32_t pad, PadKind* kind) {
    XG_TRY(runtime::CheckPad(pad));
    return DeviceService::With(devices, [&](const DeviceService& self) { return self.ReadPadKind(pad, kind); });
}

Code xg_input_devices_rumble(InputDevicesId devices, float low, float high, float seconds, uint32_t pad) {
    return DeviceService::With(devices,
                               [&](const DeviceService& self) { return self.Rumble(low, high, seconds, pad); });
}
