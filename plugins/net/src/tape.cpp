#include "tape.h"

#include <xg/runtime/plugin_local.h>
#include <xg/runtime/tied_recording.h>
#include <xg/runtime/timeline.h>

namespace xg::net {

Tape::Tape(EngineId recorded) : engine(recorded) {
    if (engine == EngineId()) return;
    const RunOptions& options = *xg_engine_launch_options(engine);
    records = !options.record.empty();
    // A game that records can also be rewound into a session that is over.
    mayPlay = records || !options.replay.empty();
}

bool Tape::IsPlaying() const { return mayPlay && Timeline(engine).State().isReplaying; }

void Tape::RecordSession(bool isRecorded) const {
    if (records) xg_timeline_record_while_tied(engine, isRecorded);
}

void Tape::Put(StringView name, Bytes bytes) const {
    Array<uint8_t> entry(bytes);
    xg_engine_add_input(engine, name, &entry);
}

Array<uint8_t> Tape::Take(StringView name) const {
    Array<uint8_t> entry;
    xg_engine_add_input(engine, name, &entry);
    return entry;
}

Result<> Tape::Outcome(StringView name, FunctionRef<Result<>()> work) const {
    if (IsPlaying()) {
        const Array<uint8_t> entry = Take(name);
        ByteReader reader{entry};
        const auto code = static_cast<Code>(reader.Number());
        return code == Code::Ok ? Result<>() : Fail(code, "{}", AsText(reader.Rest()));
    }
    Result<> outcome = work();
    if (!records) return outcome;
    Buffer entry;
    PutNumber(entry, static_cast<uint64_t>(outcome.GetCode()));
    PutBytes(entry, AsBytes(outcome.Message()));
    Put(name, entry);
    return outcome;
}

Result<> Tape::Value(StringView name, const TypeDesc& type, void* value, FunctionRef<void()> work) const {
    if (IsPlaying()) {
        const Array<uint8_t> entry = Take(name);
        if (!entry.empty()) return Check(xg_binary_read(&type, value, {}, entry));
    }
    work();
    if (!IsRecording()) return {};
    Array<uint8_t> entry;
    XG_TRY(xg_binary_write(&type, value, {}, &entry));
    Put(name, entry);
    return {};
}

} // namespace xg::net
