// The C functions behind Timers.
#include "scheduler.h"

#include <xg/runtime/module_access.h>

using namespace xg;
using namespace xg::timers;

namespace {

template <class Work>
Code WithScheduler(ScriptEngineId scripts, Work work) {
    if (xg_scripts_is_off_main(scripts))
        return Fail(Code::InvalidState, "only the Main domain may use timers; use Defer");
    Scheduler* scheduler = FindScheduler(scripts);
    if (!scheduler) return Fail(Code::InvalidState, "only the modules of an Engine have timers");
    return Guard([&] { return work(*scheduler); });
}

} // namespace

Code xg_timers_start(ScriptEngineId scripts, ScriptId owner, Span<const SequenceStep> steps,
                     const TimerOptions* options, TimerId* started) {
    return WithScheduler(scripts, [&](Scheduler& self) -> Result<> {
        XG_TRY_ASSIGN(*started, self.Add(owner, steps, *options));
        return {};
    });
}

Code xg_timers_cancel(ScriptEngineId scripts, TimerId timer, bool* wasRunning) {
    return WithScheduler(scripts, [&](Scheduler& self) {
        Run* run = self.FindRunning(timer);
        *wasRunning = run != nullptr;
        if (run) self.End(*run);
    });
}

Code xg_timers_cancel_all(ScriptEngineId scripts, ScriptId owner) {
    return WithScheduler(scripts, [&](Scheduler& self) { self.EndAllOf(owner); });
}

Code xg_timers_pause(ScriptEngineId scripts, TimerId timer, bool isPaused, bool* isRunning) {
    return WithScheduler(scripts, [&](Scheduler& self) {
        Run* run = self.FindRunning(timer);
        *isRunning = run != nullptr;
        if (run) run->isPaused = isPaused;
    });
}

Code xg_timers_status(ScriptEngineId scripts, TimerId timer, TimerStatus* status) {
    return WithScheduler(scripts, [&](Scheduler& self) {
        self.NoteAsked(timer);
        const Run* run = self.FindRunning(timer);
        *status = run ? TimerStatus{true, run->isPaused, static_cast<float>(SecondsLeft(*run))} : TimerStatus();
    });
}

Code xg_timers_find(ScriptEngineId scripts, ScriptId owner, StringView name, TimerId* found) {
    return WithScheduler(scripts, [&](Scheduler& self) {
        *found = self.FindNamed(owner, name);
        self.NoteAsked(*found);
    });
}

Code xg_timers_write_value(ScriptEngineId scripts, const TypeDesc* type, const void* value, String* json) {
    return WithScheduler(scripts, [&](const Scheduler& self) { return self.targets.Read(*type, value, *json); });
}

Code xg_timers_field_type(ScriptEngineId scripts, const FieldRef* field, const TypeDesc** type) {
    return WithScheduler(scripts, [&](const Scheduler& self) -> Result<> {
        XG_TRY_ASSIGN(*type, self.targets.TypeOf(*field));
        return {};
    });
}

Code xg_timers_offer_methods(ScriptEngineId scripts, ScriptId module, MethodCaller* caller) {
    return WithScheduler(scripts, [&](Scheduler& self) {
        if (caller) {
            self.targets.callers.insert_or_assign(module, std::move(*caller));
        } else {
            self.targets.callers.erase(module);
        }
    });
}
