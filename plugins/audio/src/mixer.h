#pragma once

#include "buses.h"
#include "output.h"
#include "reverb.h"
#include "voice.h"

#include <xg/scene/components.h>

#include <deque>
#include <random>

namespace xg::audio {

/// Keeps the time of every sound, and gives the few voices to those that are most audible.
class Mixer {
public:
    Mixer(ecs::WorldId home, const AudioDesc& desc);

    void SetLocalWorld(ecs::WorldId id) { localWorld = id; }
    void Update(float seconds);
    Code Play(AssetId sound, const Vec3* position, const PlayOptions& options);
    float Bus(StringView name, const float* volume);
    Result<> Mix(Span<float> samples);
    uint32_t CountVoices() const { return static_cast<uint32_t>(voices.size() - freeVoices.size()); }

    Output output;
    Clips clips;
    bool isRepeating = false;
    EngineId engine{}; ///< may be null

private:
    /// A source or a one-off sound, heard or not.
    struct Playing {
        AssetId sound{};
        uint64_t bus = 0;
        VoiceSettings settings; ///< before the buses
        bool streams = false;
        double time = 0, nextTime = 0; ///< at the start of this update, and of the next
        uint64_t seenIn = 0;           ///< the update that last found its source
        float audibility = 0;
        Voice* voice = nullptr;
    };
    using SourceKey = std::pair<ecs::WorldId, uint64_t>;

    template <class Visit>
    void ForEachWorld(Visit visit);
    void AdvanceSources(ecs::World& home, float seconds);
    void Follow(SourceKey key, const Playing& now);
    void LetGoOfSources();
    void AdvanceOneOffs(float seconds);
    void DropEndedOneOffs();
    void Listen();
    void AdvanceBuses(float seconds);

    void ShareOutVoices();
    float LoudnessBeforeBuses(const Playing& playing) const;
    float Audibility(const Playing& playing) const;
    VoiceSettings Heard(const Playing& playing) const;
    bool GiveVoice(Playing& playing);
    void TakeVoice(Playing& playing);
    bool FreeVoiceBelow(float audibility);
    /// The sources, and then the one-off sounds from old to new.
    std::vector<Playing*>& All();

    const ecs::WorldId world;
    ecs::WorldId localWorld{};
    const uint32_t voiceLimit;
    uint64_t updates = 0;
    bool followsRepeats = false;
    Vec3 ears;
    std::minstd_rand chance{std::random_device()()};

    Buses buses;
    Reverb reverb;
    std::deque<Voice> voices; // after the reverb, which they feed
    std::vector<Voice*> freeVoices;
    std::map<SourceKey, Playing> sources;
    std::vector<Playing> oneOffs;
    std::vector<Playing*> all; ///< kept for its memory
};

} // namespace xg::audio
