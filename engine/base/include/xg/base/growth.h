// How a public struct gains a field without breaking programs that are already compiled. See docs/compatibility.md.
#pragma once

#include <xg/base/core.h>

#include <new>
#include <type_traits>
#include <utility>

namespace xg {

/// A pointer to a struct that grows at its end, with the size that it has in the caller's headers. Pass `&object`.
template <class T>
class Sized {
public:
    using Value = std::remove_const_t<T>;

    constexpr Sized() = default;
    constexpr Sized(T* pointer) : object(pointer), size(sizeof(T)) {}

    constexpr explicit operator bool() const { return object != nullptr; }

    /// A whole copy. The fields that the caller's headers lack come from `rest`.
    Value Read(const Value& rest = {}) const {
        if (size >= sizeof(T)) return *object;
        // These bytes only borrow what the two objects own, so they are copied from and never destroyed.
        alignas(T) unsigned char joined[sizeof(T)];
        const auto* given = reinterpret_cast<const unsigned char*>(object);
        const auto* others = reinterpret_cast<const unsigned char*>(&rest);
        for (size_t at = 0; at < sizeof(T); ++at) joined[at] = at < size ? given[at] : others[at];
        return *std::launder(reinterpret_cast<const Value*>(joined));
    }

    /// Gives the caller the fields that its headers have, and touches nothing after them.
    void Write(Value value) const
        requires(!std::is_const_v<T>)
    {
        if (size >= sizeof(T)) {
            *object = std::move(value);
            return;
        }
        // Swapping leaves the caller's earlier fields in `value`, whose destructor frees what they own.
        auto* theirs = reinterpret_cast<unsigned char*>(object);
        auto* ours = reinterpret_cast<unsigned char*>(&value);
        for (size_t at = 0; at < size; ++at) std::swap(theirs[at], ours[at]);
    }

private:
    T* object = nullptr;
    size_t size = 0;
};

/// Zeros at the end of a struct whose size cannot change, as its member `reserved`. Later fields take their place, so
/// the default of such a field is zero. Hashes and saves leave them out.
template <size_t kBytes>
class Reserved {
public:
    static_assert(kBytes > 0 && kBytes % sizeof(uint64_t) == 0, "bytes are reserved eight at a time");

    friend constexpr bool operator==(const Reserved&, const Reserved&) = default;

private:
    uint64_t words[kBytes / sizeof(uint64_t)] = {};
};

/// The same, where a later field may be a String or an Array. These bytes are never copied, because a program that
/// does not know the field would then share its memory.
template <size_t kBytes>
class ReservedOwning : public Reserved<kBytes> {
public:
    constexpr ReservedOwning() = default;
    // NOLINTNEXTLINE(bugprone-copy-constructor-init)
    constexpr ReservedOwning(const ReservedOwning&) noexcept : Reserved<kBytes>() {}
    constexpr ReservedOwning& operator=(const ReservedOwning&) noexcept { return *this; }
};

namespace detail {

template <size_t kBytes>
void AcceptReserved(const Reserved<kBytes>&);

template <class T>
concept HasReserved = requires(const T& object) { AcceptReserved(object.reserved); };

} // namespace detail
} // namespace xg
