#include "desktop_thread.h"

#include <xg/platform/error_box.h>

#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_messagebox.h>

using namespace xg;

void xg_desktop_show_error(StringView title, StringView text, double seconds) {
    const auto show = [heading = String(title), body = String(text)] {
        // For Wayland SDL starts another program, whose box would outlast this one.
        if (!XG_WINDOWS && SDL_getenv("DISPLAY")) SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11");
        SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, heading.c_str(), body.c_str(), nullptr);
    };
    sdl::Await(sdl::Post(show, sdl::Timing::AfterDrag), seconds);
}
