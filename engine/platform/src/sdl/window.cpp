#include "desktop_facts.h"
#include "events.h"

#include <base/internal/handles.h>
#include <xg/base/log.h>
#include <xg/platform/desktop.h>
#include <xg/platform/text_input.h>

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
    // For the desktop's thread.
    SDL_Window* native = nullptr;
    bool closeRequested = false;

    // For every thread, under the lock.
    std::mutex lock;
    Array<Event> waiting;
    String composition;
    WindowState state;
    internal::WindowPlace place;
    float scale = 1;

    // For the thread that polls.
    Array<Event> delivered;
    uint64_t latestPump = 0;

    ~SdlWindow() { SDL_DestroyWindow(native); }
};
using WindowTable = internal::Handles<WindowId, SdlWindow>;

/// Never destroyed, since the desktop's thread runs until the process ends.
std::vector<SdlWindow*>& OpenWindows() {
    static auto* windows = new std::vector<SdlWindow*>;
    return *windows;
}

/// The window that polled last gets the gamepads' events.
SdlWindow* asker = nullptr;

/// Copies what other threads may ask for without a wait.
void Publish(SdlWindow& window) {
    const SDL_WindowFlags flags = SDL_GetWindowFlags(window.native);
    const bool minimized = (flags & SDL_WINDOW_MINIMIZED) != 0;
    int width = 0, height = 0;
    if (!minimized) SDL_GetWindowSizeInPixels(window.native, &width, &height);
    const WindowState state{.width = static_cast<uint32_t>(width),
                            .height = static_cast<uint32_t>(height),
                            .minimized = minimized,
                            .focused = (flags & SDL_WINDOW_INPUT_FOCUS) != 0,
                            .relativeMouse = SDL_GetWindowRelativeMouseMode(window.native),
                            .closeRequested = window.closeRequested};
    internal::WindowPlace place{SDL_GetDisplayForWindow(window.native)};
    if (flags & SDL_WINDOW_FULLSCREEN)
        place.coverage = SDL_GetWindowFullscreenMode(window.native) ? internal::Coverage::Fullscreen
                                                                    : internal::Coverage::Borderless;
    const float scale = SDL_GetWindowDisplayScale(window.native);

    const std::lock_guard lock(window.lock);
    window.state = state;
    window.place = place;
    window.scale = scale > 0 ? scale : 1;
}

struct Windows {
    /// Runs work(window) on the desktop's thread, and waits for it.
    template <class Work>
    static Code With(WindowId id, Work work) {
        return sdl::Call([&] {
            const Code code = WindowTable::With(id, work);
            if (code == Code::Ok) Publish(*WindowTable::Find(id));
            return code;
        });
    }

    /// Runs work(window) here, on what has been published.
    template <class Work>
    static Code WithPublished(WindowId id, Work work) {
        return WindowTable::With(id, [&](SdlWindow& self) {
            const std::lock_guard lock(self.lock);
            work(self);
        });
    }
};

void Sort(const SDL_Event& event) {
    if (event.type == SDL_EVENT_KEYMAP_CHANGED) sdl::ForgetKeyboard();
    if (event.type >= SDL_EVENT_DISPLAY_FIRST && event.type <= SDL_EVENT_DISPLAY_LAST) sdl::ForgetDisplays();

    // Outside the lock, because opening a gamepad is slow.
    static auto* translated = new Array<Event>;
    translated->Clear();
    SdlWindow* owner = asker;
    if (SDL_Window* native = SDL_GetWindowFromEvent(&event)) {
        owner =
            static_cast<SdlWindow*>(SDL_GetPointerProperty(SDL_GetWindowProperties(native), kOwnerProperty, nullptr));
        sdl::Translate(event, SDL_GetWindowPixelDensity(native), *translated);
    } else {
        sdl::TranslateGamepad(event, *translated);
    }
    if (!owner) return;
    owner->closeRequested |= event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED;
    const std::lock_guard lock(owner->lock);
    if (event.type == SDL_EVENT_TEXT_EDITING) owner->composition = event.edit.text;
    if (event.type == SDL_EVENT_TEXT_INPUT || event.type == SDL_EVENT_WINDOW_FOCUS_LOST) owner->composition.Clear();
    if (owner->waiting.size() < kMaxWaitingEvents) owner->waiting.Append(*translated);
}

/// SDL has one queue for the process: this sorts it among the windows.
void Pump(bool mayEnterEventLoop) {
    const auto next = [&](SDL_Event* event) {
        if (mayEnterEventLoop) return SDL_PollEvent(event);
        return SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_EVENT_FIRST, SDL_EVENT_POLL_SENTINEL - 1) > 0;
    };
    for (SDL_Event event; next(&event);) Sort(event);
    for (SdlWindow* window : OpenWindows()) Publish(*window);
}

uint64_t RequestPump(WindowId window) {
    return sdl::Post([window] {
        asker = WindowTable::Find(window);
        Pump(!sdl::IsDuringDrag());
    });
}

/// While Windows drags a title bar or a border, it keeps the event loop to itself, and SDL calls this on a timer.
bool SDLCALL WatchForDrag(void*, SDL_Event* event) {
    if (event->type != SDL_EVENT_WINDOW_EXPOSED || event->window.data1 != 1) return true;
    sdl::RunJobsDuringDrag();
    Pump(false);
    return true;
}

Span<const Event> TakeEvents(SdlWindow& window) {
    const std::lock_guard lock(window.lock);
    std::swap(window.waiting, window.delivered);
    window.waiting.Clear();
    return window.delivered;
}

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
        if (XG_WINDOWS) SDL_AddEventWatch(WatchForDrag, nullptr);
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
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_HIGH_PIXEL_DENSITY_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_EXTERNAL_GRAPHICS_CONTEXT_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_WAYLAND_CREATE_EGL_WINDOW_BOOLEAN, true);
    SDL_Window* native = SDL_CreateWindowWithProperties(properties);
    SDL_DestroyProperties(properties);
    return native;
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
    return sdl::Call([&]() -> Result<> {
        const WindowDesc desc = given.Read();
        XG_TRY(CheckSize(desc.width, desc.height));
        XG_TRY(StartVideo());
        auto opened = std::make_unique<SdlWindow>();
        opened->native = OpenNative(desc);
        XG_TRY(Succeeded(opened->native != nullptr, "open a window"));
        opened->waiting.Reserve(kUsualEvents);
        opened->delivered.Reserve(kUsualEvents);
        SDL_SetPointerProperty(SDL_GetWindowProperties(opened->native), kOwnerProperty, opened.get());
        Publish(*opened);
        OpenWindows().push_back(opened.get());
        *window = WindowTable::Adopt(std::move(opened));
        return {};
    });
}

Code xg_window_destroy(WindowId window) {
    const auto destroy = [&] {
        const std::unique_ptr<SdlWindow> taken = WindowTable::Take(window);
        std::erase(OpenWindows(), taken.get());
        if (asker == taken.get()) asker = nullptr;
        return taken ? Code::Ok : WindowTable::Invalid();
    };
    return sdl::Call(destroy, sdl::Timing::AfterDrag);
}

Code xg_window_poll(WindowId window, Span<const Event>* events) {
    return WindowTable::With(window, [&](SdlWindow& self) {
        const uint64_t pump = RequestPump(window);
        while (!sdl::Await(pump, 3600)) continue;
        *events = TakeEvents(self);
    });
}

Span<const Event> internal::PollPromptly(WindowId window) {
    constexpr double kPatienceSeconds = 0.004;
    SdlWindow* self = WindowTable::Find(window);
    if (!self) return {};
    if (sdl::Await(self->latestPump, 0)) {
        self->latestPump = RequestPump(window);
        sdl::Await(self->latestPump, kPatienceSeconds);
    }
    return TakeEvents(*self);
}

Code xg_window_state(WindowId window, WindowState* state) {
    return Windows::WithPublished(window, [&](const SdlWindow& self) { *state = self.state; });
}

internal::WindowPlace internal::PlaceOfWindow(WindowId window) {
    WindowPlace place;
    Windows::WithPublished(window, [&](const SdlWindow& self) { place = self.place; });
    return place;
}

Result<> internal::ShowWindowAt(WindowId window, const Placement& placement) {
    return Check(Windows::With(window, [&](const SdlWindow& self) {
        if (const Result<> placed = sdl::Place(self.native, placement); !placed) LogWarning("{}", placed.Message());
        const Result<> shown = Succeeded(SDL_ShowWindow(self.native), "show the window");
        if (placement.coverage != Coverage::Windowed) SDL_SyncWindow(self.native);
        return shown;
    }));
}

void internal::RequestPlacement(WindowId window, const Placement& placement) {
    sdl::Post([window, placement] {
        const Code code = Windows::With(window, [&](SdlWindow& self) { return sdl::Place(self.native, placement); });
        if (code != Code::Ok) LogWarning("{}", xg_error_message());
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
    if (!enabled) Windows::WithPublished(window, [](SdlWindow& self) { self.composition.Clear(); });
    return Windows::With(window, [&](const SdlWindow& self) {
        return Succeeded((enabled ? SDL_StartTextInput : SDL_StopTextInput)(self.native), "switch text input");
    });
}

bool xg_window_takes_text(WindowId window) {
    bool isActive = false;
    Windows::With(window, [&](const SdlWindow& self) { isActive = SDL_TextInputActive(self.native); });
    return isActive;
}

Code xg_window_set_text_area(WindowId window, const Vec2* topLeft, const Vec2* size) {
    return Windows::With(window, [&](const SdlWindow& self) {
        const float density = Max(SDL_GetWindowPixelDensity(self.native), 0.1f);
        const auto inPoints = [&](float pixels) { return int(Clamp(pixels / density, 0.0f, float(kMaxSide))); };
        const SDL_Rect area{inPoints(topLeft->x), inPoints(topLeft->y), inPoints(size->x), inPoints(size->y)};
        return Succeeded(SDL_SetTextInputArea(self.native, &area, 0), "place the input method");
    });
}

void xg_window_composition(WindowId window, String* text) {
    Windows::WithPublished(window, [&](const SdlWindow& self) { *text = self.composition; });
}

char32_t xg_window_key_character(WindowId window, Key key) {
    SDL_Keycode code = SDLK_UNKNOWN;
    Windows::With(window,
                  [&](const SdlWindow&) { code = SDL_GetKeyFromScancode(SDL_Scancode(key), SDL_KMOD_NONE, false); });
    return key < Key::MouseLeft && code >= ' ' && code <= 0x10FFFF && code != SDLK_DELETE ? code : 0;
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
    float scale = 1;
    Windows::WithPublished(window, [&](const SdlWindow& self) { scale = self.scale; });
    return scale;
}

void xg_desktop_monitors(Array<Monitor>* monitors) {
    sdl::Run([&] {
        int count = 0;
        SDL_DisplayID* displays = SDL_GetDisplays(&count);
        monitors->Clear();
        for (int index = 0; index < count; ++index)
            if (SDL_Rect area; SDL_GetDisplayBounds(displays[index], &area))
                monitors->Push({{float(area.x), float(area.y)}, {float(area.w), float(area.h)}});
        SDL_free(displays);
    });
}

void xg_desktop_pointer(Vec2* position) {
    sdl::Run([&] { SDL_GetGlobalMouseState(&position->x, &position->y); });
}

void xg_desktop_set_cursor(Cursor cursor) {
    static constexpr SDL_SystemCursor kShapes[] = {
        SDL_SYSTEM_CURSOR_DEFAULT,     SDL_SYSTEM_CURSOR_TEXT,      SDL_SYSTEM_CURSOR_MOVE,
        SDL_SYSTEM_CURSOR_NS_RESIZE,   SDL_SYSTEM_CURSOR_EW_RESIZE, SDL_SYSTEM_CURSOR_NESW_RESIZE,
        SDL_SYSTEM_CURSOR_NWSE_RESIZE, SDL_SYSTEM_CURSOR_POINTER,   SDL_SYSTEM_CURSOR_NOT_ALLOWED};
    static SDL_Cursor* made[std::size(kShapes)];
    const size_t index = size_t(cursor) < std::size(kShapes) ? size_t(cursor) : 0;
    sdl::Post([index] {
        if (!made[index]) made[index] = SDL_CreateSystemCursor(kShapes[index]);
        if (made[index]) SDL_SetCursor(made[index]);
    });
}

void xg_desktop_set_click_through(bool enabled) { SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, enabled ? "1" : "0"); }

void xg_desktop_wait(double seconds) {
    if (!(seconds > 0)) return;
    const auto milliseconds = static_cast<int32_t>(Min(seconds, 3600.0) * 1000) + 1;
    sdl::Run([&] {
        if (!sdl::IsDuringDrag()) SDL_WaitEventTimeout(nullptr, milliseconds);
    });
}

void xg_clipboard_get(String* text) {
    sdl::Run([&] {
        char* held = SDL_GetClipboardText();
        *text = held;
        SDL_free(held);
    });
}

Code xg_clipboard_set(StringView text) {
    return sdl::Call([&] { return Succeeded(SDL_SetClipboardText(String(text).c_str()), "copy to the clipboard"); });
}
