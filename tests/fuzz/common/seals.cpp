// The framing of each stored form, as the manual gives it.
#include "fuzz.h"

#include <xg/base/byte_reader.h>
#include <xg/runtime/compressor.h>

#include <cstring>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fuzz {
namespace {

using File = std::vector<uint8_t>;

uint64_t Hash(Bytes bytes, uint64_t seed = 0) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

void Put(File& file, size_t at, uint64_t value) { std::memcpy(&file[at], &value, sizeof value); }

struct Chunk {
    struct Head {
        uint64_t checksum;
        uint32_t kind, isCompressed, storedSize, plainSize;
    } head;
    File contents;
};
constexpr size_t kRecordingStart = 8;

std::vector<Chunk> ExpandChunks(Bytes rest) {
    static const Module module = *Module::Load("zstd");
    std::vector<Chunk> chunks;
    for (Chunk::Head head{}; rest.size() >= sizeof head;) {
        std::memcpy(&head, rest.data(), sizeof head);
        const Bytes stored = rest.Slice(sizeof head, head.storedSize);
        File plain(head.isCompressed ? Min(head.plainSize, 1U << 20) : 0);
        if (!head.isCompressed || (*module.Find<Compressor>())->expand(stored, plain) != Code::Ok)
            plain.assign(stored.begin(), stored.end());
        chunks.push_back({head, std::move(plain)});
        rest = rest.Slice(sizeof head + stored.size());
    }
    return chunks;
}

void Append(File& file, Chunk chunk) {
    const auto size = static_cast<uint32_t>(chunk.contents.size());
    chunk.head = {0, chunk.head.kind, 0, size, size};
    const Bytes head = AsBytes(Span(&chunk.head, 1));
    chunk.head.checksum = Hash(chunk.contents, Hash(head.Slice(sizeof(uint64_t))));
    file.insert(file.end(), head.begin(), head.end());
    file.insert(file.end(), chunk.contents.begin(), chunk.contents.end());
}

/// Corrects the lengths and checksums of a stored form, which would stop nearly every mutation at the door.
void Reseal(File& file) {
    if (file.size() < 24) return;
    const Bytes bytes = file;
    const StringView magic = AsText(bytes.Slice(0, 4));
    if (magic == "XGES" || magic == "XGEV" || magic == "XGSV") {
        Put(file, 8, file.size() - 24);
        Put(file, file.size() - 8, Hash(bytes.Slice(0, file.size() - 8)));
    } else if (magic == "XGAS") {
        Put(file, 8, Hash(bytes.Slice(16)));
    } else if (magic == "XGPK") {
        uint32_t counts[2];
        std::memcpy(counts, &file[8], sizeof counts);
        Put(file, 16, HashName(AsText(bytes.Slice(24, size_t{counts[0]} * 24 + counts[1]))));
    }
}

/// A saved game is a sealed header, which starts with the state's two sizes and its checksum, and then the state.
bool MutateSave(File& file, bool inHeader, FunctionRef<void(File&)> mutate) {
    constexpr size_t kLengthAt = 8, kSizeAt = 16, kStoredSizeAt = 24, kChecksumAt = 32, kLeastHeader = 48;
    if (file.size() < kLeastHeader) return false;
    const auto get = [&](size_t at) { return ByteReader(Bytes(file).Slice(at)).Fixed<uint64_t>(); };
    const uint64_t headerSize = get(kLengthAt) + 24;
    if (headerSize < kLeastHeader || headerSize > file.size()) return false;
    const auto split = file.begin() + static_cast<ptrdiff_t>(headerSize);
    File header(file.begin(), split), stored(split, file.end());
    if (inHeader) {
        mutate(header);
    } else {
        uLong size = Min<uint64_t>(get(kSizeAt), 1 << 20);
        File state(size);
        if (uncompress(state.data(), &size, stored.data(), stored.size()) != Z_OK) return false;
        mutate(state);
        Reseal(state);
        size = compressBound(state.size());
        stored.resize(size);
        compress(stored.data(), &size, state.data(), state.size());
        stored.resize(size);
        Put(header, kSizeAt, state.size());
        Put(header, kStoredSizeAt, stored.size());
        Put(header, kChecksumAt, Hash(stored));
    }
    Reseal(header);
    file = header;
    file.insert(file.end(), stored.begin(), stored.end());
    return true;
}

} // namespace

void MutateSealed(File& file, uint32_t choice, FunctionRef<void(File&)> mutate) {
    const bool isInside = choice % 16 != 0; // the framing needs testing too
    if (isInside && AsText(file).StartsWith("XGSV") && MutateSave(file, choice % 4 == 0, mutate)) return;
    std::vector<Chunk> chunks;
    if (isInside && AsText(file).StartsWith("XGER")) chunks = ExpandChunks(Bytes(file).Slice(kRecordingStart));
    File& chosen = chunks.empty() ? file : chunks[choice / 16 % chunks.size()].contents;
    mutate(chosen);
    if (isInside) Reseal(chosen);
    if (!chunks.empty()) file.resize(kRecordingStart);
    for (Chunk& chunk : chunks) Append(file, std::move(chunk));
}

} // namespace fuzz
