// What passes share: resources by name, and textures from one frame to the next.
#include "graph/graph.h"

#include <algorithm>

namespace xg::render {

void Graph::Share(StringView name, uint64_t handle, bool isBuffer) { shared.push_back({Keep(name), handle, isBuffer}); }

uint64_t Graph::FindShared(StringView name, bool isBuffer) const {
    const auto latest = std::find_if(shared.rbegin(), shared.rend(), [&](const Shared& entry) {
        return entry.isBuffer == isBuffer && View(entry.name) == name;
    });
    return latest == shared.rend() ? 0 : latest->handle;
}

/// Zeros, ready to be read.
Result<gpu::TextureId> Graph::MakeBlank(const Shape& shape, StringView name) const {
    if (shape.samples > 1) return Fail(Code::InvalidArgument, "history '{}' cannot be multisampled", name);
    XG_TRY_ASSIGN(const gpu::TextureId texture, MakeTexture(shape, name));
    const bool isVolume = shape.kind == gpu::TextureKind::Volume;
    device.Transition(texture, isVolume ? gpu::TextureState::ShaderRead : gpu::TextureState::RenderTarget);
    std::vector<uint8_t> zeros;
    for (uint32_t mip = 0; mip < shape.mips; ++mip) {
        if (isVolume)
            zeros.resize(
                gpu::PackedBytes(shape.format, gpu::MipSize(shape.width, mip), gpu::MipSize(shape.height, mip)));
        for (uint32_t layer = 0; layer < (isVolume ? gpu::MipSize(shape.layers, mip) : shape.layers); ++layer) {
            if (isVolume) {
                device.Update(texture, {.mip = mip, .layer = layer}, zeros);
                continue;
            }
            gpu::PassDesc clear{.name = "clear"};
            if (gpu::IsDepth(shape.format))
                clear.depth = {.texture = texture, .clear = 0, .mip = mip, .layer = layer};
            else
                clear.colors[0] = {.texture = texture, .mip = mip, .layer = layer};
            device.BeginPass(clear);
            device.EndPass();
        }
    }
    device.Transition(texture, gpu::TextureState::ShaderRead);
    return texture;
}

GraphHistory Graph::History(const GraphTextureDesc& desc, uint64_t owner) {
    if (executed) {
        (void)Refuse(Fail(Code::InvalidState, "'{}' was made after Execute", desc.name));
        return {};
    }
    const Shape shape = Shape::Of(desc);
    auto kept = std::ranges::find_if(histories, [&](const KeptHistory& each) {
        return each.owner == owner && each.shape == shape && each.name.View() == desc.name;
    });
    if (kept == histories.end()) {
        const Result<gpu::TextureId> first = MakeBlank(shape, desc.name);
        const Result<gpu::TextureId> second = MakeBlank(shape, desc.name);
        if (!first || !second) {
            if (first) device.Destroy(*first);
            if (second) device.Destroy(*second);
            (void)Refuse(first ? second.GetError() : first.GetError());
            return {};
        }
        kept = histories.insert(kept, {desc.name, owner, shape, *first, *second});
    }
    if (std::exchange(kept->askedInEpoch, epoch) != epoch)
        kept->handles = {Import(desc.name, kept->previous), Import(desc.name, kept->current),
                         kept->drawnInRun != 0 && kept->drawnInRun == runs};
    return kept->handles;
}

/// After the passes have run.
void Graph::AgeHistories() {
    std::erase_if(histories, [this](KeptHistory& kept) {
        if (kept.askedInEpoch != epoch) {
            device.Destroy(kept.previous);
            device.Destroy(kept.current);
            return true;
        }
        const uint32_t current = IndexOf(kept.handles.current);
        if (std::ranges::any_of(uses, [&](const Use& use) { return use.resource == current && use.Writes(); })) {
            std::swap(kept.previous, kept.current);
            kept.drawnInRun = runs;
        }
        return false;
    });
}

} // namespace xg::render
