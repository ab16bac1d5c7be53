// A StringTable is plain data that a game may change at any time. So its index belongs to its keys: each indexed key
// points to it, and lets go of it when it is changed, moved or destroyed. An index that has lost a key is made anew.
#include "languages.h"
#include "message.h"

#include <xg/base/result.h>

#include <mutex>
#include <unordered_map>
#include <vector>

using namespace xg;

namespace {

std::mutex indexLock; // several threads may translate from one table

struct KeyIndex {
    /// The places of the entries, in order, by the hash of their key.
    std::unordered_map<uint64_t, std::vector<size_t>> places;
    size_t keysIndexed = 0, keysLeft = 0;

    bool IsWhole() const { return keysLeft == keysIndexed; }
};

void Release(void* index) {
    auto* released = static_cast<KeyIndex*>(index);
    if (released && --released->keysLeft == 0) delete released;
}

} // namespace

void xg_strings_release_index(void* index) {
    const std::lock_guard lock(indexLock);
    Release(index);
}

const Translation* xg_strings_find(const StringTable* table, StringView key) {
    const Array<Translation>& entries = table->strings;
    if (entries.empty()) return nullptr;
    const std::lock_guard lock(indexLock);
    auto* index = static_cast<KeyIndex*>(entries[0].key.index);
    if (!index || !index->IsWhole()) index = new KeyIndex();
    for (; index->keysIndexed < entries.size(); ++index->keysIndexed) {
        const TranslationKey& added = entries[index->keysIndexed].key;
        Release(std::exchange(added.index, index));
        ++index->keysLeft;
        index->places[HashName(added)].push_back(index->keysIndexed);
    }

    const auto found = index->places.find(HashName(key));
    if (found == index->places.end()) return nullptr;
    for (const size_t place : found->second)
        if (entries[place].key.View() == key && !entries[place].texts.empty()) return &entries[place];
    return nullptr;
}

size_t xg_strings_choose(const StringTable* table, const Translation* entry, StringView language) {
    using namespace xg::strings;
    const std::string_view base = BaseLanguage(language);
    size_t chosen = 0;
    int bestMatch = 0;
    for (size_t index = 0; index < std::min(table->languages.size(), entry->texts.size()); ++index) {
        const std::string_view offered = table->languages[index].View();
        const int match = 4 * IsSameLanguage(offered, language) + IsSameLanguage(offered, base) +
                          IsSameLanguage(BaseLanguage(offered), base);
        if (match <= bestMatch || entry->texts[index].empty()) continue;
        chosen = index;
        bestMatch = match;
    }
    return chosen;
}

Code xg_strings_fill(const StringTable* table, StringView key, StringView language, Span<const TextArgument> arguments,
                     bool isMarkup, String* text) {
    return Guard([&] {
        // Plurals follow the language that the text is in, which may be the fallback.
        const Translation* entry = xg_strings_find(table, key);
        const size_t chosen = entry ? xg_strings_choose(table, entry, language) : 0;
        const StringView shown = chosen < table->languages.size() ? table->languages[chosen].View() : "";
        *text = strings::FillMessage(entry ? entry->texts[chosen].View() : key, shown, arguments, isMarkup);
    });
}
