#include "file_search.h"

#include "names.h"

#include <xg/base/utf8.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <map>
#include <vector>

namespace xg::assets {
namespace {

using Steps = std::vector<std::string>;

constexpr size_t kLongestName = 4096, kLongestTail = 4;
constexpr const char* kUsualFolders[] = {"textures", "texture", "tex", "images", "maps", "materials"};

uint32_t LowerLetter(uint32_t point) {
    const auto within = [&](uint32_t first, uint32_t last) { return point >= first && point <= last; };
    if ((within(0xC0, 0xDE) && point != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) return point + 0x20;
    if (within(0x400, 0x40F)) return point + 0x50;
    // In Latin Extended-A, each capital is followed by its small letter.
    if (within(0x100, 0x137) || within(0x14A, 0x177)) return point | 1;
    if (within(0x139, 0x148) || within(0x179, 0x17E)) return point + point % 2;
    return point;
}

/// Any ".." that is left comes first.
Steps StepsOf(std::string_view path) {
    Steps steps;
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find_first_of("/\\:"));
        path.remove_prefix(std::min(step.size() + 1, path.size()));
        if (step == ".." && !steps.empty() && steps.back() != "..") {
            steps.pop_back();
        } else if (!step.empty() && step != ".") {
            steps.emplace_back(step);
        }
    }
    return steps;
}

std::string Joined(const Steps& steps) {
    std::string path;
    for (const std::string& step : steps) path += (path.empty() ? "" : "/") + step;
    return path;
}

/// The places to try in one folder: each ending of the path, the longest first, and then the usual folders.
std::vector<Steps> PlacesIn(const Steps& base, const Steps& written, StringView source) {
    std::vector<Steps> places;
    Steps tail;
    for (size_t at = written.size(); at-- > 0 && written[at] != ".." && tail.size() < kLongestTail;) {
        tail.insert(tail.begin(), written[at]);
        places.insert(places.begin(), tail);
    }
    places.push_back({std::string(FileStem(source)) + ".fbm", written.back()});
    for (const char* usual : kUsualFolders) places.push_back({usual, written.back()});
    for (Steps& place : places) place.insert(place.begin(), base.begin(), base.end());
    return places;
}

class Search {
public:
    Search(StringView sourceName, StringView sourceFolder) : source(sourceName), folder(sourceFolder) {}

    /// A name that is spelt exactly so wins over one in another case.
    std::optional<std::string> FirstOf(std::vector<Steps> places) {
        std::erase_if(places, [&](const Steps& place) { return !MayReach(source, Joined(place)); });
        for (const Steps& place : places) {
            tried.push_back(JoinPath(folder, Joined(place)));
            if (IsFile(tried.back())) return Joined(place);
        }
        for (const Steps& place : places)
            if (std::optional<std::string> found = InAnyCase(place)) return found;
        return std::nullopt;
    }

    /// Tells of everywhere that the file would be found if it appeared.
    void NotePlaces(InputSink noteInput) const {
        for (const String& path : tried) noteInput(path);
        for (const auto& [path, names] : listings) noteInput(path);
    }

private:
    using Listing = std::map<std::string, std::string>; ///< names, by their folded forms

    std::optional<std::string> InAnyCase(const Steps& place) {
        Steps found;
        for (const std::string& step : place) {
            if (step == "..") {
                found.push_back(step);
                continue;
            }
            const Listing& names = List(Joined(found));
            const auto name = names.find(FoldCase(step));
            if (name == names.end()) return std::nullopt;
            found.push_back(name->second);
        }
        if (!IsFile(JoinPath(folder, Joined(found)))) return std::nullopt;
        return Joined(found);
    }

    const Listing& List(const std::string& relative) {
        const String path = AbsolutePath(JoinPath(folder, relative.empty() ? "." : relative.c_str()));
        const auto [entry, isNew] = listings.try_emplace(path.c_str());
        if (!isNew) return entry->second;
        if (const Result<Array<String>> names = ListFolder(path))
            for (const String& name : *names) entry->second.emplace(FoldCase(name.View()), name.c_str());
        return entry->second;
    }

    StringView source, folder;
    std::vector<String> tried;
    std::map<std::string, Listing> listings;
};

} // namespace

std::string FoldCase(std::string_view name) {
    std::string folded;
    for (size_t at = 0; at < name.size(); ++at) {
        const bool isPair = (name[at] & 0xE0) == 0xC0 && at + 1 < name.size() && IsUtf8Continuation(name[at + 1]);
        if (!isPair) {
            folded += name[at];
            continue;
        }
        AppendUtf8(folded, LowerLetter(static_cast<uint32_t>((name[at] & 0x1F) << 6 | (name[at + 1] & 0x3F))));
        ++at;
    }
    return LowerCase(folded);
}

std::optional<std::string> SearchForFile(StringView source, StringView folder, StringView written,
                                         InputSink noteInput) {
    const std::string_view name = written;
    if (name.size() > kLongestName || name.find('\0') != std::string_view::npos) return std::nullopt;
    const Steps steps = StepsOf(name);
    if (steps.empty() || steps.back() == "..") return std::nullopt;

    Search search(source, folder);
    std::optional<std::string> found;
    const bool isRelative = name[0] != '/' && name[0] != '\\' && name.find(':') == std::string_view::npos;
    if (isRelative) found = search.FirstOf({steps});
    for (Steps base; !found && base.size() <= 2; base.emplace_back(".."))
        found = search.FirstOf(PlacesIn(base, steps, source));
    if (found) {
        noteInput(JoinPath(folder, *found));
    } else {
        search.NotePlaces(noteInput);
    }
    return found;
}

} // namespace xg::assets
