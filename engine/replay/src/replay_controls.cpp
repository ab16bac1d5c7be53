#include "replay_controls.h"

#include "history.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>
#include <xg/render/canvas.h>
#include <xg/runtime/embedding.h>

#include <cmath>

namespace xg::runtime {
namespace {

constexpr double kSlowest = 1.0 / 16, kFastest = 16;
/// The longest that a frame simulates for, so that the controls still answer when the speed is too much.
constexpr double kLongestFrame = 0.05;
constexpr float kPageSeconds = 5;

// In pixels.
constexpr float kPanelHeight = 58, kMargin = 16, kBarHeight = 6, kBarFromBottom = 44, kTextSize = 15;

String AsTime(uint64_t tick, float rate) {
    const auto seconds = static_cast<uint64_t>(static_cast<double>(tick) / rate);
    return Format("{}:{}{}", seconds / 60, seconds % 60 / 10, seconds % 10);
}

} // namespace

bool ReplayControls::IsMoving() const {
    const TimelineState state = history.State();
    return !isPaused && !isDragging && state.now < state.last;
}

bool ReplayControls::IsDone() const {
    const TimelineState state = history.State();
    return state.now == state.last && !game.window && !game.options->watch;
}

void ReplayControls::MoveBy(int64_t ticks) {
    const TimelineState state = history.State();
    const auto from = static_cast<int64_t>(target.value_or(state.now));
    target = static_cast<uint64_t>(Clamp(from + ticks, int64_t(state.first), int64_t(state.last)));
}

void ReplayControls::MoveToPointer() {
    const TimelineState state = history.State();
    const double share = Clamp((pointer.x - kMargin) / Max(game.ScreenSize().x - 2 * kMargin, 1.0f), 0.0f, 1.0f);
    target = state.first + static_cast<uint64_t>(std::llround(share * static_cast<double>(state.last - state.first)));
}

void ReplayControls::Press(Key key) {
    const auto page = static_cast<int64_t>(kPageSeconds * game.Config().tickRate);
    switch (key) {
    case Key::Space: isPaused = !isPaused; break;
    case Key::Left:
        isPaused = true;
        MoveBy(-1);
        break;
    case Key::Right:
        isPaused = true;
        MoveBy(1);
        break;
    case Key::PageUp: MoveBy(-page); break;
    case Key::PageDown: MoveBy(page); break;
    case Key::Home: target = history.State().first; break;
    case Key::End: target = history.State().last; break;
    case Key::Up: speed = Min(speed * 2, kFastest); break;
    case Key::Down: speed = Max(speed / 2, kSlowest); break;
    case Key::Escape: game.engine.Quit(); break;
    case Key::MouseLeft: isDragging = pointer.y >= game.ScreenSize().y - kPanelHeight; break;
    default: break;
    }
}

void ReplayControls::Handle(const Event& event) {
    if (event.kind == EventKind::MouseMove) pointer = event.position;
    if (event.kind == EventKind::KeyDown) Press(event.key);
    if (isDragging) MoveToPointer();
    if ((event.kind == EventKind::KeyUp && event.key == Key::MouseLeft) || event.kind == EventKind::FocusLost)
        isDragging = false;
}

void ReplayControls::PlayAgain() {
    if (!target) target = mark;
    isPaused = false;
}

Code ReplayControls::Advance(double seconds) {
    constexpr double kIdleNap = 0.01;
    if (!mark) mark = history.State().now;
    if (target) {
        mark = std::exchange(target, {});
        // One step forward is a tick like any other, so that it shows what the present code does.
        const Code code = *mark == history.State().now + 1 ? Code(game.stepper.Tick().GetError()) : history.Seek(*mark);
        if (code != Code::Ok && game.options->verify) return code;
        if (code != Code::Ok) LogError("{}", xg_error_message());
    }
    if (game.options->headless && !IsMoving()) SleepSeconds(kIdleNap);

    owed += !IsMoving() ? 0 : game.options->headless ? 1 : seconds * speed * game.Config().tickRate;
    const double deadline = NowSeconds() + kLongestFrame;
    for (; owed >= 1 && IsMoving() && !xg_engine_is_over(game.engine.Id()) && NowSeconds() < deadline; --owed)
        XG_TRY(game.stepper.Tick());
    if (game.options->headless && IsMoving()) progress.Report(history.State().now, history.State().last);
    owed -= static_cast<double>(static_cast<uint64_t>(owed));

    game.world->Get<Input>().screenSize = game.ScreenSize(); // for drawing; the next tick gets the recorded one
    if (game.window && game.window->State().relativeMouse) (void)game.window->SetRelativeMouse(false);
    return Code::Ok;
}

void ReplayControls::Draw() const {
    if (!game.window) return;
    const TimelineState state = history.State();
    const Vec2 screen = game.ScreenSize(), bar{kMargin, screen.y - kBarFromBottom};
    const float width = screen.x - 2 * kMargin, rate = game.Config().tickRate;
    const Color accent = Color::FromSrgb(0x4DA3FF), warning = Color::FromSrgb(0xFF5A4D);
    const auto along = [&](uint64_t tick) {
        return width * static_cast<float>(tick - state.first) / Max(static_cast<float>(state.last - state.first), 1.0f);
    };
    auto& canvas = game.world->Get<Canvas>();
    const auto flag = [&](uint64_t tick, float thickness, Color color) {
        canvas.AddRect(bar + Vec2{along(tick) - thickness / 2, -4}, {thickness, kBarHeight + 8}, color);
    };

    canvas.SetView({});
    canvas.AddRect({0, screen.y - kPanelHeight}, {screen.x, kPanelHeight}, {0, 0, 0, 0.85f});
    canvas.AddRect(bar, {width, kBarHeight}, Color::FromSrgb(0x555A63));
    canvas.AddRect(bar, {along(state.now), kBarHeight}, accent);
    for (const Segment& segment : history.GetTrack().segments)
        if (segment.start.IsCut()) flag(segment.start.tick, 1, Color::FromSrgb(0xFFD24D));
    const std::optional<uint64_t> divergence = history.divergence;
    if (divergence) flag(*divergence, 3, warning);
    flag(state.now, 5, {});

    const String pace = isPaused ? "paused" : state.now == state.last ? "ended" : Format("{}×", speed);
    const String status =
        Format("{} / {}    tick {}    {}", AsTime(state.now, rate), AsTime(state.last, rate), state.now, pace);
    const float baseline = screen.y - 19;
    const Vec2 used = canvas.AddText(status, {kMargin, baseline}, {.size = kTextSize, .pivot = {0, 0.5f}});
    const String hint = divergence ? Format("differs from the recording since tick {}", *divergence)
                                   : "Space: pause    Left, Right: step    Up, Down: speed    drag: seek";
    const TextStyle style{
        .size = kTextSize, .color = divergence ? warning : Color::FromSrgb(0xA8ADB5), .pivot = {1, 0.5f}};
    if (used.x + canvas.MeasureText(hint, style).x + kMargin < width)
        canvas.AddText(hint, {screen.x - kMargin, baseline}, style);
}

} // namespace xg::runtime
