// The echo of the zones that the listener is in.
#pragma once

#include <AL/al.h>
#include <xg/audio/components.h>
#include <xg/math/matrix.h>

#include <array>

namespace xg::audio {

class Reverb {
public:
    Reverb() = default;
    ~Reverb();
    Reverb(const Reverb&) = delete;
    Reverb& operator=(const Reverb&) = delete;

    /// Call it for every zone, and then Apply.
    void Consider(const ReverbZone& zone, const Mat4& place, Vec3 ears);
    void Apply();

    /// Zero until the listener first meets a zone.
    ALuint Slot() const { return slot; }

private:
    static constexpr size_t kParameterCount = 10;
    using Parameters = std::array<float, kParameterCount>;

    Parameters weighted{}, applied{};
    float totalWeight = 0, strongest = 0;
    ALuint slot = 0, effect = 0;
};

} // namespace xg::audio
