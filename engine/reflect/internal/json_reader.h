// A streaming JSON reader that fills reflected values as it goes, for formats with a structure of their own.
#pragma once

#include <xg/reflect/json.h>

#include <string>
#include <vector>

namespace xg::internal {

/// The first failure sticks: later calls do nothing and return false or empty, so check Finish() once at the end.
///
///     for (auto top = reader.BeginObject(); reader.NextKey(top, key);)
///         if (key == "entities")
///             for (auto list = reader.BeginArray(); reader.NextItem(list);) reader.Read(*type, object);
///         else
///             reader.ReadRaw();
///     XG_TRY(reader.Finish());
///
/// Messages show the path of the keys and items entered. Duplicate keys are refused inside Read only.
class JsonReader {
public:
    enum class Token : uint8_t { None, Null, Bool, Number, String, Array, Object };
    struct Scope {
        uint32_t depth;
    };

    /// The text must outlive the reader. It may be UTF-8, or UTF-16 of either order, with or without a mark.
    JsonReader(StringView text, const JsonOptions& readOptions);
    JsonReader(const JsonReader&) = delete;
    JsonReader& operator=(const JsonReader&) = delete;

    /// Its hooks, pools and list of unknown keys may be changed between values.
    JsonOptions options;

    /// Put before the path in messages.
    String pathPrefix;

    /// Whether reading can go on. With options.report it can after a bad value, though Finish() will fail.
    bool Ok() const { return !stopped; }
    /// The first failure, or one for text after the value.
    Result<> Finish();

    /// The kind of the next value.
    Token Peek();
    Scope BeginObject() { return Begin('{'); }
    Scope BeginArray() { return Begin('['); }
    /// False at the object's end. The key, like any string, stays valid as long as the reader.
    bool NextKey(Scope scope, StringView& key);
    bool NextItem(Scope scope);

    StringView ReadString();
    /// Reads a value over a constructed object. Paths in options.unknown start at that object. A failure may leave the
    /// object partly set.
    bool Read(const TypeDesc& type, void* object);
    template <class T>
    bool Read(T& object) {
        return Read(*DescOf<T>(), &object);
    }
    /// Any value, as strict JSON on one line.
    String ReadRaw();
    /// Checks any value and returns its text as written, for another JsonReader or JsonWriter::Raw.
    StringView Skip();

    // Places are offsets in the text. Turning one into a line and column scans from the last one asked for.
    StringView Text() const { return {first, static_cast<size_t>(last - first)}; } ///< as UTF-8, with no mark
    size_t ValuePlace() {
        SkipSpace();
        return static_cast<size_t>(at - first);
    }
    size_t KeyPlace() const { return static_cast<size_t>(keyStart - first); }
    /// Goes to where a value begins. Open scopes stay open.
    void Seek(size_t place) { at = stopped ? last : first + place; }
    void Locate(size_t place, uint32_t& line, uint32_t& column);
    /// "FILE:LINE:COLUMN: PATH: message"
    String Describe(size_t place, StringView message);
    /// Returns false.
    bool Fail(size_t place, StringView message, Code code = Code::InvalidData);
    /// An error that stops reading only when there is no options.report.
    void Report(size_t place, StringView message, Code code = Code::InvalidData);
    void Warn(size_t place, StringView message);
    /// Warns about the key just read, with the nearest of these names.
    void WarnUnknownKey(StringView key, Span<const StringView> known);

private:
    friend class ValueReader;

    /// An open object or array. The count is of the members begun.
    struct Level {
        StringView key;
        uint32_t count;
        bool isObject;
    };
    /// Its value is digits × 10^exponent, unless it has too many digits.
    struct Number {
        StringView text;
        uint64_t digits;
        int64_t exponent;
        bool negative;
        bool tooManyDigits;
    };

    char Current() const { return at < last ? *at : '\0'; }
    XG_INLINE void SkipSpace() {
        if (at < last && *at == ' ') ++at;
        if (at < last && (static_cast<uint8_t>(*at) <= ' ' || *at == '/')) SkipSpaceSlowly();
    }
    void SkipSpaceSlowly();
    Scope Begin(char bracket);
    bool NextMember(Scope scope, char closer);
    bool ReadKey(StringView& key);
    bool TakeKey(StringView expected);
    bool TakeColon();
    bool TakeWord(StringView word);
    bool ScanNumber(Number& number);
    StringView ReadEscapedString(const char* quote);
    bool AppendEscape(std::string& out);
    void CopyValue(std::string* out);
    void CopyMembers(std::string* out);
    bool Expected(StringView what);
    bool FailAt(const char* place, StringView message, Code code = Code::InvalidData);
    String PathFrom(uint32_t from, uint32_t to) const;
    void Decode(StringView text);

    const char* first = nullptr;
    const char* at = nullptr;
    const char* last = nullptr;
    const char* keyStart = nullptr;
    bool stopped = false;
    uint32_t depth = 0;
    Level levels[kMaxDepth];
    Error error;
    std::string transcoded;
    std::vector<String> unescaped;
    struct {
        size_t place = 0;
        uint32_t line = 0;
        uint32_t column = 0;
    } located;
};

// Inline, since they run for every value of a large scene.

XG_INLINE JsonReader::Token JsonReader::Peek() {
    SkipSpace();
    switch (const char c = Current()) {
    case '{': return Token::Object;
    case '[': return Token::Array;
    case '"': return Token::String;
    case 't':
    case 'f': return Token::Bool;
    case 'n': return Token::Null;
    default: return c == '-' || (c >= '0' && c <= '9') ? Token::Number : Token::None;
    }
}

XG_INLINE bool JsonReader::NextMember(Scope scope, char closer) {
    if (stopped) return false;
    depth = scope.depth;
    Level& level = levels[depth - 1];
    level.key = {};
    SkipSpace();
    if (level.count > 0 && Current() != closer) {
        if (Current() != ',') {
            --depth;
            return Expected(closer == '}' ? "',' or '}'" : "',' or ']'");
        }
        ++at;
        SkipSpace();
    }
    if (Current() == closer) {
        ++at;
        --depth;
        return false;
    }
    ++level.count;
    return true;
}

inline bool JsonReader::NextItem(Scope scope) { return NextMember(scope, ']'); }
inline bool JsonReader::NextKey(Scope scope, StringView& key) { return NextMember(scope, '}') && ReadKey(key); }

} // namespace xg::internal
