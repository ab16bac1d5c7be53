#include "events.h"

#include <base/internal/handles.h>
#include <xg/platform/desktop.h>

#include <SDL3/SDL_clipboard.h>
#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_init.h>

using namespace xg;

namespace {

constexpr uint32_t kMaxSide = 16384;
constexpr size_t kUsualEvents = 256;
constexpr size_t kMaxWaitingEvents = 65536; // for a window that nobody polls
constexpr const char* kOwnerProperty = "xge.owner";

struct SdlWindow {
    SDL_Window* native = nullptr;
    Array<Event> waiting, delivered;
    bool closeRequested = false;

    ~SdlWindow() { SDL_DestroyWindow(native); }
};
using Windows = internal::Handles<WindowId, SdlWindow>;

Result<> Succeeded(bool success, StringView action) {
    if (!success) return Fail(Code::Failed, "cannot {}: {}", action, SDL_GetError());
    return {};
}

/// Video stays started until the process ends: drivers keep using the connection to the display.
Result<> StartVideo() {
    if (SDL_WasInit(SDL_INIT_VIDEO)) return {};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    // Left alone, SDL falls back to windows that nobody can see. SDL_VIDEO_DRIVER still overrides this.
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, XG_WINDOWS ? "windows" : "x11,wayland");
    // libwayland complains on standard error when there is no session to look for.
    if (!XG_WINDOWS && !SDL_getenv("WAYLAND_DISPLAY")) SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO)) {
        SDL_InitSubSystem(SDL_INIT_GAMEPAD); // if this fails, the game runs without gamepads
        return {};
    }
    return Fail(Code::Unsupported, "cannot open a window: there is no display ({}); set DISPLAY, or run headless",
                SDL_GetError());
}

Result<> CheckSize(uint32_t width, uint32_t height) {
    if (width >= 1 && width <= kMaxSide && height >= 1 && height <= kMaxSide) return {};
    return Fail(Code::InvalidArgument, "a window cannot be {}x{}: each side is 1 to {}", width, height, kMaxSide);
}

SDL_Window* OpenNative(const WindowDesc& desc) {
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetStringProperty(properties, SDL_PROP_WINDOW_CREATE_TITLE_STRING, String(desc.title).c_str());
    SDL_SetNumberProperty(properties, SDL_PROP_WINDOW_CREATE_WIDTH_NUMBER, desc.width);
    SDL_SetNumberProperty(properties, SDL_PROP_WINDOW_CREATE_HEIGHT_NUMBER, desc.height);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_RESIZABLE_BOOLEAN, desc.resizable);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_FULLSCREEN_BOOLEAN, desc.fullscreen);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_HIDDEN_BOOLEAN, desc.hidden);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_EXTERNAL_GRAPHICS_CONTEXT_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_WAYLAND_CREATE_EGL_WINDOW_BOOLEAN, true);
    SDL_Window* native = SDL_CreateWindowWithProperties(properties);
    SDL_DestroyProperties(properties);
    return native;
}

/// SDL has one queue for the process: this sorts it among the windows. The one that asks gets the gamepads'.
void Pump(SdlWindow& asker) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        sdl::TranslateGamepad(event, asker.waiting);
        SDL_Window* native = SDL_GetWindowFromEvent(&event);
        if (!native) continue;
        auto* owner =
            static_cast<SdlWindow*>(SDL_GetPointerProperty(SDL_GetWindowProperties(native), kOwnerProperty, nullptr));
        if (!owner) continue;
        owner->closeRequested |= event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED;
        if (owner->waiting.size() < kMaxWaitingEvents)
            sdl::Translate(event, SDL_GetWindowPixelDensity(native), owner->waiting);
    }
}

NativeWindow NativeOf(const SdlWindow& window) {
    const SDL_PropertiesID properties = SDL_GetWindowProperties(window.native);
    const auto pointer = [&](const char* name) { return SDL_GetPointerProperty(properties, name, nullptr); };
    const auto address = [&](const char* name) { return reinterpret_cast<uintptr_t>(pointer(name)); };

    if (void* display = pointer(SDL_PROP_WINDOW_X11_DISPLAY_POINTER)) {
        const auto id = static_cast<uintptr_t>(SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0));
        return {Desktop::X11, display, id, id};
    }
    if (void* display = pointer(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER))
        return {Desktop::Wayland, display, address(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER),
                address(SDL_PROP_WINDOW_WAYLAND_EGL_WINDOW_POINTER)};
    if (const uintptr_t handle = address(SDL_PROP_WINDOW_WIN32_HWND_POINTER))
        return {Desktop::Win32, pointer(SDL_PROP_WINDOW_WIN32_INSTANCE_POINTER), handle, handle};
    return {};
}

} // namespace

Code xg_window_create(Sized<const WindowDesc> given, WindowId* window) {
    return Guard([&]() -> Result<> {
        const WindowDesc desc = given.Read();
        XG_TRY(CheckSize(desc.width, desc.height));
        XG_TRY(StartVideo());
        auto opened = std::make_unique<SdlWindow>();
        opened->native = OpenNative(desc);
        XG_TRY(Succeeded(opened->native != nullptr, "open a window"));
        opened->waiting.Reserve(kUsualEvents);
        opened->delivered.Reserve(kUsualEvents);
        SDL_SetPointerProperty(SDL_GetWindowProperties(opened->native), kOwnerProperty, opened.get());
        *window = Windows::Adopt(std::move(opened));
        return {};
    });
}

Code xg_window_destroy(WindowId window) { return Windows::Take(window) ? Code::Ok : Windows::Invalid(); }

Code xg_window_poll(WindowId window, Span<const Event>* events) {
    return Windows::With(window, [&](SdlWindow& self) {
        Pump(self);
        std::swap(self.waiting, self.delivered);
        self.waiting.Clear();
        *events = self.delivered;
    });
}

Code xg_window_state(WindowId window, WindowState* state) {
    return Windows::With(window, [&](const SdlWindow& self) {
        const SDL_WindowFlags flags = SDL_GetWindowFlags(self.native);
        const bool minimized = (flags & SDL_WINDOW_MINIMIZED) != 0;
        int width = 0, height = 0;
        if (!minimized) SDL_GetWindowSizeInPixels(self.native, &width, &height);
        *state = {.width = static_cast<uint32_t>(width),
                  .height = static_cast<uint32_t>(height),
                  .minimized = minimized,
                  .focused = (flags & SDL_WINDOW_INPUT_FOCUS) != 0,
                  .relativeMouse = SDL_GetWindowRelativeMouseMode(self.native),
                  .closeRequested = self.closeRequested};
    });
}

Code xg_window_set_title(WindowId window, StringView title) {
    return Windows::With(window, [&](const SdlWindow& self) {
        return Succeeded(SDL_SetWindowTitle(self.native, String(title).c_str()), "set the window's title");
    });
}

Code xg_window_set_size(WindowId window, uint32_t width, uint32_t height) {
    return Windows::With(window, [&](const SdlWindow& self) -> Result<> {
        XG_TRY(CheckSize(width, height));
        XG_TRY(Succeeded(SDL_SetWindowSize(self.native, int(width), int(height)), "resize the window"));
        SDL_SyncWindow(self.native); // a window manager may refuse, which is no failure
        return {};
    });
}

Code xg_window_set_relative_mouse(WindowId window, bool relative) {
    return Windows::With(window, [&](const SdlWindow& self) {
        return Succeeded(SDL_SetWindowRelativeMouseMode(self.native, relative), "capture the mouse");
    });
}

Code xg_window_set_text_input(WindowId window, bool enabled) {
    return Windows::With(window, [&](const SdlWindow& self) {
        return Succeeded((enabled ? SDL_StartTextInput : SDL_StopTextInput)(self.native), "switch text input");
    });
}

Code xg_window_native(WindowId window, NativeWindow* native) {
    return Windows::With(window, [&](const SdlWindow& self) { *native = NativeOf(self); });
}

Code xg_window_position(WindowId window, Vec2* position) {
    return Windows::With(window, [&](const SdlWindow& self) {
        int x = 0, y = 0;
        SDL_GetWindowPosition(self.native, &x, &y);
        *position = {float(x), float(y)};
    });
}

Code xg_window_set_position(WindowId window, const Vec2* position) {
    return Windows::With(window, [&](const SdlWindow& self) {
        if (SDL_SetWindowPosition(self.native, int(position->x), int(position->y))) SDL_SyncWindow(self.native);
    });
}

Code xg_window_set_bordered(WindowId window, bool bordered) {
    return Windows::With(window, [&](const SdlWindow& self) {
        return Succeeded(SDL_SetWindowBordered(self.native, bordered), "change the window's border");
    });
}

Code xg_window_set_visible(WindowId window, bool visible) {
    return Windows::With(window, [&](const SdlWindow& self) {
        SDL_SetHint(SDL_HINT_WINDOW_ACTIVATE_WHEN_SHOWN, "0");
        const bool done = (visible ? SDL_ShowWindow : SDL_HideWindow)(self.native);
        SDL_ResetHint(SDL_HINT_WINDOW_ACTIVATE_WHEN_SHOWN);
        return Succeeded(done, "show or hide the window");
    });
}

Code xg_window_raise(WindowId window) {
    return Windows::With(window, [&](const SdlWindow& self) { SDL_RaiseWindow(self.native); });
}

float xg_window_scale(WindowId window) {
    const SdlWindow* self = Windows::Find(window);
    const float scale = self ? SDL_GetWindowDisplayScale(self->native) : 0;
    return scale > 0 ? scale : 1;
}

void xg_desktop_monitors(Array<Monitor>* monitors) {
    int count = 0;
    SDL_DisplayID* displays = SDL_GetDisplays(&count);
    monitors->Clear();
    for (int index = 0; index < count; ++index)
        if (SDL_Rect area; SDL_GetDisplayBounds(displays[index], &area))
            monitors->Push({{float(area.x), float(area.y)}, {float(area.w), float(area.h)}});
    SDL_free(displays);
}

void xg_desktop_pointer(Vec2* position) { SDL_GetGlobalMouseState(&position->x, &position->y); }

void xg_desktop_set_cursor(Cursor cursor) {
    constexpr SDL_SystemCursor kShapes[] = {
        SDL_SYSTEM_CURSOR_DEFAULT,     SDL_SYSTEM_CURSOR_TEXT,      SDL_SYSTEM_CURSOR_MOVE,
        SDL_SYSTEM_CURSOR_NS_RESIZE,   SDL_SYSTEM_CURSOR_EW_RESIZE, SDL_SYSTEM_CURSOR_NESW_RESIZE,
        SDL_SYSTEM_CURSOR_NWSE_RESIZE, SDL_SYSTEM_CURSOR_POINTER,   SDL_SYSTEM_CURSOR_NOT_ALLOWED};
    static SDL_Cursor* made[std::size(kShapes)];
    const size_t index = size_t(cursor) < std::size(kShapes) ? size_t(cursor) : 0;
    if (!made[index]) made[index] = SDL_CreateSystemCursor(kShapes[index]);
    if (made[index]) SDL_SetCursor(made[index]);
}

void xg_desktop_set_click_through(bool enabled) { SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, enabled ? "1" : "0"); }

void xg_desktop_wait(double seconds) {
    if (seconds > 0) SDL_WaitEventTimeout(nullptr, static_cast<int32_t>(Min(seconds, 3600.0) * 1000) + 1);
}

void xg_clipboard_get(String* text) {
    char* held = SDL_GetClipboardText();
    *text = held;
    SDL_free(held);
}

Code xg_clipboard_set(StringView text) {
    return Succeeded(SDL_SetClipboardText(String(text).c_str()), "copy to the clipboard").GetError();
}
