#include "objects.h"

#include "spirv.h"
#include "varyings.h"

#include <algorithm>

namespace xg::gpu::opengl {
namespace {

using backend::Lookup;

struct AttributeFormat {
    GLint components;
    GLenum type;
};

constexpr AttributeFormat kAttributeFormats[] = {
    {1, GL_FLOAT},          {2, GL_FLOAT},          {3, GL_FLOAT},          {4, GL_FLOAT},
    {2, GL_HALF_FLOAT},     {4, GL_HALF_FLOAT},     {4, GL_UNSIGNED_BYTE},  {4, GL_BYTE},
    {2, GL_UNSIGNED_SHORT}, {2, GL_SHORT},          {4, GL_UNSIGNED_SHORT}, {4, GL_SHORT},
    {4, GL_UNSIGNED_BYTE},  {4, GL_UNSIGNED_SHORT}, {1, GL_UNSIGNED_INT},   {4, GL_UNSIGNED_INT}};

/// Compare is in OpenGL's order.
GLenum Native(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

void Switch(const Gl& gl, GLenum capability, bool on) { (on ? gl.Enable : gl.Disable)(capability); }

Result<> CheckStatus(GLuint object, GLenum status, decltype(Gl::GetShaderiv) get,
                     decltype(Gl::GetShaderInfoLog) getLog) {
    GLint succeeded = GL_FALSE;
    get(object, status, &succeeded);
    if (succeeded) return {};
    char log[1024] = {};
    getLog(object, sizeof log, nullptr, log);
    std::ranges::replace(log, '\n', ' ');
    return Fail(Code::InvalidData, "the OpenGL driver refused its shaders: {}", log);
}

Result<> AddStage(const Gl& gl, GLuint program, GLenum stage, Span<const uint32_t> source) {
    if (source.empty()) return {};
    const std::vector<uint32_t> spirv = ToOpenGlSpirv(source);
    const GLuint shader = gl.CreateShader(stage);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader); // it lasts as long as the program
    gl.ShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, spirv.data(), static_cast<GLsizei>(spirv.size() * 4));
    gl.SpecializeShader(shader, "main", 0, nullptr, nullptr);
    return CheckStatus(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog);
}

void ApplyVertexLayout(const Gl& gl, GLuint array, const PipelineDesc& desc) {
    for (GLuint location = 0; location < kMaxVertexAttributes; ++location) gl.DisableVertexArrayAttrib(array, location);
    for (const auto& [location, format, offset, slot] : desc.attributes) {
        const auto [components, type] = Lookup(kAttributeFormats, format);
        if (format >= VertexFormat::Uint8x4)
            gl.VertexArrayAttribIFormat(array, location, components, type, offset);
        else
            gl.VertexArrayAttribFormat(array, location, components, type, format >= VertexFormat::Unorm8x4, offset);
        gl.EnableVertexArrayAttrib(array, location);
        gl.VertexArrayAttribBinding(array, location, slot);
        gl.VertexArrayBindingDivisor(array, slot, desc.vertexBuffers[slot].perInstance ? 1 : 0);
    }
}

} // namespace

PixelFormat Native(Format format) {
    constexpr PixelFormat kFormats[] = {{},
                                        {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
                                        {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
                                        {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                        {GL_R16F, GL_RED, GL_HALF_FLOAT},
                                        {GL_RG16F, GL_RG, GL_HALF_FLOAT},
                                        {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                                        {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
                                        {GL_R32F, GL_RED, GL_FLOAT},
                                        {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                        {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
                                        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}};
    return Lookup(kFormats, format);
}

Result<> Buffer::Create(const Gl& gl, const backend::BufferInfo& info) {
    constexpr GLbitfield kShared = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    constexpr GLbitfield kAccess[] = {0, kShared | GL_MAP_WRITE_BIT, kShared | GL_MAP_READ_BIT};
    const GLbitfield access = Lookup(kAccess, info.memory);
    gl.CreateBuffers(1, &name);
    gl.NamedBufferStorage(name, info.size, nullptr, access);
    if (access != 0) mapped = static_cast<uint8_t*>(gl.MapNamedBufferRange(name, 0, info.size, access));
    return context->CheckErrors("making a buffer");
}

Result<> Texture::Create(const Gl& gl, const TextureDesc& info) {
    constexpr GLenum kTargets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP};
    const GLenum format = Native(info.format).storage;
    const GLint width = Int(info.width), height = Int(info.height);
    gl.CreateTextures(info.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : Lookup(kTargets, info.kind), 1, &name);
    if (info.samples > 1)
        gl.TextureStorage2DMultisample(name, Int(info.samples), format, width, height, GL_TRUE);
    else if (info.kind == TextureKind::Array)
        gl.TextureStorage3D(name, Int(info.mips), format, width, height, Int(info.layers));
    else
        gl.TextureStorage2D(name, Int(info.mips), format, width, height);
    return context->CheckErrors("making a texture");
}

Result<> Sampler::Create(const Gl& gl, const SamplerDesc& info) {
    constexpr GLint kMagnify[] = {GL_NEAREST, GL_LINEAR}, kWraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    constexpr GLint kMinify[2][2] = {{GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                     {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
    gl.CreateSamplers(1, &name);
    gl.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, Lookup(kMagnify, info.magFilter));
    gl.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER, Lookup(Lookup(kMinify, info.minFilter), info.mipFilter));
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_S, Lookup(kWraps, info.wrapU));
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_T, Lookup(kWraps, info.wrapV));
    gl.SamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, static_cast<float>(info.anisotropy));
    gl.SamplerParameterf(name, GL_TEXTURE_MAX_LOD, info.maxLod);
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_MODE,
                         info.compare == Compare::Never ? GL_NONE : GL_COMPARE_REF_TO_TEXTURE);
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, Int(Native(info.compare)));
    return context->CheckErrors("making a sampler");
}

Result<> Pipeline::Create(const Gl& gl, const backend::PipelineInfo& info) {
    desc = info.desc;
    vertexBuffers.assign(desc.vertexBuffers.begin(), desc.vertexBuffers.end());
    attributes.assign(desc.attributes.begin(), desc.attributes.end());
    desc.vertexBuffers = vertexBuffers;
    desc.attributes = attributes;
    desc.vertexShader = desc.fragmentShader = {};
    desc.name = {};

    name = gl.CreateProgram();
    XG_TRY(context->CheckErrors("making a pipeline"));
    XG_TRY(AddStage(gl, name, GL_VERTEX_SHADER, WithOutputsNamedFor(info.fragment.spirv, info.vertex.spirv)));
    XG_TRY(AddStage(gl, name, GL_FRAGMENT_SHADER, info.fragment.spirv));
    gl.LinkProgram(name);
    return CheckStatus(name, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog);
}

void Pipeline::Apply(const Gl& gl, GLuint vertexArray) const {
    gl.UseProgram(name);
    ApplyVertexLayout(gl, vertexArray, desc);

    Switch(gl, GL_CULL_FACE, desc.cull != Cull::None);
    gl.CullFace(desc.cull == Cull::Front ? GL_FRONT : GL_BACK);
    gl.FrontFace(desc.clockwise ? GL_CW : GL_CCW);

    Switch(gl, GL_DEPTH_TEST, backend::UsesDepth(desc));
    gl.DepthFunc(Native(desc.depthTest));
    gl.DepthMask(desc.depthWrite);
    Switch(gl, GL_POLYGON_OFFSET_FILL, desc.depthBias != 0 || desc.depthBiasSlope != 0);
    gl.PolygonOffset(desc.depthBiasSlope, static_cast<float>(desc.depthBias));

    constexpr GLenum kFactors[] = {GL_ZERO, GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR, GL_DST_ALPHA};
    const auto [color, alpha, target] = backend::FactorsOf(desc.blend);
    Switch(gl, GL_BLEND, desc.blend != Blend::Opaque);
    gl.BlendFuncSeparate(Lookup(kFactors, color), Lookup(kFactors, target), Lookup(kFactors, alpha),
                         Lookup(kFactors, target));
}

} // namespace xg::gpu::opengl
