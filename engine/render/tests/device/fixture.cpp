#include "fixture.h"

#include <driver.h>

#include <cmath>

namespace test {

Pixel::Pixel(Color color) {
    const float values[] = {color.r, color.g, color.b, color.a};
    for (int i = 0; i < 4; ++i) channels[i] = static_cast<int>(std::lround(values[i] * 255));
}

bool Pixel::operator==(const Pixel& other) const {
    for (int i = 0; i < 4; ++i)
        if (std::abs(channels[i] - other.channels[i]) > 2) return false;
    return true;
}

doctest::String toString(const Pixel& pixel) {
    const auto [r, g, b, a] = pixel.channels;
    return xg::Format("({}, {}, {}, {})", r, g, b, a).c_str();
}

Pixel Picture::At(uint32_t x, uint32_t y) const {
    const uint8_t* at = &bytes[(size_t{y} * width + x) * 4];
    return {at[0], at[1], at[2], at[3]};
}

std::string Picture::Text() const {
    const std::pair<Pixel, char> names[] = {{kClear, '.'}, {kRed, 'R'}, {kGreen, 'G'}, {kBlue, 'B'}, {kWhite, 'W'}};
    std::string text;
    for (uint32_t i = 0; i < bytes.size() / 4; ++i) {
        text += i > 0 && i % width == 0 ? " ?" : "?";
        for (const auto& [pixel, name] : names)
            if (At(i % width, i / width) == pixel) text.back() = name;
    }
    return text;
}

Gpu::Gpu(const char* backend, xg::WindowId window, bool validate)
    : Device(UNWRAP(Open({.backend = backend,
                          .window = window,
                          .driver = test::TestedDriver(),
                          .validate = validate,
                          .vsync = false}))) {}

Gpu::~Gpu() {
    (void)EndFrame();
    CHECK(GetStatistics().validationErrors == expectedErrors);
}

TextureId Gpu::Target(uint32_t size, Format format, uint32_t samples) const {
    const TextureId target =
        Texture({.format = format, .width = size, .height = size, .samples = samples, .renderTarget = true});
    Transition(target, TextureState::RenderTarget);
    return target;
}

PipelineId Gpu::FlatPipeline(PipelineDesc desc) const {
    const VertexBufferLayout buffers[] = {{sizeof(xg::Vec3)}};
    const VertexAttribute attributes[] = {{}};
    if (desc.vertexShader.empty()) desc.vertexShader = shaders::FlatVert();
    if (desc.fragmentShader.empty() && desc.targets.colors[0] != Format::None)
        desc.fragmentShader = shaders::ColorFrag();
    desc.vertexBuffers = buffers;
    desc.attributes = attributes;
    return UNWRAP(CreatePipeline(desc));
}

PipelineId Gpu::ScreenPipeline(xg::Bytes fragment) const {
    return UNWRAP(CreatePipeline(
        {.vertexShader = shaders::ScreenVert(), .fragmentShader = fragment, .targets = {{Format::Rgba8}}}));
}

void Gpu::DrawShape(Color color, xg::Span<const xg::Vec3> positions) const {
    SetUniforms(0, Values{color});
    BindVertices(0, Transient(AsBytes(positions)));
    Draw({static_cast<uint32_t>(positions.size())});
}

void Gpu::DrawBox(Color color, float left, float bottom, float right, float top, float depth) const {
    const xg::Vec3 first{left, bottom, depth}, opposite{right, top, depth};
    DrawShape(color, {first, {right, bottom, depth}, opposite, first, opposite, {left, top, depth}});
}

Picture Gpu::Sample(xg::Bytes fragment, TextureId texture, const SamplerDesc& sampler, const Values& values) const {
    const TextureId target = Target();
    Begin(target);
    BindPipeline(ScreenPipeline(fragment));
    SetUniforms(0, values);
    BindTexture(0, texture, GetSampler(sampler));
    Draw({3});
    EndPass();
    return Look(target);
}

Picture Gpu::Look(TextureId texture, const TextureRegion& region) const {
    const uint32_t width = region.width != 0 ? region.width : MipSize(UNWRAP(Describe(texture)).width, region.mip);
    return {width, UNWRAP(Read(texture, region))};
}

void OnEveryBackend(void (*body)(Gpu& gpu)) {
    for (const char* backend : kBackends) {
        INFO("backend ", std::string(backend));
        Gpu gpu(backend);
        body(gpu);
    }
}

} // namespace test
