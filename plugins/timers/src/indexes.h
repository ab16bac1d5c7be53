// Finds the steps that something outside them concerns. Both indexes follow from the Runs, so neither is saved.
#pragma once

#include "run.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace xg::timers {

struct StepRef {
    TimerId run{};
    uint32_t at = 0;

    friend auto operator<=>(const StepRef&, const StepRef&) = default;
};

/// Which tween has which field. No two of the fields overlap.
class Claims {
public:
    void Add(const FieldRef& field, StepRef tween) { byField[KeyOf(field)] = tween; }
    void Remove(const FieldRef& field, StepRef tween);
    /// Removes and gives the tweens of the field, of its parts, and of what it is a part of.
    std::vector<StepRef> TakeOverlapping(const FieldRef& field);

private:
    static std::string KeyOf(const FieldRef& field);

    std::map<std::string, StepRef, std::less<>> byField;
};

/// The WaitFor steps that have begun and not ended.
class Waiters {
public:
    void Add(const Run& run, uint32_t at);
    void Remove(const Run& run, uint32_t at);
    bool empty() const { return waiting.empty() && heard.empty(); }

    /// Takes a MessageListener's arguments and gives its result. It calls `release` for each step that the message
    /// ends.
    bool Hear(uint64_t type, ScriptId only, FunctionRef<bool(ScriptId)> reaches, FunctionRef<void(StepRef)> release);

private:
    struct Entry {
        uint64_t type = 0;
        ScriptId owner{};
        StepRef step;

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };
    static Entry EntryOf(const Run& run, uint32_t at) {
        return {HashName(run.steps[at].name), run.owner, {run.id, at}};
    }

    /// Apart, so that more messages of the type do not visit those that have heard one.
    std::set<Entry> waiting, heard;
};

} // namespace xg::timers
