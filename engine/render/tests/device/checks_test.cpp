// The checks and counts that every backend shares, on the device that draws nothing.
#include "fixture.h"

#include <xg/math/random.h>

using namespace test;

namespace {

struct Scene {
    LogCapture log;
    Gpu gpu{"none"};
    TextureId target = gpu.Target(), image = gpu.Texture({.name = "image"});
    BufferId buffer = UNWRAP(gpu.CreateBuffer({BufferUsage::Uniform | BufferUsage::Vertex, 512, {}, "data"}));
    PipelineId flat = gpu.FlatPipeline(), sampling = gpu.ScreenPipeline(shaders::SampleFlatFrag());

    /// The work must make exactly one mistake.
    template <class Work>
    xg::Result<> Frame(Work work) {
        work();
        ++gpu.expectedErrors;
        xg::Result<> result = gpu.EndFrame();
        CHECK(log.Contains(result.Message()));
        return result;
    }

    template <class Work>
    xg::Result<> Pass(PipelineId pipeline, Work work) {
        return Frame([&] {
            gpu.Begin(target);
            gpu.BindPipeline(pipeline);
            gpu.SetUniforms(0, Values{});
            work();
            gpu.EndPass();
        });
    }
};

constexpr size_t kBlobHeader = 16;

xg::Bytes SpirvOf(xg::Bytes blob) {
    uint32_t size;
    std::memcpy(&size, &blob[8], sizeof size);
    return blob.Slice(kBlobHeader, size);
}

} // namespace

TEST_CASE_FIXTURE(Scene, "a texture in the wrong state is refused wherever it is used") {
    const TextureId fresh = gpu.Texture({.renderTarget = true, .name = "fresh"});
    CHECK(gpu.StateOf(fresh) == TextureState::Undefined);
    CHECK(gpu.StateOf(image) == TextureState::ShaderRead);
    CHECK_ERROR(Frame([&] { gpu.Begin(fresh); }), Code::InvalidState,
                "'fresh', which is not in the state RenderTarget");
    CHECK_ERROR(Pass(flat, [&] { gpu.BindTexture(0, target, gpu.GetSampler()); }), Code::InvalidState,
                "not in the state ShaderRead");
    CHECK_ERROR(Frame([&] { gpu.Update(target, {0, 0, 1, 1}, BytesOf({0U})); }), Code::InvalidState, "not ShaderRead");
    CHECK_ERROR(Frame([&] { gpu.Transition(image, TextureState::RenderTarget); }), Code::InvalidArgument,
                "'image' cannot enter");
    CHECK_ERROR(Frame([&] { gpu.Transition(gpu.Target(4, Format::Rgba8, 4), TextureState::ShaderRead); }),
                Code::InvalidArgument, "cannot enter");
    CHECK_ERROR(gpu.Read(fresh), Code::InvalidState, "Undefined");
    CHECK_ERROR(gpu.EndFrame(fresh), Code::InvalidState, "Undefined");
    ++gpu.expectedErrors;
}

TEST_CASE_FIXTURE(Scene, "calls belong inside a pass or outside one") {
    CHECK_ERROR(Frame([&] { gpu.Draw({3}); }), Code::InvalidState, "needs a pass");
    CHECK_ERROR(Frame([&] { gpu.Begin(target); }), Code::InvalidState, "EndFrame is not allowed inside");
    CHECK_ERROR(Pass(flat, [&] { gpu.Begin(target); }), Code::InvalidState, "BeginPass is not allowed");
    CHECK_ERROR(Pass(flat, [&] { gpu.Update(buffer, 0, BytesOf({1})); }), Code::InvalidState, "updating a buffer");
    CHECK_ERROR(Pass(flat, [&] { gpu.Transition(image, TextureState::ShaderRead); }), Code::InvalidState, "a barrier");
    CHECK_ERROR(Frame([&] { gpu.BeginPass({}); }), Code::InvalidArgument, "has no target");
    CHECK_ERROR(Frame([&] { gpu.BeginPass({.colors = {{target}, {gpu.Target(8)}}}); }), Code::InvalidArgument,
                "differ in size");
    CHECK_ERROR(Frame([&] { gpu.BeginPass({.depth = {target}}); }), Code::InvalidArgument, "wrong format");
    CHECK_ERROR(Frame([&] { gpu.BeginPass({.colors = {{.texture = target, .mip = 1}}}); }), Code::InvalidArgument,
                "no mip 1");
}

TEST_CASE_FIXTURE(Scene, "a draw needs everything its pipeline reads") {
    const auto sample = [&](TextureId texture) {
        gpu.BindTexture(0, texture, gpu.GetSampler());
        gpu.Draw({3});
    };
    const auto draw = [&](BufferRange uniforms, DrawDesc desc) {
        gpu.BindVertices(0, {buffer});
        gpu.BindUniforms(0, uniforms);
        gpu.Draw(desc);
    };
    CHECK_ERROR(Pass(flat, [&] { gpu.Draw({3}); }), Code::InvalidState, "vertex slot 0");
    CHECK_ERROR(Pass(sampling, [&] { gpu.Draw({3}); }), Code::InvalidState, "texture slot 0");
    CHECK_ERROR(Pass(sampling, [&] { sample(gpu.Texture({.kind = TextureKind::Cube})); }), Code::InvalidArgument,
                "not of the kind");
    CHECK_ERROR(Pass(flat, [&] { draw({buffer, 0, 16}, {3}); }), Code::InvalidArgument, "32 bytes of uniform slot 0");
    CHECK_ERROR(Pass(flat, [&] { draw({buffer}, {.count = 3, .first = 40}); }), Code::InvalidArgument, "43 items");
    CHECK_ERROR(Pass(flat,
                     [&] {
                         draw({buffer}, {3});
                         gpu.DrawIndexed({3});
                     }),
                Code::InvalidArgument, "3 indices");
    CHECK_ERROR(Pass(gpu.FlatPipeline({.targets = {{Format::R8}}}), [] {}), Code::InvalidArgument, "target formats");
    CHECK_ERROR(Pass(flat, [&] { gpu.BindUniforms(0, {buffer, 16}); }), Code::InvalidArgument, "not a multiple of 256");
    CHECK_ERROR(Pass(flat, [&] { gpu.BindStorage(0, {buffer}); }), Code::InvalidArgument, "'data' was not made for");
    CHECK_ERROR(Pass(flat, [&] { gpu.BindVertices(0, {buffer, 4, UINT32_MAX}); }), Code::InvalidArgument,
                "outside buffer");
    CHECK_ERROR(Pass(flat, [&] { gpu.BindUniforms(kUniformSlots, {buffer}); }), Code::LimitExceeded, "the last is 7");
}

TEST_CASE_FIXTURE(Scene, "dead handles stay dead, and transient data dies with its frame") {
    const BufferRange old = gpu.Transient(BytesOf({1}));
    for (int frame = 0; frame < 4; ++frame) {
        REQUIRE_OK(gpu.EndFrame());
        CHECK_ERROR(Pass(flat, [&] { gpu.BindVertices(0, old); }), Code::InvalidHandle, "earlier frame");
    }
    gpu.Destroy(image);
    gpu.Texture({});
    CHECK_ERROR(Frame([&] { gpu.Destroy(image); }), Code::InvalidHandle, "texture");
    gpu.Destroy(sampling);
    CHECK_ERROR(Pass(sampling, [] {}), Code::InvalidHandle, "pipeline");
    gpu.Destroy(BufferId());
    CHECK_ERROR(DeviceRef().EndFrame(), Code::InvalidHandle, "null or destroyed");
}

TEST_CASE_FIXTURE(Scene, "impossible resources are refused by name") {
    CHECK_ERROR(gpu.CreateBuffer({.name = "empty"}), Code::InvalidArgument, "'empty'");
    CHECK_ERROR(gpu.CreateBuffer({.size = UINT32_MAX}), Code::LimitExceeded, "limit");
    CHECK_ERROR(gpu.CreateTexture({.width = 0, .name = "thin"}), Code::InvalidArgument, "'thin': its size is zero");
    CHECK_ERROR(gpu.CreateTexture({.width = kMaxTextureSize + 1}), Code::LimitExceeded, "16384");
    CHECK_ERROR(gpu.CreateTexture({Format::Rgba32F, kMaxTextureSize, kMaxTextureSize}), Code::LimitExceeded, "bytes");
    CHECK_ERROR(gpu.CreateTexture({.width = 4, .mips = 4}), Code::InvalidArgument, "1 to 3 mips");
    CHECK_ERROR(gpu.CreateTexture({.width = 2, .data = BytesOf({0U})}), Code::InvalidArgument,
                "8 bytes of data, not 4");
    CHECK_ERROR(gpu.CreateTexture({.width = 2, .kind = TextureKind::Cube}), Code::InvalidArgument, "square");
    CHECK_ERROR(gpu.Read(image, {.width = 2}), Code::InvalidArgument, "outside texture 'image'");
    CHECK_ERROR(Frame([&] { gpu.Update(buffer, 510, BytesOf({1})); }), Code::InvalidArgument, "do not fit");
}

TEST_CASE_FIXTURE(Scene, "a pipeline whose parts disagree is refused") {
    const auto create = [&](xg::Bytes vertex, xg::Bytes fragment, xg::Span<const VertexAttribute> attributes = {}) {
        return gpu.CreatePipeline({vertex, fragment, {{12}}, attributes, {{Format::Rgba8}}});
    };
    using namespace shaders;
    CHECK_ERROR(create(FlatVert(), ColorFrag()), Code::InvalidArgument, "location 0, which no attribute has");
    CHECK_ERROR(create(FlatVert(), ColorFrag(), {{0, VertexFormat::Uint}}), Code::InvalidArgument, "integer");
    CHECK_ERROR(create(FlatVert(), ColorFrag(), {{0, VertexFormat::Float4}}), Code::InvalidArgument, "within a stride");
    CHECK_ERROR(create(FlatVert(), SampleFlatFrag(), {{}}), Code::InvalidArgument, "does not write");
    CHECK_ERROR(create(ColorFrag(), ColorFrag()), Code::InvalidArgument, "wrong stages");
    CHECK_ERROR(create(ScreenVert(), RefusedSetFrag()), Code::Unsupported, "no `set`");
    CHECK_ERROR(create(ScreenVert(), RefusedFeatureFrag()), Code::Unsupported, "capability 35");
    CHECK_ERROR(create(ScreenVert(), RefusedSlotFrag()), Code::LimitExceeded, "binding 8; the last is 7");
    CHECK_ERROR(create(ScreenVert(), RefusedPushFrag()), Code::Unsupported, "push constants");
    CHECK_ERROR(create(ScreenVert(), RefusedMultisampledFrag()), Code::Unsupported, "not a sampler2D");
    CHECK_ERROR(create(ScreenVert(), RefusedWritableFrag()), Code::Unsupported, "not readonly");
}

TEST_CASE_FIXTURE(Scene, "PackShader makes the build's blob, and a damaged one is an error") {
    const xg::Bytes built = shaders::LastSlotsFrag(), spirv = SpirvOf(built);
    const xg::Array<uint8_t> packed = UNWRAP(PackShader(spirv, AsText(built.Slice(kBlobHeader + spirv.size()))));
    CHECK(xg::AsText(packed) == AsText(built));

    const auto create = [&](xg::Bytes fragment) {
        return gpu.CreatePipeline(
            {.vertexShader = shaders::ScreenVert(), .fragmentShader = fragment, .targets = {{Format::Rgba8}}});
    };
    for (size_t size = 1; size < built.size(); ++size) REQUIRE_FALSE(create(built.Slice(0, size)));
    for (size_t size = 0; size < spirv.size(); ++size) REQUIRE_FALSE(PackShader(spirv.Slice(0, size)));
    xg::Array<uint8_t> newer = packed;
    newer[4] = 2;
    CHECK_ERROR(create(newer), Code::VersionMismatch, "version 2");

    xg::Random random(11);
    int refused = 0;
    for (int attempt = 0; attempt < 2000; ++attempt) {
        xg::Array<uint8_t> damaged(spirv);
        for (int i = 0; i < 3; ++i)
            damaged[random.Below(static_cast<uint32_t>(damaged.size()))] = static_cast<uint8_t>(random.Below(256));
        refused += !PackShader(damaged);
    }
    CHECK(refused > 200);
}

TEST_CASE_FIXTURE(Scene, "a frame is counted, and allocates nothing once it repeats") {
    const auto frame = [&] {
        gpu.Update(buffer, 8, BytesOf({1.0, 2.0}));
        gpu.Transition(target, TextureState::RenderTarget);
        gpu.BeginPass({.colors = {{target}}, .name = "a pass with a long name"});
        gpu.BindPipeline(flat);
        gpu.DrawBox(kRed);
        gpu.Draw({.count = 3, .instances = 10});
        gpu.Draw({.count = 3, .instances = 0});
        gpu.EndPass();
        gpu.Transition(target, TextureState::ShaderRead);
        return gpu.EndFrame(target);
    };
    for (int i = 0; i < 4; ++i) REQUIRE_OK(frame());
    const uint64_t before = AllocationCount();
    const xg::Result<> repeated = frame();
    CHECK(AllocationCount() == before);
    REQUIRE_OK(repeated);

    const Statistics statistics = gpu.GetStatistics();
    CHECK(statistics.frames == 5);
    CHECK(statistics.frame.passes == 1);
    CHECK(statistics.frame.draws == 2);
    CHECK(statistics.frame.instances == 11);
    CHECK(statistics.frame.barriers == 2);
    CHECK(statistics.frame.uploadedBytes == 16);
    CHECK(statistics.frame.transientBytes == sizeof(Values) + 6 * sizeof(xg::Vec3));
    CHECK(statistics.buffers == 1);
    CHECK(statistics.pipelines == 2);
    CHECK(gpu.GetSampler(kNearest) == gpu.GetSampler(kNearest));
}
