#include "languages.h"
#include "message.h"
#include "plural_rules.h"
#include "translation_file.h"

#include <xg/base/replace.h>
#include <xg/base/utf16.h>
#include <xg/platform/code_page.h>
#include <xg/platform/path.h>

#include <charconv>

namespace xg::strings {
namespace {

using View = std::string_view;

constexpr size_t kMostForms = 16;

View TrimBlanks(View text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// What follows `name` in the text, up to one of `ends`.
View ValueAfter(View text, View name, View ends) {
    const size_t at = text.find(name);
    if (at == text.npos) return {};
    text.remove_prefix(at + name.size());
    return TrimBlanks(text.substr(0, text.find_first_of(ends)));
}

/// Windows' number for a character set, or zero.
uint32_t CodePageOf(View charset) {
    constexpr std::pair<View, uint32_t> kNamed[] = {{"KOI8-R", 20866}, {"KOI8-U", 21866},   {"SHIFT_JIS", 932},
                                                    {"EUC-KR", 949},   {"GBK", 936},        {"GB2312", 936},
                                                    {"BIG5", 950},     {"ISO-8859-1", 1252}};
    constexpr std::pair<View, uint32_t> kNumbered[] = {{"ISO-8859-", 28590}, {"WINDOWS-", 0}, {"CP", 0}};
    for (const auto& [name, page] : kNamed)
        if (IsSameLanguage(charset, name)) return page;
    for (const auto& [prefix, first] : kNumbered) {
        uint32_t number = 0;
        if (IsSameLanguage(charset.substr(0, prefix.size()), prefix))
            std::from_chars(charset.data() + prefix.size(), charset.data() + charset.size(), number);
        if (number > 0) return first + number;
    }
    return 0;
}

Result<std::string> Decode(StringView path, StringView bytes) {
    std::string text;
    if (LooksLikeUtf16(bytes)) {
        if (!AppendFromUtf16(text, bytes)) return Fail(Code::InvalidData, "{}: the text is not valid UTF-16", path);
        return text;
    }
    if (IsUtf8(bytes)) return std::string(bytes);
    const View charset = ValueAfter(bytes, "charset=", "\\\"\r\n;");
    if (const uint32_t page = CodePageOf(charset))
        if (const Result<String> decoded = DecodeCodePage(page, bytes)) return std::string(decoded->View());
    size_t line = 1;
    for (; const size_t size = FirstCharacterSize(bytes); bytes = bytes.Slice(size)) line += bytes[0] == '\n';
    return Fail(Code::InvalidData,
                "{}:{}:1: this is not UTF-8, nor in a character set that the header names; save the file as UTF-8",
                path, line);
}

/// One entry as the file has it.
struct Message {
    uint32_t line = 0; ///< of its msgid; zero until then
    std::optional<std::string> context, plural;
    std::string id;
    std::vector<std::string> forms;
    bool isFuzzy = false;
};

/// In a plural form, gettext's usual marks for the number.
std::string BranchFor(const std::string& form) {
    String text = StringView(form);
    for (const StringView mark : {"%d", "%i", "%u", "%n", "%ld", "%lu", "%zu", "%1$d", "%(count)d"})
        text = Replace(text, mark, kCountMark);
    return " {" + std::string(text.View()) + "}";
}

std::string PluralMessage(View rule, const std::vector<std::string>& forms) {
    std::string message = "{count, gettext, {" + std::string(rule) + "}";
    for (const std::string& form : forms) message += BranchFor(form);
    return message + "}";
}

class GettextReader {
public:
    explicit GettextReader(StringView name) : path(name) {
        if (!path.EndsWith(".pot")) file.languages.emplace_back(Replace(FileStem(path), "_", "-").View());
    }

    Result<TranslationFile> Read(View rest) {
        if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
        while (!rest.empty()) {
            const View text = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(text.size());
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : !rest.empty());
            ++line;
            XG_TRY(ReadLine(TrimBlanks(text)));
        }
        XG_TRY(FinishMessage());
        return std::move(file);
    }

private:
    Error Wrong(uint32_t at, StringView cause) const { return Fail(Code::InvalidData, "{}:{}:1: {}", path, at, cause); }

    Result<> ReadLine(View text) {
        if (text.empty()) return {};
        const View keyword = text.substr(0, text.find_first_of(" \t\""));
        const bool isComment = text.starts_with('#');
        if (!message.forms.empty() && (isComment || keyword == "msgctxt" || keyword == "msgid"))
            XG_TRY(FinishMessage());
        if (isComment) {
            // The flags of an entry that is commented out are not the next one's.
            if (text.starts_with("#~")) message.isFuzzy = false;
            if (text.starts_with("#,") && text.find("fuzzy") != text.npos) message.isFuzzy = true;
            return {};
        }
        if (!keyword.empty()) XG_TRY(StartField(keyword));
        if (!field) return Wrong(line, "this text follows no msgid or msgstr");
        return AppendQuoted(TrimBlanks(text.substr(keyword.size())));
    }

    Result<> StartField(View keyword) {
        const bool hasId = message.line > 0;
        const std::string nextForm = message.plural ? "msgstr[" + std::to_string(message.forms.size()) + "]" : "msgstr";
        if (!hasId && keyword == "msgctxt") {
            field = &message.context.emplace();
        } else if (!hasId && keyword == "msgid") {
            message.line = line;
            field = &message.id;
        } else if (hasId && message.forms.empty() && keyword == "msgid_plural") {
            field = &message.plural.emplace();
        } else if (hasId && keyword == nextForm && message.forms.size() < (message.plural ? kMostForms : 1)) {
            field = &message.forms.emplace_back();
        } else {
            const bool wantsForm = hasId && (message.plural || message.forms.empty());
            return Wrong(
                line, Format(R"(expected {}, found "{}")", wantsForm ? nextForm : "msgid", TruncateUtf8(keyword, 40)));
        }
        return {};
    }

    Result<> AppendQuoted(View text) {
        if (!text.starts_with('"')) return Wrong(line, "expected a text in straight quotes");
        for (size_t at = 1; at < text.size(); ++at) {
            if (text[at] == '"')
                return at + 1 == text.size() ? Result<>()
                                             : Wrong(line, R"(text follows the closing quote; write a quote as \")");
            if (text[at] != '\\' || at + 1 == text.size()) {
                *field += text[at];
                continue;
            }
            constexpr View kEscaped = "ntr\"'\\", kMeant = "\n\t\r\"'\\";
            const size_t escape = kEscaped.find(text[++at]);
            if (escape == kEscaped.npos) return Wrong(line, R"(this is no escape; write a backslash as \\)");
            *field += kMeant[escape];
        }
        return Wrong(line, "this quote is never closed");
    }

    Result<> FinishMessage() {
        const Message done = std::exchange(message, {});
        field = nullptr;
        if (done.line == 0) return {};
        if (done.forms.empty()) return Wrong(done.line, "this msgid has no msgstr");
        if (done.id.empty() && !done.context) return ReadHeader(done);

        FileEntry& entry = file.entries.emplace_back();
        entry.key = done.context ? *done.context + "|" + done.id : done.id;
        entry.line = done.line;
        entry.source = done.plural ? PluralMessage("n!=1", {done.id, *done.plural}) : done.id;
        entry.texts.resize(file.languages.size());
        // As in gettext, a guess that no translator has approved is not shown.
        if (file.languages.empty() || done.isFuzzy || std::ranges::any_of(done.forms, &std::string::empty)) return {};
        entry.texts[0] = done.plural ? PluralMessage(rule, done.forms) : done.forms[0];
        return {};
    }

    Result<> ReadHeader(const Message& header) {
        if (file.languages.empty()) return {};
        const std::string fields = "\n" + header.forms[0];
        if (const View language = ValueAfter(fields, "\nLanguage:", "\n"); !language.empty())
            file.languages[0] = Replace(language, "_", "-").View();
        const View given = ValueAfter(ValueAfter(fields, "\nPlural-Forms:", "\n"), "plural=", ";");
        if (given.empty() || given == "EXPRESSION") return {}; // as a template has it
        if (!EvaluateRule(given, 1)) return Wrong(header.line, Format("Plural-Forms: \"{}\" is not a rule", given));
        rule = given;
        return {};
    }

    const StringView path;
    TranslationFile file;
    std::string rule = "n!=1";
    uint32_t line = 0;
    Message message;
    std::string* field = nullptr; ///< of the message: where quoted text goes
};

} // namespace

Result<TranslationFile> ReadGettextFile(StringView path, StringView bytes) {
    if (bytes.size() > kMaxTranslationBytes)
        return Fail(Code::LimitExceeded, "{}: the file is larger than the limit of {} bytes", path,
                    kMaxTranslationBytes);
    XG_TRY_ASSIGN(const std::string text, Decode(path, bytes));
    return GettextReader(path).Read(text);
}

} // namespace xg::strings
