// What a language's own snapshot section can ask of a load or a reload, and tell it.
#include "merge.h"
#include "scripts.h"

#include <xg/base/log.h>
#include <xg/runtime/host_support.h>

using namespace xg;
using namespace xg::runtime;

namespace {

/// Null unless one is restoring.
Merge* MergeOf(ScriptEngineId engine) {
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts ? scripts->restores.merge : nullptr;
}

} // namespace

bool xg_scripts_captures_for_reload(ScriptEngineId engine) {
    if (const Merge* merge = MergeOf(engine)) return merge->IsLive();
    const Scripts* scripts = ScriptEngines::Find(engine);
    return scripts && scripts->content.capturesFor && scripts->content.capturesFor->isForReload;
}

bool xg_scripts_is_patched(ScriptEngineId engine) {
    const Merge* merge = MergeOf(engine);
    return merge && merge->IsPatched();
}

void xg_scripts_name_after_renames(ScriptEngineId engine, StringView saved, String* name) {
    const Merge* merge = MergeOf(engine);
    *name = merge ? merge->NameOfFile(saved) : String(saved);
}

void xg_scripts_note_left_out(ScriptEngineId engine, StringView what) {
    if (Merge* merge = MergeOf(engine)) return merge->notes.leftOut.Add(what);
    LogWarning("left out: {}", what);
}

void xg_scripts_note_gone_field(ScriptEngineId engine, ScriptId module, StringView system, StringView name,
                                StringView json) {
    if (Merge* merge = MergeOf(engine)) merge->NoteGoneField(module, system, name, json);
}

void xg_scripts_offer_lost_fields(
    ScriptEngineId engine, FunctionRef<bool(ScriptId, StringView, StringView, const TypeDesc*, StringView)> take) {
    Merge* merge = MergeOf(engine);
    if (!merge) return;
    for (MergeNotes::LostField& lost : merge->notes.lostFields)
        if (take(lost.module, lost.system, lost.name, lost.type, lost.json) && !lost.line.empty())
            merge->notes.leftOut.Remove(std::exchange(lost.line, {}));
}
