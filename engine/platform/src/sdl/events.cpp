#include "events.h"

#include <SDL3/SDL_stdinc.h>

namespace xg::sdl {
namespace {

static_assert(int(Key::A) == SDL_SCANCODE_A && int(Key::Backslash) == SDL_SCANCODE_BACKSLASH &&
              int(Key::PadPeriod) == SDL_SCANCODE_KP_PERIOD && int(Key::RightSuper) == SDL_SCANCODE_RGUI);
static_assert(int(Key::NonUsBackslash) == SDL_SCANCODE_NONUSBACKSLASH &&
              int(Key::VolumeDown) == SDL_SCANCODE_VOLUMEDOWN && int(Key::Lang9) == SDL_SCANCODE_LANG9);
static_assert(int(Key::MouseForward) - int(Key::MouseLeft) == SDL_BUTTON_X2 - SDL_BUTTON_LEFT);

void AddKey(Key key, bool down, Array<Event>& events) { events.Push(down ? Event::KeyDown(key) : Event::KeyUp(key)); }

} // namespace

void Translate(const SDL_Event& event, float density, Array<Event>& events) {
    switch (event.type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        if (!event.key.repeat && event.key.scancode >= SDL_SCANCODE_A && event.key.scancode <= SDL_SCANCODE_RGUI)
            AddKey(Key(event.key.scancode), event.key.down, events);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_X2)
            AddKey(Key(int(Key::MouseLeft) + event.button.button - SDL_BUTTON_LEFT), event.button.down, events);
        break;
    case SDL_EVENT_MOUSE_MOTION:
        events.Push(Event::MouseMove(Vec2{event.motion.x, event.motion.y} * density,
                                     Vec2{event.motion.xrel, event.motion.yrel} * density));
        break;
    case SDL_EVENT_MOUSE_WHEEL: events.Push(Event::Wheel({event.wheel.x, event.wheel.y})); break;
    case SDL_EVENT_TEXT_INPUT:
        for (const char* text = event.text.text; *text;) events.Push(Event::Text(SDL_StepUTF8(&text, nullptr)));
        break;
    case SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED:
        events.Push(Event::Of(EventKind::Resized)).position = {float(event.window.data1), float(event.window.data2)};
        break;
    case SDL_EVENT_WINDOW_MINIMIZED: events.Push(Event::Of(EventKind::Minimized)); break;
    case SDL_EVENT_WINDOW_RESTORED: events.Push(Event::Of(EventKind::Restored)); break;
    case SDL_EVENT_WINDOW_FOCUS_GAINED: events.Push(Event::Of(EventKind::FocusGained)); break;
    case SDL_EVENT_WINDOW_FOCUS_LOST: events.Push(Event::Of(EventKind::FocusLost)); break;
    case SDL_EVENT_WINDOW_CLOSE_REQUESTED: events.Push(Event::Of(EventKind::CloseRequested)); break;
    default: break;
    }
}

} // namespace xg::sdl
