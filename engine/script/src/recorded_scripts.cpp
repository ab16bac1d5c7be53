#include <script/internal/recorded_scripts.h>

#include "saved_letters.h"
#include "scripts.h"

namespace xg::runtime {

RecordedScripts::RecordedScripts(ScriptEngineId engine) : scripts(*ScriptEngines::Find(engine)) {
    scripts.LeaveAdmissionToCaller();
}

void RecordedScripts::AdmitMessages(Note note) {
    const auto show = [&](const Letter& letter) {
        if (!note) return;
        SavedMessage saved;
        // A type that is not reflected has no JSON, so its bytes are kept as they are.
        if (!SaveLetter(letter, scripts.codecs, saved)) saved.encoded.Append(letter.Open().bytes);
        note(saved, Encoding{letter.encoding});
    };
    (void)scripts.Enter("tick", [&] {
        scripts.messages.AdmitOutsideMessages(show);
        return Code::Ok;
    });
}

void RecordedScripts::TakeMessages(Note note) {
    Mailbox queued;
    std::swap(scripts.messages.Waiting(), queued);
    AdmitMessages(note);
    std::swap(scripts.messages.Waiting(), queued);
}

Result<bool> RecordedScripts::AdmitWork() {
    bool anyRan = false;
    XG_TRY(scripts.EnterBetweenTicks("tick", [&] {
        anyRan = scripts.messages.RunOutsideWork();
        return Code::Ok;
    }));
    return scripts.turns.TakeFreeModuleFailure() || anyRan;
}

void RecordedScripts::DropArrivals() { scripts.messages.DropOutside(); }

Result<> RecordedScripts::QueueRecorded(const SavedMessage& message, Encoding ofBytes) {
    return PostSaved(message, scripts.codecs, scripts.messages.Waiting(), ofBytes);
}

void RecordedScripts::PauseAsync() { scripts.turns.PauseFreeModules(); }

void RecordedScripts::ResumeAsync() { scripts.turns.ResumeFreeModules(); }

bool RecordedScripts::MustWait() const { return scripts.threads.MustWait(); }

} // namespace xg::runtime
