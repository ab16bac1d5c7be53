// 100,000 sprites of one atlas, all in view, and all moved in every tick.
#include "bench.h"
#include "rows.h"

#include <xg/assets/library.h>
#include <xg/math/random.h>
#include <xg/render/renderer.h>
#include <xg/scene/transforms.h>
#include <xg/sprites/sprites.h>

#include <vector>

using namespace xg;

namespace {

constexpr uint32_t kMovingSprites = 100'000;

struct PlainSprite {
    Vec2 position, halfRight, halfUp, uvMin, uvMax;
    uint32_t color;
};

struct PlainVertex {
    Vec2 position, uv;
    uint32_t color;
};

/// It does not interpolate, cull, sort or upload.
XG_NOINLINE void FillVertices(Span<const PlainSprite> sprites, PlainVertex* __restrict out) {
    for (const auto& [position, right, up, uvMin, uvMax, color] : sprites) {
        *out++ = {position - right - up, {uvMin.x, uvMax.y}, color};
        *out++ = {position + right - up, uvMax, color};
        *out++ = {position - right + up, uvMin, color};
        *out++ = {position + right + up, {uvMax.x, uvMin.y}, color};
    }
}

} // namespace

void MovingSpriteRows() {
    const std::string work = "100,000 moving sprites of one atlas", draws = work + ": draws, less the camera's copy";
    if (!bench::Selected(work + ", turning too") && !bench::Selected(draws)) return;
    ecs::World world;
    ecs::Entities entities(world.Id());
    const Renderer renderer = *Renderer::Open({.backend = "none"});
    const std::vector<uint8_t> pixels(size_t{512} * 512 * 4, 255);
    const auto atlas = *world.Get<AssetLibrary>().Add("atlas", Texture{512, 512, PixelFormat::Rgba8Srgb, 0, pixels});
    XG_ASSERT(AddSpriteLayers(renderer.Id()), "the layers were refused");

    Random random{1};
    std::vector<PlainSprite> plain;
    entities.Create(Transform{}, Camera2D{});
    for (uint32_t index = 0; index < kMovingSprites; ++index) {
        const PixelRect cell{uint16_t(random.Below(32) * 16), uint16_t(random.Below(32) * 16), 16, 16};
        const Vec3 at = random.Between(Vec3{-500, -300, 0}, Vec3{500, 300, 0});
        const Vec2 uv = Vec2{float(cell.x), float(cell.y)} / 512;
        entities.Create(Transform{at}, SpriteRenderer{.texture = "atlas", .region = cell});
        plain.push_back({{at.x, at.y}, {8, 0}, {0, 8}, uv, uv + Vec2{1, 1} / 32, ~0U});
    }

    uint64_t tick = 0;
    bool turns = false;
    const auto engine = [&] {
        const Quat turn = Quat::FromEuler(0, 0, turns ? float(tick) / 100 : 0.5f);
        ++tick;
        entities.ForEach<ecs::With<SpriteRenderer>>([&](Transform& place) {
            place.position.x += 1;
            place.rotation = turn;
        });
        XG_ASSERT(UpdateTransforms(world), "the transforms were not updated");
        return bench::Seconds([&] { XG_ASSERT(renderer.Draw(world, {tick, 0.5f}), "the sprites were not drawn"); });
    };
    std::vector<PlainVertex> vertices(size_t{kMovingSprites} * 4);
    const auto loop = [&] {
        for (PlainSprite& sprite : plain) sprite.position.x += 1;
        return bench::Seconds([&] {
            FillVertices(plain, vertices.data());
            bench::Keep(vertices.data());
        });
    };
    bench::Compare(work, "a plain loop that fills their vertices", bench::AtMost(3), engine, loop, 40);
    turns = true;
    bench::Compare(work + ", turning too", "the same loop", bench::AtMost(3), engine, loop, 40);
    engine();
    XG_ASSERT(renderer.Device().GetStatistics().frame.instances > kMovingSprites, "some sprites were left out");
    bench::Count(draws, renderer.GetStatistics().drawCalls - 1, 1, "draws");
}
