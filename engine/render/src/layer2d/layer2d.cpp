#include "layer2d.h"

#include "painter.h"

#include <xg/ecs/world.h>

namespace xg::render {
namespace {

class Layer2D : public Layer {
public:
    explicit Layer2D(CanvasId shown) : canvas(shown) {}

    void PreparePipelines(gpu::DeviceRef device, const gpu::TargetLayout&) override {
        CanvasPainter::PreparePipelines(device);
    }
    void Detach(gpu::DeviceRef) override { painter.Release(); }

    Result<> AddPasses(LayerFrame& frame) override {
        const Drawing* drawing = canvas != CanvasId() ? Drawings::Find(canvas) : DrawingOf(frame.world);
        if (!drawing) return {};
        const Marks* marks = drawing->openTargets.empty() ? drawing : &drawing->openTargets.front().outer;
        if (marks->commands.empty()) return {};
        return painter.AddPasses(frame, drawing->library, {{marks, {frame.color}, frame.width, frame.height}});
    }

private:
    const CanvasId canvas;
    CanvasPainter painter;
};

} // namespace

Drawing* DrawingOf(ecs::WorldId world) {
    const Canvas* canvas = world != ecs::WorldId() ? ecs::World(world).Find<Canvas>() : nullptr;
    return canvas ? Drawings::Find(canvas->Id()) : nullptr;
}

std::unique_ptr<Layer> MakeLayer2D(CanvasId canvas) { return std::make_unique<Layer2D>(canvas); }

} // namespace xg::render
