#include "kept_state.h"
#include "service.h"

#include <xg/base/log.h>
#include <xg/platform/desktop.h>

namespace xg::runtime {
namespace {

static_assert(uint32_t(CursorShape::Forbidden) == uint32_t(Cursor::Forbidden));

/// A recording keeps all that is read, so there is a limit. It cuts between characters.
String LimitClipboard(String text) {
    size_t length = size_t{1} << 20;
    if (text.size() <= length) return text;
    while (length > 0 && (text.View()[length] & 0xC0) == 0x80) --length;
    return text.View().Slice(0, length);
}

class WindowService : public Service<GameWindow, GameWindowId, WindowService> {
public:
    WindowService(PluginSetup& setup, EngineAccess access) : Service(access), window(setup.Find<Window>()) {}

    Result<> Attach(PluginSetup& setup) {
        if (window)
            XG_TRY(setup.AddStep({.name = "window", .phase = Phase::Present}, [this](const Step&) { Apply(); }));
        return AddSection(setup, "window");
    }

    Code IsCursorCaptured(bool* captured) const {
        const auto read = [&] { return wanted.capturesCursor && !captureFailed && IsFocused(); };
        return engine.FromOutside("cursor captured", captured, read, wanted.capturesCursor);
    }
    Code HasFocus(bool* focused) const {
        return engine.FromOutside("focus", focused, [&] { return IsFocused(); }, true);
    }

    Code ReadClipboard(String* text) const {
        return engine.FromOutside("clipboard", text, [&] {
            if (!window || engine.IsReplaying()) return LimitClipboard(ownClipboard);
            String copied;
            if (IsFocused()) xg_clipboard_get(&copied); // a game does not see what is copied between other programs
            return LimitClipboard(std::move(copied));
        });
    }

    void WriteClipboard(StringView text) {
        if (engine.IsReplaying() || engine.IsHidingMachine()) return;
        if (!window) {
            ownClipboard = text;
        } else if (xg_clipboard_set(text) != Code::Ok) {
            LogWarning("{}", xg_error_message()); // a replay would not meet this failure, so the tick must not either
        }
    }

    bool IsEmpty() const { return wanted == WindowRequests(); }
    Result<> Capture(const SnapshotWriter& writer) const { return writer.Write("requests", wanted); }
    Result<> Prepare(const SnapshotReader& reader) {
        restored = {};
        return reader.recordCount == 0 ? Result<>() : reader.Read("requests", restored);
    }
    void Commit() { wanted = restored; }

    WindowRequests wanted;

private:
    bool IsFocused() const { return !window || window->State().focused; }

    /// It passes on only what has changed, so C++ that uses the Window itself is left alone.
    void Apply() {
        if (engine.IsReplaying() || wanted == applied) return;
        const auto succeeded = [](const Result<>& outcome) {
            if (!outcome) LogWarning("{}", outcome.Message());
            return static_cast<bool>(outcome);
        };
        if (wanted.capturesCursor != applied.capturesCursor)
            captureFailed = !succeeded(window->SetRelativeMouse(wanted.capturesCursor));
        if (wanted.takesText != applied.takesText) succeeded(window->SetTextInput(wanted.takesText));
        if (wanted.cursorShape != applied.cursorShape) xg_desktop_set_cursor(Cursor{uint32_t(wanted.cursorShape)});
        applied = wanted;
    }

    Window* const window; ///< may be null
    WindowRequests applied, restored;
    bool captureFailed = false;
    String ownClipboard;
};

} // namespace

AddedService AddGameWindow(PluginSetup& setup, EngineAccess engine) { return WindowService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::WindowService;

Code xg_game_window_capture_cursor(GameWindowId window, bool captured) {
    return WindowService::With(window, [&](WindowService& self) { self.wanted.capturesCursor = captured; });
}

Code xg_game_window_is_cursor_captured(GameWindowId window, bool* captured) {
    return WindowService::With(window, [&](const WindowService& self) { return self.IsCursorCaptured(captured); });
}

Code xg_game_window_set_cursor_shape(GameWindowId window, CursorShape shape) {
    if (shape > CursorShape::Forbidden) return Fail(Code::InvalidArgument, "{} is not a CursorShape", uint32_t(shape));
    return WindowService::With(window, [&](WindowService& self) { self.wanted.cursorShape = shape; });
}

Code xg_game_window_set_text_input(GameWindowId window, bool enabled) {
    return WindowService::With(window, [&](WindowService& self) { self.wanted.takesText = enabled; });
}

Code xg_game_window_has_focus(GameWindowId window, bool* focused) {
    return WindowService::With(window, [&](const WindowService& self) { return self.HasFocus(focused); });
}

Code xg_game_window_clipboard(GameWindowId window, String* text) {
    return WindowService::With(window, [&](const WindowService& self) { return self.ReadClipboard(text); });
}

Code xg_game_window_set_clipboard(GameWindowId window, StringView text) {
    return WindowService::With(window, [&](WindowService& self) { self.WriteClipboard(text); });
}
