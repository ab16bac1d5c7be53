#pragma once

#include "baking/bake.h"
#include "baking/level_reader.h"
#include "lighting/level_watch.h"
#include "lighting/lighting_data.h"
#include "resources/held.h"

#include <future>

namespace xg::render {

/// Keeps the probes of a world that has an IndirectLight baked, lit and on the device.
class IndirectLighting {
public:
    IndirectLighting(gpu::DeviceRef owner, ecs::World& source, bool waitsForBakes)
        : device(owner), world(source.Id()), entities(source.Id()), watch(source), reader(source),
          waits(waitsForBakes) {}

    void Update(float gameSeconds, const Sky& sky);

    void Describe(LightingUniforms& uniforms) const;
    /// Either may be null.
    gpu::BufferId ProbeBuffer() const { return probes.Get(); }
    gpu::TextureId Cubes() const { return cubes.Get(); }

private:
    /// A bake on other threads.
    struct Job {
        baking::Level level;
        std::atomic<bool> isCancelled = false;
        std::future<std::optional<baking::Bake>> result;

        ~Job() {
            isCancelled = true;
            if (result.valid()) result.wait();
        }
    };

    void NoteChanges(float gameSeconds, const Sky& sky);
    void FollowLevel(bool mayWait, StringView cookedFolder);
    void Show(baking::Bake made, const baking::Level& level);
    void Hide();
    std::vector<Vec3> CurrentStrengths(const Sky& sky) const;
    void Relight(const Sky& sky);
    Vec3 BrightnessAt(const baking::ReflectionCube& cube) const;

    gpu::DeviceRef device;
    ecs::World world;
    const ecs::Entities entities;
    LevelWatch watch;
    baking::LevelReader reader;
    const bool waits;
    uint64_t settingsKey = 0, libraryRevision = 0;
    bool isLevelUnread = true, areReflectionsDue = false;
    float reflectionsSuitedAt = 0;
    std::unique_ptr<Job> job;

    std::optional<baking::Bake> bake;
    uint64_t shownTexelKey = 0;
    std::vector<baking::Source> sources;
    std::vector<Vec3> strengths; ///< that `lights` has
    std::vector<baking::SideLights> lights;
    std::vector<Vec3> bakedBrightness; ///< by cube
    HeldBuffer probes;
    HeldTexture cubes;
};

} // namespace xg::render
