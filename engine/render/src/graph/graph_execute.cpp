// Giving textures memory, deriving barriers, and running the passes.
#include "graph/graph.h"

#include <xg/tasks/profile.h>

namespace xg::render {

Result<> Graph::Execute(FrameGraphId self) {
    if (executed) return Fail(Code::InvalidState, "the graph has run already: Reset it first");
    executed = true;
    statistics = {};
    if (mistake.code != Code::Ok) return mistake;
    XG_TRY(Schedule());
    XG_TRY(Allocate());
    statistics.passes = static_cast<uint32_t>(order.size());
    statistics.droppedPasses = static_cast<uint32_t>(passes.size() - order.size());

    for (const uint32_t index : order) Run(passes[index], self);
    for (const Texture& texture : textures)
        if (texture.imported && texture.shape.samples == 1 &&
            device.StateOf(texture.id) == gpu::TextureState::RenderTarget)
            Require(texture.id, gpu::TextureState::ShaderRead);
    FlushBarriers();
    return mistake;
}

Result<> Graph::Allocate() {
    constexpr uint32_t kIdleFramesKept = 2;
    std::erase_if(pool, [this](PooledTexture& pooled) {
        pooled.freeFromStep = 0;
        if (++pooled.idleFrames <= kIdleFramesKept) return false;
        device.Destroy(pooled.id);
        return true;
    });
    for (const uint32_t index : order)
        for (const Use& use : UsesOf(passes[index])) textures[use.texture].lastStep = passes[index].step;
    for (const uint32_t index : order) {
        for (const Use& use : UsesOf(passes[index])) {
            Texture& texture = textures[use.texture];
            if (texture.id != gpu::TextureId()) continue;
            XG_TRY_ASSIGN(texture.id, TakeFromPool(texture, passes[index].step));
            ++statistics.transientTextures;
        }
    }
    for (const PooledTexture& pooled : pool) statistics.deviceTextures += pooled.idleFrames == 0;
    return {};
}

Result<gpu::TextureId> Graph::TakeFromPool(const Texture& texture, uint32_t step) {
    const Shape& shape = texture.shape;
    for (PooledTexture& pooled : pool) {
        if (pooled.shape != shape || pooled.freeFromStep > step) continue;
        pooled = {shape, pooled.id, texture.lastStep + 1};
        return pooled.id;
    }
    XG_TRY_ASSIGN(const gpu::TextureId id,
                  device.CreateTexture({.format = shape.format,
                                        .width = shape.width,
                                        .height = shape.height,
                                        .kind = shape.layers ? gpu::TextureKind::Array : gpu::TextureKind::Flat,
                                        .layers = Max(shape.layers, 1U),
                                        .samples = shape.samples,
                                        .renderTarget = true,
                                        .name = View(texture.name)}));
    pool.push_back({shape, id, texture.lastStep + 1});
    return id;
}

void Graph::Require(gpu::TextureId texture, gpu::TextureState state) {
    for (const gpu::Barrier& barrier : barriers)
        if (barrier.texture == texture) return;
    if (device.StateOf(texture) != state) barriers.push_back({texture, state});
}

void Graph::FlushBarriers() {
    if (!barriers.empty()) device.Transition(barriers);
    statistics.barriers += static_cast<uint32_t>(barriers.size());
    barriers.clear();
}

/// Keep becomes Clear for a texture that nothing has drawn yet, since its memory may hold the pixels of another.
gpu::Load Graph::LoadOf(const Pass& pass, GraphTexture handle, gpu::Load asked) const {
    const uint32_t index = IndexOf(handle);
    if (asked != gpu::Load::Keep) return asked;
    const Texture& texture = textures[index];
    if (texture.imported && device.StateOf(texture.id) != gpu::TextureState::Undefined) return asked;
    for (const Use& use : UsesOf(pass))
        if (use.texture == index && use.previousWrite != kNone) return asked;
    return gpu::Load::Clear;
}

void Graph::Run(const Pass& pass, FrameGraphId self) {
    gpu::PassDesc desc{.name = View(pass.name)};
    PassContext context{.device = device, .graph = self};
    const auto attach = [&](GraphTexture handle, gpu::Format& format) {
        const Texture& texture = textures[IndexOf(handle)];
        format = texture.shape.format;
        context.targets.samples = texture.shape.samples;
        context.width = texture.shape.width;
        context.height = texture.shape.height;
        return texture.id;
    };
    for (uint32_t slot = 0; slot < gpu::kMaxColorTargets && pass.colors[slot].texture != GraphTexture(); ++slot) {
        const GraphColor& color = pass.colors[slot];
        desc.colors[slot] = {.texture = attach(color.texture, context.targets.colors[slot]),
                             .load = LoadOf(pass, color.texture, color.load),
                             .clear = color.clear,
                             .layer = color.layer};
        if (color.resolve != GraphTexture()) desc.colors[slot].resolve = textures[IndexOf(color.resolve)].id;
    }
    if (const GraphDepth& depth = pass.depth; depth.texture != GraphTexture())
        desc.depth = {.texture = attach(depth.texture, context.targets.depth),
                      .load = LoadOf(pass, depth.texture, depth.load),
                      .clear = depth.clear,
                      .layer = depth.layer};

    for (const Use& use : UsesOf(pass))
        Require(textures[use.texture].id,
                use.access == Access::Read ? gpu::TextureState::ShaderRead : gpu::TextureState::RenderTarget);
    FlushBarriers();

    XG_ZONE(View(pass.name));
    device.BeginPass(desc);
    running = &pass;
    if (pass.function)
        if (const Code code = Guard([&] { pass.function(&states[pass.firstBlock], context); }); code != Code::Ok)
            (void)Refuse(Fail(code, "pass '{}': {}", View(pass.name), xg_error_message()));
    running = nullptr;
    device.EndPass();
}

gpu::TextureId Graph::TextureForRunningPass(GraphTexture handle) {
    const uint32_t index = IndexOf(handle);
    if (running)
        for (const Use& use : UsesOf(*running))
            if (use.texture == index && use.access == Access::Read) return textures[index].id;
    (void)Refuse(Fail(Code::InvalidState, "pass '{}' asked for '{}' without declaring that it reads it",
                      running ? View(running->name) : "", index == kNone ? "" : View(textures[index].name)));
    return {};
}

} // namespace xg::render
