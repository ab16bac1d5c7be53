// A small level whose cooked mesh is damaged behind a right checksum. The fuzzer uses it too.
#pragma once

#include <xg/navigation.h>
#include <xg/physics/components.h>
#include <xg/scene/components.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace test {

inline void BuildYard(xg::ecs::World& world) {
    auto& entities = world.Get<xg::ecs::Entities>();
    entities.Create(xg::Transform{{5, -0.5f, 2.8f}}, xg::Collider{.size = {8, 1, 4}});
    entities.Create(xg::Transform{{5, 0, 2}}, xg::Collider{.size = {1, 4, 1}});
    for (const float x : {2.0f, 8.0f})
        entities.Create(xg::Transform{{x, 0, 2}}, xg::NavAgent{.hasGoal = true, .goal = {10 - x, 0, 2}});
}

inline xg::Array<uint8_t> CookYard() {
    xg::ecs::World world;
    BuildYard(world);
    return *xg::Navigation::Create(world)->Cook();
}

/// Each three bytes of `faults` are a place in the file and a new byte for it.
inline xg::Array<uint8_t> Damage(xg::Array<uint8_t> file, xg::Bytes faults) {
    constexpr size_t kChecksum = 8, kBody = 16;
    const size_t size = file.size() - kBody;
    for (size_t at = 0; at + 3 <= faults.size(); at += 3)
        file[kBody + (size_t{faults[at]} << 8 | faults[at + 1]) % size] = faults[at + 2];
    const uint64_t checksum = XXH3_64bits(file.data() + kBody, size);
    std::memcpy(file.data() + kChecksum, &checksum, sizeof checksum);
    return file;
}

/// Gives how many tiles it had to build.
inline uint64_t WalkYard(xg::StringView cookedFolder) {
    xg::ecs::World world;
    BuildYard(world);
    xg::Navigation navigation = *xg::Navigation::Create(world, {}, {.cookedFolder = cookedFolder});
    xg::DebugDraw lines;
    for (int step = 0; step < 20; ++step) (void)navigation.Step(0.1f);
    (void)navigation.FindPath({2, 0, 2}, {8, 0, 20});
    (void)navigation.CastRay({2, 0, 4}, {9, 0, 0});
    (void)navigation.NearestPoint({5, 3, 2});
    (void)navigation.DrawDebug(lines);
    return navigation.Statistics().built;
}

} // namespace test
