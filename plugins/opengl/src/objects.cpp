#include "objects.h"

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

constexpr GLenum kTargets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY,
                               GL_TEXTURE_3D};

/// Compare is in OpenGL's order.
GLenum Native(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

void Switch(const Gl& gl, GLenum capability, bool on) { (on ? gl.Enable : gl.Disable)(capability); }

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
    constexpr GLenum kSrgbBc1 = 0x8c4d, kSrgbBc3 = 0x8c4f; // of GL_EXT_texture_sRGB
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
                                        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
                                        {GL_DEPTH32F_STENCIL8},
                                        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT},
                                        {kSrgbBc1},
                                        {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT},
                                        {kSrgbBc3},
                                        {GL_COMPRESSED_RED_RGTC1},
                                        {GL_COMPRESSED_RG_RGTC2},
                                        {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT},
                                        {GL_COMPRESSED_RGBA_BPTC_UNORM},
                                        {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM}};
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
    const GLenum format = Native(info.format).storage;
    const GLint width = Int(info.width), height = Int(info.height);
    gl.CreateTextures(info.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : Lookup(kTargets, info.kind), 1, &name);
    if (info.samples > 1)
        gl.TextureStorage2DMultisample(name, Int(info.samples), format, width, height, GL_TRUE);
    else if (info.kind != TextureKind::Flat && info.kind != TextureKind::Cube)
        gl.TextureStorage3D(name, Int(info.mips), format, width, height, Int(info.layers));
    else
        gl.TextureStorage2D(name, Int(info.mips), format, width, height);
    return context->CheckErrors("making a texture");
}

Texture::~Texture() {
    const Gl& gl = context->Use();
    for (const View& view : views) gl.DeleteTextures(1, &view.name);
    gl.DeleteTextures(1, &name);
}

GLuint Texture::ViewOf(const Gl& gl, MipRange mips, TextureKind kind) {
    if (mips.count == desc.mips && kind == desc.kind) return name;
    for (const View& view : views)
        if (view.mips == mips && view.kind == kind) return view.name;
    GLuint made = 0;
    gl.GenTextures(1, &made);
    gl.TextureView(made, Lookup(kTargets, kind), name, Native(desc.format).storage, mips.first, mips.count, 0,
                   kind == TextureKind::Volume ? 1 : desc.layers);
    views.push_back({mips, kind, made});
    return made;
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
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_R, Lookup(kWraps, info.wrapV));
    gl.SamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, static_cast<float>(info.anisotropy));
    gl.SamplerParameterf(name, GL_TEXTURE_MAX_LOD, info.maxLod);
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_MODE,
                         info.compare == Compare::Never ? GL_NONE : GL_COMPARE_REF_TO_TEXTURE);
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, Int(Native(info.compare)));
    return context->CheckErrors("making a sampler");
}

Result<> Pipeline::Create(const Context& context, Programs& programs, const backend::PipelineInfo& info) {
    desc = info.desc;
    vertexBuffers.assign(desc.vertexBuffers.begin(), desc.vertexBuffers.end());
    attributes.assign(desc.attributes.begin(), desc.attributes.end());
    desc.vertexBuffers = vertexBuffers;
    desc.attributes = attributes;
    desc.vertexShader = desc.fragmentShader = desc.computeShader = {};
    desc.name = {};
    images = info.images;
    XG_TRY_ASSIGN(program, programs.Get(context, info));
    return {};
}

void Pipeline::ApplyStencil(const Gl& gl, uint32_t reference) const {
    constexpr GLenum kOperations[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                      GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    gl.StencilFunc(Native(desc.stencilTest), Int(reference), backend::StencilMaskOf(desc));
    gl.StencilMask(backend::StencilMaskOf(desc));
    gl.StencilOp(Lookup(kOperations, desc.stencilFail), Lookup(kOperations, desc.stencilDepthFail),
                 Lookup(kOperations, desc.stencilPass));
}

void Pipeline::Apply(const Gl& gl, GLuint vertexArray) const {
    gl.UseProgram(program->name);
    ApplyVertexLayout(gl, vertexArray, desc);

    Switch(gl, GL_CULL_FACE, desc.cull != Cull::None);
    gl.CullFace(desc.cull == Cull::Front ? GL_FRONT : GL_BACK);
    gl.FrontFace(desc.clockwise ? GL_CW : GL_CCW);

    Switch(gl, GL_DEPTH_TEST, backend::UsesDepth(desc));
    gl.DepthFunc(Native(desc.depthTest));
    gl.DepthMask(desc.depthWrite);
    Switch(gl, GL_STENCIL_TEST, backend::UsesStencil(desc));
    Switch(gl, GL_POLYGON_OFFSET_FILL, desc.depthBias != 0 || desc.depthBiasSlope != 0);
    gl.PolygonOffset(desc.depthBiasSlope, static_cast<float>(desc.depthBias));

    constexpr GLenum kFactors[] = {GL_ZERO, GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR, GL_DST_ALPHA};
    const auto [color, alpha, target] = backend::FactorsOf(desc.blend);
    Switch(gl, GL_BLEND, desc.blend != Blend::Opaque);
    gl.BlendFuncSeparate(Lookup(kFactors, color), Lookup(kFactors, target), Lookup(kFactors, alpha),
                         Lookup(kFactors, target));
}

} // namespace xg::gpu::opengl
