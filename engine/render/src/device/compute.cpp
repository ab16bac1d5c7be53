// Compute passes, the images that they write, and dispatches.
#include "checked_device.h"

#include <algorithm>

namespace xg::gpu {

Result<> CheckedDevice::BeginCompute(StringView name) {
    XG_TRY(RequirePass(false, "BeginCompute"));
    XG_TRY(Require(abilities.compute, "compute shaders"));
    StartPass(name);
    pass.isCompute = true;
    inPass = true;
    ++counts.passes;
    StartTiming();
    return {};
}

Result<> CheckedDevice::BindImage(uint32_t slot, TextureId id, uint32_t mip) {
    if (!inPass || !pass.isCompute) return Fail(Code::InvalidState, "BindImage needs a compute pass");
    if (slot >= kImageSlots)
        return Fail(Code::LimitExceeded, "there is no image slot {}; the last is {}", slot, kImageSlots - 1);
    pass.bindings.images[slot] = {};
    XG_TRY_ASSIGN(const TextureRecord* texture, FindTexture(id));
    if (mip >= texture->native->desc.mips)
        return Fail(Code::InvalidArgument, "texture '{}' has no mip {}", texture->name, mip);
    if (texture->states[mip] != TextureState::ShaderWrite)
        return Fail(Code::InvalidState, "pass '{}' writes texture '{}', which is not in the state ShaderWrite",
                    passName, texture->name);
    pass.bindings.images[slot] = {texture->native, mip};
    return {};
}

Result<> CheckedDevice::CheckWrites(backend::Range size) const {
    const backend::Bindings& bindings = pass.bindings;
    const PipelineNeeds& needs = pass.needs;
    for (uint32_t slot = 0; slot < kImageSlots; ++slot) {
        if (!(needs.images >> slot & 1)) continue;
        const backend::Texture* texture = bindings.images[slot].texture;
        if (!texture)
            return Fail(Code::InvalidState, "pass '{}' writes image slot {}, where nothing is bound", passName, slot);
        const TextureDesc& desc = texture->desc;
        const bool isCube = desc.kind == TextureKind::Cube || desc.kind == TextureKind::CubeArray;
        if ((isCube ? TextureKind::Array : desc.kind) != needs.imageKinds[slot] ||
            desc.format != needs.imageFormats[slot])
            return Fail(Code::InvalidArgument,
                        "in pass '{}', the image at slot {} is not of the kind and format the shader declares",
                        passName, slot);
    }

    // On Direct3D 12 a whole buffer is either writable or readable.
    const auto isOnlyRead = [&](const backend::Buffer* buffer) {
        bool found = buffer == size.buffer;
        backend::ForEachBit(needs.slots[backend::kUniforms],
                            [&](uint32_t slot) { found |= bindings.uniforms[slot].buffer == buffer; });
        backend::ForEachBit(needs.slots[backend::kStorage] & ~needs.writtenStorage,
                            [&](uint32_t slot) { found |= bindings.storage[slot].buffer == buffer; });
        return found;
    };
    for (uint32_t slot = 0; slot < kStorageSlots; ++slot) {
        if (!(needs.writtenStorage >> slot & 1)) continue;
        const backend::Buffer* buffer = bindings.storage[slot].buffer;
        if (buffer->mapped)
            return Fail(Code::InvalidArgument, "pass '{}' writes storage slot {}, which has transient data", passName,
                        slot);
        if (isOnlyRead(buffer))
            return Fail(Code::InvalidArgument, "pass '{}' writes the buffer at storage slot {}, and reads it elsewhere",
                        passName, slot);
    }
    return {};
}

Result<> CheckedDevice::RunCompute(DispatchSize groups, backend::Range size) {
    if (!inPass || !pass.isCompute) return Fail(Code::InvalidState, "a dispatch needs a compute pass");
    backend::Bindings& bindings = pass.bindings;
    if (!bindings.pipeline) return Fail(Code::InvalidState, "a dispatch in pass '{}' has no pipeline", passName);
    if (std::max({groups.x, groups.y, groups.z}) > abilities.maxGroups)
        return Fail(Code::LimitExceeded, "a dispatch in pass '{}' has more than {} groups along an axis", passName,
                    abilities.maxGroups);
    if (std::min({groups.x, groups.y, groups.z}) == 0) return {};

    bindings.changed = {.pipeline = true};
    std::ranges::copy(pass.needs.slots, bindings.changed.slots);
    XG_TRY(CheckResources());
    XG_TRY(CheckWrites(size));
    api.dispatch(api.self, &bindings, groups, size);
    ++counts.dispatches;
    return {};
}

Result<> CheckedDevice::Dispatch(DispatchSize groups) { return RunCompute(groups, {}); }

Result<> CheckedDevice::DispatchIndirect(BufferRange range) {
    XG_TRY_ASSIGN(const backend::Range size, FindArguments(range, sizeof(DispatchSize)));
    return RunCompute({}, size);
}

} // namespace xg::gpu
