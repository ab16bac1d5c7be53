// What a recording holds besides snapshots. Each is stored in the binary form, and so with its schema.
#pragma once

#include <script/internal/saved_state.h>

#include <xg/gameplay/settings.h>
#include <xg/platform/input.h>

namespace xg::runtime {

XG_STRUCT() struct ProjectFile {
    XG_FIELD() String name;
    XG_FIELD() uint64_t hash = 0;
};

XG_STRUCT() struct RecordingHeader {
    XG_FIELD() String engineVersion;
    XG_FIELD() String project;
    XG_FIELD() String projectFolder;
    XG_FIELD() Array<ProjectFile> files; ///< by name
    XG_FIELD() uint64_t seed = 0;
    XG_FIELD() float tickRate = 0;
    XG_FIELD() Vec2 screenSize;
    XG_FIELD() bool headless = false;
    XG_FIELD() bool autoplay = false;
    XG_FIELD() bool beginsWithGame = false; ///< its first snapshot is what starting the project gives
    /// Plugins took what they use out of each Input, and recorded what it meant. Otherwise they must work that out.
    XG_FIELD() bool isInputFiltered = false;
    // How a server was started, which its modules can see.
    XG_FIELD() bool hosts = false;
    XG_FIELD() bool isDedicated = false;
    XG_FIELD() String playerName;
};

/// From Timeline::FromOutside.
XG_STRUCT() struct ArrivedValue {
    XG_FIELD() uint32_t tick = 0;
    XG_FIELD() String name;
    XG_FIELD() Array<uint8_t> bytes;
};

/// Goes with a snapshot, which leaves out the player's settings though modules can read them.
XG_STRUCT() struct KeyframeInfo {
    XG_FIELD() uint64_t tick = 0;
    XG_FIELD() uint64_t hash = 0;
    /// Empty when the state follows from the tick before. Otherwise this is a cut: only the snapshot leads here.
    XG_FIELD() String cause;
    XG_FIELD() PlayerSettings settings;
    XG_FIELD() Array<Binding> bindings;
    /// What the modules read from outside when they last started, as they will again when this is restored.
    XG_FIELD() Array<ArrivedValue> startValues;
};

/// From another thread, or from between ticks.
XG_STRUCT() struct ArrivedMessage {
    XG_FIELD() uint32_t tick = 0;
    XG_FIELD() SavedMessage message;
    XG_FIELD() uint8_t encoding = 0; ///< of its bytes, when it has no JSON
};

/// All that entered some consecutive ticks, which are counted from the first of them.
XG_STRUCT() struct TickLog {
    XG_FIELD() Array<uint64_t> hashes; ///< of the state that each began from; zero when none was taken
    XG_FIELD() Array<uint32_t> inputs; ///< where each one's Input starts in `words`
    /// An Input is a count of the words in it that are not zero, and then the place and value of each.
    XG_FIELD() Array<uint32_t> words;
    XG_FIELD() Array<ArrivedMessage> messages;
    XG_FIELD() Array<ArrivedValue> values;

    size_t size() const { return hashes.size(); }
    bool empty() const { return hashes.empty(); }

    /// Makes this a log of one tick, with nothing arrived yet.
    void Begin(uint64_t hash, const Input& input);
    Input InputAt(size_t tick) const;
    void Append(const TickLog& from, size_t first, size_t count);
    void Append(const TickLog& from) { Append(from, 0, from.size()); }
    /// Keeps the memory.
    void Truncate(size_t ticks);
    size_t ByteCount() const;
    bool IsWellFormed() const;
};

} // namespace xg::runtime

#include "records.generated.h"
