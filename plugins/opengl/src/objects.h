// Buffers, textures, samplers and pipelines. Each frees what it holds.
#pragma once

#include "context.h"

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
    ~Texture() { context->Use().DeleteTextures(1, &name); }
    Result<> Create(const Gl& gl, const TextureDesc& info);
};

struct Sampler : backend::Sampler, Named {
    ~Sampler() { context->Use().DeleteSamplers(1, &name); }
    Result<> Create(const Gl& gl, const SamplerDesc& info);
};

/// A program, and the state that goes with it.
struct Pipeline : backend::Pipeline, Named {
    ~Pipeline() { context->Use().DeleteProgram(name); }
    Result<> Create(const Gl& gl, const backend::PipelineInfo& info);
    void Apply(const Gl& gl, GLuint vertexArray) const;

    PipelineDesc desc; ///< its views point into the arrays below, or nowhere
    std::vector<VertexBufferLayout> vertexBuffers;
    std::vector<VertexAttribute> attributes;
};

struct PixelFormat {
    GLenum storage, channels, type;
};
PixelFormat Native(Format format);

inline GLuint NameOf(const backend::Buffer* buffer) { return static_cast<const Buffer*>(buffer)->name; }
inline GLuint NameOf(const backend::Texture* texture) {
    return texture ? static_cast<const Texture*>(texture)->name : 0;
}

/// OpenGL takes sizes as signed numbers. The device's limits keep them in range.
constexpr GLint Int(uint32_t value) { return static_cast<GLint>(value); }

} // namespace xg::gpu::opengl
