// Barriers, passes, bindings and draws. A backend sees only those that are valid.
#include "checked_device.h"

#include <algorithm>
#include <bit>

namespace xg::gpu {
namespace {

using backend::kStorage;
using backend::kTextures;
using backend::kUniforms;

constexpr Code kMisuse = Code::InvalidArgument;

Error NoSuchSlot(StringView kind, uint32_t slot, uint32_t limit) {
    return Fail(Code::LimitExceeded, "there is no {} slot {}; the last is {}", kind, slot, limit - 1);
}

uint32_t TakeLowestBit(uint32_t& bits) {
    const auto index = static_cast<uint32_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return index;
}

} // namespace

Result<> CheckedDevice::RequirePass(bool inside, const char* action) const {
    if (inPass == inside) return {};
    if (inside) return Fail(Code::InvalidState, "{} needs a pass", action);
    return Fail(Code::InvalidState, "{} is not allowed inside pass '{}'", action, passName);
}

Result<> CheckedDevice::RequireDrawing(const char* action) const {
    XG_TRY(RequirePass(true, action));
    if (pass.isCompute) return Fail(Code::InvalidState, "{} is not allowed in compute pass '{}'", action, passName);
    return {};
}

bool CheckedDevice::TextureRecord::IsIn(TextureState state, MipRange mips) const {
    return std::all_of(states + mips.first, states + mips.first + mips.count,
                       [&](TextureState each) { return each == state; });
}

/// Fills in a count of zero.
Result<> CheckedDevice::FitMips(MipRange& mips, const TextureRecord& texture) const {
    const uint32_t all = texture.native->desc.mips;
    if (mips.first >= all || mips.count > all - mips.first)
        return Fail(kMisuse, "those mips are outside texture '{}', which has {}", texture.name, all);
    if (mips.count == 0) mips.count = all - mips.first;
    return Require(mips.count == all || abilities.mipStates, "use for only some mips of a texture");
}

Result<> CheckedDevice::CheckTransition(const TextureRecord& texture, TextureState state) const {
    const TextureDesc& desc = texture.native->desc;
    if (state == TextureState::RenderTarget && desc.renderTarget) return {};
    if (state == TextureState::ShaderRead && desc.samples == 1) return {};
    if (state == TextureState::ShaderWrite && desc.writable) return {};
    return Fail(kMisuse, "texture '{}' cannot enter that state", texture.name);
}

/// One barrier for each run of mips that are in one state.
void CheckedDevice::ChangeMips(TextureRecord& texture, TextureState state, MipRange mips) {
    for (uint32_t first = mips.first, end = first + mips.count; first < end;) {
        const backend::Transition change{texture.native, texture.states[first], state};
        uint32_t next = first;
        for (; next < end && texture.states[next] == change.before; ++next) texture.states[next] = state;
        if (change.before != state) {
            api.transitionMips(api.self, &change, {first, next - first});
            ++counts.barriers;
        }
        first = next;
    }
}

Result<> CheckedDevice::Transition(Span<const Barrier> barriers) {
    XG_TRY(RequirePass(false, "a barrier"));
    for (size_t i = 0; i < barriers.size(); ++i) {
        const auto [id, state] = barriers[i];
        XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
        XG_TRY(CheckTransition(*texture, state));
        for (const Barrier& earlier : barriers.Slice(0, i))
            if (earlier.texture == id) return Fail(kMisuse, "texture '{}' is in one barrier twice", texture->name);
    }
    transitions.clear();
    for (const auto [id, state] : barriers) {
        TextureRecord& texture = *textures.Find(id);
        const MipRange all{0, texture.native->desc.mips};
        if (!texture.IsIn(texture.states[0], all)) ChangeMips(texture, state, all);
        if (texture.states[0] != state) transitions.push_back({texture.native, texture.states[0], state});
        std::ranges::fill(texture.states, state);
    }
    counts.barriers += static_cast<uint32_t>(transitions.size());
    if (!transitions.empty()) api.transition(api.self, transitions);
    return {};
}

Result<> CheckedDevice::TransitionMips(TextureId id, TextureState state, MipRange mips) {
    XG_TRY(RequirePass(false, "a barrier"));
    XG_TRY_ASSIGN(TextureRecord * texture, FindTexture(id));
    XG_TRY(FitMips(mips, *texture));
    if (mips.count == texture->native->desc.mips) return Transition({Barrier{id, state}});
    XG_TRY(CheckTransition(*texture, state));
    ChangeMips(*texture, state, mips);
    return {};
}

Result<backend::Texture*> CheckedDevice::UseTarget(TextureId id, uint32_t mip, uint32_t layer) {
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    const TextureDesc& desc = texture->native->desc;
    if (mip >= desc.mips || layer >= desc.layers)
        return Fail(kMisuse, "texture '{}' has no mip {} of layer {}", texture->name, mip, layer);
    if (texture->states[mip] != TextureState::RenderTarget)
        return Fail(Code::InvalidState, "pass '{}' draws into texture '{}', which is not in the state RenderTarget",
                    passName, texture->name);
    backend::PassInfo& info = pass.info;
    const uint32_t width = MipSize(desc.width, mip), height = MipSize(desc.height, mip);
    if (info.width == 0) {
        info.width = width;
        info.height = height;
        pass.targets.samples = desc.samples;
    }
    if (info.width != width || info.height != height)
        return Fail(kMisuse, "the targets of pass '{}' differ in size", passName);
    return texture->native;
}

Result<> CheckedDevice::AddColorTarget(const ColorTarget& target) {
    backend::Attachment color{.mip = target.mip, .layer = target.layer, .load = target.load, .clear = target.clear};
    XG_TRY_ASSIGN(color.texture, UseTarget(target.texture, target.mip, target.layer));
    const TextureDesc& desc = color.texture->desc;
    if (IsDepth(desc.format) || desc.samples != pass.targets.samples || target.load > Load::Discard)
        return Fail(kMisuse, "a colour target of pass '{}' has the wrong format, sample count or load", passName);
    if (target.resolve != TextureId()) {
        XG_TRY_ASSIGN(color.resolve, UseTarget(target.resolve, 0, 0));
        if (desc.samples == 1 || color.resolve->desc.samples != 1 || color.resolve->desc.format != desc.format)
            return Fail(kMisuse, "pass '{}' can resolve only a multisampled texture into a plain one of its format",
                        passName);
    }
    pass.targets.colors[pass.info.colorCount] = desc.format;
    pass.info.colors[pass.info.colorCount++] = color;
    return {};
}

Result<> CheckedDevice::AddDepthTarget(const DepthTarget& target, TextureId resolve) {
    backend::Attachment& depth = pass.info.depth;
    depth = {.mip = target.mip, .layer = target.layer, .load = target.load, .clear = {target.clear}};
    XG_TRY_ASSIGN(depth.texture, UseTarget(target.texture, target.mip, target.layer));
    const TextureDesc& desc = depth.texture->desc;
    if (!IsDepth(desc.format) || desc.samples != pass.targets.samples || target.load > Load::Discard ||
        !(target.clear >= 0 && target.clear <= 1))
        return Fail(kMisuse, "the depth target of pass '{}' has the wrong format, sample count, load or clear value",
                    passName);
    pass.targets.depth = desc.format;
    if (resolve == TextureId()) return {};
    XG_TRY(Require(abilities.depthResolve, "way to resolve depth"));
    XG_TRY_ASSIGN(depth.resolve, UseTarget(resolve, 0, 0));
    if (desc.samples == 1 || depth.resolve->desc.samples != 1 || depth.resolve->desc.format != desc.format)
        return Fail(kMisuse, "pass '{}' can resolve only multisampled depth into plain depth of its format", passName);
    return {};
}

void CheckedDevice::StartPass(StringView name) {
    pass = {};
    passName.Clear();
    passName += name;
    pass.info.name = passName;
}

Result<> CheckedDevice::BeginPass(const PassDesc& desc) {
    XG_TRY(RequirePass(false, "BeginPass"));
    StartPass(desc.name);
    for (const ColorTarget& target : desc.colors) {
        if (target.texture == TextureId()) break;
        XG_TRY(AddColorTarget(target));
    }
    if (desc.depth.texture != TextureId() || desc.resolveDepth != TextureId())
        XG_TRY(AddDepthTarget(desc.depth, desc.resolveDepth));
    if (pass.info.width == 0) return Fail(kMisuse, "pass '{}' has no target", passName);

    pass.viewport = pass.scissor = {0, 0, pass.info.width, pass.info.height};
    inPass = true;
    ++counts.passes;
    StartTiming();
    api.beginPass(api.self, &pass.info);
    return {};
}

Result<> CheckedDevice::EndPass() {
    XG_TRY(RequirePass(true, "EndPass"));
    inPass = false;
    if (!pass.isCompute) api.endPass(api.self, &pass.info);
    StopTiming();
    return {};
}

Result<> CheckedDevice::SetStencilReference(uint8_t reference) {
    XG_TRY(RequireDrawing("SetStencilReference"));
    pass.bindings.stencilReference = reference;
    return {};
}

Result<> CheckedDevice::SetViewport(Rect area) {
    XG_TRY(RequireDrawing("SetViewport"));
    constexpr int32_t kLimit = kMaxTextureSize;
    if (std::max(area.width, area.height) > kMaxTextureSize || std::min(area.x, area.y) < -kLimit ||
        std::max(area.x, area.y) >= kLimit)
        return Fail(Code::LimitExceeded, "a viewport's size and position are limited to {}", kLimit);
    pass.viewport = area;
    pass.areaChanged = true;
    return {};
}

Result<> CheckedDevice::SetScissor(Rect area) {
    XG_TRY(RequireDrawing("SetScissor"));
    const auto clamp = [](int32_t& start, uint32_t& size, int64_t limit) {
        const int64_t end = std::clamp<int64_t>(int64_t{start} + size, 0, limit);
        start = static_cast<int32_t>(std::clamp<int64_t>(start, 0, limit));
        size = static_cast<uint32_t>(end - start);
    };
    clamp(area.x, area.width, pass.info.width);
    clamp(area.y, area.height, pass.info.height);
    pass.scissor = area;
    pass.areaChanged = true;
    return {};
}

Result<> CheckedDevice::BindPipeline(PipelineId id) {
    XG_TRY(RequirePass(true, "BindPipeline"));
    const PipelineRecord* pipeline = pipelines.Find(id);
    backend::Bindings& bindings = pass.bindings;
    if (pipeline && pipeline->made->native == bindings.pipeline) return {};
    bindings.pipeline = nullptr;
    if (!pipeline) return Fail(Code::InvalidHandle, "the pipeline is null or destroyed");
    if (pipeline->made->needs.isCompute != pass.isCompute)
        return Fail(kMisuse, "pipeline '{}' and pass '{}' are not both for compute", pipeline->name, passName);
    if (!pass.isCompute && pipeline->targets != pass.targets)
        return Fail(kMisuse, "pipeline '{}' was not made for the target formats of pass '{}'", pipeline->name,
                    passName);
    bindings.pipeline = pipeline->made->native;
    bindings.changed = {{~0U, ~0U, ~0U}, ~0U, bindings.changed.indices, true};
    pass.needs = pipeline->made->needs;
    return {};
}

Result<backend::Range> CheckedDevice::FindRange(BufferRange range, BufferUsage usage, uint32_t alignment) const {
    const BufferRecord* buffer = buffers.Find(range.buffer);
    if (!buffer)
        return Fail(Code::InvalidHandle, "the buffer is null, destroyed, or transient data of an earlier frame");
    if (!HasAny(buffer->usage, usage)) return Fail(kMisuse, "buffer '{}' was not made for this usage", buffer->name);
    if (range.offset >= buffer->size || range.size > buffer->size - range.offset)
        return Fail(kMisuse, "the range is outside buffer '{}', which has {} bytes", buffer->name, buffer->size);
    if (range.offset % alignment != 0)
        return Fail(kMisuse, "the offset {} into buffer '{}' is not a multiple of {}", range.offset, buffer->name,
                    alignment);
    return backend::Range{buffer->native, range.offset, range.size != 0 ? range.size : buffer->size - range.offset};
}

Result<backend::Range> CheckedDevice::FindArguments(BufferRange range, uint64_t bytes) const {
    XG_TRY_ASSIGN(const backend::Range found, FindRange(range, BufferUsage::Indirect, 4));
    if (found.size < bytes)
        return Fail(kMisuse, "pass '{}' reads {} bytes of indirect arguments from a range of {}", passName, bytes,
                    found.size);
    return found;
}

/// A failure leaves the slot empty, so that no draw uses what was there before.
Result<> CheckedDevice::Bind(backend::Range& bound, BufferRange range, BufferUsage usage, uint32_t alignment) {
    XG_TRY(RequirePass(true, "binding a buffer"));
    bound = {};
    XG_TRY_ASSIGN(bound, FindRange(range, usage, alignment));
    return {};
}

Result<> CheckedDevice::BindVertices(uint32_t slot, BufferRange range) {
    if (slot >= kVertexBufferSlots) return NoSuchSlot("vertex buffer", slot, kVertexBufferSlots);
    pass.bindings.changed.vertices |= 1U << slot;
    return Bind(pass.bindings.vertices[slot], range, BufferUsage::Vertex, 4);
}

Result<> CheckedDevice::BindIndices(BufferRange range, IndexType type) {
    pass.bindings.changed.indices = true;
    pass.bindings.indexType = type;
    return Bind(pass.bindings.indices, range, BufferUsage::Index, type == IndexType::Uint16 ? 2 : 4);
}

Result<> CheckedDevice::BindUniforms(uint32_t slot, BufferRange range) {
    if (slot >= kUniformSlots) return NoSuchSlot("uniform", slot, kUniformSlots);
    pass.bindings.changed.slots[kUniforms] |= 1U << slot;
    backend::Range& bound = pass.bindings.uniforms[slot];
    XG_TRY(Bind(bound, range, BufferUsage::Uniform, kBindAlignment));
    // Drivers round a block up to whole vectors. The buffer has room, being a multiple of kBindAlignment.
    bound.size = std::min(AlignUp(bound.size, 16), kMaxUniformBytes);
    return {};
}

Result<> CheckedDevice::BindStorage(uint32_t slot, BufferRange range) {
    if (slot >= kStorageSlots) return NoSuchSlot("storage", slot, kStorageSlots);
    pass.bindings.changed.slots[kStorage] |= 1U << slot;
    backend::Range& bound = pass.bindings.storage[slot];
    XG_TRY(Bind(bound, range, BufferUsage::Storage, kBindAlignment));
    bound.size = std::min(bound.size, abilities.maxStorageBytes);
    return {};
}

Result<> CheckedDevice::BindTexture(uint32_t slot, TextureId id, SamplerId samplerId, MipRange mips) {
    XG_TRY(RequirePass(true, "BindTexture"));
    if (slot >= kTextureSlots) return NoSuchSlot("texture", slot, kTextureSlots);
    backend::Bindings& bindings = pass.bindings;
    const TextureRecord* texture = textures.Find(id);
    const SamplerRecord* sampler = samplers.Find(samplerId);
    const backend::Texture* before = std::exchange(bindings.textures[slot], nullptr);
    const uint32_t changedBefore = bindings.changed.slots[kTextures];
    bindings.changed.slots[kTextures] |= 1U << slot;
    if (!texture || !sampler)
        return Fail(Code::InvalidHandle, "the texture or sampler for slot {} is null or destroyed", slot);
    XG_TRY(FitMips(mips, *texture));
    if (before == texture->native && bindings.samplers[slot] == sampler->native && bindings.textureMips[slot] == mips) {
        bindings.textures[slot] = texture->native;
        bindings.changed.slots[kTextures] = changedBefore;
        return {};
    }
    if (!texture->IsIn(TextureState::ShaderRead, mips))
        return Fail(Code::InvalidState, "pass '{}' samples texture '{}', which is not in the state ShaderRead",
                    passName, texture->name);
    const bool shadow = sampler->desc.compare != Compare::Never;
    if (shadow && !IsDepth(texture->native->desc.format))
        return Fail(kMisuse, "texture '{}' is not a depth texture, so its sampler cannot compare", texture->name);
    bindings.textures[slot] = texture->native;
    bindings.samplers[slot] = sampler->native;
    bindings.textureMips[slot] = mips;
    pass.shadowSamplers = (pass.shadowSamplers & ~(1U << slot)) | uint32_t{shadow} << slot;
    return {};
}

/// Looks only at what changed since the previous draw.
Result<> CheckedDevice::CheckResources() const {
    const backend::Bindings& bindings = pass.bindings;
    const char* work = pass.isCompute ? "dispatch" : "draw";
    const auto unbound = [&](StringView kind, uint32_t slot) {
        return Fail(Code::InvalidState, "a {} in pass '{}' reads {} slot {}, where nothing is bound", work, passName,
                    kind, slot);
    };
    for (uint32_t bits = bindings.changed.slots[kUniforms]; bits;) {
        const uint32_t slot = TakeLowestBit(bits);
        if (!bindings.uniforms[slot].buffer) return unbound("uniform", slot);
        if (bindings.uniforms[slot].size < pass.needs.uniformBytes[slot])
            return Fail(kMisuse, "a {} in pass '{}' reads {} bytes of uniform slot {}, which has {}", work, passName,
                        pass.needs.uniformBytes[slot], slot, bindings.uniforms[slot].size);
    }
    for (uint32_t bits = bindings.changed.slots[kStorage]; bits;)
        if (const uint32_t slot = TakeLowestBit(bits); !bindings.storage[slot].buffer) return unbound("storage", slot);
    for (uint32_t bits = bindings.changed.slots[kTextures]; bits;) {
        const uint32_t slot = TakeLowestBit(bits);
        if (!bindings.textures[slot]) return unbound("texture", slot);
        if (bindings.textures[slot]->desc.kind != pass.needs.textureKinds[slot] ||
            (pass.shadowSamplers ^ pass.needs.shadowTextures) >> slot & 1)
            return Fail(kMisuse,
                        "in pass '{}', the texture or sampler at slot {} is not of the kind the shader declares",
                        passName, slot);
    }
    for (uint32_t bits = bindings.changed.vertices; bits;)
        if (const uint32_t slot = TakeLowestBit(bits); !bindings.vertices[slot].buffer) return unbound("vertex", slot);
    return {};
}

Result<> CheckedDevice::CheckGeometry(const DrawDesc& draw, bool indexed) const {
    const backend::Bindings& bindings = pass.bindings;
    const uint64_t end = uint64_t{draw.first} + draw.count;
    if (indexed && end * (bindings.indexType == IndexType::Uint16 ? 2 : 4) > bindings.indices.size)
        return Fail(kMisuse, "a draw in pass '{}' reads {} indices, more than are bound", passName, end);
    for (uint32_t bits = pass.needs.vertexSlots; bits;) {
        const uint32_t slot = TakeLowestBit(bits);
        const VertexBufferLayout layout = pass.needs.layouts[slot];
        if (indexed && !layout.perInstance) continue;
        const uint64_t items = layout.perInstance ? uint64_t{draw.firstInstance} + draw.instances : end;
        if ((items - 1) * layout.stride + pass.needs.vertexBytes[slot] > bindings.vertices[slot].size)
            return Fail(kMisuse, "a draw in pass '{}' reads {} items of vertex slot {}, more than are bound", passName,
                        items, slot);
    }
    return {};
}

Result<> CheckedDevice::CheckDraw() {
    backend::Bindings::Changes& changed = pass.bindings.changed;
    for (uint32_t kind = 0; kind < backend::kResourceKinds; ++kind) changed.slots[kind] &= pass.needs.slots[kind];
    changed.vertices &= pass.needs.vertexSlots;
    return CheckResources();
}

/// False if there is no area to draw in.
bool CheckedDevice::ApplyArea() {
    if (std::min({pass.viewport.width, pass.viewport.height, pass.scissor.width, pass.scissor.height}) == 0)
        return false;
    if (std::exchange(pass.areaChanged, false)) api.setArea(api.self, pass.viewport, pass.scissor);
    return true;
}

Result<> CheckedDevice::Draw(const DrawDesc& draw, bool indexed) {
    XG_TRY(RequireDrawing("a draw"));
    backend::Bindings& bindings = pass.bindings;
    if (!bindings.pipeline) return Fail(Code::InvalidState, "a draw in pass '{}' has no pipeline", passName);
    if (draw.count == 0 || draw.instances == 0) return {};
    XG_TRY(CheckDraw());
    XG_TRY(CheckGeometry(draw, indexed));
    if (!ApplyArea()) return {};

    api.draw(api.self, &bindings, &draw, indexed);
    bindings.changed = {.indices = bindings.changed.indices && !indexed};
    ++counts.draws;
    counts.instances += draw.instances;
    return {};
}

Result<> CheckedDevice::DrawIndirect(BufferRange range, uint32_t count, bool indexed) {
    constexpr uint32_t kMostDraws = 65535; // what every Vulkan driver takes at once
    XG_TRY(RequireDrawing("a draw"));
    XG_TRY(Require(abilities.indirectDraws, "indirect draws"));
    backend::Bindings& bindings = pass.bindings;
    if (!bindings.pipeline) return Fail(Code::InvalidState, "a draw in pass '{}' has no pipeline", passName);
    if (count == 0) return {};
    if (count > kMostDraws) return Fail(Code::LimitExceeded, "one call makes at most {} indirect draws", kMostDraws);
    const uint64_t stride = indexed ? sizeof(IndexedDrawArguments) : sizeof(DrawArguments);
    XG_TRY_ASSIGN(const backend::Range arguments, FindArguments(range, stride * count));
    // OpenGL has no offset for them.
    if (indexed && (!bindings.indices.buffer || bindings.indices.offset != 0 || bindings.indices.buffer->mapped))
        return Fail(kMisuse,
                    "an indirect draw in pass '{}' needs indices bound from the start of a buffer of their own",
                    passName);
    XG_TRY(CheckDraw());
    if (!ApplyArea()) return {};

    api.drawIndirect(api.self, &bindings, arguments, count, indexed);
    bindings.changed = {.indices = bindings.changed.indices && !indexed};
    counts.draws += count;
    return {};
}

} // namespace xg::gpu
