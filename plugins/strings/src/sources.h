// Gathers a project's texts from its files, and remembers where each came from.
#pragma once

#include <xg/base/result.h>
#include <xg/gameplay/strings.h>

#include <map>
#include <string>
#include <unordered_map>

namespace xg::strings {

class Sources {
public:
    /// Starts from what the table holds, which was read from this JSON file, if there is one.
    Sources(StringTable& filled, StringView jsonPath);

    /// A CSV or gettext file. Of two texts for one key and language, the first is kept.
    Result<> Add(StringView path, StringView bytes);

    /// "FILE:LINE:COLUMN" of a text, or of its key when it is missing.
    String PlaceOf(size_t entry, size_t language) const;

    /// Repeated keys, and the like. They do not stop a game, so only a check shows them.
    Array<String> warnings;

private:
    size_t LanguageIndex(StringView language);
    size_t EntryIndex(const std::string& key, const String& place);

    StringTable& table;
    std::unordered_map<std::string, size_t> entries;
    Array<String> keyPlaces;
    std::map<std::pair<size_t, size_t>, String> textPlaces;
};

} // namespace xg::strings
