// Pipelines that are shared, prepared, and kept on disk.
#include "fixture.h"

#include <driver.h>
#include <xg/platform/file.h>
#include <xg/render/software_driver.h>
#include <xg/tasks/profile.h>

#include <algorithm>

using namespace test;

namespace {

PipelineDesc GreenScreen(Blend blend = Blend::Opaque) {
    return {.vertexShader = shaders::ScreenVert(),
            .fragmentShader = shaders::SampleFlatFrag(),
            .targets = {{Format::Rgba8}},
            .blend = blend};
}

Pixel DrawnWith(DeviceRef device, const PipelineDesc& desc) {
    const uint32_t green[] = {0xff00ff00};
    const TextureId target = UNWRAP(device.CreateTexture({.renderTarget = true}));
    device.Transition(target, TextureState::RenderTarget);
    device.BeginPass({.colors = {{target}}});
    device.BindPipeline(UNWRAP(device.CreatePipeline(desc)));
    device.SetUniforms(0, Values{});
    device.BindTexture(0, UNWRAP(device.CreateTexture({.data = BytesOf(green)})), device.GetSampler());
    device.Draw({3});
    device.EndPass();
    return Picture{1, UNWRAP(device.Read(target))}.At(0, 0);
}

} // namespace

CONFORMANCE("a prepared pipeline is made once, on another thread") {
    REQUIRE_OK(xg::StartTrace());
    gpu.PreparePipeline(GreenScreen());
    gpu.PreparePipeline({.vertexShader = shaders::ColorFrag()});
    gpu.WaitForPipelines();
    CHECK(UNWRAP(xg::StopTrace()).View().Contains("\"Pipelines\""));
    CHECK(gpu.GetStatistics().pipelinesMade == 2);

    gpu.Destroy(UNWRAP(gpu.CreatePipeline(GreenScreen())));
    CHECK(DrawnWith(gpu, GreenScreen()) == kGreen);
    CHECK(gpu.GetStatistics().pipelinesMade == 2);
    CHECK_ERROR(gpu.CreatePipeline({.vertexShader = shaders::ColorFrag(), .name = "bad"}), Code::InvalidArgument,
                "'bad'");
}

TEST_CASE("the next run prepares the same pipelines from the disk, unless the file is damaged") {
    for (const char* backend : kBackends) {
        INFO("backend ", std::string(backend));
        const TempDir cache;
        const backend::ScopedEnvironment folder("XGE_CACHE", cache.Path().c_str());
        const auto open = [&](xg::StringView game) {
            return UNWRAP(Device::Open({.backend = backend, .driver = TestedDriver(), .pipelineCache = game}));
        };
        const auto madeAtStart = [&](xg::StringView game) {
            const Device device = open(game);
            const uint64_t made = device.GetStatistics().pipelinesMade;
            CHECK(DrawnWith(device, GreenScreen()) == kGreen);
            CHECK(DrawnWith(device, GreenScreen(Blend::Additive)) == kGreen);
            CHECK(device.GetStatistics().pipelinesMade == 2);
            // An OpenGL driver keeps its code itself.
            if (device.Backend() != "opengl") CHECK((device.GetStatistics().storedShadersUsed > 0) == (made > 0));
            return made;
        };
        CHECK(madeAtStart("game") == 0);
        CHECK(madeAtStart("game") == 2);

        const xg::Array<xg::String> files = UNWRAP(xg::ListFilesBelow(cache / "pipelines"));
        const auto file = std::ranges::find_if(files, [](xg::StringView name) { return name.EndsWith(".pipelines"); });
        REQUIRE(file != files.end());
        const std::string path = cache / "pipelines" + "/" + file->c_str();
        xg::Array<uint8_t> contents = UNWRAP(xg::ReadFile(path));
        contents[contents.size() / 2] ^= 1;
        REQUIRE_OK(xg::WriteFile(path, contents));
        CHECK(madeAtStart("game") == 0);
        CHECK(madeAtStart("another game") == 0);
    }
}
