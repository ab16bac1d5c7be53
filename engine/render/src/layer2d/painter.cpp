#include "painter.h"

#include <shaders.generated.h>
#include <xg/ecs/world.h>
#include <xg/render/pixel_art.h>
#include <xg/render/renderer.h>

#include <algorithm>

namespace xg::render {
namespace {

/// As <xg/canvas.glsl> declares it.
struct CanvasUniforms {
    Vec2 size;
    float isPremultiplied = 0, unused = 0;
    Vec4 parameters[kCanvasShaderParameters];
};

gpu::PipelineDesc DescribeCanvasPipeline(Bytes fragmentShader, StringView name) {
    static constexpr gpu::VertexBufferLayout kBuffers[] = {{sizeof(BatchVertex)}};
    static constexpr gpu::VertexAttribute kAttributes[] = {
        {0, gpu::VertexFormat::Float2, offsetof(BatchVertex, position)},
        {1, gpu::VertexFormat::Float2, offsetof(BatchVertex, uv)},
        {2, gpu::VertexFormat::Float4, offsetof(BatchVertex, color)},
        {3, gpu::VertexFormat::Float, offsetof(BatchVertex, source)}};
    return {.vertexShader = shaders::Layer2dVert(),
            .fragmentShader = fragmentShader,
            .vertexBuffers = kBuffers,
            .attributes = kAttributes,
            .targets = {{gpu::Format::Rgba8Srgb}},
            .blend = gpu::Blend::Premultiplied,
            .name = name};
}

} // namespace

void CanvasPainter::PreparePipelines(gpu::DeviceRef device) {
    device.PreparePipeline(DescribeCanvasPipeline(shaders::Layer2dFrag(), "2d"));
}

void CanvasPainter::Release() {
    if (!device) return;
    atlas.coverage.Release(device);
    atlas.colors.Release(device);
    plain = {};
    ownShaders.clear();
    device = {};
}

Result<> CanvasPainter::AddPasses(const LayerFrame& frame, AssetLibraryRef library, Span<const PaintJob> jobs) {
    device = frame.device;
    isPixelArt = frame.world != ecs::WorldId() && PixelArt::IsOnIn(ecs::World(frame.world));
    BuildBatches(jobs);
    if (!batcher.indices.empty()) {
        if (!plain) {
            XG_TRY_ASSIGN(const gpu::PipelineId made,
                          device.CreatePipeline(DescribeCanvasPipeline(shaders::Layer2dFrag(), "2d")));
            plain = {device, made};
        }
        XG_TRY_ASSIGN(glyphs, atlas.coverage.Upload(device));
        XG_TRY_ASSIGN(colorGlyphs, atlas.colors.Upload(device));
        vertices = device.Transient(AsBytes(batcher.vertices));
        indices = device.Transient(AsBytes(batcher.indices));
    }
    inputs.clear();
    for (size_t job = 0; job < jobs.size(); ++job)
        AddPass(frame, library, jobs[job], job > 0 ? batchEnds[job - 1] : 0, batchEnds[job]);
    return {};
}

/// A full atlas first sheds the glyphs of earlier frames, and grows only if this frame's own do not fit.
void CanvasPainter::BuildBatches(Span<const PaintJob> jobs) {
    const auto build = [&] {
        batcher.Clear();
        batchEnds.clear();
        for (const PaintJob& job : jobs) {
            batcher.Build(*job.marks, {float(job.width), float(job.height)}, atlas);
            batchEnds.push_back(batcher.batches.size());
        }
    };
    build();
    if (!atlas.IsFull()) return;
    atlas.Reset();
    do {
        build();
    } while (atlas.IsFull() && atlas.Grow());
    if (atlas.IsFull() && !std::exchange(hasOverflowed, true))
        LogWarning("some text is not drawn: the glyphs of one frame do not fit in the largest atlas");
}

void CanvasPainter::AddPass(const LayerFrame& frame, AssetLibraryRef library, const PaintJob& job, size_t first,
                            size_t end) {
    if (first == end && job.color.load == gpu::Load::Keep) return;
    reads.clear();
    // Whatever has been drawn into holds colour times alpha.
    const auto use = [&](AssetRef<Texture> picture, bool& isDrawnInto) {
        if (!picture) return glyphs;
        const gpu::TextureId texture =
            RendererRef(frame.renderer).DeviceTexture(picture == job.name ? AssetRef<Texture>() : picture);
        const Result<gpu::TextureDesc> desc = device.Describe(texture);
        isDrawnInto = desc && desc->renderTarget;
        if (isDrawnInto) reads.push_back(frame.graph.Import(picture.Name(), texture));
        return texture;
    };
    for (const CanvasBatch& batch : Span<const CanvasBatch>(batcher.batches).Slice(first, end - first)) {
        BatchInputs input{plain.Get(), glyphs, glyphs, false};
        if (batch.shading) {
            bool ignored = false;
            input.pipeline = PipelineOf(batch.shading->shader, library);
            input.extra = use(batch.shading->extra, ignored);
        }
        input.picture = use(batch.picture, input.isPremultiplied);
        inputs.push_back(input);
    }
    frame.graph.AddPass({.name = job.name ? "2d target" : "2d", .reads = reads, .colors = {job.color}},
                        [=, this](const PassContext& pass) { Draw(pass, first, end); });
}

/// A shader that is missing or refused is logged, and the engine's is used.
gpu::PipelineId CanvasPainter::PipelineOf(AssetRef<Shader> shader, AssetLibraryRef library) {
    if (!shader) return plain.Get();
    OwnShader& own = ownShaders[shader.id];
    if (!own.source) {
        own.source = library.Request(shader);
        (void)own.source.Wait();
    }
    const ResourceStatus status = own.source.Status();
    if (status.state == ResourceState::Ready && (status.version != own.version || !own.wasTried)) {
        own.pipeline = {device, device.CreatePipeline(DescribeCanvasPipeline(own.source->code, shader.Name()))};
        own.version = status.version;
        own.wasTried = true;
    }
    return own.pipeline ? own.pipeline.Get() : plain.Get();
}

void CanvasPainter::Draw(const PassContext& pass, size_t first, size_t end) const {
    const auto sampler = [&](TextureFilter wanted, gpu::Wrap wrap = gpu::Wrap::Clamp) {
        const gpu::Filter filter = wanted == TextureFilter::Nearest ? gpu::Filter::Nearest : gpu::Filter::Linear;
        return device.GetSampler({filter, filter, filter, wrap, wrap});
    };
    if (first == end) return;
    device.BindVertices(0, vertices);
    device.BindIndices(indices, gpu::IndexType::Uint32);
    device.BindTexture(1, glyphs, sampler(TextureFilter::Linear));
    device.BindTexture(2, colorGlyphs, sampler(TextureFilter::Linear));
    for (size_t index = first; index < end; ++index) {
        const CanvasBatch& batch = batcher.batches[index];
        const BatchInputs& input = inputs[index];
        if (batch.clip.width == 0 || batch.clip.height == 0) continue;
        const TextureFilter filter = isPixelArt ? TextureFilter::Nearest : batch.filter;
        const bool isAsBefore = index > first && batch.shading == batcher.batches[index - 1].shading &&
                                input.isPremultiplied == inputs[index - 1].isPremultiplied;
        if (!isAsBefore) {
            CanvasUniforms uniforms{{float(pass.width), float(pass.height)}, input.isPremultiplied ? 1.0f : 0.0f};
            if (batch.shading) std::ranges::copy(batch.shading->parameters, uniforms.parameters);
            device.BindPipeline(input.pipeline);
            device.SetUniforms(0, uniforms);
            device.BindTexture(3, input.extra,
                               sampler(isPixelArt ? TextureFilter::Nearest : TextureFilter::Linear, gpu::Wrap::Repeat));
        }
        device.SetScissor(batch.clip);
        device.BindTexture(0, input.picture, sampler(filter));
        device.DrawIndexed({.count = batch.indexCount, .first = batch.firstIndex});
    }
}

} // namespace xg::render
