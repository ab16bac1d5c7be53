#include "init_merge.h"

#include "likeness.h"

#include <xg/runtime/module_access.h>

#include <algorithm>
#include <deque>

namespace xg::timers {
namespace {

template <class Runs>
auto* FindById(Runs& runs, TimerId id) {
    const auto found = std::ranges::lower_bound(runs, id, {}, &Runs::value_type::id);
    return found != runs.end() && found->id == id ? &*found : nullptr;
}

void ForEachEntity(auto& run, auto visit) {
    if (run.options.entity) visit(run.options.entity);
    for (auto& step : run.steps)
        if (step.field.entity) visit(step.field.entity);
}

/// The module's own fields that are entities.
std::vector<std::pair<Entity, String>> EntityFields(ScriptEngineId scripts, ScriptId module) {
    std::vector<std::pair<Entity, String>> found;
    const TypeDesc* type = xg_script_fields_type(scripts, module);
    const void* fields = type ? xg_script_fields(scripts, module, HashName(type->name)) : nullptr;
    if (!fields) return found;
    for (const FieldDesc& field : type->fields)
        if (field.type->kind == Kind::Entity)
            found.emplace_back(*static_cast<const Entity*>(field.In(fields)), field.name);
    return found;
}

bool IsEndless(const Run& run) {
    return std::ranges::any_of(
        run.steps, [](const SequenceStep& step) { return step.loops == kForever || step.motion.loops == kForever; });
}

/// Gives `next` the progress of `run`, unless that has reached a step where the two differ.
bool CarryProgress(const Run& run, Run& next) {
    Run carried = next;
    bool isSame = true;
    for (size_t at = 0; at < run.steps.size(); ++at) {
        const Progress& progress = run.progress[at];
        isSame = isSame && at < next.steps.size() && ActionOf(run.steps[at]) == ActionOf(next.steps[at]);
        if (!isSame && (progress.stage != Stage::Ahead || progress.elapsed > 0)) return false;
        if (!isSame) continue;
        carried.progress[at] = progress;
        carried.progress[at].ends.Clear();
        carried.progress[at].loop = Min(progress.loop, Max(next.steps[at].loops, 1) - 1);
    }
    if (!CheckShape(carried)) return false;
    next = std::move(carried);
    return true;
}

} // namespace

void NewGame::Note(const Targets& targets, const GivenRun& run) {
    if (!isOpen) return;
    const uint64_t type = HashName(targets.scripts.Info(run.starter).type);
    started.emplace(type, KeyOf(run.options, run.steps));
    started.emplace(type, TuningOf(targets, run.options, run.steps));
}

void InitMerge::TakeOverwritten(const std::vector<Run>& present, uint64_t lastRestoredId) {
    if (!lastSavedId) lastSavedId = TimerId{lastRestoredId};
    for (const auto& [id, starter] : std::exchange(latest, {})) {
        const Run* run = FindById(present, id);
        if (!run || run->hasEnded) continue;
        Started started{*run};
        std::ranges::fill(started.run.progress, Progress());
        for (const auto& [held, field] : EntityFields(targets.scripts.Id(), starter))
            if (held && targets.HasGone(held)) started.undone.emplace_back(held, field);
        // A module that starts later may be given such an id.
        ForEachEntity(*run, [&](Entity entity) {
            if (targets.HasGone(entity)) started.undone.emplace_back(entity, String());
        });
        byStarter[starter].push_back(std::move(started));
    }
}

/// Does the work of Settle, one module at a time.
class InitMerge::Settler {
public:
    Settler(const InitMerge& whole, const PatchStep& told, std::vector<Run>& saved, std::vector<GivenRun>& base)
        : merge(whole), targets(whole.targets), patch(told), runs(saved), given(base) {
        for (Run& run : runs) {
            if (run.hasEnded || (FindById(given, run.id) && run.options.name.empty())) continue;
            ofPlay[{run.owner, KeyOf(run.options, run.steps)}].push_back(&run);
        }
    }

    void Merge(ScriptId module, std::vector<GivenRun*> before, std::vector<Started>& now) {
        starter = module;
        type = targets.scripts.Info(module).type;
        for (GivenRun* old : before)
            for (SequenceStep& step : old->steps) targets.Rename(step);

        const std::vector<GivenRun*> matches = Match(before, now);
        for (size_t index = 0; index < now.size(); ++index) {
            if (matches[index]) {
                Retune(*matches[index], now[index]);
            } else {
                Add(now[index]);
            }
        }
        for (GivenRun* old : before)
            if (old) Remove(*old);
    }

    std::vector<TimerId> Finish() {
        std::erase_if(given, [](const GivenRun& each) { return each.starter == ScriptId::None; });
        std::ranges::move(newGiven, std::back_inserter(given));
        std::ranges::move(newRuns, std::back_inserter(runs));
        std::ranges::sort(given, {}, &GivenRun::id);
        std::ranges::sort(runs, {}, &Run::id);
        return std::move(changed);
    }

private:
    /// Pairs those that are just alike, then those with the same key, and then those with no name that share an action.
    /// It leaves null in `before` for each that it has taken.
    std::vector<GivenRun*> Match(std::vector<GivenRun*>& before, const std::vector<Started>& now) const {
        std::vector<GivenRun*> matches(now.size());
        const auto pairBy = [&](auto marksOf) {
            std::map<uint64_t, std::deque<size_t>> marked;
            for (size_t old = 0; old < before.size(); ++old)
                if (before[old])
                    for (const uint64_t mark : marksOf(*before[old])) marked[mark].push_back(old);
            for (size_t index = 0; index < now.size(); ++index)
                for (const uint64_t mark : marksOf(now[index].run))
                    for (std::deque<size_t>& olds = marked[mark]; !matches[index] && !olds.empty(); olds.pop_front())
                        matches[index] = std::exchange(before[olds.front()], nullptr);
        };
        pairBy([&](const auto& run) { return std::vector{TuningOf(targets, run.options, run.steps)}; });
        pairBy([](const auto& run) { return std::vector{KeyOf(run.options, run.steps)}; });
        // One that has only gained or lost its name.
        for (const bool wasNamed : {false, true}) {
            pairBy([&]<class T>(const T& run) {
                const bool fits = run.options.name.empty() != (std::is_same_v<T, GivenRun> == wasNamed);
                return fits ? std::vector{KeyOf({}, run.steps)} : std::vector<uint64_t>();
            });
        }
        pairBy([](const auto& run) {
            std::vector<uint64_t> actions;
            for (const SequenceStep& step : run.steps)
                if (IsAction(step.kind) && run.options.name.empty()) actions.push_back(ActionOf(step));
            return actions;
        });
        return matches;
    }

    Run* Running(TimerId id) const {
        Run* run = FindById(runs, id);
        return run && !run->hasEnded ? run : nullptr;
    }
    String NameOf(const Run& run) const { return Describe(run, targets.scripts.PathOf(run.owner)); }

    /// Where the Init named an entity that it made, this names the saved one that the same field holds, or else none.
    void FindEntities(Started& started) const {
        const auto fields = EntityFields(targets.scripts.Id(), starter);
        ForEachEntity(started.run, [&](Entity& entity) {
            const auto undone = std::ranges::find(started.undone, entity, &std::pair<Entity, String>::first);
            if (undone == started.undone.end()) return;
            const auto field = std::ranges::find(fields, undone->second, &std::pair<Entity, String>::second);
            entity = field == fields.end() || targets.HasGone(field->first) ? Entity() : field->first;
        });
    }
    static bool LacksEntity(const Run& run) {
        return std::ranges::any_of(run.steps, [](const SequenceStep& step) {
            return HasField(step.kind) && step.field.home == FieldHome::Component && !step.field.entity;
        });
    }

    /// A step that was there before acts on what it did then.
    void KeepTargets(const Run& run, Run& next) const {
        std::map<uint64_t, std::deque<const SequenceStep*>> olds;
        for (const SequenceStep& step : run.steps) olds[ActionOf(step)].push_back(&step);
        for (SequenceStep& step : next.steps) {
            std::deque<const SequenceStep*>& same = olds[ActionOf(step)];
            if (same.empty()) continue;
            step.field = same.front()->field;
            if (targets.MayHoldEntity(step)) step.value = same.front()->value;
            if (same.size() > 1) same.pop_front();
        }
    }

    void Retune(GivenRun& old, Started& started) {
        const uint64_t tuning = TuningOf(targets, old.options, old.steps);
        if (tuning == TuningOf(targets, started.run.options, started.run.steps) || merge.newGame.Starts(type, tuning))
            return;
        old.options = started.run.options;
        old.steps = started.run.steps;
        Run* run = Running(old.id);
        if (!run) return;

        FindEntities(started);
        Run& next = started.run;
        KeepTargets(*run, next);
        if (LacksEntity(next) || !(CarryProgress(*run, next) || IsEndless(*run))) {
            patch.leftOut(Format("the new steps of {}: it plays on as it began", NameOf(*run)));
            return;
        }
        run->steps = std::move(next.steps);
        run->progress = std::move(next.progress);
        run->options.name = next.options.name;
        run->options.unscaled = next.options.unscaled;
        changed.push_back(run->id);
        patch.taken(Format("{} has changed", NameOf(*run)));
    }

    void Add(Started& started) {
        Run& run = started.run;
        // Play has started it already, as when a patch moves the call into Init.
        std::deque<Run*>& same = ofPlay[{run.owner, KeyOf(run.options, run.steps)}];
        if (!same.empty() && (IsEndless(run) || !run.options.name.empty())) {
            if (!FindById(given, same.front()->id))
                newGiven.push_back({same.front()->id, starter, run.options, run.steps});
            same.pop_front();
            return;
        }
        newGiven.push_back({run.id, starter, run.options, run.steps});
        const String name = NameOf(run);
        const bool hadEntity = static_cast<bool>(run.options.entity);
        FindEntities(started);
        if (LacksEntity(run) || (hadEntity && !run.options.entity) || targets.HasGone(run.owner)) {
            patch.leftOut(Format("{}, which is new: it needs something that the saved game does not have", name));
            return;
        }
        patch.taken(Format("{} is new", name));
        changed.push_back(run.id);
        newRuns.push_back(std::move(run));
    }

    /// One that had ended is remembered, so that it stays gone if a later Init starts it.
    void Remove(GivenRun& old) {
        Run* run = Running(old.id);
        if (!run || merge.asked.contains(old.id) || merge.newGame.Starts(type, KeyOf(old.options, old.steps))) return;
        run->hasEnded = true;
        old.starter = ScriptId::None;
        patch.leftOut(Format("{}: Init no longer starts it", NameOf(*run)));
    }

    const InitMerge& merge;
    const Targets& targets;
    const PatchStep& patch;
    std::vector<Run>& runs;
    std::vector<GivenRun>& given;
    /// What no Init started, and all that have a name, by owner and key.
    std::map<std::pair<ScriptId, uint64_t>, std::deque<Run*>> ofPlay;

    ScriptId starter{};
    String type;
    std::vector<Run> newRuns;
    std::vector<GivenRun> newGiven;
    std::vector<TimerId> changed;
};

std::vector<TimerId> InitMerge::Settle(const PatchStep& step, std::vector<Run>& runs, std::vector<GivenRun>& given) {
    std::map<ScriptId, std::vector<GivenRun*>> before;
    for (GivenRun& each : given) {
        if (each.id > lastSavedId) continue;
        before[each.starter].push_back(&each);
        byStarter.try_emplace(each.starter);
    }
    Settler settler(*this, step, runs, given);
    for (auto& [starter, now] : byStarter)
        if (step.hasStarted(starter)) settler.Merge(starter, std::move(before[starter]), now);
    return settler.Finish();
}

} // namespace xg::timers
