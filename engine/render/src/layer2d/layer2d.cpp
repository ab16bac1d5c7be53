#include "layer2d.h"

#include "batcher.h"

#include <shaders.generated.h>
#include <xg/base/log.h>
#include <xg/ecs/world.h>
#include <xg/render/pixel_art.h>
#include <xg/render/renderer.h>

namespace xg::render {
namespace {

class Layer2D : public Layer {
public:
    explicit Layer2D(CanvasId shown) : canvas(shown) {}

    void Detach(gpu::DeviceRef device) override {
        atlas.coverage.Release(device);
        atlas.colors.Release(device);
        device.Destroy(std::exchange(pipeline, {}));
    }

    Result<> AddPasses(LayerFrame& frame) override {
        const Drawing* drawing = FindDrawing(frame.world);
        if (!drawing || drawing->commands.empty()) return {};
        BuildBatches(*drawing, {float(frame.width), float(frame.height)});
        if (batcher.indices.empty()) return {};

        XG_TRY(PreparePipeline(frame));
        XG_TRY_ASSIGN(glyphs, atlas.coverage.Upload(frame.device));
        XG_TRY_ASSIGN(colorGlyphs, atlas.colors.Upload(frame.device));
        isPixelArt = frame.world != ecs::WorldId() && PixelArt::IsOnIn(ecs::World(frame.world));
        pictures.clear();
        reads.clear();
        for (const CanvasBatch& batch : batcher.batches) {
            pictures.push_back(batch.picture ? RendererRef(frame.renderer).DeviceTexture(batch.picture) : glyphs);
            if (const Result<gpu::TextureDesc> desc = frame.device.Describe(pictures.back());
                desc && desc->renderTarget)
                reads.push_back(frame.graph.Import(batch.picture.Name(), pictures.back()));
        }
        frame.graph.AddPass({.name = "2d", .reads = reads, .colors = {{frame.color}}},
                            [this](const PassContext& pass) { Draw(pass); });
        return {};
    }

private:
    const Drawing* FindDrawing(ecs::WorldId world) const {
        if (canvas != CanvasId() || world == ecs::WorldId()) return Drawings::Find(canvas);
        const Canvas* resource = ecs::World(world).Find<Canvas>();
        return resource ? Drawings::Find(resource->Id()) : nullptr;
    }

    /// A full atlas first sheds the glyphs of earlier frames, and grows only if this frame's own do not fit.
    void BuildBatches(const Drawing& drawing, Vec2 screenSize) {
        batcher.Build(drawing, screenSize, atlas);
        if (!atlas.IsFull()) return;
        atlas.Reset();
        do {
            batcher.Build(drawing, screenSize, atlas);
        } while (atlas.IsFull() && atlas.Grow());
        if (atlas.IsFull() && !std::exchange(hasOverflowed, true))
            LogWarning("some text is not drawn: the glyphs of one frame do not fit in the largest atlas");
    }

    Result<> PreparePipeline(const LayerFrame& frame) {
        if (pipeline != gpu::PipelineId() && targets == frame.targets) return {};
        frame.device.Destroy(std::exchange(pipeline, {}));
        targets = frame.targets;
        constexpr gpu::VertexBufferLayout kBuffers[] = {{sizeof(BatchVertex)}};
        constexpr gpu::VertexAttribute kAttributes[] = {{0, gpu::VertexFormat::Float2, offsetof(BatchVertex, position)},
                                                        {1, gpu::VertexFormat::Float2, offsetof(BatchVertex, uv)},
                                                        {2, gpu::VertexFormat::Float4, offsetof(BatchVertex, color)},
                                                        {3, gpu::VertexFormat::Float, offsetof(BatchVertex, source)}};
        XG_TRY_ASSIGN(pipeline, frame.device.CreatePipeline({.vertexShader = shaders::Layer2dVert(),
                                                             .fragmentShader = shaders::Layer2dFrag(),
                                                             .vertexBuffers = kBuffers,
                                                             .attributes = kAttributes,
                                                             .targets = targets,
                                                             .blend = gpu::Blend::Premultiplied,
                                                             .name = "2d"}));
        return {};
    }

    void Draw(const PassContext& pass) const {
        const gpu::DeviceRef device = pass.device;
        const auto sampler = [&](TextureFilter wanted) {
            const gpu::Filter filter = wanted == TextureFilter::Nearest ? gpu::Filter::Nearest : gpu::Filter::Linear;
            return device.GetSampler({filter, filter, filter, gpu::Wrap::Clamp, gpu::Wrap::Clamp});
        };
        device.BindPipeline(pipeline);
        device.SetUniforms(0, Vec4{float(pass.width), float(pass.height)});
        device.BindVertices(0, device.Transient(AsBytes(batcher.vertices)));
        device.BindIndices(device.Transient(AsBytes(batcher.indices)), gpu::IndexType::Uint32);
        device.BindTexture(1, glyphs, sampler(TextureFilter::Linear));
        device.BindTexture(2, colorGlyphs, sampler(TextureFilter::Linear));
        for (size_t index = 0; index < pictures.size(); ++index) {
            const CanvasBatch& batch = batcher.batches[index];
            if (batch.indexCount == 0 || batch.clip.width == 0 || batch.clip.height == 0) continue;
            device.SetScissor(batch.clip);
            device.BindTexture(0, pictures[index], sampler(isPixelArt ? TextureFilter::Nearest : batch.filter));
            device.DrawIndexed({.count = batch.indexCount, .first = batch.firstIndex});
        }
    }

    const CanvasId canvas;
    Batcher batcher;
    GlyphAtlas atlas;
    bool hasOverflowed = false;
    bool isPixelArt = false;

    gpu::PipelineId pipeline{};
    gpu::TargetLayout targets;
    gpu::TextureId glyphs{}, colorGlyphs{};
    std::vector<gpu::TextureId> pictures; ///< one for each batch
    std::vector<GraphTexture> reads;
};

} // namespace

std::unique_ptr<Layer> MakeLayer2D(CanvasId canvas) { return std::make_unique<Layer2D>(canvas); }

} // namespace xg::render
