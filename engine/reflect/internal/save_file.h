// The file of a saved game: a header that is read alone, and then the state, compressed. See docs/saves.md.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

namespace xg::internal {

inline constexpr size_t kMaxSavedStateBytes = size_t{1} << 30;
inline constexpr size_t kMaxSaveSummaryBytes = 4096;
inline constexpr uint32_t kMaxThumbnailSide = 256;

struct SaveHeader {
    int64_t time = 0;    ///< nanoseconds since 1970, or zero when the file does not say
    double playTime = 0; ///< seconds
    String summary;
    uint32_t thumbnailWidth = 0, thumbnailHeight = 0;
};

/// `thumbnail` has three bytes a pixel, in rows from the top.
Result<Array<uint8_t>> PackSave(const SaveHeader& header, Bytes thumbnail, Bytes state);

/// A view of a file of either version. Damage is InvalidData, and a whole file of a later version VersionMismatch.
class SaveFile {
public:
    /// Whether the bytes start as PackSave's do. A save of version 1 is a bare snapshot, and does not.
    static bool IsPacked(Bytes file);
    /// Checks the header and the file's length, and does not touch the state.
    static Result<SaveFile> Open(Bytes file);

    /// Checks the rest, without expanding it.
    Result<> Verify() const;
    Result<Array<uint8_t>> State() const;
    Result<Array<uint8_t>> Thumbnail() const;

    uint32_t version = 1;
    SaveHeader header;

private:
    Bytes storedThumbnail, storedState;
    uint64_t stateSize = 0, stateHash = 0;
};

} // namespace xg::internal
