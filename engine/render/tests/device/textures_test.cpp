// Conformance: filling, sampling, drawing into and reading textures.
#include "fixture.h"

#include <xg/math/random.h>

#include <algorithm>

using namespace test;

namespace {

constexpr uint32_t kR = 0xff0000ff, kG = 0xff00ff00, kB = 0xffff0000, kW = 0xffffffff;

Values Extra(float x, float y, float z, float w) { return {.extra = {x, y, z, w}}; }

} // namespace

CONFORMANCE("the first row of a texture is its top, and samplers wrap and filter") {
    const TextureId texture = gpu.Texture({.width = 2, .height = 2, .data = BytesOf({kR, kG, kB, kW})});
    const auto twice = [&](Wrap u, Wrap v) {
        SamplerDesc sampler = kNearest;
        sampler.wrapU = u;
        sampler.wrapV = v;
        return gpu.Sample(shaders::SampleFlatFrag(), texture, sampler, Extra(2, 2, 0, 0)).Text();
    };
    CHECK(twice(Wrap::Repeat, Wrap::Clamp) == "RGRG BWBW BWBW BWBW");
    CHECK(twice(Wrap::Mirror, Wrap::Repeat) == "RGGR BWWB RGGR BWWB");
    CHECK(gpu.Sample(shaders::SampleFlatFrag(), texture, {.wrapV = Wrap::Clamp}).At(1, 0) ==
          Pixel(Color{0.75f, 0.25f, 0, 1}));
}

CONFORMANCE("mips are chosen by size, blended, limited by maxLod, and kept sharp by anisotropy") {
    std::vector<uint32_t> pixels(64, kR);
    pixels.resize(64 + 16, kG);
    pixels.resize(64 + 16 + 4, kB);
    const TextureId texture = gpu.Texture({.width = 8, .height = 8, .mips = 3, .data = xg::AsBytes(pixels)});
    const auto at = [&](xg::Bytes shader, SamplerDesc sampler, Values values) {
        return gpu.Sample(shader, texture, sampler, values).At(1, 1);
    };
    CHECK(at(shaders::SampleMinifiedFrag(), {}, {}) == kGreen);
    CHECK(at(shaders::SampleMinifiedFrag(), {.maxLod = 0}, {}) == kRed);
    CHECK(at(shaders::SampleFlatFrag(), {}, Extra(1, 1, 0, 1.5f)) == Pixel(Color{0, 0.5f, 0.5f, 1}));
    CHECK(at(shaders::SampleFlatFrag(), kNearest, Extra(1, 1, 0, 1.75f)) == kBlue);
    CHECK(at(shaders::SampleMinifiedFrag(), {}, Extra(2, 0.25f, 0, 0)) == kBlue);
    CHECK(at(shaders::SampleMinifiedFrag(), {.anisotropy = 16}, Extra(2, 0.25f, 0, 0)) == kRed);
}

CONFORMANCE("layers and cube faces keep their order and orientation") {
    const TextureId array = gpu.Texture({.kind = TextureKind::Array, .layers = 3, .data = BytesOf({kR, kG, kB})});
    CHECK(gpu.Sample(shaders::SampleArrayFrag(), array, {}, Extra(0, 0, 2, 0)).At(0, 0) == kBlue);
    const TextureId single = gpu.Texture({.kind = TextureKind::Array, .data = BytesOf({kG})});
    CHECK(gpu.Sample(shaders::SampleArrayFrag(), single, {}).At(0, 0) == kGreen);

    std::vector<uint32_t> pixels; // red is the face, and green the pixel in it
    for (uint32_t i = 0; i < 24; ++i) pixels.push_back(i / 4 * 40 | i % 4 * 50 << 8);
    const TextureId cube =
        gpu.Texture({.width = 2, .height = 2, .kind = TextureKind::Cube, .data = xg::AsBytes(pixels)});
    const auto toward = [&](float x, float y, float z, SamplerDesc sampler = kNearest) {
        return gpu.Sample(shaders::SampleCubeFrag(), cube, sampler, Extra(x, y, z, 0)).At(0, 0);
    };
    CHECK(toward(1, 0.5f, -0.5f) == Pixel(0, 50, 0, 0));
    CHECK(toward(-0.5f, -1, -0.5f) == Pixel(120, 100, 0, 0));
    CHECK(toward(0.5f, 0.5f, -1) == Pixel(200, 0, 0, 0));
    CHECK(toward(1, 0.5f, 0.999f, {}) == Pixel(80, 25, 0, 0)); // filtering crosses the edge
}

CONFORMANCE("every colour format can be drawn into and sampled") {
    const std::pair<Format, Color> cases[] = {{Format::R8, {0.25f, 0, 0, 1}},
                                              {Format::Rg8, {0.25f, 0.5f, 0, 1}},
                                              {Format::Rgba8Srgb, {0.25f, 0.5f, 0.75f, 0.5f}},
                                              {Format::R16F, {0.25f, 0, 0, 1}},
                                              {Format::Rg16F, {0.25f, 0.5f, 0, 1}},
                                              {Format::Rgba16F, {0.25f, 0.5f, 0.75f, 0.5f}},
                                              {Format::R32F, {0.25f, 0, 0, 1}},
                                              {Format::Rg11B10F, {0.25f, 0.5f, 0.75f, 1}},
                                              {Format::Rgba32F, {0.25f, 0.5f, 0.75f, 0.5f}}};
    for (const auto& [format, expected] : cases) {
        CAPTURE(static_cast<int>(format));
        const TextureId target = gpu.Target(4, format);
        gpu.Begin(target, {0.25f, 0.5f, 0.75f, 0.5f});
        gpu.BindPipeline(gpu.FlatPipeline({.targets = {{format}}}));
        gpu.DrawBox({0.25f, 0.5f, 0.75f, 0.5f}, 0, -1, 1, 1);
        gpu.EndPass();
        gpu.Transition(target, TextureState::ShaderRead);
        const Picture picture = gpu.Sample(shaders::SampleFlatFrag(), target, kNearest);
        CHECK(picture.At(0, 0) == expected);
        CHECK(picture.At(3, 0) == expected);
        if (format == Format::Rgba8Srgb) CHECK(gpu.Look(target).At(3, 0) == Pixel(137, 188, 225, 128));
        if (format == Format::Rgba16F) CHECK(gpu.First<uint64_t>(target) == 0x3800'3a00'3800'3400);
    }
}

CONFORMANCE("a pass draws into one mip of one layer") {
    for (const TextureKind kind : {TextureKind::Array, TextureKind::Cube}) {
        const TextureId texture =
            gpu.Texture({.width = 4, .height = 4, .kind = kind, .layers = 6, .mips = 2, .renderTarget = true});
        gpu.Transition(texture, TextureState::RenderTarget);
        const PipelineId flat = gpu.FlatPipeline();
        for (uint32_t level = 0; level < 12; ++level) {
            gpu.BeginPass({.colors = {{.texture = texture, .clear = kBlue, .mip = level % 2, .layer = level / 2}}});
            gpu.BindPipeline(flat);
            if (level == 9) gpu.DrawBox(kRed, -1, 0, 0, 1);
            gpu.EndPass();
        }
        CHECK(gpu.Look(texture, {.mip = 1, .layer = 4}).Text() == "RB BB");
        CHECK(gpu.Look(texture, {.mip = 1, .layer = 5}).Text() == "BB BB");
        gpu.Transition(texture, TextureState::ShaderRead);
        if (kind == TextureKind::Cube)
            CHECK(gpu.Sample(shaders::SampleCubeFrag(), texture, kNearest, Extra(-0.5f, 0.5f, 1, 1)).At(0, 0) == kRed);
        else
            CHECK(gpu.Sample(shaders::SampleArrayFrag(), texture, kNearest, Extra(0, 0, 4, 1)).Text() ==
                  "RRBB RRBB BBBB BBBB");
    }
}

CONFORMANCE("a comparison sampler reads a shadow map drawn without a fragment shader") {
    for (const Format format : {Format::Depth16, Format::Depth32F}) {
        const TextureId map = gpu.Texture(
            {.format = format, .width = 2, .height = 2, .kind = TextureKind::Array, .layers = 2, .renderTarget = true});
        gpu.Transition(map, TextureState::RenderTarget);
        for (uint32_t layer = 0; layer < 2; ++layer) {
            gpu.BeginPass({.depth = {.texture = map, .layer = layer}});
            gpu.BindPipeline(
                gpu.FlatPipeline({.targets = {.depth = format}, .depthTest = Compare::Less, .depthWrite = true}));
            if (layer == 1) gpu.DrawBox(kRed, -1, 0, 1, 1, 0.4f);
            gpu.EndPass();
        }
        gpu.Transition(map, TextureState::ShaderRead);
        const SamplerDesc shadow{.wrapV = Wrap::Clamp, .compare = Compare::LessEqual};
        const Picture picture = gpu.Sample(shaders::SampleShadowFrag(), map, shadow, Extra(0, 0, 1, 0.5f));
        CHECK(picture.Text() == ".... ???? ???? WWWW");
        CHECK(picture.At(0, 1) == Pixel(Color{0.25f, 0.25f, 0.25f, 0.25f}));
        CHECK(gpu.Sample(shaders::SampleShadowFrag(), map, shadow, Extra(0, 0, 1, 0.3f)).At(0, 0) == kWhite);
        CHECK(gpu.Sample(shaders::SampleArrayFrag(), map, kNearest, Extra(0, 0, 1, 0)).At(0, 0).channels[0] == 102);
    }
}

CONFORMANCE("random updates and reads of odd regions agree with a model") {
    xg::Random random(7);
    const auto below = [&](uint32_t limit) { return random.Below(limit); };
    for (const Format format : {Format::R8, Format::Rg8, Format::Rgba8, Format::Rgba8Srgb}) {
        constexpr uint32_t kWidth = 71, kHeight = 13, kMips = 3, kLayers = 2;
        const uint32_t size = BytesPerPixel(format);
        const TextureId texture = gpu.Texture({format, kWidth, kHeight, TextureKind::Array, kLayers, kMips});
        uint8_t model[kLayers][kMips][kHeight][kWidth * 4] = {};
        for (int step = 0; step < 40; ++step) {
            TextureRegion region{.mip = below(kMips), .layer = below(kLayers)};
            const uint32_t width = MipSize(kWidth, region.mip), height = MipSize(kHeight, region.mip);
            region.x = below(width);
            region.y = below(height);
            region.width = 1 + below(width - region.x);
            region.height = 1 + below(height - region.y);
            const bool writes = step % 4 != 3;
            std::vector<uint8_t> pixels;
            for (uint32_t y = region.y; y < region.y + region.height; ++y) {
                for (uint32_t x = region.x * size; x < (region.x + region.width) * size; ++x) {
                    uint8_t& byte = model[region.layer][region.mip][y][x];
                    if (writes) byte = static_cast<uint8_t>(below(256));
                    pixels.push_back(byte);
                }
            }
            if (writes)
                gpu.Update(texture, region, pixels);
            else
                CHECK(std::ranges::equal(UNWRAP(gpu.Read(texture, region)), pixels));
            if (below(4) == 0) REQUIRE_OK(gpu.EndFrame());
        }
    }
}
