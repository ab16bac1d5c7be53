// Power series, summed to about 70 bits and rounded once. The library calls used here are exact by definition.
#include "maths.h"

#include "double_double.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace xg::lua::maths {
namespace {

using Wide = DoubleDouble;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN(), kInfinity = std::numeric_limits<double>::infinity();
constexpr Wide kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide kQuarterTurn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
/// Below this, the sine, tangent and arcsine of a number round to the number.
constexpr double kTinyAngle = 0x1p-27;

/// The terms after the first kWide are so small that doubles will do for them.
template <size_t kTerms, size_t kWide>
struct Series {
    std::array<Wide, kTerms> coefficients;

    constexpr explicit Series(Wide (*term)(int)) {
        for (size_t n = 0; n < kTerms; ++n) coefficients[n] = term(static_cast<int>(n));
    }

    Wide operator()(Wide x) const {
        double tail = 0;
        for (size_t n = kTerms; n-- > kWide;) tail = tail * x.high + coefficients[n].high;
        Wide sum = tail;
        for (size_t n = kWide; n-- > 0;) sum = sum * x + coefficients[n];
        return sum;
    }
};

constexpr Wide OverFactorial(int n) { return n < 2 ? Wide(1) : OverFactorial(n - 1) / n; }

constexpr Series<18, 6> kExponential(OverFactorial);
constexpr Series<11, 4> kOddFactorials([](int n) { return OverFactorial(2 * n + 1); });
constexpr Series<11, 4> kEvenFactorials([](int n) { return OverFactorial(2 * n); });
constexpr Wide OverOdd(int n) { return Wide(1) / (2 * n + 1); }
constexpr Series<16, 5> kAreaTangent(OverOdd);
constexpr Series<28, 5> kArcTangent(OverOdd);

/// For exponents from -1022 to 1023.
double PowerOfTwo(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }
/// In two steps, so that the result may overflow or be subnormal.
double Scaled(double value, int exponent) {
    return value * PowerOfTwo(exponent / 2) * PowerOfTwo(exponent - exponent / 2);
}

double WideExp(Wide value) {
    if (value.high > 710) return kInfinity;
    if (value.high < -746) return 0;
    const double doublings = std::floor(value.high / kLn2.high + 0.5);
    return Scaled(kExponential(value - kLn2 * doublings).high, static_cast<int>(doublings));
}

bool IsPositiveAndFinite(double value) { return value > 0 && value < kInfinity; }

/// Of a positive, finite number.
Wide WideLog(double value) {
    int doublings = 0;
    double mantissa = std::frexp(value, &doublings);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --doublings;
    }
    const Wide ratio = Wide(mantissa - 1) / Wide::Sum(mantissa, 1);
    return kLn2 * doublings + ratio * 2 * kAreaTangent(ratio * ratio);
}

/// By multiplying, which is quicker than a logarithm, and rounds 10^23 as the numeral 1e23 is rounded.
double SmallPower(Wide base, int exponent) {
    Wide product = 1;
    for (int bits = std::abs(exponent); bits > 0; bits >>= 1) {
        if (bits & 1) product = product * base;
        if (bits > 1) base = base * base;
    }
    return (exponent < 0 ? 1 / product : product).high;
}

/// For a base that is not negative, and neither a NaN nor 1, and an exponent that is neither a NaN nor 0.
double PowerOfMagnitude(double base, double exponent) {
    const bool isExtreme = !IsPositiveAndFinite(base) || std::fabs(exponent) > 0x1p70;
    if (isExtreme) return (base > 1) == (exponent > 0) ? kInfinity : 0;
    if (exponent == 0.5) return std::sqrt(base);
    if (exponent == 2) return base * base;
    const bool isSmall = std::fabs(exponent) <= 32 && base > 0x1p-25 && base < 0x1p25;
    if (isSmall && exponent == std::floor(exponent)) return SmallPower(base, static_cast<int>(exponent));
    return WideExp(WideLog(base) * exponent);
}

/// The bits of 2 / pi, after 64 zeros.
constexpr uint32_t kQuartersInARadian[] = {
    0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

/// An angle as whole quarter turns, and a rest of at most an eighth of a turn either way.
struct Reduced {
    int quarters = 0;
    Wide rest;
};

/// Payne and Hanek's method: of the angle times 2 / pi, it works out only the two bits before the point and 190 after.
Reduced Reduce(double angle) {
    if (std::fabs(angle) <= kQuarterTurn.high / 2) return {0, angle};
    int exponent = 0;
    const auto mantissa = static_cast<uint64_t>(std::frexp(std::fabs(angle), &exponent) * 0x1p53);
    const int firstBit = 64 + (exponent - 53) - 2;

    constexpr int kWords = 6;
    uint64_t product[kWords + 2] = {}; // in base 2^32, least first
    for (int word = 0; word < kWords; ++word) {
        const uint32_t* source = &kQuartersInARadian[firstBit / 32 + kWords - 1 - word];
        const uint64_t bits = (uint64_t{source[0]} << 32 | source[1]) << firstBit % 32 >> 32;
        const uint64_t low = bits * (mantissa & UINT32_MAX);
        product[word] += low & UINT32_MAX;
        product[word + 1] += (low >> 32) + bits * (mantissa >> 32) + (product[word] >> 32);
    }
    const auto top = static_cast<uint32_t>(product[kWords - 1]);
    const auto quarters = static_cast<int>((top + (1u << 29)) >> 30);
    Wide fraction = static_cast<int32_t>(top << 2) * 0x1p-32;
    for (int word = kWords - 2; word >= 0; --word)
        fraction = fraction + static_cast<uint32_t>(product[word]) * PowerOfTwo(32 * word - 190);
    const Wide rest = fraction * kQuarterTurn;
    return angle < 0 ? Reduced{-quarters, -rest} : Reduced{quarters, rest};
}

Wide WideSine(int quarters, Wide rest) {
    const Wide value = quarters & 1 ? kEvenFactorials(-rest * rest) : rest * kOddFactorials(-rest * rest);
    return quarters & 2 ? -value : value;
}

/// The angle of a point that is not below the x axis, nor at the origin, and whose larger coordinate is near 1.
double AngleOf(Wide up, Wide across, bool isLeft) {
    const bool isSteep = up.high > across.high;
    Wide ratio = isSteep ? across / up : up / across, angle;
    if (ratio.high > std::numbers::sqrt2 - 1) { // the series is slow above tan(pi / 8)
        ratio = (ratio - 1) / (ratio + 1);
        angle = kQuarterTurn * 0.5;
    }
    angle = angle + ratio * kArcTangent(-ratio * ratio);
    if (isSteep) angle = kQuarterTurn - angle;
    return (isLeft ? kQuarterTurn * 2 - angle : angle).high;
}

/// The other leg of a right triangle whose hypotenuse is 1.
Wide Leg(double side) {
    const Wide square = Wide::Sum(1, -side) * Wide::Sum(1, side);
    const double root = std::sqrt(square.high);
    return root == 0 ? Wide() : Wide::Sum(root, (square - Wide::Product(root, root)).high / (2 * root));
}

} // namespace

double Sin(double angle) {
    if (!std::isfinite(angle)) return kNan;
    if (std::fabs(angle) < kTinyAngle) return angle;
    const auto [quarters, rest] = Reduce(angle);
    return WideSine(quarters, rest).high;
}

double Cos(double angle) {
    if (!std::isfinite(angle)) return kNan;
    const auto [quarters, rest] = Reduce(angle);
    return WideSine(quarters + 1, rest).high;
}

double Tan(double angle) {
    if (!std::isfinite(angle)) return kNan;
    if (std::fabs(angle) < kTinyAngle) return angle;
    const auto [quarters, rest] = Reduce(angle);
    return (WideSine(quarters, rest) / WideSine(quarters + 1, rest)).high;
}

double Asin(double value) {
    if (!(std::fabs(value) <= 1)) return kNan;
    if (std::fabs(value) < kTinyAngle) return value;
    return std::copysign(AngleOf(std::fabs(value), Leg(value), false), value);
}

double Acos(double value) { return std::fabs(value) <= 1 ? AngleOf(Leg(value), std::fabs(value), value < 0) : kNan; }

double Atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return kNan;
    double up = std::fabs(y), across = std::fabs(x);
    if (std::isinf(up) || std::isinf(across)) {
        up = std::isinf(up) ? 1 : 0;
        across = std::isinf(across) ? 1 : 0;
    }
    if (up == 0) across = 1;
    if (!std::signbit(x) && up * 0x1p60 < across) return std::copysign(up / across, y);
    int exponent = 0;
    std::frexp(up > across ? up : across, &exponent);
    return std::copysign(AngleOf(Scaled(up, -exponent), Scaled(across, -exponent), std::signbit(x)), y);
}

double Exp(double value) { return std::isnan(value) ? kNan : WideExp(value); }

double Log(double value) {
    if (IsPositiveAndFinite(value)) return WideLog(value).high;
    if (value == 0) return -kInfinity;
    return value > 0 ? kInfinity : kNan;
}

double Log(double value, double base) {
    const bool isUsual = IsPositiveAndFinite(value) && IsPositiveAndFinite(base) && value != 1 && base != 1;
    return isUsual ? (WideLog(value) / WideLog(base)).high : Log(value) / Log(base);
}

double Pow(double base, double exponent) {
    if (exponent == 0 || base == 1) return 1;
    if (std::isnan(base) || std::isnan(exponent)) return kNan;
    const bool isWhole = exponent == std::floor(exponent);
    if (!isWhole && IsPositiveAndFinite(-base)) return kNan;
    const double magnitude = base == -1 ? 1 : PowerOfMagnitude(std::fabs(base), exponent);
    const bool isOdd = isWhole && exponent / 2 != std::floor(exponent / 2);
    return isOdd ? std::copysign(magnitude, base) : magnitude;
}

} // namespace xg::lua::maths
