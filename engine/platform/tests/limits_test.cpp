#include "programs.h"

#include <xg/platform.h>
#include <xg/platform/pack.h>

#include <SDL3/SDL.h>

#include <cstring>
#include <filesystem>

using namespace xg;

TEST_CASE("a pack that counts more than 1,048,576 files is refused") {
    const test::TempDir folder;
    folder.Write("in/a", "text");
    REQUIRE_OK(WritePack(folder / "in", folder / "good.xgpack"));
    const auto readClaiming = [&](uint32_t count) {
        constexpr size_t kFileCount = 8;
        std::string pack = test::ReadFile(folder / "good.xgpack");
        std::memcpy(&pack[kFileCount], &count, sizeof count);
        return ReadFile(folder.Write(std::to_string(count) + ".xgpack", pack) + "/a");
    };
    CHECK_ERROR(readClaiming(1 << 20), Code::InvalidData, "it is cut short");
    CHECK_ERROR(readClaiming((1 << 20) + 1), Code::InvalidData, "it counts too many files");
}

TEST_CASE("a side of a window is at most 16,384") {
    CHECK_ERROR(Window::Create({.width = 16'385}), Code::InvalidArgument, "each side is 1 to 16384");
}

TEST_CASE("the eighth character typed waits for the next tick") {
    InputQueue queue;
    Input input;
    for (char32_t letter = 'a'; letter <= 'h'; ++letter) queue.Push(Event::Text(letter));
    queue.Advance(input);
    CHECK(input.typedCount == 7);
    queue.Advance(input);
    CHECK((input.typedCount == 1 && input.typed[0] == 'h'));
}

// Windows has no sparse files by default, asks the user about an abort, and hides SDL inside the engine's DLL.
#if !XG_WINDOWS

TEST_CASE("a file over 4 GiB is not read or packed, but can be mapped") {
    const test::TempDir folder;
    const std::string file = folder.Write("in/huge", "");
    std::filesystem::resize_file(file, (uint64_t{4} << 30) + 1);
    CHECK_ERROR(ReadFile(file), Code::LimitExceeded, "it is larger than 4 GiB");
    CHECK_ERROR(WritePack(folder / "in", folder / "a.xgpack"), Code::LimitExceeded, "a pack holds at most 4 GiB");
    CHECK(UNWRAP(MappedFile::Open(file)).Contents().size() == (uint64_t{4} << 30) + 1);
}

TEST_CASE("one engine object more than 1,048,576 stops the program") {
    const test::Run run = test::RunProgram({test::Program("platform_child"), "handles"});
    CHECK((run.status != 0 && run.out == "full"));
    CHECK(run.Said("more than 1,048,576 engine objects are alive"));
}

TEST_CASE("65,536 events wait for a window that is not polled") {
    if (!test::UseDisplay()) SKIP("Xvfb is not installed");
    Window idle = UNWRAP(Window::Create({.width = 64, .height = 64, .hidden = true}));
    SDL_Window** natives = SDL_GetWindows(nullptr);
    SDL_Event turn{.wheel = {.type = SDL_EVENT_MOUSE_WHEEL, .windowID = SDL_GetWindowID(natives[0]), .y = 1}};
    SDL_free(static_cast<void*>(natives));
    Window busy = UNWRAP(Window::Create({.width = 64, .height = 64, .hidden = true}));
    for (int count = 0; count <= 65'536; ++count) {
        SDL_PushEvent(&turn);
        if (count % 1024 == 0) busy.Poll(); // before SDL's own queue fills
    }
    CHECK(idle.Poll().size() == 65'536);
}

TEST_CASE("a ninth gamepad is ignored") {
    if (!test::UseDisplay()) SKIP("Xvfb is not installed");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    Window window = UNWRAP(Window::Create({.width = 64, .height = 64}));
    SDL_VirtualJoystickDesc desc;
    SDL_INIT_INTERFACE(&desc);
    desc.type = SDL_JOYSTICK_TYPE_GAMEPAD;
    desc.naxes = SDL_GAMEPAD_AXIS_COUNT;
    desc.nbuttons = SDL_GAMEPAD_BUTTON_COUNT;
    SDL_JoystickID pads[9];
    for (SDL_JoystickID& pad : pads) pad = SDL_AttachVirtualJoystick(&desc);
    int connected = 0;
    for (const Event& event : window.Poll()) connected += event.kind == EventKind::PadConnected;
    CHECK(connected == 8);
    for (const SDL_JoystickID pad : pads) CHECK(SDL_DetachVirtualJoystick(pad));
    window.Poll();
}

#endif
