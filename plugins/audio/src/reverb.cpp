#define AL_ALEXT_PROTOTYPES
#include "reverb.h"

#include <AL/alext.h>
#include <AL/efx-presets.h>

namespace xg::audio {
namespace {

using Preset = EFXEAXREVERBPROPERTIES;

/// In the order of ReverbKind.
constexpr Preset kPresets[] = {
    EFX_REVERB_PRESET_ROOM, EFX_REVERB_PRESET_STONEROOM, EFX_REVERB_PRESET_STONECORRIDOR, EFX_REVERB_PRESET_CONCERTHALL,
    EFX_REVERB_PRESET_CAVE, EFX_REVERB_PRESET_ARENA,     EFX_REVERB_PRESET_FOREST,        EFX_REVERB_PRESET_UNDERWATER};

struct Parameter {
    ALenum name;
    float Preset::* field;
};

constexpr Parameter kParameters[] = {{AL_REVERB_DENSITY, &Preset::flDensity},
                                     {AL_REVERB_DIFFUSION, &Preset::flDiffusion},
                                     {AL_REVERB_GAIN, &Preset::flGain},
                                     {AL_REVERB_GAINHF, &Preset::flGainHF},
                                     {AL_REVERB_DECAY_TIME, &Preset::flDecayTime},
                                     {AL_REVERB_DECAY_HFRATIO, &Preset::flDecayHFRatio},
                                     {AL_REVERB_REFLECTIONS_GAIN, &Preset::flReflectionsGain},
                                     {AL_REVERB_REFLECTIONS_DELAY, &Preset::flReflectionsDelay},
                                     {AL_REVERB_LATE_REVERB_GAIN, &Preset::flLateReverbGain},
                                     {AL_REVERB_LATE_REVERB_DELAY, &Preset::flLateReverbDelay}};

/// 1 inside the box, falling to 0 at its blend distance.
float Presence(const ReverbZone& zone, const Mat4& place, Vec3 ears) {
    float squared = 0;
    for (const int axis : {0, 1, 2}) {
        const float halfSize = Length(place.Axis(axis)) * zone.size[axis] / 2;
        const float outside = Max(Abs(Dot(ears - place.Position(), Normalize(place.Axis(axis)))) - halfSize, 0.0f);
        squared += outside * outside;
    }
    if (squared == 0) return 1;
    return zone.blend > 0 ? 1 - Sqrt(squared) / zone.blend : 0;
}

} // namespace

Reverb::~Reverb() {
    if (slot == 0) return;
    alDeleteAuxiliaryEffectSlots(1, &slot);
    alDeleteEffects(1, &effect);
}

void Reverb::Consider(const ReverbZone& zone, const Mat4& place, Vec3 ears) {
    static_assert(std::size(kParameters) == kParameterCount);
    const float presence = Presence(zone, place, ears), weight = presence * Min(zone.amount, 1.0f);
    if (!(presence > 0 && weight > 0) || static_cast<size_t>(zone.kind) >= std::size(kPresets)) return;
    for (size_t index = 0; index < kParameterCount; ++index)
        weighted[index] += kPresets[static_cast<size_t>(zone.kind)].*kParameters[index].field * weight;
    totalWeight += weight;
    strongest = Max(strongest, weight);
}

void Reverb::Apply() {
    Parameters blended = std::exchange(weighted, {});
    const float total = std::exchange(totalWeight, 0), gain = std::exchange(strongest, 0);
    if (slot == 0 && total == 0) return;
    if (slot == 0) {
        alGenAuxiliaryEffectSlots(1, &slot);
        alGenEffects(1, &effect);
        alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    }
    alAuxiliaryEffectSlotf(slot, AL_EFFECTSLOT_GAIN, gain);
    if (total == 0) return;

    // OpenAL starts a new echo at each change, so small ones wait until they add up.
    constexpr float kNoticeable = 0.05f;
    bool hasChanged = false;
    for (size_t index = 0; index < kParameterCount; ++index) {
        blended[index] /= total;
        hasChanged |= Abs(blended[index] - applied[index]) > applied[index] * kNoticeable;
    }
    if (!hasChanged) return;
    applied = blended;
    for (size_t index = 0; index < kParameterCount; ++index) alEffectf(effect, kParameters[index].name, applied[index]);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
}

} // namespace xg::audio
