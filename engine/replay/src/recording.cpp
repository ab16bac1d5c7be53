#include "recording.h"

#include <reflect/internal/snapshot_tools.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>
#include <xg/platform/path.h>
#include <xg/reflect/binary.h>
#include <xg/runtime/compressor.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <string>

namespace xg::runtime {
namespace {

constexpr uint32_t kVersion = 1;
constexpr size_t kMaxChunkBytes = size_t{1} << 30;
/// A block of zstd takes 4 bytes or more, and holds at most 128 KiB.
constexpr size_t kBestRatio = 1 << 15;

struct FileHead {
    char magic[4] = {'X', 'G', 'E', 'R'};
    uint32_t version = kVersion;
};

enum class ChunkKind : uint32_t { Header, Keyframe, Snapshot, Ticks, End };

struct ChunkHead {
    uint64_t checksum = 0; ///< of the rest of this, and the stored bytes
    ChunkKind kind = ChunkKind::End;
    uint32_t isCompressed = 0, storedSize = 0, plainSize = 0;
};

template <class T>
Bytes BytesOf(const T& value) {
    return {reinterpret_cast<const uint8_t*>(&value), sizeof(T)};
}

uint64_t ChecksumOf(const ChunkHead& head, Bytes stored) {
    return internal::Checksum(stored, internal::Checksum(BytesOf(head).Slice(sizeof(head.checksum))));
}

/// Null in a build without the module. It stays loaded, for a crash report at any moment.
const Compressor* Zstd() {
    static const Compressor* const table = []() -> const Compressor* {
        static const Result<Module>& module = *new Result<Module>(Module::Load("zstd"));
        if (!module) return nullptr;
        const Result<const Compressor*> found = module->Find<Compressor>();
        return found ? *found : nullptr;
    }();
    return table;
}

Result<Blob> Expand(const Blob& blob) {
    if (!blob.isCompressed) return blob;
    if (!Zstd()) return Fail(Code::Unsupported, "it is compressed, and this build of the engine has no zstd module");
    Array<uint8_t> plain;
    plain.Resize(blob.plainSize);
    XG_TRY(Zstd()->expand(blob.stored, plain));
    return Blob::Of(std::move(plain));
}

Result<> AppendChunk(Array<uint8_t>& out, ChunkKind kind, const Blob& blob) {
    if (blob.plainSize > kMaxChunkBytes)
        return Fail(Code::LimitExceeded, "a snapshot in a recording is at most {} bytes", kMaxChunkBytes);
    Array<uint8_t> packed;
    const bool packs = !blob.isCompressed && !blob.stored.empty() && Zstd();
    if (packs) XG_TRY(Zstd()->compress(blob.stored, &packed));
    const Bytes stored = packs ? Bytes(packed) : blob.stored;
    ChunkHead head{0, kind, packs || blob.isCompressed, uint32_t(stored.size()), uint32_t(blob.plainSize)};
    head.checksum = ChecksumOf(head, stored);
    out.Append(BytesOf(head));
    out.Append(stored);
    return {};
}

template <class T>
Result<> AppendValue(Array<uint8_t>& out, ChunkKind kind, const T& value) {
    XG_TRY_ASSIGN(Array<uint8_t> bytes, ToBinary(value));
    return AppendChunk(out, kind, Blob::Of(std::move(bytes)));
}

class Reader {
public:
    Reader(Blob contents, Recording& into) : file(std::move(contents)), recording(into) {}

    Result<> ReadHead() {
        FileHead head;
        if (file.stored.size() < sizeof(head) || std::memcmp(file.stored.data(), head.magic, sizeof(head.magic)) != 0)
            return Fail(Code::InvalidData, "this is not a recording");
        std::memcpy(&head, file.stored.data(), sizeof(head));
        if (head.version != kVersion)
            return Fail(Code::VersionMismatch, "the recording has format version {}, and this engine reads {}",
                        head.version, kVersion);
        offset = sizeof(head);
        return {};
    }

    Result<> ReadChunks() {
        XG_TRY_ASSIGN(recording.header, NextValue<RecordingHeader>(ChunkKind::Header));
        for (;;) {
            XG_TRY_ASSIGN(const ChunkHead head, Peek());
            if (head.kind == ChunkKind::End) return Next(ChunkKind::End).GetError();
            XG_TRY(head.kind == ChunkKind::Ticks ? ReadTicks() : ReadKeyframe());
        }
    }

private:
    Error Malformed() const { return Fail(Code::InvalidData, "it is malformed before byte {}", offset); }

    Result<ChunkHead> Peek() const {
        ChunkHead head;
        const Bytes rest = file.stored.Slice(offset);
        if (rest.size() >= sizeof(head)) std::memcpy(&head, rest.data(), sizeof(head));
        if (rest.size() < sizeof(head) + head.storedSize) return Fail(Code::InvalidData, "it is cut short");
        return head;
    }

    Result<Blob> Next(ChunkKind kind) {
        XG_TRY_ASSIGN(const ChunkHead head, Peek());
        const Bytes stored = file.stored.Slice(offset + sizeof(head), head.storedSize);
        if (head.checksum != ChecksumOf(head, stored))
            return Fail(Code::InvalidData, "it is damaged: the checksum at byte {} is wrong", offset);
        offset += sizeof(head) + stored.size();
        if (head.kind != kind || head.plainSize > std::min(kMaxChunkBytes, stored.size() * kBestRatio))
            return Malformed();
        return Blob{file.owner, stored, head.isCompressed != 0, head.plainSize};
    }

    template <class T>
    Result<T> NextValue(ChunkKind kind) {
        XG_TRY_ASSIGN(const Blob chunk, Next(kind));
        XG_TRY_ASSIGN(const Blob plain, Expand(chunk));
        return FromBinary<T>(plain.stored);
    }

    Result<> ReadKeyframe() {
        XG_TRY_ASSIGN(KeyframeInfo info, NextValue<KeyframeInfo>(ChunkKind::Keyframe));
        XG_TRY_ASSIGN(Blob snapshot, Next(ChunkKind::Snapshot));
        Track& track = recording.track;
        if (track.empty() ? info.tick > UINT64_MAX / 2 : info.tick != track.Last()) return Malformed();
        track.Add({std::move(info), std::move(snapshot)});
        return {};
    }

    Result<> ReadTicks() {
        XG_TRY_ASSIGN(const TickLog ticks, NextValue<TickLog>(ChunkKind::Ticks));
        Track& track = recording.track;
        if (track.empty() || !ticks.IsWellFormed()) return Malformed();
        if (track.Last() - track.First() + ticks.size() > kMaxRecordedTicks)
            return Fail(Code::LimitExceeded, "it has more than {} ticks", kMaxRecordedTicks);
        track.segments.back().log.Append(ticks);
        return {};
    }

    Blob file;
    Recording& recording;
    size_t offset = 0;
};

void HashFiles(StringView folder, const String& name, std::map<std::string, uint64_t>& hashes) {
    const String path = JoinPath(folder, name);
    if (const Result<Array<String>> inside = IsFolder(path) ? ListFilesBelow(path) : Array<String>(); inside)
        for (const String& file : *inside) {
            const String steps = Format("/{}/", file);
            if (!steps.View().Contains("/.") && !steps.View().Contains("/bin/") && !steps.View().Contains("/obj/"))
                HashFiles(folder, JoinPath(name, file), hashes);
        }
    if (!IsFile(path)) return;
    const Result<MappedFile> file = MappedFile::Open(path);
    hashes[String(IsAbsolutePath(name) ? FileName(name) : name.View()).c_str()] =
        file ? internal::Checksum(file->Contents()) : 0;
}

} // namespace

Result<> RecordingWriter::Start(const RecordingHeader& header) {
    bytes.Append(BytesOf(FileHead()));
    return AppendValue(bytes, ChunkKind::Header, header);
}

Result<> RecordingWriter::Add(const Keyframe& keyframe) {
    if (keyframe.captured) {
        XG_TRY_ASSIGN(Array<uint8_t> encoded, keyframe.captured->Encode());
        Keyframe stored{static_cast<const KeyframeInfo&>(keyframe), Blob::Of(std::move(encoded))};
        stored.hash = keyframe.captured->Hash();
        return Add(stored);
    }
    XG_TRY(AppendValue<KeyframeInfo>(bytes, ChunkKind::Keyframe, keyframe));
    return AppendChunk(bytes, ChunkKind::Snapshot, keyframe.snapshot);
}

Result<> RecordingWriter::Add(const TickLog& ticks) {
    return ticks.empty() ? Result<>() : AppendValue(bytes, ChunkKind::Ticks, ticks);
}

Result<> RecordingWriter::End() { return AppendChunk(bytes, ChunkKind::End, {}); }

Result<Recording> Recording::Read(StringView path) {
    // Mapped, since an hour of a large world is more than is worth reading into memory.
    XG_TRY_ASSIGN(MappedFile opened, MappedFile::Open(path));
    const auto file = std::make_shared<const MappedFile>(std::move(opened));
    Recording recording;
    Reader reader({.owner = file, .stored = file->Contents()}, recording);
    if (const Result<> head = reader.ReadHead(); !head) return Fail(head.GetCode(), "{}: {}", path, head.Message());
    const Result<> read = reader.ReadChunks();
    if (recording.track.empty())
        return Fail(read ? Code::InvalidData : read.GetCode(), "{} has nothing to play: {}", path,
                    read ? "it has no snapshot" : read.Message());
    recording.damage = read.Message();
    return recording;
}

Result<Snapshot> Decode(const Keyframe& keyframe) {
    if (keyframe.captured) {
        XG_TRY_ASSIGN(const Array<uint8_t> encoded, keyframe.captured->Encode());
        return Snapshot::Decode(encoded);
    }
    XG_TRY_ASSIGN(const Blob plain, Expand(keyframe.snapshot));
    return Snapshot::Decode(plain.stored);
}

Array<ProjectFile> HashProjectFiles(StringView folder, Span<const String> filesAndFolders) {
    std::map<std::string, uint64_t> hashes;
    for (const String& name : filesAndFolders)
        if (!name.empty()) HashFiles(folder, name, hashes);
    Array<ProjectFile> files;
    for (const auto& [name, hash] : hashes) files.Push({StringView(name), hash});
    return files;
}

String DescribeChanges(Span<const ProjectFile> before, Span<const ProjectFile> after) {
    constexpr size_t kMostNamed = 8;
    std::map<std::string_view, std::pair<std::optional<uint64_t>, std::optional<uint64_t>>> hashes;
    for (const ProjectFile& file : before) hashes[file.name.View()].first = file.hash;
    for (const ProjectFile& file : after) hashes[file.name.View()].second = file.hash;
    String text;
    size_t count = 0;
    for (const auto& [name, sides] : hashes) {
        const auto& [was, is] = sides;
        if (was == is || ++count > kMostNamed) continue;
        text += Format("{}{} {}", text.empty() ? "" : ", ", name, !was ? "is new" : !is ? "is gone" : "has changed");
    }
    return count > kMostNamed ? Format("{}, and {} more", text, count - kMostNamed) : text;
}

} // namespace xg::runtime
