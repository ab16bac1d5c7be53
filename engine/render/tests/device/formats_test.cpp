// Compressed, volume and cube array textures, single mips, stencil, and resolved depth.
#include "fixture.h"

#include <vector>

using namespace test;

namespace {

using Blocks = std::vector<uint8_t>;

/// Packs (value, bits) pairs into a block of 16 bytes, from its lowest bit.
Blocks PackBits(std::initializer_list<std::pair<uint32_t, uint32_t>> fields) {
    Blocks block(16);
    uint32_t at = 0;
    for (const auto& [value, bits] : fields)
        for (uint32_t bit = 0; bit < bits; ++bit, ++at)
            block[at / 8] |= static_cast<uint8_t>((value >> bit & 1) << at % 8);
    return block;
}

/// A block of one colour, whose channels are each 0 or 1.
Blocks SolidBlock(Format format, Color color) {
    const uint32_t r = color.r > 0, g = color.g > 0, b = color.b > 0;
    const uint32_t rgb565 = r * 0xf800 | g * 0x7e0 | b * 0x1f;
    constexpr uint32_t kOneInBc6 = 495;
    Blocks block;
    if (format == Format::Bc1 || format == Format::Bc1Srgb) block = PackBits({{rgb565, 16}});
    if (format == Format::Bc3 || format == Format::Bc3Srgb) block = PackBits({{255, 32}, {0, 32}, {rgb565, 16}});
    if (format == Format::Bc4 || format == Format::Bc5) block = PackBits({{r * 255, 32}, {0, 32}, {g * 255, 8}});
    if (format == Format::Bc6H)
        block = PackBits({{3, 5}, {r * kOneInBc6, 10}, {g * kOneInBc6, 10}, {b * kOneInBc6, 10}});
    if (format == Format::Bc7 || format == Format::Bc7Srgb)
        block = PackBits({{64, 7}, {r * 127, 14}, {g * 127, 14}, {b * 127, 14}, {127, 14}, {1, 1}});
    block.resize(BytesPerBlock(format));
    return block;
}

Blocks SolidBlocks(Format format, std::initializer_list<Color> colors) {
    Blocks blocks;
    for (const Color color : colors)
        for (const uint8_t byte : SolidBlock(format, color)) blocks.push_back(byte);
    return blocks;
}

Values AtMip(float mip) { return {{}, {1, 1, 0, mip}}; }

} // namespace

CONFORMANCE("every compressed format is sampled, down to mips smaller than a block") {
    for (Format format = Format::Bc1; format <= Format::Bc7Srgb; format = Format{static_cast<uint32_t>(format) + 1}) {
        INFO("format ", static_cast<uint32_t>(format));
        const Blocks data = SolidBlocks(format, {kRed, kGreen, kGreen, kRed, kGreen, kRed, kGreen});
        const TextureId texture = gpu.Texture({.format = format, .width = 8, .height = 8, .mips = 4, .data = data});
        const Pixel green = format == Format::Bc4 ? Color{0, 0, 0, 1} : kGreen;
        const Picture top = gpu.Sample(shaders::SampleFlatFrag(), texture, kNearest);
        CHECK((top.At(0, 0) == kRed && top.At(3, 0) == green && top.At(0, 3) == green && top.At(3, 3) == kRed));
        CHECK(gpu.Sample(shaders::SampleFlatFrag(), texture, kNearest, AtMip(2)).At(3, 3) == kRed);
        CHECK(gpu.Sample(shaders::SampleFlatFrag(), texture, kNearest, AtMip(3)).At(3, 3) == green);
    }
}

CONFORMANCE("a compressed texture arrives a mip or a row of blocks at a time") {
    constexpr Format kFormat = Format::Bc7Srgb;
    const TextureId texture = gpu.Texture({.format = kFormat, .width = 8, .height = 8, .mips = 3, .unfilled = true});
    CHECK(gpu.MemoryUse().staging == 0);
    gpu.Update(texture, {.mip = 2}, SolidBlocks(kFormat, {kBlue}));
    const TextureId target = gpu.Target();
    gpu.Begin(target);
    gpu.BindPipeline(gpu.ScreenPipeline(shaders::SampleFlatFrag()));
    gpu.SetUniforms(0, Values{});
    gpu.BindTexture(0, texture, gpu.GetSampler(), {2});
    gpu.Draw({3});
    gpu.EndPass();
    CHECK(gpu.Look(target).Text() == "BBBB BBBB BBBB BBBB");

    gpu.Update(texture, {.height = 4}, SolidBlocks(kFormat, {kRed, kGreen}));
    gpu.Update(texture, {.y = 4}, SolidBlocks(kFormat, {kBlue, kBlue}));
    gpu.Update(texture, {.x = 4, .y = 4}, SolidBlocks(kFormat, {kWhite}));
    CHECK(gpu.Sample(shaders::SampleFlatFrag(), texture, kNearest).Text() == "RRGG RRGG BBWW BBWW");

    gpu.Update(texture, {.x = 2}, SolidBlocks(kFormat, {kRed, kRed, kRed, kRed}));
    CHECK_ERROR(gpu.EndFrame(), Code::InvalidArgument, "whole blocks");
    gpu.expectedErrors = 1;
    CHECK_ERROR(gpu.CreateTexture({.format = kFormat, .width = 6, .height = 4}), Code::InvalidArgument,
                "multiples of 4");
    CHECK_ERROR(gpu.Read(texture), Code::InvalidArgument, "compressed");
}

CONFORMANCE("a volume is filtered between its slices, and halves in depth") {
    constexpr uint32_t kRedTexel = 0xff0000ff, kGreenTexel = 0xff00ff00, kBlueTexel = 0xffff0000;
    const uint32_t texels[] = {kRedTexel, kGreenTexel, kBlueTexel}, white[] = {0xffffffff};
    const TextureId volume =
        gpu.Texture({.kind = TextureKind::Volume, .layers = 2, .mips = 2, .data = BytesOf(texels)});
    const auto at = [&](float depth, float mip) {
        const SamplerDesc clamped{.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
        return gpu.Sample(shaders::SampleVolumeFrag(), volume, clamped, {{}, {1, 1, depth, mip}}).At(0, 0);
    };
    CHECK(at(0, 0) == kRed);
    CHECK(at(0.5f, 0) == Color{0.5f, 0.5f, 0, 1});
    CHECK(at(1, 1) == kBlue);
    gpu.Update(volume, {.layer = 1}, BytesOf(white));
    CHECK(at(1, 0) == kWhite);
    CHECK(gpu.Look(volume, {.layer = 0}).Text() == "R");
    CHECK_ERROR(gpu.Read(volume, {.mip = 1, .layer = 1}), Code::InvalidArgument, "no mip 1 of layer 1");
}

CONFORMANCE("each face of a cube array is drawn and sampled") {
    const TextureId cubes =
        gpu.Texture({.width = 2, .height = 2, .kind = TextureKind::CubeArray, .layers = 12, .renderTarget = true});
    gpu.Transition(cubes, TextureState::RenderTarget);
    for (uint32_t layer = 0; layer < 12; ++layer) {
        gpu.BeginPass({.colors = {{.texture = cubes, .clear = {float(layer) / 12, 0, 0, 1}, .layer = layer}}});
        gpu.EndPass();
    }
    gpu.Transition(cubes, TextureState::ShaderRead);
    const auto toward = [&](const Values& values) {
        return gpu.Sample(shaders::SampleCubesFrag(), cubes, kNearest, values).At(0, 0);
    };
    CHECK(toward({{}, {0, 1, 0, 0}}) == Color{2.0f / 12, 0, 0, 1});
    CHECK(toward({{}, {0, 0, -1, 1}}) == Color{11.0f / 12, 0, 0, 1});
}

CONFORMANCE("a pass reads one mip while it draws into another") {
    const TextureId chain = gpu.Texture({.width = 8, .height = 8, .mips = 2, .renderTarget = true});
    gpu.Transition(chain, TextureState::RenderTarget);
    gpu.Begin(chain, kGreen);
    gpu.BindPipeline(gpu.FlatPipeline());
    gpu.DrawBox(kRed, -1, 0, 0, 1);
    gpu.EndPass();
    gpu.Transition(chain, TextureState::ShaderRead, {0, 1});
    CHECK(gpu.StateOf(chain, 1) == TextureState::RenderTarget);

    gpu.BeginPass({.colors = {{.texture = chain, .mip = 1}}});
    gpu.BindPipeline(gpu.ScreenPipeline(shaders::SampleFlatFrag()));
    gpu.SetUniforms(0, AtMip(5));
    gpu.BindTexture(0, chain, gpu.GetSampler(), {0, 1});
    gpu.Draw({3});
    gpu.BindTexture(0, chain, gpu.GetSampler());
    gpu.EndPass();
    CHECK(gpu.Look(chain, {.mip = 1}).Text() == "RRGG RRGG GGGG GGGG");
    CHECK_ERROR(gpu.EndFrame(), Code::InvalidState, "not in the state ShaderRead");
    gpu.expectedErrors = 1;
}

CONFORMANCE("the stencil counts, masks and clears") {
    constexpr TargetLayout kLayout{{Format::Rgba8}, Format::Depth32FStencil8};
    const TextureId color = gpu.Target(), depth = gpu.Target(4, kLayout.depth);
    const PipelineId count =
        gpu.FlatPipeline({.targets = kLayout, .stencilTest = Compare::Always, .stencilPass = StencilOp::Increment});
    const PipelineId whereEqual = gpu.FlatPipeline({.targets = kLayout, .stencilTest = Compare::Equal});
    const PipelineId whereOdd = gpu.FlatPipeline({.targets = kLayout, .stencilTest = Compare::Equal, .stencilMask = 1});
    const auto paint = [&](PipelineId pipeline, uint8_t reference, Color paintColor) {
        gpu.BindPipeline(pipeline);
        gpu.SetStencilReference(reference);
        gpu.DrawBox(paintColor);
    };
    gpu.BeginPass({.colors = {{color}}, .depth = {depth}});
    gpu.BindPipeline(count);
    for (const float right : {-0.5f, 0.0f, 0.5f}) gpu.DrawBox(kClear, -1, 0, right, 1);
    gpu.EndPass();
    gpu.BeginPass({.colors = {{color}}, .depth = {depth, Load::Keep}});
    paint(whereOdd, 1, kRed);
    paint(whereEqual, 2, kGreen);
    paint(whereEqual, 3, kBlue);
    gpu.EndPass();
    CHECK(gpu.Look(color).Text() == "BGR. BGR. .... ....");

    gpu.BeginPass({.colors = {{color}}, .depth = {depth}});
    paint(whereEqual, 0, kWhite);
    gpu.EndPass();
    CHECK(gpu.Look(color).Text() == "WWWW WWWW WWWW WWWW");
    gpu.Transition(depth, TextureState::ShaderRead);
    CHECK(gpu.Sample(shaders::SampleFlatFrag(), depth, kNearest).At(0, 0).channels[0] == 255);
}

CONFORMANCE("multisampled depth is resolved, with a stencil or without") {
    for (const Format format : {Format::Depth16, Format::Depth32F, Format::Depth32FStencil8}) {
        const TextureId many = gpu.Target(4, format, 4), one = gpu.Target(4, format);
        gpu.BeginPass({.depth = {many}, .resolveDepth = one});
        gpu.BindPipeline(gpu.FlatPipeline({.targets = {{}, format, 4}, .depthWrite = true}));
        gpu.DrawBox(kRed, -1, 0, 0, 1, 0.2f);
        gpu.EndPass();
        gpu.Transition(one, TextureState::ShaderRead);
        const Picture picture = gpu.Sample(shaders::SampleFlatFrag(), one, kNearest);
        CHECK(picture.At(1, 1).channels[0] == 51);
        CHECK(picture.At(1, 2).channels[0] == 255);
    }
}
