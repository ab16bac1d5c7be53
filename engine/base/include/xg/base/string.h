// An owning string, and formatting into one.
#pragma once

#include <xg/base/span.h>

#include <utility>

namespace xg {
class String;
struct FormatArgument;
} // namespace xg

XG_API void xg_string_append(xg::String* string, xg::StringView text);
XG_API void xg_string_format(xg::String* string, xg::StringView format, xg::Span<const xg::FormatArgument> arguments);

namespace xg {

/// UTF-8 text on the engine's heap, always followed by a zero. Components use Text instead.
class String {
public:
    String() = default;
    String(StringView source) { *this += source; }
    String(const char* source) { *this += source; }
    String(const String& other) { *this += other; }
    String(String&& other) noexcept { Swap(other); }
    String& operator=(String other) noexcept {
        Swap(other);
        return *this;
    }
    ~String() {
        if (text) xg_memory_free(text, 1);
    }

    const char* c_str() const { return text ? text : ""; }
    const char* data() const { return c_str(); }
    size_t size() const { return length; }
    bool empty() const { return length == 0; }
    StringView View() const { return {data(), length}; }

    String& operator+=(StringView more) {
        if (!more.empty()) xg_string_append(this, more);
        return *this;
    }
    void Clear() {
        if (text) text[length = 0] = 0;
    }

    friend bool operator==(const String& a, const String& b) { return a.View() == b.View(); }
    friend bool operator==(const String& a, const char* b) { return a.View() == StringView(b); }

private:
    friend void ::xg_string_append(xg::String*, xg::StringView);

    void Swap(String& other) {
        std::swap(text, other.text);
        std::swap(length, other.length);
        std::swap(capacity, other.capacity);
    }

    char* text = nullptr;
    size_t length = 0;
    size_t capacity = 0;
};

/// One value to format. Give a type of your own `String ToString(const T&)`, in its namespace.
struct FormatArgument {
    enum class Kind : uint32_t { Signed, Unsigned, Float, Double, Text, Custom };
    using Append = void (*)(String& out, const void* object);

    template <class T>
    FormatArgument(const T& value) {
        if constexpr (requires { ToString(value); }) {
            kind = Kind::Custom;
            object = &value;
            append = [](String& out, const void* self) { out += ToString(*static_cast<const T*>(self)); };
        } else if constexpr (std::is_same_v<T, bool>) {
            text = value ? "true" : "false";
        } else if constexpr (std::is_same_v<T, char>) {
            text = StringView(&value, 1);
        } else if constexpr (std::is_floating_point_v<T>) {
            kind = sizeof(T) == sizeof(float) ? Kind::Float : Kind::Double;
            real = static_cast<double>(value);
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            kind = std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
            integer = static_cast<uint64_t>(value);
        } else {
            text = StringView(value);
        }
    }

    Kind kind = Kind::Text;
    union {
        uint64_t integer = 0;
        double real;
        const void* object;
    };
    StringView text;
    Append append = nullptr;
};

/// Replaces each {} with the next argument, alike in every locale. {:.N} gives N decimals, {:x} sixteen hexadecimal
/// digits, and {{ and }} a brace. A float with no precision gets the fewest digits that read back exactly.
template <class... Arguments>
String Format(StringView format, const Arguments&... arguments) {
    const FormatArgument list[] = {arguments..., 0};
    String result;
    xg_string_format(&result, format, Span<const FormatArgument>(list, sizeof...(arguments)));
    return result;
}

} // namespace xg
