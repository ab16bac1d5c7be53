#include "target_painter.h"

#include <algorithm>

namespace xg::render {
namespace {

/// Leaves most of a frame's passes to the rest of it. What does not fit waits for the next frame.
constexpr size_t kMostTargetPasses = 256;

void TakePaintings(std::deque<Painting>& from, std::vector<Painting>& to) {
    for (size_t passes = 0; !from.empty(); from.pop_front()) {
        Painting& next = from.front();
        const bool sharesAPass = !to.empty() && to.back().target == next.target && !next.clear;
        if (!sharesAPass && ++passes > kMostTargetPasses) return;
        to.push_back(std::move(next));
    }
}

} // namespace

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
            drawing->unpainted.push_front(target.base);
    }
    TakePaintings(drawing->unpainted, paintings);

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
