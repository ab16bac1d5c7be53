// Floats as integers in the same order, so that a range or a difference means the same for both.
#pragma once

#include <bit>
#include <cstdint>

namespace xg::net {

inline int64_t Ordinal(float value) {
    const auto bits = std::bit_cast<int32_t>(value);
    return bits < 0 ? -int64_t{bits & INT32_MAX} : bits;
}
inline int64_t Ordinal(double value) {
    const auto bits = std::bit_cast<int64_t>(value);
    return bits < 0 ? -(bits & INT64_MAX) : bits;
}

inline float FloatAt(int64_t ordinal) {
    return ordinal < 0 ? -FloatAt(-ordinal) : std::bit_cast<float>(static_cast<int32_t>(ordinal));
}
inline double DoubleAt(int64_t ordinal) { return ordinal < 0 ? -DoubleAt(-ordinal) : std::bit_cast<double>(ordinal); }

/// The square root of 1/2: the most that the second largest component of a unit quaternion can be.
inline constexpr double kSecondLargest = 0.70710678118654752;

} // namespace xg::net
