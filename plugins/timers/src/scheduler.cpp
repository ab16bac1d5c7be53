#include "scheduler.h"

#include "broken_steps.h"
#include "player.h"

#include <xg/runtime/module_access.h>

#include <algorithm>

namespace xg::timers {
namespace {

constexpr size_t kMaxRuns = 250'000;

std::pair<ScriptId, std::string> NameOf(const Run& run) { return {run.owner, std::string(run.options.name.View())}; }

bool IsWaiting(const Run& run, uint32_t at) {
    const Stage stage = run.progress[at].stage;
    return run.steps[at].kind == StepKind::WaitFor && (stage == Stage::Playing || stage == Stage::Released);
}

bool HasClaim(const Run& run, uint32_t at) {
    return run.steps[at].kind == StepKind::Tween && run.progress[at].stage == Stage::Playing;
}

} // namespace

Scheduler* FindScheduler(ScriptEngineId scripts) {
    return static_cast<Scheduler*>(ScriptEngine(scripts).GetSystem<Timers>(ScriptId::Root));
}

Result<TimerId> Scheduler::Add(ScriptId owner, Span<const SequenceStep> steps, const TimerOptions& options) {
    if (targets.scripts.Info(owner).state == ScriptState::Missing)
        return Fail(Code::NotFound, "a timer needs an owner, and there is no module {}", owner);
    if (owned.size() >= kMaxRuns)
        return Fail(Code::LimitExceeded, "at most {} timers, tweens and sequences may run at once", kMaxRuns);

    // A patch may keep any that its Inits start, so their ids must differ from one restore to the next.
    const uint64_t id = Max(lastId, merge ? merge->highestId : 0) + 1;
    Run run{.id = TimerId{id}, .owner = owner, .options = options};
    run.steps.Reserve(steps.size() + 1);
    run.steps.Push({.kind = StepKind::InOrder, .inside = static_cast<uint32_t>(steps.size())});
    run.steps.Append(steps);
    run.progress.Resize(run.steps.size());
    XG_TRY(CheckShape(run));
    for (SequenceStep& step : run.steps)
        if (const Result<> checked = targets.Check(owner, step); !checked)
            return Fail(checked.GetCode(), "cannot {}: {}", Describe(step), checked.Message());

    lastId = id;
    if (merge) merge->highestId = id;
    if (const ScriptId starter = xg_script_in_init(targets.scripts.Id()); starter != ScriptId::None)
        NoteGiven(run, starter);
    if (Run* namesake = FindRunning(FindNamed(owner, options.name))) End(*namesake);
    Index(run);
    Player(*this, run).Listen(0);
    (isPlaying ? added : runs).push_back(std::move(run));
    XG_TRY(ListenIfNeeded());
    return TimerId{lastId};
}

void Scheduler::NoteGiven(const Run& run, ScriptId starter) {
    if (given.size() > 2 * givenAfterSweep + 64 && !merge) {
        std::erase_if(given, [&](const GivenRun& each) { return targets.HasGone(each.starter); });
        givenAfterSweep = given.size();
    }
    given.push_back({run.id, starter, run.options, run.steps});
    if (merge) merge->NoteStarted(run.id, starter);
    newGame.Note(targets, given.back());
}

void Scheduler::NoteAsked(TimerId id) {
    if (merge && xg_script_in_init(targets.scripts.Id()) != ScriptId::None) merge->NoteAsked(id);
}

Result<> Scheduler::Follow(const PatchStep& step) {
    if (step.isLive) newGame.Forget();
    newGame.Close();
    if (step.stage == PatchStage::Begin) merge.emplace(targets, newGame);
    if (step.stage == PatchStage::End) merge.reset();
    if (step.stage != PatchStage::Settle) return {};

    const std::vector<TimerId> changed = merge->Settle(step, runs, given);
    if (!given.empty()) lastId = Max(lastId, static_cast<uint64_t>(given.back().id));
    merge.reset();
    DropBrokenSteps(targets, runs, step.leftOut);
    IndexAll();
    for (const TimerId id : changed)
        if (Run* run = FindRunning(id)) Player(*this, *run).Listen(0);
    return ListenIfNeeded();
}

Run* Scheduler::Lookup(TimerId id) {
    std::vector<Run>& list = !added.empty() && id >= added.front().id ? added : runs;
    const auto found = std::ranges::lower_bound(list, id, {}, &Run::id);
    return found != list.end() && found->id == id ? &*found : nullptr;
}

bool Scheduler::IsOver(const Run& run) const {
    return run.hasEnded || targets.HasGone(run.owner) || (run.options.entity && targets.HasGone(run.options.entity));
}

Run* Scheduler::FindRunning(TimerId id) {
    Run* run = Lookup(id);
    return run && !IsOver(*run) ? run : nullptr;
}

TimerId Scheduler::FindNamed(ScriptId owner, StringView name) {
    const auto found = named.find({owner, std::string(name)});
    return found != named.end() && FindRunning(found->second) ? found->second : TimerId();
}

void Scheduler::End(Run& run) {
    if (std::exchange(run.hasEnded, true)) return;
    owned.erase({run.owner, run.id});
    if (const auto found = named.find(NameOf(run)); found != named.end() && found->second == run.id) named.erase(found);
}

void Scheduler::EndAllOf(ScriptId owner) {
    auto entry = owned.lower_bound({owner, TimerId()});
    while (entry != owned.end() && entry->first == owner) {
        const TimerId id = entry->second;
        ++entry;
        End(*Lookup(id));
    }
}

void Scheduler::ForEachRunning(FunctionRef<void(const Run&)> visit) const {
    for (const Run& run : runs)
        if (!IsOver(run)) visit(run);
}

void Scheduler::TakeOver(const FieldRef& field) {
    for (const StepRef tween : claims.TakeOverlapping(field)) {
        Run& run = *Lookup(tween.run);
        run.progress[tween.at].stage = Stage::Released;
        if (run.HasOneStep()) End(run);
    }
}

void Scheduler::Index(const Run& run) {
    if (!run.hasEnded) owned.emplace(run.owner, run.id);
    if (!run.hasEnded && !run.options.name.empty()) named[NameOf(run)] = run.id;
    for (uint32_t at = 0; at < run.steps.size(); ++at) {
        if (IsWaiting(run, at)) waiters.Add(run, at);
        if (HasClaim(run, at)) claims.Add(run.steps[at].field, {run.id, at});
    }
}

void Scheduler::Unindex(const Run& run, uint32_t at) {
    if (IsWaiting(run, at)) waiters.Remove(run, at);
    if (HasClaim(run, at)) claims.Remove(run.steps[at].field, {run.id, at});
}

/// Messages cost nothing more while nothing waits for one.
Result<> Scheduler::ListenIfNeeded() {
    if (isListening != waiters.empty()) return {};
    isListening = !waiters.empty();
    MessageListener listener = [this](uint64_t type, ScriptId only, FunctionRef<bool(ScriptId)> reaches) {
        return waiters.Hear(type, only, reaches,
                            [this](StepRef wait) { Lookup(wait.run)->progress[wait.at].stage = Stage::Released; });
    };
    return Check(xg_message_listen(targets.scripts.Id(), this, isListening ? &listener : nullptr));
}

void Scheduler::PlayAll(const Step& step) {
    for (Run& run : runs) {
        const float seconds = run.options.unscaled ? step.seconds : step.scaledSeconds;
        if (IsOver(run) || (seconds > 0 && Player(*this, run).Play(seconds))) End(run);
    }
}

Result<> Scheduler::Advance(const Step& step) {
    newGame.Close();
    if (runs.empty()) return {};
    isPlaying = true;
    const Result<> played = Check(xg_script_run(targets.scripts.Id(), ScriptId::Root, "playing timers", [&] {
        PlayAll(step);
        return Code::Ok;
    }));
    isPlaying = false;
    for (Run& run : added) runs.push_back(std::move(run));
    added.clear();
    for (const Run& run : runs)
        for (uint32_t at = 0; run.hasEnded && at < run.steps.size(); ++at) Unindex(run, at);
    std::erase_if(runs, [](const Run& run) { return run.hasEnded; });
    XG_TRY(played);
    return ListenIfNeeded();
}

void Scheduler::Close() {
    targets.callers.clear();
    if (std::exchange(isListening, false)) xg_message_listen(targets.scripts.Id(), this, nullptr);
}

Result<> Scheduler::Capture(const SnapshotWriter& writer) const {
    XG_TRY(writer.Write("last id", lastId));
    XG_TRY(writer.WriteAll<Run>("running", runs));
    if (writer.hashOnly || given.empty()) return {};
    return writer.Write({"given", DescOf<GivenRun>(), given.data(), given.size(), {}, RecordRole::Unhashed});
}

Result<> Scheduler::Prepare(const SnapshotReader& reader) {
    preparedLastId = 0;
    prepared.Clear();
    preparedGiven.Clear();
    newGame.Close();
    if (merge) merge->BeforeRestore();
    if (reader.recordCount == 0) return {};
    XG_TRY(reader.Read("last id", preparedLastId));
    XG_TRY(reader.ReadAll("running", prepared));
    if (preparedLastId > INT64_MAX) return Fail(Code::InvalidData, "there cannot have been so many timers");
    TimerId previous{};
    for (const Run& run : prepared) {
        if (run.id <= previous || run.id > TimerId{preparedLastId})
            return Fail(Code::InvalidData, "timer {} is out of order", run.id);
        if (const Result<> shape = CheckShape(run); !shape)
            return Fail(Code::InvalidData, "timer {} is damaged: {}", run.id, shape.Message());
        previous = run.id;
    }

    if (reader.Has("given")) XG_TRY(reader.ReadAll("given", preparedGiven));
    previous = {};
    for (const GivenRun& each : preparedGiven) {
        if (each.id <= previous || each.id > TimerId{preparedLastId})
            return Fail(Code::InvalidData, "timer {} of an Init is out of order", each.id);
        previous = each.id;
    }
    return {};
}

/// It follows the Inits that the restore runs, so the timers that those start again do not double the saved ones.
Result<> Scheduler::Commit() {
    if (merge) merge->TakeOverwritten(runs, preparedLastId);
    lastId = preparedLastId;
    runs.assign(std::make_move_iterator(prepared.begin()), std::make_move_iterator(prepared.end()));
    given.assign(std::make_move_iterator(preparedGiven.begin()), std::make_move_iterator(preparedGiven.end()));
    prepared.Clear();
    preparedGiven.Clear();
    for (Run& run : runs)
        for (SequenceStep& step : run.steps) targets.Rename(step);
    IndexAll();
    return ListenIfNeeded();
}

void Scheduler::IndexAll() {
    owned.clear();
    named.clear();
    claims = {};
    waiters = {};
    for (const Run& run : runs) Index(run);
}

} // namespace xg::timers
