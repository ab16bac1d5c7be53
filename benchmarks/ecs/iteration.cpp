#include "components.h"

using namespace xg::ecs;

namespace {

constexpr auto kMove = [](Position& p, const Velocity& v) {
    constexpr float kStep = 1.0f / 60;
    p.x += v.x * kStep;
    p.y += v.y * kStep;
    p.z += v.z * kStep;
};

/// The time of one pass, from enough passes to dwarf the clock.
template <class Pass>
bench::Run PerPass(uint32_t rows, Pass pass) {
    return [=] {
        const uint32_t passes = 4'000'000 / rows;
        return bench::Seconds([&] {
                   for (uint32_t i = 0; i < passes; ++i) pass();
               }) /
               passes;
    };
}

void CompareWithArrays(const char* work, uint32_t count) {
    World world;
    auto& entities = world.Get<Entities>();
    entities.CreateMany(count, Position{}, Velocity{1, 2, 3});
    std::vector<Position> positions(count);
    std::vector<Velocity> velocities(count, {1, 2, 3});
    bench::Compare(work, "plain arrays", bench::AtMost(1.1), PerPass(count, [&] { entities.ForEach(kMove); }),
                   PerPass(count,
                           [&] {
                               for (size_t i = 0; i < positions.size(); ++i) kMove(positions[i], velocities[i]);
                               bench::Keep(positions.data());
                           }),
                   60);
}

template <int kBit>
struct Tag {};

template <int... kBit>
void CompareFragmented(std::integer_sequence<int, kBit...>) {
    constexpr uint32_t kCount = 10'000;
    World world;
    auto& entities = world.Get<Entities>();
    entt::registry registry;
    const auto group = registry.group<Position, Velocity>();
    for (uint32_t i = 0; i < kCount; ++i) {
        const Entity ours = entities.Create(Position{}, Velocity{1, 2, 3});
        const entt::entity theirs = registry.create();
        registry.emplace<Position>(theirs);
        registry.emplace<Velocity>(theirs, 1.0f, 2.0f, 3.0f);
        const auto addTag = [&]<int kTag>() {
            if (!(i >> kTag & 1)) return;
            entities.Add<Tag<kTag>>(ours);
            registry.emplace<Tag<kTag>>(theirs);
        };
        (addTag.template operator()<kBit>(), ...);
    }
    bench::Compare("iterate 10,000 over 1,024 archetypes", "EnTT owning group", bench::AtMost(1),
                   PerPass(kCount, [&] { entities.ForEach(kMove); }), PerPass(kCount, [&] { group.each(kMove); }), 60);
}

} // namespace

void CompareIteration() {
    CompareWithArrays("iterate 10,000", 10'000);
    CompareWithArrays("iterate 1,000,000", 1'000'000);
    CompareFragmented(std::make_integer_sequence<int, 10>());
}
