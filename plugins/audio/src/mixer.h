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
    AssetLibraryRef library;
    bool isRepeating = false;

private:
    /// What the mixer has made of a sound. It lasts as long as the asset does.
    struct Clip {
        Handle<const Sound> held; ///< while it plays, and for a while after
        ResourceId resource{};
        uint32_t version = 0;
        Bytes file;
        double seconds = 0; ///< zero when it cannot be read
        std::optional<Buffer> whole;
        double lastUsed = 0;
        bool wasReloaded = false; ///< since the last update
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
    void Read(AssetId sound, Clip& clip);
    void FollowReloads();
    void ReleaseIdleClips();
    void LetGoOfSources();
    Channel* FreeChannel();
    void Start(Channel& channel, Clip& clip, bool stream, double from);
    void Follow(Entity entity, const AudioSource& source, const WorldTransform* place, double nextTime);
    VoiceSettings WithBuses(const Channel& channel) const;
    void PumpAll();

    ecs::World world;
    std::optional<AssetLibrary> ownLibrary;
    uint32_t voiceLimit;
    uint64_t updates = 0;
    uint64_t libraryRevision = 0;
    double now = 0; ///< the sum of the updates' seconds
    std::map<uint64_t, float> volumes;
    std::map<AssetId, Clip> clips;
    std::deque<Channel> channels; // after the clips, whose buffers it uses
};

} // namespace xg::audio
