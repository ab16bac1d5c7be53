// The JsonReader's grammar and messages. json_read.cpp maps values to types.
#include "names.h"

#include <reflect/internal/json_reader.h>
#include <reflect/internal/json_writer.h>
#include <xg/base/log.h>
#include <xg/base/utf16.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

namespace xg::internal {
namespace {

constexpr size_t kExactDigits = 19;

bool IsDigit(char c) { return static_cast<uint8_t>(c - '0') < 10; }

/// The bytes that a string holds as they are.
constexpr auto kIsPlain = [] {
    std::array<bool, 256> table{};
    for (size_t byte = ' '; byte < 128; ++byte) table[byte] = byte != '"' && byte != '\\';
    return table;
}();

// Eight characters at a time, the first in the lowest byte.
static_assert(std::endian::native == std::endian::little);

uint64_t LoadWord(const char* text) {
    uint64_t word;
    std::memcpy(&word, text, sizeof word);
    return word;
}
constexpr uint64_t Repeated(uint8_t byte) { return 0x0101010101010101 * uint64_t{byte}; }
uint32_t BytesBefore(uint64_t marks) { return static_cast<uint32_t>(std::countr_zero(marks)) / 8; }

/// How many come before a quote, a backslash, a control character or a byte that is not ASCII.
uint32_t PlainBytes(uint64_t word) {
    const uint64_t quotes = (word ^ Repeated('"')) - Repeated(1), backslashes = (word ^ Repeated('\\')) - Repeated(1);
    return BytesBefore((word | (word - Repeated(' ')) | quotes | backslashes) & Repeated(0x80));
}

} // namespace

JsonReader::JsonReader(StringView text, const JsonOptions& readOptions) : options(readOptions) {
    first = at = last = keyStart = text.data();
    if (text.size() > kMaxJsonBytes) {
        Fail(0, Format("the text is larger than the limit of {} bytes", kMaxJsonBytes), Code::LimitExceeded);
    } else {
        Decode(text);
    }
}

void JsonReader::Decode(StringView text) {
    bool valid = true;
    if (LooksLikeUtf16(text)) {
        valid = AppendFromUtf16(transcoded, text);
        text = transcoded;
    }
    if (text.StartsWith("\xEF\xBB\xBF")) text = text.Slice(3);
    first = at = keyStart = text.begin();
    last = text.end();
    if (!valid) FailAt(last, "the text is not valid UTF-16");
}

Result<> JsonReader::Finish() {
    SkipSpace();
    if (at < last) Expected("the end of the text");
    return error;
}

void JsonReader::SkipSpaceSlowly() {
    const char* next = at;
    // Nearly always a line break and an indent, which is taken eight spaces at a time.
    if (*next == '\n') {
        uint32_t spaces = 8;
        for (++next; spaces == 8 && last - next > 8; next += spaces)
            spaces = BytesBefore(LoadWord(next) ^ Repeated(' '));
        if (spaces < 8 && static_cast<uint8_t>(*next) > ' ' && *next != '/') {
            at = next;
            return;
        }
    }
    for (;;) {
        while (next < last && (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t')) ++next;
        if (last - next < 2 || *next != '/') break;
        if (next[1] == '/') {
            while (next < last && *next != '\n' && *next != '\r') ++next;
        } else if (next[1] == '*') {
            const size_t end = std::string_view(next, static_cast<size_t>(last - next)).find("*/", 2);
            if (end == std::string_view::npos) {
                FailAt(next, "this comment is never closed");
                return;
            }
            next += end + 2;
        } else {
            break;
        }
    }
    at = next;
}

JsonReader::Scope JsonReader::Begin(char bracket) {
    SkipSpace();
    if (Current() != bracket) {
        Expected(bracket == '{' ? "an object" : "an array");
    } else if (depth == kMaxDepth) {
        depth = 0; // the path would drown the message
        FailAt(at, Format("nested deeper than the limit of {}", kMaxDepth), Code::LimitExceeded);
    } else {
        ++at;
        levels[depth++] = {{}, 0, bracket == '{'};
    }
    return {depth};
}

bool JsonReader::ReadKey(StringView& key) {
    keyStart = at;
    if (Current() != '"') return Expected("a key in double quotes");
    levels[depth - 1].key = key = ReadString();
    return TakeColon();
}

bool JsonReader::TakeKey(StringView expected) {
    const size_t length = expected.size();
    if (static_cast<size_t>(last - at) < length + 3 || at[0] != '"' || at[length + 1] != '"' || at[length + 2] != ':')
        return false;
    for (size_t i = 0; i < length; ++i)
        if (at[i + 1] != expected[i]) return false;
    keyStart = at;
    levels[depth - 1].key = expected;
    at += length + 3;
    return true;
}

bool JsonReader::TakeColon() {
    SkipSpace();
    if (Current() != ':') return Expected("':'");
    ++at;
    return true;
}

bool JsonReader::TakeWord(StringView word) {
    if (!StringView(at, static_cast<size_t>(last - at)).StartsWith(word)) return false;
    at += word.size();
    return true;
}

bool JsonReader::ScanNumber(Number& number) {
    const char* next = at;
    const char* const end = last;
    uint64_t digits = 0;
    const auto takeDigits = [&] {
        const char* start = next;
        for (; next < end && IsDigit(*next); ++next) digits = digits * 10 + static_cast<uint64_t>(*next - '0');
        return static_cast<size_t>(next - start);
    };
    const auto take = [&](char c) { return next < end && *next == c && ++next; };

    number.negative = take('-');
    const size_t whole = takeDigits();
    bool valid = whole == 1 || (whole > 1 && *(next - whole) != '0');
    size_t fraction = 0;
    if (take('.')) valid &= (fraction = takeDigits()) > 0;
    number.digits = digits;
    number.exponent = -static_cast<int64_t>(fraction);
    number.tooManyDigits = whole + fraction > kExactDigits;
    if (take('e') || take('E')) {
        const bool down = take('-');
        if (!down) take('+');
        valid &= next < end && IsDigit(*next);
        int64_t power = 0;
        for (; next < end && IsDigit(*next); ++next) power = std::min<int64_t>(power * 10 + (*next - '0'), INT32_MAX);
        number.exponent += down ? -power : power;
    }
    if (!valid) return FailAt(at, "this number is malformed");
    number.text = {at, static_cast<size_t>(next - at)};
    at = next;
    return true;
}

StringView JsonReader::ReadString() {
    SkipSpace();
    if (Current() != '"') {
        Expected("a string");
        return {};
    }
    const char* quote = at;
    const char* next = quote + 1;
    for (uint32_t plain = 8; plain == 8 && last - next >= 8; next += plain) plain = PlainBytes(LoadWord(next));
    while (next < last && kIsPlain[static_cast<uint8_t>(*next)]) ++next;
    if (next == last || *next != '"') return ReadEscapedString(quote);
    at = next + 1;
    return {quote + 1, static_cast<size_t>(next - quote - 1)};
}

StringView JsonReader::ReadEscapedString(const char* quote) {
    std::string text;
    for (at = quote + 1; Current() != '"';) {
        const auto byte = static_cast<uint8_t>(Current());
        if (at == last || byte == '\n' || byte == '\r') {
            FailAt(quote, "this string is never closed");
            return {};
        }
        if (byte == '\\') {
            if (!AppendEscape(text)) return {};
            continue;
        }
        if (byte < ' ' && byte != '\t') {
            FailAt(at, "a control character must be escaped");
            return {};
        }
        const size_t length = byte < 128 ? 1 : FirstCharacterSize({at, static_cast<size_t>(last - at)});
        if (length == 0) {
            FailAt(at, "this is not UTF-8; save the file as UTF-8");
            return {};
        }
        text.append(at, length);
        at += length;
    }
    const StringView written(quote + 1, static_cast<size_t>(at++ - quote - 1));
    return written.size() == text.size() ? written : unescaped.emplace_back(StringView(text)).View();
}

bool JsonReader::AppendEscape(std::string& out) {
    const char* const start = at;
    const auto takeUnit = [&](uint32_t& unit) {
        if (last - at < 6 || at[0] != '\\' || at[1] != 'u') return false;
        return std::from_chars(at + 2, at + 6, unit, 16).ptr == at + 6 && (at += 6);
    };
    if (uint32_t point = 0, low = 0; takeUnit(point)) {
        if (IsHighSurrogate(point) && takeUnit(low) && IsLowSurrogate(low)) point = JoinSurrogates(point, low);
        if (IsHighSurrogate(point) || IsLowSurrogate(point)) return FailAt(start, "this surrogate has no partner");
        AppendUtf8(out, point);
        return true;
    }
    const size_t index = last - at < 2 ? SIZE_MAX : StringView("\"\\/bfnrt").Find({at + 1, 1});
    if (index == SIZE_MAX) return FailAt(start, R"(this escape is not valid; write a backslash as \\)");
    out += "\"\\/\b\f\n\r\t"[index];
    at += 2;
    return true;
}

void JsonReader::CopyValue(std::string* out) {
    const Token token = Peek();
    const char* const start = at;
    if (token == Token::Object || token == Token::Array) return CopyMembers(out);
    if (token == Token::String) {
        const StringView text = ReadString();
        if (out) AppendQuoted(*out, text);
        return;
    }
    Number number;
    const bool valid = token == Token::Number
                           ? ScanNumber(number)
                           : TakeWord("true") || TakeWord("false") || TakeWord("null") || Expected("a value");
    if (valid && out) out->append(start, at);
}

void JsonReader::CopyMembers(std::string* out) {
    const bool isObject = *at == '{';
    if (out) *out += *at;
    StringView key;
    for (const Scope scope = Begin(*at); isObject ? NextKey(scope, key) : NextItem(scope);) {
        if (out && levels[depth - 1].count > 1) *out += ", ";
        if (out && isObject) {
            AppendQuoted(*out, key);
            *out += ": ";
        }
        CopyValue(out);
    }
    if (out) *out += isObject ? '}' : ']';
}

String JsonReader::ReadRaw() {
    std::string text;
    CopyValue(&text);
    return stopped ? StringView() : StringView(text);
}

StringView JsonReader::Skip() {
    const char* const start = first + ValuePlace();
    CopyValue(nullptr);
    return stopped ? StringView() : StringView(start, static_cast<size_t>(at - start));
}

void JsonReader::Locate(size_t place, uint32_t& line, uint32_t& column) {
    const auto endsLine = [&](const char* c) { return *c == '\n' || (*c == '\r' && (c + 1 == last || c[1] != '\n')); };
    const auto width = [](const char* c) -> uint32_t { return !IsUtf8Continuation(*c); };
    const char* const target = first + std::min(place, static_cast<size_t>(last - first));
    const char* next = first + located.place;

    // Scans from the last place asked for. Scanning from the start would be quadratic in a file full of errors.
    const uint32_t lineBefore = located.line;
    while (next > target) endsLine(--next) ? --located.line : located.column -= width(next);
    if (located.line != lineBefore)
        for (located.column = 0; next > first && !endsLine(next - 1);) --next;
    for (; next < target; ++next) {
        located.line += endsLine(next);
        located.column = endsLine(next) ? 0 : located.column + width(next);
    }
    located.place = static_cast<size_t>(target - first);
    line = std::max(options.line, 1u) + located.line;
    column = (located.line == 0 ? std::max(options.column, 1u) : 1) + located.column;
}

String JsonReader::PathFrom(uint32_t from, uint32_t to) const {
    String path;
    for (const Level& level : Span(levels).Slice(from, to - from)) {
        if (level.count > 0 && !level.isObject) path += Format("[{}]", level.count - 1);
        if (level.key.empty()) continue;
        if (!path.empty()) path += ".";
        path += level.key;
    }
    return path;
}

String JsonReader::Describe(size_t place, StringView message) {
    uint32_t line = 0, column = 0;
    Locate(place, line, column);
    const String inner = PathFrom(0, depth);
    const bool needsDot = !pathPrefix.empty() && !inner.empty() && !inner.View().StartsWith("[");
    const String path = Format("{}{}{}", pathPrefix, needsDot ? "." : "", inner);
    return Format("{}:{}:{}: {}{}{}", options.file, line, column, path, path.empty() ? "" : ": ", message);
}

void JsonReader::Report(size_t place, StringView message, Code code) {
    if (stopped) return;
    String text = Describe(place, message);
    if (options.report) {
        options.report(text);
    } else {
        stopped = true;
        at = last;
    }
    if (error.code == Code::Ok) error = {code, std::move(text)};
}

bool JsonReader::Fail(size_t place, StringView message, Code code) {
    Report(place, message, code);
    stopped = true;
    at = last;
    return false;
}

bool JsonReader::FailAt(const char* place, StringView message, Code code) {
    return Fail(static_cast<size_t>(place - first), message, code);
}

bool JsonReader::Expected(StringView what) {
    if (at == last) return FailAt(at, Format("expected {}, but the text ends", what));
    const auto byte = static_cast<uint8_t>(*at);
    const size_t length = byte < ' ' ? 0 : FirstCharacterSize({at, static_cast<size_t>(last - at)});
    if (length == 0) return FailAt(at, Format("expected {}, found a byte of value {}", what, byte));
    return FailAt(at, Format("expected {}, found '{}'", what, StringView(at, length)));
}

void JsonReader::Warn(size_t place, StringView message) {
    const String text = Describe(place, message);
    options.warn ? options.warn(text) : xg_log_write(LogLevel::Warning, text);
}

void JsonReader::WarnUnknownKey(StringView key, Span<const StringView> known) {
    Warn(KeyPlace(), Format("unknown key \"{}\"{}", key, Suggestion(key, known)));
}

} // namespace xg::internal
