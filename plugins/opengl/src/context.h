// An OpenGL 4.6 core context from EGL, with a window's surface or with none.
#pragma once

#include "functions.h"

#include <xg/platform/module.h>
#include <xg/platform/window.h>
#include <xg/render/backend.h>

namespace xg::gpu::opengl {

class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    Result<> Start(const DeviceDesc& desc);
    /// Makes this context the thread's own, since another device may have drawn meanwhile.
    const Gl& Use() const;
    /// The same, for drawing to the window.
    void UseSurface() const;
    /// Lets another thread use it.
    void Leave() const;
    /// Gives the calling thread a second context, which shares this one's programs. Use() there means that one.
    Result<> EnterCompiler();
    void LeaveCompiler() const;
    DeviceAbilities DescribeAbilities() const;
    void DescribeMemory(DeviceMemory& memory) const;
    void SetVsync(bool wanted) {
        vsync = wanted;
        isVsyncNew = true;
    }
    /// The failure of any call since the last check.
    Result<> CheckErrors(StringView action) const;
    bool HasSurface() const { return surface != EGL_NO_SURFACE; }
    Result<> Swap() const;

    String renderer;
    AdapterFacts facts;
    uint64_t validationErrors = 0;

private:
    Result<> LoadFunctions(Driver driver);
    Result<> OpenDisplay(Driver driver, const NativeWindow& window);
    bool Initialize(EGLenum platform, void* native);
    Result<> CreateContext(const DeviceDesc& desc, const NativeWindow& window);
    uint64_t MemoryBytes(GLenum which) const;
    bool HasExtension(StringView name) const;
    uint32_t Limit(GLenum name) const;
    Error EglFailure(StringView what) const;

    SharedLibrary library;
    Egl egl;
    Gl gl;
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT, compiler = EGL_NO_CONTEXT;
    EGLSurface surface = EGL_NO_SURFACE;
    bool vsync = true;
    mutable bool usesSurface = true, isVsyncNew = false;
};

} // namespace xg::gpu::opengl
