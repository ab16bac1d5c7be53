#include "feed.h"

#include <xg/runtime/filtered_input.h>
#include <xg/runtime/local.h>
#include <xg/runtime/together.h>

#include <algorithm>
#include <cstring>

namespace xg::gameplay {
namespace {

constexpr StringView kMorePadsInput = "xg.pads";

void DeliverPadEvent(Event event, bool isAllowed, InputQueue& to) {
    if (!isAllowed && event.kind == EventKind::PadMoved) event.value = 0; // or a stick would stay where it was
    to.Push(event);
}

} // namespace

Feed::Feed(PluginSetup& setup, const Actions& fed)
    : engine(setup.GetEngine().Id()), actions(fed), sources(SourcesOf(fed)) {}

Result<> Feed::Attach(PluginSetup& setup) {
    Function<Code(const InputBatch*)> listen = [this](const InputBatch* batch) {
        TakeEvents(*batch);
        return Code::Ok;
    };
    XG_TRY(xg_setup_input_listener(engine, &listen));
    XG_TRY(setup.AddStep({.name = "actions", .phase = Phase::Receive}, [this](const Step&) { BeginTick(); }));
    XG_TRY(setup.AddStep({.name = "actions end", .phase = Phase::Present},
                         [this](const Step&) { sources.hidesOverrides = false; }));
    XG_TRY(OnLocal(setup, LocalMoment::BeforeUpdate, [this] { BeginLocalUpdate(); }));
    XG_TRY(OnLocal(setup, LocalMoment::AfterUpdate, [this] { EndLocalUpdate(); }));
    Function<Code()> read = [this] {
        AdvanceMorePads();
        return Code::Ok;
    };
    return Check(xg_together_setup_reader(engine, &read));
}

void Feed::TakeEvents(const InputBatch& batch) {
    for (size_t index = 0; index < batch.events.size(); ++index) {
        Event event = batch.events[index];
        const bool isOfPad = event.kind >= EventKind::PadConnected && event.kind <= EventKind::PadMoved;
        if (isOfPad && event.pad >= kMaxGamepads) {
            event.pad = static_cast<uint8_t>(event.pad - kMaxGamepads);
            hasMorePads = true;
        } else if (!hasMorePads || event.kind != EventKind::FocusLost) {
            continue;
        }
        DeliverPadEvent(event, batch.reach[index] == InputReach::Everyone, waiting);
        if (xg_local_world(engine) != ecs::WorldId())
            DeliverPadEvent(event, batch.reach[index] != InputReach::Nobody, waitingForLocal);
    }
}

/// Local modules read this machine's devices, as they are in this frame.
void Feed::BeginLocalUpdate() {
    sources.isResolved = false;
    waitingForLocal.Advance(localPads);
    padsOfTick = std::exchange(sources.morePads, localPads);
}

void Feed::EndLocalUpdate() {
    sources.isResolved = wasResolved;
    sources.morePads = padsOfTick;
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
