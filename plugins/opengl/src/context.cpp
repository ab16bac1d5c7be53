#include "context.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/render/adapter_choice.h>
#include <xg/render/software_driver.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

namespace xg::gpu::opengl {
namespace {

thread_local const Context* current = nullptr;

// Of GL_NVX_gpu_memory_info, which NVIDIA's and Mesa's drivers have.
constexpr GLenum kDedicatedKilobytes = 0x9047, kFreeKilobytes = 0x9049;

// EGL gives every user in the process the same display, and counts no references to it. A user is one entry here.
std::mutex displaysLock;
std::vector<EGLDisplay> displaysInUse;

/// The toolchain's libEGL comes first in a checkout's search path, and it finds only its own Mesa, which drives no GPU.
/// So each kind of driver is looked for by its full path first.
Result<SharedLibrary> OpenLibrary(Driver driver) {
    if (driver == Driver::Hardware) {
        constexpr const char* kGpuNodes[] = {"/dev/dri", "/dev/nvidiactl", "/dev/dxg"};
        if (std::ranges::none_of(kGpuNodes, [](const char* node) { return PathExists(node); }))
            return Fail(Code::Unsupported, "the system has no GPU");
        for (const char* folder : {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"})
            if (auto library = SharedLibrary::Open(xg::Format("{}/libEGL.so.1", folder))) return library;
    } else if (const String toolchain = GetEnvironment("XGE_TOOLCHAIN"); !toolchain.empty()) {
        if (auto library = SharedLibrary::Open(xg::Format("{}/lib/libEGL.so.1", toolchain))) return library;
    }
    return SharedLibrary::Open("libEGL.so.1");
}

void APIENTRY CountError(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void* counter) {
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
    ++*static_cast<uint64_t*>(const_cast<void*>(counter));
    LogError("OpenGL validation: {}", message);
}

/// OpenGL does not say what kind of GPU it is, so this goes by the name.
AdapterKind KindByName(StringView renderer) {
    const String name = backend::Lowercase(renderer);
    const auto hasAny = [&](Span<const StringView> parts) {
        return std::ranges::any_of(parts, [&](StringView part) { return name.View().Contains(part); });
    };
    if (hasAny({"llvmpipe", "softpipe"})) return AdapterKind::Software;
    if (hasAny({"geforce", "quadro", "rtx", "radeon rx", "radeon (tm) rx", "radeon pro", "arc(tm) a", "arc(tm) b"}))
        return AdapterKind::Discrete;
    if (hasAny({"intel", "radeon", "amd", "mali", "adreno", "tegra"})) return AdapterKind::Integrated;
    return AdapterKind::Unknown;
}

} // namespace

Context::~Context() {
    if (display == EGL_NO_DISPLAY) return;
    Leave();
    if (surface != EGL_NO_SURFACE) egl.DestroySurface(display, surface);
    if (compiler != EGL_NO_CONTEXT) egl.DestroyContext(display, compiler);
    if (context != EGL_NO_CONTEXT) egl.DestroyContext(display, context);
    const std::scoped_lock lock(displaysLock);
    displaysInUse.erase(std::ranges::find(displaysInUse, display));
    if (std::ranges::count(displaysInUse, display) == 0) egl.Terminate(display);
}

Error Context::EglFailure(StringView what) const {
    return Fail(Code::Unsupported, "{} (EGL error {})", what, egl.GetError());
}

Result<> Context::LoadFunctions(Driver driver) {
    XG_TRY_ASSIGN(library, OpenLibrary(driver));
    const auto find = reinterpret_cast<decltype(&eglGetProcAddress)>(library.Symbol("eglGetProcAddress"));
    bool complete = true;
    const auto load = [&]<class Pointer>(Pointer& function, const char* name) {
        function = find ? reinterpret_cast<Pointer>(find(name)) : nullptr;
        complete = complete && function;
    };
#define XG_LOAD_EGL(name) load(egl.name, "egl" #name);
#define XG_LOAD_GL(name) load(gl.name, "gl" #name);
    XG_EGL_FUNCTIONS(XG_LOAD_EGL)
    XG_GL_FUNCTIONS(XG_LOAD_GL)
    if (!complete) return Fail(Code::Unsupported, "no driver with EGL 1.5 and OpenGL 4.6 is installed");
    return {};
}

bool Context::Initialize(EGLenum platform, void* native) {
    const std::scoped_lock lock(displaysLock);
    EGLDisplay candidate = egl.GetPlatformDisplay(platform, native, nullptr);
    if (candidate == EGL_NO_DISPLAY || !egl.Initialize(candidate, nullptr, nullptr)) return false;
    displaysInUse.push_back(display = candidate);
    return true;
}

Result<> Context::OpenDisplay(Driver driver, const NativeWindow& window) {
    if (window.system != Desktop::Offscreen) {
        std::optional<backend::ScopedEnvironment> software;
        if (driver == Driver::Software) software.emplace("LIBGL_ALWAYS_SOFTWARE", "1");
        if (Initialize(window.system == Desktop::X11 ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_WAYLAND_KHR, window.display))
            return {};
        return EglFailure("no OpenGL driver can draw to this window");
    }
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    egl.QueryDevicesEXT(std::size(devices), devices, &count);
    for (EGLDeviceEXT device : Span(devices, static_cast<size_t>(count))) {
        const bool software =
            StringView(egl.QueryDeviceStringEXT(device, EGL_EXTENSIONS)).Contains("EGL_MESA_device_software");
        if (software == (driver == Driver::Software) && Initialize(EGL_PLATFORM_DEVICE_EXT, device)) return {};
    }
    return Fail(Code::Unsupported, "there is no {} OpenGL driver",
                driver == Driver::Software ? "software" : "hardware");
}

Result<> Context::CreateContext(const DeviceDesc& desc, const NativeWindow& window) {
    const bool windowed = window.system != Desktop::Offscreen;
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, windowed ? EGL_WINDOW_BIT : 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_BUFFER_SIZE, 24, EGL_NONE};
    const EGLint attributes[] = {
        EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 6,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG, desc.validate, EGL_NONE};
    // clang-format on
    EGLConfig configs[256];
    EGLint count = 0;
    if (!egl.BindAPI(EGL_OPENGL_API) || !egl.ChooseConfig(display, wanted, configs, std::size(configs), &count) ||
        count == 0)
        return EglFailure("the driver offers no OpenGL surface");

    // The deepest colours come first in the list, but a window has 8 bits a channel.
    EGLConfig config = configs[0];
    for (EGLint i = 0; windowed && i < count && surface == EGL_NO_SURFACE; ++i) {
        EGLint redBits = 0;
        egl.GetConfigAttrib(display, config = configs[i], EGL_RED_SIZE, &redBits);
        if (redBits == 8) surface = egl.CreateWindowSurface(display, config, window.eglWindow, nullptr);
    }
    if (windowed && surface == EGL_NO_SURFACE) return EglFailure("the driver cannot draw to this window");

    constexpr size_t kRobustAttributes = 4;
    for (const EGLint* asked : {attributes, attributes + kRobustAttributes}) {
        context = egl.CreateContext(display, config, EGL_NO_CONTEXT, asked);
        if (context == EGL_NO_CONTEXT) continue;
        compiler = egl.CreateContext(display, config, context, asked);
        break;
    }
    if (context == EGL_NO_CONTEXT) return EglFailure("the driver lacks OpenGL 4.6");
    if (!egl.MakeCurrent(display, surface, surface, context)) return EglFailure("the OpenGL context cannot be used");
    current = this;
    SetVsync(desc.vsync);
    return {};
}

Result<> Context::Start(const DeviceDesc& desc) {
    NativeWindow window;
    if (desc.window != WindowId()) XG_TRY(xg_window_native(desc.window, &window));
    const auto vendors = backend::UseSoftwareDriver(
        desc.driver, {"__EGL_VENDOR_LIBRARY_DIRS", "__EGL_VENDOR_LIBRARY_FILENAMES"}, "share/glvnd/egl_vendor.d");
    XG_TRY(LoadFunctions(desc.driver));
    XG_TRY(OpenDisplay(desc.driver, window));
    XG_TRY(CreateContext(desc, window));

    renderer = reinterpret_cast<const char*>(gl.GetString(GL_RENDERER));
    facts.kind = KindByName(renderer);
    if ((facts.kind == AdapterKind::Software) != (desc.driver == Driver::Software))
        return Fail(Code::Unsupported, "the only OpenGL driver is {}", renderer);
    // The system chooses OpenGL's GPU, so there is only this one to take or leave.
    XG_TRY(backend::OpenFirstAdapter(desc.gpu, {backend::AdapterOffer{renderer, facts.kind}},
                                     [](size_t) { return Result<>(); }));
    if (facts.kind == AdapterKind::Discrete) facts.memory = MemoryBytes(kDedicatedKilobytes);
    if (desc.validate) {
        gl.Enable(GL_DEBUG_OUTPUT);
        gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        gl.DebugMessageCallback(CountError, &validationErrors);
    }
    library.Keep();
    return {};
}

uint32_t Context::Limit(GLenum name) const {
    GLint value = 0;
    Use().GetIntegerv(name, &value);
    return static_cast<uint32_t>(value);
}

bool Context::HasExtension(StringView name) const {
    for (uint32_t index = 0, count = Limit(GL_NUM_EXTENSIONS); index < count; ++index)
        if (name == reinterpret_cast<const char*>(gl.GetStringi(GL_EXTENSIONS, index))) return true;
    return false;
}

/// Zero if the driver does not say.
uint64_t Context::MemoryBytes(GLenum which) const {
    return HasExtension("GL_NVX_gpu_memory_info") ? uint64_t{Limit(which)} << 10 : 0;
}

DeviceAbilities Context::DescribeAbilities() const {
    GLint groups[3] = {};
    for (GLuint axis = 0; axis < 3; ++axis) Use().GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &groups[axis]);
    return {.compute = true,
            .computeAtomics = true,
            .indirectDraws = true,
            .compressedTextures = HasExtension("GL_EXT_texture_compression_s3tc"), // the others are in OpenGL 4.6
            .volumes = true,
            .cubeArrays = true,
            .mipStates = true,
            .stencil = true,
            .depthResolve = true,
            .timestamps = true,
            .maxTextureSize = Limit(GL_MAX_TEXTURE_SIZE),
            .maxTextureLayers = Limit(GL_MAX_ARRAY_TEXTURE_LAYERS),
            .maxVolumeSize = Limit(GL_MAX_3D_TEXTURE_SIZE),
            .maxStorageBytes = Limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
            .maxAnisotropy = Limit(GL_MAX_TEXTURE_MAX_ANISOTROPY),
            .maxGroupThreads = Limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
            .maxGroups = static_cast<uint32_t>(std::ranges::min(groups)),
            .maxSharedBytes = Limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE)};
}

void Context::DescribeMemory(DeviceMemory& memory) const {
    if (const uint64_t available = MemoryBytes(kFreeKilobytes)) memory.budget = memory.used + available;
}

Result<> Context::EnterCompiler() {
    egl.BindAPI(EGL_OPENGL_API);
    if (compiler == EGL_NO_CONTEXT || !egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, compiler))
        return EglFailure("the driver has no second context");
    current = this;
    return {};
}

void Context::LeaveCompiler() const {
    Leave();
    egl.ReleaseThread();
}

void Context::Leave() const {
    egl.BindAPI(EGL_OPENGL_API);
    egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    current = nullptr;
}

const Gl& Context::Use() const {
    if (std::exchange(current, this) == this) return gl;
    // Taking the window's surface may wait for the desktop, so that is left to the thread that presents.
    egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    usesSurface = false;
    return gl;
}

void Context::UseSurface() const {
    Use();
    if (!std::exchange(usesSurface, true)) egl.MakeCurrent(display, surface, surface, context);
    if (std::exchange(isVsyncNew, false)) egl.SwapInterval(display, vsync ? 1 : 0);
}

Result<> Context::CheckErrors(StringView action) const {
    const GLenum error = Use().GetError();
    if (error == GL_CONTEXT_LOST || gl.GetGraphicsResetStatus() != GL_NO_ERROR)
        return Fail(Code::DeviceLost, "the graphics device was lost while {}", action);
    if (error == GL_OUT_OF_MEMORY) return Fail(Code::LimitExceeded, "OpenGL ran out of memory while {}", action);
    if (error != GL_NO_ERROR) return Fail(Code::Failed, "OpenGL gave error {} while {}", error, action);
    return {};
}

Result<> Context::Swap() const {
    if (egl.SwapBuffers(display, surface)) return {};
    return Fail(Code::DeviceLost, "the window's surface was lost (EGL error {})", egl.GetError());
}

} // namespace xg::gpu::opengl
