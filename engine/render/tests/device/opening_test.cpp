// Choosing a backend and a driver, what is said when that fails, and what is left after closing.
#include "fixture.h"
#include "sanitizers.h"

#include <xg/platform/module.h>
#include <xg/render/software_driver.h>

using namespace test;
using backend::ScopedEnvironment;

TEST_CASE("with no backend named, the preferred one opens") {
    const Device device = UNWRAP(Device::Open({.driver = Driver::Software}));
    CHECK(device.Backend() == kBackends[0]);
    CHECK(device.IsSoftware());
    CHECK_FALSE(device.Adapter().empty());
}

TEST_CASE("an unknown backend is one error that names it") {
    const LogCapture log;
    CHECK_ERROR(Device::Open({.backend = "metal"}), Code::NotFound, "no usable renderer (metal: ");
    CHECK(log.lines.empty());
}

TEST_CASE("opening, drawing and closing again and again leaves memory flat") {
    const auto cycle = [](int count) {
        for (int i = 0; i < count; ++i) {
            const Gpu gpu(kBackends[i % std::size(kBackends)], {}, false);
            const TextureId target = gpu.Target(1024);
            gpu.Begin(target);
            gpu.BindPipeline(gpu.FlatPipeline());
            gpu.DrawBox(kRed, -1, 0.9f, -0.9f, 1);
            gpu.EndPass();
            CHECK(gpu.Look(target, {0, 0, 1, 1}).Text() == "R");
        }
        return static_cast<double>(xg::ResidentBytes()) / (1 << 20);
    };
    const double settled = cycle(10), megabytesAfter = cycle(XG_WINDOWS ? 10 : 50);
    if (!kIsSanitized) CHECK(megabytesAfter < settled + 16);
}

#if !XG_WINDOWS
TEST_CASE("when the preferred backend has no driver the next opens, and the log says why") {
    const ScopedEnvironment noVulkan("VK_DRIVER_FILES", "/no/such/driver.json");
    const LogCapture log;
    CHECK(UNWRAP(Device::Open({.driver = Driver::Software})).Backend() == "opengl");
    CHECK(log.Contains("renderer vulkan is not used: no Vulkan driver is installed"));
    CHECK_ERROR(Device::Open({.backend = "vulkan"}), Code::Unsupported, "no Vulkan driver is installed");
}

TEST_CASE("the software driver is a last resort, with a line in the log") {
    const ScopedEnvironment unforced("XGE_SOFTWARE_DRIVER", "");
    const bool hasGpu = static_cast<bool>(Device::Open({.backend = "vulkan", .driver = Driver::Hardware}));
    const LogCapture log;
    CHECK(UNWRAP(Device::Open({.backend = "vulkan"})).IsSoftware() == !hasGpu);
    CHECK(log.Contains("no usable GPU was found") == !hasGpu);
}

TEST_CASE("what Vulkan's validation layer finds is counted") {
    const LogCapture log;
    Gpu gpu("vulkan");
    // This shader does not set gl_PointSize, which only the layer notices.
    (void)gpu.CreatePipeline(
        {.vertexShader = shaders::ScreenVert(), .targets = {.depth = Format::Depth16}, .topology = Topology::Points});
    CHECK(log.Contains("PointSize"));
    gpu.expectedErrors = 1;
}

TEST_CASE("what OpenGL's debug callback reports is counted") {
    const LogCapture log;
    Gpu gpu("opengl");
    const auto egl = UNWRAP(xg::SharedLibrary::Open("libEGL.so.1"));
    const auto find = reinterpret_cast<void* (*)(const char*)>(egl.Symbol("eglGetProcAddress"));
    reinterpret_cast<void (*)(unsigned)>(find("glEnable"))(0);
    CHECK(log.Contains("glEnable"));
    gpu.expectedErrors = 1;
}
#endif
