// Timers, tweens and sequences, which saves, rewinds and reloads keep. See docs/timers.md.
#pragma once

#include <xg/gameplay/sequence_step.h>

namespace xg {

/// Calls a module's method of that name, or with `onlyCheck` just finds it. It gives false when there is none.
using MethodCaller = Function<Code(StringView method, bool onlyCheck, bool* exists)>;

/// What one question about a timer gives.
struct TimerStatus {
    bool isRunning = false;
    bool isPaused = false;
    float secondsLeft = 0;
    Reserved<16> reserved{};
};

} // namespace xg

// Each works on the Timers of the Engine whose modules these are, and only on the Main domain.
XG_API xg::Code xg_timers_start(xg::ScriptEngineId scripts, xg::ScriptId owner, xg::Span<const xg::SequenceStep> steps,
                                const xg::TimerOptions* options, xg::TimerId* started);
XG_API xg::Code xg_timers_cancel(xg::ScriptEngineId scripts, xg::TimerId timer, bool* wasRunning);
XG_API xg::Code xg_timers_cancel_all(xg::ScriptEngineId scripts, xg::ScriptId owner);
XG_API xg::Code xg_timers_pause(xg::ScriptEngineId scripts, xg::TimerId timer, bool isPaused, bool* isRunning);
XG_API xg::Code xg_timers_status(xg::ScriptEngineId scripts, xg::TimerId timer, xg::TimerStatus* status);
XG_API xg::Code xg_timers_find(xg::ScriptEngineId scripts, xg::ScriptId owner, xg::StringView name, xg::TimerId* found);

// For the libraries of languages.

/// Appends a value in the form that a SequenceStep holds.
XG_API xg::Code xg_timers_write_value(xg::ScriptEngineId scripts, const xg::TypeDesc* type, const void* value,
                                      xg::String* json);
/// The type is null for a field of a module that has gone.
XG_API xg::Code xg_timers_field_type(xg::ScriptEngineId scripts, const xg::FieldRef* field, const xg::TypeDesc** type);
/// For a module whose methods are not XG_METHODs. Withdraw them, with null, when the module is destroyed.
XG_API xg::Code xg_timers_offer_methods(xg::ScriptEngineId scripts, xg::ScriptId module, xg::MethodCaller* caller);

namespace xg {

/// A field of the entity's component, or with no path the whole component.
template <class Component>
FieldRef FieldOf(Entity entity, StringView path = {}) {
    return {.home = FieldHome::Component, .entity = entity, .type = TypeName<Component>(), .path = path};
}
/// A field of a resource.
template <class Resource>
FieldRef FieldOf(StringView path) {
    return {.home = FieldHome::Resource, .type = TypeName<Resource>(), .path = path};
}
/// A field of a module of any language.
inline FieldRef FieldOf(ScriptRef module, StringView path) { return {.module = module.id, .path = path}; }

/// Steps that play one after another, once it is started. Timers::NewSequence gives an empty one.
class Sequence {
public:
    Sequence(ScriptEngineId engine, ScriptId module) : scripts(engine), owner(module) {}

    Sequence& Wait(float seconds) { return Add({.kind = StepKind::Wait, .seconds = seconds}); }
    /// Until a message of this type is sent along a route that includes the owner.
    template <class Message>
    Sequence& WaitFor() {
        return Add({.kind = StepKind::WaitFor, .name = TypeName<Message>()});
    }

    /// To the owner, or to the module at a path from it. The message is reflected or empty.
    template <class Message>
    Sequence& Send(const Message& message, StringView path = {}) {
        return Add({.kind = StepKind::Send, .name = TypeName<Message>(), .value = Write(message), .recipient = path});
    }
    template <class Message>
    Sequence& SendToAll(const Message& message) {
        return Add({.kind = StepKind::SendToAll, .name = TypeName<Message>(), .value = Write(message)});
    }
    /// An XG_METHOD of the owner that takes nothing.
    Sequence& Call(StringView method) { return Add({.kind = StepKind::Call, .name = method}); }

    template <class Value>
    Sequence& Set(const FieldRef& field, const Value& value) {
        return Add({.kind = StepKind::Set, .value = Write(value), .field = field});
    }
    /// From the value that the field has when the step begins.
    template <class Value>
    Sequence& Tween(const FieldRef& field, const Value& to, float seconds, const TweenOptions& motion = {}) {
        return Add({.kind = StepKind::Tween, .seconds = seconds, .value = Write(to), .field = field, .motion = motion});
    }

    /// The steps of another, which may repeat.
    Sequence& Then(const Sequence& next) {
        Note(next.failure);
        steps.Append(next.steps);
        return *this;
    }
    /// Plays them all at once, and goes on when the last has ended.
    Sequence& Together(Span<const Sequence> branches) {
        const size_t group = steps.size();
        Add({.kind = StepKind::Together});
        for (const Sequence& branch : branches) AddGroup(branch, 1);
        steps[group].inside = static_cast<uint32_t>(steps.size() - group - 1);
        return *this;
    }
    /// All the steps so far play this many times in all.
    Sequence& Repeat(int32_t loops = kForever) {
        const Sequence body = *this;
        steps.Clear();
        return AddGroup(body, loops);
    }

    /// Its first step plays in the next tick. A wrong name or value is an error here. It may be started many times.
    Result<TimerId> Start(const TimerOptions& options = {}) const {
        if (failure.code != Code::Ok) return failure;
        TimerId started{};
        XG_TRY(xg_timers_start(scripts, owner, steps, &options, &started));
        return started;
    }

private:
    Sequence& Add(SequenceStep step) {
        steps.Push(std::move(step));
        return *this;
    }
    Sequence& AddGroup(const Sequence& body, int32_t loops) {
        Add({.kind = StepKind::InOrder, .inside = static_cast<uint32_t>(body.steps.size()), .loops = loops});
        return Then(body);
    }
    void Note(const Error& error) {
        if (failure.code == Code::Ok) failure = error;
    }

    template <class Value>
    String Write(const Value& value) {
        if constexpr (std::is_empty_v<Value>) {
            return "{}";
        } else if constexpr (std::is_convertible_v<const Value&, StringView> && !std::is_same_v<Value, String>) {
            return Write(String(StringView(value)));
        } else {
            String json;
            Note(Check(xg_timers_write_value(scripts, DescOf<Value>(), &value, &json)).GetError());
            return json;
        }
    }

    ScriptEngineId scripts;
    ScriptId owner;
    Array<SequenceStep> steps;
    Error failure;
};

/// Timers, tweens and sequences. They are state, so saves, rewinds and reloads keep them. Each ends with the module
/// that owns it. Only the Main domain may use this.
XG_STRUCT(unregistered) class Timers {
public:
    explicit Timers(ScriptEngineId engine) : scripts(engine) {}

    Sequence NewSequence(ScriptRef owner) const { return {scripts, owner.id}; }

    /// `what` is a message for the owner, or the name of one of its XG_METHODs.
    template <class What>
    Result<TimerId> After(ScriptRef owner, float seconds, const What& what, const TimerOptions& options = {}) {
        return Countdown(owner, seconds, what).Start(options);
    }
    /// The same, again and again, with no drift.
    template <class What>
    Result<TimerId> Every(ScriptRef owner, float seconds, const What& what, const TimerOptions& options = {}) {
        return Countdown(owner, seconds, what).Repeat().Start(options);
    }
    template <class Value>
    Result<TimerId> Tween(ScriptRef owner, const FieldRef& field, const Value& to, float seconds,
                          const TweenOptions& motion = {}, const TimerOptions& options = {}) {
        return NewSequence(owner).Tween(field, to, seconds, motion).Start(options);
    }

    /// Starts steps that were put together some other way than by a Sequence, such as from a file.
    XG_METHOD() Result<TimerId> Start(ScriptId owner, Span<const SequenceStep> steps,
                                      const TimerOptions& options = {}) {
        TimerId started{};
        XG_TRY(xg_timers_start(scripts, owner, steps, &options, &started));
        return started;
    }

    /// Ends it, and leaves each field as it is. False when it had already ended.
    XG_METHOD() Result<bool> Cancel(TimerId timer) {
        bool wasRunning = false;
        XG_TRY(xg_timers_cancel(scripts, timer, &wasRunning));
        return wasRunning;
    }
    /// Ends all that the module owns.
    XG_METHOD() Result<> CancelAll(ScriptId owner) { return Check(xg_timers_cancel_all(scripts, owner)); }
    /// Stops its time until Resume. False when it has ended.
    XG_METHOD() Result<bool> Pause(TimerId timer) { return SetPaused(timer, true); }
    /// Lets its time go on. False when it has ended.
    XG_METHOD() Result<bool> Resume(TimerId timer) { return SetPaused(timer, false); }

    /// Whether it has yet to end. One that is paused has.
    XG_METHOD() Result<bool> IsRunning(TimerId timer) const { return Ask(timer, &TimerStatus::isRunning); }
    /// Whether it is waiting for Resume.
    XG_METHOD() Result<bool> IsPaused(TimerId timer) const { return Ask(timer, &TimerStatus::isPaused); }
    /// Seconds until it ends, or zero once it has. What loops for ever counts only its present loop, and a wait for a
    /// message counts as none.
    XG_METHOD() Result<float> TimeLeft(TimerId timer) const { return Ask(timer, &TimerStatus::secondsLeft); }
    /// The one that the module started under this name, or zero when that has ended.
    XG_METHOD() Result<TimerId> Find(ScriptId owner, StringView name) const {
        TimerId found{};
        XG_TRY(xg_timers_find(scripts, owner, name, &found));
        return found;
    }

    /// The share of the way that a tween has come at a share of its time, from 0 to 1.
    XG_METHOD() float Ease(Easing easing, float time) const { return xg_ease(easing, time); }

private:
    template <class What>
    Sequence Countdown(ScriptRef owner, float seconds, const What& what) const {
        if constexpr (std::is_convertible_v<const What&, StringView>) {
            return NewSequence(owner).Wait(seconds).Call(what);
        } else {
            return NewSequence(owner).Wait(seconds).Send(what);
        }
    }
    Result<bool> SetPaused(TimerId timer, bool isPaused) {
        bool isRunning = false;
        XG_TRY(xg_timers_pause(scripts, timer, isPaused, &isRunning));
        return isRunning;
    }
    template <class T>
    Result<T> Ask(TimerId timer, T TimerStatus::* part) const {
        TimerStatus status;
        XG_TRY(xg_timers_status(scripts, timer, &status));
        return status.*part;
    }

    ScriptEngineId scripts;
};

} // namespace xg

#include <xg/gameplay/timers.generated.h>
