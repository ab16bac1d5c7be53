#include "text.h"

#include <xg/base/utf16.h>
#include <xg/platform/code_page.h>

#include <charconv>
#include <cmath>

namespace xg::importer {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\f\v";

} // namespace

std::string TextOf(Bytes file) {
    std::string text;
    if (!LooksLikeUtf16(AsText(file))) {
        text = std::string_view(AsText(file));
    } else if (!AppendFromUtf16(text, AsText(file))) {
        Refuse(Code::InvalidData, "not valid UTF-16");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

bool AppendFromBase64(std::vector<uint8_t>& bytes, std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digitValues[256];
    for (size_t c = 0; c < 256; ++c) digitValues[c] = static_cast<uint8_t>(kDigits.find(static_cast<char>(c)));

    uint32_t bits = 0, bitCount = 0;
    for (const char c : text.substr(0, text.find('='))) {
        const uint8_t digit = digitValues[static_cast<uint8_t>(c)];
        if (digit >= kDigits.size()) return false;
        bits = bits << 6 | digit;
        bitCount += 6;
        if (bitCount < 8) continue;
        bitCount -= 8;
        bytes.push_back(static_cast<uint8_t>(bits >> bitCount));
    }
    return true;
}

std::string_view Trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
    return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string LowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

std::string_view TakeWord(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
    text = Trimmed(text.substr(word.size()));
    return word;
}

std::optional<double> NumberOf(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const char* end = word.data() + word.size();
    const std::from_chars_result result = std::from_chars(word.data(), end, number);
    if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
    return number;
}

void ForEachLine(std::string_view text, FunctionRef<void(std::string_view line, size_t number)> visit) {
    std::string whole;
    for (size_t number = 1; !text.empty(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = Trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        whole += line;
        // In Japanese and Chinese code pages, the second byte of a character may be a backslash.
        const bool followsAscii = line.size() < 2 || static_cast<uint8_t>(line[line.size() - 2]) < 0x80;
        if (line.ends_with('\\') && followsAscii && !whole.starts_with('#') && !text.empty()) {
            whole.back() = ' ';
            continue;
        }
        if (!whole.empty()) visit(whole, number);
        whole.clear();
    }
}

std::vector<std::string> ReadingsOf(std::string_view name, uint32_t first) {
    std::vector<std::string> readings;
    // Western, Japanese, simplified Chinese, Cyrillic, Korean, traditional Chinese, Central European, Greek, Turkish
    for (const uint32_t page : {first, 1252u, 932u, 936u, 1251u, 949u, 950u, 1250u, 1253u, 1254u})
        if (const Result<String> text = page ? DecodeCodePage(page, name) : String(); text && !text->empty())
            readings.emplace_back(text->View());
    return readings;
}

std::string NameDecoder::Decode(std::string_view name) {
    if (IsUtf8(name)) return std::string(name);
    if (codePage != 0) {
        const Result<String> text = DecodeCodePage(codePage, name);
        if (!text) Refuse(text.GetCode(), "a name cannot be read in code page {}: {}", codePage, text.Message());
        return std::string(text->View());
    }
    std::string text;
    if (const std::vector<std::string> readings = ReadingsOf(name, 0); !readings.empty()) {
        text = readings.front();
    } else {
        for (const char byte : name) AppendUtf8(text, static_cast<uint8_t>(byte));
    }
    if (!std::exchange(hasWarned, true))
        job.Warn("a name is not UTF-8, and is read as '{}'; if that is wrong, give \"codePage\" in {}.overrides.json",
                 text, job.host.fileName);
    return text;
}

} // namespace xg::importer
