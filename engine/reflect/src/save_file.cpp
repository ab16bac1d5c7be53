#include "bytes.h"

#include <reflect/internal/save_file.h>
#include <xg/base/utf8.h>

#include <cmath>
#include <zlib.h>

namespace xg::internal {
namespace {

constexpr Envelope kSaveEnvelope{"XGSV", 2, "saved game"};
constexpr StringView kSnapshotMagic = "XGES";
/// The magic, the version, the length and the checksum.
constexpr size_t kEnvelopeBytes = 24;
/// Higher levels take several times as long, and gain a few percent.
constexpr int kCompressionLevel = 5;
/// No zlib stream expands by more, so a larger claim is refused before any memory is taken for it.
constexpr uint64_t kBestRatio = 1032;

Result<Array<uint8_t>> Compress(Bytes plain) {
    Array<uint8_t> stored;
    if (plain.empty()) return stored;
    const auto plainSize = static_cast<uLong>(plain.size());
    uLong size = compressBound(plainSize);
    stored.Resize(size);
    const int status = compress2(stored.data(), &size, plain.data(), plainSize, kCompressionLevel);
    if (status != Z_OK) return Fail(Code::Failed, "the saved game cannot be compressed: {}", zError(status));
    stored.Resize(size);
    return stored;
}

Result<Array<uint8_t>> Expand(Bytes stored, size_t size) {
    Array<uint8_t> plain;
    if (size == 0 && stored.empty()) return plain;
    if (size / kBestRatio > stored.size()) return kSaveEnvelope.Malformed();
    plain.Resize(size);
    auto made = static_cast<uLong>(size), taken = static_cast<uLong>(stored.size());
    const int status = uncompress2(plain.data(), &made, stored.data(), &taken);
    if (status != Z_OK || made != size || taken != stored.size()) return kSaveEnvelope.Malformed();
    return plain;
}

/// The checksum is tested before the version, so that a damaged version is not taken for a later one.
Result<Bytes> OpenEnvelope(Bytes bytes, Envelope expected) {
    Envelope found = expected;
    found.version = ByteReader(bytes.Slice(expected.magic.size())).Fixed<uint32_t>();
    XG_TRY_ASSIGN(const Bytes contents, found.Open(bytes));
    return found.version == expected.version ? Result<Bytes>(contents) : expected.Open(bytes);
}

} // namespace

Result<Array<uint8_t>> PackSave(const SaveHeader& header, Bytes thumbnail, Bytes state) {
    if (state.size() > kMaxSavedStateBytes)
        return Fail(Code::LimitExceeded, "the game's state is {} bytes, and a save holds at most 1 GiB", state.size());
    XG_TRY_ASSIGN(const Array<uint8_t> storedThumbnail, Compress(thumbnail));
    XG_TRY_ASSIGN(const Array<uint8_t> storedState, Compress(state));

    Array<uint8_t> file;
    const size_t start = kSaveEnvelope.Begin(file);
    ByteWriter out(file);
    out.Fixed<uint64_t>(state.size());
    out.Fixed<uint64_t>(storedState.size());
    out.Fixed(HashBytes(storedState.data(), storedState.size()));
    out.Fixed(header.time);
    out.Fixed(header.playTime);
    out.Name(header.summary);
    out.Count(header.thumbnailWidth);
    out.Count(header.thumbnailHeight);
    out.Block(storedThumbnail);
    Envelope::Seal(file, start);
    out.Raw(storedState.data(), storedState.size());
    return file;
}

bool SaveFile::IsPacked(Bytes file) { return AsText(file).StartsWith(kSaveEnvelope.magic); }

Result<SaveFile> SaveFile::Open(Bytes file) {
    if (!IsPacked(file) && !AsText(file).StartsWith(kSnapshotMagic))
        return Fail(Code::InvalidData, "this is not a saved game");
    const auto length = ByteReader(file.Slice(8)).Fixed<uint64_t>();
    if (file.size() < kEnvelopeBytes || length > file.size() - kEnvelopeBytes)
        return Fail(Code::InvalidData, "the saved game is cut short");
    SaveFile save;
    save.storedState = file;
    if (!IsPacked(file)) return save;

    XG_TRY_ASSIGN(const Bytes contents, OpenEnvelope(file.Slice(0, length + kEnvelopeBytes), kSaveEnvelope));
    save.version = kSaveEnvelope.version;
    save.storedState = file.Slice(length + kEnvelopeBytes);
    ByteReader in(contents);
    save.stateSize = in.Fixed<uint64_t>();
    const auto storedSize = in.Fixed<uint64_t>();
    save.stateHash = in.Fixed<uint64_t>();
    SaveHeader& header = save.header;
    header.time = in.Fixed<int64_t>();
    header.playTime = in.Fixed<double>();
    header.summary = AsText(in.Raw(in.CountUpTo(kMaxSaveSummaryBytes)));
    header.thumbnailWidth = static_cast<uint32_t>(in.CountUpTo(kMaxThumbnailSide));
    header.thumbnailHeight = static_cast<uint32_t>(in.CountUpTo(kMaxThumbnailSide));
    save.storedThumbnail = in.Block();

    // Fields that a later release appends to the header are passed over.
    const bool hasTimes = header.time >= 0 && std::isfinite(header.playTime) && header.playTime >= 0;
    const bool hasBothSides = (header.thumbnailWidth == 0) == (header.thumbnailHeight == 0);
    if (!in.Ok() || !hasTimes || !hasBothSides || !IsUtf8(header.summary)) return kSaveEnvelope.Malformed();
    if (save.storedState.size() < storedSize) return Fail(Code::InvalidData, "the saved game is cut short");
    if (save.storedState.size() > storedSize)
        return Fail(Code::InvalidData, "the saved game is followed by stray bytes");
    if (save.stateSize > kMaxSavedStateBytes)
        return Fail(Code::InvalidData, "the saved game claims {} bytes, and a save holds at most 1 GiB",
                    save.stateSize);
    return save;
}

Result<> SaveFile::Verify() const {
    if (version == 1) return OpenEnvelope(storedState, {kSnapshotMagic, 1, kSaveEnvelope.what}).GetError();
    if (HashBytes(storedState.data(), storedState.size()) == stateHash) return {};
    return Fail(Code::InvalidData, "the saved game is damaged: its checksum is wrong");
}

Result<Array<uint8_t>> SaveFile::State() const {
    XG_TRY(Verify());
    if (version == 1) return Array<uint8_t>(storedState);
    return Expand(storedState, stateSize);
}

Result<Array<uint8_t>> SaveFile::Thumbnail() const {
    return Expand(storedThumbnail, size_t{header.thumbnailWidth} * header.thumbnailHeight * 3);
}

} // namespace xg::internal
