#pragma once

#include "output.h"

#include <xg/scene/components.h>

#include <deque>
#include <map>

namespace xg::audio {

/// Decides what plays: the world's sources and the one-off sounds, over a limited number of voices.
class Mixer {
public:
    Mixer(ecs::WorldId home, const AudioDesc& desc);

    void Update(float seconds);
    Code Play(AssetId sound, const Vec3* position, const PlayOptions& options);
    float Bus(StringView name, const float* volume);
    Result<> Mix(Span<float> samples);
    uint32_t CountVoices();

    Output output;

private:
    struct Clip {
        String path;
        double seconds = 0; ///< zero when it cannot be read
        std::optional<Buffer> whole;
    };
    struct Channel {
        Voice voice;
        bool isBusy = false;
        Entity owner; ///< null for a one-off sound
        AssetId sound{};
        uint64_t bus = 0;
        VoiceSettings settings; ///< before the buses
        double nextTime = 0;    ///< where its source will be, unless someone seeks
        uint64_t stamp = 0;     ///< the update that last saw its source, or that started it
    };

    Clip& ClipFor(AssetId sound);
    Channel* FreeChannel();
    void Start(Channel& channel, Clip& clip, bool stream, double from);
    void Follow(Entity entity, const AudioSource& source, const WorldTransform* place, double nextTime);
    VoiceSettings WithBuses(const Channel& channel) const;
    void PumpAll();

    ecs::World world;
    String root;
    uint32_t voiceLimit;
    uint64_t updates = 0;
    std::map<uint64_t, float> volumes;
    std::map<AssetId, Clip> clips;
    std::deque<Channel> channels; // after the clips, whose buffers it uses
};

} // namespace xg::audio
