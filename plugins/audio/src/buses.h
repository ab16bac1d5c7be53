// Each bus's volume and filter: the player's settings, and what the game's AudioBus components do.
#pragma once

#include <xg/audio/components.h>

#include <map>

namespace xg::audio {

/// A bus is known by the hash of its name.
inline constexpr uint64_t kMaster = HashName("master"), kEffects = HashName("effects");

inline uint64_t BusNamed(StringView name) { return name.empty() ? kEffects : HashName(name); }

/// It gives `low` for what is not a number.
inline float Bounded(float value, float low, float high) { return value >= low ? Min(value, high) : low; }

class Buses {
public:
    float& PlayersVolume(uint64_t bus) { return buses[bus].playersVolume; }

    /// Each update calls Reset, then NoteHeard for its sounds, then Add for each component, and then Advance.
    void Reset() {
        for (auto& [name, bus] : buses)
            bus = {.playersVolume = bus.playersVolume, .duck = bus.duck, .recoverSeconds = bus.recoverSeconds};
    }
    void NoteHeard(uint64_t bus) { buses[bus].isHeard = true; }

    void Add(const AudioBus& effects, const Pools& pools) {
        Bus& bus = buses[BusNamed(pools.Read(effects.bus))];
        bus.gamesVolume *= Bounded(effects.volume, 0, 4);
        bus.lowPass = Lower(bus.lowPass, effects.lowPass);
        const StringView ducker = pools.Read(effects.duckedBy);
        if (ducker.empty() || !buses[HashName(ducker)].isHeard) return;
        bus.duckTo = Min(bus.duckTo, Bounded(effects.duckTo, 0, 1));
        bus.duckSeconds = effects.duckSeconds;
        bus.recoverSeconds = effects.recoverSeconds;
    }

    void Advance(float seconds) {
        for (auto& [name, bus] : buses) {
            const float step =
                seconds / Bounded(bus.duck > bus.duckTo ? bus.duckSeconds : bus.recoverSeconds, 1e-3f, 10);
            bus.duck += Clamp(bus.duckTo - bus.duck, -step, step);
        }
    }

    float Gain(uint64_t name) const { return (name == kMaster ? 1 : Find(name).Gain()) * Find(kMaster).Gain(); }
    float LowPass(uint64_t name) const { return Lower(Find(name).lowPass, Find(kMaster).lowPass); }

private:
    struct Bus {
        float playersVolume = 1, gamesVolume = 1;
        float lowPass = 0;
        float duck = 1, duckTo = 1;
        float duckSeconds = 0, recoverSeconds = 0;
        bool isHeard = false;

        float Gain() const { return playersVolume * gamesVolume * duck; }
    };

    /// Of two cut-offs, where zero is none.
    static float Lower(float a, float b) { return b > 0 && (a == 0 || b < a) ? b : a; }

    Bus Find(uint64_t name) const {
        const auto found = buses.find(name);
        return found == buses.end() ? Bus() : found->second;
    }

    std::map<uint64_t, Bus> buses;
};

} // namespace xg::audio
