#include "frame/compositor.h"

#include <algorithm>
#include <cstring>

namespace xg::render {

Compositor::~Compositor() {
    for (Entry& layer : layers) Destroy(layer);
}

Result<LayerId> Compositor::Add(const LayerDesc& desc, const LayerTable& table) {
    Entry layer{LayerId{++layersAdded}, desc.name, desc.space, desc.order, desc.opacity};
    std::memcpy(&layer.table, &table, Min<size_t>(table.size, sizeof(LayerTable)));
    if (!layer.table.addPasses || Find(desc.name) != LayerId()) {
        Destroy(layer);
        return layer.table.addPasses ? Fail(Code::AlreadyExists, "there is already a layer named '{}'", layer.name)
                                     : Fail(Code::InvalidArgument, "layer '{}' has no addPasses", layer.name);
    }
    const auto above =
        std::find_if(layers.begin(), layers.end(), [&](const Entry& other) { return other.order > desc.order; });
    return layers.insert(above, std::move(layer))->id;
}

Result<Compositor::Entry*> Compositor::Lookup(LayerId id) {
    for (Entry& layer : layers)
        if (layer.id == id) return &layer;
    return Fail(Code::InvalidHandle, "the renderer has no such layer");
}

Result<> Compositor::Remove(LayerId id) {
    XG_TRY_ASSIGN(Entry * layer, Lookup(id));
    Entry removed = std::move(*layer);
    layers.erase(layers.begin() + (layer - layers.data()));
    Destroy(removed);
    return {};
}

LayerId Compositor::Find(StringView name) const {
    for (const Entry& layer : layers)
        if (layer.name.View() == name) return layer.id;
    return {};
}

bool Compositor::Shows(StringView name, int32_t order) const {
    return std::ranges::any_of(layers, [&](const Entry& layer) {
        return layer.name.View() == name && layer.order == order && layer.opacity > 0 && !layer.failed;
    });
}

Result<> Compositor::SetOpacity(LayerId id, float opacity) {
    XG_TRY_ASSIGN(Entry * layer, Lookup(id));
    layer->opacity = opacity;
    return {};
}

void Compositor::AddPasses(LayerSpace space, LayerFrame& frame, const PostProcess& post) {
    for (Entry& layer : layers) {
        if (layer.space != space || layer.failed || !(layer.opacity > 0)) continue;
        // Blending is associative, so at full opacity a layer can draw straight over those below.
        if (layer.opacity >= 1) {
            Run(layer, frame);
            continue;
        }
        const gpu::Format format = frame.targets.colors[0];
        LayerFrame alone = frame;
        alone.color = frame.graph.Create({layer.name, format, frame.width, frame.height, frame.targets.samples});
        frame.graph.AddPass({.name = "clear", .colors = {{alone.color, gpu::Load::Clear}}});
        Run(layer, alone);
        if (frame.targets.samples > 1) alone.color = post.Resolve({alone.color, frame.width, frame.height}, format);
        post.Composite("composite", alone.color, layer.opacity,
                       {.color = {frame.color}, .blend = gpu::Blend::Premultiplied});
    }
}

void Compositor::Run(Entry& layer, LayerFrame& frame) {
    LayerFrame own = frame;
    Code code = Code::Ok;
    if (!layer.attachedTo) {
        layer.attachedTo = frame.device;
        if (layer.table.attach) code = layer.table.attach(layer.table.self, frame.device.Id());
    }
    if (code == Code::Ok) code = layer.table.addPasses(layer.table.self, &own);
    if (code == Code::Ok) frame.color = own.color;
    layer.failed = code != Code::Ok;
    if (layer.failed && code != Code::DeviceLost) LogError("layer '{}' is hidden: {}", layer.name, xg_error_message());
}

void Compositor::PreparePipelines(gpu::DeviceRef device, const gpu::TargetLayout& sceneTargets) {
    for (Entry& layer : layers) {
        const gpu::TargetLayout& targets = layer.space == LayerSpace::Scene ? sceneTargets : kScreenTargets;
        if (std::exchange(layer.preparedFor, targets) != targets && layer.table.preparePipelines)
            layer.table.preparePipelines(layer.table.self, device.Id(), &targets);
    }
}

void Compositor::DetachAll() {
    for (Entry& layer : layers) Detach(layer);
}

void Compositor::Detach(Entry& layer) {
    if (layer.attachedTo && layer.table.detach) layer.table.detach(layer.table.self, layer.attachedTo.Id());
    layer.attachedTo = {};
    layer.preparedFor = {};
    layer.failed = false; // it gets another try on the next device
}

void Compositor::Destroy(Entry& layer) {
    Detach(layer);
    if (layer.table.destroy) layer.table.destroy(layer.table.self);
}

} // namespace xg::render
