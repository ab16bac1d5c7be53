// Draws a canvas's marks: on the screen, or into textures.
#pragma once

#include "batcher.h"
#include "resources/held.h"

#include <unordered_map>

namespace xg::render {

/// Marks, and where they go.
struct PaintJob {
    const Marks* marks; ///< valid until the frame's passes have run
    GraphColor color;
    uint32_t width, height;
    AssetRef<Texture> name; ///< of a target, which cannot show itself
};

class CanvasPainter {
public:
    CanvasPainter() = default;
    CanvasPainter(const CanvasPainter&) = delete;
    CanvasPainter& operator=(const CanvasPainter&) = delete;
    ~CanvasPainter() { Release(); }

    static void PreparePipelines(gpu::DeviceRef device);

    /// Adds a pass for each job. Once a frame at most.
    Result<> AddPasses(const LayerFrame& frame, AssetLibraryRef library, Span<const PaintJob> jobs);
    /// Frees all that is on the device.
    void Release();

private:
    struct OwnShader {
        Handle<const Shader> source;
        uint32_t version = 0;
        bool wasTried = false;
        Held<gpu::PipelineId> pipeline;
    };
    /// What one batch binds.
    struct BatchInputs {
        gpu::PipelineId pipeline;
        gpu::TextureId picture, extra;
        bool isPremultiplied;
    };

    void BuildBatches(Span<const PaintJob> jobs);
    void AddPass(const LayerFrame& frame, AssetLibraryRef library, const PaintJob& job, size_t first, size_t end);
    gpu::PipelineId PipelineOf(AssetRef<Shader> shader, AssetLibraryRef library);
    void Draw(const PassContext& pass, size_t first, size_t end) const;

    Batcher batcher;
    std::vector<size_t> batchEnds; ///< one for each job
    GlyphAtlas atlas;
    bool hasOverflowed = false;
    bool isPixelArt = false;

    gpu::DeviceRef device;
    Held<gpu::PipelineId> plain;
    std::unordered_map<AssetId, OwnShader> ownShaders;
    gpu::TextureId glyphs{}, colorGlyphs{};
    gpu::BufferRange vertices, indices;
    std::vector<BatchInputs> inputs; ///< one for each batch
    std::vector<GraphTexture> reads;
};

} // namespace xg::render
