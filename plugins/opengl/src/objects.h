// Buffers, textures, samplers and pipelines. Each frees what it holds.
#pragma once

#include "programs.h"

#include <vector>

namespace xg::gpu::opengl {

struct Named {
    const Context* context = nullptr;
    GLuint name = 0;
};

struct Buffer : backend::Buffer, Named {
    ~Buffer() { context->Use().DeleteBuffers(1, &name); }
    Result<> Create(const Gl& gl, const backend::BufferInfo& info);
};

struct Texture : backend::Texture, Named {
    ~Texture();
    Result<> Create(const Gl& gl, const TextureDesc& info);
    /// A texture that shares these mips, made when first asked for.
    GLuint ViewOf(const Gl& gl, MipRange mips, TextureKind kind);

private:
    struct View {
        MipRange mips;
        TextureKind kind{};
        GLuint name = 0;
    };
    std::vector<View> views;
};

struct Sampler : backend::Sampler, Named {
    ~Sampler() { context->Use().DeleteSamplers(1, &name); }
    Result<> Create(const Gl& gl, const SamplerDesc& info);
};

/// A program, and the state that goes with it.
struct Pipeline : backend::Pipeline {
    Result<> Create(const Context& context, Programs& programs, const backend::PipelineInfo& info);
    void Apply(const Gl& gl, GLuint vertexArray) const;
    void ApplyStencil(const Gl& gl, uint32_t reference) const;

    std::shared_ptr<Program> program;
    uint32_t images = 0;
    PipelineDesc desc; ///< its views point into the arrays below, or nowhere
    std::vector<VertexBufferLayout> vertexBuffers;
    std::vector<VertexAttribute> attributes;
};

struct PixelFormat {
    GLenum storage = 0, channels = 0, type = 0;
};
PixelFormat Native(Format format);

inline GLuint NameOf(const backend::Buffer* buffer) { return static_cast<const Buffer*>(buffer)->name; }
inline GLuint NameOf(const backend::Texture* texture) {
    return texture ? static_cast<const Texture*>(texture)->name : 0;
}

/// OpenGL takes sizes as signed numbers. The device's limits keep them in range.
constexpr GLint Int(uint32_t value) { return static_cast<GLint>(value); }

} // namespace xg::gpu::opengl
