#include <script/internal/module_merge.h>

#include "merge.h"
#include "scripts.h"

namespace xg::runtime {

void MergeLines::Add(String line) {
    constexpr size_t kMostLines = 100;
    if (lines.size() == kMostLines) {
        ++more;
    } else if (std::ranges::count(lines, line) == 0) {
        lines.Push(std::move(line));
    }
}

void MergeLines::Remove(StringView line) {
    Array<String> others;
    for (const String& each : lines)
        if (each.View() != line) others.Push(each);
    if (others.size() == lines.size() && more > 0) --more;
    lines = std::move(others);
}

Array<String> MergeLines::All() const {
    Array<String> all = lines;
    if (more > 0) all.Push(Format("and {} more", more));
    return all;
}

ModuleMerge::ModuleMerge(ScriptEngineId engine, MergeSetup setup)
    : merge(std::make_unique<Merge>(*ScriptEngines::Find(engine), std::move(setup))) {}

ModuleMerge::~ModuleMerge() = default;

Code ModuleMerge::Plan(const SnapshotReader& saved) { return merge->Plan(saved); }
uint32_t ModuleMerge::SavedVersion() const { return merge->savedVersion; }
bool ModuleMerge::IsPatched() const { return merge->IsPatched(); }
bool ModuleMerge::HasStarted(ScriptId module) const { return merge->HasStarted(module); }
bool ModuleMerge::RestartsAll() const { return merge->restartsAll; }
Code ModuleMerge::StopModules() { return merge->StopModules(); }

Code ModuleMerge::Restore(FunctionRef<Code()> restore, FunctionRef<Code()> afterInits) {
    return merge->Restore(restore, afterInits);
}

Code ModuleMerge::StartNewModules(FunctionRef<Code()> roundTrip) { return merge->StartNewModules(roundTrip); }
Code ModuleMerge::DeliverAtOnce(FunctionRef<void()> send) { return merge->DeliverAtOnce(send); }
void ModuleMerge::Commit() { merge->Commit(); }
const MergeNotes& ModuleMerge::Notes() const { return merge->notes; }

} // namespace xg::runtime
