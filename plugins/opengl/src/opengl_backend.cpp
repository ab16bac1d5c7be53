// Commands run as they are given, and the driver orders them, so only compute needs barriers here.
#include "objects.h"

namespace xg::gpu::opengl {
namespace {

/// With a buffer bound, OpenGL takes offsets in place of pointers.
void* AsPointer(uintptr_t offset) { return reinterpret_cast<void*>(offset); }

void Attach(const Gl& gl, GLuint framebuffer, GLenum point, const backend::Texture* texture, uint32_t mip = 0,
            uint32_t layer = 0) {
    if (texture && texture->desc.kind != TextureKind::Flat)
        gl.NamedFramebufferTextureLayer(framebuffer, point, NameOf(texture), Int(mip), Int(layer));
    else
        gl.NamedFramebufferTexture(framebuffer, point, NameOf(texture), Int(mip));
}

void BindRanges(const Gl& gl, GLenum target, uint32_t slots, const backend::Range* ranges) {
    backend::ForEachBit(slots, [&](uint32_t slot) {
        gl.BindBufferRange(target, slot, NameOf(ranges[slot].buffer), ranges[slot].offset, ranges[slot].size);
    });
}

void BindResources(const Gl& gl, const backend::Bindings& bindings) {
    const backend::Bindings::Changes& changed = bindings.changed;
    BindRanges(gl, GL_UNIFORM_BUFFER, changed.slots[backend::kUniforms], bindings.uniforms);
    BindRanges(gl, GL_SHADER_STORAGE_BUFFER, changed.slots[backend::kStorage], bindings.storage);
    backend::ForEachBit(changed.slots[backend::kTextures], [&](uint32_t slot) {
        auto& texture = static_cast<Texture&>(*bindings.textures[slot]);
        gl.BindTextureUnit(slot, texture.ViewOf(gl, bindings.textureMips[slot], texture.desc.kind));
        gl.BindSampler(slot, static_cast<const Sampler*>(bindings.samplers[slot])->name);
    });
}

void WriteBlocks(const Gl& gl, const Texture& texture, const backend::PixelCopy& copy) {
    const auto [x, y, width, height, mip, layer] = copy.region;
    const GLenum format = Native(texture.desc.format).storage;
    const auto bytes = static_cast<GLsizei>(PackedBytes(texture.desc.format, width, height));
    gl.PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, Int(BytesPerBlock(texture.desc.format)));
    if (texture.desc.kind == TextureKind::Flat)
        gl.CompressedTextureSubImage2D(texture.name, Int(mip), Int(x), Int(y), Int(width), Int(height), format, bytes,
                                       AsPointer(copy.offset));
    else
        gl.CompressedTextureSubImage3D(texture.name, Int(mip), Int(x), Int(y), Int(layer), Int(width), Int(height), 1,
                                       format, bytes, AsPointer(copy.offset));
}

void AttachDepth(const Gl& gl, GLuint framebuffer, const backend::Texture* texture, uint32_t mip = 0,
                 uint32_t layer = 0) {
    const bool hasStencil = texture && HasStencil(texture->desc.format);
    Attach(gl, framebuffer, GL_DEPTH_ATTACHMENT, texture, mip, layer);
    Attach(gl, framebuffer, GL_STENCIL_ATTACHMENT, hasStencil ? texture : nullptr, hasStencil ? mip : 0, layer);
}

GLenum IndexTypeOf(const backend::Bindings& bindings) {
    return bindings.indexType == IndexType::Uint16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

class Backend {
public:
    using Buffer = opengl::Buffer;
    using Texture = opengl::Texture;
    using Sampler = opengl::Sampler;
    using Pipeline = opengl::Pipeline;

    Result<> Start(const DeviceDesc& desc) {
        XG_TRY(context.Start(desc));
        window = desc.window;
        const Gl& gl = context.Use();
        // The top of clip space becomes row 0, so pictures lie in memory as they do with the other backends.
        gl.ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
        gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
        gl.Enable(GL_FRAMEBUFFER_SRGB);
        gl.Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        gl.Enable(GL_PROGRAM_POINT_SIZE);
        gl.Disable(GL_DITHER);
        gl.CreateVertexArrays(1, &vertexArray);
        gl.BindVertexArray(vertexArray);
        gl.CreateFramebuffers(1, &passTargets);
        gl.CreateFramebuffers(1, &copyTarget);
        gl.CreateFramebuffers(1, &depthCopyTarget);
        gl.PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
        gl.PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
        return context.CheckErrors("starting");
    }

    const char* AdapterName() const { return context.renderer.c_str(); }
    uint64_t ValidationErrors() const { return context.validationErrors; }
    AdapterFacts DescribeAdapter() const { return context.facts; }
    void SetVsync(bool vsync) { context.SetVsync(vsync); }
    void LeaveThread() const { context.Leave(); }
    DeviceAbilities DescribeAbilities() const { return context.DescribeAbilities(); }
    void DescribeMemory(DeviceMemory& memory) const { context.DescribeMemory(memory); }
    Result<> EnterCompiler() { return context.EnterCompiler(); }
    void LeaveCompiler() const { context.LeaveCompiler(); }

    Result<> Create(const backend::PipelineInfo& info, Pipeline& pipeline) {
        return pipeline.Create(context, programs, info);
    }

    template <class Info, class Native>
    Result<> Create(const Info& info, Native& object) {
        object.context = &context;
        return object.Create(context.Use(), info);
    }

    void CopyBuffer(const backend::BufferCopy& copy) {
        context.Use().CopyNamedBufferSubData(NameOf(copy.source.buffer), NameOf(copy.target), copy.source.offset,
                                             copy.offset, copy.source.size);
    }

    void ReadBuffer(const backend::BufferCopy& copy) { CopyBuffer(copy); }

    void WriteTexture(Texture& texture, Span<const backend::PixelCopy> copies, bool) {
        const Gl& gl = context.Use();
        const PixelFormat format = Native(texture.desc.format);
        for (const backend::PixelCopy& copy : copies) {
            const auto [x, y, width, height, mip, layer] = copy.region;
            gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, NameOf(copy.buffer));
            const uint32_t blocksInARow = copy.rowBytes / BytesPerBlock(texture.desc.format);
            gl.PixelStorei(GL_UNPACK_ROW_LENGTH, Int(blocksInARow * BlockSide(texture.desc.format)));
            if (IsCompressed(texture.desc.format))
                WriteBlocks(gl, texture, copy);
            else if (texture.desc.kind == TextureKind::Flat)
                gl.TextureSubImage2D(texture.name, Int(mip), Int(x), Int(y), Int(width), Int(height), format.channels,
                                     format.type, AsPointer(copy.offset));
            else
                gl.TextureSubImage3D(texture.name, Int(mip), Int(x), Int(y), Int(layer), Int(width), Int(height), 1,
                                     format.channels, format.type, AsPointer(copy.offset));
        }
    }

    void ReadTexture(Texture& texture, TextureState, const backend::PixelCopy& copy) {
        const Gl& gl = context.Use();
        const PixelFormat format = Native(texture.desc.format);
        const TextureRegion& level = copy.region;
        gl.BindBuffer(GL_PIXEL_PACK_BUFFER, NameOf(copy.buffer));
        gl.PixelStorei(GL_PACK_ROW_LENGTH, Int(copy.rowBytes / BytesPerPixel(texture.desc.format)));
        gl.GetTextureSubImage(texture.name, Int(level.mip), 0, 0, Int(level.layer), Int(level.width), Int(level.height),
                              1, format.channels, format.type, Int(copy.rowBytes * level.height),
                              AsPointer(copy.offset));
    }

    void Transition(Span<const backend::Transition>) {}
    void TransitionMips(const backend::Transition&, MipRange) {}

    void BeginPass(const backend::PassInfo& pass) {
        const Gl& gl = context.Use();
        GLenum points[kMaxColorTargets];
        for (uint32_t i = 0; i < kMaxColorTargets; ++i) {
            const backend::Attachment& color = pass.colors[i];
            Attach(gl, passTargets, GL_COLOR_ATTACHMENT0 + i, color.texture, color.mip, color.layer);
            points[i] = color.texture ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        }
        AttachDepth(gl, passTargets, pass.depth.texture, pass.depth.mip, pass.depth.layer);
        gl.NamedFramebufferDrawBuffers(passTargets, kMaxColorTargets, points);
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, passTargets);

        for (uint32_t i = 0; i < pass.colorCount; ++i) {
            const auto [r, g, b, a] = pass.colors[i].clear;
            const float clear[] = {r, g, b, a};
            if (pass.colors[i].load == Load::Clear) gl.ClearNamedFramebufferfv(passTargets, GL_COLOR, Int(i), clear);
        }
        gl.DepthMask(GL_TRUE);
        if (pass.depth.texture && pass.depth.load == Load::Clear) ClearDepth(gl, pass.depth);
        gl.Enable(GL_SCISSOR_TEST); // only inside a pass, as it would also limit clears and blits
    }

    void SetArea(Rect viewport, Rect scissor) {
        const Gl& gl = context.Use();
        gl.Viewport(viewport.x, viewport.y, Int(viewport.width), Int(viewport.height));
        gl.Scissor(scissor.x, scissor.y, Int(scissor.width), Int(scissor.height));
    }

    void Draw(const backend::Bindings& bindings, const DrawDesc& draw, bool indexed) {
        const Gl& gl = context.Use();
        const GLenum mode = BindForDraw(gl, bindings, indexed);
        if (!indexed)
            return gl.DrawArraysInstancedBaseInstance(mode, Int(draw.first), Int(draw.count), Int(draw.instances),
                                                      draw.firstInstance);
        const uint32_t indexBytes = bindings.indexType == IndexType::Uint16 ? 2 : 4;
        gl.DrawElementsInstancedBaseVertexBaseInstance(mode, Int(draw.count), IndexTypeOf(bindings),
                                                       AsPointer(bindings.indices.offset + draw.first * indexBytes),
                                                       Int(draw.instances), draw.baseVertex, draw.firstInstance);
    }

    void DrawIndirect(const backend::Bindings& bindings, backend::Range arguments, uint32_t count, bool indexed) {
        const Gl& gl = context.Use();
        const GLenum mode = BindForDraw(gl, bindings, indexed);
        gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, NameOf(arguments.buffer));
        if (indexed)
            gl.MultiDrawElementsIndirect(mode, IndexTypeOf(bindings), AsPointer(arguments.offset), Int(count), 0);
        else
            gl.MultiDrawArraysIndirect(mode, AsPointer(arguments.offset), Int(count), 0);
    }

    void Dispatch(const backend::Bindings& bindings, DispatchSize groups, backend::Range size) {
        const Gl& gl = context.Use();
        const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
        gl.UseProgram(pipeline.program->name);
        BindResources(gl, bindings);
        backend::ForEachBit(pipeline.images, [&](uint32_t slot) {
            auto& texture = static_cast<Texture&>(*bindings.images[slot].texture);
            const TextureKind kind = texture.desc.kind;
            const bool hasFaces = kind == TextureKind::Cube || kind == TextureKind::CubeArray;
            const GLuint view = texture.ViewOf(gl, {0, texture.desc.mips}, hasFaces ? TextureKind::Array : kind);
            gl.BindImageTexture(slot, view, Int(bindings.images[slot].mip), GL_TRUE, 0, GL_READ_WRITE,
                                Native(texture.desc.format).storage);
        });
        if (size.buffer) {
            gl.BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, NameOf(size.buffer));
            gl.DispatchComputeIndirect(size.offset);
        } else {
            gl.DispatchCompute(groups.x, groups.y, groups.z);
        }
        gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    }

    void WriteTimestamp(uint32_t index) {
        const Gl& gl = context.Use();
        if (timestamps[index] == 0) gl.CreateQueries(GL_TIMESTAMP, 1, &timestamps[index]);
        gl.QueryCounter(timestamps[index], GL_TIMESTAMP);
    }

    void ReadTimestamps(uint32_t first, Span<uint64_t> nanoseconds) {
        const Gl& gl = context.Use();
        for (size_t index = 0; index < nanoseconds.size(); ++index)
            gl.GetQueryObjectui64v(timestamps[first + index], GL_QUERY_RESULT, &nanoseconds[index]);
    }

    void EndPass(const backend::PassInfo& pass) {
        const Gl& gl = context.Use();
        gl.Disable(GL_SCISSOR_TEST);
        const GLint width = Int(pass.width), height = Int(pass.height);
        for (uint32_t i = 0; i < pass.colorCount; ++i) {
            if (!pass.colors[i].resolve) continue;
            gl.NamedFramebufferReadBuffer(passTargets, GL_COLOR_ATTACHMENT0 + i);
            Attach(gl, copyTarget, GL_COLOR_ATTACHMENT0, pass.colors[i].resolve);
            gl.BlitNamedFramebuffer(passTargets, copyTarget, 0, 0, width, height, 0, 0, width, height,
                                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
        if (!pass.depth.resolve) return;
        AttachDepth(gl, depthCopyTarget, pass.depth.resolve);
        gl.BlitNamedFramebuffer(passTargets, depthCopyTarget, 0, 0, width, height, 0, 0, width, height,
                                GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    }

    Result<> Submit(Texture* shown, TextureState, bool finish) {
        const Gl& gl = context.Use();
        const Result<> presented = shown && context.HasSurface() ? Present(gl, *shown) : Result<>();
        fences[submitted++ % backend::kFramesInFlight] = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        (finish ? gl.Finish : gl.Flush)();
        if (GLsync oldest = std::exchange(fences[submitted % backend::kFramesInFlight], nullptr)) {
            while (gl.ClientWaitSync(oldest, 0, 1'000'000'000) == GL_TIMEOUT_EXPIRED) continue;
            gl.DeleteSync(oldest);
        }
        XG_TRY(presented);
        return context.CheckErrors("drawing a frame");
    }

private:
    void ClearDepth(const Gl& gl, const backend::Attachment& depth) const {
        gl.ClearNamedFramebufferfv(passTargets, GL_DEPTH, 0, &depth.clear.r);
        if (!HasStencil(depth.texture->desc.format)) return;
        constexpr GLint kZero = 0;
        gl.StencilMask(UINT8_MAX);
        gl.ClearNamedFramebufferiv(passTargets, GL_STENCIL, 0, &kZero);
    }

    /// Returns the kind of primitive.
    GLenum BindForDraw(const Gl& gl, const backend::Bindings& bindings, bool indexed) const {
        const auto& pipeline = static_cast<const Pipeline&>(*bindings.pipeline);
        const backend::Bindings::Changes& changed = bindings.changed;
        if (changed.pipeline) pipeline.Apply(gl, vertexArray);
        if (backend::UsesStencil(pipeline.desc)) pipeline.ApplyStencil(gl, bindings.stencilReference);
        BindResources(gl, bindings);
        backend::ForEachBit(changed.vertices, [&](uint32_t slot) {
            const backend::Range& range = bindings.vertices[slot];
            gl.VertexArrayVertexBuffer(vertexArray, slot, NameOf(range.buffer), range.offset,
                                       Int(pipeline.vertexBuffers[slot].stride));
        });
        if (indexed && changed.indices) gl.VertexArrayElementBuffer(vertexArray, NameOf(bindings.indices.buffer));
        constexpr GLenum kModes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_LINE_STRIP, GL_POINTS};
        return backend::Lookup(kModes, pipeline.desc.topology);
    }

    Result<> Present(const Gl& gl, const Texture& shown) const {
        WindowState state;
        XG_TRY(xg_window_state(window, &state));
        if (state.width == 0 || state.height == 0) return {};
        context.UseSurface();
        // Some drivers learn a window's new size only from a viewport set while its framebuffer is bound.
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        gl.Viewport(0, 0, Int(state.width), Int(state.height));
        Attach(gl, copyTarget, GL_COLOR_ATTACHMENT0, &shown);
        gl.Disable(GL_FRAMEBUFFER_SRGB);
        // A window's row 0 is its bottom.
        gl.BlitNamedFramebuffer(copyTarget, 0, 0, 0, Int(shown.desc.width), Int(shown.desc.height), 0,
                                Int(state.height), Int(state.width), 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        gl.Enable(GL_FRAMEBUFFER_SRGB);
        return context.Swap();
    }

    Context context;
    WindowId window{};
    GLuint vertexArray = 0, passTargets = 0, copyTarget = 0, depthCopyTarget = 0;
    GLuint timestamps[backend::kTimestamps] = {}; ///< each made when first used
    Programs programs;
    GLsync fences[backend::kFramesInFlight] = {};
    uint64_t submitted = 0;
};

} // namespace
} // namespace xg::gpu::opengl

XG_MODULE(opengl, xg::gpu::backend::Adapter<xg::gpu::opengl::Backend>::kFactory)
