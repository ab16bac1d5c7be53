// The EGL and OpenGL functions that the module calls, as tables: gl.Enable is glEnable.
#pragma once

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

// clang-format off
#define XG_EGL_FUNCTIONS(F) \
    F(BindAPI) F(ChooseConfig) F(CreateContext) F(CreateWindowSurface) F(DestroyContext) F(DestroySurface) \
    F(GetError) F(GetPlatformDisplay) F(Initialize) F(MakeCurrent) F(QueryDeviceStringEXT) F(QueryDevicesEXT) \
    F(GetConfigAttrib) F(ReleaseThread) F(SwapBuffers) F(SwapInterval) F(Terminate)

#define XG_GL_FUNCTIONS(F) \
    F(AttachShader) F(BindBuffer) F(BindBufferRange) F(BindFramebuffer) F(BindSampler) F(BindTextureUnit) \
    F(BindVertexArray) F(BlendFuncSeparate) F(BlitNamedFramebuffer) F(ClearNamedFramebufferfv) F(ClientWaitSync) \
    F(ClipControl) F(CopyNamedBufferSubData) F(CreateBuffers) F(CreateFramebuffers) F(CreateProgram) \
    F(CreateSamplers) F(CreateShader) F(CreateTextures) F(CreateVertexArrays) F(CullFace) F(DebugMessageCallback) \
    F(DeleteBuffers) F(DeleteProgram) F(DeleteSamplers) F(DeleteShader) F(DeleteSync) F(DeleteTextures) F(DepthFunc) \
    F(DepthMask) F(Disable) F(DisableVertexArrayAttrib) F(DrawArraysInstancedBaseInstance) \
    F(DrawElementsInstancedBaseVertexBaseInstance) F(Enable) F(EnableVertexArrayAttrib) F(FenceSync) F(Finish) \
    F(Flush) F(FrontFace) F(GetError) F(GetGraphicsResetStatus) F(GetIntegerv) F(GetProgramInfoLog) \
    F(GetProgramiv) F(GetShaderInfoLog) F(GetShaderiv) F(GetString) F(GetTextureSubImage) F(LinkProgram) F(MapNamedBufferRange) \
    F(NamedBufferStorage) F(NamedFramebufferDrawBuffers) F(NamedFramebufferReadBuffer) F(NamedFramebufferTexture) \
    F(NamedFramebufferTextureLayer) F(PixelStorei) F(PolygonOffset) F(ProvokingVertex) F(SamplerParameterf) \
    F(SamplerParameteri) F(Scissor) F(ShaderBinary) F(SpecializeShader) F(TextureStorage2D) \
    F(TextureStorage2DMultisample) F(TextureStorage3D) F(TextureSubImage2D) F(TextureSubImage3D) F(UseProgram) \
    F(VertexArrayAttribBinding) F(VertexArrayAttribFormat) F(VertexArrayAttribIFormat) F(VertexArrayBindingDivisor) \
    F(VertexArrayElementBuffer) F(VertexArrayVertexBuffer) F(Viewport) \
    F(BindImageTexture) F(ClearNamedFramebufferiv) F(CompressedTextureSubImage2D) F(CompressedTextureSubImage3D) \
    F(CreateQueries) F(DispatchCompute) F(DispatchComputeIndirect) F(GenTextures) F(GetIntegeri_v) \
    F(GetQueryObjectui64v) F(GetStringi) F(MemoryBarrier) F(MultiDrawArraysIndirect) F(MultiDrawElementsIndirect) \
    F(QueryCounter) F(StencilFunc) F(StencilMask) F(StencilOp) F(TextureView)

namespace xg::gpu::opengl {

struct Egl {
#define XG_DECLARE(name) decltype(&egl##name) name = nullptr;
    XG_EGL_FUNCTIONS(XG_DECLARE)
#undef XG_DECLARE
};

struct Gl {
#define XG_DECLARE(name) decltype(&gl##name) name = nullptr;
    XG_GL_FUNCTIONS(XG_DECLARE)
#undef XG_DECLARE
};
// clang-format on

} // namespace xg::gpu::opengl
