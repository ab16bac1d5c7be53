#include "names.h"

#include <platform/internal/confinement.h>

#include <algorithm>
#include <vector>

namespace xg::assets {

SplitName Split(std::string_view name) {
    const size_t mark = name.find_last_of("#./");
    if (mark == std::string_view::npos || name[mark] != '#') return {name, {}};
    return {name.substr(0, mark), name.substr(mark + 1)};
}

std::string LowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

std::string ExtensionOf(std::string_view file) {
    const size_t dot = file.find_last_of("./");
    if (dot == std::string_view::npos || file[dot] != '.') return {};
    return LowerCase(file.substr(dot));
}

std::string ResolveName(std::string_view file, std::string_view name) {
    if (name.empty() || name.starts_with('/') || name.find(':') < name.find('/')) return std::string(name);
    if (Split(name).file.empty()) return std::string(file).append(name);

    const std::string joined = std::string(file.substr(0, file.rfind('/') + 1)).append(name);
    std::vector<std::string_view> steps;
    for (std::string_view rest = joined; !rest.empty();) {
        const std::string_view step = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(step.size() + 1, rest.size()));
        if (step == ".." && !steps.empty() && steps.back() != "..") {
            steps.pop_back();
        } else if (!step.empty() && step != ".") {
            steps.push_back(step);
        }
    }
    std::string resolved = file.starts_with('/') ? "/" : "";
    for (const std::string_view step : steps) resolved.append(step).push_back('/');
    if (!steps.empty()) resolved.pop_back();
    return resolved;
}

bool MayReach(std::string_view file, std::string_view name) {
    using internal::StaysInside;
    if (StaysInside(name)) return true;
    return name.starts_with('.') && StaysInside(file) &&
           StaysInside(std::string(file.substr(0, file.rfind('/') + 1)).append(name));
}

} // namespace xg::assets
