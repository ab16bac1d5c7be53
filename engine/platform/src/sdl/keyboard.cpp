// What the keyboard's layout prints on each key.
#include "desktop_facts.h"

#include <SDL3/SDL_keyboard.h>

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

Labels ReadLabels() {
    Labels labels;
    for (size_t code = 0; code < labels.size(); ++code)
        if (TypesCharacter(Key(code))) labels[code] = LabelOf(Key(code));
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
