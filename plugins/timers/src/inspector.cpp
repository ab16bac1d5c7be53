#include "scheduler.h"

#include <algorithm>

namespace xg::timers {
namespace {

constexpr size_t kMostShown = 20;

bool Concerns(const Run& run, Entity entity) {
    return run.options.entity == entity || std::ranges::any_of(run.steps, [&](const SequenceStep& step) {
               return HasField(step.kind) && step.field.home == FieldHome::Component && step.field.entity == entity;
           });
}

String DescribePresent(const Run& run, uint32_t at) {
    const SequenceStep& step = run.steps[at];
    if (!IsGroup(step.kind)) return Describe(step);
    String text;
    for (uint32_t child = at + 1; child < run.After(at); child = run.After(child)) {
        if (run.progress[child].stage == Stage::Done) continue;
        if (!text.empty()) text += " and ";
        text += DescribePresent(run, child);
        if (step.kind == StepKind::Together) continue;
        // What a timer will do says more than its wait.
        if (const uint32_t next = run.After(child); next < run.After(at) && !IsGroup(run.steps[next].kind))
            text += Format(", then {}", Describe(run.steps[next]));
        break;
    }
    return text;
}

struct Listing {
    StringView title;
    size_t count = 0;
    Array<String> details;

    void Add(const ScriptEngine& scripts, const Run& run) {
        if (++count > kMostShown) return;
        const String name = run.options.name.empty() ? String() : Format(" \"{}\"", run.options.name);
        details.Push(Format("  {}{}: {}; {:.2} s left{}", scripts.PathOf(run.owner), name, DescribePresent(run, 0),
                            SecondsLeft(run), run.isPaused ? ", paused" : ""));
    }
    void AppendTo(Array<String>& lines) const {
        if (count == 0) return;
        lines.Push(Format("{}: {}", title, count));
        lines.Append(details);
    }
};

} // namespace

void Inspect(const Engine& engine, Entity entity, Array<String>& lines) {
    const ScriptEngine scripts = engine.Scripts();
    Listing own{"Timers of this entity"};
    Listing others{"Other timers"};
    FindScheduler(scripts.Id())->ForEachRunning([&](const Run& run) {
        (entity && Concerns(run, entity) ? own : others).Add(scripts, run);
    });
    own.AppendTo(lines);
    others.AppendTo(lines);
}

} // namespace xg::timers
