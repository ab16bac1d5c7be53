// The limits that every backend shares, on the device that draws nothing.
#include "fixture.h"

using namespace test;

namespace {

struct Bare {
    /// The work must make exactly one mistake.
    template <class Work>
    xg::Result<> Pass(Work work) {
        gpu.Begin(target);
        work();
        gpu.EndPass();
        ++gpu.expectedErrors;
        return gpu.EndFrame();
    }

    LogCapture log;
    Gpu gpu{"none"};
    TextureId target = gpu.Target();
};

/// The SPIR-V of a built shader, with each such decoration changed from one value to another.
std::vector<uint32_t> Redecorated(xg::Bytes blob, uint32_t decoration, uint32_t from, uint32_t to) {
    constexpr size_t kSpirvSize = 8, kBlobHeader = 16, kHeaderWords = 5;
    constexpr uint32_t kDecorate = 4 << 16 | 71, kMemberDecorate = 5 << 16 | 72;
    uint32_t size;
    std::memcpy(&size, &blob[kSpirvSize], sizeof size);
    std::vector<uint32_t> words(size / 4);
    std::memcpy(words.data(), &blob[kBlobHeader], size);
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
        if (words[at] != kDecorate && words[at] != kMemberDecorate) continue;
        const size_t last = at + (words[at] >> 16) - 1;
        if (words[last - 1] == decoration && words[last] == from) words[last] = to;
    }
    return words;
}

xg::Result<xg::Array<uint8_t>> Pack(const std::vector<uint32_t>& spirv, xg::StringView hlsl = {}) {
    return PackShader(xg::AsBytes(xg::Span<const uint32_t>(spirv)), hlsl);
}

} // namespace

TEST_CASE_FIXTURE(Bare, "a texture, a buffer and transient data are at most 1 GiB, and an array has 2,048 layers") {
    REQUIRE_OK(gpu.CreateTexture({.kind = TextureKind::Array, .layers = 2048}));
    CHECK_ERROR(gpu.CreateTexture({.kind = TextureKind::Array, .layers = 2049}), Code::LimitExceeded,
                "1 by 1 with 2049 layers is past the limit");
    CHECK_ERROR(gpu.CreateTexture({.width = 16'384, .height = 16'384, .mips = 2}), Code::LimitExceeded,
                "it would take more than 1073741824 bytes");
    CHECK_ERROR(gpu.CreateBuffer({.size = (1 << 30) + 1}), Code::LimitExceeded, "the limit is 1073741824");
    const uint8_t neverRead = 0;
    CHECK_ERROR(Pass([&] { gpu.Transient({&neverRead, (1 << 30) + 1}); }), Code::LimitExceeded,
                "1073741825 bytes of transient data; the limit is 1073741824");
}

TEST_CASE_FIXTURE(Bare, "a device has at most 256 samplers") {
    for (uint32_t count = gpu.GetStatistics().samplers; count < 256; ++count)
        REQUIRE(gpu.GetSampler({.maxLod = float(count) + 0.5f}) != SamplerId());
    CHECK_ERROR(Pass([&] { gpu.GetSampler({.maxLod = 300}); }), Code::LimitExceeded, "at most 256 samplers");
}

TEST_CASE_FIXTURE(Bare, "slots and viewports end where they should") {
    const BufferId buffer = UNWRAP(gpu.CreateBuffer({BufferUsage::Storage | BufferUsage::Vertex, 256}));
    const TextureId image = gpu.Texture({});
    CHECK_ERROR(Pass([&] {
                    gpu.BindStorage(7, {buffer});
                    gpu.BindStorage(8, {buffer});
                }),
                Code::LimitExceeded, "there is no storage slot 8; the last is 7");
    CHECK_ERROR(Pass([&] {
                    gpu.BindVertices(7, {buffer});
                    gpu.BindVertices(8, {buffer});
                }),
                Code::LimitExceeded, "there is no vertex buffer slot 8; the last is 7");
    CHECK_ERROR(Pass([&] { gpu.BindTexture(16, image, gpu.GetSampler()); }), Code::LimitExceeded,
                "there is no texture slot 16; the last is 15");
    CHECK_ERROR(Pass([&] {
                    gpu.SetViewport({0, 0, 16'384, 1});
                    gpu.SetViewport({0, 0, 16'385, 1});
                }),
                Code::LimitExceeded, "a viewport's size and position are limited to 16384");
}

TEST_CASE_FIXTURE(Bare, "a pipeline has at most 8 vertex buffers, with strides of 2,048") {
    const auto create = [&](size_t buffers, uint32_t stride) {
        const std::vector<VertexBufferLayout> layouts(buffers, {stride});
        const VertexAttribute attributes[1] = {};
        return gpu.CreatePipeline({shaders::FlatVert(), shaders::ColorFrag(), layouts, attributes, {{Format::Rgba8}}});
    };
    REQUIRE_OK(create(8, 2048));
    CHECK_ERROR(create(9, 2048), Code::LimitExceeded, "it has more than 8 vertex buffers");
    CHECK_ERROR(create(8, 2052), Code::InvalidArgument, "a stride of at most 2048");
}

TEST_CASE("a shader is at most 16 MiB, with 16 locations and uniform blocks of 16 KiB") {
    constexpr uint32_t kLocation = 30, kOffset = 35;
    const xg::Bytes built = shaders::FlatVert();
    REQUIRE_OK(Pack(Redecorated(built, kOffset, 16, 16'368)));
    CHECK_ERROR(Pack(Redecorated(built, kOffset, 16, 16'372)), Code::LimitExceeded, "16388 bytes; the limit is 16384");
    CHECK_ERROR(Pack(Redecorated(built, kLocation, 0, 16)), Code::LimitExceeded, "uses location 16; the last is 15");

    const std::vector<uint32_t> spirv = Redecorated(built, kLocation, 0, 15);
    const std::string hlsl((16 << 20) - spirv.size() * 4, ' ');
    REQUIRE_OK(Pack(spirv, hlsl));
    CHECK_ERROR(Pack(spirv, hlsl + " "), Code::LimitExceeded, "the shader is larger than 16777216 bytes");
}

TEST_CASE("volumes and indirect draws have limits") {
    test::Gpu gpu("none");
    CHECK_ERROR(gpu.CreateTexture({.kind = TextureKind::Volume, .layers = kMaxVolumeSize + 1}), Code::LimitExceeded,
                "2048");
    gpu.Begin(gpu.Target());
    gpu.BindPipeline(gpu.FlatPipeline());
    gpu.DrawIndirect({}, 65536);
    gpu.EndPass();
    CHECK_ERROR(gpu.EndFrame(), Code::LimitExceeded, "65535 indirect draws");
    gpu.expectedErrors = 1;
}
