// Robert Penner's curves. Each is defined by its In form, of which the other two are reflections.
#include <xg/gameplay/easing.h>
#include <xg/math.h>

using namespace xg;

namespace {

enum class Curve : uint32_t { Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce };
enum class Form : uint32_t { In, Out, InOut };

/// A fall and three bounces, each a parabola.
float Bouncing(float time) {
    const auto arc = [time](float apex, float height) {
        const float along = 2.75f * time - apex;
        return along * along + height;
    };
    if (time < 1 / 2.75f) return arc(0, 0);
    if (time < 2 / 2.75f) return arc(1.5f, 0.75f);
    return time < 2.5f / 2.75f ? arc(2.25f, 0.9375f) : arc(2.625f, 0.984375f);
}

/// Half of an InOut has half the height, so Back and Elastic swing wider there.
float EaseIn(Curve curve, float time, bool isHalf) {
    const float square = time * time;
    switch (curve) {
    case Curve::Sine: return 1 - Cos(time * kPi / 2);
    case Curve::Quad: return square;
    case Curve::Cubic: return square * time;
    case Curve::Quart: return square * square;
    case Curve::Quint: return square * square * time;
    case Curve::Expo: return Pow(2, 10 * time - 10);
    case Curve::Circ: return 1 - Sqrt(1 - square);
    case Curve::Back: {
        const float pull = isHalf ? 1.70158f * 1.525f : 1.70158f;
        return square * ((pull + 1) * time - pull);
    }
    case Curve::Elastic: return Pow(2, 10 * time - 10) * Cos((time - 1) * 2 * kPi / (isHalf ? 0.45f : 0.3f));
    case Curve::Bounce: return 1 - Bouncing(1 - time);
    }
    return time;
}

} // namespace

float xg_ease(Easing easing, float time) {
    if (!(time > 0)) return 0;
    if (time >= 1) return 1;
    if (easing == Easing::Linear || easing > Easing::InOutBounce) return time;
    const uint32_t place = static_cast<uint32_t>(easing) - static_cast<uint32_t>(Easing::InSine);
    const Curve curve{place / 3};
    const Form form{place % 3};
    if (form == Form::In) return EaseIn(curve, time, false);
    if (form == Form::Out) return 1 - EaseIn(curve, 1 - time, false);
    return time < 0.5f ? EaseIn(curve, 2 * time, true) / 2 : 1 - EaseIn(curve, 2 - 2 * time, true) / 2;
}
