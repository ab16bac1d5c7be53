// Power series evaluated in double precision, then rounded once. The library calls used here are exact by definition.
#include <xg/math/scalar.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace {

using std::numbers::ln2;
using std::numbers::pi;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <size_t N, class Term>
constexpr std::array<double, N> Series(Term term) {
    std::array<double, N> coefficients{};
    for (size_t n = 0; n < N; ++n) coefficients[n] = term(static_cast<int>(n));
    return coefficients;
}

constexpr double Factorial(int n) { return n < 2 ? 1 : n * Factorial(n - 1); }
constexpr double Alternate(int n) { return n % 2 ? -1 : 1; }

constexpr auto kSine = Series<6>([](int n) { return Alternate(n) / Factorial(2 * n + 1); });
constexpr auto kCosine = Series<7>([](int n) { return Alternate(n) / Factorial(2 * n); });
constexpr auto kExponential = Series<11>([](int n) { return 1 / Factorial(n); });
constexpr auto kOddReciprocals = Series<11>([](int n) { return 1.0 / (2 * n + 1); });

template <size_t N>
double Evaluate(const std::array<double, N>& coefficients, double x) {
    double sum = coefficients[N - 1];
    for (size_t n = N - 1; n-- > 0;) sum = sum * x + coefficients[n];
    return sum;
}

double Atan2(double y, double x) {
    const double across = std::fabs(x), up = std::fabs(y);
    double ratio = across == up ? (up == 0 ? 0 : 1) : across < up ? across / up : up / across;
    double angle = 0;
    if (ratio > std::numbers::sqrt2 - 1) { // the series is slow above tan(pi / 8)
        ratio = (ratio - 1) / (ratio + 1);
        angle = pi / 4;
    }
    angle += ratio * Evaluate(kOddReciprocals, -ratio * ratio);
    if (across < up) angle = pi / 2 - angle;
    return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

float Exp(double value) {
    if (std::isnan(value)) return kNan;
    value = xg::Clamp(value, -200.0, 200.0);
    const double doublings = std::floor(value / ln2 + 0.5);
    return static_cast<float>(std::ldexp(Evaluate(kExponential, value - doublings * ln2), static_cast<int>(doublings)));
}

double Log(double value) {
    if (value == 0) return -xg::kInfinity;
    if (!(value > 0)) return kNan;
    if (std::isinf(value)) return value;
    int doublings = 0;
    double mantissa = std::frexp(value, &doublings);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --doublings;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return doublings * ln2 + 2 * ratio * Evaluate(kOddReciprocals, ratio * ratio);
}

/// The other leg of a right triangle whose hypotenuse is 1.
double Leg(double side) { return std::sqrt(std::fmax(0.0, (1 - side) * (1 + side))); }

} // namespace

void xg_math_sin_cos(float angle, float* sine, float* cosine) {
    if (!xg::IsFinite(angle)) {
        *sine = *cosine = kNan;
        return;
    }
    // A quarter turn in two parts, the first short enough that its product with `quarters` is exact.
    constexpr double kQuarterHigh = 1.57079632673412561417, kQuarterLow = 6.07710050650619224932e-11;
    const double bounded = xg::Abs(angle) < 1e6f ? angle : std::fmod(static_cast<double>(angle), 2 * pi);
    const double quarters = std::floor(bounded * (2 / pi) + 0.5);
    const double rest = bounded - quarters * kQuarterHigh - quarters * kQuarterLow;
    const double s = rest * Evaluate(kSine, rest * rest), c = Evaluate(kCosine, rest * rest);
    const double cycle[] = {s, c, -s, -c};
    const int quadrant = static_cast<int>(quarters) & 3;
    *sine = static_cast<float>(cycle[quadrant]);
    *cosine = static_cast<float>(cycle[(quadrant + 1) & 3]);
}

float xg_math_atan2(float y, float x) { return static_cast<float>(Atan2(y, x)); }
float xg_math_asin(float value) { return static_cast<float>(Atan2(value, Leg(value))); }
float xg_math_acos(float value) { return static_cast<float>(Atan2(Leg(value), value)); }
float xg_math_exp(float value) { return Exp(value); }
float xg_math_log(float value) { return static_cast<float>(Log(value)); }

float xg_math_pow(float base, float exponent) {
    if (exponent == 0 || base == 1) return 1;
    const float magnitude = Exp(exponent * Log(std::fabs(base)));
    if (!(base < 0)) return magnitude;
    if (exponent != xg::Floor(exponent)) return kNan;
    return std::fmod(exponent, 2.0f) == 0 ? magnitude : -magnitude;
}
