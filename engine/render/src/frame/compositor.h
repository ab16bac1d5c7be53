#pragma once

#include "frame/post_process.h"

#include <xg/render/layer.h>

#include <vector>

namespace xg::render {

/// Owns a renderer's layers, and blends each over those below it by alpha.
class Compositor {
public:
    Compositor() = default;
    ~Compositor();
    Compositor(const Compositor&) = delete;
    Compositor& operator=(const Compositor&) = delete;

    Result<LayerId> Add(const LayerDesc& desc, const LayerTable& table);
    Result<> Remove(LayerId id);
    LayerId Find(StringView name) const;
    /// Whether a layer of this name and order is there, and will be drawn.
    bool Shows(StringView name, int32_t order) const;
    Result<> SetOpacity(LayerId id, float opacity);

    /// Leaves the result in frame.color.
    void AddPasses(LayerSpace space, LayerFrame& frame, const PostProcess& post);
    /// Asks each layer that has not been asked for this device and these targets.
    void PreparePipelines(gpu::DeviceRef device, const gpu::TargetLayout& sceneTargets);
    /// Before their device goes.
    void DetachAll();

private:
    struct Entry {
        LayerId id{};
        String name;
        LayerSpace space{};
        int32_t order = 0;
        float opacity = 1;
        LayerTable table;
        gpu::DeviceRef attachedTo;
        bool failed = false;
        gpu::TargetLayout preparedFor;
    };

    Result<Entry*> Lookup(LayerId id);
    static void Run(Entry& layer, LayerFrame& frame);
    static void Detach(Entry& layer);
    static void Destroy(Entry& layer);

    std::vector<Entry> layers; ///< from the bottom up
    uint64_t layersAdded = 0;
};

} // namespace xg::render
