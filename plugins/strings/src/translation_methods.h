// Translations, for scripts.
#pragma once

#include <xg/gameplay/translate.h>
#include <xg/reflect/map.h>

namespace xg {

inline Array<TextArgument> ArgumentsOf(const Map<String, String>& named) {
    Array<TextArgument> arguments;
    for (const auto& [name, value] : named) arguments.Push({name, value});
    return arguments;
}

XG_STRUCT(extends=Engine) struct TranslationMethods {
    /// The string table's text in the player's language, with each {name} and plural filled in from the arguments. It
    /// falls back to the first language, and then to the key.
    XG_METHOD() static String
        Translate(const Engine& engine, StringView key, const Map<String, String>& arguments = {}) {
        return xg::Translate(engine, key, ArgumentsOf(arguments));
    }
    /// Translate, for a text that is drawn as markup. The arguments are escaped, so a player's text stays text.
    XG_METHOD() static String
        TranslateMarkup(const Engine& engine, StringView key, const Map<String, String>& arguments = {}) {
        return xg::TranslateMarkup(engine, key, ArgumentsOf(arguments));
    }
    /// The languages that the game has texts in. The first is the one that the others fall back to.
    XG_METHOD() static Array<String> Languages(const Engine& engine) { return detail::StringsOf(engine).languages; }
};

} // namespace xg

#include "translation_methods.generated.h"
