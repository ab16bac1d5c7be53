// The C functions of a Timeline, and those that read a recording with no Engine.
#include "history.h"
#include "recording.h"

#include <reflect/internal/snapshot_tools.h>
#include <xg/runtime/tied_recording.h>
#include <xg/runtime/together.h>

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code With(EngineId engine, Work work) {
    History* history = FindHistory(engine);
    if (!history) return Fail(Code::InvalidHandle, "the Engine is null or destroyed");
    return Guard([&] { return work(*history); });
}

template <class Work>
Code WhenIdle(EngineId engine, StringView request, Work work) {
    return With(engine, [&](History& history) {
        return Stepper(engine).WhenIdle(request, [&history, work] { return work(history); });
    });
}

} // namespace

void xg_timeline_state(EngineId engine, Sized<TimelineState> state) {
    const History* history = FindHistory(engine);
    state.Write(history ? history->State() : TimelineState());
}

Code xg_timeline_seek(EngineId engine, uint64_t tick) {
    return WhenIdle(engine, "Seek", [tick](History& history) { return history.Seek(tick); });
}

Code xg_timeline_rewind(EngineId engine, float seconds) {
    return WhenIdle(engine, "Rewind", [seconds](History& history) { return history.Rewind(seconds); });
}

Code xg_timeline_export(EngineId engine, StringView path) {
    return WhenIdle(engine, "Export", [file = String(path)](History& history) { return history.Export(file); });
}

void xg_timeline_note_change(EngineId engine, StringView cause) {
    WhenIdle(engine, "NoteChange", [text = String(cause)](History& history) {
        history.NoteChange(text);
        return Code::Ok;
    });
}

void xg_timeline_record_while_tied(EngineId engine, bool isRecorded) {
    if (History* history = FindHistory(engine)) history->recordsWhileTied = isRecorded;
}

Code xg_timeline_from_outside(EngineId engine, StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                              Array<uint8_t>* bytes) {
    if (xg_together_is_ticking(engine))
        return Fail(Code::InvalidState, "other machines cannot read \"{}\"; send it from a local module", name);
    return With(engine, [&](History& history) { return history.FromOutside(name, read, *bytes); });
}

Code xg_recording_describe(StringView path, Sized<RecordingInfo> result) {
    return Guard([&]() -> Code {
        XG_TRY_ASSIGN(const Recording recording, Recording::Read(path));
        const RecordingHeader& header = recording.header;
        RecordingInfo info{.project = header.project,
                           .projectFolder = header.projectFolder,
                           .engineVersion = header.engineVersion,
                           .seed = header.seed,
                           .tickRate = header.tickRate,
                           .first = recording.track.First(),
                           .last = recording.track.Last(),
                           .damage = recording.damage};
        for (const Segment& segment : recording.track.segments) info.snapshots.Push(segment.start.tick);
        result.Write(std::move(info));
        return Code::Ok;
    });
}

Code xg_recording_list_values(StringView path, uint64_t tick, String* text) {
    return Guard([&]() -> Code {
        XG_TRY_ASSIGN(const Recording recording, Recording::Read(path));
        const Track& track = recording.track;
        if (tick < track.First() || tick > track.Last())
            return Fail(Code::InvalidArgument, "there is no tick {}: {} has {} to {}", tick, path, track.First(),
                        track.Last());
        const Keyframe& keyframe = track.At(tick).start;
        XG_TRY_ASSIGN(const Snapshot snapshot, Decode(keyframe));
        *text = Format("tick: {}\n", keyframe.tick);
        return internal::ListValues(snapshot.Id(), *text);
    });
}
