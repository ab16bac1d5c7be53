#include "playback.h"

#include "components.h"
#include "hierarchy.h"

#include <xg/platform/input.h>
#include <xg/runtime/timeline.h>

namespace xg::editor {

Playback::Playback(Engine opened)
    : engine(std::move(opened)), clock(engine.Config().tickRate, engine.Config().maxCatchUp) {
    watcher.hear = [this](StringView type, ScriptId) {
        if (isTicking) ++heard[Str(type)];
    };
}

Result<std::unique_ptr<Playback>> Playback::Start(const EngineDesc& desc) {
    XG_TRY_ASSIGN(Engine opened, Engine::Create(desc));
    std::unique_ptr<Playback> playback(new Playback(std::move(opened)));
    XG_TRY(playback->engine.Scripts().ShareSystem(ScriptId::Root, playback->watcher));
    return playback;
}

bool Playback::IsOver() const { return !Timeline(engine.Id()).State().isReplaying && xg_engine_is_over(engine.Id()); }

Result<> Playback::Advance(double seconds) {
    for (uint32_t due = isPaused ? 0 : clock.Advance(seconds); due > 0 && !isPaused && !IsOver(); --due) XG_TRY(Step());
    return {};
}

Result<> Playback::Step() {
    const Timeline timeline(engine.Id());
    const TimelineState before = timeline.State();
    if (before.isReplaying && before.now == before.last) {
        SetPaused(true);
        return {};
    }
    isTicking = true;
    Result<> ticked = engine.Tick();
    isTicking = false;
    isPaused |= !ticked;
    ++moment;

    const TimelineState after = timeline.State();
    if (!after.isReplaying) messagesByTick.erase(messagesByTick.lower_bound(after.now), messagesByTick.end());
    messagesByTick.erase(messagesByTick.begin(), messagesByTick.lower_bound(after.first));
    String text;
    for (const auto& [type, count] : std::exchange(heard, {}))
        text += Format(count == 1 ? "{}{}" : "{}{} x{}", text.empty() ? "" : ", ", ShortName(type), count);
    if (!text.empty()) messagesByTick[after.now] = text;
    return ticked;
}

Result<> Playback::Seek(uint64_t tick) {
    isPaused = true;
    ++moment;
    return Timeline(engine.Id()).Seek(tick);
}

void Playback::Push(const Event& event) {
    const bool isPress = event.kind != EventKind::KeyUp && event.kind != EventKind::FocusLost;
    if (!(isPaused && isPress) && !Timeline(engine.Id()).State().isReplaying) SystemOf<InputQueue>(engine).Push(event);
}

void Playback::SetScreenSize(Vec2 size) {
    if (!isPaused && std::exchange(screenSize, size) != size) Push({.kind = EventKind::Resized, .position = size});
}

TimelineView Playback::View() const {
    constexpr uint64_t kMostMarks = 300;
    const TimelineState state = Timeline(engine.Id()).State();
    TimelineView view{state.first, state.now, state.last, engine.Config().tickRate};
    const uint64_t spacing = (state.last - state.first) / kMostMarks + 1;
    for (auto at = messagesByTick.begin(); at != messagesByTick.end();
         at = messagesByTick.lower_bound((at->first / spacing + 1) * spacing))
        view.marks.Push({at->first, at->second});
    return view;
}

} // namespace xg::editor
