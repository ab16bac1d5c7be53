#include "curve.h"

#include <algorithm>
#include <cmath>

namespace xg::importer::fbx {
namespace {

// The bits of KeyAttrFlags.
constexpr uint32_t kConstant = 0x2, kCubic = 0x8, kConstantNext = 0x100;
constexpr uint32_t kTensionContinuityBias = 0x200, kUserSlopes = 0x400;
constexpr uint32_t kFlatBesideEqual = 0x1000, kTimeIndependent = 0x2000, kNoOvershoot = 0x4000;
constexpr uint32_t kWeightedOut = 0x1000000, kWeightedNextIn = 0x2000000;

constexpr double kSameTime = 1e-7, kJumpSeconds = 1e-4;

/// The last 32 bits of a whole number.
uint32_t BitsOf(double number) { return static_cast<uint32_t>(static_cast<int64_t>(std::clamp(number, -5e9, 5e9))); }

double Bezier(double a, double b, double c, double d, double t) {
    const double u = 1 - t;
    return u * u * u * a + 3 * u * u * t * b + 3 * u * t * t * c + t * t * t * d;
}

} // namespace

Curve::Curve(Job& job, const Document& document, const Object& curve) {
    const std::vector<double> ticks = curve["KeyTime"].Numbers(job), values = curve["KeyValueFloat"].Numbers(job);
    if (ticks.size() != values.size() || !std::ranges::is_sorted(ticks))
        Refuse(Code::InvalidData, "AnimationCurve {}: its times are out of order, or do not match its values",
               curve.record->At(0).whole);
    job.Spend(ticks.size() * sizeof(Key));
    for (size_t index = 0; index < ticks.size(); ++index)
        keys.push_back({.time = ticks[index] / document.ticksPerSecond, .value = values[index]});
    ReadAttributes(job, curve);
}

/// A run of keys shares its flags and four numbers: two slopes, two packed reaches, and velocities.
void Curve::ReadAttributes(Job& job, const Object& curve) {
    const std::vector<double> allFlags = curve["KeyAttrFlags"].Numbers(job),
                              allData = curve["KeyAttrDataFloat"].Numbers(job),
                              runLengths = curve["KeyAttrRefCount"].Numbers(job);
    const bool isText = curve["KeyAttrDataFloat"].At(0).items == Value::Items::Text;
    const size_t runCount = std::min({allFlags.size(), allData.size() / 4, runLengths.size()});
    size_t index = 0;
    for (size_t run = 0; run < runCount; ++run) {
        const uint32_t flags = BitsOf(allFlags[run]);
        float data[4];
        for (size_t i = 0; i < 4; ++i) {
            // Text files write a float's bits as a whole number.
            const double stored = allData[run * 4 + i];
            data[i] = isText && std::abs(stored) >= 65536 ? BitCast<float>(BitsOf(stored)) : ToFloat(stored);
            if (!IsFinite(data[i])) data[i] = 0;
        }
        const auto reach = [&](int shift) {
            return std::min((BitCast<uint32_t>(data[2]) >> shift & 0xFFFF) / 1e4, 1.0);
        };
        for (uint32_t left = BitsOf(runLengths[run]); left > 0 && index < keys.size(); --left, ++index) {
            Key& key = keys[index];
            if (flags & kConstant) key.shape = flags & kConstantNext ? Shape::HoldsNext : Shape::HoldsThis;
            if (!(flags & kCubic)) continue;
            key.shape = Shape::Cubic;
            if (flags & kWeightedOut) key.out.reach = reach(0);
            if ((flags & kWeightedNextIn) && index + 1 < keys.size()) keys[index + 1].in.reach = reach(16);
            SetSlopes(index, flags, data);
        }
    }
}

void Curve::SetSlopes(size_t index, uint32_t flags, const float (&data)[4]) {
    Key& key = keys[index];
    const bool hasBefore = index > 0 && keys[index - 1].time < key.time;
    const bool hasAfter = index + 1 < keys.size() && keys[index + 1].time > key.time;
    if (flags & kTensionContinuityBias) {
        const double slack = 1 - data[0], continuity = data[1], bias = data[2];
        double before = hasBefore ? key.value - keys[index - 1].value : 0;
        double after = hasAfter ? keys[index + 1].value - key.value : 0;
        const double seconds = keys[index + hasAfter].time - keys[index - hasBefore].time;
        if (seconds <= 0) return;
        before *= slack * (1 + bias) / seconds;
        after *= slack * (1 - bias) / seconds;
        key.in.slope = before * (1 - continuity) + after * (1 + continuity);
        key.out.slope = before * (1 + continuity) + after * (1 - continuity);
        return;
    }
    // A key holds the slope on the way into the next one, which that key replaces if its own slopes are automatic.
    if (index + 1 < keys.size()) keys[index + 1].in.slope = data[1];
    if (flags & kUserSlopes) {
        key.out.slope = data[0];
    } else if (hasBefore && hasAfter) {
        key.in.slope = key.out.slope = AutomaticSlope(index, flags);
    } else {
        const Key &from = keys[index - hasBefore], &to = keys[index + hasAfter];
        const bool isFlat = (flags & kNoOvershoot) || to.time <= from.time;
        key.in.slope = key.out.slope = isFlat ? 0 : (to.value - from.value) / (to.time - from.time);
    }
}

double Curve::AutomaticSlope(size_t index, uint32_t flags) const {
    const Key &before = keys[index - 1], &key = keys[index], &after = keys[index + 1];
    if ((flags & kFlatBesideEqual) && (before.value == key.value || after.value == key.value)) return 0;
    const double entering = (key.value - before.value) / (key.time - before.time);
    const double leaving = (after.value - key.value) / (after.time - key.time);
    double slope = (after.value - before.value) / (after.time - before.time);
    if (!(flags & kTimeIndependent))
        slope = (slope + std::lerp(entering, leaving, (key.time - before.time) / (after.time - before.time))) / 2;
    if (!(flags & kNoOvershoot)) return slope;
    if (entering * leaving <= 0) return 0;
    const double steepest =
        std::min(std::abs(entering) / std::max(key.in.reach, 1e-4), std::abs(leaving) / std::max(key.out.reach, 1e-4));
    return std::copysign(std::min(std::abs(slope), steepest), slope);
}

double Curve::At(double seconds) const {
    const auto next = std::ranges::upper_bound(keys, seconds + kSameTime, {}, &Key::time);
    if (next == keys.begin()) return keys.front().value;
    if (next == keys.end()) return keys.back().value;
    const Key &from = next[-1], &to = *next;
    if (from.shape == Shape::HoldsThis || seconds <= from.time + kSameTime) return from.value;
    if (from.shape == Shape::HoldsNext) return to.value;
    const double span = to.time - from.time, amount = (seconds - from.time) / span;
    if (from.shape == Shape::Straight) return std::lerp(from.value, to.value, amount);

    // Time is a Bezier curve too, so its parameter is found by halving.
    double low = 0, high = 1;
    for (int step = 0; step < 24; ++step) {
        const double middle = (low + high) / 2;
        (Bezier(0, from.out.reach, 1 - to.in.reach, 1, middle) < amount ? low : high) = middle;
    }
    return Bezier(from.value, from.value + from.out.slope * from.out.reach * span,
                  to.value - to.in.slope * to.in.reach * span, to.value, (low + high) / 2);
}

void Curve::AddKeyTimes(std::vector<double>& times) const {
    for (size_t index = 0; index < keys.size(); ++index) {
        const Key& key = keys[index];
        times.push_back(key.time);
        if (index + 1 == keys.size()) break;
        if (key.shape == Shape::HoldsThis) times.push_back(keys[index + 1].time - kJumpSeconds);
        if (key.shape == Shape::HoldsNext) times.push_back(key.time + kJumpSeconds);
    }
}

} // namespace xg::importer::fbx
