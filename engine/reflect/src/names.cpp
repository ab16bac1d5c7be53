#include "names.h"

#include <xg/reflect/type_registry.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <string>

namespace xg::internal {
namespace {

constexpr size_t kLongestCompared = 128;

char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
size_t EditDistance(StringView a, StringView b) {
    size_t rows[3][kLongestCompared + 1];
    for (size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
    for (size_t i = 1; i <= a.size(); ++i) {
        size_t* row = rows[i % 3];
        const size_t* above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (Lower(a[i - 1]) != Lower(b[j - 1]))});
            if (i > 1 && j > 1 && Lower(a[i - 1]) == Lower(b[j - 2]) && Lower(a[i - 2]) == Lower(b[j - 1]))
                row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.size() % 3][b.size()];
}

size_t Nearest(StringView name, Span<const StringView> candidates, size_t limit) {
    size_t nearest = SIZE_MAX;
    for (size_t index = 0; index < candidates.size(); ++index) {
        const size_t distance =
            EditDistance(name.Slice(0, kLongestCompared), candidates[index].Slice(0, kLongestCompared));
        if (distance < limit) {
            limit = distance;
            nearest = index;
        }
    }
    return nearest;
}

size_t NearestClose(StringView name, Span<const StringView> candidates) {
    return Nearest(name, candidates, std::max<size_t>(2, name.size() / 3 + 2));
}

} // namespace

bool ListsName(StringView names, StringView name) {
    while (!names.empty()) {
        const size_t comma = std::min(names.Find(","), names.size());
        if (names.Slice(0, comma) == name) return true;
        names = names.Slice(comma + 1);
    }
    return false;
}

String Suggestion(StringView name, Span<const StringView> candidates) {
    if (const size_t close = NearestClose(name, candidates); close != SIZE_MAX)
        return Format("; did you mean \"{}\"?", candidates[close]);
    if (candidates.empty()) return {};
    return Format("; the nearest is \"{}\"", candidates[Nearest(name, candidates, SIZE_MAX)]);
}

const char* InternForever(StringView text) {
    static std::mutex mutex;
    static auto* texts = new std::set<std::string, std::less<>>;
    const std::lock_guard lock(mutex);
    const std::string_view view = text;
    const auto found = texts->find(view);
    return (found != texts->end() ? found : texts->emplace(view).first)->c_str();
}

} // namespace xg::internal

size_t xg_name_nearest(xg::StringView name, xg::Span<const xg::StringView> candidates) {
    return xg::internal::NearestClose(name, candidates);
}
