#include "failure_report.h"

#include <xg/base/log_format.h>
#include <xg/platform/error_box.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

namespace xg::tool {
namespace {

constexpr size_t kMostLines = 1000, kLongestLine = 4096, kLongestInBox = 1200, kBoxColumns = 90;
/// Even a script that is taken for a player does not hang.
constexpr double kBoxSeconds = 60;

/// A player may be told to try these options. Any other is the mark of a script, a server or a terminal.
bool IsForPlayer(Span<const String> words) {
    if (!GetEnvironment("XGE_NO_DIALOGS").empty() || !GetEnvironment("CI").empty()) return false;
    for (const String& word : words) {
        const StringView option = word.View().Slice(0, word.View().Find("="));
        const bool isPlayers = option == "--renderer" || option == "--gpu" || option == "--quality" ||
                               option == "--size" || option == "--load" || option == "--connect" || option == "--name";
        if (option.StartsWith("-") && !isPlayers) return false;
    }
    return true;
}

/// Cuts between characters.
StringView Shortened(StringView text, size_t length) {
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
    return text.Slice(0, length);
}

/// Some desktops' boxes do not wrap their text.
String Wrapped(StringView text) {
    String wrapped;
    size_t column = 0;
    for (const char c : text) {
        const bool breaks = c == '\n' || (c == ' ' && column >= kBoxColumns);
        wrapped += Format("{}", breaks ? '\n' : c);
        column = breaks ? 0 : column + 1;
    }
    return wrapped;
}

String LogFileName(StringView game) {
    String name;
    for (const char c : game) {
        const bool isAllowed = static_cast<uint8_t>(c) >= ' ' && !StringView("/\\:*?\"<>|").Contains({&c, 1});
        name += Format("{}", isAllowed ? c : '_');
    }
    return Format("{}-error.log", name);
}

/// Gives the file's path, or nothing when no folder takes it.
String WriteLog(StringView game, StringView text) {
    for (const KnownFolder known : {KnownFolder::Data, KnownFolder::Temporary}) {
        const String folder = GetFolder(known), path = JoinPath(folder, LogFileName(game));
        if (CreateFolders(folder) && WriteTextFile(path, text)) return path;
    }
    return {};
}

} // namespace

FailureReport::FailureReport() : gameName(FileName(GetFolder(KnownFolder::Install))) {
    const auto note = [](void* self, LogLevel level, StringView text) {
        static_cast<FailureReport*>(self)->Note(level, text);
    };
    xg_log_set_sink(note, this);
}

FailureReport::~FailureReport() { xg_log_set_sink(nullptr, nullptr); }

void FailureReport::Note(LogLevel level, StringView text) {
    const char* prefix = level == LogLevel::Error ? "error: " : level == LogLevel::Warning ? "warning: " : "";
    xg_log_print(level, text);
    if (lines.size() == kMostLines) lines.pop_front();
    lines.push_back(Format("{}{}\n", prefix, Shortened(text, kLongestLine)));
}

void FailureReport::AnnounceCrashes(Span<const String> words) const {
    if (IsForPlayer(words)) xg_desktop_announce_crashes(gameName);
}

void FailureReport::Tell(StringView error, Span<const String> words) {
    xg_log_set_sink(nullptr, nullptr);
    String log = Format("{}, on XGE {}\n", gameName, xg_version());
    for (const String& line : lines) log += line;
    log += Format("fatal: {}\n", error);
    const String path = WriteLog(gameName, log);
    if (!hasPlayer || !IsForPlayer(words)) return;

    String text = Format("{} has stopped:\n\n{}", gameName, Wrapped(Shortened(error, kLongestInBox)));
    if (!path.empty()) text += Format("\n\nThere is a log in\n{}", path);
    xg_desktop_show_error(gameName, text, kBoxSeconds);
}

} // namespace xg::tool
