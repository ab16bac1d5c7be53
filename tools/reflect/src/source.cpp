#include "source.h"

#include <xg/base/utf8.h>

#include <algorithm>

namespace xg::generator {
namespace {

std::string FromUtf16(std::string_view bytes, bool bigEndian) {
    const auto unit = [&](size_t at) -> uint32_t {
        return static_cast<uint8_t>(bytes[at + bigEndian]) | static_cast<uint8_t>(bytes[at + !bigEndian]) << 8;
    };
    std::string out;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
        uint32_t point = unit(at);
        if (IsHighSurrogate(point) && at + 3 < bytes.size() && IsLowSurrogate(unit(at + 2))) {
            at += 2;
            point = JoinSurrogates(point, unit(at));
        }
        AppendUtf8(out, point);
    }
    return out;
}

std::string Decode(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return FromUtf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return FromUtf16(bytes.substr(2), true);
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

} // namespace

Source::Source(std::string filePath, std::string_view bytes) : path(std::move(filePath)), lineStarts{0} {
    if (bytes.size() > kMaxBytes) {
        Error(0, "the header is larger than the limit of 16 MiB");
        return;
    }
    char previous = 0;
    for (const char c : Decode(bytes)) {
        const bool endsLine = c == '\r' || c == '\n';
        if (c != '\n' || previous != '\r') {
            text += endsLine ? '\n' : c;
            if (endsLine) lineStarts.push_back(static_cast<Offset>(text.size()));
        }
        previous = c;
    }
}

Place Source::Locate(Offset offset) const {
    const auto next = std::upper_bound(lineStarts.begin(), lineStarts.end(), offset);
    const auto column =
        std::count_if(text.begin() + next[-1], text.begin() + offset, [](char c) { return !IsUtf8Continuation(c); });
    return {static_cast<uint32_t>(next - lineStarts.begin()), static_cast<uint32_t>(column) + 1};
}

std::string Source::Where(Offset offset) const {
    const Place place = Locate(offset);
    return Concat(path, ":", std::to_string(place.line), ":", std::to_string(place.column));
}

void Source::Error(Offset offset, std::string message) { errors.emplace_back(offset, std::move(message)); }

std::string Source::Report() const {
    auto sorted = errors;
    std::sort(sorted.begin(), sorted.end());
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    std::string report;
    for (const auto& [offset, message] : sorted) report += Concat(Where(offset), ": error: ", message, "\n");
    return report;
}

} // namespace xg::generator
