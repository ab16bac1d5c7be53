// Compute shaders, what they write, indirect work, and the queries of a device.
#include "fixture.h"

#include <vector>

using namespace test;

namespace {

BufferId StorageOf(const Gpu& gpu, xg::Bytes data, uint32_t size = 0, BufferUsage more = {}) {
    return UNWRAP(gpu.CreateBuffer({BufferUsage::Storage | more, size, data}));
}

PipelineId ComputePipeline(const Gpu& gpu, xg::Bytes shader) {
    return UNWRAP(gpu.CreatePipeline({.computeShader = shader}));
}

template <class T>
std::vector<T> ContentsOf(const Gpu& gpu, BufferRange range) {
    const xg::Array<uint8_t> bytes = UNWRAP(gpu.ReadBuffer(range));
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

/// An Indirect buffer that a compute shader has filled.
BufferId ComputedArguments(const Gpu& gpu, xg::Bytes words) {
    const auto size = static_cast<uint32_t>(words.size());
    const BufferId arguments = StorageOf(gpu, {}, size, BufferUsage::Indirect);
    gpu.BeginCompute("arguments");
    gpu.BindPipeline(ComputePipeline(gpu, shaders::CopyWordsComp()));
    gpu.BindStorage(0, gpu.Transient(words));
    gpu.BindStorage(1, {arguments});
    gpu.Dispatch({size / 4});
    gpu.EndPass();
    return arguments;
}

} // namespace

CONFORMANCE("a dispatch sees updates and earlier dispatches, and its size may come from a buffer") {
    const float ramp[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const BufferId first = StorageOf(gpu, {}, sizeof ramp), second = StorageOf(gpu, {}, sizeof ramp);
    const DispatchSize sizes[] = {{9}, {1}};
    const BufferId size = ComputedArguments(gpu, BytesOf(sizes));
    gpu.Update(first, 0, BytesOf(ramp));
    gpu.BeginCompute("squares");
    gpu.BindPipeline(ComputePipeline(gpu, shaders::SquaresComp()));
    gpu.SetUniforms(0, Values{});
    gpu.BindStorage(1, {first});
    gpu.BindStorage(6, {second});
    gpu.Dispatch({2});
    gpu.BindStorage(1, {second});
    gpu.BindStorage(6, {first});
    gpu.DispatchIndirect({size, sizeof(DispatchSize)});
    gpu.EndPass();
    CHECK(ContentsOf<float>(gpu, {second}) == std::vector<float>{1, 2, 5, 10, 17, 26, 37, 50});
    CHECK(ContentsOf<float>(gpu, {first}) == std::vector<float>{2, 5, 26, 101, 4, 5, 6, 7});
    CHECK(ContentsOf<float>(gpu, {first, 8, 4}) == std::vector<float>{26});
    REQUIRE_OK(gpu.EndFrame());
    CHECK(gpu.GetStatistics().frame.dispatches == 3);
}

CONFORMANCE("atomics and barriers work where the device says so, and are refused elsewhere") {
    const xg::Result<PipelineId> count = gpu.CreatePipeline({.computeShader = shaders::CountComp()});
    REQUIRE(static_cast<bool>(count) == gpu.Abilities().computeAtomics);
    CHECK((XG_WINDOWS || count));
    if (!count) return;
    const uint32_t start[] = {5};
    const BufferId total = StorageOf(gpu, BytesOf(start));
    gpu.BeginCompute();
    gpu.BindPipeline(*count);
    gpu.BindStorage(0, {total});
    gpu.Dispatch({3, 2});
    gpu.Dispatch({1});
    gpu.EndPass();
    CHECK(ContentsOf<uint32_t>(gpu, {total})[0] == 5 + 7 * 64);
}

CONFORMANCE("compute reads one mip while it writes the next") {
    const TextureId chain = gpu.Texture({.width = 8, .height = 8, .mips = 3, .renderTarget = true, .writable = true});
    gpu.Transition(chain, TextureState::RenderTarget, {0, 1});
    gpu.Begin(chain, kRed);
    gpu.EndPass();
    const BufferId ran = StorageOf(gpu, {}, 4);
    for (uint32_t mip = 1; mip < 3; ++mip) {
        gpu.Transition(chain, TextureState::ShaderRead, {mip - 1, 1});
        gpu.Transition(chain, TextureState::ShaderWrite, {mip, 1});
        gpu.BeginCompute();
        gpu.BindPipeline(ComputePipeline(gpu, shaders::SwapImageComp()));
        gpu.BindTexture(2, chain, gpu.GetSampler(kNearest), {mip - 1, 1});
        gpu.BindImage(2, chain, mip);
        gpu.BindStorage(2, {ran});
        gpu.Dispatch({8U >> mip, 8U >> mip});
        gpu.EndPass();
    }
    CHECK(gpu.Look(chain, {.mip = 2}).Text() == "RR RR");
    gpu.Transition(chain, TextureState::ShaderRead);
    CHECK(gpu.Sample(shaders::SampleFlatFrag(), chain, kNearest, {{}, {1, 1, 0, 1}}).Text() == "BBBB BBBB BBBB BBBB");
    CHECK(ContentsOf<uint32_t>(gpu, {ran})[0] == 7);
}

CONFORMANCE("compute writes every slice of a volume, an array or a cube") {
    for (const TextureKind kind : {TextureKind::Volume, TextureKind::Array, TextureKind::Cube}) {
        const TextureId texture = gpu.Texture({.width = 2, .height = 2, .kind = kind, .layers = 6, .writable = true});
        gpu.Transition(texture, TextureState::ShaderWrite);
        gpu.BeginCompute();
        gpu.BindPipeline(
            ComputePipeline(gpu, kind == TextureKind::Volume ? shaders::FillVolumeComp() : shaders::FillLayersComp()));
        gpu.BindImage(0, texture);
        gpu.Dispatch({2, 2, 6});
        gpu.EndPass();
        CHECK(gpu.Look(texture, {.layer = 0}).Text() == "RR RR");
        CHECK(gpu.Look(texture, {.layer = 1}).Text() == "GG GG");
        CHECK(gpu.Look(texture, {.layer = 5}).Text() == "BB BB");
    }
}

CONFORMANCE("indirect draws take computed arguments, offsets and all") {
    float ramp[8];
    for (int i = 0; i < 8; ++i) ramp[i] = static_cast<float>(i + 1) / 8;
    const BufferId values = StorageOf(gpu, BytesOf(ramp), 0, BufferUsage::Vertex);
    const DrawArguments plain[] = {{8, 8}, {2, 2, 1, 3}, {0}, {1, 1, 7, 1}};
    const IndexedDrawArguments indexed[] = {{1, 1, 2, 5, 6}};
    const uint16_t indices[] = {0, 0, 1, 0};
    const BufferId plainArguments = ComputedArguments(gpu, BytesOf(plain));
    const TextureId target = gpu.Target(8);
    gpu.Begin(target);
    gpu.BindPipeline(
        UNWRAP(gpu.CreatePipeline({.vertexShader = shaders::IndicesVert(),
                                   .fragmentShader = shaders::ColorFrag(),
                                   .vertexBuffers = {{4}, {4, true}},
                                   .attributes = {{0, VertexFormat::Float}, {3, VertexFormat::Float, 0, 1}},
                                   .targets = {{Format::Rgba8}},
                                   .topology = Topology::Points})));
    gpu.BindVertices(0, {values});
    gpu.BindVertices(1, {values});
    gpu.BindStorage(0, {values});
    gpu.BindIndices({UNWRAP(gpu.CreateBuffer({.usage = BufferUsage::Index, .data = BytesOf(indices)}))},
                    IndexType::Uint16);
    gpu.DrawIndirect({plainArguments, sizeof(DrawArguments)}, 3);
    gpu.DrawIndexedIndirect(gpu.Transient(BytesOf(indexed)));
    gpu.Draw({.count = 1, .first = 4});
    gpu.EndPass();

    const Picture picture = gpu.Look(target);
    CHECK(picture.Text() == "....?... .......? ........ .??..... .??..... ........ ......?. ........");
    for (const auto& [x, y] : {std::pair{4U, 0U}, {7, 1}, {1, 3}, {2, 4}, {6, 6}})
        CHECK(picture.At(x, y) == Pixel(Color{ramp[x], ramp[y], ramp[y], 1}));
}

CONFORMANCE("each pass is timed, a frame late or on demand") {
    REQUIRE(gpu.Abilities().timestamps);
    const TextureId target = gpu.Target(256);
    const PipelineId pipeline = gpu.FlatPipeline();
    const auto frame = [&](xg::StringView name) {
        gpu.BeginPass({.colors = {{target}}, .name = name});
        gpu.BindPipeline(pipeline);
        gpu.DrawBox(kRed);
        gpu.EndPass();
        const uint32_t words[] = {1};
        ComputedArguments(gpu, BytesOf(words));
        REQUIRE_OK(gpu.EndFrame());
    };
    frame("untimed");
    CHECK(gpu.PassTimes(true).empty());
    gpu.TimePasses(true);
    for (const char* name : {"first", "second", "third"}) frame(name);
    REQUIRE(gpu.PassTimes().size() == 2);
    CHECK(gpu.PassTimes()[0].name == "second");
    const xg::Span<const PassTime> times = gpu.PassTimes(true);
    REQUIRE(times.size() == 2);
    CHECK(times[0].name == "third");
    CHECK(times[1].name == "arguments");
    CHECK((times[0].milliseconds > 0 && times[0].milliseconds < 60'000));
}

CONFORMANCE("a device says what it can do, and how much memory it holds") {
    const DeviceAbilities can = gpu.Abilities();
    CHECK((can.compute && can.indirectDraws && can.compressedTextures && can.volumes && can.cubeArrays));
    CHECK((can.mipStates && can.stencil && can.depthResolve));
    CHECK((can.maxTextureSize >= 4096 && can.maxVolumeSize >= 256 && can.maxStorageBytes >= 1 << 27));
    CHECK((can.maxGroupThreads >= 128 && can.maxGroups >= 65535 && can.maxSharedBytes >= 16384));

    const TextureId texture = gpu.Texture({.format = Format::Bc7, .width = 64, .height = 64, .mips = 2});
    const BufferId buffer = StorageOf(gpu, {}, 1000);
    const DeviceMemory memory = gpu.MemoryUse();
    CHECK(memory.textures == 64 * 64 + 32 * 32);
    CHECK(memory.buffers == 1000);
    CHECK((memory.staging > 0 && memory.used > 0));
    gpu.Destroy(texture);
    gpu.Destroy(buffer);
    CHECK(gpu.MemoryUse().textures + gpu.MemoryUse().buffers == 0);
}

TEST_CASE("wrong uses of compute and indirect work are refused") {
    Gpu gpu("none");
    const auto refuses = [&](Code code, const char* why, auto misuse) {
        gpu.BeginCompute("work");
        misuse();
        gpu.EndPass();
        CHECK_ERROR(gpu.EndFrame(), code, why);
        gpu.expectedErrors = gpu.GetStatistics().validationErrors;
    };
    const BufferId buffer = StorageOf(gpu, {}, 512), arguments = StorageOf(gpu, {}, 8, BufferUsage::Indirect);
    const auto copy = [&](BufferRange from, BufferRange to, DispatchSize groups = {}) {
        gpu.BindPipeline(ComputePipeline(gpu, shaders::CopyWordsComp()));
        gpu.BindStorage(0, from);
        gpu.BindStorage(1, to);
        gpu.Dispatch(groups);
    };
    const TextureId array = gpu.Texture({.kind = TextureKind::Array, .writable = true});
    refuses(Code::InvalidState, "not in the state ShaderWrite", [&] { gpu.BindImage(0, array); });
    gpu.Transition(array, TextureState::ShaderWrite);
    refuses(Code::InvalidArgument, "kind and format", [&] {
        gpu.BindPipeline(ComputePipeline(gpu, shaders::FillVolumeComp()));
        gpu.BindImage(0, array);
        gpu.Dispatch({});
    });
    refuses(Code::InvalidArgument, "reads it elsewhere", [&] { copy({buffer}, {buffer, 256}); });
    refuses(Code::InvalidArgument, "transient", [&] { copy({buffer}, gpu.Transient({})); });
    refuses(Code::LimitExceeded, "65535 groups", [&] { copy({buffer}, {arguments}, {1, 65536}); });
    refuses(Code::InvalidArgument, "12 bytes of indirect", [&] { gpu.DispatchIndirect({arguments}); });
    refuses(Code::InvalidArgument, "this usage", [&] { gpu.DispatchIndirect({buffer}); });
    refuses(Code::InvalidArgument, "both for compute", [&] { gpu.BindPipeline(gpu.FlatPipeline()); });
    refuses(Code::InvalidState, "not allowed in compute pass", [&] { gpu.Draw({3}); });

    CHECK_ERROR(gpu.CreatePipeline({.computeShader = shaders::RefusedImageComp()}), Code::Unsupported, "writeonly");
    CHECK_ERROR(gpu.CreatePipeline({.computeShader = shaders::ColorFrag()}), Code::InvalidArgument, "wrong stages");
    CHECK_ERROR(gpu.CreateTexture({.format = Format::Rgba8Srgb, .writable = true}), Code::InvalidArgument, "sRGB");
}
