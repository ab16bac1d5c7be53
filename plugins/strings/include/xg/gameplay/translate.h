// The project's strings, in the player's language.
#pragma once

#include <xg/gameplay/settings.h>
#include <xg/gameplay/strings.h>
#include <xg/runtime/engine.h>

namespace xg {
namespace detail {

inline const StringTable& StringsOf(const Engine& engine) {
    return *engine.Scripts().GetSystem<StringTable>(ScriptId::Root);
}
inline StringView LanguageOf(const Engine& engine) {
    return engine.Scripts().GetSystem<PlayerSettings>(ScriptId::Root)->language;
}

} // namespace detail

/// Falls back to the string table's first language, and then to the key itself.
inline StringView Translate(const Engine& engine, StringView key) {
    return detail::StringsOf(engine).Translate(key, detail::LanguageOf(engine));
}

/// With each {name} and plural filled in: `Translate(engine, "coins", {{"count", Format("{}", coins)}})`.
inline String Translate(const Engine& engine, StringView key, Span<const TextArgument> arguments) {
    return detail::StringsOf(engine).Translate(key, detail::LanguageOf(engine), arguments);
}

/// The same, for a text that is drawn as markup. The arguments are escaped, so a player's text stays text.
inline String TranslateMarkup(const Engine& engine, StringView key, Span<const TextArgument> arguments) {
    return detail::StringsOf(engine).TranslateMarkup(key, detail::LanguageOf(engine), arguments);
}

} // namespace xg
