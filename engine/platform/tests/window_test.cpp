#include "child.h"

#include <xg/platform.h>

using namespace xg;

#define REQUIRE_DISPLAY()                                                                                              \
    if (!test::UseDisplay()) SKIP("Xvfb is not installed")

namespace {

struct TestWindow {
    Window window = UNWRAP(Window::Create({.title = "test é", .width = 200, .height = 100}));
    std::vector<Event> events;

    /// Polls until such an event has come, and takes it.
    Event Await(EventKind kind, Key key = Key::None) {
        for (int polls = 0; polls < 4000; ++polls, SleepSeconds(0.005)) {
            for (const Event& event : window.Poll()) events.push_back(event);
            for (auto event = events.begin(); event != events.end(); ++event) {
                if (event->kind != kind || event->key != key) continue;
                const Event found = *event;
                events.erase(event);
                return found;
            }
        }
        FAIL("no event of kind ", int(kind), " came");
        return {};
    }

    NativeWindow Native() const {
        NativeWindow native;
        REQUIRE_OK(Check(xg_window_native(window.Id(), &native)));
        return native;
    }
    std::string XId() const { return std::to_string(Native().window); }
};

/// Does to a window what a user would through its title bar.
class TitleBar {
public:
    explicit TitleBar(const TestWindow& window) : native(window.Native()) {}

    void SetMinimized(bool minimized) {
        constexpr int kMinimize = 6, kRestore = 9;
        if (XG_WINDOWS) {
            Call("ShowWindow", native.window, minimized ? kMinimize : kRestore);
            return;
        }
        Call(minimized ? "XUnmapWindow" : "XMapWindow", native.display, native.window);
    }

    void Close() {
        constexpr uintptr_t kClose = 0x10, kClientMessage = 33, kFormat = 32, kNone = 0;
        if (XG_WINDOWS) {
            Call("PostMessageW", native.window, kClose, kNone, kNone);
            return;
        }
        const auto atom = [&](const char* name) { return Call("XInternAtom", native.display, name, 0); };
        const uintptr_t event[24] = {kClientMessage,          0, 0, 0, native.window, atom("WM_PROTOCOLS"), kFormat,
                                     atom("WM_DELETE_WINDOW")};
        Call("XSendEvent", native.display, native.window, 0, kNone, event);
    }

private:
    template <class... Arguments>
    uintptr_t Call(const char* function, Arguments... arguments) {
        return reinterpret_cast<uintptr_t (*)(Arguments...)>(library.Symbol(function))(arguments...);
    }

    NativeWindow native;
    SharedLibrary library = UNWRAP(SharedLibrary::Open(XG_WINDOWS ? "user32.dll" : "libX11.so.6"));
};

} // namespace

TEST_CASE("a window has a size, a system and a way to Vulkan") {
    REQUIRE_DISPLAY();
    TestWindow test;
    CHECK(test.window.State().width == 200);
    CHECK(test.Native().system == (XG_WINDOWS ? Desktop::Win32 : Desktop::X11));
    Span<const char* const> extensions;
    REQUIRE_OK(Check(xg_window_vulkan_extensions(test.window.Id(), &extensions)));
    CHECK(StringView(extensions[1]) == (XG_WINDOWS ? "VK_KHR_win32_surface" : "VK_KHR_xlib_surface"));

    REQUIRE_OK(test.window.SetSize(320, 240));
    while (test.Await(EventKind::Resized).position != Vec2{320, 240}) continue;
    CHECK(test.window.State().height == 240);
}

TEST_CASE("a minimised window has no size, and a request to close is remembered") {
    REQUIRE_DISPLAY();
    TestWindow test, other;
    TitleBar bar(test);
    bar.SetMinimized(true);
    test.Await(EventKind::Minimized);
    CHECK(test.window.State().minimized);
    CHECK(test.window.State().width == 0);
    bar.SetMinimized(false);
    test.Await(EventKind::Restored);
    CHECK(test.window.State().width == 200);

    bar.Close();
    test.Await(EventKind::CloseRequested);
    CHECK(test.window.State().closeRequested);
    CHECK_FALSE(other.window.State().closeRequested);
}

TEST_CASE("misuse is an error") {
    CHECK_ERROR(Window::Create({.width = 0}), Code::InvalidArgument, "cannot be 0x720");
    CHECK_ERROR(Window().SetTitle(""), Code::InvalidHandle, "null or destroyed");
    CHECK(Window().Poll().empty());
}

#if !XG_WINDOWS
namespace {
void XDoTool(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    const test::Run run = test::RunProgram(arguments);
    REQUIRE_STATUS(run, 0);
}
} // namespace

TEST_CASE("no display is one clear line") {
    const test::Run run = test::RunProgram({test::Program("platform_child"), "wait", "window"}, {test::NoDisplay()});
    CHECK_STATUS(run, 1);
    CHECK(run.err.starts_with("cannot open a window: there is no display"));
    CHECK(run.err.find('\n') == run.err.size() - 1);
}

TEST_CASE("an open window does not swallow SIGINT") {
    REQUIRE_DISPLAY();
    Process child = StartReadyChild({"wait", "window"});
    REQUIRE_OK(child.Interrupt());
    CHECK(test::Finish(child, 20).status == 130);
}

TEST_CASE("real keys, text and mouse become the engine's events") {
    REQUIRE_DISPLAY();
    TestWindow test;
    REQUIRE_OK(test.window.SetTextInput(true));
    XDoTool({"windowfocus", "--sync", test.XId(), "mousemove", "--window", test.XId(), "30", "40"});
    test.Await(EventKind::FocusGained);
    while (test.Await(EventKind::MouseMove).position != Vec2{30, 40}) continue;
    XDoTool({"key", "shift+w", "sleep", "0.05", "click", "3", "click", "4"});
    test.Await(EventKind::KeyDown, Key::LeftShift);
    test.Await(EventKind::KeyUp, Key::W);
    CHECK(test.Await(EventKind::Text).character == U'W');
    test.Await(EventKind::KeyDown, Key::MouseRight);
    CHECK(test.Await(EventKind::Wheel).delta == Vec2{0, 1});

    REQUIRE_OK(test.window.SetRelativeMouse(true));
    CHECK(test.window.State().relativeMouse);
    test.window.Poll();
    test.events.clear();
    XDoTool({"mousemove_relative", "500", "0"});
    while (test.Await(EventKind::MouseMove).delta.x < 250) continue; // further than the window is wide
}

TEST_CASE("each window gets its own events, and a key held as focus leaves is released") {
    REQUIRE_DISPLAY();
    TestWindow first, second;
    XDoTool({"windowfocus", "--sync", first.XId(), "keydown", "d"});
    SleepSeconds(0.1);
    for (const Event& event : second.window.Poll()) CHECK(event.kind != EventKind::KeyDown);
    first.Await(EventKind::KeyDown, Key::D);
    first.events.clear();

    XDoTool({"windowfocus", "--sync", second.XId()});
    first.Await(EventKind::FocusLost);
    first.Await(EventKind::KeyUp, Key::D);
    XDoTool({"keyup", "d"});
    CHECK_FALSE(first.window.State().focused);
}
#endif
