// What the screens say. Each text's key is its English, so a game with no translations needs no table.
#pragma once

#include <xg/gameplay/strings.h>

namespace xg::screens {

/// Adds the screens' texts in the table's languages, wherever the project has given none.
void AddBuiltInTexts(StringTable& table);

/// As CSV, in English.
String SheetForTranslators();

/// The key for a name from code, such as an action's: "KIND.NAME" or NAME if the table has it, or else plain words.
String KeyForName(const StringTable& table, StringView kind, StringView name);

/// What its speakers call a language. Empty for one that is not known here.
String OwnNameOf(StringView language);

} // namespace xg::screens
