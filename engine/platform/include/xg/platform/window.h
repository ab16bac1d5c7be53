// Windows on the desktop. Make, poll and destroy them all on one thread. Any thread may ask for a window's state.
#pragma once

#include <xg/base/handle.h>
#include <xg/base/result.h>
#include <xg/platform/event.h>

namespace xg {

enum class WindowId : uint64_t {};

struct WindowDesc {
    StringView title = "XGE";
    uint32_t width = 1280, height = 720;
    bool resizable = true;
    bool fullscreen = false;
    bool hidden = false;
};

struct WindowState {
    uint32_t width = 0, height = 0; ///< in pixels; zero while minimised
    bool minimized = false;
    bool focused = false;
    bool relativeMouse = false;
    bool closeRequested = false; ///< stays set
    Reserved<32> reserved{};
};

enum class Desktop : uint32_t { Offscreen, X11, Wayland, Win32 };

struct NativeWindow {
    Desktop system = Desktop::Offscreen;
    void* display = nullptr; ///< Display*, wl_display* or HINSTANCE
    uintptr_t window = 0;    ///< Window, wl_surface* or HWND
    uintptr_t eglWindow = 0; ///< what eglCreateWindowSurface takes
};

} // namespace xg

XG_API xg::Code xg_window_create(xg::Sized<const xg::WindowDesc> desc, xg::WindowId* window);
XG_API xg::Code xg_window_destroy(xg::WindowId window);
XG_API xg::Code xg_window_poll(xg::WindowId window, xg::Span<const xg::Event>* events);
XG_API xg::Code xg_window_state(xg::WindowId window, xg::WindowState* state);
XG_API xg::Code xg_window_set_title(xg::WindowId window, xg::StringView title);
XG_API xg::Code xg_window_set_size(xg::WindowId window, uint32_t width, uint32_t height);
XG_API xg::Code xg_window_set_relative_mouse(xg::WindowId window, bool relative);
XG_API xg::Code xg_window_set_text_input(xg::WindowId window, bool enabled);

// For render backends. A window is tied to no graphics API, so one backend can take it over from another.

XG_API xg::Code xg_window_native(xg::WindowId window, xg::NativeWindow* native);
/// The instance extensions that a surface needs. The names last for ever.
XG_API xg::Code xg_window_vulkan_extensions(xg::WindowId window, xg::Span<const char* const>* names);
/// From a VkInstance and vkGetInstanceProcAddr, a VkSurfaceKHR that the caller destroys with vkDestroySurfaceKHR.
XG_API xg::Code xg_window_vulkan_surface(xg::WindowId window, void* instance, void* getInstanceProcAddr,
                                         uint64_t* surface);

namespace xg {

class Window {
public:
    /// Fails with Unsupported when there is no display.
    static Result<Window> Create(const WindowDesc& desc = {}) {
        WindowId id{};
        XG_TRY(xg_window_create(&desc, &id));
        Window window;
        window.id = decltype(window.id)(id);
        return window;
    }

    /// This window's events since the last call, valid until the next. Those of other windows wait for their own.
    Span<const Event> Poll() {
        Span<const Event> events;
        (void)xg_window_poll(Id(), &events);
        return events;
    }

    WindowState State() const {
        WindowState state;
        (void)xg_window_state(Id(), &state);
        return state;
    }

    Result<> SetTitle(StringView title) { return Check(xg_window_set_title(Id(), title)); }
    Result<> SetSize(uint32_t width, uint32_t height) { return Check(xg_window_set_size(Id(), width, height)); }
    /// Hides the pointer and keeps it in the window, for mouse look.
    Result<> SetRelativeMouse(bool relative) { return Check(xg_window_set_relative_mouse(Id(), relative)); }
    /// Text events are off at first, since they let an input method take keys and show its own windows.
    Result<> SetTextInput(bool enabled) { return Check(xg_window_set_text_input(Id(), enabled)); }

    WindowId Id() const { return id.Get(); }
    explicit operator bool() const { return static_cast<bool>(id); }

private:
    Owned<WindowId, xg_window_destroy> id;
};

} // namespace xg
