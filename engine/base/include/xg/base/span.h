// Views of memory that someone else owns.
#pragma once

#include <xg/base/core.h>
#include <xg/base/growth.h>

#include <concepts>
#include <initializer_list>
#include <type_traits>

namespace xg {

/// Anything with data() and size(), such as a standard vector or string, whose items can be seen as T.
template <class Range, class T>
concept RangeOf = requires(Range& range) {
    range.size();
    requires std::is_convertible_v<std::remove_pointer_t<decltype(range.data())>(*)[], T(*)[]>;
};

template <class T>
class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* first, size_t length) : items(first), count(length) {}
    template <size_t N>
    constexpr Span(T (&array)[N]) : items(array), count(N) {}
    template <RangeOf<T> Range>
    constexpr Span(Range&& range) : items(range.data()), count(range.size()) {}
    /// For arguments only: the list dies at the end of the statement.
    constexpr Span(std::initializer_list<std::remove_const_t<T>> list)
        requires std::is_const_v<T>
        : Span(list.begin(), list.size()) {}

    constexpr T* data() const { return items; }
    constexpr size_t size() const { return count; }
    constexpr bool empty() const { return count == 0; }
    constexpr T* begin() const { return items; }
    constexpr T* end() const { return items + count; }
    constexpr T& operator[](size_t index) const {
        XG_DEBUG_ASSERT(index < count, "index out of range");
        return items[index];
    }

    /// Clamped to what exists.
    constexpr Span Slice(size_t first, size_t length = SIZE_MAX) const {
        first = first < count ? first : count;
        return Span(items + first, length < count - first ? length : count - first);
    }

private:
    T* items = nullptr;
    size_t count = 0;
};

using Bytes = Span<const uint8_t>;

template <class Range>
Bytes AsBytes(const Range& range) {
    return Bytes(reinterpret_cast<const uint8_t*>(range.data()), range.size() * sizeof(*range.data()));
}

/// UTF-8 text, not always followed by a zero. Converts from and to the standard library's strings.
class StringView {
public:
    static constexpr size_t kNotFound = SIZE_MAX;

    constexpr StringView() = default;
    constexpr StringView(const char* first, size_t size) : text(first), length(size) {}
    constexpr StringView(const char* terminated) : text(terminated ? terminated : "") {
        while (text[length]) ++length;
    }
    template <RangeOf<const char> Text>
    constexpr StringView(const Text& other) : text(other.data()), length(other.size()) {}

    /// Enables std::string_view(view) and std::string(view).
    template <class Text>
        requires requires(Text other) { other.remove_prefix(1); }
    constexpr operator Text() const {
        return Text(text, length);
    }

    constexpr const char* data() const { return text; }
    constexpr size_t size() const { return length; }
    constexpr bool empty() const { return length == 0; }
    constexpr const char* begin() const { return text; }
    constexpr const char* end() const { return text + length; }
    constexpr char operator[](size_t index) const { return text[index]; }

    constexpr StringView Slice(size_t first, size_t size = SIZE_MAX) const {
        return Span<const char>(text, length).Slice(first, size);
    }
    constexpr bool StartsWith(StringView start) const { return Slice(0, start.length) == start; }
    constexpr bool EndsWith(StringView end) const { return end.length <= length && Slice(length - end.length) == end; }
    constexpr bool Contains(StringView part) const { return Find(part) != kNotFound; }
    constexpr size_t Find(StringView part, size_t from = 0) const {
        for (size_t at = from; at <= length && part.length <= length - at; ++at)
            if (Slice(at).StartsWith(part)) return at;
        return kNotFound;
    }

    friend constexpr bool operator==(StringView a, StringView b) {
        if (a.length != b.length) return false;
        for (size_t i = 0; i < a.length; ++i)
            if (a.text[i] != b.text[i]) return false;
        return true;
    }

private:
    const char* text = "";
    size_t length = 0;
};

inline StringView AsText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// 64-bit FNV-1a. Stored data depends on these values.
constexpr uint64_t HashName(StringView name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const char c : name) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
    return hash;
}

} // namespace xg
