#include "shell.h"

#include <xg/platform.h>

namespace xg::editor {
namespace {

/// ImGui lays a change out over this many frames.
constexpr uint32_t kSettlingFrames = 4;

} // namespace

Result<> Shell::Open(const EditorDesc& desc, StringView backend) {
    settings = desc;
    const RunOptions& options = desc.options;
    offscreenSize = options.width ? Vec2{float(options.width), float(options.height)} : Vec2{1440, 860};
    Pane& main = panes.emplace_back();
    if (!options.headless) {
        const WindowDesc wanted{
            .width = uint32_t(offscreenSize.x), .height = uint32_t(offscreenSize.y), .hidden = true};
        XG_TRY_ASSIGN(main.window, Window::Create(wanted));
        xg_desktop_set_click_through(true);
        if (const DesktopView desktop = Describe(); !options.width && !desktop.monitors.empty()) {
            const Area& monitor = desktop.monitors[0];
            const Vec2 size = Min(offscreenSize * desktop.scale, monitor.size * 0.92f);
            SetSize(0, size);
            SetPosition(0, monitor.position + (monitor.size - size) / 2);
        }
        ShowWindow(0);
        Raise(0);
    }
    return main.surface.Open({.backend = backend, .window = main.window.Id(), .validate = options.validate});
}

DesktopView Shell::Describe() const {
    NativeWindow native;
    Array<Monitor> monitors;
    if (panes[0].window) {
        xg_window_native(IdOf(0), &native);
        xg_desktop_monitors(&monitors);
    }
    DesktopView view{.scale = settings.scale > 0 ? settings.scale : xg_window_scale(IdOf(0)),
                     .canPlaceWindows = native.system == Desktop::X11 || native.system == Desktop::Win32,
                     .settingsFolder = JoinPath(GetFolder(KnownFolder::Data), "editor"),
                     .probe = settings.probe};
    for (const Monitor& monitor : monitors) view.monitors.Push({monitor.position, monitor.size});
    return view;
}

Result<uint32_t> Shell::OpenWindow() {
    for (uint32_t index = 1; index < panes.size(); ++index)
        if (!std::exchange(panes[index].isInUse, true)) return index;
    XG_TRY_ASSIGN(Window window, Window::Create({.width = 64, .height = 64, .hidden = true}));
    XG_TRY(xg_window_set_bordered(window.Id(), false));
    Pane& pane = panes.emplace_back(std::move(window));
    // Only the main window waits for the display, or each would cost a whole refresh.
    const Result<> opened =
        pane.surface.Open({Backend(), pane.window.Id(), gpu::Driver::Best, settings.options.validate, false});
    if (!opened) {
        panes.pop_back();
        return opened.GetError();
    }
    return static_cast<uint32_t>(panes.size() - 1);
}

void Shell::ShowWindow(uint32_t window) {
    xg_window_set_visible(IdOf(window), true);
    xg_window_set_text_input(IdOf(window), true);
}

void Shell::CloseWindow(uint32_t window) {
    if (window == 0 || window >= panes.size()) return;
    xg_window_set_visible(IdOf(window), false);
    panes[window].isInUse = false;
}

WindowView Shell::GetWindow(uint32_t window) const {
    WindowState state;
    if (xg_window_state(IdOf(window), &state) != Code::Ok) return {{{}, offscreenSize}, true};
    WindowView view{{{}, {float(state.width), float(state.height)}}, state.focused, state.minimized};
    xg_window_position(IdOf(window), &view.area.position);
    return view;
}

void Shell::SetPosition(uint32_t window, Vec2 position) { xg_window_set_position(IdOf(window), &position); }
void Shell::SetSize(uint32_t window, Vec2 size) {
    xg_window_set_size(IdOf(window), uint32_t(Max(size.x, 1.0f)), uint32_t(Max(size.y, 1.0f)));
}
void Shell::SetTitle(uint32_t window, StringView title) { xg_window_set_title(IdOf(window), title); }
void Shell::Raise(uint32_t window) { xg_window_raise(IdOf(window)); }

void Shell::SetCursor(uint32_t cursor) {
    if (panes[0].window) xg_desktop_set_cursor(static_cast<Cursor>(cursor));
}

String Shell::GetClipboard() const {
    String text;
    if (panes[0].window) xg_clipboard_get(&text);
    return text;
}

void Shell::SetClipboard(StringView text) {
    if (panes[0].window) xg_clipboard_set(text);
}

void Shell::Note(uint32_t window, const Event& event) {
    // ImGui takes a press and a release in separate frames, but any number of moves in one.
    framesOwed = Max(framesOwed, kSettlingFrames) + (event.kind == EventKind::MouseMove ? 0 : 2);
    const bool isDown = event.kind == EventKind::KeyDown;
    switch (event.kind) {
    case EventKind::KeyDown:
    case EventKind::KeyUp:
        held.Set(event.key, isDown);
        events.Push({isDown ? UiEventKind::KeyDown : UiEventKind::KeyUp, window, uint32_t(event.key)});
        break;
    case EventKind::MouseMove: events.Push({UiEventKind::Pointer, window, 0, event.position}); break;
    case EventKind::Wheel: events.Push({UiEventKind::Wheel, window, 0, event.delta}); break;
    case EventKind::Text: events.Push({UiEventKind::Text, window, uint32_t(event.character)}); break;
    case EventKind::CloseRequested: events.Push({UiEventKind::Close, window}); break;
    default: break;
    }
}

void Shell::Poll(FunctionRef<void(const Event&)> forward) {
    for (uint32_t index = 0; index < panes.size() && panes[index].window; ++index)
        for (Event event : panes[index].window.Poll()) {
            if (event.kind == EventKind::MouseMove) {
                event.position += GetWindow(index).area.position;
                // The window may have been dragged since, or the pointer have gone on into one that was polled earlier.
                if (index > 0) xg_desktop_pointer(&event.position);
            }
            Note(index, event);
            if (event.kind != EventKind::Resized) forward(event);
        }
}

bool Shell::TakeFrame() {
    if (framesOwed > 0) {
        --framesOwed;
        return true;
    }
    return held != KeySet();
}

void Shell::Wait(double seconds) const {
    if (panes[0].window) xg_desktop_wait(seconds);
}

void Shell::Draw(uint32_t window, const UiList& list) {
    if (window < panes.size()) panes[window].surface.Set(list);
}

Result<> Shell::Present(const Pictures& pictures) {
    for (uint32_t index = 0; index < panes.size(); ++index) {
        const Vec2 size = GetWindow(index).area.size;
        XG_TRY(panes[index].surface.Present(pictures, uint32_t(size.x), uint32_t(size.y)));
    }
    return {};
}

} // namespace xg::editor
