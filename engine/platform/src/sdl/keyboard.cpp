// What the keyboard's layout prints on each key.
#include "desktop_facts.h"

#include <SDL3/SDL_keyboard.h>
#include <SDL3/SDL_loadso.h>

#include <array>

namespace xg::sdl {
namespace {

using Labels = std::array<String, 256>;

bool TypesCharacter(Key key) {
    return (key >= Key::A && key <= Key::Digit0) || (key >= Key::Minus && key <= Key::Slash) ||
           key == Key::NonUsBackslash || key == Key::International1 || key == Key::International3;
}

String CharacterOf(Key key, SDL_Keymod modifiers) {
    const SDL_Keycode code = SDL_GetKeyFromScancode(SDL_Scancode(key), modifiers, false);
    constexpr SDL_Keycode kDelete = 0x7F, kLastCharacter = 0x10FFFF;
    if (code <= ' ' || code == kDelete || code > kLastCharacter) return {};
    char bytes[4];
    const char* end = SDL_UCS4ToUTF8(code, bytes);
    return StringView(bytes, static_cast<size_t>(end - bytes));
}

/// A key shows a letter as its capital. A digit is what players call a key by, even where it takes Shift, as in France.
String LabelOf(Key key) {
    const String plain = CharacterOf(key, SDL_KMOD_NONE), shifted = CharacterOf(key, SDL_KMOD_LSHIFT);
    const bool isCapital = SDL_strcasecmp(plain.c_str(), shifted.c_str()) == 0;
    const bool isDigit = shifted.size() == 1 && SDL_isdigit(shifted.View()[0]);
    return isCapital || isDigit || plain.empty() ? shifted : plain;
}

void* X11Display() {
    SDL_Window** windows = SDL_GetWindows(nullptr);
    const SDL_PropertiesID properties = windows && windows[0] ? SDL_GetWindowProperties(windows[0]) : 0;
    SDL_free(static_cast<void*>(windows));
    return SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, nullptr);
}

/// On X11, SDL gives the US character for a key that only adds an accent to the next, so this asks the server.
void LabelDeadKeys(Labels& labels) {
    constexpr std::pair<Key, uint32_t> kKeycodes[] = {
        {Key::Minus, 20},      {Key::Equals, 21}, {Key::LeftBracket, 34}, {Key::RightBracket, 35}, {Key::Semicolon, 47},
        {Key::Apostrophe, 48}, {Key::Grave, 49},  {Key::Backslash, 51},   {Key::Slash, 61}};
    // In the order of their keysyms, from dead_grave on.
    constexpr const char* kAccents[] = {"`", "´", "^", "~", "¯", "˘", "˙", "¨", "˚", "˝", "ˇ", "¸", "˛"};
    constexpr uintptr_t kDeadGrave = 0xFE50;
    constexpr uint32_t kCoreKeyboard = 0x100;

    void* display = X11Display();
    SDL_SharedObject* x11 = display ? SDL_LoadObject("libX11.so.6") : nullptr;
    if (!x11) return;
    const auto getState = reinterpret_cast<int (*)(void*, uint32_t, void*)>(SDL_LoadFunction(x11, "XkbGetState"));
    const auto toKeysym =
        reinterpret_cast<uintptr_t (*)(void*, uint32_t, int, int)>(SDL_LoadFunction(x11, "XkbKeycodeToKeysym"));
    alignas(8) uint8_t state[64] = {}; // an XkbStateRec, which starts with the layout in use
    if (getState && toKeysym && getState(display, kCoreKeyboard, state) == 0) {
        for (const auto& [key, keycode] : kKeycodes) {
            const uintptr_t accent = toKeysym(display, keycode, state[0], 0) - kDeadGrave;
            if (accent < std::size(kAccents)) labels[size_t(key)] = kAccents[accent];
        }
    }
    SDL_UnloadObject(x11);
}

Labels ReadLabels() {
    Labels labels;
    for (size_t code = 0; code < labels.size(); ++code)
        if (TypesCharacter(Key(code))) labels[code] = LabelOf(Key(code));
    LabelDeadKeys(labels);
    return labels;
}

DesktopFact<Labels>& KnownLabels() {
    static auto* known = new DesktopFact(ReadLabels);
    return *known;
}

} // namespace

void ForgetKeyboard() { KnownLabels().Forget(); }

} // namespace xg::sdl

xg::String xg::internal::PrintedOnKey(Key key) {
    return sdl::KnownLabels().With([&](const sdl::Labels& labels) { return labels[size_t(key)]; });
}
