#include <xg/base/log_format.h>
#include <xg/base/utf8.h>

#include <atomic>
#include <chrono>
#include <cstdio>

using namespace xg;

namespace {

std::atomic<bool> logsJson = false;

/// In UTC, as RFC 3339 has it.
String LogTime() {
    using namespace std::chrono;
    const auto now = floor<milliseconds>(system_clock::now());
    const auto today = floor<days>(now);
    const year_month_day date(today);
    const hh_mm_ss time(now - today);
    char text[96];
    std::snprintf(text, sizeof(text), "%04d-%02u-%02uT%02d:%02d:%02d.%03dZ", int(date.year()), unsigned(date.month()),
                  unsigned(date.day()), int(time.hours().count()), int(time.minutes().count()),
                  int(time.seconds().count()), int(time.subseconds().count()));
    return static_cast<const char*>(text);
}

/// A message may hold any bytes, such as a file's name. Those that are not UTF-8 become U+FFFD.
String EscapedForLog(StringView text) {
    constexpr StringView kDigits = "0123456789abcdef";
    String escaped;
    while (!text.empty()) {
        const size_t size = FirstCharacterSize(text);
        const auto first = static_cast<uint8_t>(text[0]);
        if (size == 0) {
            escaped += "\\ufffd";
        } else if (first < ' ') {
            escaped += Format("\\u00{}{}", kDigits[first >> 4], kDigits[first & 15]);
        } else {
            if (first == '"' || first == '\\') escaped += "\\";
            escaped += text.Slice(0, size);
        }
        text = text.Slice(size == 0 ? 1 : size);
    }
    return escaped;
}

const char* NameOfLevel(LogLevel level) {
    if (level == LogLevel::Debug) return "debug";
    if (level == LogLevel::Info) return "info";
    return level == LogLevel::Warning ? "warning" : "error";
}

} // namespace

void xg_log_use_json(bool isUsed) { logsJson = isUsed; }

bool xg_log_uses_json() { return logsJson; }

void xg_log_print(LogLevel level, StringView text) {
    if (logsJson) {
        std::fprintf(stderr, "{\"time\":\"%s\",\"level\":\"%s\",\"message\":\"%s\"}\n", LogTime().c_str(),
                     NameOfLevel(level), EscapedForLog(text).c_str());
        return;
    }
    const char* prefix = level == LogLevel::Error ? "error: " : level == LogLevel::Warning ? "warning: " : "";
    std::fprintf(stderr, "xge: %s%.*s\n", prefix, static_cast<int>(text.size()), text.data());
}
