// Recording copies, barriers, passes, draws and dispatches.
#include "d3d12_backend.h"

namespace xg::gpu::d3d12 {
namespace {

using backend::ForEachBit;

Texture& Own(backend::Texture* texture) { return *static_cast<Texture*>(texture); }
Buffer& Own(backend::Buffer* buffer) { return *static_cast<Buffer*>(buffer); }

} // namespace

void Backend::Use(Buffer& buffer, D3D12_RESOURCE_STATES state) {
    if (buffer.mapped) return;
    if (std::exchange(buffer.stateSubmission, submitted) != submitted) buffer.state = D3D12_RESOURCE_STATE_COMMON;
    if (buffer.state == state) return;
    const D3D12_RESOURCE_BARRIER barrier = BarrierOf(buffer.resource.Get(), std::exchange(buffer.state, state), state);
    commands->ResourceBarrier(1, &barrier);
}

Buffer& Backend::Reading(const backend::Range& range) {
    Use(Own(range.buffer), D3D12_RESOURCE_STATE_GENERIC_READ);
    return Own(range.buffer);
}

void Backend::CopyBuffer(const backend::BufferCopy& copy) {
    Buffer& target = Own(copy.target);
    // A new buffer is promoted from COMMON by the copy itself.
    if (!copy.initial) Use(target, D3D12_RESOURCE_STATE_COPY_DEST);
    (copy.initial ? uploads : commands)
        ->CopyBufferRegion(target.resource.Get(), copy.offset, Own(copy.source.buffer).resource.Get(),
                           copy.source.offset, copy.source.size);
}

void Backend::WriteTexture(Texture& texture, Span<const backend::PixelCopy> copies, bool initial) {
    ID3D12GraphicsCommandList* list = (initial ? uploads : commands).Get();
    const D3D12_RESOURCE_STATES sampled = texture.Native(TextureState::ShaderRead);
    const UINT part =
        initial ? D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES : texture.Part(copies[0].region.mip, copies[0].region.layer);
    const D3D12_RESOURCE_BARRIER before = BarrierOf(
        texture.resource.Get(), initial ? D3D12_RESOURCE_STATE_COMMON : sampled, D3D12_RESOURCE_STATE_COPY_DEST, part);
    const D3D12_RESOURCE_BARRIER after =
        BarrierOf(texture.resource.Get(), D3D12_RESOURCE_STATE_COPY_DEST, sampled, part);
    list->ResourceBarrier(1, &before);
    for (const backend::PixelCopy& copy : copies) {
        const D3D12_TEXTURE_COPY_LOCATION target = texture.Level(copy.region), source = texture.Footprint(copy);
        const UINT slice = texture.desc.kind == TextureKind::Volume ? copy.region.layer : 0;
        list->CopyTextureRegion(&target, copy.region.x, copy.region.y, slice, &source, nullptr);
    }
    list->ResourceBarrier(1, &after);
}

void Backend::ReadTexture(Texture& texture, TextureState state, const backend::PixelCopy& copy) {
    const TemporaryState reading(commands.Get(), texture.resource.Get(), texture.Native(state),
                                 D3D12_RESOURCE_STATE_COPY_SOURCE, texture.Part(copy.region.mip, copy.region.layer));
    const D3D12_TEXTURE_COPY_LOCATION target = texture.Footprint(copy), source = texture.Level(copy.region);
    const D3D12_BOX slice{0, 0, copy.region.layer, copy.region.width, copy.region.height, copy.region.layer + 1};
    commands->CopyTextureRegion(&target, 0, 0, 0, &source, texture.desc.kind == TextureKind::Volume ? &slice : nullptr);
}

void Backend::ReadBuffer(const backend::BufferCopy& copy) {
    commands->CopyBufferRegion(Own(copy.target).resource.Get(), copy.offset, Reading(copy.source).resource.Get(),
                               copy.source.offset, copy.source.size);
}

void Backend::TransitionMips(const backend::Transition& change, MipRange mips) {
    const Texture& texture = Own(change.texture);
    barriers.clear();
    for (uint32_t mip = mips.first; mip < mips.first + mips.count; ++mip)
        for (uint32_t layer = 0; layer < texture.PartsOfAMip(); ++layer)
            barriers.push_back(BarrierOf(texture.resource.Get(), texture.Native(change.before),
                                         texture.Native(change.after), texture.Part(mip, layer)));
    commands->ResourceBarrier(static_cast<UINT>(barriers.size()), barriers.data());
}

void Backend::Transition(Span<const backend::Transition> changes) {
    barriers.clear();
    for (const auto& [base, before, after] : changes) {
        const Texture& texture = Own(base);
        barriers.push_back(BarrierOf(texture.resource.Get(), texture.Native(before), texture.Native(after)));
    }
    commands->ResourceBarrier(static_cast<UINT>(barriers.size()), barriers.data());
}

void Backend::BeginPass(const backend::PassInfo& pass) {
    D3D12_CPU_DESCRIPTOR_HANDLE colors[kMaxColorTargets] = {};
    for (UINT i = 0; i < pass.colorCount; ++i) {
        const backend::Attachment& color = pass.colors[i];
        const D3D12_RENDER_TARGET_VIEW_DESC view = Own(color.texture).ColorView(color.mip, color.layer);
        const float clear[] = {color.clear.r, color.clear.g, color.clear.b, color.clear.a};
        colors[i] = colorViews.Cpu(i);
        Device()->CreateRenderTargetView(Own(color.texture).resource.Get(), &view, colors[i]);
        if (color.load == Load::Clear) commands->ClearRenderTargetView(colors[i], clear, 0, nullptr);
    }
    const D3D12_CPU_DESCRIPTOR_HANDLE depth = depthView.Cpu(0);
    if (pass.depth.texture) {
        const D3D12_DEPTH_STENCIL_VIEW_DESC view = Own(pass.depth.texture).DepthView(pass.depth.mip, pass.depth.layer);
        Device()->CreateDepthStencilView(Own(pass.depth.texture).resource.Get(), &view, depth);
        D3D12_CLEAR_FLAGS parts = D3D12_CLEAR_FLAG_DEPTH;
        if (HasStencil(pass.depth.texture->desc.format)) parts |= D3D12_CLEAR_FLAG_STENCIL;
        if (pass.depth.load == Load::Clear)
            commands->ClearDepthStencilView(depth, parts, pass.depth.clear.r, 0, 0, nullptr);
    }
    commands->OMSetRenderTargets(pass.colorCount, colors, FALSE, pass.depth.texture ? &depth : nullptr);
}

void Backend::EndPass(const backend::PassInfo& pass) {
    constexpr D3D12_RESOURCE_STATES kTarget = D3D12_RESOURCE_STATE_RENDER_TARGET;
    for (const backend::Attachment& color : pass.colors) {
        if (!color.resolve) continue;
        const Texture& source = Own(color.texture);
        ID3D12Resource* target = Own(color.resolve).resource.Get();
        const TemporaryState reading(commands.Get(), source.resource.Get(), kTarget,
                                     D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
        const TemporaryState writing(commands.Get(), target, kTarget, D3D12_RESOURCE_STATE_RESOLVE_DEST, 0);
        commands->ResolveSubresource(target, 0, source.resource.Get(), 0, Native(source.desc.format));
    }
    if (pass.depth.resolve) ResolveDepth(pass);
}

void Backend::ResolveDepth(const backend::PassInfo& pass) {
    if (const Result<bool> prepared = PrepareHeaps(); !prepared) recordingError = prepared.GetError();
    if (recordingError.code != Code::Ok) return;
    const Texture& source = Own(pass.depth.texture);
    const Texture& target = Own(pass.depth.resolve);
    const D3D12_DEPTH_STENCIL_VIEW_DESC targetView = target.DepthView(0, 0);
    const D3D12_CPU_DESCRIPTOR_HANDLE depth = depthView.Cpu(0);
    Device()->CreateDepthStencilView(target.resource.Get(), &targetView, depth);
    commands->OMSetRenderTargets(0, nullptr, FALSE, &depth);
    const TemporaryState reading(commands.Get(), source.resource.Get(), D3D12_RESOURCE_STATE_DEPTH_WRITE,
                                 source.Native(TextureState::ShaderRead));

    const DepthResolver& resolver = depthResolvers[source.desc.format];
    DescriptorHeap& heap = CurrentFrame().views.Current();
    const D3D12_SHADER_RESOURCE_VIEW_DESC sourceView = source.ShaderView({0, 1});
    Device()->CreateShaderResourceView(source.resource.Get(), &sourceView, heap.Cpu(heap.used));
    commands->SetGraphicsRootSignature(resolver.signature.Get());
    commands->SetPipelineState(resolver.state.Get());
    commands->SetGraphicsRootDescriptorTable(0, heap.Gpu(heap.used++));
    commands->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    const Rect whole{0, 0, pass.width, pass.height};
    SetArea(whole, whole);
    commands->DrawInstanced(3, 1, 0, 0);
}

void Backend::SetArea(Rect viewport, Rect scissor) {
    const D3D12_VIEWPORT area{static_cast<float>(viewport.x),
                              static_cast<float>(viewport.y),
                              static_cast<float>(viewport.width),
                              static_cast<float>(viewport.height),
                              0,
                              1};
    const D3D12_RECT clip{scissor.x, scissor.y, scissor.x + static_cast<LONG>(scissor.width),
                          scissor.y + static_cast<LONG>(scissor.height)};
    commands->RSSetViewports(1, &area);
    commands->RSSetScissorRects(1, &clip);
}

/// Makes room for any one draw. True when that changed the heaps, which unsets every table.
Result<bool> Backend::PrepareHeaps() {
    ViewHeaps& views = CurrentFrame().views;
    if (!views.HasRoom(kStorageSlots + kTextureSlots + kImageSlots)) {
        XG_TRY(views.Grow(Device()));
        heapsBound = false;
    }
    if (std::exchange(heapsBound, true)) return false;
    ID3D12DescriptorHeap* heaps[] = {views.Current().heap.Get(), samplers.heap.Get()};
    commands->SetDescriptorHeaps(2, heaps);
    return true;
}

void Backend::SetTable(bool isCompute, UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE table) {
    if (isCompute)
        commands->SetComputeRootDescriptorTable(parameter, table);
    else
        commands->SetGraphicsRootDescriptorTable(parameter, table);
}

void Backend::BindStorage(const backend::Bindings& bindings, const Pipeline& pipeline, bool isCompute) {
    DescriptorHeap& heap = CurrentFrame().views.Current();
    const D3D12_GPU_DESCRIPTOR_HANDLE table = heap.Gpu(heap.used);
    ForEachBit(pipeline.slots[backend::kStorage], [&](uint32_t slot) {
        const backend::Range& range = bindings.storage[slot];
        D3D12_SHADER_RESOURCE_VIEW_DESC view{DXGI_FORMAT_R32_TYPELESS, D3D12_SRV_DIMENSION_BUFFER,
                                             D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
        view.Buffer = {range.offset / 4, (range.size + 3) / 4, 0, D3D12_BUFFER_SRV_FLAG_RAW};
        Device()->CreateShaderResourceView(Reading(range).resource.Get(), &view, heap.Cpu(heap.used++));
    });
    SetTable(isCompute, pipeline.storageTable, table);
}

void Backend::BindTextures(const backend::Bindings& bindings, const Pipeline& pipeline, bool isCompute) {
    DescriptorHeap& heap = CurrentFrame().views.Current();
    const D3D12_GPU_DESCRIPTOR_HANDLE table = heap.Gpu(heap.used);
    ForEachBit(pipeline.slots[backend::kTextures], [&](uint32_t slot) {
        const Texture& texture = Own(bindings.textures[slot]);
        const D3D12_SHADER_RESOURCE_VIEW_DESC view = texture.ShaderView(bindings.textureMips[slot]);
        Device()->CreateShaderResourceView(texture.resource.Get(), &view, heap.Cpu(heap.used++));
        SetTable(isCompute, pipeline.samplers[slot], static_cast<const Sampler*>(bindings.samplers[slot])->descriptor);
    });
    SetTable(isCompute, pipeline.textureTable, table);
}

void Backend::BindWritten(const backend::Bindings& bindings, const Pipeline& pipeline) {
    DescriptorHeap& heap = CurrentFrame().views.Current();
    const D3D12_GPU_DESCRIPTOR_HANDLE table = heap.Gpu(heap.used);
    ForEachBit(pipeline.writtenStorage, [&](uint32_t slot) {
        const backend::Range& range = bindings.storage[slot];
        Use(Own(range.buffer), D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
        D3D12_UNORDERED_ACCESS_VIEW_DESC view{DXGI_FORMAT_R32_TYPELESS, D3D12_UAV_DIMENSION_BUFFER};
        view.Buffer = {range.offset / 4, (range.size + 3) / 4, 0, 0, D3D12_BUFFER_UAV_FLAG_RAW};
        Device()->CreateUnorderedAccessView(Own(range.buffer).resource.Get(), nullptr, &view, heap.Cpu(heap.used++));
    });
    ForEachBit(pipeline.images, [&](uint32_t slot) {
        const Texture& texture = Own(bindings.images[slot].texture);
        const D3D12_UNORDERED_ACCESS_VIEW_DESC view = texture.WrittenView(bindings.images[slot].mip);
        Device()->CreateUnorderedAccessView(texture.resource.Get(), nullptr, &view, heap.Cpu(heap.used++));
    });
    commands->SetComputeRootDescriptorTable(pipeline.writtenTable, table);
}

void Backend::Dispatch(const backend::Bindings& bindings, DispatchSize groups, backend::Range size) {
    if (const Result<bool> prepared = PrepareHeaps(); !prepared) recordingError = prepared.GetError();
    if (recordingError.code != Code::Ok) return;
    const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
    commands->SetComputeRootSignature(pipeline.signature.Get());
    commands->SetPipelineState(pipeline.state.Get());
    if (pipeline.slots[backend::kStorage]) BindStorage(bindings, pipeline, true);
    if (pipeline.slots[backend::kTextures]) BindTextures(bindings, pipeline, true);
    if (pipeline.writtenStorage | pipeline.images) BindWritten(bindings, pipeline);
    ForEachBit(pipeline.slots[backend::kUniforms], [&](uint32_t slot) {
        const backend::Range& range = bindings.uniforms[slot];
        commands->SetComputeRootConstantBufferView(pipeline.uniforms[slot], Reading(range).address + range.offset);
    });
    if (size.buffer)
        commands->ExecuteIndirect(indirectDispatch.Get(), 1, Reading(size).resource.Get(), size.offset, nullptr, 0);
    else
        commands->Dispatch(groups.x, groups.y, groups.z);

    // A change of state orders other uses. This orders the next dispatch that writes the same resource.
    const auto finishWrites = [&](ID3D12Resource* resource) {
        D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_UAV};
        barrier.UAV = {resource};
        commands->ResourceBarrier(1, &barrier);
    };
    ForEachBit(pipeline.writtenStorage,
               [&](uint32_t slot) { finishWrites(Own(bindings.storage[slot].buffer).resource.Get()); });
    ForEachBit(pipeline.images,
               [&](uint32_t slot) { finishWrites(Own(bindings.images[slot].texture).resource.Get()); });
}

/// False once recording has failed.
bool Backend::BindForDraw(const backend::Bindings& bindings, bool indexed) {
    const Result<bool> newHeaps = PrepareHeaps();
    if (!newHeaps) recordingError = newHeaps.GetError();
    if (recordingError.code != Code::Ok) return false;

    const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
    const backend::Bindings::Changes& changed = bindings.changed;
    if (changed.pipeline) {
        commands->SetGraphicsRootSignature(pipeline.signature.Get());
        commands->SetPipelineState(pipeline.state.Get());
        commands->IASetPrimitiveTopology(pipeline.topology);
        if (pipeline.readsIndices) commands->SetGraphicsRootShaderResourceView(pipeline.arguments, noArguments.address);
    }
    if (pipeline.usesStencil) commands->OMSetStencilRef(bindings.stencilReference);
    const uint32_t* tables = *newHeaps ? pipeline.slots : changed.slots;
    if (tables[backend::kStorage]) BindStorage(bindings, pipeline, false);
    if (tables[backend::kTextures]) BindTextures(bindings, pipeline, false);
    const auto addressOf = [&](const backend::Range& range) { return Reading(range).address + range.offset; };
    ForEachBit(changed.slots[backend::kUniforms], [&](uint32_t slot) {
        commands->SetGraphicsRootConstantBufferView(pipeline.uniforms[slot], addressOf(bindings.uniforms[slot]));
    });
    ForEachBit(changed.vertices, [&](uint32_t slot) {
        const D3D12_VERTEX_BUFFER_VIEW view{addressOf(bindings.vertices[slot]), bindings.vertices[slot].size,
                                            pipeline.strides[slot]};
        commands->IASetVertexBuffers(slot, 1, &view);
    });
    if (indexed && changed.indices) {
        const D3D12_INDEX_BUFFER_VIEW view{addressOf(bindings.indices), bindings.indices.size,
                                           bindings.indexType == IndexType::Uint16 ? DXGI_FORMAT_R16_UINT
                                                                                   : DXGI_FORMAT_R32_UINT};
        commands->IASetIndexBuffer(&view);
    }
    return true;
}

void Backend::Draw(const backend::Bindings& bindings, const DrawDesc& draw, bool indexed) {
    if (!BindForDraw(bindings, indexed)) return;
    const UINT offsets[] = {indexed ? static_cast<UINT>(draw.baseVertex) : draw.first, draw.firstInstance, 0};
    commands->SetGraphicsRoot32BitConstants(Pipeline::kDrawOffsets, 3, offsets, 0);
    if (indexed)
        commands->DrawIndexedInstanced(draw.count, draw.instances, draw.first, draw.baseVertex, draw.firstInstance);
    else
        commands->DrawInstanced(draw.count, draw.instances, draw.first, draw.firstInstance);
}

void Backend::DrawIndirect(const backend::Bindings& bindings, backend::Range arguments, uint32_t count, bool indexed) {
    if (!BindForDraw(bindings, indexed)) return;
    const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
    ID3D12CommandSignature* signature = (indexed ? indirectIndexedDraw : indirectDraw).Get();
    const Buffer& buffer = Reading(arguments);
    if (!pipeline.readsIndices)
        return commands->ExecuteIndirect(signature, count, buffer.resource.Get(), arguments.offset, nullptr, 0);

    // The shader finds the first vertex and instance in the last two words of each draw's arguments.
    const UINT stride = indexed ? sizeof(IndexedDrawArguments) : sizeof(DrawArguments);
    commands->SetGraphicsRootShaderResourceView(pipeline.arguments, buffer.address);
    for (UINT at = arguments.offset; at < arguments.offset + count * stride; at += stride) {
        const UINT offsets[] = {0, 0, at + stride - 8};
        commands->SetGraphicsRoot32BitConstants(Pipeline::kDrawOffsets, 3, offsets, 0);
        commands->ExecuteIndirect(signature, 1, buffer.resource.Get(), at, nullptr, 0);
    }
    commands->SetGraphicsRootShaderResourceView(pipeline.arguments, noArguments.address);
}

} // namespace xg::gpu::d3d12
