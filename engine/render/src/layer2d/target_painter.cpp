#include "target_painter.h"

#include <algorithm>

namespace xg::render {

void TargetPainter::AddPasses(const LayerFrame& frame, DeviceAssets& assets, std::vector<GraphTexture>& drawn) {
    paintings.clear();
    Drawing* drawing = DrawingOf(frame.world);
    if (!drawing) return;
    std::erase_if(textures, [&](const auto& entry) { return !drawing->targets.contains(entry.first); });
    for (const auto& [name, target] : drawing->targets) {
        const gpu::TextureId texture = assets.Target(AssetRef<Texture>(name), target.width, target.height);
        const bool isNew = std::exchange(textures[name], texture) != texture;
        const auto isBase = [&](const Painting& painting) { return painting.marks == target.base.marks; };
        if (isNew && target.base.marks && std::ranges::none_of(drawing->unpainted, isBase))
            paintings.push_back(target.base);
    }
    std::ranges::move(drawing->unpainted, std::back_inserter(paintings));
    drawing->unpainted.clear();

    jobs.clear();
    for (const Painting& painting : paintings) {
        const gpu::TextureId texture = textures[painting.target.id];
        if (texture == gpu::TextureId()) continue;
        GraphColor color{frame.graph.Import(painting.target.Name(), texture)};
        if (painting.clear) {
            const auto [r, g, b, a] = *painting.clear;
            color = {color.texture, gpu::Load::Clear, {r * a, g * a, b * a, a}};
        }
        const CanvasTarget& target = drawing->targets[painting.target.id];
        jobs.push_back({painting.marks.get(), color, target.width, target.height, painting.target});
        if (std::ranges::count(drawn, color.texture) == 0) drawn.push_back(color.texture);
    }
    if (jobs.empty()) return;
    const Result<> added = painter.AddPasses(frame, drawing->library, jobs);
    if (!added && added.GetCode() != Code::DeviceLost)
        LogError("the canvas's targets are not drawn: {}", added.Message());
}

} // namespace xg::render
