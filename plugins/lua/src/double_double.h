// A number as the sum of two doubles, which has about 106 bits. It takes only the basic operations, so it gives the
// same bits on every machine. The algorithms are Dekker's and Knuth's, and hold for magnitudes from 2^-900 to 2^900.
#pragma once

namespace xg::lua {

struct DoubleDouble {
    /// `high` is the nearest double to the whole.
    double high = 0, low = 0;

    constexpr DoubleDouble(double value = 0, double rest = 0) : high(value), low(rest) {}

    static constexpr DoubleDouble Sum(double a, double b) {
        const double sum = a + b, fromB = sum - a;
        return {sum, (a - (sum - fromB)) + (b - fromB)};
    }

    static constexpr DoubleDouble Product(double a, double b) {
        const double product = a * b, a1 = UpperHalf(a), b1 = UpperHalf(b), a2 = a - a1, b2 = b - b1;
        return {product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2};
    }

    friend constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
    friend constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

    friend constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble highs = Sum(a.high, b.high);
        return Normalized(highs.high, highs.low + (a.low + b.low));
    }

    friend constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
        const DoubleDouble highs = Product(a.high, b.high);
        return Normalized(highs.high, highs.low + (a.high * b.low + a.low * b.high));
    }

    friend constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
        const double guess = a.high / b.high;
        return Normalized(guess, (a - b * guess).high / b.high);
    }

private:
    /// The first 26 bits, so that the products of halves are exact.
    static constexpr double UpperHalf(double value) {
        const double scaled = value * (0x1p27 + 1);
        return scaled - (scaled - value);
    }

    static constexpr DoubleDouble Normalized(double large, double small) {
        const double sum = large + small;
        return {sum, small - (sum - large)};
    }
};

} // namespace xg::lua
