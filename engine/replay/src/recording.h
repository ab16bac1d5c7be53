// The file of a recording, laid out as docs/replay.md says.
#pragma once

#include "track.h"

#include <xg/reflect/snapshot.h>

namespace xg::runtime {

inline constexpr uint64_t kMaxRecordedTicks = 100'000'000;

/// Appends the parts of a file, which come in this order: the start, then keyframes and ticks, then the end.
class RecordingWriter {
public:
    Result<> Start(const RecordingHeader& header);
    Result<> Add(const Keyframe& keyframe);
    Result<> Add(const TickLog& ticks);
    Result<> End();

    Array<uint8_t> bytes;
};

struct Recording {
    /// Reads as far as the file is sound. It fails only when that leaves nothing to play.
    static Result<Recording> Read(StringView path);

    RecordingHeader header;
    Track track;
    String damage;
};

Result<Snapshot> Decode(const Keyframe& keyframe);

/// The code, scenes, assets and other files that a simulation may depend on.
Array<ProjectFile> HashProjectFiles(StringView folder, Span<const String> filesAndFolders);
/// A phrase such as "code/bot.cpp has changed, scenes/a.scene.json is new". Empty when they are the same.
String DescribeChanges(Span<const ProjectFile> before, Span<const ProjectFile> after);

} // namespace xg::runtime
