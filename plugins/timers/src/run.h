// The state of timers. A timer and a tween are short sequences, so all three are Runs.
#pragma once

#include <xg/gameplay/sequence_step.h>

namespace xg::timers {

XG_ENUM(unregistered) enum class Stage : uint32_t {
    Ahead, ///< not begun; a tween may be in its delay
    Playing,
    Released, ///< a WaitFor has heard its message, or a tween no longer has its field
    Done,
};

XG_STRUCT(unregistered) struct Progress {
    XG_FIELD() Stage stage = Stage::Ahead;
    XG_FIELD() double elapsed = 0;
    /// Of InOrder: the step that it has come to, and how many loops it has finished.
    XG_FIELD() uint32_t cursor = 0;
    XG_FIELD() int32_t loop = 0;
    /// Of a tween, as JSON.
    XG_FIELD() String from;

    /// Shallow copies of a tween's two ends, read from the JSON. A restore, after which layouts may differ, drops them.
    Array<uint8_t> ends;
};

XG_STRUCT(unregistered) struct Run {
    XG_FIELD() TimerId id{};
    XG_FIELD() ScriptId owner = ScriptId::None;
    XG_FIELD() TimerOptions options;
    XG_FIELD() bool isPaused = false;
    /// It stays in the list until the end of the next step.
    XG_FIELD() bool hasEnded = false;
    /// The first is an InOrder with all the rest inside it.
    XG_FIELD() Array<SequenceStep> steps;
    XG_FIELD() Array<Progress> progress;

    /// The step after this one and all that is inside it.
    uint32_t After(uint32_t at) const { return at + 1 + steps[at].inside; }
    bool HasOneStep() const { return steps.size() == 2; }
};

/// One that an Init has started: the base against which a patched Init's are compared.
XG_STRUCT(unregistered) struct GivenRun {
    XG_FIELD() TimerId id{};
    /// The module whose Init it was.
    XG_FIELD() ScriptId starter = ScriptId::None;
    XG_FIELD() TimerOptions options;
    XG_FIELD() Array<SequenceStep> steps;
};

constexpr bool IsGroup(StepKind kind) { return kind == StepKind::InOrder || kind == StepKind::Together; }
constexpr bool HasField(StepKind kind) { return kind == StepKind::Set || kind == StepKind::Tween; }
constexpr bool HasMessage(StepKind kind) {
    return kind == StepKind::WaitFor || kind == StepKind::Send || kind == StepKind::SendToAll;
}
/// Whether it names a method, a message or a field.
constexpr bool IsAction(StepKind kind) { return !IsGroup(kind) && kind != StepKind::Wait; }

inline double LoopSeconds(const SequenceStep& tween) { return tween.seconds * (tween.motion.pingPong ? 2.0 : 1.0); }

/// Whether the steps nest, and each number is one that can be played. It looks up no name.
Result<> CheckShape(const Run& run);
double SecondsLeft(const Run& run);

/// Such as "tween xg::Transform.position of entity 3v1".
String Describe(const SequenceStep& step);
/// Such as "the timer of /hero (call Regen)", given its owner's path.
String Describe(const Run& run, StringView owner);

} // namespace xg::timers

#include "run.generated.h"
