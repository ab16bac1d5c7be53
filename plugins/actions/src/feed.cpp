#include "feed.h"

#include <xg/runtime/together.h>

#include <algorithm>
#include <cstring>

namespace xg::gameplay {
namespace {

constexpr StringView kMorePadsInput = "xg.pads";

} // namespace

Feed::Feed(PluginSetup& setup, const Actions& fed)
    : engine(setup.GetEngine().Id()), actions(fed), sources(SourcesOf(fed)) {}

Result<> Feed::Attach(PluginSetup& setup) {
    XG_TRY(FilterInput(setup, [this](const InputBatch& batch) { TakeEvents(batch); }));
    XG_TRY(setup.AddStep({.name = "actions", .phase = Phase::Receive}, [this](const Step&) { BeginTick(); }));
    XG_TRY(setup.AddStep({.name = "actions end", .phase = Phase::Present},
                         [this](const Step&) { sources.hidesOverrides = false; }));
    // Local modules read this machine's devices.
    XG_TRY(OnLocal(setup, LocalMoment::BeforeUpdate, [this] { sources.isResolved = false; }));
    XG_TRY(OnLocal(setup, LocalMoment::AfterUpdate, [this] { sources.isResolved = wasResolved; }));
    Function<Code()> read = [this] {
        AdvanceMorePads();
        return Code::Ok;
    };
    return Check(xg_together_setup_reader(engine, &read));
}

void Feed::TakeEvents(const InputBatch& batch) {
    for (Event event : batch.events) {
        const bool isOfPad = event.kind >= EventKind::PadConnected && event.kind <= EventKind::PadMoved;
        if (isOfPad && event.pad >= kMaxGamepads) {
            event.pad = static_cast<uint8_t>(event.pad - kMaxGamepads);
            hasMorePads = true;
            waiting.Push(event);
        } else if (hasMorePads && event.kind == EventKind::FocusLost) {
            waiting.Push(event);
        }
    }
}

void Feed::AdvanceMorePads() {
    if (!hasMorePads) return;
    waiting.Advance(livePads);
    sources.morePads = livePads;
}

void Feed::BeginTick() {
    wasResolved = xg_together_is_ticking(engine);
    sources.isResolved = wasResolved;
    sources.hidesOverrides = wasResolved;
    if (wasResolved) {
        FeedResolved();
    } else {
        FeedMorePads();
    }
}

void Feed::FeedMorePads() {
    AdvanceMorePads();
    Array<uint8_t> bytes;
    if (hasMorePads) bytes.Append(AsBytes(Span<const Gamepad>(livePads.gamepads)));
    if (xg_engine_add_input(engine, kMorePadsInput, &bytes) != Code::Ok) return;
    if (bytes.size() == sizeof(livePads.gamepads)) {
        std::memcpy(static_cast<void*>(sources.morePads.gamepads), bytes.data(), bytes.size());
    } else {
        std::ranges::fill(sources.morePads.gamepads, Gamepad());
    }
}

void Feed::FeedResolved() {
    ForgetWhatTicksBound(actions);
    Array<uint8_t> bytes;
    (void)xg_engine_add_input(engine, kResolvedActionsInput, &bytes);
    sources.resolved.Resize(bytes.size() / sizeof(ResolvedAction));
    if (sources.resolved.empty()) return;
    std::memcpy(static_cast<void*>(sources.resolved.data()), bytes.data(), AsBytes(sources.resolved).size());
}

} // namespace xg::gameplay
