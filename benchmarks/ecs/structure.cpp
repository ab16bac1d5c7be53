// Every run starts from a new world, or registry, with nothing reserved.
#include "components.h"

#include <xg/math/random.h>

using bench::Seconds;

namespace {

constexpr uint32_t kMillion = 1'000'000;
constexpr Position kPosition{1, 2, 3};
constexpr Velocity kVelocity{4, 5, 6};

struct Ours {
    void Create(uint32_t i) { ids[i] = entities.Create(kPosition, kVelocity); }
    void CreateInBulk() { entities.CreateMany(kMillion, kPosition, kVelocity); }
    void CreateWithoutVelocity(uint32_t i) { ids[i] = entities.Create(kPosition); }
    void Destroy(uint32_t i) { entities.Destroy(ids[i]); }
    void Add(uint32_t i) { entities.Add(ids[i], kVelocity); }
    void Remove(uint32_t i) { entities.Remove<Velocity>(ids[i]); }
    float Get(uint32_t i) { return entities.Get<Position>(ids[i])->x; }

    xg::ecs::World world;
    xg::ecs::Entities entities{world.Id()};
    std::vector<xg::Entity> ids = std::vector<xg::Entity>(kMillion);
};

struct Theirs {
    void Create(uint32_t i) {
        CreateWithoutVelocity(i);
        Add(i);
    }
    void CreateInBulk() {
        registry.create(ids.begin(), ids.end());
        registry.insert<Position>(ids.begin(), ids.end(), kPosition);
        registry.insert<Velocity>(ids.begin(), ids.end(), kVelocity);
    }
    void CreateWithoutVelocity(uint32_t i) { registry.emplace<Position>(ids[i] = registry.create(), kPosition); }
    void Destroy(uint32_t i) { registry.destroy(ids[i]); }
    void Add(uint32_t i) { registry.emplace<Velocity>(ids[i], kVelocity); }
    void Remove(uint32_t i) { registry.remove<Velocity>(ids[i]); }
    float Get(uint32_t i) { return registry.get<Position>(ids[i]).x; }

    entt::registry registry;
    std::vector<entt::entity> ids = std::vector<entt::entity>(kMillion);
};

template <class Step>
void Repeat(uint32_t count, Step step) {
    for (uint32_t i = 0; i < count; ++i) step(i);
}

template <class Work>
void Compare(const char* name, bench::Target target, Work work) {
    const auto runOn = [&]<class Side>() {
        Side side;
        return work(side);
    };
    bench::Compare(
        name, "EnTT", target, [&] { return runOn.template operator()<Ours>(); },
        [&] { return runOn.template operator()<Theirs>(); });
}

void CreateAll(auto& side) {
    Repeat(kMillion, [&](uint32_t i) { side.Create(i); });
}

} // namespace

void CompareStructure() {
    Compare("create 1,000,000 one by one", bench::TimesAsFast(2),
            [](auto& side) { return Seconds([&] { CreateAll(side); }); });
    Compare("create 1,000,000 in bulk", bench::TimesAsFast(4.5),
            [](auto& side) { return Seconds([&] { side.CreateInBulk(); }); });
    Compare("destroy 1,000,000 one by one", bench::TimesAsFast(2.5), [](auto& side) {
        CreateAll(side);
        return Seconds([&] { Repeat(kMillion, [&](uint32_t i) { side.Destroy(i); }); });
    });
    Compare("add then remove a component on 100,000", bench::AtMost(2), [](auto& side) {
        constexpr uint32_t kCount = 100'000;
        Repeat(kCount, [&](uint32_t i) { side.CreateWithoutVelocity(i); });
        return Seconds([&] {
            Repeat(kCount, [&](uint32_t i) { side.Add(i); });
            Repeat(kCount, [&](uint32_t i) { side.Remove(i); });
        });
    });
    Compare("get 1,000,000 in random order", bench::AtMost(1.3), [](auto& side) {
        CreateAll(side);
        xg::Random random{1};
        Repeat(kMillion, [&](uint32_t i) { std::swap(side.ids[i], side.ids[random.Below(i + 1)]); });
        return Seconds([&] {
            static float sum;
            float local = 0;
            Repeat(kMillion, [&](uint32_t i) { local += side.Get(i); });
            bench::Keep(&(sum = local));
        });
    });

    Ours side;
    CreateAll(side);
    bench::Count("memory, spare capacity included", static_cast<double>(side.world.MemoryUsed()) / kMillion, 48,
                 "bytes an entity");
}
