// Giving textures and buffers memory, deriving barriers, and running the passes.
#include "graph/graph.h"

#include <xg/tasks/profile.h>

#include <algorithm>

namespace xg::render {

Result<> Graph::Execute(FrameGraphId self) {
    if (executed) return Fail(Code::InvalidState, "the graph has run already: Reset it first");
    executed = true;
    ++runs;
    statistics = {};
    if (mistake.code != Code::Ok) return mistake;
    XG_TRY(Schedule());
    XG_TRY(Allocate());
    statistics.passes = static_cast<uint32_t>(order.size());
    statistics.droppedPasses = static_cast<uint32_t>(passes.size() - order.size());

    for (const uint32_t index : order) Run(passes[index], self);
    for (const Resource& texture : resources) {
        if (!texture.imported || texture.kind != Kind::Texture || texture.shape.samples > 1) continue;
        for (uint32_t mip = 0; mip < texture.shape.mips; ++mip)
            if (device.StateOf(texture.id, mip) >= gpu::TextureState::RenderTarget)
                Require(texture, mip, gpu::TextureState::ShaderRead);
    }
    FlushBarriers();
    AgeHistories();
    return mistake;
}

Result<> Graph::Allocate() {
    constexpr uint32_t kIdleFramesKept = 2;
    std::erase_if(pool, [this](Pooled& pooled) {
        pooled.freeFromStep = 0;
        if (++pooled.idleFrames <= kIdleFramesKept) return false;
        device.Destroy(pooled.texture);
        device.Destroy(pooled.buffer);
        return true;
    });
    for (const uint32_t index : order)
        for (const Use& use : UsesOf(passes[index])) resources[use.resource].lastStep = passes[index].step;
    for (const uint32_t index : order) {
        for (const Use& use : UsesOf(passes[index])) {
            Resource& resource = resources[use.resource];
            if (resource.imported || resource.id != gpu::TextureId() || resource.range.buffer != gpu::BufferId())
                continue;
            XG_TRY(TakeFromPool(resource, passes[index].step));
            statistics.transientTextures += resource.kind == Kind::Texture;
        }
    }
    for (const Pooled& pooled : pool)
        statistics.deviceTextures += pooled.idleFrames == 0 && pooled.texture != gpu::TextureId();
    return {};
}

Result<gpu::TextureId> Graph::MakeTexture(const Shape& shape, StringView name) const {
    return device.CreateTexture({.format = shape.format,
                                 .width = shape.width,
                                 .height = shape.height,
                                 .kind = shape.kind,
                                 .layers = shape.layers,
                                 .mips = shape.mips,
                                 .samples = shape.samples,
                                 .renderTarget = shape.kind != gpu::TextureKind::Volume,
                                 .name = name,
                                 .writable = shape.writable});
}

Result<> Graph::TakeFromPool(Resource& resource, uint32_t step) {
    const Shape& shape = resource.shape;
    auto pooled = std::ranges::find_if(
        pool, [&](const Pooled& each) { return each.shape == shape && each.freeFromStep <= step; });
    if (pooled == pool.end()) {
        Pooled made{shape};
        if (resource.kind == Kind::Buffer) {
            XG_TRY_ASSIGN(made.buffer, device.CreateBuffer({shape.usage, shape.bytes, {}, View(resource.name)}));
        } else {
            XG_TRY_ASSIGN(made.texture, MakeTexture(shape, View(resource.name)));
        }
        pooled = pool.insert(pooled, made);
    }
    pooled->freeFromStep = resource.lastStep + 1;
    pooled->idleFrames = 0;
    resource.id = pooled->texture;
    resource.range = {pooled->buffer};
    return {};
}

/// Textures of one mip share a barrier.
void Graph::Require(const Resource& texture, uint32_t mip, gpu::TextureState state) {
    if (texture.shape.mips > 1) {
        const uint32_t first = mip == kAll ? 0 : mip, count = mip == kAll ? texture.shape.mips : 1;
        bool differs = false;
        for (uint32_t each = first; each < first + count; ++each) differs |= device.StateOf(texture.id, each) != state;
        if (differs) device.Transition(texture.id, state, {first, count});
        statistics.barriers += differs;
        return;
    }
    for (const gpu::Barrier& barrier : barriers)
        if (barrier.texture == texture.id) return;
    if (device.StateOf(texture.id) != state) barriers.push_back({texture.id, state});
}

void Graph::FlushBarriers() {
    if (!barriers.empty()) device.Transition(barriers);
    statistics.barriers += static_cast<uint32_t>(barriers.size());
    barriers.clear();
}

/// Keep becomes Clear for a texture that nothing has drawn yet, since its memory may hold the pixels of another.
gpu::Load Graph::LoadOf(const Pass& pass, GraphTexture handle, gpu::Load asked) const {
    const uint32_t index = IndexOf(handle), mip = TargetMipOf(handle);
    if (asked != gpu::Load::Keep) return asked;
    const Resource& texture = resources[index];
    if (texture.imported && device.StateOf(texture.id, mip) != gpu::TextureState::Undefined) return asked;
    for (const Use& use : UsesOf(pass))
        if (use.resource == index && use.mip == mip && (use.followsWrite || !use.Writes())) return asked;
    return gpu::Load::Clear;
}

gpu::PassDesc Graph::DescribeTargets(const Pass& pass, PassContext& context) const {
    gpu::PassDesc desc{.name = View(pass.name)};
    const auto idOf = [&](GraphTexture handle) {
        return handle == GraphTexture() ? gpu::TextureId() : resources[IndexOf(handle)].id;
    };
    const auto formatOf = [&](GraphTexture handle) {
        const Shape& shape = resources[IndexOf(handle)].shape;
        context.targets.samples = shape.samples;
        return shape.format;
    };
    for (uint32_t slot = 0; slot < gpu::kMaxColorTargets && pass.colors[slot].texture != GraphTexture(); ++slot) {
        const GraphColor& color = pass.colors[slot];
        context.targets.colors[slot] = formatOf(color.texture);
        desc.colors[slot] = {.texture = idOf(color.texture),
                             .load = LoadOf(pass, color.texture, color.load),
                             .clear = color.clear,
                             .mip = TargetMipOf(color.texture),
                             .layer = color.layer,
                             .resolve = idOf(color.resolve)};
    }
    if (const GraphDepth& depth = pass.depth; depth.texture != GraphTexture()) {
        context.targets.depth = formatOf(depth.texture);
        desc.depth = {.texture = idOf(depth.texture),
                      .load = LoadOf(pass, depth.texture, depth.load),
                      .clear = depth.clear,
                      .mip = TargetMipOf(depth.texture),
                      .layer = depth.layer};
    }
    desc.resolveDepth = idOf(pass.resolveDepth);
    return desc;
}

void Graph::Run(const Pass& pass, FrameGraphId self) {
    PassContext context{.device = device, .graph = self};
    const gpu::PassDesc desc = DescribeTargets(pass, context); // first, since it looks at the states
    for (const Use& use : UsesOf(pass)) {
        const Resource& texture = resources[use.resource];
        if (texture.kind != Kind::Texture) continue;
        if (use.access == Access::Read) {
            Require(texture, use.mip, gpu::TextureState::ShaderRead);
            continue;
        }
        Require(texture, use.mip, pass.isCompute ? gpu::TextureState::ShaderWrite : gpu::TextureState::RenderTarget);
        if (context.width > 0) continue;
        context.width = gpu::MipSize(texture.shape.width, use.mip);
        context.height = gpu::MipSize(texture.shape.height, use.mip);
    }
    FlushBarriers();

    XG_ZONE(View(pass.name));
    if (pass.isCompute)
        device.BeginCompute(View(pass.name));
    else
        device.BeginPass(desc);
    running = &pass;
    if (pass.function)
        if (const Code code = Guard([&] { pass.function(&states[pass.firstBlock], context); }); code != Code::Ok)
            (void)Refuse(Fail(code, "pass '{}': {}", View(pass.name), xg_error_message()));
    running = nullptr;
    device.EndPass();
}

const Graph::Resource* Graph::DeclaredByRunningPass(uint64_t handle, Kind kind) {
    const uint32_t index = IndexOf(handle);
    if (running && index != kNone && resources[index].kind == kind)
        for (const Use& use : UsesOf(*running))
            if (use.resource == index && (use.access == Access::Read || use.access == Access::Compute))
                return &resources[index];
    (void)Refuse(Fail(Code::InvalidState, "pass '{}' asked for '{}' without declaring that it reads it",
                      running ? View(running->name) : "", index == kNone ? "" : View(resources[index].name)));
    return nullptr;
}

gpu::TextureId Graph::TextureForRunningPass(GraphTexture handle) {
    const Resource* texture = DeclaredByRunningPass(static_cast<uint64_t>(handle), Kind::Texture);
    return texture ? texture->id : gpu::TextureId();
}

gpu::BufferRange Graph::BufferForRunningPass(GraphBuffer handle) {
    const Resource* buffer = DeclaredByRunningPass(static_cast<uint64_t>(handle), Kind::Buffer);
    return buffer ? buffer->range : gpu::BufferRange();
}

} // namespace xg::render
