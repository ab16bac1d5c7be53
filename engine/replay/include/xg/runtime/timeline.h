// An Engine's past: the last minute of a running game, or the recording that it plays. See docs/replay.md.
#pragma once

#include <xg/reflect/binary.h>
#include <xg/runtime/engine.h>

namespace xg {

inline constexpr StringView kRecordingExtension = ".xrec";

/// "Tick N" is the state after N ticks.
struct TimelineState {
    uint64_t now = 0;
    uint64_t first = 0, last = 0; ///< where Seek can go
    bool isReplaying = false;
};

struct RecordingInfo {
    String project;       ///< its name
    String projectFolder; ///< where it was; from the recording's own folder, if that is inside it
    String engineVersion;
    uint64_t seed = 0;
    float tickRate = 0;
    uint64_t first = 0, last = 0;
    Array<uint64_t> snapshots; ///< their ticks
    /// What stopped the reading before the end that a finished recording has. Empty when it is whole.
    String damage;
};

} // namespace xg

XG_API void xg_timeline_state(xg::EngineId engine, xg::Sized<xg::TimelineState> state);
XG_API xg::Code xg_timeline_seek(xg::EngineId engine, uint64_t tick);
XG_API xg::Code xg_timeline_rewind(xg::EngineId engine, float seconds);
XG_API xg::Code xg_timeline_export(xg::EngineId engine, xg::StringView path);
XG_API void xg_timeline_note_change(xg::EngineId engine, xg::StringView cause);
/// Calls read(bytes) and records them, or gives those that were recorded.
XG_API xg::Code xg_timeline_from_outside(xg::EngineId engine, xg::StringView name,
                                         xg::FunctionRef<xg::Code(xg::Array<uint8_t>*)> read,
                                         xg::Array<uint8_t>* bytes);

XG_API xg::Code xg_recording_describe(xg::StringView path, xg::Sized<xg::RecordingInfo> info);
/// Every value of the latest snapshot at or before the tick, a line each. It needs no project.
XG_API xg::Code xg_recording_list_values(xg::StringView path, uint64_t tick, xg::String* text);
/// Runs a project for `options.ticks`, with its bot if it has one. Then it runs it again on other threads, and again
/// from snapshots. `finding` stays empty if all agree, and `ticks` is fewer if the game quit.
XG_API xg::Code xg_engine_check_determinism(xg::Sized<const xg::EngineDesc> desc, uint64_t* ticks, xg::String* finding);

namespace xg {

/// A system of the root.
class Timeline {
public:
    explicit Timeline(EngineId engine) : id(engine) {}

    /// For tools and drawing. A tick that acts on any of this will not replay the same.
    TimelineState State() const {
        TimelineState state;
        xg_timeline_state(id, &state);
        return state;
    }

    // Called by a module, these three happen once the tick has ended, and a failure then is a RequestFailed.

    /// A running game can come forward again until its next tick, which branches and drops what lay ahead.
    Result<> Seek(uint64_t tick) { return Check(xg_timeline_seek(id, tick)); }
    /// Seeks back by this much, or as far as there is.
    Result<> Rewind(float seconds) { return Check(xg_timeline_rewind(id, seconds)); }
    /// Writes all that Seek can reach as a recording.
    Result<> Export(StringView path) { return Check(xg_timeline_export(id, path)); }

    /// Call after changing the state between ticks, as an editor does, so that a snapshot is kept of the result.
    void NoteChange(StringView cause) { xg_timeline_note_change(id, cause); }

    /// For what a tick reads from outside, such as the date. It records the reflected value that read() returns, and a
    /// replay gives that without calling it. For the Main domain.
    template <class Read>
    auto FromOutside(StringView name, Read read) -> Result<decltype(read())> {
        const auto write = [&](Array<uint8_t>* out) {
            const auto value = read();
            return xg_binary_write(DescOf<decltype(read())>(), &value, {}, out);
        };
        Array<uint8_t> bytes;
        XG_TRY(xg_timeline_from_outside(id, name, write, &bytes));
        return FromBinary<decltype(read())>(bytes);
    }

private:
    EngineId id;
};

inline Result<RecordingInfo> DescribeRecording(StringView path) {
    RecordingInfo info;
    XG_TRY(xg_recording_describe(path, &info));
    return info;
}

} // namespace xg
