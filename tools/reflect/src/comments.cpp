#include "comments.h"

#include <algorithm>

namespace xg::generator {
namespace {

std::string_view Trim(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::string AsOneLine(const std::vector<std::string_view>& lines) {
    std::string joined;
    for (const std::string_view line : lines)
        if (!Trim(line).empty()) joined += Concat(joined.empty() ? "" : " ", Trim(line));
    std::ranges::replace_if(joined, [](unsigned char c) { return c < ' '; }, ' ');
    return joined;
}

} // namespace

std::string CommentAbove(const Source& source, Offset start) {
    std::string_view before = source.Text().substr(0, start);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    std::vector<std::string_view> lines;
    while (before.ends_with('\n')) {
        before.remove_suffix(1);
        const size_t lineStart = before.rfind('\n') + 1;
        const std::string_view line = Trim(before.substr(lineStart));
        if (!line.starts_with("///") || line.starts_with("////") || line.starts_with("///<")) break;
        lines.push_back(line.substr(3));
        before = before.substr(0, lineStart);
    }
    std::ranges::reverse(lines);
    return AsOneLine(lines);
}

std::string CommentAfter(const Source& source, Offset end) {
    std::string_view rest = source.Text().substr(end);
    std::vector<std::string_view> lines;
    while (true) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t")));
        if (!rest.starts_with("///<")) return AsOneLine(lines);
        const size_t length = std::min(rest.size(), rest.find('\n'));
        lines.push_back(rest.substr(4, length - 4));
        rest.remove_prefix(std::min(rest.size(), length + 1));
    }
}

} // namespace xg::generator
