// On the device that draws nothing, which refuses any use of a texture in the wrong state.
#include "test.h"

#include <xg/math/random.h>
#include <xg/render/frame_graph.h>

#include <stdexcept>

using namespace xg;

namespace {

struct Bench {
    gpu::Device device = UNWRAP(gpu::Device::Open({"none"}));
    FrameGraph graph{device};
    gpu::TextureId screen = UNWRAP(device.CreateTexture({.width = 8, .height = 8, .renderTarget = true}));
    GraphTexture output = graph.Import("screen", screen);
    std::string ran;

    GraphTexture Make(StringView name, uint32_t side = 8) {
        return graph.Create({name, gpu::Format::Rgba8, side, side});
    }

    void Add(char name, Span<const GraphTexture> reads, GraphTexture target, gpu::Load load = gpu::Load::Keep) {
        const GraphTexture read = reads.empty() ? GraphTexture() : reads[0];
        graph.AddPass({{&name, 1}, reads, {{target, load}}}, [this, name, read](const PassContext& pass) {
            ran += name;
            if (read != GraphTexture()) CHECK(device.StateOf(pass.Texture(read)) == gpu::TextureState::ShaderRead);
        });
    }

    GraphStatistics Finish() {
        REQUIRE_OK(graph.Execute());
        REQUIRE_OK(device.EndFrame());
        return graph.GetStatistics();
    }

    void Restart() {
        graph.Reset();
        ran.clear();
        output = graph.Import("screen", screen);
    }
};

} // namespace

TEST_CASE_FIXTURE(Bench, "passes run after those they read, whichever was added first") {
    const GraphTexture a = Make("a"), b = Make("b");
    Add('3', {b}, output);
    Add('2', {a}, b);
    Add('1', {}, a);
    Finish();
    CHECK(ran == "123");
}

TEST_CASE_FIXTURE(Bench, "passes whose work is never seen are dropped, and get no memory") {
    const GraphTexture unseen = Make("unseen"), feeds = Make("feeds"), seen = Make("seen");
    Add('a', {}, feeds);
    Add('b', {feeds}, unseen);
    Add('c', {}, seen);
    Add('d', {}, seen, gpu::Load::Clear);
    Add('e', {}, seen);
    Add('f', {seen}, output);
    Add('g', {}, seen);
    const GraphStatistics statistics = Finish();
    CHECK(ran == "def");
    CHECK(statistics.droppedPasses == 4);
    CHECK(device.GetStatistics().textures == 2);
}

TEST_CASE_FIXTURE(Bench, "a chain of targets shares two textures, frame after frame, and frees them when unused") {
    for (int frame = 0; frame < 4; ++frame) {
        const uint64_t allocations = test::AllocationCount();
        GraphTexture latest{};
        for (int step = 0; step < 6; ++step) {
            const GraphTexture before = std::exchange(latest, Make("step"));
            Add('s', {before}, latest);
        }
        Add('o', {latest}, output);
        const GraphStatistics statistics = Finish();
        CHECK(statistics.transientTextures == 6);
        CHECK(statistics.deviceTextures == 2);
        CHECK(device.GetStatistics().textures == 3);
        if (frame == 3) CHECK(test::AllocationCount() == allocations);
        Restart();
    }
    for (int frame = 0; frame < 4; ++frame, Restart()) Finish();
    CHECK(device.GetStatistics().textures == 1);
}

TEST_CASE_FIXTURE(Bench, "barriers come only where a state changes") {
    const GraphTexture a = Make("a");
    Add('1', {}, a);
    Add('2', {}, a);
    Add('3', {a}, output);
    Add('4', {a}, output);
    CHECK(Finish().barriers == 4); // each texture once to be drawn into, and once to be read
    CHECK(device.GetStatistics().frame.barriers == 4);
    CHECK(device.StateOf(screen) == gpu::TextureState::ShaderRead);
}

TEST_CASE_FIXTURE(Bench, "each layer of an array keeps its own pass") {
    const GraphTexture maps = graph.Create({"maps", gpu::Format::Depth16, 8, 8, 1, 2});
    for (const uint32_t layer : {0, 1, 0})
        graph.AddPass({.depth = {maps, gpu::Load::Clear, 1, layer}}, [this, layer](const PassContext& pass) {
            ran += char('0' + layer);
            CHECK(pass.targets.depth == gpu::Format::Depth16);
        });
    Add('r', {maps}, output);
    Finish();
    CHECK(ran == "10r");
}

TEST_CASE_FIXTURE(Bench, "mistakes are named") {
    const GraphTexture a = Make("a"), b = Make("b");
    SUBCASE("a cycle") {
        Add('x', {b}, a);
        Add('y', {a}, b);
        Add('z', {b}, output);
        CHECK_ERROR(graph.Execute(), Code::Cycle, "'x' needs 'y' needs 'x'");
        CHECK(ran.empty());
    }
    SUBCASE("reading what nothing draws") {
        Add('x', {a}, output);
        CHECK_ERROR(graph.Execute(), Code::InvalidState, "pass 'x' reads 'a', which no pass draws");
    }
    SUBCASE("reading the target") {
        Add('x', {a}, a);
        CHECK_ERROR(graph.Execute(), Code::InvalidArgument, "reads 'a' while drawing into it");
    }
    SUBCASE("a texture of an earlier frame") {
        Restart();
        Make("another");
        Add('x', {}, a);
        CHECK_ERROR(graph.Execute(), Code::InvalidHandle, "not of this frame");
    }
    SUBCASE("an undeclared read") {
        graph.AddPass({"x", {}, {{output}}}, [a](const PassContext& pass) { pass.Texture(a); });
        CHECK_ERROR(graph.Execute(), Code::InvalidState, "pass 'x' asked for 'a' without declaring");
    }
    SUBCASE("a pass that throws") {
        graph.AddPass({"x", {}, {{output}}}, [](const PassContext&) { throw std::runtime_error("oops"); });
        CHECK_ERROR(graph.Execute(), Code::Failed, "oops");
    }
    SUBCASE("too many passes") {
        for (int pass = 0; pass <= 1024; ++pass) Add('x', {}, output);
        CHECK_ERROR(graph.Execute(), Code::LimitExceeded, "at most 1024 passes");
    }
    REQUIRE_OK(device.EndFrame());
    Restart();
    Add('k', {}, output);
    Finish();
    CHECK(ran == "k");
}

TEST_CASE_FIXTURE(Bench, "Graphviz shows order, dropped passes and flow, and keeps names as text") {
    const GraphTexture a = Make("a \"b\\"), unseen = Make("unseen");
    Add('y', {a}, output);
    Add('x', {}, a);
    Add('z', {}, unseen);
    Finish();
    const String text = graph.ToGraphviz();
    for (const char* line : {R"(texture1 [label="a \"b\\\n8x8"];)", R"(pass1 [shape=box, label="1. x"];)",
                             R"(label="z", style=dashed)", "pass1 -> texture1;", "texture1 -> pass0;"})
        CHECK_MESSAGE(text.View().Contains(line), text);
}

TEST_CASE_FIXTURE(Bench, "in random graphs every read sees what running all the passes in turn would give it") {
    struct Step {
        uint32_t read, target;
        bool clears;
        uint64_t expected; ///< a hash of the passes behind what it reads
    };
    constexpr uint32_t kTextures = 6;
    for (uint64_t seed = 0; seed < 200; ++seed, Restart()) {
        Random random{seed};
        GraphTexture textures[kTextures] = {output};
        for (uint32_t index = 1; index < kTextures; ++index) textures[index] = Make("t", 8 << random.Below(2));
        const auto drawn = [](const Step& step, uint64_t before, uint32_t index) {
            return Random{(step.clears ? 0 : before) * 3 + step.expected * 5 + index}.Next();
        };

        uint64_t model[kTextures] = {}, actual[kTextures] = {};
        for (uint32_t index = 0; index < 20; ++index) {
            Step step{random.Below(kTextures), random.Below(kTextures), random.Chance(0.3f)};
            const bool reads = step.read != step.target && model[step.read] != 0;
            step.expected = reads ? model[step.read] : 0;
            model[step.target] = drawn(step, model[step.target], index);
            const GraphTexture read = reads ? textures[step.read] : GraphTexture();
            graph.AddPass({"p", {read}, {{textures[step.target], step.clears ? gpu::Load::Clear : gpu::Load::Keep}}},
                          [&, step, read, index](const PassContext& pass) {
                              if (read != GraphTexture()) {
                                  CHECK(actual[step.read] == step.expected);
                                  CHECK(device.StateOf(pass.Texture(read)) == gpu::TextureState::ShaderRead);
                              }
                              actual[step.target] = drawn(step, actual[step.target], index);
                          });
        }
        Finish();
        CHECK(actual[0] == model[0]);
    }
}

TEST_CASE_FIXTURE(Bench, "compute passes are ordered and dropped by the buffers that they use") {
    const auto compute = [&](char name, GraphBuffer read, GraphBuffer written) {
        graph.AddComputePass({.name = {&name, 1}, .bufferReads = {read}, .bufferWrites = {written}},
                             [this, name, written](const PassContext& pass) {
                                 ran += name;
                                 pass.device.BindStorage(0, pass.Buffer(written));
                             });
    };
    const auto make = [&] { return graph.CreateBuffer({"numbers", 64}); };
    const GraphBuffer first = make(), second = make(), third = make(), unread = make();
    graph.AddPass({.name = "draw", .colors = {{output}}, .bufferReads = {third}},
                  [this](const PassContext&) { ran += 'd'; });
    compute('a', {}, first);
    compute('x', first, unread);
    compute('b', first, second);
    compute('c', second, third);
    const gpu::BufferId kept = UNWRAP(device.CreateBuffer({gpu::BufferUsage::Storage, 16}));
    compute('k', {}, graph.ImportBuffer("kept", {kept}));
    CHECK(Finish().droppedPasses == 1);
    CHECK(ran == "abcdk");
    CHECK(device.GetStatistics().buffers == 3); // the third has the memory of the first

    Restart();
    graph.AddPass({.name = "draw", .colors = {{output}}, .bufferReads = {make()}});
    CHECK_ERROR(graph.Execute(), Code::InvalidState, "'numbers', which no pass writes");
}

TEST_CASE_FIXTURE(Bench, "each mip is drawn or computed from the one before, and only if it is read") {
    const GraphTexture chain = graph.Create({.name = "chain", .width = 16, .height = 16, .mips = 4});
    Add('0', {}, chain);
    for (uint32_t mip = 1; mip < 4; ++mip) {
        const GraphTexture larger = graph.Mip(chain, mip - 1), smaller = graph.Mip(chain, mip);
        const auto work = [=, this](const PassContext& pass) {
            ran += std::to_string(mip);
            CHECK(pass.width == 16 >> mip);
            pass.BindTexture(0, larger, device.GetSampler());
            if (mip == 2) pass.BindImage(0, smaller);
        };
        if (mip == 2)
            graph.AddComputePass({.name = "halve", .reads = {larger}, .writes = {smaller}}, work);
        else
            graph.AddPass({.name = "halve", .reads = {larger}, .colors = {{smaller}}}, work);
    }
    graph.AddPass({.name = "show", .reads = {graph.Group({graph.Mip(chain, 2)})}, .colors = {{output}}});
    Finish();
    CHECK(ran == "012");

    Restart();
    const GraphTexture other = graph.Create({.name = "other", .width = 4, .height = 4, .mips = 2});
    Add('x', {other}, graph.Mip(other, 1));
    CHECK_ERROR(graph.Execute(), Code::InvalidArgument, "reads 'other' while drawing into it");
}

TEST_CASE_FIXTURE(Bench, "a history holds what the frame before drew, and goes when it is not asked for") {
    gpu::TextureId read{};
    const auto frame = [&](uint32_t side, bool draws) {
        Restart();
        const GraphHistory history = graph.History({"past", gpu::Format::Rgba8, side, side}, 7);
        CHECK(graph.History({"past", gpu::Format::Rgba8, side, side}, 7).current == history.current);
        graph.AddPass({.name = "blend", .reads = {history.previous}, .colors = {{draws ? history.current : output}}},
                      [&read, history](const PassContext& pass) { read = pass.Texture(history.previous); });
        Finish();
        return history.isValid;
    };
    CHECK(!frame(8, true));
    const gpu::TextureId readFirst = read;
    CHECK(frame(8, true));
    CHECK(read != readFirst);
    CHECK(frame(8, false));
    CHECK(read == readFirst);
    CHECK(!frame(8, true));
    CHECK(!frame(4, true));
    CHECK(device.GetStatistics().textures == 3);
    Restart();
    Finish();
    CHECK(device.GetStatistics().textures == 1);
}

TEST_CASE_FIXTURE(Bench, "a name finds what was last shared under it, until the graph is reset") {
    const GraphTexture second = Make("second");
    graph.Share("thing", Make("first"));
    graph.Share("thing", second);
    CHECK(graph.FindTexture("thing") == second);
    CHECK(graph.FindBuffer("thing") == GraphBuffer());
    Restart();
    CHECK(graph.FindTexture("thing") == GraphTexture());
}
